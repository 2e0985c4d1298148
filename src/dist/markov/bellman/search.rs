//! Finds the states and their components in one pass, by Tarjan's algorithm.

use super::iteration::{Batch, Member};
use super::pipeline::Pipeline;
use super::{Formula, Interval, Operand, Operation, Unsettled, Weights};
use crate::budget::Budget;
use crate::dist::markov::Side;
use crate::dist::markov::rounded::{ROUNDING, ROUNDINGS_PER_TERM, nearest, probability};
use crate::dist::{Fraction, Weight};

/// The operands below this are the results of the operations of one equation.
const MOST_OPERATIONS: u32 = 1 << 15;
/// A batch is sent once it holds this many words: enough to be worth waking a thread, and few enough for its cache.
const WORDS_IN_A_BATCH: usize = 1 << 15;
/// What a state costs here and in the solver, with room for their lists to grow.
const BYTES_PER_VALUE: f64 = 24.0;

const UNSEEN: u32 = 0;
const SOLVED: u32 = u32::MAX;

/// Where the equations are written.
pub struct Equations {
    /// The equations of the states on Tarjan's stack, and then the one that is being written.
    open: Formula,
    operations: u32,
    /// For each state on that stack, the earliest place on it, counted from 1, that it is known to reach.
    earliest: Vec<u32>,
    /// The states that the equations on the path mention, and that the search has yet to go to.
    onward: Vec<Operand>,
    batch: Batch,
    weights: u32,
    shared: u32,
}

/// A state on the path of the search.
struct Visit {
    member: Member,
    place: u32,
    first_onward: usize,
    /// How many states had been left, and were still unsolved, when it was entered.
    left_before: usize,
    has_cycle: bool,
}

impl Default for Equations {
    fn default() -> Equations {
        let (open, onward, batch) = Default::default();
        let earliest = vec![UNSEEN; MOST_OPERATIONS as usize];
        Equations { open, operations: 0, earliest, onward, batch, weights: 0, shared: 0 }
    }
}

impl Equations {
    /// The operand that the first state or number gets. The others follow it.
    pub const FIRST: Operand = MOST_OPERATIONS;

    pub fn add_state(&mut self) -> Operand {
        self.earliest.push(UNSEEN);
        self.earliest.len() as u32 - 1
    }

    pub fn add_number(&mut self, number: &Fraction) -> Operand {
        let value = nearest(number);
        // `nearest` stops at about 2^900. Such a number makes the solver give up, if it matters.
        let slack =
            if number.is_int() && value.abs() < 1e15 { 0.0 } else { ROUNDINGS_PER_TERM * ROUNDING * value.abs() };
        self.earliest.push(SOLVED);
        self.batch.numbers.push((self.earliest.len() as u32 - 1, [value - slack, value + slack]));
        self.earliest.len() as u32 - 1
    }

    /// Each weight over the total.
    pub fn add_weights(&mut self, weights: &[Weight], total: &Weight) -> Weights {
        self.batch.tables.weights.extend(weights.iter().map(|weight| probability(weight, total)));
        self.weights += weights.len() as u32;
        Weights(self.weights - weights.len() as u32)
    }

    /// Its operands are its inputs, counted from 0, and then its own results. It cannot use another shared formula.
    pub fn share(&mut self, formula: Formula) -> Operation {
        self.batch.tables.shared.push(formula);
        self.shared += 1;
        Operation::Shared(self.shared - 1)
    }

    /// Must be called for each state that the present equation uses.
    #[inline]
    pub fn mention(&mut self, state: Operand) {
        self.mention_all(&[state]);
    }

    #[inline]
    pub fn mention_all(&mut self, states: &[Operand]) {
        let earliest = self.earliest.as_slice();
        for &state in states.iter().filter(|&&state| earliest[state as usize] != SOLVED) {
            self.onward.push(state);
        }
    }

    /// Adds an operation to the present equation, and gives its result.
    #[inline]
    pub fn write(&mut self, operation: Operation, operands: &[Operand]) -> Operand {
        self.open.push(operation, operands);
        self.operations += 1;
        self.operations - 1
    }

    /// Lets `describe` write a state's equation. It may fail and be tried again, so each try starts afresh.
    pub fn attempt<E>(&mut self, describe: impl FnOnce(&mut Self) -> Result<Operand, E>) -> Result<Operand, E> {
        let (words, onward) = (self.open.0.len(), self.onward.len());
        self.operations = 0;
        describe(self).inspect_err(|_| {
            self.open.0.truncate(words);
            self.onward.truncate(onward);
        })
    }
}

