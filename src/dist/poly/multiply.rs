//! The product of two polynomials, which is the sum of two rolls.

use dashu_base::{BitTest, Sign};
use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::{Poly, Size, Slots, kronecker, modular};
use crate::budget::{Budget, Stop};
use crate::dist::large::{check_bits, length, product, small_gcd};
use crate::dist::words::{WORD_BITS, add_product, product_cost, subtract_product};
use crate::dist::{Table, Weight};

/// Two polynomials, and where their product falls.
pub struct Pair<'a> {
    pub a: &'a Poly,
    pub b: &'a Poly,
    stride: i64,
    total: Weight,
}

/// Neither may be empty.
pub fn multiply(a: &Poly, b: &Poly, budget: &Budget) -> Result<Poly, Stop> {
    let (a, b) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if b.total().is_one() {
        return Ok(a.mapped(|outcome| outcome + b.least()));
    }
    let pair = Pair::new(a, b, budget)?;
    let (size, other) = (Size::of(a, pair.stride), Size::of(b, pair.stride));
    check_bits(size.bits + other.bits)?;
    if !size.is_dense_with(other) {
        return pair.sparsely(budget);
    }
    let (pairwise, packed, modular) = (size.pairwise_cost(other), size.packed_cost(other), size.modular_cost(other));
    let least = pairwise.min(packed).min(modular);
    if b.len() > 4 {
        let changes = b.weights().windows(2).filter(|two| two[0] != two[1]).count() as f64;
        let edges = changes + 2.0 * (other.span + 1.0 - other.terms) + 4.0;
        if pairwise * edges / other.terms < least {
            return pair.by_runs(budget);
        }
    }
    if pairwise <= least {
        pair.densely(budget)
    } else if packed <= least {
        kronecker::multiply(&pair, budget)
    } else {
        modular::multiply(&[(a, 1), (b, 1)], budget)
    }
}

/// The polynomial times `1 - x`, which has terms only where a run of equal weights begins or ends.
fn runs<'a>(terms: impl Iterator<Item = (usize, &'a Weight)>) -> Vec<(usize, IBig)> {
    let mut edges: Vec<(usize, IBig)> = Vec::new();
    for (place, weight) in terms {
        let ending = edges.pop_if(|edge| edge.0 == place).map_or(IBig::ZERO, |edge| edge.1);
        edges.extend(Some((place, ending + weight)).filter(|edge| !edge.1.is_zero()));
        edges.push((place + 1, -IBig::from(weight.clone())));
    }
    edges
}

impl<'a> Pair<'a> {
    pub fn new(a: &'a Poly, b: &'a Poly, budget: &Budget) -> Result<Pair<'a>, Stop> {
        let stride = small_gcd(a.stride(), b.stride()).max(1);
        Ok(Pair { a, b, stride, total: product(a.total(), b.total(), budget)? })
    }

    /// Each weight with its distance from the least outcome, in strides.
    pub fn places(&self, poly: &'a Poly) -> impl Iterator<Item = (usize, &'a Weight)> + use<'a> {
        let (least, stride) = (poly.least(), self.stride);
        poly.iter().map(move |(outcome, weight)| {
            (if stride == 1 { outcome - least } else { (outcome - least) / stride } as usize, weight)
        })
    }

    pub fn places_in(&self, poly: &Poly) -> usize {
        ((poly.most() - poly.least()) / self.stride) as usize + 1
    }

    pub fn places_in_product(&self) -> usize {
        self.places_in(self.a) + self.places_in(self.b) - 1
    }

    pub fn finish(&self, weights: Vec<Weight>) -> Poly {
        Poly::from_dense(self.a.least() + self.b.least(), self.stride, weights, self.total.clone())
    }

    fn width(&self) -> usize {
        self.total.bit_len().div_ceil(WORD_BITS)
    }

    fn pair_cost(&self) -> usize {
        product_cost(length(self.a.total()), length(self.b.total()))
    }

    pub fn densely(&self, budget: &Budget) -> Result<Poly, Stop> {
        let mut sums = Slots::zeros(self.places_in_product(), self.width(), budget)?;
        let others: Vec<_> = self.places(self.b).map(|(place, weight)| (place, weight.as_words())).collect();
        let cost = self.pair_cost();
        for (place, weight) in self.places(self.a) {
            for (distance, other) in &others {
                budget.spend(cost)?;
                add_product(sums.slot(place + distance), weight.as_words(), other);
            }
        }
        Ok(self.finish(sums.weights(self.places_in_product(), budget)?))
    }

    /// Multiplies by `b * (1 - x)`, then divides by `1 - x`, so that a fair die's width costs nothing.
    pub fn by_runs(&self, budget: &Budget) -> Result<Poly, Stop> {
        let mut sums = Slots::zeros(self.places_in_product() + 1, self.width(), budget)?;
        let (edges, cost) = (runs(self.places(self.b)), self.pair_cost());
        for (place, weight) in self.places(self.a) {
            for (distance, edge) in &edges {
                budget.spend(cost)?;
                match edge.as_sign_words() {
                    (Sign::Positive, edge) => add_product(sums.slot(place + distance), weight.as_words(), edge),
                    (Sign::Negative, edge) => subtract_product(sums.slot(place + distance), weight.as_words(), edge),
                }
            }
        }
        sums.accumulate(budget)?;
        Ok(self.finish(sums.weights(self.places_in_product(), budget)?))
    }

    pub fn sparsely(&self, budget: &Budget) -> Result<Poly, Stop> {
        let mut sums = Slots::zeros(0, self.width(), budget)?;
        let mut indexes = FxHashMap::<i64, usize>::default();
        let cost = 30 + self.pair_cost();
        for (outcome, weight) in self.a.iter() {
            for (other_outcome, other) in self.b.iter() {
                budget.spend(cost)?;
                let next = indexes.len();
                if next == indexes.capacity() {
                    budget.reserve(Slots::bytes(2.0 * next as f64, self.width() + 2))?;
                }
                let index = *indexes.entry(outcome + other_outcome).or_insert(next);
                if index == next {
                    sums.push_zero();
                }
                add_product(sums.slot(index), weight.as_words(), other.as_words());
            }
        }
        let mut order: Vec<(i64, usize)> = indexes.into_iter().collect();
        sort(&mut order, budget)?;
        let weights = order.iter().map(|&(_, index)| sums.weight(index)).collect();
        Ok(Table::from_parts(order.into_iter().map(|(outcome, _)| outcome).collect(), weights, self.total.clone()))
    }
}

/// Sorts in pieces, between which it can be interrupted.
fn sort(items: &mut [(i64, usize)], budget: &Budget) -> Result<(), Stop> {
    budget.spend(20 * items.len())?;
    if items.len() <= 1 << 19 {
        items.sort_unstable();
        return Ok(());
    }
    let (lower, _, upper) = items.select_nth_unstable(items.len() / 2);
    sort(lower, budget)?;
    sort(upper, budget)
}
