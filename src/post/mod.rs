//! Fills in the results of the snippets in a forum post. `find` says where they are, `runner` runs
//! them, and `block` and `inline` say what to write. No other byte changes.

mod block;
pub mod codes;
mod copied;
mod echo;
mod filler;
mod find;
mod inline;
mod markup;
mod runner;
#[cfg(test)]
mod tests;
mod wiki;

use std::ops::Range;

pub use filler::fill;
pub use markup::Markup;
pub use runner::GRACE;

use crate::budget::Limits;
use crate::render::Options;
use crate::report::Diagnostic;

/// The first line of a results block, by which it is known again. Posts hold it for years: it never changes.
const HEADING: &str = "Oddsmith results";

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub markup: Markup,
    pub has_tables: bool,
    /// Whether a result that is missing or stale is an error. It may then be plain or have tables.
    pub is_check: bool,
    pub options: Options,
    /// For all the snippets together.
    pub limits: Limits,
}

#[derive(Debug)]
pub struct Filled {
    pub text: String,
    /// In the order of their places in the post.
    pub diagnostics: Vec<Diagnostic>,
}

/// Other text for some bytes of the post.
struct Change {
    range: Range<usize>,
    text: String,
}

/// A part of the text with the changes, which lie inside it and are in order.
fn changed(text: &str, part: Range<usize>, changes: &[Change]) -> String {
    let (mut whole, mut at) = (String::new(), part.start);
    for change in changes {
        whole.push_str(&text[at..change.range.start]);
        whole.push_str(&change.text);
        at = change.range.end;
    }
    whole + &text[at..part.end]
}
