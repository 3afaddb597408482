//! What the model tells the page and the terminal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use tokio::sync::watch;

use super::display_copy::Shown;
use super::identify::Finding;
use super::undo::{History, Way};
use crate::base::{Control, Error};
use crate::pattern::Pattern;

/// Speeds are powers of two, in generations a second.
pub(super) const FIRST_SPEED: u32 = 3;
pub(super) const TOP_SPEED: u32 = 4096;
/// Work is not mentioned until it has taken this long.
pub(crate) const SLOW: Duration = Duration::from_millis(300);
/// Of a pattern's name, its author and its comments, the page gets at most this many characters each.
const LONGEST_TEXT: usize = 4000;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Work {
    Running,
    Identifying,
    Editing,
    Opening,
}

pub(crate) struct Task {
    pub work: Work,
    pub control: Control,
    pub started: Instant,
}

/// What there is to say of work that nobody was waiting for.
#[derive(Clone, Serialize)]
pub(crate) struct Notice {
    /// The status's version when it was said.
    pub version: u64,
    pub message: String,
    is_error: bool,
}

pub(crate) struct Status {
    /// It rises with each change.
    pub version: u64,
    pub shown: Arc<Shown>,
    pub playing: bool,
    pub speed: u32,
    pub can_undo: bool,
    pub can_redo: bool,
    pub task: Option<Task>,
    pub notice: Option<Notice>,
    pub finding: Option<Finding>,
    /// The pattern as it was last drawn on, and the version at which that changed.
    pub drawing: Option<Pattern>,
    pub drawing_version: u64,
    /// Whether that is kept only by the autosave.
    pub has_unsaved_drawing: bool,
    /// For running, which any edit stops.
    pub runs: Control,
    /// For identifying, which any other job stops.
    pub searches: Control,
    /// For all other work.
    pub edits: Control,
    /// When a viewer last asked for it.
    pub last_asked: Instant,
}

#[derive(Serialize)]
pub(crate) struct Progress {
    work: Work,
    pub fraction: f64,
}

/// The status as the page gets it.
#[derive(Serialize)]
pub(crate) struct SentStatus {
    version: u64,
    name: Option<String>,
    author: Option<String>,
    comments: String,
    playing: bool,
    speed: u32,
    can_undo: bool,
    can_redo: bool,
    drawing_version: u64,
    progress: Option<Progress>,
    notice: Option<Notice>,
    finding: Option<Finding>,
    /// Why drawings cannot be kept, if they cannot.
    autosave_fault: Option<String>,
}

impl Status {
    pub fn new(shown: Shown) -> Self {
        Self {
            version: 1,
            shown: Arc::new(shown),
            playing: false,
            speed: FIRST_SPEED,
            can_undo: false,
            can_redo: false,
            task: None,
            notice: None,
            finding: None,
            drawing: None,
            drawing_version: 0,
            has_unsaved_drawing: false,
            runs: Control::new(),
            searches: Control::new(),
            edits: Control::new(),
            last_asked: Instant::now(),
        }
    }

    pub fn stop_runs(&mut self) {
        std::mem::take(&mut self.runs).cancel();
    }

    pub fn stop_searches(&mut self) {
        std::mem::take(&mut self.searches).cancel();
    }

    pub fn note_history(&mut self, history: &History) {
        [self.can_undo, self.can_redo] = [Way::Undo, Way::Redo].map(|way| history.next(way).is_some());
    }

    pub fn notify(&mut self, message: impl Into<String>, is_error: bool) {
        self.notice = Some(Notice { version: self.version, message: message.into(), is_error });
    }

    /// A step of play that is in hand may be one that would never end.
    pub fn slow_down(&mut self) {
        self.speed = self.speed.saturating_sub(1);
        if self.playing {
            self.stop_runs();
        }
    }

    pub fn stop_all(&mut self) {
        self.playing = false;
        self.stop_runs();
        self.stop_searches();
        std::mem::take(&mut self.edits).cancel();
    }

    /// The work in hand, once that has taken long enough to mention.
    pub fn progress(&self) -> Option<Progress> {
        let slow = self.task.as_ref().filter(|task| task.started.elapsed() >= SLOW);
        slow.map(|task| Progress { work: task.work, fraction: task.control.progress().fraction() })
    }

    pub fn to_send(&self, autosave_fault: Option<String>) -> SentStatus {
        let Self { version, playing, speed, can_undo, can_redo, drawing_version, .. } = *self;
        let (pattern, shortened) = (&self.shown.scene.pattern, |text: &str| text.chars().take(LONGEST_TEXT).collect());
        let comments = pattern.comments().iter().flat_map(|line| line.chars().chain(['\n']));
        SentStatus {
            version,
            name: pattern.name().or(self.shown.title.as_deref()).map(shortened),
            author: pattern.author().map(shortened),
            comments: comments.take(LONGEST_TEXT).collect(),
            playing,
            speed,
            can_undo,
            can_redo,
            drawing_version,
            progress: self.progress(),
            notice: self.notice.clone(),
            finding: self.finding.clone(),
            autosave_fault,
        }
    }
}

/// The one status, which the engine and the server share.
#[derive(Clone)]
pub(crate) struct SharedStatus(pub watch::Sender<Status>);

impl SharedStatus {
    /// Changes the status, and tells the pages.
    pub fn announce(&self, change: impl FnOnce(&mut Status)) {
        self.0.send_modify(|status| {
            status.version += 1;
            change(status);
        });
    }

    /// Changes it in a way that is not worth a new frame.
    pub fn note(&self, change: impl FnOnce(&mut Status)) {
        self.0.send_if_modified(|status| {
            change(status);
            false
        });
    }
}

/// An error, for the person at the page.
pub(crate) fn explained(error: &Error) -> String {
    match error {
        Error::OutOfMemory => {
            "the memory limit was reached; download the pattern, and start again with more".to_owned()
        }
        error => error.to_string(),
    }
}
