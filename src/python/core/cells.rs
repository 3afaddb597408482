//! A pattern in the workspace: measuring, editing and writing it.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use hashlife::report::{counted, grouped, rectangle};
use hashlife::{Background, Format, Pattern, Result, Sighting, Transform};
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::raise;
use crate::job::{self, Job, Length, Watch};
use crate::resources::WORKSPACE;
use crate::values::{Buffer, Corners, Int, corners, rect};

/// Listing cells cannot be stopped, so more than this many are listed on a helper.
const MANY_CELLS: usize = 1 << 18;

/// How many copies there are, the object's period, and the x, y, orientation and phase of the first.
type Found = (Int, Option<u64>, Vec<(Int, Int, String, u64)>);

#[pyclass(frozen, module = "hashlife._core")]
pub struct Cells(pub Pattern);

impl Cells {
    pub fn examined<T: Send + 'static>(
        &self,
        py: Python<'_>,
        length: Length,
        watch: Option<Watch>,
        work: impl Fn(&Pattern, &Job) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let pattern = self.0.clone();
        job::run(py, length, watch, move |job| work(&job.obeying(&pattern), job))
    }

    fn measured<T: Send + 'static>(
        &self,
        py: Python<'_>,
        measure: impl Fn(&Pattern) -> T + Send + 'static,
    ) -> PyResult<T> {
        let pattern = self.0.clone();
        job::briefly(py, move |_| Ok(measure(&pattern)))
    }

    fn edited(
        &self,
        py: Python<'_>,
        watch: Option<Watch>,
        edit: impl Fn(&Pattern) -> Result<Pattern> + Send + 'static,
    ) -> PyResult<Self> {
        self.examined(py, Length::Brief, watch, move |pattern, _| edit(pattern)).map(Self)
    }

    fn combined(
        &self,
        py: Python<'_>,
        other: &Self,
        combine: fn(&Pattern, &Pattern) -> Result<Pattern>,
    ) -> PyResult<Self> {
        let other = other.0.clone();
        self.edited(py, None, move |pattern| combine(pattern, &other))
    }
}

