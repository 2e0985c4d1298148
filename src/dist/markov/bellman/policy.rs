//! The equations of a component with only the options that are best for now, which are far quicker to sweep.

use smallvec::SmallVec;

use super::formula::{Formula, operations};
use super::iteration::{Member, System};
use super::{Equations, Interval, Operand, Operation};

#[derive(Default)]
pub(super) struct Policy {
    members: Vec<Member>,
    formula: Formula,
    /// For the equation at hand: where each operation starts, and what its result has become if it is needed.
    starts: Vec<usize>,
    results: Vec<Option<Operand>>,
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
        let kept = |place: usize| kept_of(&equation[self.starts[place]..], values[place], values);
        self.results.clear();
        self.results.resize(self.starts.len() - 1, None);
        self.results.push(Some(0));
        for place in (0..self.starts.len()).rev() {
            if self.results[place].is_some() {
                let earlier = kept(place).1.into_iter().filter(|&operand| operand < Equations::FIRST);
                earlier.for_each(|operand| self.results[operand as usize] = Some(0));
            }
        }
        let (first, mut written) = (self.formula.0.len() as u32, 0);
        for place in 0..self.starts.len() {
            if self.results[place].is_none() {
                continue;
            }
            let (operation, mut operands) = kept(place);
            for operand in &mut operands {
                *operand = self.results.get(*operand as usize).copied().flatten().unwrap_or(*operand);
            }
            self.results[place] = Some(match (operation, &operands[..]) {
                // The last operation must give the state's value.
                (Operation::Best(_), &[only]) if place + 1 < self.starts.len() || only + 1 == written => only,
                _ => {
                    self.formula.push(operation, &operands);
                    written += 1;
                    written - 1
                }
            });
        }
        self.members.push((state as Operand, first..self.formula.0.len() as u32));
    }
}

/// The first operation of some words, without the options that give neither end of its result.
fn kept_of(words: &[u32], result: Interval, values: &[Interval]) -> (Operation, SmallVec<[Operand; 16]>) {
    let (operation, operands) = operations(words).next().expect("one starts there");
    let Operation::Best(_) = operation else { return (operation, operands.into()) };
    let gives = |end: usize| operands.iter().find(|&&option| values[option as usize][end] == result[end]);
    let mut best: SmallVec<_> = (0..2).map(|end| *gives(end).unwrap_or(&operands[0])).collect();
    best.dedup();
    (operation, best)
}
