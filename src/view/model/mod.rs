//! What the page and the terminal both show: a thread that owns the history, does the jobs, and plays.
//!
//! A change enters the history only once it can be shown, so a job that fails leaves all as it was.

pub(crate) mod action;
mod changes;
pub(crate) mod display_copy;
mod document;
mod edit;
mod footprint;
pub(crate) mod handle;
mod identify;
mod memory;
pub(crate) mod opening;
pub(crate) mod population_plot;
pub(crate) mod recovery;
mod runs;
pub(crate) mod samples;
pub(crate) mod status;
#[cfg(test)]
mod tests;
pub(crate) mod undo;
mod unsaved_drawings;
mod waypoints;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SendError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::autosave::Autosave;
use crate::base::{Control, Error, Natural, Result};
use crate::output::report::grouped;
use crate::pattern::Pattern;
use crate::pattern::format::LoadOptions;
use crate::pattern::save::interval::Schedule;
use crate::pattern::workspace::Workspace;
use action::{Query, Run, Text};
use display_copy::{DisplayCopy, Shown};
use document::Document;
use edit::Editor;
use handle::{Handle, Job, Message, Reply};
use identify::Finding;
use opening::Opener;
use status::{FIRST_SPEED, SharedStatus, Status, Task, Work, explained};
use undo::{Change, History, Way};
use unsaved_drawings::{Drawing, Drawings};
use waypoints::Waypoints;

/// The display copy's nodes may take the memory limit over this, and its tables about as much again.
const DISPLAY_SHARE: u64 = 6;
/// Up to a speed of 2 to this power, every generation is shown. Past it, the steps grow.
const FRAME_RATE: u32 = 5;
/// Play pauses if no viewer has asked for the status in this time.
const UNWATCHED: Duration = Duration::from_secs(90);
/// A job is answered once its drawing is on the disk, or after this long.
const SAVING: Duration = Duration::from_millis(100);

pub(crate) struct Model {
    opener: Opener,
    display_copy: DisplayCopy,
    history: History,
    waypoints: Waypoints,
    /// When those two are next measured.
    trimming: Schedule,
    drawings: Drawings,
    documents: u64,
    shared: SharedStatus,
    queue: Receiver<Message>,
    /// When the last step of play began.
    last_step: Instant,
}

/// A model on its thread. Dropping this stops it, once its drawings are saved.
pub(crate) struct Running {
    pub handle: Handle,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.handle.shared.announce(Status::stop_all);
        let _ = self.handle.messages.send(Message::Quit);
        self.thread.take().map(JoinHandle::join);
        self.handle.autosave.finish();
    }
}

impl Model {
    /// `title` is for a pattern that has no name.
    pub fn start(pattern: Pattern, title: Option<&str>, loading: &LoadOptions, autosave: Autosave) -> Result<Running> {
        let all = loading.resources;
        let share = all.with_memory(all.memory() / DISPLAY_SHARE);
        let mut opener = Opener::new(Workspace::new(all.with_memory(all.memory() - 2 * share.memory())), loading);
        let mut document = Document::new(1, title, opener.adopt(pattern)?);
        let mut display_copy = DisplayCopy::new(&document.pattern, share)?;
        let shared = SharedStatus(tokio::sync::watch::Sender::new(Status::new(display_copy.show(&mut document)?)));
        let apart = opener.options(&Control::new()).with_resources(share);
        let (messages, queue) = mpsc::channel();
        let handle = Handle { shared: shared.clone(), autosave: autosave.clone(), loading: apart.into(), messages };
        let model = Self {
            opener,
            display_copy,
            history: History::new(document),
            waypoints: Waypoints::default(),
            trimming: Schedule::new(None),
            drawings: Drawings::new(autosave),
            documents: 1,
            shared,
            queue,
            last_step: Instant::now(),
        };
        let thread = std::thread::Builder::new().name("hashlife engine".into()).spawn(move || model.serve())?;
        Ok(Running { handle, thread: Some(thread) })
    }

