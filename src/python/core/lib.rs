//! `hashlife._core`: the library's public API in Python's terms, for the package beside it.
//!
//! `_core.pyi` describes what Python sees. Every call that may wait or work goes through a [`job`].

mod cells;
mod census;
mod errors;
mod job;
mod making;
mod picture;
mod resources;
mod studies;
mod universe;
mod values;
mod viewer;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const version: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::{
        cells::{Cells, Components},
        census::Tally,
        job::note_fork,
        making::{builtins, from_coords, from_name, from_rows, load, read, read_all, soup, symmetric_soup, unpack},
        picture::draw,
        resources::{free_memory, memory_in_use, most_memory, parse_size, resources, set_resources},
        studies::{as_object, circuit, collisions, glider_syntheses, objects},
        universe::{Steps, Universe},
        viewer::Viewer,
    };
}
