//! The engine on a thread of its own, so that a slow step never holds up the screen.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use hashlife::report::grouped;
use hashlife::{Control, Natural, Pattern, Universe};

use super::state::Job;
use crate::failure::{Exit, Failure, Outcome};

/// The pattern after a job, as a copy that the screen may keep, and what went wrong if anything did.
pub struct Update {
    pub pattern: Option<Pattern>,
    pub trouble: Option<String>,
    /// The generation of the last toggle that still bears on the pattern.
    pub edited_at: Option<Natural>,
    /// Whether the job was a toggle that took effect.
    pub is_toggled: bool,
}

pub struct Engine {
    jobs: Sender<(Job, Control)>,
    updates: Receiver<Update>,
    /// That of the latest job.
    pub control: Control,
    unanswered: usize,
}

struct Session {
    original: Pattern,
    /// The pattern as last edited, from which an earlier generation is reached if it can be.
    edited: Option<Pattern>,
    universe: Universe,
}

impl Engine {
    pub fn start(pattern: &Pattern) -> Outcome<Self> {
        let mut session =
            Session { original: pattern.try_clone()?, edited: None, universe: Universe::new(pattern.try_clone()?) };
        let ((jobs, queue), (outbox, updates)) = (mpsc::channel::<(Job, Control)>(), mpsc::channel());
        let serve = move || {
            queue.into_iter().try_for_each(|(job, control)| {
                let is_toggle = matches!(job, Job::Toggle(..));
                let outcome = session.run(job, &control);
                let copy = session.universe.pattern().try_clone().map_err(Failure::from);
                let failure =
                    outcome.as_ref().err().or(copy.as_ref().err()).filter(|failure| failure.exit != Exit::Interrupted);
                let trouble = failure.map(|failure| failure.message.clone());
                let edited_at = session.edited.as_ref().map(Pattern::generation);
                outbox
                    .send(Update { trouble, pattern: copy.ok(), edited_at, is_toggled: is_toggle && outcome.is_ok() })
                    .ok()
            })
        };
        std::thread::Builder::new().spawn(serve).map_err(hashlife::Error::from)?;
        Ok(Self { jobs, updates, control: Control::new(), unanswered: 0 })
    }

    pub fn is_busy(&self) -> bool {
        self.unanswered > 0
    }

    /// Stops any long job in hand, and queues this one. Single steps are all taken, however fast they come.
    pub fn submit(&mut self, job: Job) {
        self.control.cancel();
        self.control = Control::new();
        let control = if job == Job::Advance(1.into()) { Control::new() } else { self.control.clone() };
        self.unanswered += usize::from(self.jobs.send((job, control)).is_ok());
    }

    /// It fails if the engine's thread has died.
    pub fn update(&mut self) -> Outcome<Option<Update>> {
        match self.updates.try_recv() {
            Err(TryRecvError::Disconnected) => Err(Failure::bad_input("the engine failed")),
            update => Ok(update.ok().inspect(|_| self.unanswered -= 1)),
        }
    }
}

impl Session {
    fn run(&mut self, job: Job, control: &Control) -> Outcome<()> {
        match job {
            Job::Advance(generations) => self.universe.advance_with(&generations, control)?,
            Job::GoTo(generation) => self.go_to(&generation, control)?,
            Job::Reset => (self.universe, self.edited) = (Universe::new(self.original.try_clone()?), None),
            Job::Toggle(x, y) => {
                let pattern = self.universe.pattern();
                let next = (usize::from(pattern.state(&x, &y)) + 1) % pattern.rule().states();
                self.universe.set_state(&x, &y, next as u8)?;
                self.edited = Some(self.universe.pattern().try_clone()?);
            }
        }
        Ok(())
    }

    fn go_to(&mut self, generation: &Natural, control: &Control) -> Outcome<()> {
        if *generation < self.original.generation() {
            return Err(Failure::bad_input(format!(
                "The pattern starts at generation {}.",
                grouped(self.original.generation())
            )));
        }
        if *generation < self.universe.pattern().generation() {
            self.edited.take_if(|edited| edited.generation() > *generation);
            self.universe = Universe::new(self.edited.as_ref().unwrap_or(&self.original).try_clone()?);
        }
        let distance = generation.checked_sub(&self.universe.pattern().generation()).unwrap_or_default();
        Ok(self.universe.advance_with(&distance, control)?)
    }
}
