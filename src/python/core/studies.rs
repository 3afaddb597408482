//! Objects, collisions and circuits. Each report goes to Python as JSON, with its words and any patterns beside it.

use hashlife::report::{CircuitReport, ObjectsReport, PeriodReport, Summary};
use hashlife::{Collision, Pattern, Result};
use pyo3::prelude::*;

use crate::cells::Cells;
use crate::job::{Length, Watch};
use crate::values::{Corners, Described, Int, described, json, rect};

/// The objects that the words list.
const MOST_LISTED: usize = 20;
/// The longest period that is looked for before `identify` is asked.
const BRIEF_PERIOD: u16 = 32;
const FEW_CELLS: u64 = 1024;

/// Its cells, its ships, its contact, its duration, and the JSON and the words of its report.
type Collided = (Cells, usize, u64, Option<Int>, String, Described);

fn collided(collisions: Vec<Collision>) -> Result<Vec<Collided>> {
    let of = |collision: Collision| {
        let (name, rule, duration) = ("The collision", collision.pattern.rule(), collision.duration().map(Int::from));
        let report = json(&PeriodReport::new(name, rule, &collision.analysis))?;
        let words = described(Summary::of_analysis(name, rule, &collision.analysis));
        Ok((Cells(collision.pattern), collision.ships, collision.contact, duration, report, words))
    };
    collisions.into_iter().map(of).collect()
}

fn name_of(pattern: &Pattern) -> &str {
    pattern.name().unwrap_or("The pattern")
}

/// The apgcode, period and displacement of a small pattern that soon recurs.
#[pyfunction]
pub fn as_object(py: Python<'_>, cells: &Cells) -> PyResult<Option<(String, Int, Int, Int)>> {
    cells.examined(py, Length::Brief, None, |pattern, _| {
        let object = if pattern.population() > FEW_CELLS.into() { None } else { pattern.as_object(BRIEF_PERIOD)? };
        Ok(object
            .map(|object| (object.apgcode, object.motion.period.into(), Int(object.motion.dx), Int(object.motion.dy))))
    })
}

#[pyfunction]
pub fn objects(py: Python<'_>, cells: &Cells, watch: Watch) -> PyResult<(String, Described, Cells)> {
    cells.examined(py, Length::Brief, Some(watch), |pattern, _| {
        let (name, list) = (name_of(pattern), pattern.objects()?);
        let words = described(Summary::of_objects(name, &list, MOST_LISTED));
        Ok((json(&ObjectsReport::new(name, &list))?, words, Cells(list.left_over)))
    })
}

#[pyfunction]
pub fn collisions(
    py: Python<'_>,
    ship: &Cells,
    object: &Cells,
    product: Option<&Cells>,
    watch: Watch,
) -> PyResult<Vec<Collided>> {
    let (object, product) = (object.0.clone(), product.map(|product| product.0.clone()));
    ship.examined(py, Length::Long, Some(watch), move |ship, job| {
        let product = product.as_ref().map(|product| job.obeying(product));
        collided(ship.collisions(&job.obeying(&object), product.as_ref())?)
    })
}

#[pyfunction]
pub fn glider_syntheses(py: Python<'_>, product: &Cells, most: Int, watch: Watch) -> PyResult<Vec<Collided>> {
    let most = most.small("the number of gliders")?;
    product.examined(py, Length::Long, Some(watch), move |product, _| collided(product.glider_syntheses(most)?))
}

#[pyfunction]
pub fn circuit(py: Python<'_>, cells: &Cells, input: Option<Corners>, watch: Watch) -> PyResult<(String, Described)> {
    let input = input.map(rect).transpose()?;
    cells.examined(py, Length::Long, Some(watch), move |pattern, _| {
        let (name, studied) = (name_of(pattern), pattern.as_studied()?);
        let sheet = studied.circuit(input.as_ref())?;
        Ok((
            json(&CircuitReport::new(name, studied.rule(), &sheet))?,
            described(Summary::of_circuit(name, studied.rule(), &sheet)),
        ))
    })
}
