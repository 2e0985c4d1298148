//! Runs the snippets of a post in one session, under limits that hold for them all together.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use crate::budget::{INTERRUPTED, Limits, MEGABYTE, Stop, TIMED_OUT};
use crate::render::{Format, Options, bytes_needed};
use crate::report::{Diagnostic, Report};
use crate::session::Session;
use crate::source::{Piece, Source, SourceId, Span};

/// One endless snippet must not fail the quick ones after it, so each still gets a moment…
const MOMENT: Duration = Duration::from_millis(100);
/// …until the post is this much over its time.
pub const GRACE: Duration = Duration::from_millis(500);

/// Ctrl-C was pressed.
#[derive(Debug)]
pub struct Interrupted;

pub struct Runner<'a> {
    pub session: &'a mut Session,
    source: &'a Arc<Source>,
    limits: Limits,
    started: Instant,
}

impl<'a> Runner<'a> {
    pub fn new(session: &'a mut Session, source: &'a Arc<Source>, limits: Limits) -> Runner<'a> {
        Runner { session, source, limits, started: Instant::now() }
    }

    /// `span` is the whole snippet.
    pub fn run(&mut self, span: Span, pieces: &[Piece], options: &Options) -> Result<Report, Interrupted> {
        if self.session.interrupter().is_set() {
            return Err(Interrupted);
        }
        let elapsed = self.started.elapsed();
        if let Some(timeout) = self.limits.timeout.filter(|timeout| elapsed > timeout.saturating_add(GRACE)) {
            let mut report = self.stopped(Stop::TimedOut(timeout), span);
            report.diagnostics[0].message = format!("this was not run: {}", time_is_up(timeout));
            return Ok(report);
        }
        let time_left = self.limits.timeout.map(|timeout| timeout.saturating_sub(elapsed).max(MOMENT.min(timeout)));
        self.session.set_limits(Limits { timeout: time_left, ..self.limits });
        let mut report = self.session.run_pieces(self.source, pieces);
        for diagnostic in &mut report.diagnostics {
            if diagnostic.code == INTERRUPTED.name {
                return Err(Interrupted);
            }
            // The time that was left differs from run to run, and must not end up in the post.
            if let Some(timeout) = self.limits.timeout.filter(|_| diagnostic.code == TIMED_OUT.name) {
                diagnostic.message = format!("this was not finished: {}", time_is_up(timeout));
            }
        }
        let megabytes = self.limits.max_memory_megabytes;
        let needed: f64 = report.answers.iter().map(|answer| bytes_needed(answer, Format::Text, options)).sum();
        if needed > megabytes as f64 * MEGABYTE as f64 {
            return Ok(self.stopped(Stop::TooLarge(u32::try_from(megabytes).unwrap_or(u32::MAX)), span));
        }
        Ok(report)
    }

    fn stopped(&self, stop: Stop, span: Span) -> Report {
        Report { answers: Vec::new(), diagnostics: vec![Diagnostic::standalone(&stop.at(span), self.source.clone())] }
    }
}

fn time_is_up(timeout: Duration) -> String {
    format!("the post has used up its {} s", timeout.as_secs_f64())
}

/// A place in the post, for a diagnostic that no session makes.
pub fn span(range: Range<usize>) -> Span {
    Span::new(SourceId::default(), range)
}
