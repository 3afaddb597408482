//! The terminal viewer: a loop that passes keys to the [`state`], its jobs to the [`engine`], and
//! both to the [`screen`].

mod engine;
mod picture;
mod screen;
mod state;
#[cfg(test)]
mod tests;
mod unsaved;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use hashlife::{Error, LoadOptions, Natural, Pattern};

use crate::context::Context;
use crate::drawings;
use crate::failure::{Exit, Outcome};
use crate::save::{FormatArgs, PatternFile};
use engine::{Engine, Update};
use screen::Screen;
use state::{Drawing, Effect, Job, Question, Viewer};
use unsaved::Unsaved;

/// How often the loop looks for news when no key comes, while the engine works and while it rests.
const BUSY_POLL: Duration = Duration::from_millis(4);
const IDLE_POLL: Duration = Duration::from_millis(100);
/// A step that has taken this long shows its progress, as often as this.
const SLOW_STEP: Duration = Duration::from_millis(250);

/// What the loop keeps between keys.
struct Watch<'a> {
    context: &'a Context,
    viewer: Viewer,
    engine: Engine,
    /// The pattern on the screen.
    pattern: Pattern,
    population: Natural,
    /// When the engine was last given a job.
    submitted: Instant,
    /// The file last saved, which may be saved again unasked.
    saved: Option<PathBuf>,
    unsaved: Unsaved,
}

/// `loading` is for the drawings that earlier runs left.
pub fn run(pattern: Pattern, loading: LoadOptions, context: &Context) -> Outcome<Exit> {
    let (engine, population) = (Engine::start(&pattern)?, pattern.population());
    let mut viewer = Viewer::new(crossterm::terminal::size().map_err(Error::Io)?);
    viewer.fit(pattern.bounding_box());
    let unsaved = Unsaved::new(loading);
    viewer.message = unsaved.greeting();
    let mut watch =
        Watch { context, viewer, engine, pattern, population, submitted: Instant::now(), saved: None, unsaved };
    let outcome = watch.show();
    watch.finish();
    drawings::hand_over(&watch.unsaved.autosave)?;
    outcome
}

