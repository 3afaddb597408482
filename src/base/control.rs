//! Stopping a computation, and watching it, from another thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::error::{Error, Stop};
use super::num::Natural;

/// A handle that stops a computation and reports its progress. Clones share both.
///
/// ```
/// use hashlife::{Control, Error, Pattern, Universe};
///
/// let mut universe = Universe::new(Pattern::builtin("acorn").unwrap());
/// let control = Control::new();
/// control.cancel(); // usually through a clone, on another thread
/// let outcome = universe.advance_with(&1000.into(), &control);
/// assert!(matches!(outcome, Err(Error::Cancelled)));
/// assert_eq!(universe.pattern().generation(), 0.into());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    progress: Arc<Mutex<Progress>>,
    deadline: Option<Instant>,
}

/// How far a computation has come.
///
/// ```
/// use hashlife::{Control, Pattern, Universe};
///
/// let control = Control::new();
/// Universe::new(Pattern::builtin("glider").unwrap()).advance_with(&8.into(), &control)?;
/// assert_eq!(control.progress().fraction(), 1.0);
/// assert_eq!(control.progress().generation(), 8.into());
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress {
    fraction: f64,
    generation: Natural,
}

impl Progress {
    /// An estimate from 0 to 1, which moves inside a step too. For a search, it is the share of
    /// the time limit that has passed.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    /// The latest generation computed in full.
    pub fn generation(&self) -> Natural {
        self.generation.clone()
    }
}

impl Control {
    /// A handle with no deadline.
    pub fn new() -> Self {
        Self::default()
    }

    /// A clone that also stops once `timeout` has passed, counted from now.
    ///
    /// ```
    /// use hashlife::{Control, Error, Pattern, Universe};
    ///
    /// let control = Control::new().with_timeout(std::time::Duration::ZERO);
    /// let mut universe = Universe::new(Pattern::builtin("acorn").unwrap());
    /// assert!(matches!(universe.advance_with(&1.into(), &control), Err(Error::TimedOut)));
    /// ```
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        let deadline = [self.deadline, Instant::now().checked_add(timeout)].into_iter().flatten().min();
        Self { deadline, ..self.clone() }
    }

    /// Asks every computation that holds this handle to stop.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    ///
    /// ```
    /// let control = hashlife::Control::new();
    /// control.clone().cancel();
    /// assert!(control.is_cancelled());
    /// ```
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The error with which a computation would stop now, if it would.
    ///
    /// ```
    /// let control = hashlife::Control::new();
    /// assert!(control.stop_reason().is_none());
    /// control.cancel();
    /// assert!(matches!(control.stop_reason(), Some(hashlife::Error::Cancelled)));
    /// ```
    pub fn stop_reason(&self) -> Option<Error> {
        self.check().err().map(Error::from)
    }

    /// The progress last reported through this handle.
    pub fn progress(&self) -> Progress {
        self.lock().clone()
    }

    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.is_cancelled() {
            Err(Stop::Cancel)
        } else if self.time_left() == Some(Duration::ZERO) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A clone for a part of the work, whose own progress is of no interest.
    pub(crate) fn muted(&self) -> Self {
        Self { progress: Arc::default(), ..self.clone() }
    }

    pub(crate) fn report_fraction(&self, fraction: f64) {
        self.lock().fraction = fraction.clamp(0.0, 1.0);
    }

    pub(crate) fn report_generation(&self, generation: &BigUint) {
        self.lock().generation.0.clone_from(generation);
    }

    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
