use super::multiply::Pair;
use super::{kronecker, modular, multiply};
use crate::dist::tests::{any_die, for_seeds, plain_product};

#[test]
fn every_way_to_multiply_gives_the_plain_product() {
    for_seeds(400, |rng, budget| {
        let (a, other) = (any_die(rng, 30), any_die(rng, 30));
        let b = if rng.u8(..5) == 0 { &a } else { &other };
        let (pair, expected) = (Pair::new(&a, b, budget).unwrap(), Ok(plain_product(&a, b)));
        assert_eq!(multiply(&a, b, budget), expected);
        assert_eq!(pair.sparsely(budget), expected);
        if pair.places_in_product() < 10_000 {
            assert_eq!(pair.densely(budget), expected);
            assert_eq!(pair.by_runs(budget), expected);
            assert_eq!(modular::multiply(&[(&a, 1), (b, 1)], budget), expected);
            assert_eq!(kronecker::multiply(&pair, budget), expected);
        }
    });
}
