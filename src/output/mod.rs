//! Reports and pictures.

#[cfg(feature = "picture")]
pub mod picture;
#[cfg(feature = "report")]
pub mod report;
