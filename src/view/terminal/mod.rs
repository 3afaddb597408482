//! The viewer in a terminal: a loop that hands each key's effect to the model, and draws what that shows.

mod blocks;
mod keys;
mod screen;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event};

use super::model::action::{Action, Edit, Run, Text};
use super::model::handle::{Handle, Job};
use super::model::opening::Source;
use super::model::recovery;
use super::{LeftOver, ViewOptions};
use crate::base::digits::counted;
use crate::base::{Control, Error, Integer, Result};
use crate::pattern::Pattern;
use keys::{Controls, Effect, Question};
use screen::Screen;

/// How often the loop looks at the model when no key comes.
const POLL: Duration = Duration::from_millis(8);
/// A key waits this long for its job, so that the next key finds that done unless it is slow.
const QUICK_JOB: Duration = Duration::from_millis(200);

/// Writes a pattern to a file. It returns a warning for each thing that the format loses, or the cause of a failure.
type Save<'a> = &'a dyn Fn(&Pattern, &Path) -> Result<Vec<String>, String>;

struct Watch<'a> {
    handle: &'a Handle,
    controls: Controls,
    original: Pattern,
    save: Save<'a>,
    /// The file last saved, which may be saved again unasked.
    saved: Option<PathBuf>,
    /// The drawing that the user is being asked about.
    offered: Option<LeftOver>,
}

/// Shows a pattern in the terminal until the user quits. Ctrl-C, a hang-up and `interrupt` end it with
/// [`Error::Cancelled`].
pub fn watch(pattern: Pattern, options: &ViewOptions, interrupt: &Control, save: Save<'_>) -> Result<()> {
    let model = options.start_model(pattern)?;
    let scene = model.handle.scene();
    let mut controls = Controls::new(crossterm::terminal::size()?);
    controls.fit(scene.bounds);
    if let waiting @ 1.. = model.handle.autosave.left_over().len() {
        controls.message = format!("Press d for {} from earlier.", counted(waiting, "unsaved drawing"));
    }
    Watch { handle: &model.handle, controls, original: scene.pattern, save, saved: None, offered: None }.run(interrupt)
}

/// Reads the terminal on a thread of its own, since after a hang-up crossterm never returns.
fn listen() -> io::Result<Receiver<io::Result<Event>>> {
    let (sender, events) = mpsc::sync_channel(1);
    std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    Ok(events)
}

