//! Help for an editor: colours, completion, help on a word, and where a word was defined.
//!
//! Nothing here runs a script, and all of it works on text with errors. Offsets count UTF-8 bytes.
//!
//! ```
//! use oddsmith::editing::Document;
//!
//! let text = "use w40k10\nlet marine = unit(4, 3+, wou";
//! let completions = Document::new(text).complete(text.len());
//! assert_eq!(&text[completions.range], "wou");
//! assert_eq!(completions.items[0].insert, "wounds: ");
//! ```

mod calls;
mod completion;
mod names;
mod sweeps;
mod words;

use std::ops::Range;

pub use completion::{Completion, CompletionKind, Completions};
pub use sweeps::SweptCall;
pub use words::Location;

pub use crate::signature::outline::ItemKind;
pub use crate::syntax::{Style, highlight, needs_more};

use crate::session::Files;
use crate::signature::outline::Outline;
use crate::syntax::TokenKind as Kind;
use names::Import;

/// A name that a script defines at its top level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// The name.
    pub name: String,
    /// How it is defined.
    pub kind: ItemKind,
    /// The whole statement.
    pub range: Range<usize>,
    /// The name in it.
    pub name_range: Range<usize>,
}

/// The names that a script defines at its top level, in order.
pub fn definitions(text: &str) -> Vec<Item> {
    let top_level = Outline::of(text).bindings.into_iter().filter(|binding| binding.is_top_level);
    top_level
        .map(|one| Item { name: one.signature.name, kind: one.kind, range: one.range, name_range: one.name_range })
        .collect()
}

/// The bytes of each top-level statement, in order.
pub fn statements(text: &str) -> Vec<Range<usize>> {
    Outline::of(text).statements().map(|(first, last)| first.range.start..last.range.end).collect()
}

/// Whether a script holds definitions or `use`, and nothing else, so that running it shows nothing.
pub fn has_only_definitions(text: &str) -> bool {
    let kinds: Vec<Kind> = Outline::of(text).statements().map(|(first, _)| first.kind).collect();
    !kinds.is_empty() && kinds.iter().all(|kind| matches!(kind, Kind::Let | Kind::Fn | Kind::Chart | Kind::Use))
}

/// A script that is being edited.
pub struct Document<'a> {
    text: &'a str,
    outline: Outline,
    /// The names from outside the text. A later one hides an earlier one.
    imports: Vec<Import>,
}

impl std::fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Document").field("text", &self.text).finish_non_exhaustive()
    }
}

impl<'a> Document<'a> {
    /// Reads a script, and the libraries that it uses.
    pub fn new(text: &'a str) -> Document<'a> {
        let outline = Outline::of(text);
        Document { text, imports: names::from_libraries(&outline), outline }
    }

    /// Also reads the files that it uses. `name` is what `files` calls this script.
    pub fn with_files(mut self, name: &str, files: &dyn Files) -> Document<'a> {
        let mut seen = vec![name.to_owned()];
        self.imports.splice(..0, names::from_files(&self.outline, name, files, &mut seen));
        self
    }

    /// Also knows the definitions of a script that runs before it, such as the earlier blocks of a post.
    pub fn after(mut self, earlier: &str) -> Document<'a> {
        self.imports.splice(..0, names::from_earlier(earlier));
        self
    }
}
