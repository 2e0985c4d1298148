//! Highlighting and help. They take little time, so the page calls them without the worker.

use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use super::json;
use super::offsets::{Offsets, Stretch};
use crate::help::{self, Subject};
use crate::library::{LIBRARIES, Library};
use crate::syntax;

#[derive(Serialize)]
struct Token {
    at: Stretch,
    style: String,
}

#[derive(Serialize)]
struct Topic {
    name: &'static str,
    kind: &'static str,
    /// A built-in's heading in the reference, or the library that a function comes with.
    group: &'static str,
    heading: String,
    about: String,
    example: &'static str,
    /// A library's page of the manual, in Markdown.
    page: &'static str,
}

#[wasm_bindgen]
pub fn highlight(text: &str) -> String {
    let mut offsets = Offsets::new(text);
    let token = |(range, style)| Token { at: offsets.stretch(range), style: format!("{style:?}").to_ascii_lowercase() };
    json(&syntax::highlight(text).into_iter().map(token).collect::<Vec<_>>())
}

#[wasm_bindgen]
pub fn topics() -> String {
    let topic = |help::Topic { name, subject, heading, about, example }| {
        let (kind, group) = match subject {
            Subject::Builtin(group) => ("builtin", group),
            Subject::Keyword if syntax::KEYWORDS.contains(&name) => ("keyword", "The language"),
            Subject::Keyword => ("notation", "The language"),
            Subject::Library(_) => ("library", name),
            Subject::Code(_) | Subject::Command => return None,
        };
        let page = if let Subject::Library(page) = subject { page } else { "" };
        Some(Topic { name, kind, group, heading, about: about.to_owned(), example, page })
    };
    let functions = LIBRARIES.iter().flat_map(functions_of);
    json(&help::topics().into_iter().filter_map(topic).chain(functions).collect::<Vec<_>>())
}

/// A library's public functions, each described by the comment above it.
fn functions_of(library: &Library) -> impl Iterator<Item = Topic> {
    let text = library.text;
    text.match_indices("\nfn ").filter_map(move |(start, mark)| {
        let (signature, _) = text[start + mark.len()..].split_once(") =")?;
        let name = signature.split('(').next().filter(|name| !name.starts_with('_'))?;
        let mut comment: Vec<&str> = text[..start].lines().rev().map_while(|line| line.strip_prefix("# ")).collect();
        comment.reverse();
        let heading = signature.split_whitespace().collect::<Vec<_>>().join(" ") + ")";
        Some(Topic {
            name,
            kind: "libraryFunction",
            group: library.name,
            heading,
            about: comment.join(" "),
            example: "",
            page: "",
        })
    })
}
