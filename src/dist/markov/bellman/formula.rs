//! The right side of an equation as a row of words, and its value in interval arithmetic.
//!
//! Every operation is monotone, so the lower ends and the upper ends never mix. They share one SIMD register.

use super::Interval;
use crate::dist::markov::Side;
use crate::dist::markov::rounded::{MARGIN, ROUNDING, ROUNDINGS_PER_TERM, power_of_two};

/// Covers products that underflow, and chances that were raised to the least that is stored.
pub(super) const UNDERFLOW: f64 = power_of_two(-300);

/// A place among the values: an earlier operation's result, a number or a state.
pub type Operand = u32;

/// Positive factors, one for each operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Weights(pub(super) u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Sum(Weights),
    Best(Side),
    /// A formula that many equations share, by its number. The operands are its inputs.
    Shared(u32),
}

/// Operations in turn. Each is its kind with the number of its operands, one word of detail, and the operands.
#[derive(Default)]
pub struct Formula(pub(super) Vec<u32>);

const KINDS: u32 = 4;
const SUM: u32 = 0;
const HIGHEST: u32 = 1;
const LOWEST: u32 = 2;
const SHARED: u32 = 3;

impl Formula {
    #[inline]
    pub fn push(&mut self, operation: Operation, operands: &[Operand]) {
        let (kind, detail) = match operation {
            Operation::Sum(Weights(first)) => (SUM, first),
            Operation::Best(Side::Maximiser) => (HIGHEST, 0),
            Operation::Best(Side::Minimiser) => (LOWEST, 0),
            Operation::Shared(number) => (SHARED, number),
        };
        self.0.extend([operands.len() as u32 * KINDS + kind, detail]);
        self.0.extend_from_slice(operands);
    }

    /// The words that an operation on these takes.
    pub(super) fn length_of(operands: &[Operand]) -> usize {
        2 + operands.len()
    }
}

/// Reads back what `Formula::push` wrote.
#[inline(always)]
pub(super) fn operations(mut words: &[u32]) -> impl Iterator<Item = (Operation, &[Operand])> {
    std::iter::from_fn(move || {
        let (&[head, detail], rest) = words.split_first_chunk()?;
        let operands;
        (operands, words) = rest.split_at((head / KINDS) as usize);
        let operation = match head % KINDS {
            SUM => Operation::Sum(Weights(detail)),
            HIGHEST => Operation::Best(Side::Maximiser),
            LOWEST => Operation::Best(Side::Minimiser),
            _ => Operation::Shared(detail),
        };
        Some((operation, operands))
    })
}

/// What formulas refer to, besides their operands.
#[derive(Default)]
pub(super) struct Tables {
    pub weights: Vec<f64>,
    pub shared: Vec<Formula>,
}

impl Tables {
    /// The result of the last operation. Each result is also stored, from `values[first]` on.
    /// A shared formula is worked out in `inner`, where its inputs come first.
    #[inline(always)]
    pub fn evaluate(
        &self,
        words: &[u32],
        first: usize,
        values: &mut [Interval],
        inner: &mut Vec<Interval>,
    ) -> Interval {
        let mut result = [0.0; 2];
        for (place, (operation, operands)) in (first..).zip(operations(words)) {
            result = self.apply(operation, operands, values, inner);
            values[place] = result;
        }
        result
    }

    #[inline(always)]
    pub fn apply(
        &self,
        operation: Operation,
        operands: &[Operand],
        values: &[Interval],
        inner: &mut Vec<Interval>,
    ) -> Interval {
        let inputs = operands.iter().map(|&operand| values[operand as usize]);
        match operation {
            Operation::Sum(Weights(first)) => sum(inputs, &self.weights[first as usize..][..operands.len()]),
            Operation::Best(Side::Maximiser) => inputs.fold([f64::MIN; 2], |best, next| each(best, next, higher)),
            Operation::Best(Side::Minimiser) => inputs.fold([f64::MAX; 2], |best, next| each(best, next, lower)),
            Operation::Shared(number) => self.evaluate_shared(number, operands, values, inner),
        }
    }

    #[inline(never)]
    fn evaluate_shared(
        &self,
        number: u32,
        inputs: &[Operand],
        values: &[Interval],
        inner: &mut Vec<Interval>,
    ) -> Interval {
        let Formula(shared) = &self.shared[number as usize];
        inner.resize(inner.len().max(inputs.len() + shared.len() / 3), [0.0; 2]);
        inner.iter_mut().zip(inputs).for_each(|(place, &input)| *place = values[input as usize]);
        self.evaluate(shared, inputs.len(), inner, &mut Vec::new())
    }
}

/// Unlike `f64::max` and `f64::min`, each of these is one instruction.
#[inline(always)]
pub(super) fn higher(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn lower(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn each(a: Interval, b: Interval, join: impl Fn(f64, f64) -> f64) -> Interval {
    [join(a[0], b[0]), join(a[1], b[1])]
}

#[inline(always)]
pub(super) fn sum(inputs: impl Iterator<Item = Interval>, weights: &[f64]) -> Interval {
    let (mut total, mut size) = ([0.0; 2], [0.0; 2]);
    for (input, weight) in inputs.zip(weights) {
        let term = input.map(|end| weight * end);
        (total, size) = (each(total, term, |a, b| a + b), each(size, term, |a, b| a + b.abs()));
    }
    let share = MARGIN * ROUNDING * (weights.len() as f64 + ROUNDINGS_PER_TERM);
    let slack = each(size.map(|size| share * size + UNDERFLOW), [-1.0, 1.0], |a, b| a * b);
    each(total, slack, |a, b| a + b)
}
