//! The thread that owns the history, does the jobs, and plays.
//!
//! A change enters the history only once it can be shown, so a job that fails leaves all as it was.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SendError};
use std::time::{Duration, Instant};

use memchr::memmem;

use super::action::{Area, Run};
use super::document::Document;
use super::edit::{Edited, Sheet};
use super::history::{Change, History, Way};
use super::mirror::Mirror;
use super::opening::{Opener, Source, Upload};
use super::remote::{Job, Order, Remote, Reply};
use super::status::{Finding, News, Notice, Shown, Status, Task, Work, explained};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::LoadOptions;
use crate::geometry::Offset;
use crate::num::Natural;
use crate::pattern::Pattern;
use crate::report::grouped;
use crate::rule::Rule;
use crate::universe::Universe;
use crate::workspace::Workspace;

/// The mirror's nodes may take the memory limit over this, and its tables about as much again.
const MIRROR_SHARE: u64 = 6;
/// Up to a speed of 2 to this power, every generation is shown. Past it, the steps grow.
const FRAME_RATE: u32 = 5;
/// Play pauses if no page has asked for news in this time.
const UNWATCHED: Duration = Duration::from_secs(90);

pub(super) struct Engine {
    opener: Opener,
    mirror: Mirror,
    history: History,
    documents: u64,
    news: News,
    queue: Receiver<Order>,
    /// When the last step of play began.
    last_step: Instant,
}

impl Engine {
    pub fn new(pattern: Pattern, title: Option<&str>, loading: &LoadOptions) -> Result<(Remote, Self)> {
        let (all, share) = (loading.resources, loading.resources.memory() / MIRROR_SHARE);
        let mut opener = Opener::new(Workspace::new(all.with_memory(all.memory() - 2 * share)), loading);
        let mut document = Document::new(1, title, opener.adopt(pattern)?);
        let mut mirror = Mirror::new(&document.pattern, all.with_memory(share))?;
        let news = News(tokio::sync::watch::Sender::new(Status::new(shown(&mut mirror, &mut document)?)));
        let ((remote, queue), history) = (Remote::new(news.clone()), History::new(document));
        Ok((remote, Self { opener, mirror, history, documents: 1, news, queue, last_step: Instant::now() }))
    }

