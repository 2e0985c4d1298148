//! Runs the snippets of a post in one session, and draws their results, under limits that hold for them all together.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::find::inline::Inline;
use super::find::{Language, Setting, SnippetBlock};
use super::{Request, codes, echo, foreign, inline};
use crate::budget::{INTERRUPTED, Limits, Stop, TIMED_OUT};
use crate::diagnostic::{Kind, Problem};
use crate::render::{Echo, Format, Options, Renderer, Sheet};
use crate::report::{Answer, Diagnostic, Report};
use crate::session::Session;
use crate::source::{Piece, Source, SourceId, Span};

/// One endless snippet must not fail the quick ones after it, so each still gets a moment…
const MOMENT: Duration = Duration::from_millis(100);
/// …until the post is this much over its time.
pub const GRACE: Duration = Duration::from_millis(500);

/// The session's [`Interrupter`](crate::Interrupter) stopped the work.
#[derive(Debug)]
#[non_exhaustive]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this was interrupted")
    }
}

impl std::error::Error for Interrupted {}

pub struct Runner<'a> {
    session: &'a mut Session,
    source: Arc<Source>,
    limits: Limits,
    started: Instant,
}

/// What double brackets turn out to hold.
pub enum Bracketed {
    Snippet(Report),
    /// Someone else's text, perhaps with a warning that it was taken for such.
    Foreign(Option<Problem>),
}

impl<'a> Runner<'a> {
    pub fn new(session: &'a mut Session, source: &Arc<Source>, request: &Request) -> Runner<'a> {
        session.set_seed(request.seed);
        Runner { session, source: source.clone(), limits: request.limits, started: Instant::now() }
    }

    /// A portable box draws from a `seed` of its own, so that it gives the same when it is quoted alone.
    pub fn block(&mut self, place: Span, block: &SnippetBlock, seed: Option<u64>) -> Result<Report, Interrupted> {
        seed.into_iter().for_each(|seed| self.session.set_seed(seed));
        let mut report = self.run(place, &block.pieces, block.language)?;
        echo::make_plain(&mut report, &self.source.text, &block.pieces);
        Ok(report)
    }

    /// A snippet that shows more than one figure fails here.
    pub fn inline(&mut self, found: &Inline) -> Result<Bracketed, Interrupted> {
        let (place, is_code) = (span(found.range.clone()), found.setting == Setting::MarkdownCode);
        let seen = |range: Range<usize>| inline::seen(&self.source.text[range], found.setting);
        // A figure after the words shows that they were a snippet once.
        let has_figure = found.result.clone().is_some_and(|result| !seen(result).starts_with(char::is_alphabetic));
        let (words, message) = (seen(found.expression.clone()), "this was taken for a wiki link and left as it is");
        let link = || Bracketed::Foreign((!is_code).then(|| Problem::new(codes::WIKI_LINK, place, message)));
        if !has_figure && foreign::is_link(&words, |word| self.session.knows(word)) {
            return Ok(link());
        }
        let mut report = self.run(place, &found.pieces, Language::Oddsmith)?;
        let is_unread = report.diagnostics.iter().any(|it| matches!(it.kind, Kind::Syntax | Kind::Name));
        if !has_figure && is_unread && foreign::reads_as_title(&words, |word| self.session.knows(word)) {
            return Ok(link());
        }
        if is_code && found.result.is_none() && has_syntax_error(&report) {
            return Ok(Bracketed::Foreign(None));
        }
        let message = match report.answers.len() {
            0 => None,
            _ if report.has_errors() || inline::figure(&report, &Options::default()).is_some() => None,
            1 => Some("this has no one figure to put in a sentence"),
            _ => Some("this shows several results, and an inline snippet has room for one"),
        };
        if let Some(message) = message {
            let problem = Problem::new(codes::NO_INLINE_RESULT, span(found.expression.clone()), message)
                .advise("ask for one figure, as with `P(…)` or `mean(…)`, or make it a block snippet");
            report.diagnostics.push(Diagnostic::standalone(&problem, self.source.clone()));
        }
        Ok(Bracketed::Snippet(report))
    }

    /// As many of the answers as the limits allow, and the error if that is not all of them.
    pub fn draw(
        &mut self,
        place: Span,
        answers: &[Answer],
        format: Format,
        options: Options,
        edit: &mut dyn FnMut(&mut Sheet),
    ) -> Result<(String, Option<Diagnostic>), Interrupted> {
        if self.session.interrupter().is_set() {
            return Err(Interrupted);
        }
        let (mut renderer, host) = (Renderer::new(options), self.session.host());
        renderer.set_interrupter(host.interrupter.clone());
        host.memory_in_use.into_iter().for_each(|probe| renderer.set_memory_probe(probe));
        renderer.set_limits(self.limits_left());
        let rendered = renderer.edited(answers, format, Echo::WhereSeveral, edit);
        let mut error = rendered.error;
        if let Some(error) = &mut error {
            // The renderer's own message names a line.
            error.message =
                format!("these results need more than the {} MB of memory allowed", self.limits.max_memory_megabytes);
            self.reword(error)?;
            (error.place.source, error.place.range) = (self.source.clone(), place.range());
        }
        Ok((rendered.text, error))
    }

    /// `place` is the whole snippet.
    fn run(&mut self, place: Span, pieces: &[Piece], language: Language) -> Result<Report, Interrupted> {
        if self.session.interrupter().is_set() {
            return Err(Interrupted);
        }
        let elapsed = self.started.elapsed();
        if let Some(timeout) = self.limits.timeout.filter(|timeout| elapsed > timeout.saturating_add(GRACE)) {
            let mut error = Diagnostic::standalone(&Stop::TimedOut(timeout).at(place), self.source.clone());
            error.message = format!("this was not run: {}", time_is_up(timeout));
            return Ok(self.session.adapted(Report { answers: Vec::new(), diagnostics: vec![error] }));
        }
        self.session.set_limits(self.limits_left());
        let mut report = match language {
            Language::Oddsmith => self.session.run_pieces(&self.source, pieces),
            Language::AnyDice => self.session.run_anydice_pieces(&self.source, pieces),
        };
        report.diagnostics.iter_mut().try_for_each(|diagnostic| self.reword(diagnostic))?;
        Ok(report)
    }

    fn limits_left(&self) -> Limits {
        let left = |timeout: Duration| timeout.saturating_sub(self.started.elapsed()).max(MOMENT.min(timeout));
        Limits { timeout: self.limits.timeout.map(left), ..self.limits }
    }

    /// The time that was left differs from run to run, and must not end up in the post.
    fn reword(&self, diagnostic: &mut Diagnostic) -> Result<(), Interrupted> {
        if let Some(timeout) = self.limits.timeout.filter(|_| diagnostic.code == TIMED_OUT.name) {
            diagnostic.message = format!("this was not finished: {}", time_is_up(timeout));
        }
        if diagnostic.code == INTERRUPTED.name { Err(Interrupted) } else { Ok(()) }
    }
}

pub fn has_syntax_error(report: &Report) -> bool {
    report.diagnostics.iter().any(|diagnostic| diagnostic.kind == Kind::Syntax)
}

fn time_is_up(timeout: Duration) -> String {
    format!("the post has used up its {} s", timeout.as_secs_f64())
}

/// A place in the post, for a diagnostic that no session makes.
pub fn span(range: Range<usize>) -> Span {
    Span::new(SourceId::default(), range)
}
