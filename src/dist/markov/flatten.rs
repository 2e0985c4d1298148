//! From a graph of positions to a chain of states: the rolls and choices within a round are multiplied out.

use std::collections::BinaryHeap;

use dashu_base::DivRem;

use super::graph::Kind;
use super::{Graph, MarkovChain, Policy, Position};
use crate::budget::{Budget, Stop};
use crate::dist::large::{check_bits, common_divisor, length, log2, product};
use crate::dist::{Chance, Table, Weight};

/// Spreads weight from one position to the next states. `amounts` is all zero between uses.
struct Spreader<'a> {
    graph: &'a Graph,
    policy: &'a Policy,
    amounts: Vec<Weight>,
    /// In rising order.
    junctions: &'a [Position],
    /// The latest is never led to by another.
    waiting: BinaryHeap<Position>,
    /// Each with its state in the chain.
    arrived: Vec<(Position, u32)>,
    total: Weight,
    budget: &'a Budget,
}

impl Graph {
    /// The first states that play comes to.
    pub fn next_states(&self, from: Position, policy: &Policy, budget: &Budget) -> Result<Table<u32>, Stop> {
        let mut spreader = Spreader::new(self, policy, &[], budget)?;
        spreader.pay(from, Weight::ONE);
        spreader.spread()?;
        Ok(Table::new(spreader.take()))
    }

    /// The junctions become states too, after the graph's own. Only a chain without any can count rounds.
    pub(super) fn chain(&self, policy: &Policy, junctions: &[Position], budget: &Budget) -> Result<MarkovChain, Stop> {
        let (mut chain, mut spreader) = (MarkovChain::default(), Spreader::new(self, policy, junctions, budget)?);
        let mut next = Vec::new();
        for &position in self.states().iter().chain(junctions) {
            let (stop, round) = match self.node(position) {
                node if node.kind == Kind::End => {
                    chain.add_stop();
                    continue;
                }
                node if node.starts_round || node.is_waypoint || node.state().is_none() => (Chance::NEVER, position),
                _ => {
                    let (weights, total) = self.weights(position);
                    (Chance::new(weights[0].clone(), total.clone()), self.targets(position)[1])
                }
            };
            spreader.total = Weight::ONE;
            spreader.share_out(round, Weight::ONE)?;
            spreader.spread()?;
            next.clear();
            next.extend(spreader.take());
            chain.add_state(&stop, next.iter().map(|(state, weight)| (*state, weight)), &spreader.total);
        }
        Ok(chain)
    }
}

impl<'a> Spreader<'a> {
    fn new(
        graph: &'a Graph,
        policy: &'a Policy,
        junctions: &'a [Position],
        budget: &'a Budget,
    ) -> Result<Spreader<'a>, Stop> {
        budget.reserve((graph.len() * size_of::<Weight>()) as f64)?;
        let (amounts, waiting) = (vec![Weight::ZERO; graph.len()], BinaryHeap::new());
        Ok(Spreader { graph, policy, amounts, junctions, waiting, arrived: Vec::new(), total: Weight::ONE, budget })
    }

    fn spread(&mut self) -> Result<(), Stop> {
        while let Some(position) = self.waiting.pop() {
            let amount = std::mem::take(&mut self.amounts[position as usize]);
            self.share_out(position, amount)?;
        }
        Ok(())
    }

    /// The total grows only by what the division lacks.
    fn share_out(&mut self, position: Position, amount: Weight) -> Result<(), Stop> {
        let (graph, budget) = (self.graph, self.budget);
        let (weights, total) = graph.weights(position);
        budget.spend(50 + length(&amount) * length(total) + 15 * weights.len())?;
        let (mut each, remainder) = amount.div_rem(total);
        if !remainder.is_zero() {
            let common = common_divisor(&remainder, total, budget)?;
            let growth = total / &common;
            each = product(&each, &growth, budget)? + remainder / common;
            self.total = product(&self.total, &growth, budget)?;
            check_bits(log2(&self.total))?;
            budget.spend(10 * (self.waiting.len() + self.arrived.len()))?;
            for &open in self.waiting.iter().chain(self.arrived.iter().map(|(position, _)| position)) {
                self.amounts[open as usize] = product(&self.amounts[open as usize], &growth, budget)?;
            }
        }
        for (&target, weight) in graph.moves(position, self.policy).iter().zip(weights) {
            self.pay(target, product(&each, weight, budget)?);
        }
        Ok(())
    }

    #[inline]
    fn pay(&mut self, position: Position, weight: Weight) {
        let amount = &mut self.amounts[position as usize];
        if !amount.is_zero() {
            return *amount += weight;
        }
        *amount = weight;
        let junction = || Some((self.graph.states().len() + self.junctions.binary_search(&position).ok()?) as u32);
        match self.graph.node(position).state().or_else(junction) {
            Some(state) => self.arrived.push((position, state)),
            None => self.waiting.push(position),
        }
    }

    fn take(&mut self) -> impl Iterator<Item = (u32, Weight)> {
        self.arrived.drain(..).map(|(at, state)| (state, std::mem::take(&mut self.amounts[at as usize])))
    }
}
