//! Runs a resolved program, and turns what it shows into answers.

mod access;
mod answer;
mod approximation;
mod block;
mod bounds;
mod call;
pub mod census;
mod chain;
mod circuit;
mod comparison;
mod counters;
mod declared;
mod definitions;
mod distribution;
mod explain;
mod expression;
mod fuse;
mod graph;
mod looping;
mod memo;
mod mentions;
mod operators;
mod parts;
mod play;
mod recursion;
mod sample;
mod statement;
mod strategy;
mod survey;
mod sweep;
#[cfg(test)]
mod tests;
mod totals;
mod unit;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::advice::adviser::Adviser;
use crate::budget::Budget;
use crate::builtins::CallContext;
use crate::diagnostic::Problem;
use crate::report::Answer;
use crate::resolve::program::{Expr, MentionId, Program, Statement};
use crate::source::Span;
use crate::value::{Cut, Note, Notes, Value};

/// The most warnings that one run gives.
const MOST_WARNINGS: usize = 50;

/// The local values of one call or statement, by slot.
type Frame = [Value];

/// What lasts from run to run.
pub struct State {
    globals: Vec<(Value, Notes)>,
    shapes: unit::Shapes,
    /// The expression of each `ans` that holds a game, with the slots that its frame needs, for `explain ans`.
    games_shown: FxHashMap<usize, (Rc<Expr>, usize)>,
    /// They are empty between runs, and kept so that a run need not make one for all earlier code.
    memo_tables: memo::MemoTables,
    pub random: fastrand::Rng,
    pub gives_readings: bool,
    /// Whether every loop, and every game that calls itself, counts as `approximate`.
    pub approximates_loops: bool,
    /// The work after which a game in floating point goes to circuits, and the number of states past which a loop is
    /// looked at for running totals. Tests change them, to try each way of solving on the same small games.
    pub quick: Option<u64>,
    pub few_states: usize,
    #[cfg(test)]
    pub solved_by_circuits: usize,
    #[cfg(test)]
    pub states_in_circuits: usize,
}

impl Default for State {
    fn default() -> State {
        State {
            globals: Vec::new(),
            shapes: unit::Shapes::default(),
            games_shown: FxHashMap::default(),
            memo_tables: Default::default(),
            random: fastrand::Rng::with_seed(0),
            gives_readings: false,
            approximates_loops: false,
            quick: Some(approximation::QUICK),
            few_states: looping::FEW_STATES,
            #[cfg(test)]
            solved_by_circuits: 0,
            #[cfg(test)]
            states_in_circuits: 0,
        }
    }
}

impl State {
    /// Frees the values of an input that failed.
    pub fn forget_globals_from(&mut self, first: usize) {
        self.globals.truncate(first);
        self.shapes.retain(|&global, _| global < first);
        self.games_shown.retain(|&global, _| global < first);
    }
}

#[derive(Default)]
pub struct Run {
    pub answers: Vec<Answer>,
    pub warnings: Vec<Problem>,
    pub error: Option<Problem>,
}

struct Evaluator<'a> {
    program: &'a Program,
    state: &'a mut State,
    budget: &'a Budget,
    run: Run,
    /// The notes met so far for the value being computed.
    notes: Notes,
    bounds: bounds::Bounds,
    approximation: approximation::Approximation,
    definitions: definitions::Definitions,
    recording: strategy::Recording,
    recursion: recursion::Recursion,
    survey: survey::Survey,
    totals: totals::Totals,
    memo_tables: memo::MemoTables,
    /// The suspect mentions that have held an uncertain roll.
    uncertain_mentions: FxHashSet<MentionId>,
    depth: usize,
    calls: usize,
    /// Whether a `fail` has yet to leave the function that it stands in.
    is_refusing: bool,
}

/// Runs the statements up to the first error.
pub fn run(statements: &[Statement], program: &Program, state: &mut State, budget: &Budget) -> Run {
    let mut evaluator = Evaluator::new(program, state, budget);
    let error = evaluator.statements(statements).err();
    evaluator.memo_tables.clear();
    evaluator.state.memo_tables = evaluator.memo_tables;
    Run { error, ..evaluator.run }
}

impl<'a> Evaluator<'a> {
    fn new(program: &'a Program, state: &'a mut State, budget: &'a Budget) -> Evaluator<'a> {
        state.globals.resize_with(program.globals(), Default::default);
        let mut memo_tables = std::mem::take(&mut state.memo_tables);
        memo_tables.make_room_for(program.memo_tables);
        Evaluator {
            program,
            state,
            budget,
            run: Run::default(),
            notes: Notes::default(),
            memo_tables,
            bounds: bounds::Bounds::default(),
            approximation: Default::default(),
            definitions: Default::default(),
            recording: Default::default(),
            recursion: Default::default(),
            survey: Default::default(),
            totals: Default::default(),
            uncertain_mentions: FxHashSet::default(),
            depth: 0,
            calls: 0,
            is_refusing: false,
        }
    }

    /// Does work that leaves no note or warning, such as looking at parts of an expression again.
    fn aside<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let (notes, warnings) = (self.notes.clone(), self.run.warnings.len());
        let result = look(self);
        self.notes = notes;
        self.run.warnings.truncate(warnings);
        result
    }

    fn adviser(&self) -> Adviser<'a> {
        Adviser { program: self.program, budget: self.budget }
    }
}

impl CallContext for Evaluator<'_> {
    fn note(&mut self, note: Note) {
        self.bounds.is_active |= note.is_inexact;
        self.notes.add(Rc::new(note));
    }

    fn notes(&mut self) -> &mut Notes {
        &mut self.notes
    }

    fn cut(&self) -> Cut {
        self.bounds.cut
    }

    fn warn(&mut self, warning: Problem) {
        let given = &self.run.warnings;
        let is_new = !given.iter().any(|other| other.code == warning.code && other.span == warning.span);
        if is_new && given.len() < MOST_WARNINGS && warning.span != Span::NOWHERE && !self.is_in_library(warning.span) {
            self.run.warnings.push(warning);
        }
    }

    fn text(&self, span: Span) -> &str {
        self.program.sources.text(span)
    }

    fn is_in_library(&self, span: Span) -> bool {
        self.program.sources.get(span.source).is_library
    }
}