#[pymethods]
impl Cells {
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn generation(&self) -> Int {
        self.0.generation().into()
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn background(&self) -> u8 {
        (self.0.background() == Background::Live).into()
    }

    fn description(&self) -> (Option<&str>, Option<&str>, &[String]) {
        (self.0.name(), self.0.author(), self.0.comments())
    }

    fn notes(&self) -> &[String] {
        self.0.notes()
    }

    fn population(&self, py: Python<'_>) -> PyResult<Int> {
        self.measured(py, |pattern| pattern.population().into())
    }

    fn populations(&self, py: Python<'_>) -> PyResult<Vec<(u8, Int)>> {
        self.measured(py, |pattern| pattern.populations().into_iter().map(|(state, n)| (state, n.into())).collect())
    }

    fn bounding_box(&self, py: Python<'_>) -> PyResult<Option<Corners>> {
        self.measured(py, |pattern| pattern.bounding_box().map(corners))
    }

    fn state(&self, py: Python<'_>, x: Int, y: Int) -> PyResult<u8> {
        self.measured(py, move |pattern| pattern.state(&x.0, &y.0))
    }

    fn outline(&self, py: Python<'_>) -> PyResult<String> {
        self.measured(py, |pattern| {
            let (cells, generation) = (counted(pattern.population(), "cell"), grouped(pattern.generation()));
            let place = pattern.bounding_box().map(|bounds| format!(" in {}", rectangle(&bounds))).unwrap_or_default();
            format!("{cells}{place}, generation {generation}, {}", pattern.rule())
        })
    }

    fn has_same_cells(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        let other = other.0.clone();
        self.measured(py, move |pattern| pattern.has_same_cells(&other))
    }

    fn hash_of_cells(&self, py: Python<'_>) -> PyResult<u64> {
        self.measured(py, Pattern::hash_of_cells)
    }

    /// x, y and perhaps the state of each of `population` cells, as 64-bit integers.
    fn coords(&self, py: Python<'_>, population: usize, with_states: bool) -> PyResult<Option<Buffer>> {
        let (length, columns) =
            (if population > MANY_CELLS { Length::Long } else { Length::Brief }, 2 + usize::from(with_states));
        self.examined(py, length, None, move |pattern, _| {
            let Some(cells) = pattern.states(population) else { return Ok(None) };
            let mut bytes = Vec::with_capacity(population * columns * size_of::<i64>());
            for (x, y, state) in cells {
                bytes.write_all([x, y, state.into()].map(i64::to_ne_bytes)[..columns].as_flattened())?;
            }
            Ok(Some(Buffer(bytes)))
        })
    }

    fn states_in(&self, py: Python<'_>, region: Corners) -> PyResult<Buffer> {
        let region = rect(region)?;
        let is_small = &region.width() * &region.height() <= (MANY_CELLS as u64).into();
        self.examined(py, if is_small { Length::Brief } else { Length::Long }, None, move |pattern, _| {
            WORKSPACE.with_room(|| pattern.states_in(&region)).map(Buffer)
        })
    }

    /// `coords` holds pairs of 64-bit integers.
    fn states_at(&self, py: Python<'_>, coords: PyBackedBytes) -> PyResult<Buffer> {
        self.examined(py, Length::Brief, None, move |pattern, job| {
            let state = |pair: &[[u8; 8]; 2]| {
                let [x, y] = pair.map(|bytes| i64::from_ne_bytes(bytes).into());
                job.control.stop_reason().map_or_else(|| Ok(pattern.state(&x, &y)), Err)
            };
            coords.as_chunks().0.as_chunks().0.iter().map(state).collect::<Result<_>>().map(Buffer)
        })
    }

    fn labels(&self) -> Vec<(Int, Int, String)> {
        self.0.labels().into_iter().map(|label| (Int(label.x), Int(label.y), label.text)).collect()
    }

    fn wechsler(&self, py: Python<'_>) -> PyResult<String> {
        self.examined(py, Length::Brief, None, |pattern, _| pattern.wechsler())
    }

    fn rewound(&self, py: Python<'_>, generations: Int, watch: Watch) -> PyResult<Self> {
        let generations = generations.natural("the number of generations")?;
        self.edited(py, Some(watch), move |pattern| pattern.rewound(&generations))
    }

    fn placed(&self, py: Python<'_>, transform: &str, dx: Int, dy: Int) -> PyResult<Self> {
        let transform: Transform = transform.parse().map_err(raise)?;
        self.edited(py, None, move |pattern| pattern.placed(transform, &dx.0, &dy.0))
    }

    fn cropped(&self, py: Python<'_>, region: Corners) -> PyResult<Self> {
        let region = rect(region)?;
        self.edited(py, None, move |pattern| pattern.cropped(&region))
    }

    fn union(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.combined(py, other, Pattern::union)
    }

    fn intersection(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.combined(py, other, Pattern::intersection)
    }

    fn difference(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.combined(py, other, Pattern::difference)
    }

    fn symmetric_difference(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.combined(py, other, Pattern::symmetric_difference)
    }

    fn halo(&self, py: Python<'_>) -> PyResult<Self> {
        self.edited(py, None, Pattern::halo)
    }

    fn convolved(&self, py: Python<'_>, other: &Self, watch: Watch) -> PyResult<Self> {
        let other = other.0.clone();
        self.edited(py, Some(watch), move |pattern| pattern.convolved(&other))
    }

    fn matches(&self, py: Python<'_>, live: &Self, dead: Option<&Self>, watch: Watch) -> PyResult<Self> {
        let (live, dead) = (live.0.clone(), dead.map(|dead| dead.0.clone()));
        self.edited(py, Some(watch), move |pattern| pattern.matches(&live, dead.as_ref()))
    }

    fn replaced(&self, py: Python<'_>, old: &Self, dead: Option<&Self>, new: &Self, watch: Watch) -> PyResult<Self> {
        let (old, dead, new) = (old.0.clone(), dead.map(|dead| dead.0.clone()), new.0.clone());
        self.edited(py, Some(watch), move |pattern| pattern.replaced(&old, dead.as_ref(), &new))
    }

    fn metafied(
        &self,
        py: Python<'_>,
        region: Corners,
        off: &Self,
        on: &Self,
        size: Int,
        watch: Watch,
    ) -> PyResult<Self> {
        let (region, off, on, size) = (rect(region)?, off.0.clone(), on.0.clone(), size.small("a unit cell's size")?);
        self.edited(py, Some(watch), move |pattern| pattern.metafied(&region, &off, &on, size))
    }

    fn components(&self) -> Components {
        Components(Arc::new(self.0.components().into()))
    }

    fn find(&self, py: Python<'_>, object: &Self, limit: Int, one_phase: bool, watch: Watch) -> PyResult<Found> {
        let (object, limit) = (object.0.clone(), limit.small("the limit")?);
        let find = if one_phase { Pattern::find_one_phase } else { Pattern::find };
        let found = self
            .examined(py, Length::Long, Some(watch), move |pattern, job| find(pattern, &job.obeying(&object), limit))?;
        let position = |Sighting { x, y, transform, phase, .. }| (Int(x), Int(y), transform.to_string(), phase);
        Ok((found.count.into(), found.period, found.first.into_iter().map(position).collect()))
    }

    fn live_cells(&self, py: Python<'_>) -> PyResult<Self> {
        self.edited(py, None, Pattern::live_cells)
    }

    fn keeps_states(&self) -> bool {
        self.0.keeps_states()
    }

    fn with_all_states(&self) -> Self {
        Self(self.0.clone().with_all_states())
    }

    fn rle(&self, py: Python<'_>) -> PyResult<Buffer> {
        self.examined(py, Length::Brief, None, |pattern, job| {
            Buffer::filled(|out| pattern.write_with(out, Format::Rle, &job.control))
        })
    }

    fn macrocell(&self, py: Python<'_>) -> PyResult<Buffer> {
        self.examined(py, Length::Brief, None, |pattern, job| {
            Buffer::filled(|out| pattern.write_with(out, Format::Macrocell, &job.control))
        })
    }

    fn pack(&self, py: Python<'_>) -> PyResult<Buffer> {
        self.examined(py, Length::Brief, None, |pattern, _| Buffer::filled(|out| pattern.pack(out)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, watch: Watch) -> PyResult<Vec<String>> {
        self.examined(py, Length::Long, Some(watch), move |pattern, _| pattern.save(&path))
    }
}

/// The connected parts that have not yet been taken.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Components(Arc<Mutex<hashlife::Components>>);

#[pymethods]
impl Components {
    fn take(&self, py: Python<'_>, watch: Watch) -> PyResult<Option<Cells>> {
        let rest = self.0.clone();
        job::run(py, Length::Brief, Some(watch), move |job| {
            let mut rest = rest.lock();
            let mut parts = rest.clone().with_control(job.control.clone());
            let part = parts.next().transpose()?;
            *rest = parts;
            Ok(part.map(Cells))
        })
    }
}
