//! Lowest terms without Euclid's algorithm. A total of dice is a product of small primes, which can be stripped.

use std::cell::RefCell;

use dashu_int::Word;

use super::large::length;
use super::{Weight, gcd};

/// Primes below this are looked for.
const SMALL: Word = 1000;
/// Euclid is as quick for a total of no more words than this.
const SHORT: usize = 3;

#[derive(Default)]
struct Factored {
    total: Weight,
    primes: Vec<(Word, usize)>,
    rest: Weight,
}

thread_local! {
    /// The rows of a table come one after another, all over the same total.
    static LAST: RefCell<Factored> = RefCell::default();
}

impl Factored {
    fn new(total: &Weight) -> Factored {
        let (mut primes, mut rest) = (Vec::new(), total.clone());
        for divisor in 2..SMALL {
            if rest.is_one() {
                break;
            }
            if &rest % divisor == 0 {
                primes.push((divisor, rest.remove_word(divisor).unwrap_or(0)));
            }
        }
        Factored { total: total.clone(), primes, rest }
    }

    fn common_with(&self, weight: &Weight) -> Weight {
        let shared = |&(prime, times): &(Word, usize)| {
            Weight::from(prime).pow(weight.clone().remove_word(prime).map_or(times, |own| own.min(times)))
        };
        let of_rest = if self.rest.is_one() { Weight::ONE } else { gcd(weight, &self.rest) };
        self.primes.iter().map(shared).product::<Weight>() * of_rest
    }
}

/// The numerator and denominator of `weight / total`. For large numbers this is many times faster than
/// `lowest_terms`, as a `Fraction` cannot be made without running Euclid's algorithm.
pub fn reduced(weight: &Weight, total: &Weight) -> (Weight, Weight) {
    let common = if length(total) <= SHORT {
        gcd(weight, total)
    } else {
        LAST.with_borrow_mut(|last| {
            if last.total != *total {
                *last = Factored::new(total);
            }
            last.common_with(weight)
        })
    };
    (weight / &common, total / common)
}
