//! A report as the page shows it, cut to a size that cannot freeze the page.

use serde::Serialize;

use super::offsets::{Offsets, Stretch};
use crate::budget::{MEGABYTE, TIMED_OUT, TOO_LARGE};
use crate::render::{self, Format, Options, plot};
use crate::report::{Answer, Body, Diagnostic, Fix, Report};

/// No library has this name, so a place with it is in the editor.
pub const SCRIPT_NAME: &str = "<editor>";
const MAX_ANSWERS: usize = 100;
const MAX_PROBLEMS: usize = 25;
/// A few thousand rows, which a phone can still lay out.
const MAX_MARKUP_BYTES: usize = MEGABYTE / 2;
/// An answer that needs more than this to be written would never fit.
const MAX_WRITING_BYTES: f64 = 20.0 * MEGABYTE as f64;
const LIMIT_HINT: &str = "use fewer dice or states, or run it on the command line, which has more time and memory";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View<'a> {
    sections: Vec<Section>,
    answers_left_out: usize,
    problems: Vec<Problem<'a>>,
}

/// Answers that share a picture.
#[derive(Serialize)]
struct Section {
    html: String,
    svg: Option<String>,
}

#[derive(Serialize)]
struct Problem<'a> {
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    hint: Option<&'a str>,
    /// Nothing, if it lies outside the script.
    at: Option<Stretch>,
    line: Option<usize>,
    fixes: Vec<Correction<'a>>,
}

#[derive(Serialize)]
struct Correction<'a> {
    at: Stretch,
    replacement: &'a str,
}

impl<'a> View<'a> {
    pub fn new(report: &'a Report, script: &str, options: &Options) -> View<'a> {
        let (mut sections, mut shown, mut bytes) = (Vec::new(), 0, 0);
        for answers in report.answers[..report.answers.len().min(MAX_ANSWERS)].chunk_by(share_a_picture) {
            let Some(section) = Section::within(MAX_MARKUP_BYTES - bytes, answers, options) else { break };
            bytes += section.html.len();
            shown += answers.len();
            sections.push(section);
        }
        // Errors come first, so that warnings cannot crowd them out.
        let (errors, warnings): (Vec<_>, Vec<_>) = report.diagnostics.iter().partition(|one| one.is_error());
        let mut offsets = Offsets::new(script);
        let problems = errors.into_iter().chain(warnings).take(MAX_PROBLEMS).map(|one| Problem::new(one, &mut offsets));
        View { sections, answers_left_out: report.answers.len() - shown, problems: problems.collect() }
    }
}

fn share_a_picture(first: &Answer, second: &Answer) -> bool {
    match (&first.body, &second.body) {
        (Body::Chance(_), Body::Chance(_)) => true,
        (Body::Number(_), Body::Number(_)) => first.source == second.source,
        _ => false,
    }
}

impl Section {
    fn within(room: usize, answers: &[Answer], options: &Options) -> Option<Section> {
        if answers.iter().any(|answer| render::bytes_needed(answer, Format::Html, options) > MAX_WRITING_BYTES) {
            return None;
        }
        let html = Some(render::markup(answers, Format::Html, options)).filter(|html| html.len() <= room)?;
        let is_one_figure = matches!(answers, [Answer { body: Body::Number(_) | Body::Chance(_), .. }]);
        Some(Section { html, svg: if is_one_figure { None } else { plot::svg(answers) } })
    }
}

impl<'a> Problem<'a> {
    fn new(diagnostic: &'a Diagnostic, offsets: &mut Offsets) -> Problem<'a> {
        let Diagnostic { code, message, hint, place, fixes, .. } = diagnostic;
        let is_in_script = place.file() == SCRIPT_NAME;
        let is_about_options = [TIMED_OUT.name, TOO_LARGE.name].contains(code);
        let at = is_in_script.then(|| offsets.stretch(place.range()));
        let correction =
            |fix: &'a Fix| Correction { at: offsets.stretch(fix.range.clone()), replacement: &fix.replacement };
        Problem {
            severity: diagnostic.severity(),
            code,
            message,
            hint: if is_about_options { Some(LIMIT_HINT) } else { hint.as_deref() },
            at,
            line: is_in_script.then(|| place.line()),
            fixes: fixes.iter().filter(|_| is_in_script).map(correction).collect(),
        }
    }
}
