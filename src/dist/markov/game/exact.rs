//! What each position of a game is worth, as numerators over one denominator that grows.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_base::{DivRem, UnsignedAbs};
use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::{Goal, Values};
use crate::budget::{Budget, Stop};
use crate::dist::large::{check_bits, common_divisor, length, log2, product};
use crate::dist::markov::eliminate::{Shares, eliminate};
use crate::dist::markov::graph::Kind;
use crate::dist::markov::growths::Growths;
use crate::dist::markov::rounded::ratio;
use crate::dist::markov::{Graph, Policy, Position};
use crate::dist::{Fraction, Weight};

/// The count of growths of a numerator that is on trial.
const ON_TRIAL: usize = usize::MAX;

pub struct ExactValues<'a> {
    graph: &'a Graph,
    goal: Goal<'a>,
    /// Each with how many growths it has had. Past the positions comes 1, and so the denominator, and then the gains.
    numerators: Vec<(IBig, usize)>,
    growths: Growths,
    /// The account of each waypoint's gain.
    gains: FxHashMap<Position, usize>,
    /// The further factor in the denominator of the numerators on trial. Only the best policy's is kept.
    trial_scale: Weight,
    budget: &'a Budget,
}

fn times(number: &IBig, factor: &Weight, budget: &Budget) -> Result<IBig, Stop> {
    let size = number.as_ubig().map_or_else(|| Cow::Owned(number.unsigned_abs()), Cow::Borrowed);
    Ok(IBig::from_parts(number.sign(), product(&size, factor, budget)?))
}

impl<'a> ExactValues<'a> {
    pub fn new(graph: &'a Graph, goal: Goal<'a>, budget: &'a Budget) -> Result<ExactValues<'a>, Stop> {
        budget.reserve((graph.len() * size_of::<(IBig, usize)>()) as f64)?;
        let mut numerators = vec![(IBig::ZERO, 0); graph.len()];
        numerators.push((IBig::ONE, 0));
        let (growths, gains) = Default::default();
        let mut values = ExactValues { graph, goal, numerators, growths, gains, trial_scale: Weight::ONE, budget };
        let mut accounts = FxHashMap::default();
        for &position in graph.states().iter().filter(|&&position| graph.node(position).is_waypoint) {
            let gain = goal.gain(graph.node(position));
            if !gain.is_zero() {
                let next = values.numerators.len();
                let account = *accounts.entry(gain.clone()).or_insert(next);
                if account == next {
                    values.numerators.push((IBig::ZERO, 0));
                    values.set(account, gain)?;
                }
                values.gains.insert(position, account);
            }
        }
        Ok(values)
    }

    fn set(&mut self, account: usize, value: Fraction) -> Result<(), Stop> {
        let (numerator, denominator) = value.into_parts();
        let (sign, size) = numerator.into_parts();
        let (value, growth) = self.mean([(self.one(), &size)].into_iter(), &denominator)?;
        self.grow(growth)?;
        self.numerators[account] = (value * sign, self.growths.len());
        Ok(())
    }

    fn one(&self) -> usize {
        self.graph.len()
    }

    fn catch_up(&mut self, account: usize) -> Result<(), Stop> {
        let (numerator, since) = &mut self.numerators[account];
        if *since < self.growths.len() && !numerator.is_zero() {
            *numerator = times(numerator, self.growths.since(*since, self.budget)?, self.budget)?;
            *since = self.growths.len();
        }
        Ok(())
    }

    /// A numerator that has caught up, over the denominator of those on trial.
    fn on_trial_scale(&self, account: usize) -> Result<Cow<'_, IBig>, Stop> {
        Ok(match &self.numerators[account] {
            (numerator, since) if *since == ON_TRIAL || self.trial_scale.is_one() => Cow::Borrowed(numerator),
            (numerator, _) => Cow::Owned(times(numerator, &self.trial_scale, self.budget)?),
        })
    }

    /// The weighted sum of the accounts over `total`, and the factor that the denominator lacks for it.
    fn mean<'w>(
        &mut self,
        entries: impl Iterator<Item = (usize, &'w Weight)>,
        total: &Weight,
    ) -> Result<(IBig, Weight), Stop> {
        let (mut settled, mut on_trial, budget) = (IBig::ZERO, IBig::ZERO, self.budget);
        for (account, weight) in entries {
            self.catch_up(account)?;
            let (numerator, since) = &self.numerators[account];
            *(if *since == ON_TRIAL { &mut on_trial } else { &mut settled }) += times(numerator, weight, budget)?;
        }
        if !self.trial_scale.is_one() {
            settled = times(&settled, &self.trial_scale, budget)?;
        }
        let (sign, sum) = (settled + on_trial).into_parts();
        budget.spend(50 + 3 * length(&sum) * length(total))?;
        let (mut mean, remainder) = sum.div_rem(total);
        let mut growth = Weight::ONE;
        if !remainder.is_zero() {
            let common = common_divisor(&remainder, total, budget)?;
            growth = total / &common;
            mean = product(&mean, &growth, budget)? + remainder / common;
        }
        Ok((IBig::from_parts(sign, mean), growth))
    }

