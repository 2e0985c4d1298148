use dashu_int::Word;

use super::{added, any_weight, for_seeds, merged, odds};
use crate::dist::large::{common_divisor, product};
use crate::dist::words::{Tally, add_product, divide_exactly, subtract_product};
use crate::dist::{Mixer, Weight, gcd, lowest_terms, reduced};

#[test]
fn products_in_place_match_ordinary_ones() {
    for_seeds(300, |rng, _| {
        let [a, b, c, d] = [40, 40, 3, 30].map(|words| any_weight(rng, words));
        let mut tally = Tally::default();
        tally.add_product(c.as_words(), d.as_words());
        tally.add_product(a.as_words(), b.as_words());
        assert_eq!(tally.weight(), &a * &b + &c * &d);

        // The sum passes below zero, and the slot is too short for the products on the way.
        let mut sum = vec![0; (&c * &d).as_words().len()];
        subtract_product(&mut sum, a.as_words(), b.as_words());
        add_product(&mut sum, c.as_words(), d.as_words());
        add_product(&mut sum, b.as_words(), a.as_words());
        assert_eq!(Weight::from_words(&sum), c * d);
    });
}

#[test]
fn exact_division_undoes_multiplication() {
    for_seeds(300, |rng, _| {
        let (quotient, divisor) = (any_weight(rng, 8), (rng.u64(..) as Word | 1) << rng.u32(..Word::BITS));
        let mut words = (&quotient * divisor).as_words().to_vec();
        divide_exactly(&mut words, divisor);
        assert_eq!(Weight::from_words(&words), quotient);
    });
}

#[test]
fn work_done_in_pieces_matches_work_done_at_once() {
    for_seeds(60, |rng, budget| {
        let [a, b] = [2000, 1000].map(|words| any_weight(rng, words));
        assert_eq!(product(&a, &b, budget), Ok(&a * &b));
        let [a, b, common] = [40, 40, 20].map(|words| any_weight(rng, words));
        let (a, b) = (a * &common, b * common);
        assert_eq!(common_divisor(&a, &b, budget), Ok(gcd(&a, &b)));
    });
}

#[test]
fn stripping_small_primes_gives_lowest_terms() {
    for_seeds(200, |rng, _| {
        let mut smooth = || -> Weight {
            let mut power = |prime: u16| Weight::from(prime).pow([0, 0, 1, rng.usize(..90)][rng.usize(..4)]);
            [2, 3, 5, 997, 1009].map(&mut power).iter().product()
        };
        let total = smooth();
        for weight in [smooth(), smooth() * any_weight(rng, 4), Weight::ZERO, total.clone()] {
            let common = gcd(&weight, &total);
            assert_eq!(reduced(&weight, &total), (&weight / &common, &total / &common));
        }
    });
}

#[test]
fn a_mixture_matches_adding_fractions() {
    for_seeds(100, |rng, budget| {
        let (mut mixer, mut parts) = (Mixer::default(), Vec::new());
        for _ in 0..rng.u8(1..60) {
            let (outcome, share, over) = (rng.u8(..40), any_weight(rng, 2), Weight::from(rng.u8(1..7)));
            match over.is_one() && rng.bool() {
                true => mixer.add(outcome, &share, budget).unwrap(),
                false => mixer.add_part(outcome, &share, &over, budget).unwrap(),
            }
            parts.push((outcome, lowest_terms(&share, &over)));
        }
        let all = added(parts.iter().map(|part| part.1.clone()));
        assert_eq!(odds(&mixer.finish()), merged(parts.into_iter().map(|(outcome, share)| (outcome, share / &all))));
    });
}
