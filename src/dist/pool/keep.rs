//! The sum of the highest few of many like dice, in closed form.
//!
//! Fix the face of the last die kept, and how many dice beat it. Those are independent rolls of the
//! better faces, the other kept dice show that face, and the dropped ones only count ways.

use std::collections::BTreeMap;

use crate::budget::{Budget, Stop};
use crate::dist::compose::compose;
use crate::dist::large::{length, log2, power, product, reserve_table};
use crate::dist::poly::{Poly, Slots, multiply_add};
use crate::dist::words::{add_product, product_cost, subtract_product};
use crate::dist::{Table, Weight};

/// The total score of the first `kept` of `thrown` dice, in the order of the faces.
pub fn first(weights: &[Weight], scores: &[i64], thrown: u64, kept: u64, budget: &Budget) -> Result<Poly, Stop> {
    let faces: Vec<(i64, &Weight)> = scores.iter().copied().zip(weights).filter(|face| !face.1.is_zero()).collect();
    if let [(score, _)] = faces[..] {
        return Ok(Table::certain(score * kept as i64));
    }
    let mut worse: Weight = weights.iter().sum();
    reserve_table(kept as f64, log2(&worse) * thrown as f64, budget)?;

    let step = faces[1].0 - faces[0].0;
    if step != 0 && faces.windows(2).all(|pair| pair[1].0 - pair[0].0 == step && pair[0].1 == pair[1].1) {
        let (steps, best) = (steps_down(faces.len(), thrown, kept as usize, budget)?, faces[0].0 * kept as i64);
        let total = |count: i64| best + count * step;
        return Ok(if step > 0 { steps.mapped(total) } else { steps.mirrored(total) });
    }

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

/// For fair dice: how far the kept dice are below the first face, in all.
///
/// The faces above face `i` are `(1 - x^i) / (1 - x)`. The powers of the top are binomial, and all faces share the
/// divisions by `1 - x`, each of which is one pass of running totals.
fn steps_down(faces: usize, thrown: u64, kept: usize, budget: &Budget) -> Result<Poly, Stop> {
    let total = power(&faces.into(), thrown, budget)?;
    reserve_table(3.0 * faces as f64 * kept as f64, log2(&total), budget)?;
    let ways =
        (0..faces).rev().map(|worse| ways_by_dice_above(&Weight::ONE, &worse.into(), thrown, kept as u64, budget));
    let ways: Vec<Vec<Weight>> = ways.collect::<Result<_, _>>()?;
    let count = kept * (faces - 1) + 1;
    let mut sums = Slots::zeros(count, length(&total), budget)?;
    for above in (0..kept).rev() {
        let mut binomial = Weight::ONE;
        for taken in 0..=above {
            let change = if taken % 2 == 0 { add_product } else { subtract_product };
            for (face, ways) in ways.iter().enumerate() {
                budget.spend(product_cost(length(&total), length(&binomial)))?;
                change(sums.slot(face * (kept - above + taken)), ways[above].as_words(), binomial.as_words());
            }
            binomial = binomial * (above - taken) / (taken + 1);
        }
        if above > 0 {
            sums.accumulate(budget)?;
        }
    }
    Ok(Poly::from_dense(0, 1, sums.weights(count, budget)?, total))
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
