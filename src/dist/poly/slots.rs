//! A row of numbers of one width, in one allocation.

use dashu_int::Word;

use crate::budget::{Budget, Stop};
use crate::dist::Weight;
use crate::dist::words::{add_product, trimmed};

/// Arithmetic in a slot wraps at its width, so a sum may pass below zero on its way to a weight.
pub struct Slots {
    words: Vec<Word>,
    width: usize,
}

impl Slots {
    /// Also reserves room for the weights that will be made of them.
    pub fn zeros(count: usize, width: usize, budget: &Budget) -> Result<Slots, Stop> {
        budget.reserve(Slots::bytes(count as f64, width))?;
        Ok(Slots { words: vec![0; count * width], width })
    }

    pub fn bytes(count: f64, width: usize) -> f64 {
        count * (2 * width * size_of::<Word>() + size_of::<Weight>()) as f64
    }

    pub fn push_zero(&mut self) {
        self.words.resize(self.words.len() + self.width, 0);
    }

    #[inline]
    pub fn slot(&mut self, index: usize) -> &mut [Word] {
        &mut self.words[index * self.width..][..self.width]
    }

    pub fn weight(&self, index: usize) -> Weight {
        Weight::from_words(trimmed(&self.words[index * self.width..][..self.width]))
    }

    /// Replaces each number by the sum of those up to it.
    pub fn accumulate(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut before: &[Word] = &[];
        for slot in self.words.chunks_exact_mut(self.width) {
            budget.spend(5 + self.width)?;
            add_product(slot, before, &[1]);
            before = slot;
        }
        Ok(())
    }

    /// The first `count` numbers.
    pub fn weights(&self, count: usize, budget: &Budget) -> Result<Vec<Weight>, Stop> {
        let mut weights = Vec::with_capacity(count);
        for index in 0..count {
            budget.spend(20 + self.width)?;
            weights.push(self.weight(index));
        }
        Ok(weights)
    }
}
