//! New patterns, each in the workspace.

use std::path::PathBuf;

use hashlife::{Checkpoint, LoadOptions, Pattern, Resources, Result, Rule};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::cells::Cells;
use crate::job::{self, Job, Length, Watch};
use crate::resources::WORKSPACE;
use crate::values::Int;

/// A rule as the user named it, or as a pattern has it.
#[derive(FromPyObject)]
enum RuleGiven {
    Text(String),
    Of(Py<Cells>),
}

/// The rule, the folders in which to seek it, and whether a History pattern is studied with all its states.
#[derive(FromPyObject)]
pub struct RuleChoice(Option<RuleGiven>, Vec<PathBuf>, bool);

impl RuleChoice {
    pub fn rule(&self) -> Result<Option<Rule>> {
        match &self.0 {
            Some(RuleGiven::Text(name)) => Rule::find(name, &self.seeking(LoadOptions::default())).map(Some),
            Some(RuleGiven::Of(cells)) => Ok(Some(cells.get().0.rule().clone())),
            None => Ok(None),
        }
    }

    fn seeking(&self, options: LoadOptions) -> LoadOptions {
        self.1.iter().fold(options, LoadOptions::with_rule_folder)
    }

    fn options(&self, job: &Job, free: Resources) -> Result<LoadOptions> {
        let Self(_, _, keeps_states) = self;
        let options = self.rule()?.into_iter().fold(self.seeking(limited(job, free)), LoadOptions::with_rule);
        Ok(if *keeps_states { options.with_all_states() } else { options })
    }
}

fn limited(job: &Job, free: Resources) -> LoadOptions {
    LoadOptions::default().with_resources(free).with_control(job.control.clone())
}

fn make(
    py: Python<'_>,
    watch: Option<Watch>,
    make: impl Fn(&Job, Resources) -> Result<Pattern> + Send + 'static,
) -> PyResult<Cells> {
    let adopted = move |job: &mut Job| WORKSPACE.make(|free| Ok(make(job, free)?.with_control(job.control.clone())));
    job::run(py, Length::Brief, watch, adopted).map(Cells)
}

#[pyfunction]
pub fn builtins() -> Vec<&'static str> {
    Pattern::builtins().map(|(name, _)| name).collect()
}

#[pyfunction]
pub fn from_name(py: Python<'_>, name: String, choice: RuleChoice) -> PyResult<Option<Cells>> {
    let adopted = move |job: &mut Job| {
        let named = Pattern::from_name(&name, &choice.options(job, WORKSPACE.resources())?).transpose()?;
        named.map(|pattern| WORKSPACE.with_room(|| WORKSPACE.adopt(pattern.clone()))).transpose()
    };
    Ok(job::briefly(py, adopted)?.map(Cells))
}

#[pyfunction]
pub fn read(py: Python<'_>, text: PyBackedBytes, choice: RuleChoice) -> PyResult<Cells> {
    make(py, None, move |job, free| Pattern::read(&text[..], &choice.options(job, free)?))
}

#[pyfunction]
pub fn read_all(py: Python<'_>, text: PyBackedBytes, choice: RuleChoice, watch: Watch) -> PyResult<Vec<Cells>> {
    job::run(py, Length::Brief, Some(watch), move |job| {
        let adopted = |pattern: Result<Pattern>| WORKSPACE.adopt(pattern?).map(Cells);
        WORKSPACE.with_room(|| {
            Pattern::read_all(&text[..], &choice.options(job, WORKSPACE.resources())?)?.map(adopted).collect()
        })
    })
}

#[pyfunction]
pub fn load(py: Python<'_>, path: PathBuf, choice: RuleChoice, watch: Watch) -> PyResult<Cells> {
    make(py, Some(watch), move |job, free| {
        let mut pattern = Pattern::load(&path, &choice.options(job, free)?)?;
        Checkpoint::remove_label(&mut pattern);
        Ok(pattern)
    })
}

#[pyfunction]
pub fn unpack(py: Python<'_>, pack: PyBackedBytes) -> PyResult<Cells> {
    make(py, None, move |job, free| Pattern::unpack(&pack, &limited(job, free)))
}

#[pyfunction]
pub fn from_rows(py: Python<'_>, width: usize, states: PyBackedBytes, choice: RuleChoice) -> PyResult<Cells> {
    make(py, None, move |job, free| Pattern::from_rows(width, &states, &choice.options(job, free)?))
}

/// `coords` holds pairs of 64-bit integers, and `states` a byte for each pair.
#[pyfunction]
pub fn from_coords(
    py: Python<'_>,
    coords: PyBackedBytes,
    states: Option<PyBackedBytes>,
    choice: RuleChoice,
) -> PyResult<Cells> {
    const CELLS_BETWEEN_CHECKS: usize = 1 << 14;
    make(py, None, move |job, free| {
        let (rule, mut stop) = (choice.rule()?.unwrap_or_default(), None);
        let batches = coords.as_chunks::<8>().0.as_chunks::<2>().0.chunks(CELLS_BETWEEN_CHECKS).take_while(|_| {
            stop = job.control.stop_reason();
            stop.is_none()
        });
        let cells = batches.flatten().map(|&[x, y]| (i64::from_ne_bytes(x), i64::from_ne_bytes(y)));
        let pattern = match &states {
            Some(states) => Pattern::from_states(cells.zip(&states[..]).map(|((x, y), &s)| (x, y, s)), rule, free),
            None => Pattern::from_cells(cells, rule, free),
        };
        stop.map_or(pattern, Err)
    })
}

#[pyfunction]
pub fn soup(py: Python<'_>, seed: String, size: (Int, Int), density: f64, choice: RuleChoice) -> PyResult<Cells> {
    let (width, height) = (size.0.small("a width")?, size.1.small("a height")?);
    make(py, None, move |job, free| Pattern::soup(&seed, width, height, density, &choice.options(job, free)?))
}

#[pyfunction]
pub fn symmetric_soup(py: Python<'_>, seed: String, symmetry: String, choice: RuleChoice) -> PyResult<Cells> {
    make(py, None, move |job, free| Pattern::symmetric_soup(&seed, symmetry.parse()?, &choice.options(job, free)?))
}
