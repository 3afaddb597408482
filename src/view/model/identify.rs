//! Identifying for the page: what a pattern is, and where to look to follow it.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use num_bigint::BigInt;
use num_integer::Integer as _;
use serde::Serialize;

use super::action::Query;
use crate::base::{Control, Integer, Natural, Offset, Rect, Result};
use crate::objects::Motion;
use crate::output::picture::{Drawing, Figure, Medium};
use crate::output::report::Summary;
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;
use crate::study::identify::Analysis;

/// In this many periods, an engine leaves behind all that is not its steady output.
const PERIODS_AHEAD: u32 = 1024;
/// The cells within this distance of the end of an engine's trail are taken for the engine.
const ENGINE_REACH: i32 = 32;

#[derive(Clone, Serialize)]
struct Velocity {
    x: Integer,
    y: Integer,
    period: Natural,
}

/// What was identified, in the words of `period`.
#[derive(Clone, Serialize)]
pub(crate) struct Finding {
    /// The status's version when it was found.
    pub version: u64,
    /// The selection that it is about, if it is not about the whole pattern.
    area: Option<Rect>,
    is_proved: bool,
    is_empty: bool,
    headline: Option<String>,
    rows: Vec<(&'static str, String)>,
    generation: Natural,
    /// Only if it moves.
    velocity: Option<Velocity>,
    /// The ship or the engine that has that velocity, if it is to be followed.
    focus: Option<Rect>,
    /// For an oscillator, a PNG in base 64.
    period_map: Option<String>,
}

impl Finding {
    /// `pattern` has the cells that the query is about.
    pub fn of(pattern: &Pattern, query: &Query, control: &Control) -> Result<Self> {
        let mut universe = Universe::new(pattern.clone());
        let search = control.with_timeout(Duration::from_secs(query.seconds.into()));
        let analysis = match &query.period {
            Some(period) => universe.identify_expecting(&period.0, &search)?,
            None => universe.identify(&search)?,
        };
        let name = if query.area.is_some() { "The selection" } else { "The pattern" };
        let Summary { headline, rows } = Summary::of_analysis(name, pattern.rule(), &analysis);
        let moving = analysis.motion.clone().filter(|motion| motion.speed().is_some());
        let focus = match moving.as_ref().filter(|_| query.follows) {
            Some(motion) => focus(&pattern.as_studied()?, &analysis, motion, control)?,
            None => None,
        };
        Ok(Self {
            version: 0,
            area: query.area.as_ref().map(|area| area.rect()),
            is_proved: analysis.proved,
            is_empty: pattern.is_empty(),
            headline,
            rows,
            generation: pattern.generation(),
            velocity: moving.map(|motion| Velocity { x: motion.dx, y: motion.dy, period: motion.period }),
            focus,
            period_map: analysis
                .cell_periods
                .and_then(|_| period_map(&pattern.clone().with_control(control.muted())).ok()),
        })
    }
}

fn period_map(oscillator: &Pattern) -> Result<String> {
    /// The pixels that the panel has room for.
    const ROOM: u64 = 240;
    let (figure, mut png) = (Figure { period_map: true, room: Some(ROOM), ..Figure::default() }, Vec::new());
    Drawing::new(oscillator, &figure, Medium::Png)?.write(&mut png)?;
    Ok(BASE64_STANDARD.encode(png))
}

/// The box of a ship, or of the engine of a rake or a puffer.
fn focus(pattern: &Pattern, analysis: &Analysis, motion: &Motion, control: &Control) -> Result<Option<Rect>> {
    let Some(engine) = analysis.engines.first() else { return Ok(pattern.bounding_box()) };
    let mut later = Universe::new(pattern.clone());
    later.advance_with(&Natural(&motion.period.0 * PERIODS_AHEAD), &control.muted())?;
    let back = |shift: &Integer| Integer(-&shift.0 * PERIODS_AHEAD);
    let steady = pattern.intersection(&later.pattern.shifted(&back(&motion.dx), &back(&motion.dy))?)?;
    let Some(bounds) = steady.bounding_box() else { return Ok(pattern.bounding_box()) };
    // A wick, like ash, stays where it is.
    let outputs = engine.emits.iter().flatten().map(|objects| objects.motion.as_ref());
    let outputs = Vec::from_iter(outputs.chain((engine.stretches_wick || engine.emits.is_none()).then_some(None)));
    let source = source_of_streams(&bounds, motion, &outputs);
    let near = steady.cropped(&Rect::of_cell(&source).grown(&ENGINE_REACH.into()))?;
    Ok(near.bounding_box().or(Some(Rect::of_cell(&source))))
}

/// The cell from which some streams spread, to fill a box. Each is as long as its speed away from the engine.
fn source_of_streams(bounds: &Rect, engine: &Motion, outputs: &[Option<&Motion>]) -> Offset {
    let period = outputs.iter().flatten().fold(engine.period.0.clone(), |all, output| all.lcm(&output.period.0));
    let along = |shift: fn(&Motion) -> &Integer, start: &BigInt, end: &BigInt| {
        let travel = |motion: &Motion| &shift(motion).0 * BigInt::from(&period / &motion.period.0);
        let lengths = || outputs.iter().map(|output| output.map(travel).unwrap_or_default() - travel(engine));
        let (least, most) = (lengths().fold(BigInt::ZERO, Ord::min), lengths().fold(BigInt::ZERO, Ord::max));
        if least == most { (start + end) / 2 } else { start + (end - start) * -&least / (most - least) }
    };
    Offset {
        x: along(|motion| &motion.dx, &bounds.left, &bounds.right),
        y: along(|motion| &motion.dy, &bounds.top, &bounds.bottom),
    }
}
