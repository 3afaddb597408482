//! Chooses.

pub(crate) mod choice;
pub(crate) mod pace;
pub(crate) mod rota;
pub(crate) mod staffing;
