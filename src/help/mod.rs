//! Help on built-ins, keywords, libraries, error codes and REPL commands, from the tables that define them.

pub mod codes;
pub mod commands;
mod keywords;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod topics;

use indexmap::{IndexMap, IndexSet};

pub use topics::{Subject, Topic, topics};

use crate::Kind;
use crate::budget::Limits;
use crate::library::LIBRARIES;
use crate::render::paint::Paint;
use crate::render::{self, Options, escape, wrap};
use crate::session::Session;
use crate::value;

const INDENT: &str = "    ";
const MAX_SUGGESTIONS: usize = 3;
const INTRODUCTION: &str = "Oddsmith gives exact odds. Write a roll to see its table, or a question to see its chance:";
const FIRST_STEPS: [(&str, &str); 5] = [
    ("3d6 + 2", "a roll"),
    ("2d6 >= 9", "a chance"),
    ("10 -> hit 3+ -> wound 4+", "ten attacks, step by step"),
    ("let axe = d12 + 3", "a name"),
    ("compare d12, 2d6", "side by side"),
];
/// The topics that list other topics.
pub const INDEXES: [&str; 5] = ["functions", "keywords", "libraries", "errors", "commands"];

/// First steps and where to go next. `ask` is how help is asked for: `oddsmith help` or `:help`.
pub fn overview(ask: &str, options: &Options) -> String {
    let steps = FIRST_STEPS.map(|(code, about)| (code.to_owned(), about.to_owned()));
    let next = format!("`{ask} TOPIC` explains one thing, such as `reroll`, `loop` or `rolled-twice`.");
    let lists = format!("These topics list the others: {}.", INDEXES.join(", "));
    [paragraph(INTRODUCTION, options), two_columns(&steps, options), paragraph(&format!("{next} {lists}"), options)]
        .join("\n")
}

/// The help on a topic, or else a message that names the nearest topics.
pub fn page(asked: &str, options: &Options) -> Result<String, String> {
    let name = asked.trim().trim_end_matches("()").trim_matches(['`', '"']);
    if let Some(index) = index(&name.to_lowercase(), options) {
        return Ok(index);
    }
    let all = topics();
    let named = |is_it: &dyn Fn(&Topic) -> bool| -> Vec<String> {
        all.iter().filter(|topic| is_it(topic)).map(|topic| describe(topic, options)).collect()
    };
    let mut pages = named(&|topic| topic.name == name);
    pages.extend(library_functions(name, options));
    if pages.is_empty() {
        pages = named(&|topic| topic.name.trim_start_matches(':').eq_ignore_ascii_case(name));
    }
    if pages.is_empty() { Err(unknown(name, &all)) } else { Ok(pages.join("\n")) }
}

/// The names that look like a mistyped one, or else those that hold it.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let names = IndexSet::<&str>::from_iter(names);
    let (close, part) = (value::nearest(typed, names.iter().copied()), typed.to_lowercase());
    if !close.is_empty() || part.len() < 3 {
        return close;
    }
    names.into_iter().filter(|name| name.contains(&part)).take(MAX_SUGGESTIONS).collect()
}

fn unknown(name: &str, all: &[Topic]) -> String {
    let missing = format!("there is no help on `{}`", escape::terminal(name));
    match nearest(name, all.iter().map(|topic| topic.name).chain(INDEXES)).as_slice() {
        [] => format!("{missing}; these topics list the others: {}", INDEXES.join(", ")),
        close => format!("{missing}; did you mean `{}`?", close.join("` or `")),
    }
}

fn describe(topic: &Topic, options: &Options) -> String {
    if let Subject::Library(page) = topic.subject {
        return page.to_owned();
    }
    let mut parts = vec![Paint::Bold.on(&topic.heading, options.color) + "\n" + &paragraph(topic.about, options)];
    if !topic.example.is_empty() {
        parts.push(indented(topic.example));
        parts.extend(what_it_gives(topic, options).filter(|text| !text.is_empty()).map(|text| indented(&text)));
    }
    parts.join("\n")
}

/// Runs a topic's example, unless it needs the REPL or is slow by design.
fn what_it_gives(topic: &Topic, options: &Options) -> Option<String> {
    if matches!(topic.subject, Subject::Command | Subject::Code(Kind::Limit | Kind::Io)) {
        return None;
    }
    let options = Options { width: options.width.saturating_sub(INDENT.len()), ..*options };
    let mut session = Session::new();
    session.set_limits(Limits::for_strangers());
    let report = session.run("example", topic.example);
    Some(match report.diagnostics.as_slice() {
        [] => render::text(&report.answers, &options),
        diagnostics => diagnostics.iter().map(|diagnostic| render::diagnostic(diagnostic, &options)).collect(),
    })
}

/// Where the libraries define a function of that name.
fn library_functions(name: &str, options: &Options) -> Option<String> {
    let start = format!("fn {name}(");
    let owners = LIBRARIES.iter().filter(|library| library.text.lines().any(|line| line.starts_with(&start)));
    let owners: Vec<&str> = owners.map(|library| library.name).filter(|_| !name.starts_with('_')).collect();
    let text = format!("`{name}` comes with `use {}`. The help on a library describes it.", owners.join("` or `use "));
    (!owners.is_empty()).then(|| paragraph(&text, options))
}

fn index(name: &str, options: &Options) -> Option<String> {
    let is_listed: fn(&Subject) -> bool = match name {
        "functions" | "built-ins" | "builtins" => |subject| matches!(subject, Subject::Builtin(_)),
        "keywords" | "operators" => |subject| matches!(subject, Subject::Keyword),
        "libraries" => |subject| matches!(subject, Subject::Library(_)),
        "errors" | "warnings" => |subject| matches!(subject, Subject::Code(_)),
        "commands" => |subject| matches!(subject, Subject::Command),
        _ => return None,
    };
    let mut rows: IndexMap<String, Vec<&str>> = IndexMap::new();
    for topic in topics().into_iter().filter(|topic| is_listed(&topic.subject)) {
        let (row, entry) = match topic.subject {
            Subject::Builtin(group) => (group.to_owned(), topic.name),
            Subject::Code(kind) => (kind.name().to_owned(), topic.name),
            Subject::Keyword => (String::new(), topic.name),
            Subject::Library(_) | Subject::Command => (topic.heading, first_sentence(topic.about)),
        };
        rows.entry(row).or_default().push(entry);
    }
    Some(two_columns(&rows.into_iter().map(|(row, entries)| (row, entries.join(", "))).collect::<Vec<_>>(), options))
}

fn first_sentence(text: &str) -> &str {
    text.find(". ").map_or(text, |stop| &text[..=stop])
}

fn paragraph(text: &str, options: &Options) -> String {
    wrap::lines(text, options.width).join("\n") + "\n"
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("{INDENT}{line}").trim_end().to_owned() + "\n").collect()
}

fn two_columns(rows: &[(String, String)], options: &Options) -> String {
    let widest = rows.iter().map(|(left, _)| wrap::width(left)).max().unwrap_or(0);
    let row = |(left, right): &(String, String)| match widest > options.width / 2 {
        true => format!("  {left}\n{}\n", wrap::hanging("      ", right, options.width)),
        false => wrap::hanging(&format!("  {left:widest$}  "), right, options.width) + "\n",
    };
    rows.iter().map(row).collect()
}
