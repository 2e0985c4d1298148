//! Proven bounds on how far a computed value can be from the true one.

use dashu_base::BitTest;
use dashu_ratio::Relaxed;

use super::{Growth, Roll};
use crate::dist::{Chance, Fraction, Weight};

/// A tail is first cut where at most one roll in this many would go further.
const FIRST_CUT_ODDS: u64 = 1_000_000_000;

/// How deep endless tails are cut. Each level squares the odds of going further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cut(u32);

impl Default for Cut {
    fn default() -> Cut {
        Cut(1)
    }
}

impl Cut {
    /// For a question that may need no table at all.
    pub const SHALLOW: Cut = Cut(0);
    /// Figures that still tie at this cut, 1 in 10^72, are looked at no closer.
    pub const FOR_CLOSE_CALLS: Cut = Cut(4);
    const DEEPEST: Cut = Cut(8);

    pub fn deeper(self) -> Option<Cut> {
        (self < Cut::DEEPEST).then_some(Cut(self.0 + 1))
    }

    /// At most one roll in this many goes past the cut.
    pub fn odds(self) -> Weight {
        self.0.checked_sub(1).map_or(Weight::from(10_u8), |level| Weight::from(FIRST_CUT_ODDS).pow(1 << level))
    }

    pub fn bits(self) -> usize {
        self.odds().bit_len()
    }

    /// The odds in words, for "1 die in …".
    pub fn in_words(self) -> String {
        if self == Cut::default() { "a billion".to_owned() } else { format!("10^{}", (9 << self.0) / 2) }
    }
}

/// What is not known of a value. Doubts add up, as the chances of independent mishaps do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Doubt {
    /// The total variation distance: no chance is further than this from the truth.
    pub distance: f64,
    /// The part of the distance that may change the plain items of a record or list, and not only the rolls in it.
    pub plain_distance: f64,
    /// How far a number can be from the truth. It is infinite where nothing is known.
    pub radius: f64,
    /// The shallowest cut of an endless tail that went into it. Outcomes past it may be missing.
    pub cut: Option<Cut>,
    /// Whether the value's own `Tail`, if it has one, may not tell the whole story.
    pub is_opaque: bool,
    /// Whether a loop in floating point went into it, which exact arithmetic would do better.
    pub is_rounded: bool,
    /// Whether the distance and radius are only estimates, which a deeper cut must bear out.
    pub is_unproven: bool,
    /// Whether a decision may have gone the wrong way. With the chance `distance`, the value can then be anything.
    pub is_undecided: bool,
    /// Whether a number with a radius has come out whole. If not, the radius is that of no whole number.
    pub has_whole_number: bool,
    /// Whether a deeper cut, or exact arithmetic, may settle a decision.
    pub wants_precision: bool,
    /// The logarithm of the factor by which `given` has scaled chances up.
    pub conditioning: f64,
    /// How large the roll that is being asked about can get. It is not passed on.
    pub growth: Option<Growth>,
}

impl Doubt {
    #[inline]
    pub fn is_none(&self) -> bool {
        self.distance == 0.0 && self.radius == 0.0 && !self.is_unproven
    }

    #[inline]
    pub fn add(&mut self, other: &Doubt) {
        if other.is_none() {
            return;
        }
        self.distance += other.distance;
        self.plain_distance += other.plain_distance;
        self.radius += other.radius;
        self.cut = self.cut.into_iter().chain(other.cut).min();
        self.is_opaque |= other.is_opaque;
        self.is_rounded |= other.is_rounded;
        self.is_unproven |= other.is_unproven;
        self.is_undecided |= other.is_undecided;
        self.has_whole_number |= other.has_whole_number;
        self.wants_precision |= other.wants_precision;
        self.conditioning += other.conditioning;
    }

    /// For a roll whose tail was cut with this chance left over.
    pub fn of_cut(cut: Cut, left_over: &Chance) -> Doubt {
        Doubt { distance: size_of_chance(left_over), cut: Some(cut), ..Doubt::default() }
    }

    /// For a roll that floating point has left within this distance of the truth. For a number, `set_radius` follows.
    pub fn of_rounding(distance: f64) -> Doubt {
        Doubt { distance: distance.max(f64::MIN_POSITIVE), is_rounded: true, ..Doubt::default() }
    }

    /// For a value that is rolled up to so many times on average.
    pub fn repeat(&mut self, times: f64) {
        self.distance = scaled(self.distance, times.max(1.0));
    }

