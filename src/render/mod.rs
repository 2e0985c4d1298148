//! Reports as text, forum markup, CSV, JSON and pictures.

pub mod escape;
pub mod figures;
mod options;

pub use options::{Format, Options};
