//! Exact numbers that stay in a machine word for as long as they fit.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use dashu_base::{BitTest, UnsignedAbs};

use super::{Result, codes};
use crate::budget::{MAX_NUMBER_BITS, Stop};
use crate::diagnostic::Problem;
use crate::dist::Fraction;

/// A whole number that fits an `i64` is always `Small`, so equal numbers have equal forms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Small(i64),
    Other(Rc<Fraction>),
}

use Number::{Other, Small};

impl From<Fraction> for Number {
    fn from(fraction: Fraction) -> Number {
        match i64::try_from(fraction.numerator()) {
            Ok(small) if fraction.is_int() => Small(small),
            _ => Other(Rc::new(fraction)),
        }
    }
}

impl Number {
    pub const ZERO: Number = Small(0);
    pub const ONE: Number = Small(1);

    pub fn fraction(&self) -> Cow<'_, Fraction> {
        match self {
            Small(small) => Cow::Owned(Fraction::from(*small)),
            Other(fraction) => Cow::Borrowed(fraction),
        }
    }

    /// The size of the longer of its numerator and denominator.
    pub fn bits(&self) -> usize {
        match self {
            Small(small) => (u64::BITS - small.unsigned_abs().leading_zeros()) as usize,
            Other(fraction) => fraction.numerator().bit_len().max(fraction.denominator().bit_len()),
        }
    }

    pub fn is_whole(&self) -> bool {
        match self {
            Small(_) => true,
            Other(fraction) => fraction.is_int(),
        }
    }

    pub fn is_negative(&self) -> bool {
        *self < Number::ZERO
    }

    pub fn is_strictly_between_zero_and_one(&self) -> bool {
        Number::ZERO < *self && *self < Number::ONE
    }

    /// The nearest `i64` at or below it, or the end of that type's range.
    pub fn floor_clamped(&self) -> i64 {
        match self.floor() {
            Small(small) => small,
            large if large.is_negative() => i64::MIN,
            _ => i64::MAX,
        }
    }

    #[inline]
    fn combine(
        &self,
        other: &Number,
        small: impl FnOnce(i64, i64) -> Option<i64>,
        exact: impl FnOnce(&Fraction, &Fraction) -> Fraction,
    ) -> Result<Number> {
        if let (Small(a), Small(b)) = (self, other)
            && let Some(result) = small(*a, *b)
        {
            return Ok(Small(result));
        }
        Number::from(exact(&self.fraction(), &other.fraction())).within_limit()
    }

    pub fn within_limit(self) -> Result<Number> {
        if self.bits() > MAX_NUMBER_BITS { Err(Stop::NumberTooLarge.into()) } else { Ok(self) }
    }

    #[inline]
    pub fn plus(&self, other: &Number) -> Result<Number> {
        self.combine(other, i64::checked_add, |a, b| a + b)
    }

    #[inline]
    pub fn minus(&self, other: &Number) -> Result<Number> {
        self.combine(other, i64::checked_sub, |a, b| a - b)
    }

    #[inline]
    pub fn times(&self, other: &Number) -> Result<Number> {
        self.combine(other, i64::checked_mul, |a, b| a * b)
    }

    pub fn over(&self, divisor: &Number) -> Result<Number> {
        divisor.check_divisor()?;
        self.combine(divisor, |a, b| (a.checked_rem(b)? == 0).then(|| a / b), |a, b| a / b)
    }

    pub fn floor_over(&self, divisor: &Number) -> Result<Number> {
        divisor.check_divisor()?;
        self.combine(divisor, |a, b| (b > 0).then(|| a.div_euclid(b)), |a, b| (a / b).floor().into())
    }

    /// The remainder, with the sign of the divisor.
    pub fn modulo(&self, divisor: &Number) -> Result<Number> {
        self.minus(&self.floor_over(divisor)?.times(divisor)?)
    }

    fn check_divisor(&self) -> Result<()> {
        if *self == Number::ZERO {
            return Err(Problem::unplaced(codes::DIVISION_BY_ZERO, "this can divide by 0"));
        }
        Ok(())
    }

    pub fn power(&self, exponent: &Number) -> Result<Number> {
        if !exponent.is_whole() {
            let message = format!("a power must be a whole number to stay exact, and {exponent} is not");
            return Err(Problem::unplaced(codes::IMPOSSIBLE_VALUE, message));
        }
        let base = if exponent.is_negative() { Number::ONE.over(self)? } else { self.clone() };
        let times = exponent.fraction().numerator().unsigned_abs();
        match base {
            _ if times.is_zero() => return Ok(Number::ONE),
            Small(-1) if !times.bit(0) => return Ok(Number::ONE),
            Small(-1..=1) => return Ok(base),
            _ => {}
        }
        match usize::try_from(&times) {
            Ok(times) if times.saturating_mul(base.bits().max(2) - 1) <= MAX_NUMBER_BITS => {
                Number::from(base.fraction().pow(times as isize)).within_limit()
            }
            _ => Err(Stop::NumberTooLarge.into()),
        }
    }

    pub fn negated(&self) -> Number {
        match self {
            Small(small) if *small != i64::MIN => Small(-small),
            _ => (-self.fraction().into_owned()).into(),
        }
    }

    pub fn abs(&self) -> Number {
        if self.is_negative() { self.negated() } else { self.clone() }
    }

    fn to_whole(&self, rounding: fn(&Fraction) -> dashu_int::IBig) -> Number {
        match self {
            Small(_) => self.clone(),
            Other(fraction) => Fraction::from(rounding(fraction)).into(),
        }
    }

    pub fn floor(&self) -> Number {
        self.to_whole(Fraction::floor)
    }

    pub fn ceil(&self) -> Number {
        self.to_whole(Fraction::ceil)
    }

    /// Halves go away from zero.
    pub fn round(&self) -> Number {
        self.to_whole(Fraction::round)
    }

    pub fn trunc(&self) -> Number {
        self.to_whole(Fraction::trunc)
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Number) -> Ordering {
        match (self, other) {
            (Small(a), Small(b)) => a.cmp(b),
            _ => self.fraction().cmp(&other.fraction()),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fraction().fmt(f)
    }
}
