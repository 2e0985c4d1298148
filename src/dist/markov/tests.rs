//! Floating point against exact arithmetic, and the shortcuts against playing every round.

use std::collections::BTreeMap;

use dashu_base::Abs;
use fastrand::Rng;

use super::{Arithmetic, BestPlay, Bounded, Goal, Graph, MarkovChain, Position, Run, Side};
use crate::budget::Budget;
use crate::dist::{Chance, Fraction, IntDist, Table, Weight};

const STATES: u32 = 9;

/// The same seed gives the same graph in either arithmetic. Its odds are so lopsided that rounding shows.
fn any_graph(seed: u64, arithmetic: Arithmetic, sides: &[Side], budget: &Budget) -> (Graph, Position) {
    let (mut rng, mut graph) = (Rng::with_seed(seed), Graph::new(arithmetic));
    let mut positions: Vec<Position> = (0..STATES).map(|_| graph.add_state(budget).unwrap()).collect();
    for state in 3..STATES {
        for _ in 0..2 {
            let targets: Vec<Position> = (0..rng.u8(2..5)).map(|_| *rng.choice(&positions).unwrap()).collect();
            let weights: Vec<Weight> = targets.iter().map(|_| (rng.u64(1..100) << rng.u8(..12)).into()).collect();
            let odds = graph.odds(&weights, budget).unwrap();
            positions.push(match rng.choice(sides).filter(|_| rng.bool()) {
                Some(&side) => graph.add_choice(side, &targets, budget).unwrap(),
                None => graph.add_roll(odds, &targets, budget).unwrap(),
            });
        }
        graph.share();
        let stop = Chance::new(u8::from(rng.u8(..3) == 0), 7_u8);
        graph.set_round(state, &stop, positions[positions.len() - 1], budget).unwrap();
    }
    (graph, positions[STATES as usize - 1])
}

fn chances<T: Ord + Copy>(table: &Table<T>) -> BTreeMap<T, Fraction> {
    table
        .iter()
        .map(|(&outcome, weight)| (outcome, Chance::new(weight.clone(), table.total().clone()).fraction()))
        .collect()
}

fn assert_within(error: Fraction, bound: Option<f64>, seed: u64) {
    let bound = bound.expect("floating point gives a bound");
    assert!(error <= Fraction::try_from(bound).unwrap(), "seed {seed}: {} > {bound}", error.to_f64().value());
}

fn assert_near<T: Ord + Copy + std::fmt::Debug>(exact: &Table<T>, rounded: Bounded<&Table<T>>, seed: u64) {
    let (exact, found) = (chances(exact), chances(rounded.value));
    assert!(exact.keys().eq(found.keys()), "seed {seed}: the outcomes differ");
    let distance = exact.values().zip(found.values()).fold(Fraction::ZERO, |sum, (a, b)| sum + (a - b).abs());
    assert_within(distance / Fraction::from(2), rounded.error, seed);
}

#[test]
fn the_exact_answer_lies_within_the_bound() {
    let (budget, mut compared) = (&Budget::default(), 0);
    for seed in 0..400 {
        let limit = (seed % 2 == 0).then(|| IntDist::uniform(seed as i64 % 5, seed as i64 % 23, budget).unwrap());
        let [exact, rounded] = [Arithmetic::Exact, Arithmetic::FloatingPoint].map(|arithmetic| {
            let (graph, start) = any_graph(seed, arithmetic, &[], budget);
            Run::new(graph, start, BestPlay::default(), limit.clone(), budget).unwrap()
        });
        let (Ok(ends), Ok(found)) = (exact.ends(budget).unwrap(), rounded.ends(budget).unwrap()) else { continue };
        compared += 1;
        assert_near(&ends.value, Bounded { value: &found.value, error: found.error }, seed);
        let (mean, found) = (exact.mean_rounds(budget).unwrap(), rounded.mean_rounds(budget).unwrap());
        assert_within((mean.value - found.value).abs(), found.error, seed);
        if limit.is_some() {
            let (rounds, found) =
                (exact.rounds(&Weight::ONE, budget).unwrap(), rounded.rounds(&Weight::ONE, budget).unwrap());
            let value = found.value.0.table(budget).unwrap();
            assert_near(rounds.value.0.table(budget).unwrap(), Bounded { value, error: found.error }, seed);
        }
    }
    assert!(compared > 300);
}

