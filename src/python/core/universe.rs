//! Advancing a pattern, and asking what it is.

use std::sync::Arc;

use hashlife::report::{PeriodReport, Summary};
use hashlife::{Error, Pattern, Searched};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::cells::Cells;
use crate::errors::raise;
use crate::job::{self, Job, Length, Watch};
use crate::values::{Described, Int, described, json};

/// A pattern that stays at the last generation that it reached, however a run ends.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Universe(Arc<Mutex<Pattern>>);

#[pymethods]
impl Universe {
    #[new]
    fn new(cells: &Cells) -> Self {
        Self(Arc::new(cells.0.clone().into()))
    }

    fn cells(&self) -> Cells {
        Cells(self.0.lock().clone())
    }

    fn advance(&self, py: Python<'_>, generations: Int, watch: Option<Watch>) -> PyResult<()> {
        let (reached, generations) = (self.0.clone(), generations.natural("the number of generations")?);
        let target = &reached.lock().generation() + &generations;
        job::run(py, Length::Brief, watch, move |job| {
            let (start, control) = (reached.lock().clone(), job.control.clone());
            let left = target.checked_sub(&start.generation()).unwrap_or_default();
            hashlife::Universe::new(start).advance_in_stages(&left, &control, |pattern| {
                reached.lock().clone_from(pattern);
                if pattern.generation() < target { job.share_turn() } else { Ok(()) }
            })
        })
    }

    /// The report as JSON, and for people.
    fn identify(
        &self,
        py: Python<'_>,
        name: String,
        expected: Option<Int>,
        watch: Watch,
    ) -> PyResult<(String, Described)> {
        let (start, expected) = (self.cells().0, expected.map(|period| period.natural("a period")).transpose()?);
        job::run(py, Length::Brief, Some(watch), move |job: &mut Job| {
            let start = job.obeying(&start).as_studied()?;
            let mut universe = hashlife::Universe::new(start.clone());
            let analysis = match &expected {
                Some(period) => universe.identify_expecting(period, &job.control)?,
                None => universe.identify(&job.control)?,
            };
            // A search that is cut short still gives an answer, which is not yet the last word.
            if job.is_in_place
                && (!analysis.proved || !analysis.omitted.is_empty() || job.control.stop_reason().is_some())
            {
                return Err(Error::TimedOut);
            }
            let mut report = PeriodReport::new(&name, start.rule(), &analysis);
            let period = analysis.motion.as_ref().map(|motion| &motion.period);
            report.expected = expected.as_ref().filter(|_| analysis.proved).map(|expected| Some(expected) == period);
            let mut summary = Summary::of_analysis(&name, start.rule(), &analysis);
            summary
                .optional("To go further", analysis.searched.as_ref().filter(|_| analysis.trend.is_none()).map(advice));
            Ok((json(&report)?, described(summary)))
        })
    }
}

fn advice(searched: &Searched) -> &'static str {
    if searched.short_of_memory { "raise the memory limit" } else { "raise the timeout, or advance the pattern first" }
}

#[pyclass(module = "hashlife._core")]
pub struct Steps(hashlife::Steps);

#[pymethods]
impl Steps {
    #[new]
    fn new(generations: Int, every: Option<Int>, is_doubling: bool) -> PyResult<Self> {
        let generations = generations.natural("the number of generations")?;
        let every = every.map(|every| every.natural("a step")).transpose()?;
        match is_doubling {
            true => Ok(Self(hashlife::Steps::doubling(&generations))),
            false => hashlife::Steps::even(&generations, every.as_ref()).map(Self).map_err(raise),
        }
    }

    fn remaining(&self) -> Int {
        self.0.remaining().into()
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self) -> Option<Int> {
        self.0.next().map(Int::from)
    }
}
