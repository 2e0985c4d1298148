//! Keeps the README and the manual true.
//!
//! Every fence marked `dice` is run on its own through the real program. If a fence marked `output` comes
//! directly after it, that must hold what was printed: standard output, then standard error. Without one,
//! the example must give no error and no warning. `UPDATE_DOCS=1 cargo test --test docs` rewrites the
//! `output` fences. Every relative link must lead to a file, and to a heading if it names one.
#![cfg(feature = "cli")]

#[allow(dead_code)]
mod process;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use process::Run;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

struct Fence {
    language: String,
    text: String,
    /// Where it stands in the page, from its opening mark to its closing one.
    range: Range<usize>,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The Markdown files in the folder, and in `docs` and all below it.
fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_manual = |path: &Path| path.is_dir() && path.starts_with(root().join("docs"));
    let pages = paths.flat_map(|path| if is_manual(&path) { pages_in(&path) } else { vec![path] });
    pages.filter(|path| is_page(path)).collect()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "md")
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display())).replace("\r\n", "\n")
}

fn events(page: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(page, Options::ENABLE_TABLES).into_offset_iter()
}

fn line_at(page: &str, offset: usize) -> usize {
    page[..offset].matches('\n').count() + 1
}

/// The words from here to the end of the heading or code block.
fn text_inside<'a>(events: impl Iterator<Item = (Event<'a>, Range<usize>)>) -> String {
    events
        .take_while(|(event, _)| !matches!(event, Event::End(TagEnd::CodeBlock | TagEnd::Heading(_))))
        .filter_map(
            |(event, _)| if let Event::Text(text) | Event::Code(text) = event { Some(text.to_string()) } else { None },
        )
        .collect()
}

fn fences(page: &str) -> Vec<Fence> {
    let (mut events, mut fences) = (events(page), Vec::new());
    while let Some((event, range)) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event {
            fences.push(Fence { language: language.to_string(), text: text_inside(&mut events), range });
        }
    }
    fences
}

/// What the script prints on standard output and on standard error.
fn run(script: &str) -> (String, String) {
    let mut command = process::oddsmith();
    command.args(["--color", "never", "--seed", "1"]).env("COLUMNS", "80").current_dir(root());
    let Run { status, out, error } = process::run(&mut command, script.as_bytes());
    assert!(matches!(status, Some(0 | 1)), "{script}\nended with {status:?}\n{out}{error}");
    (out, error)
}

/// Editors strip spaces from the ends of lines, so they do not count.
fn trimmed(text: &str) -> String {
    text.trim_end().lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// The page's faults, each starting with its line. With `update`, stale output is rewritten and is no fault.
fn check_examples(page: &mut String, update: bool) -> Vec<String> {
    let fences = fences(page);
    let mut faults = Vec::new();
    // From the bottom up, so that a rewritten fence moves none of those still to come.
    for (index, example) in fences.iter().enumerate().rev().filter(|(_, fence)| fence.language == "dice") {
        let line = line_at(page, example.range.start);
        let (results, diagnostics) = run(&example.text);
        let printed = trimmed(&(results + &diagnostics));
        let follows = |next: &&Fence| page[example.range.end..next.range.start].trim().is_empty();
        match fences.get(index + 1).filter(|next| next.language == "output").filter(follows) {
            None if diagnostics.is_empty() => {}
            None => faults.push(format!("{line}: no `output` fence shows this:\n{diagnostics}")),
            Some(output) if trimmed(&output.text) == printed => {}
            Some(output) if update => {
                let indent = page[..output.range.start].rsplit('\n').next().unwrap_or_default();
                let fence = format!("```output\n{printed}```").replace('\n', &format!("\n{indent}"));
                page.replace_range(output.range.clone(), &fence);
            }
            Some(_) => faults.push(format!("{line}: stale output (UPDATE_DOCS=1 rewrites it); it is now:\n{printed}")),
        }
    }
    faults
}

/// The names by which links reach the page's headings.
fn anchors(page: &str) -> Vec<String> {
    let (mut events, mut anchors) = (events(page), Vec::new());
    while events.any(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. }))) {
        let heading = text_inside(&mut events).to_lowercase().replace(' ', "-");
        anchors.push(heading.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""));
    }
    anchors
}

fn resolves(link: &str, from: &Path) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { from.to_owned() } else { from.parent().unwrap().join(file) };
    path.exists() && (anchor.is_empty() || !is_page(&path) || anchors(&read(&path)).iter().any(|name| name == anchor))
}

fn check_links(path: &Path) -> Vec<String> {
    let page = read(path);
    let fault = |(event, range): (Event, Range<usize>)| {
        let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { return None };
        let is_broken = !dest_url.contains(':') && !resolves(&dest_url, path);
        is_broken.then(|| format!("{}: {dest_url} leads nowhere", line_at(&page, range.start)))
    };
    events(&page).filter_map(fault).collect()
}

fn assert_no_faults(check: impl Fn(&Path) -> Vec<String>) {
    let placed = |path: PathBuf| check(&path).into_iter().map(move |fault| format!("{}:{fault}", path.display()));
    let pages = pages_in(root());
    assert!(pages.iter().any(|page| page.ends_with("docs/tutorial.md")));
    let faults: Vec<String> = pages.into_iter().flat_map(placed).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn examples_print_what_the_pages_show() {
    let update = std::env::var_os("UPDATE_DOCS").is_some_and(|value| value == "1");
    assert_no_faults(|path| {
        let mut page = read(path);
        let faults = check_examples(&mut page, update);
        if page != read(path) {
            fs::write(path, page).unwrap();
        }
        faults
    });
}

#[test]
fn relative_links_resolve() {
    assert_no_faults(check_links);
}

#[test]
fn stale_output_is_found_and_rewritten() {
    let mut page = "- An item\n\n  ```dice\n  6 * 7\n  ```\n  ```output\n  41\n  ```\n\nThe end.\n".to_owned();
    assert_eq!(check_examples(&mut page, false).len(), 1);
    assert!(check_examples(&mut page, true).is_empty());
    assert!(page.ends_with("42\n  ```\n\nThe end.\n"), "{page}");
    assert!(check_examples(&mut page, false).is_empty());
}

#[test]
fn a_diagnostic_must_be_shown_unless_its_fence_is_only_quoted() {
    for script in ["hrose", "d% <= 45%"] {
        let mut page = format!("```dice\n{script}\n```\n");
        assert!(check_examples(&mut format!("````markdown\n{page}````\n"), false).is_empty());
        assert_eq!(check_examples(&mut page, true).len(), 1);
    }
}

#[test]
fn missing_files_and_headings_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.md");
    fs::write(&path, "# The `d6`, again\n[a](page.md#the-d6-again) [b](#the-d8)\n![c](gone.png)\n").unwrap();
    assert_eq!(check_links(&path), ["2: #the-d8 leads nowhere", "3: gone.png leads nowhere"]);
}