    fn serve(mut self) {
        loop {
            match self.queue.recv_timeout(self.time_to_next_step()) {
                Ok(Message::Do { job, control, reply }) => {
                    let outcome = self.do_job(*job, &control);
                    if let Err(SendError(Err(error))) = reply.send(outcome) {
                        self.report(&error);
                    }
                }
                Ok(Message::Saved(pattern)) => {
                    self.drawings.note_saved(pattern);
                    self.note_unsaved();
                }
                Ok(Message::Wake) => {}
                Err(RecvTimeoutError::Timeout) => self.play().unwrap_or_else(|error| self.report(&error)),
                Ok(Message::Quit) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn time_to_next_step(&self) -> Duration {
        let status = self.shared.0.borrow();
        let interval = Duration::from_secs(1) / (1 << status.speed.min(FRAME_RATE));
        if status.playing { interval.saturating_sub(self.last_step.elapsed()) } else { Duration::MAX }
    }

    fn play(&mut self) -> Result<()> {
        let status = self.shared.0.borrow();
        let (playing, speed, control) = (status.playing, status.speed, status.runs.muted());
        let is_unwatched = status.last_asked.elapsed() > UNWATCHED;
        drop(status);
        if is_unwatched {
            self.shared.announce(|status| status.playing = false);
        }
        if is_unwatched || !playing {
            return Ok(());
        }
        self.last_step = Instant::now();
        let step = Natural(num_bigint::BigUint::from(1u8) << speed.saturating_sub(FRAME_RATE));
        let target = &self.generation() + &step;
        self.as_task(Work::Running, &control, |model| model.run_to(&target, &control))
    }

    fn as_task<T>(&mut self, work: Work, control: &Control, task: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        control.check()?;
        self.shared.note(|status| status.task = Some(Task { work, control: control.clone(), started: Instant::now() }));
        let outcome = self.within_memory(task);
        self.shared.announce(|status| status.task = None);
        outcome
    }

    fn report(&self, error: &Error) {
        if !matches!(error, Error::Cancelled) {
            self.shared.announce(|status| {
                status.playing = false;
                status.notify(explained(error), true);
            });
        }
    }

    fn do_job(&mut self, job: Job, control: &Control) -> Result<Reply> {
        let is_go_to = matches!(job, Job::Run(Run::To(_)));
        // A run that is tried again must end where it would have.
        let job = if let Job::Run(run) = job { Job::Run(Run::To(Text(self.target_of(run)))) } else { job };
        let notes = self.as_task(job.work(), control, |model| model.work(job.clone(), control));
        if is_go_to && matches!(notes, Err(Error::Cancelled)) {
            let message = format!("The run was stopped at generation {}.", grouped(self.generation()));
            self.shared.announce(|status| status.notify(message, false));
        }
        if !matches!(job, Job::Run(_) | Job::Identify(_)) {
            self.drawings.autosave.wait(SAVING);
            self.note_unsaved();
        }
        let selection = self.history.current.floating.as_ref().map(|floating| floating.rect.clone());
        Ok(Reply { selection, notes: notes? })
    }

    /// Returns what there is to say.
    fn work(&mut self, job: Job, control: &Control) -> Result<Vec<String>> {
        match job {
            Job::Run(run) => self.run_to(&self.target_of(run), control)?,
            Job::Identify(query) => self.identify(&query, control)?,
            Job::Edit(edit, gesture) => self.edit(&edit, gesture, control)?,
            Job::Go(way) => self.go(way)?,
            Job::Open(source) => return self.open(source, control),
            Job::Recover(id) => return self.recover(&id, control),
            Job::Paste(text, middle) => return self.paste(&text, &middle, control),
            Job::Rule(text) => return self.change_rule(self.opener.rule_named(&text)?, control),
            Job::RuleFile(file) => {
                let rule = self.opener.read_rule(&file)?;
                return self.change_rule(rule, control);
            }
            Job::SupplyRule(file) => self.opener.supply_rule(&file)?,
        }
        Ok(Vec::new())
    }

    fn generation(&self) -> Natural {
        self.history.current.pattern.generation()
    }

    fn with_editor<T>(&self, control: &Control, work: impl Fn(Editor<'_>) -> Result<T>) -> Result<T> {
        // The job's control takes the place of that of the job which made the pattern.
        let pattern = &self.history.current.pattern.clone().with_control(control.clone());
        self.opener.workspace.with_room(|| work(Editor { pattern, floating: self.history.current.floating.as_ref() }))
    }

    fn note_unsaved(&self) {
        let is_unsaved = self.history.current.drawing.as_ref().is_some_and(|drawing| self.drawings.holds(drawing));
        self.shared.announce(|status| status.has_unsaved_drawing = is_unsaved);
    }

    /// Tells the viewers of the history's current document. `before` is the one that it has replaced. If the drawing is
    /// another, it returns that, with a copy which other threads can read while the engine works.
    fn publish(&mut self, shown: Shown, before: &Document) -> Option<(Drawing, Pattern)> {
        let now = &self.history.current;
        let version = |document: &Document| document.drawing.as_ref().map(|drawing| Arc::as_ptr(&drawing.pattern));
        let is_new_drawing = version(now) != version(before);
        let readable = now.drawing.clone().filter(|_| is_new_drawing).and_then(|drawing| {
            let is_shown = *drawing.pattern == now.pattern;
            let copy = if is_shown { shown.scene.pattern.clone() } else { drawing.pattern.try_clone().ok()? };
            Some((drawing, copy))
        });
        self.shared.announce(|status| {
            if is_new_drawing {
                status.drawing = readable.as_ref().map(|(_, copy)| copy.clone());
                status.drawing_version = status.version;
            }
            if now.number != before.number {
                status.speed = FIRST_SPEED;
            }
            status.finding.take_if(|_| !now.has_the_edits_of(before));
            status.shown = Arc::new(shown);
            status.note_history(&self.history);
        });
        readable
    }

    fn record(&mut self, mut document: Document, change: Change) -> Result<()> {
        let (shown, before) = (self.display_copy.show(&mut document)?, self.history.current.clone());
        self.history.record(document, change);
        if let Some((drawing, copy)) = self.publish(shown, &before) {
            self.drawings.keep(&drawing, copy);
        }
        self.trim_if_due();
        Ok(())
    }

    fn go(&mut self, way: Way) -> Result<()> {
        let Some(mut document) = self.history.next(way).cloned() else { return Ok(()) };
        let (shown, before) = (self.display_copy.show(&mut document)?, self.history.current.clone());
        self.history.go(way);
        if let Some((drawing, copy)) = self.publish(shown, &before) {
            let follows_kept = before.drawing.iter().any(|last| last.slot == drawing.slot && self.drawings.holds(last));
            if follows_kept || drawing.population >= self.drawings.population_in(drawing.slot) {
                self.drawings.keep(&drawing, copy);
            }
        }
        let slot = |document: &Document| document.drawing.as_ref().map(|drawing| drawing.slot);
        if let Some(left) = slot(&before).filter(|&left| way == Way::Undo && Some(left) != slot(&self.history.current))
        {
            self.drawings.note_undone(&self.history.undone_versions(left));
        }
        Ok(())
    }

    fn identify(&mut self, query: &Query, control: &Control) -> Result<()> {
        let pattern = self.with_editor(control, |editor| match &query.area {
            Some(area) => editor.selected(&area.rect()),
            None => Ok(editor.pattern.clone()),
        })?;
        let mut finding = Finding::of(&pattern, query, control)?;
        self.shared.announce(|status| {
            finding.version = status.version;
            status.finding = Some(finding);
        });
        Ok(())
    }
}
