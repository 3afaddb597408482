//! A census as it is added to.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hashlife::report::{ObjectTable, Summary};
use hashlife::{Census, CensusFile, CensusOptions, LoadOptions, Loan, Pattern, Result};
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::raise;
use crate::job::{self, Job, Length, Watch};
use crate::making::RuleChoice;
use crate::resources::WORKSPACE;
use crate::values::{Buffer, Described, Int, described};

/// Each search that is running holds this.
static SEARCHES: RwLock<()> = RwLock::new(());

/// Takes the memory for a search, and gives up the job's turn. If other searches leave too little, it waits for them.
fn borrow_memory(job: &mut Job, threads: usize) -> Result<(RwLockReadGuard<'static, ()>, Loan)> {
    const PAUSE: Duration = Duration::from_millis(50);
    loop {
        let is_alone = !SEARCHES.is_locked();
        let loan = WORKSPACE.lend(Census::MEMORY_PER_THREAD.saturating_mul(threads as u64));
        let granted =
            (is_alone || loan.resources().memory() >= Census::MEMORY_PER_THREAD).then(|| (SEARCHES.read(), loan));
        job.give_up_turn();
        if let Some(granted) = granted {
            return Ok(granted);
        }
        std::thread::sleep(PAUSE);
        job.control.stop_reason().map_or_else(|| job.share_turn(), Err)?;
    }
}

struct Kept {
    census: Census,
    file: Option<CensusFile>,
}

fn save_if_due(file: &mut Option<CensusFile>, census: &Census) -> Result<()> {
    file.iter_mut().filter(|file| file.is_due()).try_for_each(|file| file.save(census))
}

/// The number of the first soup, and of the one after the last.
#[derive(FromPyObject)]
struct Soups(Int, Int);

impl Soups {
    fn range(self) -> PyResult<Range<u64>> {
        Ok(self.0.small("the first soup's number")?..self.1.small("the last soup's number")?)
    }
}

#[pyclass(frozen, module = "hashlife._core")]
pub struct Tally(Arc<Mutex<Kept>>);

impl Tally {
    fn of(census: Census) -> Self {
        Self(Arc::new(Kept { census, file: None }.into()))
    }

    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Kept) -> Result<T> + Send) -> PyResult<T> {
        py.detach(|| work(&mut self.0.lock())).map_err(raise)
    }
}

#[pymethods]
impl Tally {
    /// With no symmetry, it is of the user's own patterns.
    #[new]
    fn new(choice: RuleChoice, seed: &str, symmetry: Option<&str>, max_gens: Option<Int>) -> PyResult<Self> {
        let options = CensusOptions::default().with_seed(seed);
        let options = match symmetry {
            Some(symmetry) => options.with_symmetry(symmetry.parse().map_err(raise)?),
            None => options.with_own_patterns(),
        };
        let options = choice.rule().map_err(raise)?.into_iter().fold(options, CensusOptions::with_rule);
        let max_gens = max_gens.map(|budget| budget.small("max_gens")).transpose()?;
        Census::new(max_gens.into_iter().fold(options, CensusOptions::with_max_generations))
            .map(Self::of)
            .map_err(raise)
    }

    #[staticmethod]
    fn read(py: Python<'_>, report: PyBackedBytes) -> PyResult<Self> {
        py.detach(|| Census::read(&report[..])).map(Self::of).map_err(raise)
    }

    /// A census with the same options, and no soups.
    fn blank(&self, py: Python<'_>) -> PyResult<Self> {
        self.with(py, |kept| Census::new(kept.census.options().clone())).map(Self::of)
    }

    /// Goes on from a file, and keeps that up to date.
    fn resume(&self, py: Python<'_>, path: PathBuf, soups: Soups) -> PyResult<()> {
        let soups = soups.range()?;
        self.with(py, |kept| {
            let file = CensusFile::new(path)?;
            *kept = Kept { census: file.resume(kept.census.options().clone(), &[soups])?, file: Some(file) };
            Ok(())
        })
    }

    /// Saves to that file for the last time, and frees it for other runs.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |kept| kept.file.take().map_or(Ok(()), |mut file| file.save(&kept.census)))
    }

    /// Returns those that it lacks.
    fn ask_for(&self, py: Python<'_>, soups: Soups) -> PyResult<Vec<(u64, u64)>> {
        let soups = soups.range()?;
        self.with(py, |kept| {
            kept.census.ask_for(&soups);
            Ok(kept.census.missing_from(&soups).into_iter().map(|gap| (gap.start, gap.end)).collect())
        })
    }

    fn search(&self, py: Python<'_>, soups: Soups, threads: usize, watch: Watch) -> PyResult<()> {
        let (kept, soups) = (self.0.clone(), soups.range()?);
        job::run(py, Length::Long, Some(watch), move |job| {
            let (_search, loan) = borrow_memory(job, threads)?;
            let (Kept { census, file }, resources) = (&mut *kept.lock(), loan.resources().with_threads(threads));
            census.search_in_stages(soups.clone(), resources, &job.control, |census| save_if_due(file, census))
        })
    }

    /// `text` has their RLEs, which are run under the census's rule.
    fn add_patterns(
        &self,
        py: Python<'_>,
        text: PyBackedBytes,
        first: Int,
        threads: usize,
        watch: Watch,
    ) -> PyResult<()> {
        let (kept, first) = (self.0.clone(), first.small("the first pattern's number")?);
        job::run(py, Length::Long, Some(watch), move |job| {
            let (_search, loan) = borrow_memory(job, threads)?;
            let (Kept { census, file }, resources) = (&mut *kept.lock(), loan.resources().with_threads(threads));
            let options = LoadOptions::default().with_rule(census.options().rule().clone()).with_resources(resources);
            let patterns = Pattern::read_all(&text[..], &options)?;
            census.add_patterns(patterns, first, resources, &job.control, |census| save_if_due(file, census))
        })
    }

    fn haul(&self, py: Python<'_>) -> PyResult<Buffer> {
        self.with(py, |kept| Buffer::filled(|out| kept.census.write_haul(out)))
    }

    fn merge(&self, py: Python<'_>, other: &Self) -> PyResult<()> {
        let other = other.with(py, |kept| Ok(kept.census.clone()))?;
        self.with(py, |Kept { census, file }| census.merge(&other).and_then(|()| save_if_due(file, census)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |kept| CensusFile::new(path)?.save(&kept.census))
    }

    fn report(&self, py: Python<'_>) -> PyResult<Buffer> {
        self.with(py, |kept| Buffer::filled(|out| kept.census.write(out)))
    }

    /// The common name of each object, in the order of the report.
    fn names(&self, py: Python<'_>) -> PyResult<Vec<Option<&'static str>>> {
        self.with(py, |kept| Ok(kept.census.objects().into_iter().map(|entry| entry.name).collect()))
    }

    /// The summary, and the table of objects as plain text and as rows.
    fn describe(&self, py: Python<'_>) -> PyResult<(Described, String, Vec<Vec<String>>)> {
        self.with(py, |Kept { census, .. }| {
            let table = ObjectTable::new(census, census.objects());
            Ok((described(Summary::of_census(census)), table.to_string(), table.rows().to_vec()))
        })
    }
}
