//! One frame of a figure, as each medium gets it.

use super::shading::{RowSink, Shading};
use crate::base::{Rect, Result};
use crate::pattern::Pattern;

/// A pattern in front of the camera.
pub(super) struct Frame<'a> {
    pub pattern: &'a Pattern,
    pub view: Rect,
    pub shading: &'a mut Shading,
}

impl Frame<'_> {
    pub fn take(&mut self, sink: RowSink<'_>) -> Result<()> {
        self.shading.take(self.pattern, &self.view, sink)
    }
}
