//! One module for each command, with its arguments and its `run`.

pub mod advance;
pub mod census;
pub mod circuit;
pub mod collide;
pub mod combine;
pub mod compare;
pub mod completions;
pub mod convert;
pub mod diff;
pub mod find;
pub mod objects;
pub mod patterns;
pub mod period;
pub mod render;
pub mod series;
pub mod soup;
pub mod view;
pub mod watch;
