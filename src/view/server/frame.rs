//! One picture for the page.
//!
//! It is gzipped, and holds the length of a header in 4 bytes with the least first, the header as JSON, and then
//! planes of one byte a sample. The first plane has states. The header says what a second has, if there is one.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::BigInt;
use num_integer::Integer as _;
use serde::{Deserialize, Serialize};

use super::next_step::next_step;
use crate::base::{Error, Integer, Natural, Offset, Rect, Result};
use crate::output::picture::{Colour, Theme};
use crate::rule::{Background, Rule, Tiling};
use crate::tree::Level;
use crate::tree::raster::Viewport;
use crate::view::model::action::Big;
use crate::view::model::display_copy::Shown;
use crate::view::model::population_plot::Plot;
use crate::view::model::samples::{Samples, paint};

const MOST_ACROSS: usize = 1 << 14;
const MOST_SAMPLES: usize = 1 << 25;
/// A frame of more cells has no plane for the next step, since they would be too small to be marked.
const MOST_WITH_NEXT_STEP: usize = 1 << 18;

/// The shades of the fullest sample in view, and of one with next to nothing.
const FULL: f32 = 255.0;
const FAINTEST: f32 = 80.0;
/// Between those, the shade goes as this power of the cells.
const CONTRAST: f32 = 0.4;
const SHADES_PER_BIT: usize = 8;
/// Samples are tested for emptiness this many at a time.
const CHUNK: usize = 64;

/// A view that moves `by` so far in each `period`, and is where it was asked for at the generation `since`.
#[derive(Debug, Deserialize)]
struct Drift {
    by: Offset,
    period: Big,
    since: Big,
}

#[derive(Debug, Deserialize)]
pub(super) struct FrameRequest {
    /// A cell of the first sample.
    corner: Offset,
    level: u32,
    columns: usize,
    rows: usize,
    drift: Option<Drift>,
}

impl FrameRequest {
    fn viewport(&self, generation: BigInt) -> Result<Viewport> {
        let Self { level, columns, rows, .. } = *self;
        if level > Level::MAX.0 || columns.max(rows) > MOST_ACROSS || !(1..=MOST_SAMPLES).contains(&(columns * rows)) {
            return Err(Error::too_large("the window is too large to draw"));
        }
        let mut corner = self.corner.clone();
        if let Some(Drift { by, period, since }) = self.drift.as_ref().filter(|drift| drift.period.0.bits() > 0) {
            let moved = |by: &BigInt| (by * (&generation - &since.0)).div_floor(&period.0);
            corner = Offset::new(corner.x + moved(&by.x), corner.y + moved(&by.y));
        }
        Ok(Viewport::from_cell(&corner, Level(level), columns, rows))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Plane {
    Shades,
    NextStep,
}

/// Where a grid starts and ends along each axis, if it has edges that way.
#[derive(Serialize)]
struct Edges {
    columns: Option<[i64; 2]>,
    rows: Option<[i64; 2]>,
}

/// Of each state in each theme. They are empty for two states, which the page colours.
#[derive(Serialize)]
struct Colours {
    light: Vec<[u8; 3]>,
    dark: Vec<[u8; 3]>,
}

impl Colours {
    fn of(rule: &Rule) -> Self {
        let colours = if Theme::of_rule(rule).is_some() { rule.colours() } else { Vec::new() };
        let on = |theme: Theme| colours.iter().map(|&colour| theme.made_visible(Colour(colour)).0).collect();
        Self { light: on(Theme::LIGHT), dark: on(Theme::DARK) }
    }
}

/// All that must agree with the pixels.
#[derive(Serialize)]
struct Header<'a> {
    left: Integer,
    top: Integer,
    second: Option<Plane>,
    document: u64,
    generation: Natural,
    population: &'a Natural,
    bounds: &'a Option<Rect>,
    rule: &'a Rule,
    /// A name for each state, which may be empty.
    states: &'a [String],
    background: Background,
    colours: Colours,
    edges: Edges,
    tiling: Tiling,
    /// Whether the cell (0, 0) is a triangle that points up.
    is_origin_odd: bool,
    plot: Option<Plot>,
}

/// How strongly to show each sample, beside the fullest.
fn shades(samples: &Samples) -> Vec<u8> {
    let by_shortfall: [u8; 256] = std::array::from_fn(|shortfall| {
        let strength = (-CONTRAST * shortfall as f32 / SHADES_PER_BIT as f32).exp2();
        (FAINTEST + (FULL - FAINTEST) * strength).round() as u8
    });
    let shade = |bits: f32| by_shortfall[usize::from(((samples.most_bits - bits) * SHADES_PER_BIT as f32) as u8)];
    let mut shades = vec![0; samples.states.len()];
    let chunks = samples.states.chunks(CHUNK).zip(samples.bits.chunks(CHUNK)).zip(shades.chunks_mut(CHUNK));
    for ((states, bits), shades) in
        chunks.filter(|((states, _), _)| states.iter().fold(0, |any, state| any | state) > 0)
    {
        for ((&state, &bits), slot) in states.iter().zip(bits).zip(shades) {
            *slot = if state == 0 { 0 } else { shade(bits) };
        }
    }
    shades
}

pub(crate) fn frame(shown: &Shown, request: &FrameRequest) -> Result<Vec<u8>> {
    let (scene, pattern) = (&shown.scene, &shown.scene.pattern);
    let (viewport, rule) = (request.viewport(pattern.generation().0.into())?, pattern.rule());
    let samples = paint(scene, &viewport);
    let (second, second_plane) = match viewport.level.0 == 0 {
        false => (Some(Plane::Shades), shades(&samples)),
        true if samples.states.len() <= MOST_WITH_NEXT_STEP => (Some(Plane::NextStep), next_step(scene, &viewport)),
        true => (None, Vec::new()),
    };
    let ends = |span: Option<std::ops::Range<i64>>| span.map(|span| [span.start, span.end]);
    let header = Header {
        left: Integer(viewport.corner.x),
        top: Integer(viewport.corner.y),
        second,
        document: shown.document,
        generation: pattern.generation(),
        population: &scene.population,
        bounds: &scene.bounds,
        rule,
        states: &shown.state_names,
        background: pattern.background(),
        colours: Colours::of(rule),
        edges: Edges {
            columns: ends(rule.grid().and_then(|grid| grid.columns())),
            rows: ends(rule.grid().and_then(|grid| grid.rows())),
        },
        tiling: rule.tiling(),
        is_origin_odd: rule.is_odd_cell(&Offset::default()),
        plot: shown.populations.plot(),
    };
    let header = serde_json::to_vec(&header).map_err(std::io::Error::from)?;
    let mut out = GzEncoder::new(Vec::new(), Compression::fast());
    for part in [&(header.len() as u32).to_le_bytes()[..], &header, &samples.states, &second_plane] {
        out.write_all(part)?;
    }
    Ok(out.finish()?)
}
