//! The terminal viewer: a loop that passes keys to the [`state`], its jobs to the [`engine`], and
//! both to the [`screen`].

mod engine;
mod screen;
mod state;

use std::path::Path;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use hashlife::Pattern;

use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::save::{FormatArgs, PatternFile};
use engine::Engine;
use screen::Screen;
use state::{Effect, Job, Viewer};

/// How often the loop looks for news when no key comes, while the engine works and while it rests.
const BUSY_POLL: Duration = Duration::from_millis(4);
const IDLE_POLL: Duration = Duration::from_millis(100);
/// A step that has taken this long shows its progress, as often as this.
const SLOW_STEP: Duration = Duration::from_millis(250);

pub fn run(mut pattern: Pattern, context: &Context) -> Outcome<Exit> {
    let terminal = |error| hashlife::Error::Io(error);
    let (mut engine, mut population) = (Engine::start(&pattern)?, pattern.population());
    let mut viewer = Viewer::new(crossterm::terminal::size().map_err(terminal)?);
    viewer.fit(pattern.bounding_box());
    let screen = Screen::open().map_err(terminal)?;
    let (mut submitted, mut drawn, mut stale) = (Instant::now(), Instant::now(), true);
    while !context.interrupt.is_cancelled() {
        while let Some(update) = engine.update() {
            if let Some(next) = update.pattern {
                (population, pattern) = (next.population(), next);
            }
            if let Some(trouble) = update.trouble {
                (viewer.message, viewer.playing) = (trouble, false);
            }
            stale = true;
        }
        let (step, interval) = viewer.frame();
        if viewer.playing && !engine.is_busy() && submitted.elapsed() >= interval {
            submitted = Instant::now();
            engine.submit(Job::Advance(step));
        }
        let slow = engine.is_busy() && submitted.elapsed() >= SLOW_STEP;
        // Keys that are waiting go first, since a large picture can take a while.
        if (stale || (slow && drawn.elapsed() >= SLOW_STEP)) && !event::poll(Duration::ZERO).map_err(terminal)? {
            screen.draw(&viewer, &pattern, &population, slow.then(|| engine.control.progress().fraction()))?;
            (drawn, stale) = (Instant::now(), false);
        }
        if !event::poll(if viewer.playing || engine.is_busy() { BUSY_POLL } else { IDLE_POLL }).map_err(terminal)? {
            continue;
        }
        stale = true;
        match event::read().map_err(terminal)? {
            Event::Resize(columns, lines) => viewer.size = (columns, lines),
            Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL) => break,
            Event::Key(key) if key.kind != KeyEventKind::Release => match viewer.press(key.code) {
                None => {}
                Some(Effect::Quit) => return Ok(Exit::Done),
                Some(Effect::Interrupt) => engine.control.cancel(),
                Some(Effect::Fit) => viewer.fit(pattern.bounding_box()),
                Some(Effect::Save(path)) => {
                    viewer.message = save(&pattern, &path, context).unwrap_or_else(|failure| failure.message)
                }
                Some(Effect::Run(job)) => {
                    submitted = Instant::now();
                    engine.submit(job);
                }
            },
            _ => {}
        }
    }
    Ok(Exit::Interrupted)
}

/// Saves what is on the screen, and says how that went.
fn save(pattern: &Pattern, path: &Path, context: &Context) -> Outcome<String> {
    let file = PatternFile::new(path, &FormatArgs::default())?;
    if file.destination.is_stream() {
        return Ok("Give the name of a file.".to_owned());
    }
    let warnings = file.check(pattern)?;
    file.write(pattern, &context.interrupt)?;
    Ok(warnings.iter().fold(format!("Saved {}", path.display()), |message, warning| format!("{message}; {warning}")))
}