/// Reads the terminal on a thread of its own, since after a hang-up crossterm never returns.
fn listen() -> io::Result<Receiver<io::Result<Event>>> {
    let (sender, events) = mpsc::sync_channel(1);
    std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

impl Watch<'_> {
    fn show(&mut self) -> Outcome<Exit> {
        let (screen, mut drawn, mut stale) = (Screen::open().map_err(Error::Io)?, Instant::now(), true);
        let (events, mut waiting) = (listen().map_err(Error::Io)?, None);
        // A terminal that has hung up is a terminal no more.
        while !self.context.interrupt.is_cancelled() && io::stdout().is_terminal() {
            while let Some(update) = self.engine.update()? {
                self.take_in(update);
                stale = true;
            }
            let (step, interval) = self.viewer.frame();
            if self.viewer.playing && !self.engine.is_busy() && self.submitted.elapsed() >= interval {
                self.submit(Job::Advance(step));
            }
            let slow = self.engine.is_busy() && self.submitted.elapsed() >= SLOW_STEP;
            // Keys that are waiting go first, since a large picture can take a while.
            waiting = waiting.or_else(|| events.try_recv().ok());
            if (stale || (slow && drawn.elapsed() >= SLOW_STEP)) && waiting.is_none() {
                let working = slow.then(|| self.engine.control.progress().fraction());
                screen.draw(&self.viewer, &self.pattern, &self.population, working)?;
                (drawn, stale) = (Instant::now(), false);
            }
            let wait = if self.viewer.playing || self.engine.is_busy() { BUSY_POLL } else { IDLE_POLL };
            if let Some(event) = waiting.take().or_else(|| events.recv_timeout(wait).ok()) {
                stale = true;
                if let Some(exit) = self.hear(event.map_err(Error::Io)?).and_then(|effect| self.apply(effect)) {
                    return Ok(exit);
                }
            }
        }
        Ok(Exit::Interrupted)
    }

    /// Stops the engine, and takes in any toggles that were still in its queue.
    fn finish(&mut self) {
        self.engine.control.cancel();
        while self.engine.is_busy() && self.viewer.drawing.as_ref().is_some_and(|drawing| drawing.generation.is_none())
        {
            match self.engine.update() {
                Ok(Some(update)) => self.take_in(update),
                Ok(None) => std::thread::sleep(BUSY_POLL),
                Err(_) => return,
            }
        }
    }

    fn take_in(&mut self, Update { pattern, trouble, edited_at, is_toggled }: Update) {
        if edited_at.is_none() && self.viewer.drawing.is_some() {
            self.unsaved.leave();
        }
        if let Some(pattern) = pattern {
            if is_toggled {
                self.unsaved.keep(&pattern);
                self.unsaved.autosave.wait(IDLE_POLL);
                self.viewer.message.extend(self.unsaved.autosave.fault().map(|fault| format!("Not kept: {fault}")));
            }
            (self.population, self.pattern) = (pattern.population(), pattern);
        }
        if let Some(trouble) = trouble {
            (self.viewer.message, self.viewer.playing) = (trouble, false);
        }
        // A toggle may still be in the queue.
        if !self.engine.is_busy() {
            self.viewer.drawing = self.viewer.drawing.take().and(edited_at).map(|at| Drawing { generation: Some(at) });
        }
    }

    fn submit(&mut self, job: Job) {
        self.submitted = Instant::now();
        self.engine.submit(job);
    }

    fn hear(&mut self, event: Event) -> Option<Effect> {
        match event {
            Event::Resize(columns, lines) => self.viewer.size = (columns, lines),
            Event::Paste(text) => self.viewer.paste(&text),
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL) => {
                return self.viewer.press_ctrl_c();
            }
            // AltGr is both, and types characters.
            Event::Key(key)
                if key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT) => {}
            Event::Key(key) => return self.viewer.press(key.code),
            _ => {}
        }
        None
    }

    /// Returns the exit code, if the effect is to quit.
    fn apply(&mut self, effect: Effect) -> Option<Exit> {
        match effect {
            Effect::Quit => return Some(Exit::Done),
            Effect::Abort => return Some(Exit::Interrupted),
            Effect::Interrupt => self.engine.control.cancel(),
            Effect::Fit => self.viewer.fit(self.pattern.bounding_box()),
            Effect::Run(job) => self.submit(job),
            Effect::Offer { goes_on } => match self.unsaved.offer(goes_on) {
                Some(about) => self.viewer.prompt = Some((Question::Offer(about), String::new())),
                None => self.viewer.message = "No earlier run has left a drawing.".to_owned(),
            },
            Effect::Recover => {
                self.viewer.message = self.recover().err().map(|failure| failure.message).unwrap_or_default()
            }
            Effect::Discard => {
                self.viewer.message =
                    self.unsaved.discard().map_or_else(|error| error.to_string(), |()| "Deleted.".to_owned());
            }
            Effect::Save(path) if path.is_file() && self.saved.as_ref() != Some(&path) => {
                self.viewer.ask(Effect::Replace(path));
            }
            Effect::Save(path) | Effect::Replace(path) => {
                self.viewer.message = self.save(&path).unwrap_or_else(|failure| failure.message);
            }
        }
        None
    }

    /// Starts again from the drawing that is on offer.
    fn recover(&mut self) -> Outcome<()> {
        self.finish();
        let Some(pattern) = self.unsaved.recover()? else { return Ok(()) };
        self.engine = Engine::start(&pattern)?;
        self.viewer.fit(pattern.bounding_box());
        (self.viewer.drawing, self.saved) = (None, None);
        (self.population, self.pattern) = (pattern.population(), pattern);
        Ok(())
    }

    /// Saves what is on the screen, and says how that went.
    fn save(&mut self, path: &Path) -> Outcome<String> {
        let file = PatternFile::new(path, &FormatArgs::default())?;
        if file.destination.is_stream() {
            return Ok("Give the name of a file.".to_owned());
        }
        let warnings = file.check(&self.pattern)?;
        file.write(&self.pattern, &self.context.interrupt)?;
        self.saved = Some(path.to_owned());
        if warnings.is_empty() {
            self.unsaved.note_saved(&self.pattern);
        }
        // Until the engine has answered, the screen lacks the last toggle.
        self.viewer.drawing.take_if(|drawing| drawing.generation.is_some());
        let saved = format!("Saved {}", path.display());
        Ok(warnings.iter().fold(saved, |message, warning| format!("{message}; {warning}")))
    }
}
