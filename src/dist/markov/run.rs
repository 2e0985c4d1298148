//! The one interface to a loop whose choices are made, whichever arithmetic solves it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::graph::Kind;
use super::rounded::{self, WORST_USEFUL_BOUND};
use super::{Arithmetic, BestPlay, Goal, Graph, MarkovChain, Passing, Position, Stuck};
use crate::budget::{Budget, Stop};
use crate::dist::{Fraction, IntDist, Table, Weight};

/// Where rounds are counted in a memory, it first goes up to this many.
const FIRST_MOST_ROUNDS: i64 = 16;

/// A result, and how far floating point may have taken it from the truth: for a distribution in total variation,
/// and for a number in its own units. Exact arithmetic gives no bound.
pub struct Bounded<T> {
    pub value: T,
    pub error: Option<f64>,
}

#[derive(Debug)]
pub enum Unsolved {
    Stuck(Stuck),
    /// No strategy ends for certain, or the side that wants many rounds can have any number.
    NoEnding,
    /// Best play can make its gains as large as it likes.
    Unbounded,
    /// Two sides can keep a game with gains going for ever, and the gains do not say who would want that.
    Stalling,
    /// Floating point cannot prove a useful bound. Exact arithmetic never gives this.
    Unproven,
}

pub struct Run {
    model: Model,
    limit: Option<IntDist>,
    /// Whether the chances that it was given were themselves inexact.
    pub has_inexact_rounds: bool,
}

enum Model {
    Exact(Box<Exact>),
    Rounded(Box<rounded::Chain>),
}

struct Exact {
    chain: MarkovChain,
    start: Table<u32>,
    /// The graph, if it has waypoints or junctions, which the chain cannot tell from rounds.
    played: Option<rounded::Chain>,
    without_junctions: OnceCell<MarkovChain>,
}

impl Exact {
    /// For a graph with no waypoints: a chain in which each move is a round.
    fn in_rounds(&self, budget: &Budget) -> Result<&MarkovChain, Stop> {
        let Some(played) = &self.played else { return Ok(&self.chain) };
        if let Some(known) = self.without_junctions.get() {
            return Ok(known);
        }
        let chain = played.graph.chain(&played.play.policy, &[], budget)?;
        Ok(self.without_junctions.get_or_init(|| chain))
    }
}

impl std::fmt::Debug for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Run")
    }
}

fn exact<T>(value: T) -> Bounded<T> {
    Bounded { value, error: None }
}

impl Run {
    /// The limit on the rounds is rolled once, and is never negative.
    pub fn new(
        graph: Graph,
        start: Position,
        play: BestPlay,
        limit: Option<IntDist>,
        budget: &Budget,
    ) -> Result<Run, Stop> {
        let model = match graph.arithmetic {
            Arithmetic::Exact => {
                let junctions = if limit.is_none() { graph.junctions(&play.policy, budget)? } else { Vec::new() };
                let is_needed = graph.has_waypoints() || !junctions.is_empty();
                Model::Exact(Box::new(Exact {
                    chain: graph.chain(&play.policy, &junctions, budget)?,
                    start: graph.next_states(start, &play.policy, budget)?,
                    played: is_needed.then_some(rounded::Chain { graph, start, play }),
                    without_junctions: OnceCell::new(),
                }))
            }
            Arithmetic::FloatingPoint => Model::Rounded(Box::new(rounded::Chain { graph, start, play })),
        };
        Ok(Run { model, limit, has_inexact_rounds: false })
    }

    pub fn is_useful(error: f64) -> bool {
        error <= WORST_USEFUL_BOUND
    }

    /// The graph with its choices made, if it has waypoints.
    fn with_waypoints(&self) -> Option<&rounded::Chain> {
        let played = match &self.model {
            Model::Exact(model) => model.played.as_ref(),
            Model::Rounded(played) => Some(&**played),
        };
        played.filter(|played| played.graph.has_waypoints())
    }

    /// The same run with a memory, and for each new state the old one and the memory there. It must have waypoints.
    pub fn product<M: Clone + Eq + Hash, E: From<Stop>>(
        &self,
        first: M,
        remember: impl FnMut(&M, Passing) -> Result<M, E>,
        budget: &Budget,
    ) -> Result<(Run, Vec<(u32, M)>), E> {
        let (rounded::Chain { graph, start, play }, labels) =
            self.with_waypoints().expect("it has some").product(first, remember, budget)?;
        Ok((Run::new(graph, start, play, None, budget)?, labels))
    }

    /// Whether play can pass one of these waypoints again and again.
    pub fn gains_recur(&self, is_one: &dyn Fn(u32) -> bool, budget: &Budget) -> Result<bool, Stop> {
        let Some(rounded::Chain { graph, start, play }) = self.with_waypoints() else { return Ok(false) };
        Ok(graph.has_cycle_through(&graph.components(*start, &play.policy, budget)?, is_one))
    }

