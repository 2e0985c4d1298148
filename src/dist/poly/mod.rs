//! Tables of ascending whole numbers as polynomials: outcomes are powers, and weights coefficients.

mod kronecker;
pub mod modular;
mod multiply;
mod prime;
mod size;
mod slots;
#[cfg(test)]
mod tests;

pub use multiply::multiply;
pub use size::Size;
pub use slots::Slots;

use super::large::{length, product, reserve_table, small_gcd};
use super::{Table, Weight};
use crate::budget::{Budget, Stop};

pub type Poly = Table<i64>;

impl Poly {
    pub(super) fn least(&self) -> i64 {
        self.outcomes()[0]
    }

    pub(super) fn most(&self) -> i64 {
        self.outcomes()[self.len() - 1]
    }

    /// The greatest common divisor of the distances between outcomes: 0 if there is just one.
    pub(super) fn stride(&self) -> i64 {
        let mut stride = 0;
        for pair in self.outcomes().windows(2) {
            stride = small_gcd(pair[1] - pair[0], stride);
            if stride == 1 {
                break;
            }
        }
        stride
    }

    pub(super) fn mapped(&self, change: impl Fn(i64) -> i64) -> Poly {
        self.relabel(self.outcomes().iter().map(|&outcome| change(outcome)).collect())
    }

    /// The same, for a change that reverses the order.
    pub(super) fn mirrored(&self, change: impl Fn(i64) -> i64) -> Poly {
        let outcomes = self.outcomes().iter().rev().map(|&outcome| change(outcome)).collect();
        Table::from_parts(outcomes, self.weights().iter().rev().cloned().collect(), self.total().clone())
    }

    /// From the weights of `least`, `least + stride` and so on, of which some may be zero.
    pub(super) fn from_dense(least: i64, stride: i64, mut weights: Vec<Weight>, total: Weight) -> Poly {
        let places = weights.iter().zip(0..).filter(|(weight, _)| !weight.is_zero());
        let outcomes = places.map(|(_, place)| least + place * stride).collect();
        weights.retain(|weight| !weight.is_zero());
        Table::from_parts(outcomes, weights.into(), total)
    }
}

/// `a * factor + b`. Either may be empty.
pub fn multiply_add(a: &Poly, factor: &Weight, b: &Poly, budget: &Budget) -> Result<Poly, Stop> {
    let total = product(a.total(), factor, budget)? + b.total();
    reserve_table(a.len().max(b.len()) as f64, super::large::log2(&total), budget)?;
    let mut terms: (Vec<i64>, Vec<Weight>) = Default::default();
    let mut others = b.iter().peekable();
    let copy = |(&outcome, weight): (&i64, &Weight)| (outcome, weight.clone());
    for (&outcome, weight) in a.iter() {
        budget.spend(30 + length(&total))?;
        terms.extend(std::iter::from_fn(|| others.next_if(|other| *other.0 < outcome)).map(copy));
        let mut sum = product(weight, factor, budget)?;
        if let Some((_, other)) = others.next_if(|other| *other.0 == outcome) {
            sum += other;
        }
        terms.extend([(outcome, sum)]);
    }
    terms.extend(others.map(copy));
    Ok(Table::from_parts(terms.0, terms.1.into(), total))
}
