//! The process's one workspace, and its limits.

use std::sync::LazyLock;

use bytesize::ByteSize;
use hashlife::{Resources, Workspace};
use pyo3::prelude::*;

use crate::errors::InvalidError;
use crate::job::{self, Length};
use crate::values::Int;

pub static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| Workspace::new(Resources::default()));

#[pyfunction]
pub fn resources() -> (u64, usize) {
    let resources = WORKSPACE.resources();
    (resources.memory(), resources.threads())
}

#[pyfunction]
pub fn set_resources(py: Python<'_>, memory: Int, threads: Int) -> PyResult<()> {
    let resources = Resources::default().with_memory(memory.small("the memory limit")?);
    let resources = resources.with_threads(threads.small("the number of threads")?);
    job::run(py, Length::Long, None, move |_| WORKSPACE.set_resources(resources))
}

#[pyfunction]
pub fn most_memory() -> u64 {
    Resources::most_memory()
}

#[pyfunction]
pub fn parse_size(text: &str) -> PyResult<u64> {
    let malformed = |_| InvalidError::new_err(format!("{text:?} is not a size; write it like 512MiB or 4GB"));
    text.trim().parse().map(|ByteSize(bytes)| bytes).map_err(malformed)
}

#[pyfunction]
pub fn memory_in_use(py: Python<'_>) -> PyResult<u64> {
    job::briefly(py, |_| Ok(WORKSPACE.memory_in_use()))
}

#[pyfunction]
pub fn free_memory(py: Python<'_>) -> PyResult<()> {
    job::run(py, Length::Long, None, |_| {
        WORKSPACE.free_memory();
        Ok(())
    })
}
