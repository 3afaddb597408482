//! The thread that owns the history, does the jobs, and plays.
//!
//! A change enters the history only once it can be shown, so a job that fails leaves all as it was.

pub(crate) mod action;
mod changes;
mod document;
mod drawing;
mod edit;
mod footprint;
pub(crate) mod handle;
mod identify;
mod memory;
pub(crate) mod mirror;
pub(crate) mod opening;
pub(crate) mod population_plot;
pub(crate) mod recovery;
mod runs;
pub(crate) mod status;
#[cfg(test)]
mod tests;
mod undo;
mod waypoints;
pub(crate) mod weights;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SendError};
use std::time::{Duration, Instant};

use super::ViewOptions;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::num::Natural;
use crate::pattern::Pattern;
use crate::pattern::save::autosave::Autosave;
use crate::pattern::save::interval::Schedule;
use crate::pattern::workspace::Workspace;
use action::{Query, Run};
use document::Document;
use drawing::Drawings;
use edit::Editor;
use handle::{Handle, Job, Message, Reply};
use identify::Finding;
use mirror::Mirror;
use opening::Opener;
use status::{FIRST_SPEED, SharedStatus, Shown, Status, Task, Work, explained};
use undo::{Change, History, Way};
use waypoints::Waypoints;

/// The mirror's nodes may take the memory limit over this, and its tables about as much again.
const MIRROR_SHARE: u64 = 6;
/// Up to a speed of 2 to this power, every generation is shown. Past it, the steps grow.
const FRAME_RATE: u32 = 5;
/// Play pauses if no page has asked for news in this time.
const UNWATCHED: Duration = Duration::from_secs(90);
/// A job is answered once its drawing is on the disk, or after this long.
const SAVING: Duration = Duration::from_millis(100);

pub(crate) struct Model {
    opener: Opener,
    mirror: Mirror,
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

impl Model {
    pub fn new(pattern: Pattern, options: &ViewOptions) -> Result<(Handle, Self)> {
        let (loading, all) = (&options.loading, options.loading.resources);
        let share = all.with_memory(all.memory() / MIRROR_SHARE);
        let mut opener = Opener::new(Workspace::new(all.with_memory(all.memory() - 2 * share.memory())), loading);
        let mut document = Document::new(1, options.title.as_deref(), opener.adopt(pattern)?);
        let mut mirror = Mirror::new(&document.pattern, share)?;
        let shared = SharedStatus(tokio::sync::watch::Sender::new(Status::new(mirror.show(&mut document)?)));
        let autosave = options.autosave.clone().unwrap_or_else(Autosave::in_state_folder);
        let apart = opener.options(&Control::new()).with_resources(share);
        let (handle, queue) = Handle::new(shared.clone(), autosave.clone(), apart);
        let engine = Self {
            opener,
            mirror,
            history: History::new(document),
            waypoints: Waypoints::default(),
            trimming: Schedule::new(None),
            drawings: Drawings::new(autosave),
            documents: 1,
            shared,
            queue,
            last_step: Instant::now(),
        };
        Ok((handle, engine))
    }

    pub fn serve(mut self) {
        loop {
            match self.queue.recv_timeout(self.time_to_next_step()) {
                Ok(Message::Do { job, control, reply }) => {
                    let outcome = self.do_job(*job, &control);
                    if let Err(SendError(Err(error))) = reply.send(outcome) {
                        self.report(&error);
                    }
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
        self.as_task(Work::Running, &control, |engine| engine.run_to(&target, &control))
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
        let job = if let Job::Run(run) = job { Job::Run(self.fixed(run)) } else { job };
        let notes = self.as_task(job.work(), control, |engine| engine.work(job.clone(), control));
        if is_go_to && matches!(notes, Err(Error::Cancelled)) {
            self.note_stop();
        }
        if !matches!(job, Job::Run(_) | Job::Identify(_)) {
            self.drawings.autosave.wait(SAVING);
            self.shared.announce(|_| ());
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

    /// Tells the pages and the autosave of the history's current document. `before` is the one that it has replaced.
    fn publish(&mut self, shown: Shown, before: &Document) {
        let now = &self.history.current;
        let version = |document: &Document| document.drawing.as_ref().map(|drawing| drawing.version);
        let is_new_drawing = version(now) != version(before);
        // Other threads must be able to read it while the engine works.
        let readable = now.drawing.as_ref().filter(|_| is_new_drawing).and_then(|drawing| {
            let is_shown = *drawing.pattern == now.pattern;
            let copy = if is_shown { shown.scene.pattern.clone() } else { drawing.pattern.try_clone().ok()? };
            Some((drawing, copy))
        });
        self.shared.announce(|status| {
            if is_new_drawing {
                status.drawing = readable.as_ref().map(|(drawing, copy)| (drawing.slot, copy.clone()));
                (status.drawn_at, status.is_saved) = (status.version, false);
            }
            if now.number != before.number {
                status.speed = FIRST_SPEED;
            }
            status.finding.take_if(|_| !now.has_the_edits_of(before));
            status.shown = Arc::new(shown);
            status.note_history(&self.history);
        });
        if let Some((drawing, copy)) = readable {
            self.drawings.keep(drawing, || Some(copy));
        }
    }

    fn record(&mut self, mut document: Document, change: Change) -> Result<()> {
        let (shown, before) = (self.mirror.show(&mut document)?, self.history.current.clone());
        self.history.record(document, change);
        self.publish(shown, &before);
        self.trim_if_due();
        Ok(())
    }

    fn go(&mut self, way: Way) -> Result<()> {
        let Some(mut document) = self.history.next(way).cloned() else { return Ok(()) };
        let (shown, before) = (self.mirror.show(&mut document)?, self.history.current.clone());
        self.history.go(way);
        self.publish(shown, &before);
        // On the way to an earlier pattern, Undo takes a drawing apart stroke by stroke. The whole of it is what to keep.
        let slot = |document: &Document| document.drawing.as_ref().map(|drawing| drawing.slot);
        let left = slot(&before).filter(|&left| way == Way::Undo && Some(left) != slot(&self.history.current));
        if let Some(whole) = left.and_then(|slot| self.history.latest(slot)) {
            self.drawings.keep(whole, || whole.pattern.try_clone().ok());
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