#[test]
fn junctions_leave_no_trace() {
    let (budget, policy, mut with_some) = (&Budget::default(), &super::Policy::default(), 0);
    for seed in 0..200 {
        let (mut rng, mut graph) = (Rng::with_seed(seed), Graph::new(Arithmetic::Exact));
        let mut positions: Vec<Position> = (0..STATES).map(|_| graph.add_state(budget).unwrap()).collect();
        for state in 2..STATES {
            let latest = &positions[positions.len().saturating_sub(rng.usize(1..12))..];
            let targets: Vec<Position> = (0..rng.u8(3..7)).map(|_| *rng.choice(latest).unwrap()).collect();
            let odds = graph.odds(&Vec::from_iter(targets.iter().map(|_| rng.u8(1..7).into())), budget).unwrap();
            positions.push(graph.add_roll(odds, &targets, budget).unwrap());
            graph.share();
            let stop = Chance::new(u8::from(rng.u8(..4) == 0), 7_u8);
            graph.set_round(state, &stop, positions[positions.len() - 1], budget).unwrap();
        }
        let junctions = graph.junctions(policy, budget).unwrap();
        with_some += usize::from(!junctions.is_empty());
        let [plain, joined] = [&[][..], &junctions].map(|junctions| {
            let ends = graph.chain(policy, junctions, budget).unwrap().settle(&Table::certain(STATES - 1), budget);
            ends.unwrap().map(|ends| chances(&ends)).map_err(|stuck| (stuck.state, stuck.chance.fraction()))
        });
        assert_eq!(plain, joined, "seed {seed}");
    }
    assert!(with_some > 50, "{with_some}");
}

#[test]
fn the_exact_value_of_a_game_lies_within_the_bound() {
    let (budget, mut compared) = (&Budget::default(), 0);
    for seed in 0..400 {
        let sides = &[Side::Maximiser, Side::Minimiser][..1 + seed as usize % 2];
        let wins = |state: u32| state.is_multiple_of(2);
        let payoff = |state: u32| Fraction::from(u8::from(wins(state)));
        let [exact, rounded] = [Arithmetic::Exact, Arithmetic::FloatingPoint].map(|arithmetic| {
            let (graph, start) = any_graph(seed, arithmetic, sides, budget);
            let play = graph.best_play(start, Goal::Payoff(&payoff), sides.len() > 1, budget).unwrap().ok()?;
            let ends = Run::new(graph, start, play, None, budget).unwrap().ends(budget).unwrap().ok()?;
            Some((ends.value.chance_that(|&state| wins(state)).fraction(), ends.error))
        });
        if let (Some((exact, _)), Some((found, bound))) = (exact, rounded) {
            compared += 1;
            assert_within((exact - found).abs(), bound, seed);
        }
    }
    assert!(compared > 200);
}

fn add_state(chain: &mut MarkovChain, stop: &Chance, moves: &[(u32, Weight)]) {
    chain.add_state(
        stop,
        moves.iter().map(|(target, weight)| (*target, weight)),
        &moves.iter().map(|one| &one.1).sum(),
    );
}

#[test]
fn cycles_of_certain_moves_are_skipped_as_if_played() {
    let budget = &Budget::default();
    for seed in 0..200 {
        let (mut rng, mut chain) = (Rng::with_seed(seed), MarkovChain::default());
        // The first states lead only onwards, by uncertain moves.
        for state in 0..12 {
            let moves =
                (0..if state < 3 { 3 } else { 1 }).map(|_| (rng.u32((state + 1).min(3)..13), rng.u8(1..4).into()));
            add_state(&mut chain, &Chance::NEVER, &moves.collect::<Vec<_>>());
        }
        let (start, limit) = (Table::certain(0), IntDist::uniform(rng.i64(0..20), 30, budget).unwrap());
        let played = chain.play_out(&start, &limit, budget).unwrap();
        assert_eq!(chances(&chain.run(&start, &limit, budget).unwrap()), chances(&played), "seed {seed}");
        // No cycle is longer than 9, so this many rounds change nothing on one.
        let late = |laps: i64| chances(&chain.run(&start, &IntDist::certain(13 + 2520 * laps), budget).unwrap());
        assert_eq!(late(1 << 40), late(0), "seed {seed}");
    }
}

#[test]
fn states_with_equal_rows_are_lumped_without_a_trace() {
    let budget = &Budget::default();
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let rows: Vec<Vec<(u32, Weight)>> =
            (0..3).map(|_| (0..24).map(|to| (to, rng.u8(1..4).into())).collect()).collect();
        let (mut alike, mut distinct) = (MarkovChain::default(), MarkovChain::default());
        for state in 0..22 {
            let (stop, mut row) = (Chance::new(u8::from(state % 11 == 0), 3_u8), rng.choice(&rows).unwrap().clone());
            add_state(&mut alike, &stop, &row);
            // The same moves in another order are not recognised.
            row.rotate_left(state);
            add_state(&mut distinct, &stop, &row);
        }
        let (start, limit) = (Table::new([(1, 1_u8.into()), (2, 2_u8.into())]), IntDist::certain(5));
        let lumps = |chain: &MarkovChain| chain.lumped(&start, super::lump::Keeping::Ends, budget).unwrap().is_some();
        assert!(lumps(&alike) && !lumps(&distinct));
        let answers = |chain: &MarkovChain| {
            let rounds = chain.rounds(&start, Some(&limit), &Weight::ONE, budget).unwrap().0;
            let ends = chances(&chain.settle(&start, budget).unwrap().unwrap());
            (ends, chain.mean_rounds(&start, None, budget).unwrap(), chances(rounds.table(budget).unwrap()))
        };
        assert_eq!(answers(&alike), answers(&distinct), "seed {seed}");
    }
}
