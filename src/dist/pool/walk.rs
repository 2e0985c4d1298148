//! Walks the faces in order, branching on how many dice show each and merging equal states
//! (Liu, "Icepool: Efficient Computation of Dice Pool Probabilities", AIIDE 2022).

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Pool;
use super::deal::{Deal, Remaining};
use crate::budget::{Budget, Stop};
use crate::dist::large::{length, log2, reserve_table};
use crate::dist::words::product_cost;
use crate::dist::{Table, Weight};

type States<S> = IndexMap<S, Weight, FxBuildHasher>;

impl Pool {
    /// As `walk`, but for small states, remembering nothing, and with faces that no kept die shows.
    /// It stops at the face of the last kept die.
    pub(super) fn visit<S: Copy + Hash + Eq, E: From<Stop>>(
        &self,
        start: S,
        mut step: impl FnMut(S, usize, u64) -> Result<S, E>,
        budget: &Budget,
    ) -> Result<Table<S>, E> {
        if self.len() == 0 {
            return Ok(Table::certain(start));
        }
        let (deal, all) = Deal::new(self, budget)?;
        let bits = log2(&deal.completions(&all, 0)?);
        let mut layer: IndexMap<Remaining, States<S>, FxBuildHasher> = IndexMap::default();
        layer.entry(all).or_default().insert(start, Weight::ONE);
        let mut ends = States::default();
        for face in 0..self.faces() {
            let (mut held, mut room) = (ends.len(), 0);
            for (remaining, states) in std::mem::take(&mut layer) {
                for choice in deal.moves(&remaining, face)? {
                    let target = match choice.next {
                        Some(rest) => layer.entry(rest).or_default(),
                        None => &mut ends,
                    };
                    if held + states.len() > room {
                        room = (held + states.len()) * 3 / 2;
                        reserve_table(2.0 * room as f64, bits / 2.0, budget)?;
                    }
                    held -= target.len();
                    for (&state, weight) in &states {
                        budget.spend(20 + product_cost(length(weight), length(&choice.ways)))?;
                        *target.entry(step(state, face, choice.shown)?).or_default() += weight * &choice.ways;
                    }
                    held += target.len();
                }
            }
        }
        Ok(Table::new(ends))
    }
}
