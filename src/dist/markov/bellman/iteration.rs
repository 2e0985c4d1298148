//! Solves the equations of one component after another.

use std::ops::Range;

use super::folding::Folded;
use super::formula::Tables;
use super::{Interval, Operand, Unsettled};
use crate::budget::Stop;
use crate::dist::markov::rounded::power_of_two;

/// Past this, `UNDERFLOW` would not cover what it must.
const LARGEST: f64 = power_of_two(100);
/// A cycle with more members than this mostly mentions itself, so there is little in it to fold.
const SHORT_CYCLE: usize = 8;
const WORDS_PER_POLL: usize = 200_000;

/// Components that are complete, in an order in which they can be solved, with all that they newly refer to.
#[derive(Default)]
pub(super) struct Batch {
    pub tables: Tables,
    pub numbers: Vec<(Operand, Interval)>,
    /// How many values there are so far.
    pub values: usize,
    pub words: Vec<u32>,
    /// Each state with its equation. Within a component, those nearest the way out come first.
    pub members: Vec<Member>,
    /// How many members each has, and whether it has a cycle.
    pub components: Vec<(u32, bool)>,
}

pub(super) type Member = (Operand, Range<u32>);

/// The equations of one component.
#[derive(Clone, Copy)]
pub(super) struct System<'a> {
    pub members: &'a [Member],
    pub words: &'a [u32],
}

impl<'a> System<'a> {
    #[inline]
    pub fn equation(&self, (_, words): &Member) -> &'a [u32] {
        &self.words[words.start as usize..words.end as usize]
    }
}

#[derive(Default)]
pub(super) struct Solver {
    pub values: Vec<Interval>,
    /// The work of one sweep over all equations so far, in words.
    pub words: usize,
    /// How far the latest sweep of a cycle moved each member.
    pub steps: Vec<Interval>,
    tables: Tables,
    inner: Vec<Interval>,
    words_since_poll: usize,
}

/// Looks at the limits.
pub(super) type Poll<'a> = &'a dyn Fn() -> Result<(), Stop>;

impl Solver {
    /// Leaves the batch empty.
    pub fn solve(&mut self, batch: &mut Batch, poll: Poll) -> Result<(), Unsettled> {
        self.tables.weights.append(&mut batch.tables.weights);
        self.tables.shared.append(&mut batch.tables.shared);
        self.values.resize(batch.values, [0.0; 2]);
        batch.numbers.drain(..).for_each(|(operand, number)| self.values[operand as usize] = number);
        let (mut later, mut folded) = (batch.members.as_slice(), Folded::default());
        for (count, has_cycle) in batch.components.drain(..) {
            let members = later.split_off(..count as usize).expect("the counts add up");
            let system = System { members, words: &batch.words };
            let work = self.work_of(system);
            self.words += work;
            if !has_cycle {
                self.sweep(system, poll, |_, values, state, value| values[state] = value)?;
            } else if members.len() > SHORT_CYCLE {
                self.settle(system, work, poll)?;
            } else {
                let weights = self.tables.weights.len();
                let system = folded.fold(system, &mut self.tables, &mut self.values, &mut self.inner);
                self.settle(system, self.work_of(system), poll)?;
                self.tables.weights.truncate(weights);
                self.values.truncate(batch.values);
            }
            if !members.iter().flat_map(|member| self.values[member.0 as usize]).all(|end| end.abs() < LARGEST) {
                return Err(Unsettled::Unproven);
            }
        }
        batch.words.clear();
        batch.members.clear();
        Ok(())
    }

    /// That of one sweep, in words.
    pub fn work_of(&self, system: System) -> usize {
        system.members.iter().map(|member| member.1.len() + self.inner.len()).sum()
    }

    /// Works out each equation in turn. `store` gets it, all values, its state and its result.
    #[inline(always)]
    pub fn sweep(
        &mut self,
        system: System,
        poll: Poll,
        mut store: impl FnMut(&[u32], &mut [Interval], usize, Interval),
    ) -> Result<(), Stop> {
        for member @ (state, _) in system.members {
            let equation = system.equation(member);
            let value = self.tables.evaluate(equation, 0, &mut self.values, &mut self.inner);
            store(equation, &mut self.values, *state as usize, value);
            self.words_since_poll += equation.len() + self.inner.len();
            if self.words_since_poll > WORDS_PER_POLL {
                self.words_since_poll = 0;
                poll()?;
            }
        }
        Ok(())
    }
}
