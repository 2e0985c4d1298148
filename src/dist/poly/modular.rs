//! A product of powers, worked out modulo enough primes and put together by the Chinese remainder theorem.
//!
//! After one transform, a power is taken point by point. So a wide die's power costs about as much as one product.

use dashu_base::BitTest;

use super::prime::{Prime, TWOS, Transform};
use super::{Poly, Size, Slots};
use crate::budget::{Budget, Stop};
use crate::dist::Weight;
use crate::dist::large::{length, power, product, small_gcd};
use crate::dist::words::{WORD_BITS, add_product, subtract_product};

/// Points that are worked on between looks at the budget.
const BATCH: usize = 4096;

/// Roughly the nanoseconds taken for a product of this size, of bases of these sizes to these exponents.
pub fn cost(whole: Size, powers: impl Iterator<Item = (Size, u64)>) -> f64 {
    if whole.span >= f64::from(1 << (TWOS - 1)) {
        return f64::INFINITY;
    }
    let (primes, levels) = ((whole.bits / 62.0).floor() + 1.0, (whole.span + 1.0).log2().ceil());
    let points = levels.exp2();
    let forward = powers.map(|(base, times)| {
        points * (levels + 3.0 + 3.0 * (times as f64).log2()) + base.terms * (5.0 + 2.0 * base.words() as f64)
    });
    primes * (8000.0 + forward.sum::<f64>() + points * (levels + 2.0) + whole.span * (12.0 + primes))
}

/// Each exponent is 1 or more, and the `cost` is finite.
pub fn multiply(powers: &[(&Poly, u64)], budget: &Budget) -> Result<Poly, Stop> {
    let stride = powers.iter().fold(0, |stride, (poly, _)| small_gcd(stride, poly.stride())).max(1);
    let (mut least, mut count, mut total) = (0, 1, Weight::ONE);
    for &(poly, times) in powers {
        least += poly.least() * times as i64;
        count += ((poly.most() - poly.least()) / stride) as usize * times as usize;
        total = product(&total, &power(poly.total(), times, budget)?, budget)?;
    }
    let width = total.bit_len().div_ceil(WORD_BITS);
    budget.reserve(Slots::bytes(count as f64, width) + 48.0 * count as f64)?;

    // With a modulus above twice any weight, floats can tell how many times it must be taken off.
    let (mut primes, mut modulus) = (Vec::new(), Weight::ONE);
    for prime in Prime::all() {
        budget.spend(5000)?;
        primes.push(prime);
        modulus *= prime.value;
        if modulus.bit_len() > total.bit_len() + 1 {
            break;
        }
    }
    let (mut sums, mut turns) = (Slots::zeros(count, width, budget)?, vec![0.25; count]);
    for prime in primes {
        let residues = modulo(prime, powers, stride, count.next_power_of_two(), budget)?;
        let others = &modulus / prime.value;
        let excess = prime.times(prime.residue(&others % prime.value), prime.residue(residues.len() as u64));
        let correction = prime.plain(prime.power(excess, prime.value - 2));
        let share = 1.0 / prime.value as f64;
        for (place, turns) in turns.iter_mut().enumerate() {
            budget.spend(10 + width)?;
            let digit = prime.reduced(prime.times(residues[place.wrapping_neg() & (residues.len() - 1)], correction));
            *turns += digit as f64 * share;
            add_product(sums.slot(place), others.as_words(), Weight::from(digit).as_words());
        }
    }
    for (place, turns) in turns.into_iter().enumerate() {
        budget.spend(5 + width)?;
        subtract_product(sums.slot(place), modulus.as_words(), &[turns as _]);
    }
    Ok(Poly::from_dense(least, stride, sums.weights(count, budget)?, total))
}

/// The product modulo one prime, as `Transform::backward` leaves it.
fn modulo(
    prime: Prime,
    powers: &[(&Poly, u64)],
    stride: i64,
    points: usize,
    budget: &Budget,
) -> Result<Vec<u64>, Stop> {
    let transform = Transform::new(prime, points, budget)?;
    let word = prime.power(prime.residue(2), WORD_BITS as u64);
    let first = prime.residue(prime.residue(1));
    let mut whole: Vec<u64> = Vec::new();
    for &(poly, times) in powers {
        let places = std::iter::successors(Some(first), |&place| Some(prime.reduced(prime.times(place, word))));
        let places: Vec<u64> = places.take(length(poly.total())).collect();
        let mut values = vec![0; points];
        for (outcome, weight) in poly.iter() {
            budget.spend(5 + 2 * places.len())?;
            let words = weight.as_words().iter().zip(&places);
            values[((outcome - poly.least()) / stride) as usize] =
                words.fold(0, |sum, (&word, &place)| prime.plus(sum, prime.times(widened(word), place)));
        }
        transform.forward(&mut values, 0)?;
        for batch in values.chunks_mut(BATCH) {
            budget.spend(3 * BATCH * (1 + times.ilog2() as usize))?;
            batch.iter_mut().for_each(|value| *value = prime.power(prime.halved(*value), times));
        }
        values.iter_mut().zip(&whole).for_each(|(value, &earlier)| *value = prime.times(*value, earlier));
        whole = values;
    }
    transform.backward(&mut whole, 0)?;
    Ok(whole)
}

/// A word has 32 bits on some targets.
fn widened(word: impl Into<u64>) -> u64 {
    word.into()
}
