//! The sum of the highest few of many like dice, in closed form.
//!
//! Fix the face of the last die kept, and how many dice beat it. Those are independent rolls of the
//! better faces, the other kept dice show that face, and the dropped ones only count ways.

use std::collections::BTreeMap;

use crate::budget::{Budget, Stop};
use crate::dist::compose::compose;
use crate::dist::large::{length, log2, power, product, reserve_table};
use crate::dist::poly::{Poly, multiply_add};
use crate::dist::{Table, Weight};

/// The total score of the first `kept` of `thrown` dice, in the order of the faces.
pub fn first(weights: &[Weight], scores: &[i64], thrown: u64, kept: u64, budget: &Budget) -> Result<Poly, Stop> {
    let faces: Vec<(i64, &Weight)> = scores.iter().copied().zip(weights).filter(|face| !face.1.is_zero()).collect();
    if let [(score, _)] = faces[..] {
        return Ok(Table::certain(score * kept as i64));
    }
    let mut worse: Weight = weights.iter().sum();
    reserve_table(kept as f64, log2(&worse) * thrown as f64, budget)?;

    let mut better: BTreeMap<i64, Weight> = BTreeMap::new();
    // Partial sums of like length are added first, so that a die of many faces takes no quadratic time.
    let mut sums: Vec<Poly> = Vec::new();
    for (score, weight) in faces {
        worse -= weight;
        let mut ways = ways_by_dice_above(weight, &worse, thrown, kept, budget)?;
        let mut part = if better.is_empty() || kept == 1 {
            Table::new([(score * kept as i64, ways.swap_remove(0))])
        } else {
            budget.spend(20 * better.len())?;
            let lead = Table::new(better.iter().map(|(other, weight)| (other - score, weight.clone())));
            compose(&Table::new((0..).zip(ways)), &lead, &Weight::ONE, budget)?.mapped(|sum| sum + score * kept as i64)
        };
        while let Some(earlier) = sums.pop_if(|earlier| earlier.len() <= 2 * part.len()) {
            part = multiply_add(&earlier, &Weight::ONE, &part, budget)?;
        }
        sums.push(part);
        *better.entry(score).or_default() += weight;
    }
    sums.iter().rev().try_fold(Table::new([]), |sum, part| multiply_add(&sum, &Weight::ONE, part, budget))
}

/// For each number of dice above a face, fewer than are kept: the ways to pick them, times the ways for the
/// others to show that face or worse, with no more of them worse than are dropped.
fn ways_by_dice_above(
    face: &Weight,
    worse: &Weight,
    thrown: u64,
    kept: u64,
    budget: &Budget,
) -> Result<Vec<Weight>, Stop> {
    let (dropped, either) = (thrown - kept, face + worse);
    // `allowed` counts the ways for so many others. One more die spoils those that were at the limit.
    let mut allowed = power(&either, dropped, budget)?;
    let mut spoiled = power(worse, dropped + 1, budget)?;
    let mut ways = Vec::with_capacity(kept as usize);
    for others in dropped + 1..=thrown {
        budget.spend(50 + 8 * length(&allowed))?;
        allowed = product(&allowed, &either, budget)? - &spoiled;
        spoiled = product(&spoiled, face, budget)? * others / (others - dropped);
        ways.push(allowed.clone());
    }
    ways.reverse();
    let mut picks = Weight::ONE;
    for (above, ways) in (0..).zip(&mut ways) {
        *ways = product(ways, &picks, budget)?;
        picks = picks * (thrown - above) / (above + 1);
    }
    Ok(ways)
}
