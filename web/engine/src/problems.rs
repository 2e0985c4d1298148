//! Diagnostics and corrections as the page shows them.

use oddsmith::Diagnostic;
use serde::Serialize;
use tsify::Tsify;

use crate::TEXT_NAME;
use crate::offsets::{Offsets, Stretch};

const MAX_PROBLEMS: usize = 25;

#[derive(Serialize, Tsify)]
pub struct Problem<'a> {
    #[tsify(type = r#""error" | "warning""#)]
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    hint: Option<&'a str>,
    /// The hint without its corrections, for where those are buttons.
    advice: Option<&'a str>,
    /// Nothing, if it lies outside the text.
    at: Option<Stretch>,
    line: Option<usize>,
    fixes: Vec<Fix<'a>>,
    /// The control whose value it is about, where the script tells.
    pub control: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct Fix<'a> {
    at: Stretch,
    /// It may be empty.
    label: &'a str,
    replacement: &'a str,
}

/// Errors come first, so that warnings cannot crowd them out.
pub fn problems<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, text: &str) -> Vec<Problem<'a>> {
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(|one| one.is_error());
    let mut offsets = Offsets::new(text);
    errors.into_iter().chain(warnings).take(MAX_PROBLEMS).map(|one| Problem::new(one, &mut offsets)).collect()
}

pub fn fixes<'a>(fixes: &'a [oddsmith::Fix], offsets: &mut Offsets) -> Vec<Fix<'a>> {
    let fix = |oddsmith::Fix { range, label, replacement, .. }: &'a _| Fix {
        at: offsets.stretch(range.clone()),
        label,
        replacement,
    };
    fixes.iter().map(fix).collect()
}

impl<'a> Problem<'a> {
    fn new(diagnostic: &'a Diagnostic, offsets: &mut Offsets) -> Problem<'a> {
        let Diagnostic { code, message, hint, place, .. } = diagnostic;
        let is_in_text = place.file() == TEXT_NAME;
        Problem {
            severity: diagnostic.severity(),
            code,
            message,
            hint: hint.as_deref(),
            advice: if is_in_text { diagnostic.advice() } else { hint.as_deref() },
            at: is_in_text.then(|| offsets.stretch(place.range())),
            line: is_in_text.then(|| place.line()),
            fixes: if is_in_text { fixes(&diagnostic.fixes, offsets) } else { Vec::new() },
            control: None,
        }
    }
}
