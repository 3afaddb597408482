//! A series as an SVG figure: the population above, and the bounding box below.
//!
//! Every value is held as its decimal logarithm, so none is too large.

use std::fmt::Write;

use super::Theme;
use super::svg::escaped;
use super::theme::Ink;
use crate::base::Natural;
use crate::base::digits::grouped;
use crate::pattern::Pattern;

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 640.0;
const LEFT: f64 = 96.0;
const RIGHT: f64 = WIDTH - 40.0;
const COLOURS: [&str; 3] = ["#1a86c8", "#d55e00", "#009e73"];
const TITLE_SIZE: f64 = 16.0;
/// A letter's width, as a share of the font's size.
const ADVANCE: f64 = 0.6;

/// A figure of a pattern's population and bounding box over time, at any size.
///
/// ```
/// use hashlife::picture::Plot;
/// use hashlife::{Pattern, Universe};
///
/// let (mut acorn, mut plot) = (Universe::new(Pattern::builtin("acorn").unwrap()), Plot::new("Acorn", false));
/// for _ in 0..100 {
///     plot.add(acorn.pattern());
///     acorn.advance(&60.into())?;
/// }
/// assert!(plot.to_svg().contains("Population"));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plot {
    title: String,
    theme: Theme,
    log: bool,
    first_generation: Option<Natural>,
    /// The generations since the first, then the population, the width and the height.
    samples: Vec<[f64; 4]>,
}

/// Maps values to the range 0 to 1.
struct Axis {
    log: bool,
    /// A linear axis counts in units of ten to this power.
    exponent: f64,
    low: f64,
    high: f64,
    tick: f64,
}

/// The least of 1, 2, 5, 10, 20 and so on that divides a range into at most six steps.
fn round_step(range: f64) -> f64 {
    let power = 10f64.powf((range / 6.0).log10().floor());
    [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power).into_iter().find(|step| range / step <= 6.000_001).unwrap_or(power)
}

fn power_of_ten(exponent: f64) -> String {
    format!("10<tspan dy=\"-6\" font-size=\"10\">{exponent}</tspan>")
}

impl Axis {
    fn new(log: bool, values: impl Iterator<Item = f64> + Clone) -> Self {
        let most = values.clone().fold(0.0, f64::max);
        if log {
            let least = values.filter(|value| value.is_finite()).fold(most, f64::min).floor();
            let tick = round_step((most - least).max(1.0)).max(1.0);
            let low = (least / tick).floor() * tick;
            return Self { log, exponent: 0.0, low, high: (most - 1e-9).ceil().max(low + 1.0), tick };
        }
        let exponent = if most < 7.0 { 0.0 } else { most.floor() };
        let top = 10f64.powf(most - exponent);
        let tick = if exponent == 0.0 { round_step(top).max(1.0) } else { round_step(top) };
        Self { log, exponent, low: 0.0, high: (top / tick - 1e-9).ceil() * tick, tick }
    }

    /// Not finite for a zero on a logarithmic axis.
    fn place(&self, value: f64) -> f64 {
        ((if self.log { value } else { 10f64.powf(value - self.exponent) }) - self.low) / (self.high - self.low)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let values = (0..=((self.high - self.low) / self.tick + 1e-9) as u32)
            .map(|count| self.low + f64::from(count) * self.tick);
        values.map(|value| {
            let label = match () {
                () if self.log => power_of_ten(value),
                () if self.tick < 1.0 => format!("{value:.1}"),
                () => grouped(value.round()),
            };
            ((value - self.low) / (self.high - self.low), label)
        })
    }

    fn title(&self, name: &str) -> String {
        if self.exponent == 0.0 { name.to_owned() } else { format!("{name} / {}", power_of_ten(self.exponent)) }
    }
}

impl Plot {
    /// With no samples yet, and logarithmic axes if `log` is true.
    pub fn new(title: impl Into<String>, log: bool) -> Self {
        Self { title: title.into(), theme: Theme::LIGHT, log, first_generation: None, samples: Vec::new() }
    }

    /// Sets the colours of the text and the background.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Measures the next sample.
    pub fn add(&mut self, pattern: &Pattern) {
        let generation = pattern.generation();
        let elapsed =
            generation.checked_sub(self.first_generation.get_or_insert(generation.clone())).unwrap_or_default();
        let (width, height) =
            pattern.bounding_box().map(|bounds| (bounds.width(), bounds.height())).unwrap_or_default();
        self.samples.push([elapsed, pattern.population(), width, height].map(|value| value.log10()));
    }

