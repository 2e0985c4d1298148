//! Answers as pictures. `choose` decides what to show, `panel` holds that as data, and `draw` lays it out.

mod choose;
mod draw;
mod panel;
#[cfg(feature = "cli")]
mod png;

#[cfg(feature = "cli")]
pub use png::png;

use crate::report::Answer;

/// One picture with a panel for each answer, or nothing if no answer can be drawn.
pub fn svg(answers: &[Answer]) -> Option<String> {
    let panels = choose::panels(answers);
    (!panels.is_empty()).then(|| draw::picture(&panels))
}
