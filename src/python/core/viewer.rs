//! The viewer in the browser.

use std::sync::Arc;

use hashlife::view::ViewOptions;
use hashlife::{LoadOptions, Loan};
use pyo3::prelude::*;

use crate::cells::Cells;
use crate::job::{self, Length};
use crate::resources::WORKSPACE;
use crate::values::Int;

/// A viewer takes the memory limit over this. It works apart from the workspace, so neither waits for the other.
const SHARE: u64 = 4;

/// It stops when it is dropped.
#[pyclass(frozen, module = "hashlife._core")]
pub struct Viewer(Arc<(hashlife::view::Viewer, Loan)>);

#[pymethods]
impl Viewer {
    #[new]
    fn new(py: Python<'_>, cells: &Cells, port: Int) -> PyResult<Self> {
        let port = port.small("the port")?;
        cells.examined(py, Length::Long, None, move |pattern, _| {
            let loan = WORKSPACE.lend(WORKSPACE.resources().memory() / SHARE);
            let loading = LoadOptions::default().with_resources(loan.resources()).with_rule_folder(".");
            let options = ViewOptions::default().with_port(port).with_loading(loading);
            Ok(Self(Arc::new((hashlife::view::Viewer::start(pattern.clone(), &options)?, loan))))
        })
    }

    fn url(&self) -> &str {
        self.0.0.url()
    }

    fn launch_page(&self) -> PyResult<&std::path::Path> {
        self.0.0.launch_page().map_err(crate::errors::raise)
    }

    fn show(&self, py: Python<'_>, cells: &Cells) -> PyResult<()> {
        let open = self.0.clone();
        cells.examined(py, Length::Long, None, move |pattern, _| open.0.show(pattern.clone()))
    }

    fn cells(&self, py: Python<'_>) -> PyResult<Cells> {
        let pattern = self.0.0.pattern();
        job::briefly(py, move |job| WORKSPACE.with_room(|| WORKSPACE.adopt(job.obeying(&pattern)))).map(Cells)
    }
}
