//! Top-level definitions that hold less than a statement may need, and are then worked out again.
//!
//! A large game in floating point, or a part of its result, is put off until something is asked of it, since its mean may
//! be all that is wanted.
//! Another definition may know its running totals by their means alone, or lack the strategy that `explain` shows.

use rustc_hash::FxHashMap;

use super::{Evaluator, Frame};
use crate::resolve::program::{Expr, Node, Pattern, Target};
use crate::value::{Notes, Result, Value};

#[derive(Default)]
pub struct Definitions {
    /// Those that this attempt at a statement has worked out again.
    redone: FxHashMap<usize, (Value, Notes)>,
}

impl Definitions {
    pub fn start_attempt(&mut self) {
        self.redone.clear();
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn can_be_redone(&self, pattern: &Pattern) -> bool {
        matches!(pattern.target, Target::Global(index) if self.program.definitions.contains_key(&index))
    }

    pub(super) fn define_global(&mut self, pattern: &Pattern, source: &Expr, frame: &mut Frame) -> Result<()> {
        let can_be_redone = self.can_be_redone(pattern);
        let is_game = matches!(
            source.bare(),
            Node::Loop(_)
                | Node::Block(_)
                | Node::Call(..)
                | Node::Approximate(_)
                | Node::Index(..)
                | Node::Field(..)
                | Node::Chain(_)
        );
        let mut evaluate =
            |evaluator: &mut Self| evaluator.carrying(can_be_redone, |evaluator| evaluator.eval(source, frame));
        let value = match can_be_redone && is_game && self.is_rounded_game(source, &[]) {
            true => self.if_quick(evaluate)?.unwrap_or(Value::Missing),
            false => evaluate(self)?,
        };
        self.bind_from(pattern, &value, source, frame)
    }

    /// The definition of a global that has been put off, and the size of its frame.
    pub(super) fn postponed(&self, index: usize) -> Option<(&'a Expr, usize)> {
        let (definition, slots) =
            self.program.definitions.get(&index).filter(|_| self.state.globals[index].0.is_missing())?;
        Some((definition, *slots))
    }

    /// A global's value and notes, with all that this statement needs.
    #[cold]
    pub(super) fn in_full(&mut self, index: usize) -> Result<(Value, Notes)> {
        let (value, notes) = self.definitions.redone.get(&index).unwrap_or(&self.state.globals[index]);
        let lacks_strategy =
            self.recording.is_on && (notes.has_play || notes.doubt.is_rounded && self.recording.is_explaining);
        let falls_short = value.is_missing() || value.has_total() && !self.totals.wants_only_means() || lacks_strategy;
        let full = match falls_short && !self.definitions.redone.contains_key(&index) {
            true => self.work_out_again(index)?,
            false => (value.clone(), notes.clone()),
        };
        if falls_short {
            let is_worth_keeping = self.state.globals[index].0.is_missing() && self.totals.wants_only_means()
                || !full.0.has_total() && full.1.doubt.cut.is_none();
            if is_worth_keeping && !self.recording.is_on {
                self.state.globals[index] = full.clone();
                self.survey = Default::default();
            }
            self.definitions.redone.insert(index, full.clone());
        }
        if full.0.has_total() {
            self.totals.meet_finals();
        }
        Ok(full)
    }

    /// As it would be if it were defined now.
    pub(super) fn work_out_again(&mut self, index: usize) -> Result<(Value, Notes)> {
        let program = self.program;
        let Some((definition, slots)) = program.definitions.get(&index).or(self.state.games_shown.get(&index)).cloned()
        else {
            return Ok(self.state.globals[index].clone());
        };
        let outer = std::mem::take(&mut self.notes);
        let value = self.with_approximation(self.approximation.unwritten(), |evaluator| {
            evaluator.carrying(true, |evaluator| evaluator.eval(&definition, &mut vec![Value::Missing; slots]))
        });
        let own = std::mem::replace(&mut self.notes, outer);
        Ok((value.inspect_err(|_| self.notes.add_all(&own))?, own))
    }
}
