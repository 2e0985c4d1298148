//! The equations of a component with only the options that are best for now, which are far quicker to sweep.

use super::formula::{Formula, operations};
use super::iteration::{Member, System};
use super::{Interval, Operand, Operation};
use crate::dist::markov::Side;

#[derive(Default)]
pub(super) struct Policy {
    members: Vec<Member>,
    formula: Formula,
    /// For the equation at hand: where each operation starts, and what its result has become.
    starts: Vec<usize>,
    results: Vec<Option<Operand>>,
    operands: Vec<Operand>,
    written: Operand,
}

impl Policy {
    pub fn system(&self) -> System<'_> {
        System { members: &self.members, words: &self.formula.0 }
    }

    /// The equation must be the last that was worked out, so that its results are among the values.
    pub fn add(&mut self, state: usize, equation: &[u32], values: &[Interval]) {
        self.starts.clear();
        self.starts.extend(
            operations(equation)
                .scan(0, |start, (_, operands)| Some(std::mem::replace(start, *start + Formula::length_of(operands)))),
        );
        self.results.clear();
        self.results.resize(self.starts.len(), None);
        self.written = 0;
        let first = self.formula.0.len() as u32;
        let result = self.copy(self.starts.len() as Operand - 1, equation, values);
        if self.written.checked_sub(1) != Some(result) {
            self.formula.push(Operation::Best(Side::Maximiser), &[result]);
        }
        self.members.push((state as Operand, first..self.formula.0.len() as u32));
    }

    fn copy(&mut self, operand: Operand, equation: &[u32], values: &[Interval]) -> Operand {
        let start = match self.results.get(operand as usize) {
            None => return operand,
            Some(&Some(copied)) => return copied,
            Some(None) => self.starts[operand as usize],
        };
        let (operation, mut operands) = operations(&equation[start..]).next().expect("one starts there");
        let best;
        if let Operation::Best(_) = operation {
            // The two ends can have different options for their best.
            let gives = |end: usize| {
                let is_best = |&&option: &&Operand| values[option as usize][end] == values[operand as usize][end];
                *operands.iter().find(is_best).unwrap_or(&operands[0])
            };
            best = [gives(0), gives(1)];
            operands = &best[usize::from(best[0] == best[1])..];
        }
        let first = self.operands.len();
        for &input in operands {
            let copied = self.copy(input, equation, values);
            self.operands.push(copied);
        }
        let result = match (operation, &self.operands[first..]) {
            (Operation::Best(_), &[only]) => only,
            (_, operands) => {
                self.formula.push(operation, operands);
                self.written += 1;
                self.written - 1
            }
        };
        self.operands.truncate(first);
        *self.results[operand as usize].insert(result)
    }
}
