//! Pictures and animations.

use std::time::Duration;

use hashlife::Label;
use hashlife::picture::{Drawing, Figure, Framing, Medium, Pan, Theme};
use pyo3::prelude::*;

use crate::cells::Cells;
use crate::errors::InvalidError;
use crate::job::{Length, Watch};
use crate::values::{Buffer, Corners, Int, rect};

/// The most pixels that the cells take each way if no size is given. It suits a notebook's column.
const ROOM: u64 = 400;

/// The attributes of the package's `Shot`.
#[derive(FromPyObject)]
pub struct Shot {
    format: String,
    size: Option<[Int; 2]>,
    viewport: Option<Corners>,
    ash: bool,
    theme: Option<String>,
    title: Option<String>,
    scale_bar: bool,
    counter: bool,
    changes: bool,
    frames: Int,
    step: Int,
    delay: f64,
    follow: bool,
    cell_size: Option<Int>,
    strip: Vec<Int>,
    labels: Vec<(Int, Int, String)>,
    period_map: bool,
}

impl Shot {
    fn medium(&self) -> PyResult<Medium> {
        match self.format.as_str() {
            "png" => Ok(Medium::Png),
            "svg" => Ok(Medium::Svg),
            "gif" => Ok(Medium::Gif),
            other => Err(InvalidError::new_err(format!("the format is png, svg or gif, not {other:?}"))),
        }
    }

    fn figure(self, usual_theme: Theme) -> PyResult<Figure> {
        let mut figure = Figure::default();
        let fitted = if self.ash { Framing::Ash } else { Framing::Whole };
        figure.framing = self.viewport.map(rect).transpose()?.map_or(fitted, Framing::Viewport);
        if let Some([width, height]) = self.size {
            figure.size = Some((width.small("a width")?, height.small("a height")?));
        }
        figure.room = Some(ROOM);
        figure.theme = match self.theme.as_deref() {
            None => usual_theme,
            Some("light") => Theme::LIGHT,
            Some("dark") => Theme::DARK,
            Some(other) => return Err(InvalidError::new_err(format!("the theme is light or dark, not {other:?}"))),
        };
        (figure.frames, figure.step) = (self.frames.small("the number of frames")?, self.step.natural("a step")?);
        figure.delay = Duration::try_from_secs_f64(self.delay)
            .map_err(|_| InvalidError::new_err(format!("the delay is a number of seconds, not {}", self.delay)))?;
        (figure.title, figure.scale_bar) = (self.title, self.scale_bar);
        (figure.counter, figure.changes) = (self.counter, self.changes);
        figure.cell_size = self.cell_size.map(|size| size.small("a cell size")).transpose()?;
        figure.strip = self.strip.into_iter().map(|time| time.natural("a generation")).collect::<PyResult<_>>()?;
        figure.labels = self.labels.into_iter().map(|(Int(x), Int(y), text)| Label { x, y, text }).collect();
        figure.period_map = self.period_map;
        Ok(figure)
    }
}

#[pyfunction]
pub fn draw(py: Python<'_>, cells: &Cells, shot: Shot, watch: Watch) -> PyResult<Buffer> {
    let (medium, follows) = (shot.medium()?, shot.follow);
    let figure = shot.figure(Theme::of_rule(cells.0.rule()).unwrap_or_default())?;
    cells.examined(py, Length::Long, Some(watch), move |pattern, _| {
        let mut figure = figure.clone();
        figure.check(medium)?;
        figure.pan = follows.then(|| Pan::following(pattern)).transpose()?;
        Buffer::filled(|out| Drawing::new(pattern, &figure, medium)?.write(out))
    })
}
