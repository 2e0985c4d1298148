//! Random equations, beside plain value iteration.

use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::dist::markov::Side;
use crate::dist::{Fraction, Weight};

enum Tree {
    State(usize),
    Number(u8),
    Sum(Vec<(Tree, u32)>),
    Best(Side, Vec<Tree>),
    /// The mean of the first and the higher of the two, as a shared formula.
    Shared(Box<[Tree; 2]>),
}

/// Every way to a state passes a roll that ends the game about one time in `length`.
fn any_tree(random: &mut Rng, states: usize, length: u32, depth: u32) -> Tree {
    let (kind, count, side) = (random.u8(..8), random.usize(1..8), random.bool());
    let mut inner = || any_tree(random, states, length, depth - 1);
    match kind {
        0..5 if depth > 0 => {
            Tree::Best(if side { Side::Maximiser } else { Side::Minimiser }, (0..count).map(|_| inner()).collect())
        }
        5 if depth > 0 => Tree::Shared(Box::new([inner(), inner()])),
        6 if depth > 0 => Tree::Sum(vec![(inner(), 1), (inner(), 2)]),
        _ => {
            let mut parts = vec![(Tree::Number(random.u8(..100)), 1)];
            parts.extend((0..count % 3).map(|_| (Tree::State(random.usize(..states)), length)));
            Tree::Sum(parts)
        }
    }
}

impl Tree {
    fn value(&self, states: &[f64]) -> f64 {
        match self {
            Tree::State(state) => states[*state],
            Tree::Number(number) => f64::from(*number),
            Tree::Sum(parts) => {
                let total: u32 = parts.iter().map(|part| part.1).sum();
                parts.iter().map(|(part, weight)| part.value(states) * f64::from(*weight)).sum::<f64>()
                    / f64::from(total)
            }
            Tree::Best(side, options) => {
                let better = if *side == Side::Maximiser { f64::max } else { f64::min };
                options.iter().map(|option| option.value(states)).reduce(better).unwrap()
            }
            Tree::Shared(both) => both[0].value(states).midpoint(both[0].value(states).max(both[1].value(states))),
        }
    }

    fn write(&self, equations: &mut Equations, shared: Operation) -> Operand {
        let (operation, inputs): (_, Vec<&Tree>) = match self {
            Tree::State(state) => {
                equations.mention(Equations::FIRST + *state as u32);
                return Equations::FIRST + *state as u32;
            }
            Tree::Number(number) => return equations.add_number(&Fraction::from(*number)),
            Tree::Sum(parts) => {
                let weights: Vec<Weight> = parts.iter().map(|part| part.1.into()).collect();
                let weights = equations.add_weights(&weights, &weights.iter().sum());
                (Operation::Sum(weights), parts.iter().map(|part| &part.0).collect())
            }
            Tree::Best(side, options) => (Operation::Best(*side), options.iter().collect()),
            Tree::Shared(both) => (shared, both.iter().collect()),
        };
        let operands: Vec<Operand> = inputs.iter().map(|input| input.write(equations, shared)).collect();
        equations.write(operation, &operands)
    }
}

fn solved(trees: &[Tree]) -> Result<Interval, Unsettled> {
    let (mut equations, mut formula) = (Equations::default(), Formula::default());
    trees.iter().for_each(|_| _ = equations.add_state());
    formula.push(Operation::Best(Side::Maximiser), &[0, 1]);
    formula.push(Operation::Sum(equations.add_weights(&[Weight::ONE, Weight::ONE], &2_u8.into())), &[0, 2]);
    let shared = equations.share(formula);
    solve(&mut equations, Equations::FIRST, 1, &Budget::default(), |equations, state| {
        equations.attempt(|equations| Ok(trees[(state - Equations::FIRST) as usize].write(equations, shared)))
    })
}

/// Short cycles are folded, and slow ones with many options are solved by policies.
#[test]
fn the_interval_is_narrow_and_holds_the_value() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let (states, length) = (random.usize(1..20), [1, 4, 20][random.usize(..3)]);
        let trees: Vec<Tree> = (0..states).map(|_| any_tree(random, states, length, 2)).collect();
        let (mut values, mut change) = (vec![0.0; states], 1.0);
        while change > 1e-13 {
            let next: Vec<f64> = trees.iter().map(|tree| tree.value(&values)).collect();
            change = next.iter().zip(&values).map(|(now, before)| (now - before).abs()).fold(0.0, f64::max);
            values = next;
        }
        let ([low, high], value) = (solved(&trees).unwrap(), values[0]);
        assert!(low - 1e-11 < value && value < high + 1e-11 && high - low < 1e-9, "seed {seed}: {low} {value} {high}");
    }
}

#[test]
fn nothing_is_proven_where_a_side_can_stay_for_ever() {
    for (states, side) in
        [(1_usize, Side::Maximiser), (2, Side::Minimiser), (30, Side::Maximiser), (30, Side::Minimiser)]
    {
        let stay_or_go = |state: usize| Tree::Best(side, vec![Tree::State((state + 1) % states), Tree::Number(7)]);
        assert!(matches!(solved(&Vec::from_iter((0..states).map(stay_or_go))), Err(Unsettled::Unproven)));
    }
}
