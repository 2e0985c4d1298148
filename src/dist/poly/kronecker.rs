//! Kronecker substitution: a product of polynomials as one product of long numbers.

use dashu_base::BitTest;
use dashu_int::{DoubleWord, Word};

use super::Poly;
use super::multiply::Pair;
use crate::budget::{Budget, Stop};
use crate::dist::Weight;
use crate::dist::large::product;
use crate::dist::words::{WORD_BITS, trimmed};

/// The factors, the product, the multiplication's own scratch space and the unpacked weights.
const COPIES: f64 = 5.0;

pub fn multiply(pair: &Pair, budget: &Budget) -> Result<Poly, Stop> {
    let bound = |a: &Poly, b: &Poly| a.weights().iter().map(Weight::bit_len).max().unwrap_or(0) + b.total().bit_len();
    let bits = bound(pair.a, pair.b).min(bound(pair.b, pair.a));
    let places = pair.places_in_product();
    budget.reserve(places as f64 * (COPIES * bits as f64 / 8.0 + size_of::<Weight>() as f64))?;
    let a = pack(pair, pair.a, bits, budget)?;
    let packed = if std::ptr::eq(pair.a, pair.b) {
        product(&a, &a, budget)?
    } else {
        product(&a, &pack(pair, pair.b, bits, budget)?, budget)?
    };
    drop(a);
    Ok(pair.finish(unpack(packed.as_words(), places, bits, budget)?))
}

/// The word in which a place begins, and the bit within it.
fn position(place: usize, bits: usize) -> (usize, usize) {
    let bit = place as u64 * bits as u64;
    ((bit / WORD_BITS as u64) as usize, (bit % WORD_BITS as u64) as usize)
}

fn pack<'a>(pair: &Pair<'a>, poly: &'a Poly, bits: usize, budget: &Budget) -> Result<Weight, Stop> {
    let mut words: Vec<Word> = vec![0; position(pair.places_in(poly), bits).0 + 2];
    for (place, weight) in pair.places(poly) {
        budget.spend(5 + bits / 32)?;
        let (start, shift) = position(place, bits);
        for (index, &word) in (start..).zip(weight.as_words()) {
            let shifted = DoubleWord::from(word) << shift;
            words[index] |= shifted as Word;
            words[index + 1] |= (shifted >> WORD_BITS) as Word;
        }
    }
    Ok(Weight::from_words(trimmed(&words)))
}

fn unpack(words: &[Word], places: usize, bits: usize, budget: &Budget) -> Result<Vec<Weight>, Stop> {
    let word = |index: usize| DoubleWord::from(words.get(index).copied().unwrap_or(0));
    let mut slot: Vec<Word> = vec![0; bits / WORD_BITS + 1];
    let mut weights = Vec::with_capacity(places);
    for place in 0..places {
        budget.spend(20 + bits / 32)?;
        let (start, shift) = position(place, bits);
        for (index, part) in (start..).zip(&mut slot) {
            *part = ((word(index + 1) << WORD_BITS | word(index)) >> shift) as Word;
        }
        slot[bits / WORD_BITS] &= (1 << (bits % WORD_BITS)) - 1;
        weights.push(Weight::from_words(trimmed(&slot)));
    }
    Ok(weights)
}
