//! Takes one input from text to a report, and keeps its definitions only if all of it worked.

use std::sync::Arc;

use super::Session;
use crate::advice::adviser::Adviser;
use crate::advice::corrections;
use crate::budget::Budget;
use crate::diagnostic::{Kind, Problem};
use crate::report::{Diagnostic, FrontEnd, Report};
use crate::resolve::{Additions, Checkpoint, Resolved, Setting};
use crate::source::{Piece, Source, SourceId, Span};
use crate::{anydice, eval, resolve};

pub(super) struct Input<'a> {
    pub source: Arc<Source>,
    /// The parts of the source that are code, if not all of it is.
    pub pieces: Option<&'a [Piece]>,
    /// Whether each result becomes `ans`.
    pub keeps_answer: bool,
}

impl Input<'_> {
    pub fn script(name: &str, text: &str) -> Input<'static> {
        Input { source: Arc::new(Source::new(name, text)), pieces: None, keeps_answer: false }
    }
}

impl Session {
    pub(super) fn start(&self) -> Budget {
        self.host.interrupter.clear();
        Budget::new(self.limits, self.host.clone())
    }

    /// Parses and resolves, and leaves the scope as it was. On failure, errors come before warnings.
    fn prepare(&mut self, input: &Input, budget: &Budget) -> Result<(Resolved, Additions), Vec<Problem>> {
        let statements = self.program.parse(input.source.clone(), input.pieces, budget).1?;
        let setting = Setting {
            budget,
            files: self.files.as_deref(),
            overrides: self.overrides.clone(),
            keeps_answer: input.keeps_answer,
            first_statement: self.history.len(),
        };
        // A copy of the scope would cost each input time in proportion to all earlier ones.
        let checkpoint: Checkpoint = self.scope.checkpoint();
        let mut resolved = resolve::resolve(&statements, &mut self.program, std::mem::take(&mut self.scope), setting);
        self.scope = std::mem::take(&mut resolved.scope);
        let additions = self.scope.split_off(checkpoint);
        resolved.problems.sort_by_key(|problem| problem.code.kind == Kind::Warning);
        match resolved.problems.first() {
            Some(first) if first.code.kind != Kind::Warning => Err(resolved.problems),
            _ => Ok((resolved, additions)),
        }
    }

    pub(super) fn check_input(&mut self, input: &Input) -> Report {
        let (budget, mark, id) = (self.start(), self.program.mark(), self.program.sources.next_id());
        let problems = self.prepare(input, &budget).map_or_else(|problems| problems, |(resolved, _)| resolved.problems);
        let report = self.without_run(problems, id, input, &budget);
        self.program.roll_back(mark);
        report
    }

    pub(super) fn execute(&mut self, input: &Input) -> Report {
        let (budget, mark, id) = (self.start(), self.program.mark(), self.program.sources.next_id());
        let first_global = self.program.globals();
        let (resolved, additions) = match self.prepare(input, &budget) {
            Ok(prepared) => prepared,
            Err(problems) => {
                let report = self.without_run(problems, id, input, &budget);
                self.program.roll_back(mark);
                return report;
            }
        };
        self.overrides = resolved.unused_overrides;
        let run = eval::run(&resolved.statements, &self.program, &mut self.state, &budget);
        let has_worked = run.error.is_none();
        let mut problems = resolved.problems;
        problems.extend(run.warnings);
        problems.sort_by_key(|warning| warning.span);
        problems.extend(run.error);
        self.correct(&mut problems, id, input, &budget);
        let report = Report { answers: run.answers, ..self.report_on(&problems) };
        if has_worked {
            self.scope.append(additions);
            self.history.records.extend(resolved.records);
        } else {
            self.state.forget_globals_from(first_global);
        }
        report
    }

    fn without_run(&mut self, mut problems: Vec<Problem>, id: SourceId, input: &Input, budget: &Budget) -> Report {
        self.correct(&mut problems, id, input, budget);
        if problems.iter().any(|problem| matches!(problem.code.kind, Kind::Syntax | Kind::Name)) {
            let whole = [Piece::Text(0..input.source.text.len())];
            problems = anydice::instead_of(problems, id, &input.source.text, input.pieces.unwrap_or(&whole));
        }
        self.report_on(&problems)
    }

    /// Tries each correction out. The scope must still be the one from before the input.
    fn correct(&mut self, problems: &mut Vec<Problem>, id: SourceId, input: &Input, budget: &Budget) {
        let whole = [Piece::Text(0..input.source.text.len())];
        let earlier = self
            .scope
            .words()
            .take(if problems.is_empty() { 0 } else { corrections::MOST_NAMES })
            .map(str::to_owned)
            .collect();
        corrections::correct(
            problems,
            (id, &input.source),
            input.pieces.unwrap_or(&whole),
            earlier,
            &mut |text, changed| {
                let (mark, changed) = (self.program.mark(), Span::new(self.program.sources.next_id(), changed));
                let found = match self.prepare(&Input::script(&input.source.name, text), budget) {
                    Ok((resolved, _)) => {
                        (Vec::new(), Adviser { program: &self.program, budget }.words_at(changed, &resolved.statements))
                    }
                    Err(problems) => (problems, None),
                };
                self.program.roll_back(mark);
                found
            },
        );
    }

    fn report_on(&self, problems: &[Problem]) -> Report {
        let diagnostics = problems.iter().map(|problem| Diagnostic::new(problem, &self.program.sources)).collect();
        self.adapted(Report { answers: Vec::new(), diagnostics })
    }

    /// Makes the hints name what the reader can do in this front end.
    pub(crate) fn adapted(&self, mut report: Report) -> Report {
        for diagnostic in &mut report.diagnostics {
            self.front_end.adapt(diagnostic);
            match self.front_end {
                _ if diagnostic.code != anydice::codes::PROGRAM.name => {}
                FrontEnd::Repl => diagnostic.advise("`:anydice` runs it as it is".to_owned()),
                FrontEnd::Page => diagnostic.advise("it can be run as it is, as AnyDice".to_owned()),
                _ => {}
            }
        }
        report
    }
}
