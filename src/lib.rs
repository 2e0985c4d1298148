//! Exact odds for tabletop games.

mod budget;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod dist;
mod render;
mod report;
mod source;
mod syntax;

pub use budget::{Interrupter, Limits};
pub use diagnostic::Kind;
pub use report::{Answer, Body, Diagnostic, Explanation, Fix, Group, Outcome, Place, Report, Roll, Sample};
