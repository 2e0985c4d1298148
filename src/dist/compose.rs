//! One polynomial inside another: a rolled number of rolls.

use rustc_hash::FxHashMap;

use super::factor::raise;
use super::large::{log2, power, product, reserve_table};
use super::poly::{Poly, multiply, multiply_add};
use super::{Table, Weight};
use crate::budget::{Budget, Stop};

/// Up to this many counts times inner terms, Horner's rule beats halving.
const HORNER_UP_TO: usize = if cfg!(test) { 12 } else { 60 };

/// The sum of `weight * inner^count * filler^(greatest count - count)` over the counts, which are not negative.
pub fn compose(counts: &Poly, inner: &Poly, filler: &Weight, budget: &Budget) -> Result<Poly, Stop> {
    let greatest = counts.most() as f64;
    let bits = log2(inner.total()).max(log2(filler)) * greatest + log2(counts.total());
    reserve_table((inner.len() - 1) as f64 * greatest + 1.0, bits, budget)?;

    let mut composer = Composer { inner, filler, powers: FxHashMap::default(), budget };
    let above_least = composer.above_least(counts.outcomes(), counts.weights())?;
    composer.times_power(&above_least, counts.least())
}

struct Composer<'a> {
    inner: &'a Poly,
    filler: &'a Weight,
    powers: FxHashMap<i64, Poly>,
    budget: &'a Budget,
}

impl Composer<'_> {
    fn times_power(&mut self, poly: &Poly, exponent: i64) -> Result<Poly, Stop> {
        if !self.powers.contains_key(&exponent) {
            self.powers.insert(exponent, raise(self.inner, exponent as u64, self.budget)?);
        }
        multiply(poly, &self.powers[&exponent], self.budget)
    }

    /// The sum with the least count taken off every count.
    fn above_least(&mut self, counts: &[i64], weights: &[Weight]) -> Result<Poly, Stop> {
        if counts.len() == 1 || counts.len() * self.inner.len() <= HORNER_UP_TO {
            return self.by_horner(counts, weights);
        }
        let middle = counts.len() / 2;
        let lower = self.above_least(&counts[..middle], &weights[..middle])?;
        let upper = self.above_least(&counts[middle..], &weights[middle..])?;
        let upper = self.times_power(&upper, counts[middle] - counts[0])?;
        let filling = power(self.filler, (counts[counts.len() - 1] - counts[middle - 1]) as u64, self.budget)?;
        multiply_add(&lower, &filling, &upper, self.budget)
    }

    fn by_horner(&mut self, counts: &[i64], weights: &[Weight]) -> Result<Poly, Stop> {
        let constant = |weight: &Weight| Table::new([(0, weight.clone())]);
        let mut sum = constant(&weights[weights.len() - 1]);
        let mut filling = Weight::ONE;
        for (pair, weight) in counts.windows(2).zip(weights).rev() {
            let gap = pair[1] - pair[0];
            filling = product(&filling, &power(self.filler, gap as u64, self.budget)?, self.budget)?;
            sum = multiply_add(&constant(weight), &filling, &self.times_power(&sum, gap)?, self.budget)?;
        }
        Ok(sum)
    }
}
