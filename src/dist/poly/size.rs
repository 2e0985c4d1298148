//! Estimates of room and time, by which methods are chosen and hopeless work is refused.

use super::{Poly, modular};
use crate::budget::{Budget, Stop};
use crate::dist::large::{log2, reserve_table};
use crate::dist::words::{WORD_BITS, product_cost};

/// Upper bounds for a polynomial. They are floats so that they cannot overflow.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub terms: f64,
    /// From the least power to the greatest.
    pub span: f64,
    /// Of the sum of the weights.
    pub bits: f64,
}

impl Size {
    pub const ONE: Size = Size { terms: 1.0, span: 0.0, bits: 0.0 };

    pub fn of(poly: &Poly, stride: i64) -> Size {
        let span = ((poly.most() - poly.least()) / stride) as f64;
        Size { terms: poly.len() as f64, span, bits: log2(poly.total()) }
    }

    pub fn times(self, other: Size) -> Size {
        let span = self.span + other.span;
        Size { terms: (self.terms * other.terms).min(span + 1.0), span, bits: self.bits + other.bits }
    }

    pub fn power(self, exponent: u64) -> Size {
        let (exponent, others) = (exponent as f64, self.terms - 1.0);
        let span = self.span * exponent;
        // No more terms than there are ways to share the exponent out among the base's.
        let (mut terms, mut taken) = (1.0, 1.0);
        while taken <= exponent.min(others) && terms <= span {
            terms = terms * (exponent.max(others) + taken) / taken;
            taken += 1.0;
        }
        Size { terms: terms.min(span + 1.0), span, bits: self.bits * exponent }
    }

    pub fn words(self) -> usize {
        (self.bits / WORD_BITS as f64) as usize + 1
    }

    pub fn reserve(self, budget: &Budget) -> Result<(), Stop> {
        reserve_table(self.terms, self.bits, budget)
    }

    /// Whether a place for every power costs less than looking powers up.
    pub fn is_dense_with(self, other: Size) -> bool {
        self.span + other.span <= 4.0 * self.terms * other.terms
    }

    /// Roughly the nanoseconds taken to multiply term by term.
    pub fn pairwise_cost(self, other: Size) -> f64 {
        let lookup = if self.is_dense_with(other) { 0 } else { 30 };
        self.terms * other.terms * (lookup + product_cost(self.words(), other.words())) as f64
    }

    /// The same for multiplying as two long numbers.
    pub fn packed_cost(self, other: Size) -> f64 {
        let whole = self.times(other);
        let words = (whole.span + 1.0) * (whole.bits + 1.0) / WORD_BITS as f64;
        300.0 + 10.0 * whole.span + words * words.sqrt().min(8.0 * words.max(2.0).log2())
    }

    /// The same for multiplying modulo primes.
    pub fn modular_cost(self, other: Size) -> f64 {
        modular::cost(self.times(other), [(self, 1), (other, 1)].into_iter())
    }

    pub fn product_cost(self, other: Size) -> f64 {
        self.pairwise_cost(other).min(self.packed_cost(other)).min(self.modular_cost(other))
            + 40.0 * self.times(other).terms
    }
}
