//! One roll that a sum is built from.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash, Hasher};

use dashu_int::IBig;
use rustc_hash::FxBuildHasher;

use super::signed::{Quotient, Signed};
use crate::budget::{Budget, Stop};
use crate::dist::large::{length, log2};
use crate::dist::poly::{Poly, Size};
use crate::dist::words::Tally;
use crate::dist::{Fraction, Table, Weight, lowest_terms};

/// Two or more outcomes, which start at 0 and have no common divisor.
#[derive(Debug)]
pub struct Base {
    /// Nothing for a fair die, which is listed only when it must be.
    listed: Option<Poly>,
    span: i64,
    total: Weight,
    size: Size,
    symmetric: bool,
    fingerprint: u64,
    clusters: OnceCell<Vec<(usize, i64)>>,
    quotient: OnceCell<Quotient>,
    mean: OnceCell<Fraction>,
    variance: OnceCell<Fraction>,
}

impl Base {
    pub fn fair(span: i64) -> Base {
        Base::new(None, span, Weight::from(span as u64 + 1))
    }

    pub fn listed(poly: Poly) -> Base {
        let (span, total) = (poly.most(), poly.total().clone());
        let is_fair = span as u64 + 1 == poly.len() as u64 && total == Weight::from(poly.len());
        Base::new((!is_fair).then_some(poly), span, total)
    }

    fn new(listed: Option<Poly>, span: i64, total: Weight) -> Base {
        let symmetric = listed.as_ref().is_none_or(|poly| {
            poly.iter().zip(poly.iter().rev()).all(|(low, high)| low.0 + high.0 == span && low.1 == high.1)
        });
        let terms = listed.as_ref().map_or(span as f64 + 1.0, |poly| poly.len() as f64);
        Base {
            size: Size { terms, span: span as f64, bits: log2(&total) },
            fingerprint: FxBuildHasher.hash_one((span, &listed)),
            listed,
            span,
            total,
            symmetric,
            clusters: OnceCell::new(),
            quotient: OnceCell::new(),
            mean: OnceCell::new(),
            variance: OnceCell::new(),
        }
    }

    pub fn span(&self) -> i64 {
        self.span
    }

    pub fn total(&self) -> &Weight {
        &self.total
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Bounds for the total of so many rolls.
    pub fn size_of_power(&self, times: u64) -> Size {
        let size = self.size.power(times);
        let Some(poly) = self.listed.as_ref().filter(|_| times > 1 && self.size.span > 4.0 * self.size.terms) else {
            return size;
        };
        // A few far outcomes, such as a jackpot, make only a few far copies of the near ones.
        let bounds = self.clusters.get_or_init(|| clusters(poly.outcomes())).iter().map(|&(count, width)| {
            Size { terms: count as f64, ..self.size }.power(times).terms * (width as f64 * times as f64 + 1.0)
        });
        Size { terms: bounds.fold(size.terms, f64::min), ..size }
    }

    pub fn is_symmetric(&self) -> bool {
        self.symmetric
    }

    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The weight of the least outcome, or of the greatest.
    pub fn end_weight(&self, greatest: bool) -> Weight {
        self.listed
            .as_ref()
            .map_or(Weight::ONE, |poly| poly.weights()[if greatest { poly.len() - 1 } else { 0 }].clone())
    }

    pub fn table(&self, budget: &Budget) -> Result<Poly, Stop> {
        if let Some(poly) = &self.listed {
            return Ok(poly.clone());
        }
        self.size.reserve(budget)?;
        let weights = std::iter::repeat_n(Weight::ONE, self.span as usize + 1).collect();
        Ok(Table::from_parts((0..=self.span).collect(), weights, self.total.clone()))
    }

    /// The same polynomial in as few terms as can be found. Nothing if it is too large to try.
    pub(super) fn quotient(&self) -> Option<&Quotient> {
        if self.listed.as_ref().is_some_and(|poly| poly.len().saturating_mul(length(&self.total).pow(2)) > 200_000) {
            return None;
        }
        Some(self.quotient.get_or_init(|| match &self.listed {
            None => Quotient::fair(self.span + 1),
            Some(poly) => Quotient::shortest(Signed::new(
                poly.iter().map(|(&outcome, weight)| (outcome, IBig::from(weight.clone()))),
            )),
        }))
    }

    pub fn mean(&self) -> &Fraction {
        self.mean.get_or_init(|| match &self.listed {
            Some(poly) if !self.symmetric => lowest_terms(&moment(poly, 1), &self.total),
            _ => Fraction::from_parts(self.span.into(), 2u8.into()),
        })
    }

    pub fn variance(&self) -> &Fraction {
        self.variance.get_or_init(|| match &self.listed {
            Some(poly) => lowest_terms(&(moment(poly, 2) * &self.total - moment(poly, 1).sqr()), &self.total.sqr()),
            None => lowest_terms(&(self.total.sqr() - 1u8), &12u8.into()),
        })
    }
}

/// Ways to cover the outcomes with a few stretches: how many, and the widest.
fn clusters(outcomes: &[i64]) -> Vec<(usize, i64)> {
    let widest_gap = outcomes.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0);
    let gaps = std::iter::successors(Some(widest_gap), |gap| (*gap > 4).then_some(gap / 4));
    let cover = |gap: i64| {
        let stretches = outcomes.chunk_by(|low, high| high - low < gap);
        stretches
            .fold((0, 0), |(count, width), stretch| (count + 1, (stretch[stretch.len() - 1] - stretch[0]).max(width)))
    };
    gaps.map(cover).take_while(|cover| cover.0 <= 64).collect()
}

fn moment(poly: &Poly, order: u32) -> Weight {
    let mut sum = Tally::default();
    for (&outcome, weight) in poly.iter() {
        sum.add_product(Weight::from((outcome as u128).pow(order)).as_words(), weight.as_words());
    }
    sum.weight()
}

impl PartialEq for Base {
    fn eq(&self, other: &Base) -> bool {
        (self.fingerprint, self.span, &self.listed) == (other.fingerprint, other.span, &other.listed)
    }
}

impl Eq for Base {}

impl Hash for Base {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}
