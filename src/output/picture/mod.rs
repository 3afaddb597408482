//! Pictures of patterns as PNG, GIF, SVG or text, and plots of their growth.
//!
//! A [`Figure`] says what to show and how. A [`Drawing`] fits it to a pattern, and writes it.
//!
//! ```
//! use hashlife::Pattern;
//! use hashlife::picture::{Drawing, Figure, Medium, Theme};
//!
//! let mut figure = Figure::default();
//! (figure.frames, figure.theme, figure.counter) = (30, Theme::DARK, true);
//! let mut gif = Vec::new();
//! Drawing::new(&Pattern::builtin("gun").unwrap(), &figure, Medium::Gif)?.write(&mut gif)?;
//! assert!(gif.starts_with(b"GIF89a"));
//! # Ok::<(), hashlife::Error>(())
//! ```
//!
//! The pattern's [control](crate::Pattern::with_control) stops the work. Pixels are written as they are
//! made, so a picture of any size takes little memory.

mod drawing;
mod figure;
mod gif;
mod lattice;
mod lattice_pixels;
mod layout;
mod lettering;
mod lzw;
mod page;
mod palette;
mod period_map;
mod plot;
mod png;
mod shading;
mod strip;
mod svg;
mod text;
mod theme;

pub use drawing::Drawing;
pub use figure::{Figure, Framing, Medium, Pan};
pub use plot::Plot;
pub use theme::{Colour, Theme};
