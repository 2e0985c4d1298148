//! Arithmetic on numbers so large that one operation must be bounded, or be open to interruption.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{DoubleWord, IBig};

use super::words::{WORD_BITS, product_cost};
use super::{Weight, gcd};
use crate::budget::{Budget, MAX_NUMBER_BITS, Stop};

/// The longest product, in words, that is left to one call of dashu.
const PRODUCT_AT_ONCE: usize = if cfg!(test) { 1 << 9 } else { 1 << 19 };
/// The same for a greatest common divisor, which takes quadratic time.
const GCD_AT_ONCE: usize = if cfg!(test) { 1 << 3 } else { 1 << 12 };

#[inline]
pub fn length(weight: &Weight) -> usize {
    weight.as_words().len()
}

#[inline]
pub fn log2(weight: &Weight) -> f64 {
    match weight.as_words() {
        [] => 0.0,
        [only] => (*only as f64).log2(),
        [rest @ .., next, top] => {
            (*top as f64 * (WORD_BITS as f64).exp2() + *next as f64).log2() + (rest.len() * WORD_BITS) as f64
        }
    }
}

pub fn check_bits(bits: f64) -> Result<(), Stop> {
    if bits > MAX_NUMBER_BITS as f64 { Err(Stop::NumberTooLarge) } else { Ok(()) }
}

/// Refuses a table of `count` weights of `bits` bits, if it would not fit.
pub fn reserve_table(count: f64, bits: f64, budget: &Budget) -> Result<(), Stop> {
    budget.reserve(count * ((size_of::<i64>() + size_of::<Weight>()) as f64 + bits / 8.0))?;
    check_bits(bits)
}

/// The one multiplication for numbers of any size.
#[inline]
pub fn product(a: &Weight, b: &Weight, budget: &Budget) -> Result<Weight, Stop> {
    match (a.as_words(), b.as_words()) {
        (&[a], &[b]) => Ok(Weight::from_dword(DoubleWord::from(a) * DoubleWord::from(b))),
        _ => long_product(a, b, budget),
    }
}

fn long_product(a: &Weight, b: &Weight, budget: &Budget) -> Result<Weight, Stop> {
    let (short, long) = if length(a) < length(b) { (a, b) } else { (b, a) };
    let cost = product_cost(length(a), length(b));
    if length(a) + length(b) <= PRODUCT_AT_ONCE || length(short) <= 16 {
        budget.spend(cost)?;
        return Ok(if std::ptr::eq(a, b) { a.sqr() } else { a * b });
    }
    let half = length(long) / 2 * WORD_BITS;
    let (low, high) = long.clone().split_bits(half);
    if short.bit_len() <= half + half / 4 {
        return Ok((product(&high, short, budget)? << half) + product(&low, short, budget)?);
    }
    // Karatsuba's step.
    let (other_low, other_high) = short.clone().split_bits(half);
    let (bottom, top) = (product(&low, &other_low, budget)?, product(&high, &other_high, budget)?);
    let middle = product(&(low + high), &(other_low + other_high), budget)? - &bottom - &top;
    Ok((((top << half) + middle) << half) + bottom)
}

pub fn power(base: &Weight, exponent: u64, budget: &Budget) -> Result<Weight, Stop> {
    if exponent == 0 || base.is_one() {
        return Ok(Weight::ONE);
    }
    if base.is_zero() {
        return Ok(Weight::ZERO);
    }
    let bits = log2(base) * exponent as f64;
    check_bits(bits)?;
    let half = bits as usize / WORD_BITS / 2;
    budget.spend(product_cost(half, half))?;
    Ok(base.pow(exponent as usize))
}

/// The ways to choose `chosen` things out of `all`.
pub fn choose(all: u64, chosen: u64, budget: &Budget) -> Result<Weight, Stop> {
    let Some(left) = all.checked_sub(chosen) else { return Ok(Weight::ZERO) };
    let fewer = chosen.min(left);
    check_bits(fewer as f64 * (all as f64 / fewer.max(1) as f64).log2())?;
    (0..fewer).try_fold(Weight::ONE, |ways, taken| {
        budget.spend(20 + 4 * length(&ways))?;
        Ok(ways * (all - taken) / (taken + 1))
    })
}

pub fn common_divisor(a: &Weight, b: &Weight, budget: &Budget) -> Result<Weight, Stop> {
    let (small, large) = if a < b { (a, b) } else { (b, a) };
    if length(small) <= GCD_AT_ONCE {
        budget.spend(50 + length(small) * length(large))?;
        return Ok(gcd(a, b));
    }
    let (mut small, mut large) = (small.clone(), large.clone());
    while length(&small) > GCD_AT_ONCE {
        budget.spend(10 * length(&large))?;
        (large, small) = lehmer_step(&large, &small);
    }
    Ok(gcd(&large, &small))
}

/// A smaller pair with the same common divisor, found by running Euclid's algorithm on the leading bits.
fn lehmer_step(large: &Weight, small: &Weight) -> (Weight, Weight) {
    let leading = |number: &Weight| i128::try_from(number >> (large.bit_len() - 126)).unwrap_or(0);
    let (mut upper, mut lower) = ((leading(large), 1, 0), (leading(small), 0, 1));
    while lower.0 >> 66 != 0 {
        let quotient = upper.0 / lower.0;
        (upper, lower) = (lower, (upper.0 % lower.0, upper.1 - quotient * lower.1, upper.2 - quotient * lower.2));
    }
    let combine = |(_, x, y): (i128, i128, i128)| (IBig::from(x) * large + IBig::from(y) * small).unsigned_abs();
    let (a, b) = (combine(upper), combine(lower));
    match (upper.2, a < b) {
        (0, _) => (small.clone(), large % small),
        (_, true) => (b, a),
        (_, false) => (a, b),
    }
}

/// The greatest divisor of `start` and all the weights.
pub fn divisor_of_all<'a>(
    start: &Weight,
    weights: impl IntoIterator<Item = &'a Weight>,
    budget: &Budget,
) -> Result<Weight, Stop> {
    let mut divisor = start.clone();
    for weight in weights {
        if divisor.is_one() {
            break;
        }
        divisor = common_divisor(&divisor, weight, budget)?;
    }
    Ok(divisor)
}

pub fn small_gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.abs()
}
