//! The way to the model from other threads. It decides what each action interrupts.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Instant;

use serde::Serialize;
use tokio::sync::watch;

use super::action::{Action, Edit, Gesture, Query, Run};
use super::display_copy::{Scene, Shown};
use super::opening::{Source, Upload};
use super::status::{SharedStatus, Status, TOP_SPEED, Work};
use super::undo::Way;
use crate::base::{Control, Offset, Rect, Result};
use crate::pattern::Pattern;
use crate::pattern::format::LoadOptions;
use crate::view::autosave::Autosave;

#[derive(Clone)]
pub(crate) enum Job {
    Run(Run),
    Identify(Query),
    Edit(Edit, Option<Gesture>),
    Go(Way),
    Open(Source),
    /// Some text, with its middle at a cell.
    Paste(Upload, Offset),
    Rule(String),
    /// One to use now.
    RuleFile(Upload),
    /// One for the pattern that is opened next.
    SupplyRule(Upload),
    Recover(String),
}

impl Job {
    pub fn work(&self) -> Work {
        match self {
            Self::Run(_) => Work::Running,
            Self::Identify(_) => Work::Identifying,
            Self::Open(_) | Self::RuleFile(_) | Self::SupplyRule(_) | Self::Recover(_) => Work::Opening,
            _ => Work::Editing,
        }
    }
}

/// What a job has to say when it is done.
#[derive(Default, Serialize)]
pub(crate) struct Reply {
    /// Where the cells that float now are.
    pub selection: Option<Rect>,
    pub notes: Vec<String>,
}

pub(crate) enum Message {
    Do {
        job: Box<Job>,
        control: Control,
        reply: Sender<Result<Reply>>,
    },
    /// The user has saved this version of a drawing.
    Saved(Weak<Pattern>),
    /// The status has changed.
    Wake,
    Quit,
}

/// A job in the queue. If this is dropped before the job fails, the page hears of that in a notice.
pub(crate) struct Pending(Receiver<Result<Reply>>);

impl Pending {
    /// `None` if the job takes longer than `patience`.
    #[cfg(feature = "cli")]
    pub fn wait_for(self, patience: std::time::Duration) -> Option<Result<Reply>> {
        self.0.recv_timeout(patience).ok()
    }

    pub fn wait(self) -> Result<Reply> {
        self.0.recv().map_err(|_| io::Error::other("the engine has stopped"))?
    }
}

#[derive(Clone)]
pub(crate) struct Handle {
    pub shared: SharedStatus,
    pub autosave: Autosave,
    /// For reading a pattern apart from the engine.
    pub loading: Arc<LoadOptions>,
    pub(super) messages: Sender<Message>,
}

impl Handle {
    /// The engine waits until this is dropped.
    pub fn status(&self) -> watch::Ref<'_, Status> {
        self.shared.0.borrow()
    }

    pub fn scene(&self) -> Scene {
        self.status().shown.scene.clone()
    }

    /// Runs and identifying may take any time, so they leave nothing to wait for.
    pub fn act(&self, action: Action) -> Option<Pending> {
        let job = match action {
            Action::Play => return self.adjust(|status| (status.playing, status.last_asked) = (true, Instant::now())),
            Action::Stop => return self.adjust(Status::stop_all),
            Action::Faster => return self.adjust(|status| status.speed = TOP_SPEED.min(status.speed + 1)),
            Action::Slower => return self.adjust(Status::slow_down),
            Action::Run(run) => Job::Run(run),
            Action::Identify(query) => Job::Identify(query),
            Action::Edit { edit, gesture } => Job::Edit(edit, gesture),
            Action::Undo => Job::Go(Way::Undo),
            Action::Redo => Job::Go(Way::Redo),
            Action::New => Job::Open(Source::Blank),
            Action::Builtin(name) => Job::Open(Source::Builtin(name)),
            Action::Rule(text) => Job::Rule(text),
            Action::Recover(id) => Job::Recover(id),
        };
        let is_awaited = !matches!(job, Job::Run(_) | Job::Identify(_));
        let (reply, outcome) = mpsc::channel();
        let pending = is_awaited.then_some(Pending(outcome));
        self.queue(job, reply);
        pending
    }

    pub fn submit(&self, job: Job) -> Pending {
        let (reply, outcome) = mpsc::channel();
        self.queue(job, reply);
        Pending(outcome)
    }

    fn adjust(&self, change: impl FnOnce(&mut Status)) -> Option<Pending> {
        self.shared.announce(change);
        let _ = self.messages.send(Message::Wake);
        None
    }

    /// All but identifying pauses. A job stops any run in hand, except that steps add up however fast they come, and
    /// identifying waits for their end.
    fn queue(&self, job: Job, reply: Sender<Result<Reply>>) {
        self.shared.announce(|status| {
            if status.playing || !matches!(job, Job::Run(Run::Forward(_) | Run::Back(_)) | Job::Identify(_)) {
                status.stop_runs();
            }
            status.stop_searches();
            status.playing &= matches!(job, Job::Identify(_));
            let control = match job {
                Job::Run(_) => &status.runs,
                Job::Identify(_) => &status.searches,
                _ => &status.edits,
            };
            // If the engine has gone, so has the sender of the reply.
            let _ = self.messages.send(Message::Do { control: control.muted(), job: job.into(), reply });
        });
    }

    pub fn note_saved(&self, shown: &Shown) {
        let _ = self.messages.send(Message::Saved(shown.start.clone()));
    }
}