    /// The figure.
    pub fn to_svg(&self) -> String {
        let (title, Theme { live, background }) = (escaped(&self.title), self.theme);
        let title_size = TITLE_SIZE.min((RIGHT - LEFT) / ADVANCE / self.title.chars().count() as f64);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{HEIGHT}\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" fill=\"{live}\">\n<title>{title}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"{background}\"/>\n\
             <text x=\"{LEFT}\" y=\"28\" font-size=\"{title_size:.1}\" font-weight=\"bold\">{title}</text>\n"
        );
        let time = Axis::new(self.log, self.samples.iter().map(|sample| sample[0]));
        let time_title = match self.first_generation.as_ref().filter(|&first| *first > 0.into()) {
            Some(first) => time.title(&format!("Generations after {}", grouped(first))),
            None => time.title("Generation"),
        };
        // Writing to a string cannot fail.
        let _ = self.panel(&mut svg, &time, (48.0, 330.0), "Population", &[(1, "")]);
        let _ = self.panel(&mut svg, &time, (376.0, 580.0), "Bounding box", &[(2, "width"), (3, "height")]);
        svg + &format!(
            "<text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{time_title}</text>\n</svg>\n",
            (LEFT + RIGHT) / 2.0,
            HEIGHT - 14.0
        )
    }

    /// Draws some columns of the samples, each with its name in the legend.
    fn panel(
        &self,
        svg: &mut String,
        time: &Axis,
        (top, bottom): (f64, f64),
        name: &str,
        lines: &[(usize, &str)],
    ) -> std::fmt::Result {
        let axis =
            Axis::new(self.log, self.samples.iter().flat_map(|sample| lines.iter().map(|&(column, _)| sample[column])));
        let grid = self.theme.colour(Ink::GRID);
        let (x, y) = (|place: f64| LEFT + place * (RIGHT - LEFT), |place: f64| bottom + place * (top - bottom));
        for (x, label) in time.ticks().map(|(place, label)| (x(place), label)) {
            writeln!(svg, "<path d=\"M{x:.1} {top}V{bottom}\" stroke=\"{grid}\"/>")?;
            writeln!(svg, "<text x=\"{x:.1}\" y=\"{}\" text-anchor=\"middle\">{label}</text>", bottom + 21.0)?;
        }
        for (y, label) in axis.ticks().map(|(place, label)| (y(place), label)) {
            writeln!(svg, "<path d=\"M{LEFT} {y:.1}H{RIGHT}\" stroke=\"{grid}\"/>")?;
            writeln!(svg, "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>", LEFT - 8.0, y + 4.5)?;
        }
        writeln!(svg, "<path d=\"M{LEFT} {top}V{bottom}H{RIGHT}\" fill=\"none\" stroke=\"{}\"/>", self.theme.live)?;
        writeln!(
            svg,
            "<text transform=\"translate(22 {}) rotate(-90)\" text-anchor=\"middle\">{}</text>",
            (top + bottom) / 2.0,
            axis.title(name)
        )?;
        for (rank, &(column, legend)) in lines.iter().enumerate() {
            let dashes = if rank > 0 { " stroke-dasharray=\"6 4\"" } else { "" };
            let style = format!(
                "fill=\"none\" stroke=\"{}\" stroke-width=\"1.6\" stroke-linejoin=\"round\"{dashes}",
                COLOURS[column - 1]
            );
            let points = self.samples.iter().map(|sample| (x(time.place(sample[0])), y(axis.place(sample[column]))));
            let points: Vec<_> =
                points.filter(|(x, y)| x.is_finite() && y.is_finite()).map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            writeln!(svg, "<polyline points=\"{}\" {style}/>", points.join(" "))?;
            if !legend.is_empty() {
                let y = top + 16.0 + 18.0 * rank as f64;
                writeln!(
                    svg,
                    "<path d=\"M{} {y}h26\" {style}/><text x=\"{}\" y=\"{}\">{legend}</text>",
                    LEFT + 14.0,
                    LEFT + 46.0,
                    y + 4.5
                )?;
            }
        }
        Ok(())
    }
}
