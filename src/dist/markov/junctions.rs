//! Junctions: wide rolls that the rounds of several states come to, such as a reply to one fighter's blow.
//!
//! Multiplying a round out gives a move for each pair of blows. With a junction as a state of the chain, it has a move
//! for each blow.

use super::{Graph, Policy, Position};
use crate::budget::{Budget, Stop};

/// With fewer moves in or out than this, a state of its own costs more than it saves.
const WIDE: usize = 4;

/// Whose round a position is in.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    One(Position),
    Several,
}

impl Graph {
    /// In rising order.
    pub(super) fn junctions(&self, policy: &Policy, budget: &Budget) -> Result<Vec<Position>, Stop> {
        budget.reserve((self.len() * size_of::<(Owner, usize)>()) as f64)?;
        let (mut arrivals, mut junctions) = (vec![(Owner::Nobody, 0); self.len()], Vec::new());
        // Within a round, a position comes after those that it leads to.
        let all = || (0..self.len() as Position).rev();
        for position in all().filter(|&at| self.is_state(at)).chain(all().filter(|&at| !self.is_state(at))) {
            let moves = self.moves(position, policy);
            budget.spend(5 + 2 * moves.len())?;
            let owner = match arrivals[position as usize] {
                _ if self.is_state(position) => Owner::One(position),
                (Owner::Nobody, _) => continue,
                (Owner::Several, WIDE..) if moves.len() >= WIDE => {
                    junctions.push(position);
                    Owner::One(position)
                }
                (owner, _) => owner,
            };
            for &target in moves {
                let (known, count) = &mut arrivals[target as usize];
                *known = if *known == Owner::Nobody || *known == owner { owner } else { Owner::Several };
                *count += 1;
            }
        }
        junctions.reverse();
        Ok(junctions)
    }
}