    /// For each last state, the mean of the gains on the way, counting runs that end elsewhere as 0.
    /// The error is that of all of them together. It must have `ends`.
    pub fn gains(&self, goal: Goal, budget: &Budget) -> Result<Bounded<FxHashMap<u32, Fraction>>, Stop> {
        let mut sums =
            Bounded { value: FxHashMap::default(), error: matches!(self.model, Model::Rounded(_)).then_some(0.0) };
        let Some(played) = self.with_waypoints() else { return Ok(sums) };
        let gain_of = |&position: &Position| match played.graph.node(position) {
            node if goal.counts_rounds() => Fraction::from(u8::from(node.kind != Kind::End && !node.is_waypoint)),
            node => goal.gain(node),
        };
        let gains: Vec<Fraction> = played.graph.states().iter().map(gain_of).collect();
        // Weight is never negative, so gains and losses flow apart.
        for sign in [Fraction::ONE, Fraction::NEG_ONE] {
            let sizes: Vec<Fraction> = gains.iter().map(|gain| (gain * &sign).max(Fraction::ZERO)).collect();
            if sizes.iter().all(Fraction::is_zero) {
                continue;
            }
            let size = |state: u32| sizes[state as usize].clone();
            let (part, scale) = match &self.model {
                Model::Rounded(_) => {
                    (played.gains(if goal.counts_rounds() { goal } else { Goal::Payoff(&size) }, budget)?, sign)
                }
                Model::Exact(model) => {
                    let unit =
                        sizes.iter().fold(Fraction::ONE, |unit, size| (size * &unit).denominator().clone() * unit);
                    let whole: Vec<Weight> =
                        sizes.iter().map(|size| (size * &unit).into_parts().0.into_parts().1).collect();
                    (exact(model.chain.gains(&model.start, &whole, budget)?), sign / unit)
                }
            };
            part.value.into_iter().for_each(|(end, gain)| *sums.value.entry(end).or_default() += gain * &scale);
            sums.error = sums.error.zip(part.error).map(|(sum, more)| sum + more);
        }
        Ok(sums)
    }

    /// At least the mean number of rounds and waypoints that are passed. It must have `ends`.
    pub fn most_mean_steps(&self, budget: &Budget) -> Result<f64, Stop> {
        let (rounds, waypoints) = (self.mean_rounds(budget)?, self.gains(Goal::Payoff(&|_| Fraction::ONE), budget)?);
        let sizes = waypoints.value.values().chain([&rounds.value]).map(|mean| mean.to_f64().value());
        Ok(sizes.chain(rounds.error).chain(waypoints.error).sum())
    }

    /// As `rounds`, where waypoints keep the chain from counting them.
    fn remembered_rounds(&self, odds: &Weight, budget: &Budget) -> Result<Bounded<(IntDist, bool)>, Stop> {
        let played = self.with_waypoints().expect("it has some");
        let components = played.graph.components(played.start, &played.play.policy, budget)?;
        let mut cycles = components.in_order().filter(|members| members.len() > 1).flatten();
        let may_cut = cycles.any(|&member| played.graph.node(member).starts_round);
        let mut most = if may_cut { FIRST_MOST_ROUNDS } else { i64::MAX };
        loop {
            let count = |&rounds: &i64, passing| {
                Ok::<_, Stop>(rounds + i64::from(rounds < most && matches!(passing, Passing::Round)))
            };
            let (counting, labels) = self.product(0, count, budget)?;
            // The product ends as surely as the run itself, so only a bound can be lacking.
            let Ok(Bounded { value: ends, error }) = counting.ends(budget)? else { return Err(budget.too_large()) };
            let mut rounds = BTreeMap::<i64, Weight>::new();
            ends.iter().for_each(|(&end, weight)| *rounds.entry(labels[end as usize].1).or_default() += weight);
            let past = rounds.get(&most).cloned().unwrap_or_default();
            // Floating point cannot tell smaller chances from nothing.
            if &past * odds <= *ends.total() || error.is_some() && past << 64 <= *ends.total() {
                return Ok(Bounded { value: (IntDist::from_table(&Table::new(rounds)), may_cut), error });
            }
            most *= 2;
        }
    }

    /// The last state.
    pub fn ends(&self, budget: &Budget) -> Result<Result<Bounded<Table<u32>>, Unsolved>, Stop> {
        let ends = match (&self.model, &self.limit) {
            (Model::Exact(model), None) => {
                model.chain.settle(&model.start, budget)?.map(exact).map_err(Unsolved::Stuck)
            }
            (Model::Exact(model), Some(limit)) => Ok(exact(model.chain.run(&model.start, limit, budget)?)),
            (Model::Rounded(chain), None) => chain.settle(budget)?,
            (Model::Rounded(chain), Some(limit)) => chain.run(limit, budget)?,
        };
        let is_useful = |ends: &Bounded<_>| ends.error.is_none_or(Run::is_useful);
        Ok(ends.and_then(|ends| if is_useful(&ends) { Ok(ends) } else { Err(Unsolved::Unproven) }))
    }

    /// How many rounds are played, and whether an endless tail was cut, where one run in `odds` would go on.
    /// It must have `ends`.
    pub fn rounds(&self, odds: &Weight, budget: &Budget) -> Result<Bounded<(IntDist, bool)>, Stop> {
        match &self.model {
            _ if self.with_waypoints().is_some() => self.remembered_rounds(odds, budget),
            Model::Exact(model) => {
                model.in_rounds(budget)?.rounds(&model.start, self.limit.as_ref(), odds, budget).map(exact)
            }
            Model::Rounded(chain) => chain.rounds(self.limit.as_ref(), odds.to_f64().value(), budget),
        }
    }

    /// It must have `ends`.
    pub fn mean_rounds(&self, budget: &Budget) -> Result<Bounded<Fraction>, Stop> {
        match &self.model {
            Model::Exact(_) if self.with_waypoints().is_some() => Ok(exact(
                self.gains(Goal::Rounds, budget)?.value.into_values().fold(Fraction::ZERO, |sum, part| sum + part),
            )),
            Model::Exact(model) => {
                model.in_rounds(budget)?.mean_rounds(&model.start, self.limit.as_ref(), budget).map(exact)
            }
            Model::Rounded(chain) => chain.mean_rounds(self.limit.as_ref(), budget),
        }
    }
}
