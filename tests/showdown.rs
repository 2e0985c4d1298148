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
    session.run("test", "fn called(name, one) = gunfighter(name, one.height, one.width, one.speed, one.accuracy)");
    let results = [("left", "right"), ("right", "left"), ("both fall", "both fall"), ("both stand", "both stand")];
    for range in RANGES {
        let mut odds = |left: &str, right: &str, result: &str| {
            let fight = format!("showdown(called(\"left\", {left}), called(\"right\", {right}), {range})");
            chance(session, &format!("{fight} == \"{result}\""))
        };
        assert_ne!(odds("kid", "marshal", "left"), odds("kid", "marshal", "right"));
        for (result, swapped) in results {
            assert_eq!(odds("kid", "marshal", result), odds("marshal", "kid", swapped), "{result} at {range}");
        }
    }
}

#[test]
fn more_speed_or_accuracy_never_hurts() {
    let session = &mut session();
    for range in [8, 20, 45] {
        for (rising, fixed) in [("speed", "accuracy"), ("accuracy", "speed")] {
            // Winning, staying up, and felling the other.
            for results in [r#"["me"]"#, r#"["me", "both stand"]"#, r#"["me", "both fall"]"#] {
                let me = |rating| format!("gunfighter(\"me\", 175, 45, {rising}: {rating}, {fixed}: 6)");
                let fight = |rating| format!("showdown({}, marshal, {range}) in {results}", me(rating));
                assert_rises(session, (1..=10).map(fight));
            }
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
