//! Runs the library without the GIL, and keeps Ctrl-C, timeouts and progress alive meanwhile.
//!
//! Only the calling thread can run signal handlers, so long work goes to a helper thread while it watches.
//! A thread costs more than most calls do, so work that is likely to be brief is first tried in place.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use hashlife::{Control, Error, Pattern, Result};
use parking_lot::{Mutex, MutexGuard};
use pyo3::prelude::*;

use crate::errors::{HashlifeError, raise, unwrapped};

/// How long work is tried in place.
const MOMENT: Duration = Duration::from_millis(20);
/// How often signals and progress are looked at.
const GLANCE: Duration = Duration::from_millis(50);
/// After Ctrl-C, a helper that has not stopped by now is left to finish alone.
const PATIENCE: Duration = Duration::from_millis(600);
/// A longer timeout may not fit a clock, and is as good as none.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// The library's locks cannot be waited for with a time limit, so jobs wait here instead.
static TURN: Mutex<()> = Mutex::new(());
/// Whether the turn belongs to a thread that stayed behind in the parent of this process.
static IS_ORPHANED: AtomicBool = AtomicBool::new(false);

/// To be called in the child after a fork.
#[pyfunction]
pub fn note_fork() {
    IS_ORPHANED.store(TURN.is_locked(), Relaxed);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    /// The work stops promptly when told to, and may be begun again.
    Brief,
    Long,
}

/// The seconds that are left, and what to call with the share of the work that is done.
#[derive(Default, FromPyObject)]
pub struct Watch(Option<f64>, Option<Py<PyAny>>);

impl Watch {
    fn control(&self) -> Control {
        let timeout = self.0.map(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(CENTURY));
        timeout.map_or_else(Control::new, |timeout| Control::new().with_timeout(timeout.min(CENTURY)))
    }

    fn glance(&self, py: Python<'_>, control: &Control) -> PyResult<()> {
        py.check_signals()?;
        self.1.iter().try_for_each(|show| show.call1(py, (control.progress().fraction(),)).map(drop))
    }
}

pub struct Job {
    pub control: Control,
    /// Whether this is the first try, which has only a moment.
    pub is_in_place: bool,
    turn: Option<MutexGuard<'static, ()>>,
}

impl Job {
    fn in_turn(control: Control) -> Result<Self> {
        let mut job = Self { control, is_in_place: false, turn: None };
        job.share_turn().map(|()| job)
    }

    /// The pattern, with this job's control in place of that of the job which made it.
    pub fn obeying(&self, pattern: &Pattern) -> Pattern {
        pattern.clone().with_control(self.control.clone())
    }

    /// For work that touches no pattern from here on.
    pub fn give_up_turn(&mut self) {
        self.turn.take().into_iter().for_each(MutexGuard::unlock_fair);
    }

    /// Lets the jobs that are waiting go first.
    pub fn share_turn(&mut self) -> Result<()> {
        self.give_up_turn();
        loop {
            self.turn = TURN.try_lock_for(MOMENT);
            if self.turn.is_some() {
                return Ok(());
            }
            self.control.stop_reason().map_or(Ok(()), Err)?;
        }
    }
}

pub trait Work<T>: FnMut(&mut Job) -> Result<T> + Send + 'static {}

impl<T, F: FnMut(&mut Job) -> Result<T> + Send + 'static> Work<T> for F {}

/// Brief work that takes no timeout.
pub fn briefly<T: Send + 'static>(py: Python<'_>, work: impl Work<T>) -> PyResult<T> {
    run(py, Length::Brief, None, work)
}

pub fn run<T: Send + 'static>(
    py: Python<'_>,
    length: Length,
    watch: Option<Watch>,
    mut work: impl Work<T>,
) -> PyResult<T> {
    let watch = watch.unwrap_or_default();
    let control = watch.control();
    let attempt = || {
        let mut job = Job { turn: Some(TURN.try_lock()?), is_in_place: true, control: control.with_timeout(MOMENT) };
        Some(work(&mut job).map_err(unwrapped))
    };
    match (length == Length::Brief).then(|| py.detach(attempt)).flatten() {
        Some(Err(Error::TimedOut)) | None => on_helper(py, &watch, &control, work),
        Some(outcome) => outcome.map_err(raise),
    }
}

fn on_helper<T: Send + 'static>(
    py: Python<'_>,
    watch: &Watch,
    control: &Control,
    mut work: impl Work<T>,
) -> PyResult<T> {
    if IS_ORPHANED.load(Relaxed) {
        return Err(HashlifeError::new_err(
            "this process was forked while another thread was in a hashlife call; use the start method \"spawn\"",
        ));
    }
    let ((sender, mut outcomes), helpers_control) = (mpsc::channel(), control.clone());
    let helper = thread::Builder::new().name("hashlife".into()).spawn(move || {
        let outcome = Job::in_turn(helpers_control).and_then(|mut job| work(&mut job));
        // The caller may at once ask what memory is free, so the work's patterns go first.
        drop(work);
        let _ = sender.send(outcome);
    })?;
    let mut wait = |time: Duration| {
        let outcomes = &mut outcomes;
        py.detach(move || outcomes.recv_timeout(time))
    };
    loop {
        match wait(GLANCE) {
            Ok(outcome) => return outcome.map_err(raise),
            Err(RecvTimeoutError::Timeout) => watch.glance(py, control).inspect_err(|_| {
                control.cancel();
                let _ = wait(PATIENCE);
            })?,
            // PyO3 turns a panic into an exception.
            Err(RecvTimeoutError::Disconnected) => panic::resume_unwind(helper.join().err().unwrap_or(Box::new(()))),
        }
    }
}