    /// For a value that is rescaled after all but this share was thrown away.
    pub fn condition_on(&mut self, share: f64) {
        if self.is_none() {
            return;
        }
        let factor = 1.0 / share;
        self.distance = scaled(self.distance, factor);
        // The true share is at least half the computed one, or else the distance is large anyway.
        self.conditioning += (2.0 * factor).log2();
    }

    /// For a number that is used as a chance.
    pub fn as_chance(&mut self) {
        self.maybe_as_chance();
        self.radius = 0.0;
    }

    /// For a number that may have been used as a chance, as a count or as an outcome.
    pub fn maybe_as_chance(&mut self) {
        self.as_whole();
        self.distance += self.radius;
    }

    /// For a number that may have been used where only a whole one will do, such as a count or a place in a list.
    pub fn as_whole(&mut self) {
        if self.has_whole_number && self.radius >= 0.5 {
            self.lose_radius();
        }
    }

    /// For a number that is within this of the truth, whatever it was computed from.
    pub fn set_radius(&mut self, radius: f64) {
        let Doubt { cut, is_rounded, is_unproven, wants_precision, .. } = *self;
        *self = Doubt { radius, cut, is_opaque: true, is_rounded, is_unproven, wants_precision, ..Doubt::default() };
    }

    /// For a figure that is only known for the dice as they are cut, and is within this of the truth if it settles.
    pub fn set_estimate(&mut self, radius: f64) {
        self.set_radius(radius);
        self.is_unproven = true;
    }

    /// The roll's true mean, if its tail has it and tells all that is in doubt.
    pub fn true_mean<'a>(&self, roll: &'a Roll) -> Option<&'a Fraction> {
        roll.tail().filter(|_| !self.is_opaque)?.mean.as_ref()
    }

    /// Whether `of_mean` and `of_variance` are proven, and not only estimates that leave out what lies past the cut.
    pub fn bounds_moments(&self, roll: &Roll) -> bool {
        self.has_every_outcome(roll) || self.growth.is_some() && self.distance < 0.25
    }

    fn has_every_outcome(&self, roll: &Roll) -> bool {
        self.cut.is_none() || roll.as_chance().is_some() || self.distance == 0.0
    }

    /// How far the true mean can be from that of the roll's table.
    pub fn of_mean(&self, roll: &Roll) -> f64 {
        self.radius + self.of_moment(roll, false)
    }

    /// How far the true variance can be from that of the roll's table.
    pub fn of_variance(&self, roll: &Roll) -> f64 {
        let (reach, mean) = (roll.reach().unwrap_or(f64::INFINITY), self.of_mean(roll));
        self.of_moment(roll, true) + scaled(self.radius + mean, 2.0 * reach + mean)
    }

    /// The two rolls differ only in an event of the chance `distance`, in which each adds what it can.
    fn of_moment(&self, roll: &Roll, is_squared: bool) -> f64 {
        let reach = if roll.as_chance().is_some() { 1.0 } else { roll.reach().unwrap_or(f64::INFINITY) };
        let from_table = scaled(self.distance, if is_squared { reach * reach } else { reach });
        match self.growth {
            _ if self.is_undecided && roll.as_chance().is_none() => f64::INFINITY,
            _ if self.has_every_outcome(roll) => 2.0 * from_table,
            Some(growth) if self.distance < 0.25 => {
                from_table + if is_squared { growth.times(growth) } else { growth }.within(self.distance)
            }
            // As if each further roll added three quarters of what the one before it did.
            _ => 4.0 * from_table,
        }
    }

    /// For a number whose error is used in a way that has no bound.
    pub fn lose_radius(&mut self) {
        if self.radius > 0.0 {
            (self.radius, self.is_undecided) = (f64::INFINITY, true);
        }
    }
}

/// A product of bounds, in which nothing stays nothing and something stays something.
pub fn scaled(bound: f64, factor: f64) -> f64 {
    if bound == 0.0 || factor == 0.0 { 0.0 } else { (bound * factor).max(f64::MIN_POSITIVE) }
}

/// As a float, which is 0 only if the chance is.
pub fn size_of_chance(chance: &Chance) -> f64 {
    let size = Relaxed::from_parts(chance.yes.clone().into(), chance.total.clone()).to_f64().value();
    if chance.is_never() { 0.0 } else { size.max(f64::MIN_POSITIVE) }
}
