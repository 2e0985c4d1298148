//! A finished error or warning, with its place in the text and its hint written out.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Edit, Kind, Problem};
use crate::source::{Source, Sources, Span};

/// The most bytes of unchanged text that a hint shows on each side of a correction.
const HINT_CONTEXT: usize = 80;

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its broad class.
    pub kind: Kind,
    /// A stable name, such as `unknown-name`.
    pub code: &'static str,
    /// What is wrong, in a player's words.
    pub message: String,
    /// What to do about it. Each correction stands on a line of its own.
    pub hint: Option<String>,
    /// Where it is.
    pub place: Place,
    /// The corrections that the hint shows.
    pub fixes: Vec<Fix>,
    pub(crate) label: &'static str,
    pub(crate) related: Vec<(Place, String)>,
    pub(crate) advice: Option<String>,
    pub(crate) has_own_advice: bool,
    pub(crate) argument: Option<String>,
}

/// A correction: other text for some bytes of the script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The reading that it stands for, such as "for ten tries". It may be empty.
    pub label: String,
    /// The bytes to replace.
    pub range: Range<usize>,
    /// What to put there.
    pub replacement: String,
}

/// A stretch of a script, exactly as it was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub(crate) source: Arc<Source>,
    pub(crate) range: Range<usize>,
}

impl Place {
    fn new(span: Span, sources: &Sources) -> Place {
        let source = sources.get(span.source).clone();
        let Range { start, end } = span.range();
        let range = source.text.floor_char_boundary(start)..source.text.ceil_char_boundary(end.max(start));
        Place { source, range }
    }

    /// The name of the script.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The whole text of the script.
    pub fn script(&self) -> &str {
        &self.source.text
    }

    /// Byte offsets into the script.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The line on which it starts, counting from 1.
    pub fn line(&self) -> usize {
        self.source.line(self.range.start)
    }

    /// The column at which it starts, in characters, counting from 1.
    pub fn column(&self) -> usize {
        self.source.column(self.range.start)
    }
}

impl Diagnostic {
    pub(crate) fn new(problem: &Problem, sources: &Sources) -> Diagnostic {
        let edits: Vec<&Edit> = problem.edits.iter().filter(|edit| edit.span.source == problem.span.source).collect();
        let corrections = edits.iter().map(|edit| {
            let label = if edit.label.is_empty() { "write" } else { &edit.label };
            format!("{label}: {}", corrected_line(&Place::new(edit.span, sources), &edit.replacement))
        });
        let lines: Vec<String> = problem.advice.iter().cloned().chain(corrections).collect();
        let fix = |edit: &&Edit| Fix {
            label: edit.label.clone(),
            range: edit.span.range(),
            replacement: edit.replacement.clone(),
        };
        let mut diagnostic = Diagnostic {
            has_own_advice: problem.advice.is_some(),
            argument: problem.argument.clone(),
            kind: problem.code.kind,
            code: problem.code.name,
            label: problem.code.label(),
            message: problem.message.clone(),
            hint: (!lines.is_empty()).then(|| lines.join("\n")),
            advice: problem.advice.clone(),
            place: Place::new(problem.span, sources),
            fixes: edits.iter().map(fix).collect(),
            related: problem.related.iter().map(|(span, label)| (Place::new(*span, sources), label.clone())).collect(),
        };
        super::FrontEnd::default().adapt(&mut diagnostic);
        diagnostic
    }

    /// A diagnostic about a text that no session has read, such as a post or a missing file.
    pub(crate) fn standalone(problem: &Problem, source: Arc<Source>) -> Diagnostic {
        let mut sources = Sources::default();
        sources.add(source);
        Diagnostic::new(problem, &sources)
    }

    /// Whether it is more than a warning.
    pub fn is_error(&self) -> bool {
        self.kind != Kind::Warning
    }

    /// The hint without the lines that show its corrections.
    pub fn advice(&self) -> Option<&str> {
        self.advice.as_deref()
    }

    /// The name of the argument that a function has refused, if it says so.
    pub fn argument(&self) -> Option<&str> {
        self.argument.as_deref()
    }

    /// Replaces the advice, and keeps the corrections under it.
    pub(crate) fn advise(&mut self, advice: String) {
        let hint = self.hint.as_deref().unwrap_or_default();
        let corrections = hint.strip_prefix(self.advice().unwrap_or_default()).unwrap_or(hint).trim_start();
        self.hint = Some(format!("{advice}\n{corrections}").trim_end().to_owned());
        self.advice = Some(advice);
    }

    /// Other places worth a look, such as the call that led here, each with a label.
    pub fn related(&self) -> &[(Place, String)] {
        &self.related
    }

    /// `"error"` or `"warning"`.
    pub fn severity(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }
}

/// The user's own line with the place replaced.
fn corrected_line(place: &Place, replacement: &str) -> String {
    let (text, range) = (&place.source.text, place.range());
    let line = place.source.lines_around(range.clone());
    let start = text.ceil_char_boundary(line.start.max(range.start.saturating_sub(HINT_CONTEXT)));
    let end = text.floor_char_boundary(line.end.min(range.end + HINT_CONTEXT));
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let (before, after) = (&text[start..range.start], &text[range.end..end]);
    let whole = format!("{}{before}{replacement}{after}{}", dots(start > line.start), dots(end < line.end));
    whole.trim_start_matches('\u{feff}').trim().to_owned()
}

impl Fix {
    /// The correction, and the user's line as it would then read.
    pub(crate) fn with_line(edit: &Edit, sources: &Sources) -> (Fix, String) {
        let fix = Fix { label: edit.label.clone(), range: edit.span.range(), replacement: edit.replacement.clone() };
        (fix, corrected_line(&Place::new(edit.span, sources), &edit.replacement))
    }
}
