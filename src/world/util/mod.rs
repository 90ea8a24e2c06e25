//! Helpers that know nothing of entities.

pub mod deadline;
pub mod lanes;
pub mod sorting;
pub mod threads;