impl Watch<'_> {
    fn run(&mut self, interrupt: &Control) -> Result<()> {
        let (screen, events) = (Screen::open()?, listen()?);
        let mut drawn = None;
        let mut heard = 0;
        // A terminal that has hung up is a terminal no more.
        while !interrupt.is_cancelled() && io::stdout().is_terminal() {
            // Keys that are waiting go first, since a large picture can take a while.
            if let Ok(event) = events.recv_timeout(POLL) {
                drawn = None;
                let has_unsaved_drawing = self.handle.status().has_unsaved_drawing;
                match self.controls.hear(event?, has_unsaved_drawing) {
                    Some(Effect::Quit) => return Ok(()),
                    Some(Effect::Abort) => break,
                    effect => effect.into_iter().for_each(|effect| self.apply(effect)),
                }
                continue;
            }
            self.handle.shared.note(|status| status.last_asked = Instant::now());
            let status = self.handle.status();
            if let Some(notice) = status.notice.as_ref().filter(|notice| notice.version > heard) {
                (heard, self.controls.message) = (notice.version, notice.message.clone());
            }
            let (version, activity, shown) = (status.version, screen::activity(&status), status.shown.clone());
            drop(status);
            if drawn.replace((version, activity.clone())) != Some((version, activity.clone())) {
                screen.draw(&self.controls, &shown.scene, &activity)?;
            }
        }
        Err(Error::Cancelled)
    }

    fn apply(&mut self, effect: Effect) {
        let is_playing = self.handle.status().playing;
        match effect {
            Effect::PlayOrPause => _ = self.handle.act(if is_playing { Action::Stop } else { Action::Play }),
            Effect::Stop => _ = self.handle.act(Action::Stop),
            Effect::Faster => _ = self.handle.act(Action::Faster),
            Effect::Slower => _ = self.handle.act(Action::Slower),
            Effect::Step => self.submit(Job::Run(Run::Forward(Text(1.into())))),
            Effect::GoTo(generation) => self.submit(Job::Run(Run::To(Text(generation)))),
            Effect::Toggle => self.toggle(),
            Effect::Go(way) => self.submit(Job::Go(way)),
            Effect::Reset => {
                let speed = self.handle.status().speed;
                self.submit(Job::Open(Source::Pattern(self.original.clone())));
                self.handle.shared.announce(|status| status.speed = speed);
            }
            Effect::Fit => self.controls.fit(self.handle.scene().bounds),
            Effect::Save(path) if path.is_file() && self.saved.as_ref() != Some(&path) => {
                self.controls.ask(Effect::Replace(path));
            }
            Effect::Save(path) | Effect::Replace(path) => self.save(path),
            Effect::Offer { goes_on } => self.offer(goes_on),
            Effect::Recover => {
                self.offered.take().iter().for_each(|drawing| self.submit(Job::Recover(recovery::id_of(drawing))));
                self.apply(Effect::Fit);
            }
            Effect::Discard => {
                let outcome = self.offered.take().map_or(Ok(()), |drawing| drawing.discard());
                self.controls.message = outcome.map_or_else(|error| error.to_string(), |()| "Deleted.".to_owned());
            }
            Effect::Quit | Effect::Abort => {}
        }
    }

    fn submit(&mut self, job: Job) {
        if let Some(Err(error)) = self.handle.submit(job).wait_for(QUICK_JOB) {
            self.controls.message = error.to_string();
        } else if let Some(fault) = self.handle.autosave.fault() {
            self.controls.message = format!("Not kept: {fault}");
        }
    }

    /// Gives the cell under the cursor its next state.
    fn toggle(&mut self) {
        let (pattern, cell) = (self.handle.scene().pattern, self.controls.cursor.clone());
        let state = usize::from(pattern.state(&Integer(cell.x.clone()), &Integer(cell.y.clone())));
        let state = ((state + 1) % pattern.rule().states()) as u8;
        self.submit(Job::Edit(Edit::Draw { origin: cell, cells: vec![(0, 0)], state }, None));
    }

    fn save(&mut self, path: PathBuf) {
        let shown = self.handle.status().shown.clone();
        self.controls.message = (self.save)(&shown.scene.pattern, &path).map_or_else(
            |cause| cause,
            |warnings| {
                if warnings.is_empty() {
                    self.handle.note_saved(&shown);
                }
                let saved = format!("Saved {}", self.saved.insert(path).display());
                [vec![saved], warnings].concat().join("; ")
            },
        );
    }

    /// Offers the latest of the drawings that earlier runs left, or the one after that which is on offer.
    fn offer(&mut self, goes_on: bool) {
        self.handle.act(Action::Stop);
        let all = self.handle.autosave.left_over();
        let last = all.iter().position(|drawing| goes_on && Some(drawing) == self.offered.as_ref());
        let place = last.map_or(0, |last| (last + 1) % all.len());
        self.offered = all.get(place).cloned();
        let about = match self.offered.as_ref().map(|drawing| drawing.read(&self.handle.loading)) {
            None => return self.controls.message = "No earlier run has left a drawing.".to_owned(),
            Some(Ok(pattern)) => format!("{} in {}", counted(pattern.population(), "cell"), pattern.rule()),
            Some(Err(error)) => error.to_string(),
        };
        self.controls.prompt =
            Some((Question::Offer(format!("{} of {}: {about}", place + 1, all.len())), String::new()));
    }
}