    /// A position's moves, and its gain or the round that it plays if those count.
    fn entries(&self, position: Position, policy: &Policy) -> impl Iterator<Item = (usize, &'a Weight)> + use<'a> {
        let (graph, (weights, total)) = (self.graph, self.graph.weights(position));
        let gain = match graph.node(position) {
            node if node.is_waypoint => self.gains.get(&position).copied(),
            node => (self.goal.counts_rounds() && node.starts_round).then_some(self.one()),
        };
        graph
            .moves(position, policy)
            .iter()
            .map(|&target| target as usize)
            .zip(weights)
            .chain(gain.map(|account| (account, total)))
    }

    fn grow(&mut self, factor: Weight) -> Result<(), Stop> {
        if factor.is_one() { Ok(()) } else { self.growths.push(factor) }
    }
}

impl Values for ExactValues<'_> {
    const IS_EXACT: bool = true;

    fn settle_one(
        &mut self,
        position: Position,
        policy: &Policy,
        _: &dyn Fn(Position, Position) -> bool,
    ) -> Result<(), Stop> {
        let (graph, node) = (self.graph, self.graph.node(position));
        if node.kind == Kind::End {
            return self.set(position as usize, self.goal.payoff(node));
        }
        let (value, growth) = self.mean(self.entries(position, policy), graph.weights(position).1)?;
        self.grow(growth)?;
        self.numerators[position as usize] = (value, self.growths.len());
        Ok(())
    }

    fn try_policy(&mut self, members: &[Position], policy: &Policy) -> Result<(), Stop> {
        let budget = self.budget;
        let row = |&member: &Position| Shares {
            account: member as usize,
            entries: self.entries(member, policy).map(|(account, weight)| (account, weight.clone())).collect(),
            total: self.graph.weights(member).1.clone(),
        };
        let mut rows = Vec::with_capacity(members.len());
        let keep = |row: &Shares| {
            rows.push(row.clone());
            Ok(())
        };
        eliminate(members.iter().map(row).collect(), keep, budget)?;
        members.iter().for_each(|&member| self.numerators[member as usize] = (IBig::ZERO, ON_TRIAL));
        self.trial_scale = Weight::ONE;
        for (index, row) in rows.iter().enumerate().rev() {
            let (value, growth) =
                self.mean(row.entries.iter().map(|(account, weight)| (*account, weight)), &row.total)?;
            if !growth.is_one() {
                self.trial_scale = product(&self.trial_scale, &growth, budget)?;
                check_bits(self.growths.bits() + log2(&self.trial_scale))?;
                for solved in &rows[index + 1..] {
                    let (numerator, _) = &mut self.numerators[solved.account];
                    *numerator = times(numerator, &growth, budget)?;
                }
            }
            self.numerators[row.account].0 = value;
        }
        Ok(())
    }

    fn settle(
        &mut self,
        members: &[Position],
        _: &Policy,
        _: &dyn Fn(Position, Position) -> bool,
    ) -> Result<bool, Stop> {
        let scale = std::mem::replace(&mut self.trial_scale, Weight::ONE);
        self.grow(scale)?;
        members.iter().for_each(|&member| self.numerators[member as usize].1 = self.growths.len());
        Ok(true)
    }

    fn compare(&mut self, a: Position, b: Position) -> Result<Ordering, Stop> {
        self.catch_up(a as usize)?;
        self.catch_up(b as usize)?;
        Ok(self.on_trial_scale(a as usize)?.cmp(&self.on_trial_scale(b as usize)?))
    }

    fn sign(&self, position: Position) -> Ordering {
        self.numerators[position as usize].0.cmp(&IBig::ZERO)
    }

    fn value(&mut self, position: Position) -> Result<(Fraction, f64), Stop> {
        let [own, one] = [position as usize, self.one()];
        [own, one].into_iter().try_for_each(|account| self.catch_up(account))?;
        let ((sign, size), whole) =
            (self.numerators[own].0.clone().into_parts(), (&self.numerators[one].0).unsigned_abs());
        let common = common_divisor(&size, &whole, self.budget)?;
        Ok((Fraction::from_parts(IBig::from_parts(sign, size / &common), whole / common), 0.0))
    }

    fn rough_value(&mut self, position: Position) -> Result<f64, Stop> {
        let [own, one] = [position as usize, self.one()];
        [own, one].into_iter().try_for_each(|account| self.catch_up(account))?;
        let (own, one) = (&self.numerators[own].0, &self.numerators[one].0);
        Ok(own.sign() * ratio(&own.unsigned_abs(), &one.unsigned_abs()))
    }

    fn gap(&mut self, a: Position, b: Position) -> Result<f64, Stop> {
        let [a, b, one] = [a as usize, b as usize, self.one()];
        [a, b, one].into_iter().try_for_each(|account| self.catch_up(account))?;
        let gap = (&*self.on_trial_scale(a)? - &*self.on_trial_scale(b)?).unsigned_abs();
        Ok(ratio(&gap, &(&*self.on_trial_scale(one)?).unsigned_abs()))
    }
}
