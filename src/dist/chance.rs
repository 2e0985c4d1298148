//! The chance of one event.

use super::{Fraction, Weight, lowest_terms};

/// `yes` ways out of `total`. It is not kept in lowest terms, so `==` compares the form, not the value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chance {
    pub yes: Weight,
    pub total: Weight,
}

impl Chance {
    pub const ALWAYS: Chance = Chance { yes: Weight::ONE, total: Weight::ONE };
    pub const NEVER: Chance = Chance { yes: Weight::ZERO, total: Weight::ONE };

    pub fn new(yes: impl Into<Weight>, total: impl Into<Weight>) -> Chance {
        Chance { yes: yes.into(), total: total.into() }
    }

    /// Nothing if the number is outside 0 to 1.
    pub fn from_fraction(fraction: &Fraction) -> Option<Chance> {
        let yes = Weight::try_from(fraction.numerator().clone()).ok()?;
        (&yes <= fraction.denominator()).then(|| Chance { yes, total: fraction.denominator().clone() })
    }

    pub fn fraction(&self) -> Fraction {
        lowest_terms(&self.yes, &self.total)
    }

    pub fn no(&self) -> Weight {
        &self.total - &self.yes
    }

    pub fn is_always(&self) -> bool {
        self.yes == self.total
    }

    pub fn is_never(&self) -> bool {
        self.yes.is_zero()
    }

    pub fn not(&self) -> Chance {
        Chance { yes: self.no(), total: self.total.clone() }
    }

    /// Both of two independent events.
    pub fn and(&self, other: &Chance) -> Chance {
        Chance { yes: &self.yes * &other.yes, total: &self.total * &other.total }
    }

    /// Either of two independent events.
    pub fn or(&self, other: &Chance) -> Chance {
        self.not().and(&other.not()).not()
    }
}
