//! Exact odds for tabletop games.

mod budget;
mod builtins;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod dist;
mod eval;
mod help;
mod library;
#[cfg(any(feature = "cli", feature = "playground"))]
mod link;
#[cfg(feature = "cli")]
mod post;
mod render;
mod report;
mod resolve;
mod session;
mod source;
mod syntax;
mod value;
mod warnings;
#[cfg(all(feature = "playground", target_family = "wasm"))]
mod wasm;

pub use budget::{Interrupter, Limits};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{CountingAllocator, command_line};
pub use diagnostic::Kind;
pub use report::{Answer, Body, Diagnostic, Explanation, Fix, Group, Outcome, Place, Report, Roll, Sample};
pub use session::Session;
