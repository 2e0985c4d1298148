//! The gunfight in `scripts/showdown.dice` behaves as a gunfight should.

use num_rational::BigRational;
use oddsmith::{Body, Session};

const RANGES: [u32; 4] = [2, 8, 20, 45];

fn session() -> Session {
    let mut session = Session::new();
    let report = session.run("showdown.dice", include_str!("../scripts/showdown.dice"));
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    session
}

fn chance(session: &mut Session, condition: &str) -> BigRational {
    let report = session.run("test", condition);
    match report.answers.first().map(|answer| &answer.body) {
        Some(Body::Chance(chance)) => chance.clone(),
        _ => panic!("{condition} gives no chance: {:?}", report.diagnostics),
    }
}

/// Each chance is at least the one before it, and the last is above the first.
fn assert_rises(session: &mut Session, conditions: impl Iterator<Item = String>) {
    let conditions: Vec<String> = conditions.collect();
    let chances: Vec<BigRational> = conditions.iter().map(|condition| chance(session, condition)).collect();
    assert!(chances.is_sorted() && chances.first() < chances.last(), "{conditions:#?}");
}

#[test]
fn swapping_the_fighters_swaps_the_result() {
    let session = &mut session();
    for range in RANGES {
        // An even fight would pass whatever the order did.
        let mut wins = |name| chance(session, &format!("showdown(kid, marshal, {range}) == {name}.name"));
        assert_ne!(wins("kid"), wins("marshal"));
        // The result names the winner, whichever side that is.
        let swapped = format!("same(showdown(kid, marshal, {range}), showdown(marshal, kid, {range}))");
        assert_eq!(chance(session, &swapped), BigRational::from_integer(1.into()), "{swapped}");
    }
}

#[test]
fn more_speed_or_accuracy_never_hurts() {
    let session = &mut session();
    let both_ways = |range| [(range, "speed", "accuracy"), (range, "accuracy", "speed")];
    for (range, rising, fixed) in [8, 15, 20, 25, 45].into_iter().flat_map(both_ways) {
        let me = format!("gunfighter(\"me\", 175, 45, {rising}: rating, {fixed}: 6)");
        session.run("test", &format!("let fights = [showdown({me}, marshal, {range}) for rating in 1..10]"));
        // Winning, staying up, and felling the other.
        for results in [r#"["me"]"#, r#"["me", "both stand"]"#, r#"["me", "both fall"]"#] {
            assert_rises(session, (1..=10).map(|rating| format!("fights[{rating}] in {results}")));
        }
    }
}

#[test]
fn a_larger_or_nearer_target_is_never_harder_to_hit() {
    let session = &mut session();
    let shot = |height, width, range| format!("shot_hits(kid, gunfighter(\"mark\", {height}, {width}, 5, 5), {range})");
    for range in RANGES {
        assert_rises(session, (10..250).step_by(20).map(|height| shot(height, 45, range)));
        assert_rises(session, (10..120).step_by(10).map(|width| shot(175, width, range)));
    }
    assert_rises(session, (0..60).rev().map(|range| shot(175, 45, range)));
}

#[test]
fn the_odds_are_those_of_the_stated_model() {
    let session = &mut session();
    // At 20 metres the Kid's square is 320 cm wide, and the Marshal's 160 cm.
    let ratio = |above: i32, below: i32| BigRational::new(above.into(), below.into());
    let both_miss = (ratio(1, 1) - ratio(190 * 55, 320 * 320)) * (ratio(1, 1) - ratio(40, 160));
    assert_eq!(chance(session, "showdown(kid, marshal, 20) == \"both stand\""), both_miss.pow(6));
    // Twins who cannot miss both fall if their nerves are within 108 ms: 80 of the 100 pairs of d10s.
    assert_eq!(chance(session, "showdown(marshal, marshal, 2) == \"both fall\""), ratio(80, 100));
}
