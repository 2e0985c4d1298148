//! The reference pages that are made from the tables. `UPDATE_DOCS=1 cargo test` rewrites them.

use std::path::Path;

use indexmap::IndexMap;

use crate::help::{Subject, Topic, topics};

const BUILT_INS: &str = "# Built-in functions

Arguments go by position, then by the names shown here. `oddsmith help NAME` shows an entry with its example's result.
";
const ERRORS: &str = "# Errors and warnings

Every diagnostic has a kind and a stable code. A warning changes neither the result nor the exit status.
`oddsmith help CODE` shows an entry with the message that its example gives.
";

/// A section for each heading that `section` gives, with an entry for each of its topics.
fn manual_page(introduction: &str, section: impl Fn(&Topic) -> Option<String>) -> String {
    let mut sections: IndexMap<String, String> = IndexMap::new();
    for topic in topics() {
        let Some(section) = section(&topic) else { continue };
        // An error's example is meant to fail, so it is not marked as a script to run.
        let (heading, language) = match topic.subject {
            Subject::Code(_) => (topic.name, "text"),
            _ => (topic.heading.as_str(), if topic.name == "fail" { "text" } else { "dice" }),
        };
        let text = sections.entry(section).or_default();
        *text += &format!("\n### `{heading}`\n\n{}\n", topic.about);
        if !topic.example.is_empty() {
            *text += &format!("\n```{language}\n{}\n```\n", topic.example.trim_end());
        }
    }
    let body: String = sections.iter().map(|(heading, text)| format!("\n## {heading}\n{text}")).collect();
    format!("<!-- Made from the tables in src/ by `UPDATE_DOCS=1 cargo test`. -->\n{introduction}{body}")
}

fn assert_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let written = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(written == text, "docs/{file} is stale: run `UPDATE_DOCS=1 cargo test --lib help`");
}

#[test]
fn the_page_of_built_ins_is_current() {
    let group = |topic: &Topic| match topic.subject {
        Subject::Builtin(group) => Some(group.to_owned()),
        _ => None,
    };
    assert_current("built-ins.md", &manual_page(BUILT_INS, group));
}

#[test]
fn the_page_of_errors_is_current() {
    let kind = |topic: &Topic| match topic.subject {
        Subject::Code(kind) => Some(format!("Kind `{}`", kind.name())),
        _ => None,
    };
    assert_current("errors.md", &manual_page(ERRORS, kind));
}
