//! Numbers, rectangles, bytes and text, to and from Python.

use std::io::{self, Write};

use hashlife::report::Summary;
use hashlife::{Error, Integer, Natural, Rect};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyByteArray, PyBytes, PyInt};

use crate::errors::{InvalidError, TooLargeError, raise};
use crate::resources::WORKSPACE;

/// An int of any size. A large one crosses as bytes, since Python refuses to spell it in decimal.
pub struct Int(pub Integer);

impl<'py> FromPyObject<'_, 'py> for Int {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = object.py();
        match object.extract::<i64>() {
            Err(error) if error.is_instance_of::<PyOverflowError>(py) => {}
            small => return small.map(|small| Self(small.into())),
        }
        let int = object.call_method0("__index__")?;
        let length = int.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let bytes = int.call_method("to_bytes", (length, "little"), Some(&[("signed", true)].into_py_dict(py)?))?;
        Integer::from_le_bytes(bytes.extract()?).map(Self).map_err(raise)
    }
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Some(small) = self.0.to_i64() {
            return Ok(PyInt::new(py, small).into_any());
        }
        let (bytes, signed) = (PyBytes::new(py, &self.0.to_le_bytes()), [("signed", true)].into_py_dict(py)?);
        py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
    }
}

impl Int {
    /// `what` names the number in an error.
    pub fn natural(self, what: &str) -> PyResult<Natural> {
        self.0.to_natural().ok_or_else(|| InvalidError::new_err(format!("{what} cannot be negative")))
    }

    /// The same for a type of fixed size.
    pub fn small<T: TryFrom<u64>>(self, what: &str) -> PyResult<T> {
        let too_large = || TooLargeError::new_err(format!("{what} must be less than 2^{}", 8 * size_of::<T>()));
        self.natural(what)?.to_u64().and_then(|value| value.try_into().ok()).ok_or_else(too_large)
    }
}

impl From<Natural> for Int {
    fn from(value: Natural) -> Self {
        Self(value.into())
    }
}

/// x, y, width and height.
pub type Corners = Vec<Int>;

pub fn rect(corners: Corners) -> PyResult<Rect> {
    let malformed = |_| InvalidError::new_err("a box is four numbers: x, y, width and height");
    let [x, y, width, height] = <[Int; 4]>::try_from(corners).map_err(malformed)?;
    Ok(Rect::new(x.0, y.0, width.natural("a width")?, height.natural("a height")?))
}

pub fn corners(rect: Rect) -> Corners {
    vec![Int(rect.x()), Int(rect.y()), rect.width().into(), rect.height().into()]
}

/// Bytes that are bound for Python, and must fit the memory limit twice over.
#[derive(Default)]
pub struct Buffer(pub Vec<u8>);

impl Buffer {
    pub fn filled(fill: impl FnOnce(&mut Self) -> hashlife::Result<()>) -> hashlife::Result<Self> {
        let mut buffer = Self::default();
        fill(&mut buffer).map(|()| buffer)
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_allowed = || 2 * (self.0.len() + bytes.len()) as u64 <= WORKSPACE.resources().memory();
        let has_room = bytes.len() <= self.0.capacity() - self.0.len();
        if !has_room && (!is_allowed() || self.0.try_reserve(bytes.len()).is_err()) {
            return Err(io::Error::other(Error::OutOfMemory));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'py> IntoPyObject<'py> for Buffer {
    type Target = PyByteArray;
    type Output = Bound<'py, PyByteArray>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        PyByteArray::new_with(py, self.0.len(), |bytes| {
            bytes.copy_from_slice(&self.0);
            Ok(())
        })
    }
}

/// A summary as plain text, and then its headline and its rows.
pub type Described = (String, String, Vec<(&'static str, String)>);

pub fn described(summary: Summary) -> Described {
    (summary.to_string(), summary.headline.unwrap_or_default(), summary.rows)
}

pub fn json(report: &impl serde::Serialize) -> hashlife::Result<String> {
    Ok(serde_json::to_string(report).map_err(io::Error::from)?)
}