    pub fn serve(mut self) {
        loop {
            match self.queue.recv_timeout(self.time_to_next_step()) {
                Ok(Order::Do { job, control, reply }) => {
                    let outcome = self.as_task(job.work(), &control, |engine| engine.work(*job, &control));
                    if let Err(SendError(Err(error))) = reply.send(outcome) {
                        self.report(&error);
                    }
                }
                Ok(Order::Wake) => {}
                Err(RecvTimeoutError::Timeout) => self.play().unwrap_or_else(|error| self.report(&error)),
                Ok(Order::Quit) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn time_to_next_step(&self) -> Duration {
        let status = self.news.0.borrow();
        let interval = Duration::from_secs(1) / (1 << status.speed.min(FRAME_RATE));
        if status.playing { interval.saturating_sub(self.last_step.elapsed()) } else { Duration::MAX }
    }

    fn play(&mut self) -> Result<()> {
        let status = self.news.0.borrow();
        let (playing, speed, control) = (status.playing, status.speed, status.runs.muted());
        let is_unwatched = status.last_asked.elapsed() > UNWATCHED;
        drop(status);
        if is_unwatched {
            self.news.announce(|status| status.playing = false);
        }
        if is_unwatched || !playing {
            return Ok(());
        }
        self.last_step = Instant::now();
        let step = Natural(num_bigint::BigUint::from(1u8) << speed.saturating_sub(FRAME_RATE));
        self.as_task(Work::Running, &control, |engine| engine.run_to(&(&engine.generation() + &step), &control))
    }

    fn as_task<T>(&mut self, work: Work, control: &Control, task: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        control.check()?;
        self.news.note(|status| status.task = Some(Task { work, control: control.clone(), started: Instant::now() }));
        let outcome = task(self);
        self.news.announce(|status| status.task = None);
        outcome
    }

    fn report(&self, error: &Error) {
        if !matches!(error, Error::Cancelled) {
            self.news.announce(|status| {
                status.playing = false;
                status.notice = Some(Notice { version: status.version, message: explained(error), is_error: true });
            });
        }
    }

    fn work(&mut self, job: Job, control: &Control) -> Result<Reply> {
        let mut notes = Vec::new();
        match job {
            Job::Run(run) => self.run_to(&self.target_of(run), control)?,
            Job::Identify(area) => self.identify(area, control)?,
            Job::Edit(edit, gesture) => {
                let edited = self.on_sheet(control, |sheet| sheet.apply(&edit, &self.opener.options(control)))?;
                self.record_edit(edited, gesture.map_or(Change::Single, Change::Gesture))?;
            }
            Job::Go(way) => self.go(way)?,
            Job::Open(source) => notes = self.open(source, control)?,
            Job::Paste(text, middle) => notes = self.paste(text, &middle, control)?,
            Job::Rule(text) => notes = self.change_rule(self.opener.rule_named(&text)?, control)?,
            Job::RuleFile(file) => {
                let rule = self.opener.read_rule(&file)?;
                notes = self.change_rule(rule, control)?;
            }
        }
        Ok(Reply { selection: self.history.current.floating.as_ref().map(|floating| floating.rect.clone()), notes })
    }

    fn generation(&self) -> Natural {
        self.history.current.pattern.generation()
    }

    /// The current pattern, with a job's control in place of that of the job which made it.
    fn obeying(&self, control: &Control) -> Pattern {
        self.history.current.pattern.clone().with_control(control.clone())
    }

    fn on_sheet<T>(&self, control: &Control, work: impl Fn(Sheet<'_>) -> Result<T>) -> Result<T> {
        let (pattern, floating) = (&self.obeying(control), self.history.current.floating.as_ref());
        self.opener.workspace.with_room(|| work(Sheet { pattern, floating }))
    }

    /// Tells the pages of the history's current document. `before` is the one that it has replaced.
    fn publish(&self, shown: Shown, before: &Document) {
        let ([can_undo, can_redo], now) =
            ([Way::Undo, Way::Redo].map(|way| self.history.next(way).is_some()), &self.history.current);
        let is_new_drawing = now.drawing.as_ref().map(Arc::as_ptr) != before.drawing.as_ref().map(Arc::as_ptr);
        // The server must be able to read it while the engine works.
        let readable = |drawing: &Pattern| match *drawing == now.pattern {
            true => Some(shown.scene.pattern.clone()),
            false => drawing.try_clone().ok(),
        };
        let drawing = is_new_drawing.then(|| now.drawing.as_deref().and_then(readable));
        self.news.announce(|status| {
            if let Some(drawing) = drawing {
                (status.drawing, status.drawn_at) = (drawing, status.version);
            }
            status.finding.take_if(|_| !now.has_the_edits_of(before));
            (status.shown, status.can_undo, status.can_redo) = (Arc::new(shown), can_undo, can_redo);
        });
    }

    fn record(&mut self, mut document: Document, change: Change) -> Result<()> {
        let (shown, before) = (shown(&mut self.mirror, &mut document)?, self.history.current.clone());
        self.history.record(document, change);
        self.publish(shown, &before);
        Ok(())
    }

    fn record_edit(&mut self, edited: Edited, change: Change) -> Result<()> {
        let current = &self.history.current;
        if edited.pattern == current.pattern && edited.floating.is_none() && current.floating.is_none() {
            return Ok(());
        }
        self.record(current.edited(edited), change)
    }

    fn go(&mut self, way: Way) -> Result<()> {
        let Some(mut document) = self.history.next(way).cloned() else { return Ok(()) };
        let (shown, before) = (shown(&mut self.mirror, &mut document)?, self.history.current.clone());
        self.history.go(way);
        self.publish(shown, &before);
        Ok(())
    }

    fn target_of(&self, run: Run) -> Natural {
        let (document, now) = (&self.history.current, self.generation());
        match run {
            Run::Forward(step) => &now + &step.0,
            Run::Back(step) => now.checked_sub(&step.0).unwrap_or_default().max(document.first_generation()),
            Run::To(generation) => generation.0,
            Run::Rewind => document.last_start().unwrap_or(now),
        }
    }

    /// A run forward shows each of its stages. One that goes back shows only its end, since it starts in the past.
    fn run_to(&mut self, target: &Natural, control: &Control) -> Result<()> {
        let (document, now) = (&self.history.current, self.generation());
        let start = document.start_for(target).ok_or_else(|| {
            let first = grouped(document.first_generation());
            Error::invalid(format!("the pattern starts at generation {first}, and nothing is known before that"))
        })?;
        let distance = target.checked_sub(&start.generation()).unwrap_or_default();
        let mut universe = Universe::new(start.clone());
        if *target < now {
            universe.advance_with(&distance, control)?;
            return self.record_run(universe.pattern());
        }
        universe.advance_in_stages(&distance, control, |pattern| self.record_run(pattern))
    }

    fn record_run(&mut self, pattern: &Pattern) -> Result<()> {
        let document = self.history.current.reaching(pattern.clone());
        if document.has_the_edits_of(&self.history.current) {
            return self.record(document, Change::Run);
        }
        self.record(document, Change::Single)?;
        let message = "That is before your last change, which was left behind. Undo brings it back.".to_owned();
        self.news.announce(|status| status.notice = Some(Notice { version: status.version, message, is_error: false }));
        Ok(())
    }

    fn identify(&mut self, area: Option<Area>, control: &Control) -> Result<()> {
        let (name, pattern) = match area {
            Some(area) => ("The selection", self.obeying(control).cropped(&area.rect())?),
            None => ("The pattern", self.obeying(control)),
        };
        let mut finding = Finding::new(name, &pattern, &Universe::new(pattern.clone()).identify(control)?);
        self.news.announce(|status| {
            finding.version = status.version;
            status.finding = Some(finding);
        });
        Ok(())
    }

    fn open(&mut self, source: Source, control: &Control) -> Result<Vec<String>> {
        let title = if let Source::File(file) = &source { Some(file.name.clone()) } else { None };
        let pattern = self.opener.open(source, self.history.current.pattern.rule(), control)?;
        let notes = pattern.notes().to_vec();
        self.documents += 1;
        let mut document = Document::new(self.documents, title.as_deref(), pattern);
        document.drawing.clone_from(&self.history.current.drawing);
        self.record(document, Change::Single).map(|()| notes)
    }

    /// On a blank page, text with a rule of its own is opened as a file is.
    fn paste(&mut self, text: Upload, middle: &Offset, control: &Control) -> Result<Vec<String>> {
        let pattern = &self.history.current.pattern;
        if pattern.is_empty() && memmem::find(&text.bytes, b"rule").is_some() {
            return self.open(Source::File(text), control);
        }
        let pasted = self.opener.read_as(&text, pattern.rule(), control)?;
        let edited = self.on_sheet(control, |sheet| sheet.paste(&pasted, middle))?;
        self.record_edit(edited, Change::Single).map(|()| pasted.notes().to_vec())
    }

    fn change_rule(&mut self, rule: Rule, control: &Control) -> Result<Vec<String>> {
        let (pattern, note) = self.on_sheet(control, |sheet| sheet.under_rule(rule.clone()))?;
        let pattern = self.opener.adopt(pattern)?;
        let (current, mut document) =
            (&self.history.current, self.history.current.edited(Edited { pattern, floating: None }));
        // A new rule alone is no drawing.
        if current.drawing.as_deref() != Some(&current.pattern) {
            document.drawing.clone_from(&current.drawing);
        }
        self.record(document, Change::Single).map(|()| Vec::from_iter(note))
    }
}

/// Readies a document for the page, and adds its population to its trace.
fn shown(mirror: &mut Mirror, document: &mut Document) -> Result<Shown> {
    let scene = mirror.scene_of(&document.pattern)?;
    document.trace.record(scene.pattern.generation(), scene.population.clone());
    Ok(Shown { scene, document: document.number, title: document.title.clone(), trace: document.trace.clone() })
}
