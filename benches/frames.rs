//! Times the viewer's frames of 1920x1080 pixels at every zoom, from the request to the unpacked reply.
//!
//! Each pattern is first shown whole, in a new viewer, so its first frame is cold. `HASHLIFE_BENCH_PATTERN` may name
//! one more pattern.

use std::error::Error;
use std::fs::File;
use std::time::{Duration, Instant};

use hashlife::view::{ViewOptions, Viewer};
use hashlife::{Integer, LoadOptions, Natural, Pattern, Universe};
use serde_json::json;
use ureq::Agent;

const SCREEN: [u64; 2] = [1920, 1080];
const PIXELS_PER_CELL: [u64; 6] = [1, 2, 3, 4, 16, 64];
const REPEATS: usize = 5;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A sample is 2^level cells and `size` pixels across.
#[derive(Clone, Copy, Debug)]
struct Zoom {
    level: u32,
    size: u64,
}

fn time_frame(agent: &Agent, viewer: &Viewer, middle: &(Integer, Integer), zoom: Zoom) -> Outcome<Duration> {
    let [columns, rows] = SCREEN.map(|pixels| pixels / zoom.size);
    let half = |samples: u64| format!("{}*2^{}", samples / 2, zoom.level).parse::<Integer>();
    let corner = json!({"x": &middle.0 - &half(columns)?, "y": &middle.1 - &half(rows)?});
    let request = json!({"corner": corner, "level": zoom.level, "columns": columns, "rows": rows});
    let started = Instant::now();
    let frame = agent.post(format!("{}frame", viewer.url())).send(request.to_string())?.body_mut().read_to_vec()?;
    assert!(frame.len() as u64 > columns * rows, "a whole frame");
    Ok(started.elapsed())
}

/// The live cell that comes first from the middle row on, so that no frame is empty.
fn focus(pattern: &Pattern) -> Outcome<(Integer, Integer)> {
    let bounds = pattern.bounding_box().ok_or("an empty pattern")?;
    let half = bounds.height().checked_div(&2.into()).unwrap_or_default();
    let lower = hashlife::Rect::new(bounds.x(), &bounds.y() + &half.into(), bounds.width(), bounds.height());
    Ok(pattern.cropped(&lower)?.first_cells(1)?.remove(0))
}

fn report(name: &str, pattern: Pattern) -> Outcome<()> {
    let (middle, bounds) = (focus(&pattern)?, pattern.bounding_box().ok_or("an empty pattern")?);
    let widest = (bounds.width().max(bounds.height()).log10() / 2f64.log10()) as u32;
    let far = (1..=widest).rev().map(|level| Zoom { level, size: 1 });
    let zooms = far.chain(PIXELS_PER_CELL.map(|size| Zoom { level: 0, size }));
    let (viewer, agent) =
        (Viewer::start(pattern, &ViewOptions::default())?, Agent::config_builder().proxy(None).build().into());
    let (mut medians, mut worst) = (Vec::new(), Duration::ZERO);
    for zoom in zooms {
        let mut times =
            (0..REPEATS).map(|_| time_frame(&agent, &viewer, &middle, zoom)).collect::<Outcome<Vec<_>>>()?;
        times.sort();
        worst = worst.max(times[REPEATS - 1]);
        medians.push((times[REPEATS / 2], zoom));
    }
    medians.sort_by_key(|&(time, _)| time);
    let ((usual, _), (slowest, zoom)) = (medians[medians.len() / 2], medians[medians.len() - 1]);
    println!("{name}: median zoom {usual:.1?}, slowest zoom {slowest:.1?} ({zoom:?}), slowest frame {worst:.1?}");
    Ok(())
}

fn builtin_at(name: &str, generation: &str) -> Outcome<Pattern> {
    let mut universe = Universe::new(Pattern::builtin(name).ok_or("no such pattern")?);
    universe.advance(&generation.parse::<Natural>()?)?;
    Ok(universe.pattern().try_clone()?)
}

fn main() -> Outcome<()> {
    report("gun at 2^40", builtin_at("gun", "2^40")?)?;
    report("max at 2^40", builtin_at("max", "2^40")?)?;
    report("soup of 4096x4096", Pattern::soup("frames", 4096, 4096, 0.5, &LoadOptions::default())?)?;
    if let Some(path) = std::env::var_os("HASHLIFE_BENCH_PATTERN") {
        report(&path.to_string_lossy(), Pattern::read(File::open(&path)?, &LoadOptions::default())?)?;
    }
    Ok(())
}