/// What `start` is worth. `describe` writes a state's equation through `attempt`, and gives the operand that it equals.
pub fn solve<E: From<Unsettled>>(
    equations: &mut Equations,
    start: Operand,
    threads: usize,
    budget: &Budget,
    mut describe: impl FnMut(&mut Equations, Operand) -> Result<Operand, E>,
) -> Result<Interval, E> {
    let mut pipeline = Pipeline::default();
    let (mut path, mut left) = (Vec::<Visit>::new(), Vec::<Member>::new());
    let mut entering = Some(start);
    loop {
        if let Some(state) = entering.take() {
            let (first_word, first_onward) = (equations.open.0.len(), equations.onward.len());
            let result = describe(equations, state)?;
            if equations.operations.checked_sub(1) != Some(result) {
                equations.write(Operation::Best(Side::Maximiser), &[result]);
            }
            let words = equations.open.0.len();
            if equations.operations > MOST_OPERATIONS || words > u32::MAX as usize / 2 {
                return Err(Unsettled::Unproven.into());
            }
            budget.spend(60 + 6 * (words - first_word)).map_err(Unsettled::from)?;
            budget.count_state();
            let place = (path.len() + left.len() + 1) as u32;
            equations.earliest[state as usize] = place;
            let member = (state, first_word as u32..words as u32);
            path.push(Visit { member, place, first_onward, left_before: left.len(), has_cycle: false });
        }
        let Some(visit) = path.last_mut() else { break };
        let state = visit.member.0 as usize;
        while entering.is_none() && equations.onward.len() > visit.first_onward {
            let next = equations.onward[equations.onward.len() - 1];
            match equations.earliest[next as usize] {
                UNSEEN => entering = Some(next),
                reached => {
                    visit.has_cycle |= reached != SOLVED;
                    equations.earliest[state] = equations.earliest[state].min(reached);
                    equations.onward.pop();
                }
            }
        }
        if entering.is_some() {
            continue;
        }
        let visit = path.pop().expect("it was looked at above");
        left.push(visit.member.clone());
        if equations.earliest[state] == visit.place {
            equations.close(&visit, left.drain(visit.left_before..));
            if equations.batch.words.len() >= WORDS_IN_A_BATCH {
                budget.reserve(BYTES_PER_VALUE * equations.earliest.len() as f64).map_err(Unsettled::from)?;
                pipeline.send(&mut equations.batch, threads, budget)?;
            }
        }
    }
    #[cfg(test)]
    tests::HAD_WORKER.set(pipeline.has_worker());
    Ok(pipeline.finish(&mut equations.batch, start, budget)?)
}

impl Equations {
    /// Moves a complete component to the batch. Its equations are the last that are open, its root's first.
    fn close(&mut self, root: &Visit, members: impl ExactSizeIterator<Item = Member>) {
        let (from, to) = (root.member.1.start, self.batch.words.len() as u32);
        self.batch.components.push((members.len() as u32, root.has_cycle));
        for (state, words) in members {
            self.earliest[state as usize] = SOLVED;
            self.batch.members.push((state, words.start - from + to..words.end - from + to));
        }
        self.batch.words.extend_from_slice(&self.open.0[from as usize..]);
        self.open.0.truncate(from as usize);
        self.batch.values = self.earliest.len();
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(pub static HAD_WORKER: Cell<bool> = const { Cell::new(false) });

    /// The mean number of throws for so many sixes: each state stays with a chance of 5 in 6.
    fn sixes(count: u32, threads: usize) -> Interval {
        let mut equations = Equations::default();
        let states: Vec<Operand> = (0..=count).map(|_| equations.add_state()).collect();
        let [zero, one] = [Fraction::ZERO, Fraction::ONE].map(|number| equations.add_number(&number));
        let weights = equations.add_weights(&[6_u8, 5, 1].map(Weight::from), &Weight::from(6_u8));
        let describe = |equations: &mut Equations, state: Operand| {
            equations.attempt::<Unsettled>(|equations| {
                if state == states[0] {
                    return Ok(zero);
                }
                [state, state - 1].into_iter().for_each(|next| equations.mention(next));
                Ok(equations.write(Operation::Sum(weights), &[one, state, state - 1]))
            })
        };
        solve(&mut equations, states[count as usize], threads, &Budget::default(), describe).unwrap()
    }

    #[test]
    fn a_second_thread_gives_the_same_bits() {
        let alone = sixes(100_000, 1);
        assert!(!HAD_WORKER.get());
        assert_eq!(sixes(100_000, 2), alone);
        assert!(HAD_WORKER.get());
        assert!(alone[0] < 600_000.0 && 600_000.0 < alone[1] && alone[1] - alone[0] < 0.01, "{alone:?}");
    }
}
