//! Arithmetic modulo a 62-bit prime in Montgomery's form, and the number-theoretic transform.
//!
//! Residues are reduced lazily: they are below `2p` unless a function says otherwise.

use crate::budget::{Budget, Stop};

/// Every prime is `c * 2^TWOS + 1`, so transforms of up to `2^TWOS` points exist.
pub const TWOS: u32 = 31;
/// A transform of no more points than this stays in the cache, and is done level by level.
const IN_CACHE: usize = if cfg!(test) { 8 } else { 1024 };

#[derive(Clone, Copy)]
pub struct Prime {
    pub value: u64,
    /// Of `value`, modulo `2^64`.
    inverse: u64,
    /// `2^128` modulo `value`.
    square: u64,
}

impl Prime {
    /// Primes just under `2^62`, by Proth's theorem. Modulo each, 3 has no square root.
    pub fn all() -> impl Iterator<Item = Prime> {
        let numbers = (1..1 << TWOS).rev().map(|multiple: u64| (multiple << TWOS) + 1);
        let likely =
            numbers.filter(|value| value % 3 == 2 && [5, 7, 11, 13, 17].iter().all(|small| value % small != 0));
        likely.map(Prime::new).filter(|p| p.plain(p.power(p.residue(3), p.value / 2)) == p.value - 1)
    }

    fn new(value: u64) -> Prime {
        // Newton's iteration. The value is its own inverse in the lowest `TWOS` bits.
        let inverse = (0..2).fold(value, |x: u64, _| x.wrapping_mul(2_u64.wrapping_sub(value.wrapping_mul(x))));
        Prime { value, inverse, square: (u128::MAX % u128::from(value)) as u64 + 1 }
    }

    /// One factor may be any number if the other is below `p`.
    #[inline]
    pub fn times(self, a: u64, b: u64) -> u64 {
        let (low, high) = a.carrying_mul(b, 0);
        high + self.value - low.wrapping_mul(self.inverse).carrying_mul(self.value, 0).1
    }

    #[inline]
    pub fn plus(self, a: u64, b: u64) -> u64 {
        self.halved(a + b)
    }

    /// From below `4p`.
    #[inline]
    pub fn halved(self, a: u64) -> u64 {
        a.min(a.wrapping_sub(2 * self.value))
    }

    /// To below `p`.
    #[inline]
    pub fn reduced(self, a: u64) -> u64 {
        a.min(a.wrapping_sub(self.value))
    }

    /// Into Montgomery's form, and below `p`.
    pub fn residue(self, number: u64) -> u64 {
        self.reduced(self.times(number, self.square))
    }

    /// Out of Montgomery's form, and below `p`.
    pub fn plain(self, a: u64) -> u64 {
        self.reduced(self.times(a, 1))
    }

    /// The exponent is 1 or more.
    #[inline]
    pub fn power(self, base: u64, exponent: u64) -> u64 {
        (0..exponent.ilog2()).rev().fold(base, |power, bit| {
            let squared = self.times(power, power);
            if exponent >> bit & 1 == 1 { self.times(squared, base) } else { squared }
        })
    }
}

pub struct Transform<'a> {
    prime: Prime,
    /// The root of unity for each block, in bit-reversed order and below `p`.
    roots: Vec<u64>,
    budget: &'a Budget,
}

impl<'a> Transform<'a> {
    /// `points` is a power of two.
    pub fn new(prime: Prime, points: usize, budget: &'a Budget) -> Result<Transform<'a>, Stop> {
        let mut roots = Vec::with_capacity(points / 2);
        roots.push(prime.residue(1));
        while roots.len() < points / 2 {
            budget.spend(200 + 2 * roots.len())?;
            let root = prime.power(prime.residue(3), (prime.value - 1) / (4 * roots.len() as u64));
            for block in 0..roots.len() {
                roots.push(prime.reduced(prime.times(roots[block], root)));
            }
        }
        Ok(Transform { prime, roots, budget })
    }

    /// From coefficients to values, which are below `4p` and in bit-reversed order. The whole is block 0.
    pub fn forward(&self, points: &mut [u64], block: usize) -> Result<(), Stop> {
        let (prime, length) = (self.prime, points.len());
        let butterfly = |x: &mut u64, y: &mut u64, root: u64| {
            let (kept, turned) = (prime.halved(*x), prime.times(*y, root));
            (*x, *y) = (kept + turned, kept + 2 * prime.value - turned);
        };
        if length <= IN_CACHE {
            return (0..length.ilog2()).try_for_each(|depth| self.level(points, block, depth, butterfly));
        }
        self.level(points, block, 0, butterfly)?;
        points.chunks_mut(length / 2).zip(2 * block..).try_for_each(|(half, block)| self.forward(half, block))
    }

    /// The transpose of `forward`. It gives back the coefficients times their number, with `x^-1` for `x`.
    pub fn backward(&self, points: &mut [u64], block: usize) -> Result<(), Stop> {
        let (prime, length) = (self.prime, points.len());
        let butterfly = |x: &mut u64, y: &mut u64, root: u64| {
            (*x, *y) = (prime.plus(*x, *y), prime.times(*x + 2 * prime.value - *y, root));
        };
        if length <= IN_CACHE {
            return (0..length.ilog2()).rev().try_for_each(|depth| self.level(points, block, depth, butterfly));
        }
        points.chunks_mut(length / 2).zip(2 * block..).try_for_each(|(half, block)| self.backward(half, block))?;
        self.level(points, block, 0, butterfly)
    }

    /// Pairs the halves of each part that a block has at some depth.
    #[inline]
    fn level(
        &self,
        points: &mut [u64],
        block: usize,
        depth: u32,
        butterfly: impl Fn(&mut u64, &mut u64, u64),
    ) -> Result<(), Stop> {
        let length = points.len() >> depth;
        for (part, &root) in points.chunks_exact_mut(length).zip(&self.roots[block << depth..]) {
            let (lower, upper) = part.split_at_mut(length / 2);
            lower.iter_mut().zip(upper).for_each(|(x, y)| butterfly(x, y, root));
        }
        self.budget.spend(points.len())
    }
}
