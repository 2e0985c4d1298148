//! The big numbers inside the engine, and their conversion from and to num-rational's.

use dashu_base::{Gcd, Sign};
use dashu_int::IBig;
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;

/// A number of ways. It needs no allocation until it outgrows two machine words.
pub type Weight = dashu_int::UBig;

/// An exact number in lowest terms.
pub type Fraction = dashu_ratio::RBig;

pub fn gcd(a: &Weight, b: &Weight) -> Weight {
    if a.is_zero() { b.clone() } else { a.gcd(b) }
}

/// The greatest divisor of all the weights: 0 if there are none.
pub fn common_factor<'a>(weights: impl IntoIterator<Item = &'a Weight>) -> Weight {
    let mut common = Weight::ZERO;
    for weight in weights {
        common = gcd(&common, weight);
        if common.is_one() {
            break;
        }
    }
    common
}

pub fn lcm(a: &Weight, b: &Weight) -> Weight {
    if a == b { a.clone() } else { a / gcd(a, b) * b }
}

pub fn lowest_terms(weight: &Weight, total: &Weight) -> Fraction {
    Fraction::from_parts(weight.clone().into(), total.clone())
}

pub fn to_big_int(weight: &Weight) -> BigInt {
    match weight.as_words() {
        &[word] => word.into(),
        _ => BigUint::from_bytes_le(&weight.to_le_bytes()).into(),
    }
}

pub fn to_rational(fraction: &Fraction) -> BigRational {
    let (sign, size) = fraction.numerator().clone().into_parts();
    let numerator = if sign == Sign::Negative { -to_big_int(&size) } else { to_big_int(&size) };
    BigRational::new_raw(numerator, to_big_int(fraction.denominator()))
}

pub fn from_rational(rational: &BigRational) -> Fraction {
    let convert = |whole: &BigInt| IBig::from_le_bytes(&whole.to_signed_bytes_le());
    Fraction::from_parts_signed(convert(rational.numer()), convert(rational.denom()))
}
