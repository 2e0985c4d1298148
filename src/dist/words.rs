//! Multiplying and adding in place, which spares the inner loops an allocation for each product.

use dashu_int::{DoubleWord, Word};

use super::Weight;

pub const WORD_BITS: usize = Word::BITS as usize;
/// From this many words in both factors, dashu's own multiplication is the faster.
const LONG: usize = 24;

/// Roughly the nanoseconds taken to multiply numbers of so many words.
#[inline]
pub fn product_cost(a: usize, b: usize) -> usize {
    let (short, long) = (a.min(b), a.max(b));
    long.saturating_mul(if short <= LONG { short } else { (5 * short.isqrt()).min(300) }).saturating_add(5)
}

/// Adds `a * b`, wrapping at the length of `sum`.
#[inline]
pub fn add_product(sum: &mut [Word], a: &[Word], b: &[Word]) {
    for_each_row(sum, a, b, add_row);
}

/// Subtracts `a * b`, wrapping at the length of `sum`.
#[inline]
pub fn subtract_product(sum: &mut [Word], a: &[Word], b: &[Word]) {
    for_each_row(sum, a, b, subtract_row);
}

#[inline]
fn for_each_row(sum: &mut [Word], a: &[Word], b: &[Word], row: impl Fn(&mut [Word], &[Word], Word)) {
    if let &[factor] = b {
        return row(sum, a, factor);
    }
    for_many_rows(sum, a, b, row);
}

fn for_many_rows(sum: &mut [Word], a: &[Word], b: &[Word], row: impl Fn(&mut [Word], &[Word], Word)) {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    if short.len() > LONG {
        return row(sum, (Weight::from_words(a) * Weight::from_words(b)).as_words(), 1);
    }
    for (place, &factor) in short.iter().enumerate().take(sum.len()) {
        row(&mut sum[place..], long, factor);
    }
}

/// As `carrying_mul_add`, but the carry comes in last, so that the next word waits for less.
#[inline(always)]
fn multiply_add(word: Word, factor: Word, more: Word, carry: Word) -> (Word, Word) {
    let (low, high) = word.carrying_mul(factor, more);
    let (low, overflowed) = low.overflowing_add(carry);
    (low, high + Word::from(overflowed))
}

#[inline]
fn add_row(sum: &mut [Word], words: &[Word], factor: Word) {
    let (low, high) = sum.split_at_mut(words.len().min(sum.len()));
    let mut carry: Word = 0;
    for (place, &word) in low.iter_mut().zip(words) {
        (*place, carry) = multiply_add(word, factor, *place, carry);
    }
    for place in high {
        let overflowed;
        (*place, overflowed) = place.overflowing_add(carry);
        if !overflowed {
            break;
        }
        carry = 1;
    }
}

#[inline]
fn subtract_row(sum: &mut [Word], words: &[Word], factor: Word) {
    let (low, high) = sum.split_at_mut(words.len().min(sum.len()));
    let mut borrow: Word = 0;
    for (place, &word) in low.iter_mut().zip(words) {
        // The complement of a difference is a sum.
        let complement;
        (complement, borrow) = multiply_add(word, factor, !*place, borrow);
        *place = !complement;
    }
    for place in high {
        let overflowed;
        (*place, overflowed) = place.overflowing_sub(borrow);
        if !overflowed {
            break;
        }
        borrow = 1;
    }
}

/// Divides by a word that is known to leave no remainder, which takes only multiplications.
pub fn divide_exactly(words: &mut [Word], divisor: Word) {
    let twos = divisor.trailing_zeros();
    let odd = divisor >> twos;
    // Newton's iteration doubles the correct bits of the inverse, from five.
    let mut inverse = odd.wrapping_mul(3) ^ 2;
    for _ in 0..4 {
        inverse = inverse.wrapping_mul((2 as Word).wrapping_sub(odd.wrapping_mul(inverse)));
    }
    let mut borrow: Word = 0;
    for place in 0..words.len() {
        let above = words.get(place + 1).copied().unwrap_or(0);
        let shifted = ((DoubleWord::from(above) << WORD_BITS | DoubleWord::from(words[place])) >> twos) as Word;
        let (rest, overflowed) = shifted.overflowing_sub(borrow);
        words[place] = rest.wrapping_mul(inverse);
        borrow = words[place].carrying_mul(odd, 0).1 + Word::from(overflowed);
    }
}

pub fn trimmed(words: &[Word]) -> &[Word] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)]
}

/// A sum of products that grows as it must, and keeps its room when it is cleared.
#[derive(Clone, Default)]
pub struct Tally(Vec<Word>);

impl Tally {
    #[inline]
    pub fn add_product(&mut self, a: &[Word], b: &[Word]) {
        // One spare word holds the carries of more additions than can ever be made.
        let room = a.len() + b.len() + 64 / WORD_BITS;
        if self.0.len() < room {
            self.0.resize(room, 0);
        }
        add_product(&mut self.0, a, b);
    }

    /// Whether nothing has been added since it was cleared.
    pub fn is_untouched(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn words(&self) -> &[Word] {
        trimmed(&self.0)
    }

    pub fn weight(&self) -> Weight {
        Weight::from_words(self.words())
    }
}
