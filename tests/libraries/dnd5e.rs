use fastrand::Rng;
use oddsmith::Body;

use crate::odds::{Amount, Odds, certain, die, fixed, rolled};
use crate::script::{answer, chances, pick, seeded};

/// The natural roll, and the arguments that ask for it.
fn d20(rng: &mut Rng) -> (Odds<i64>, String) {
    let (advantage, disadvantage) = (rng.bool(), rng.bool());
    let natural = die(20).then(|first| match (advantage, disadvantage) {
        (true, false) => die(20).map(|second| first.max(second)),
        (false, true) => die(20).map(|second| first.min(second)),
        _ => certain(first),
    });
    (natural, format!("advantage: {advantage}, disadvantage: {disadvantage}"))
}

fn bonus(rng: &mut Rng) -> Amount {
    rolled(pick(rng, &[0, 0, 1]), 4, rng.i64(-6..=12))
}

fn dice(rng: &mut Rng) -> Amount {
    rolled(rng.i64(1..=2), pick(rng, &[4, 6, 8, 12]), 0)
}

#[test]
fn attacks_agree_with_brute_force() {
    seeded("dnd5e", 60, |session, rng| {
        let (bonus, ac, dice, (natural, edge)) = (bonus(rng), rng.i64(0..=30), dice(rng), d20(rng));
        let flat = pick(rng, &[fixed(0), fixed(3), fixed(-4), rolled(1, 4, -3)]);
        let crit = pick(rng, &[20, 20, 19, 18, 1, 21]);
        let throws = natural.then(|natural| {
            bonus.roll().map(|bonus| match natural {
                1 => 0,
                _ if natural >= crit => 2,
                _ => i64::from(natural + bonus >= ac),
            })
        });
        let expected = throws.then(|throws| match throws {
            0 => certain(0),
            _ => flat.roll().repeat(throws, |sum| dice.roll().map(|more| sum + more)).map(|damage| damage.max(0)),
        });
        let script = format!("attack({bonus}, {ac}, {dice}, {flat}, {edge}, crit: {crit})");
        assert_eq!(chances(&answer(session, &script)), expected.chances(), "{script}");
    });
}

#[test]
fn checks_and_saves_agree_with_brute_force() {
    seeded("dnd5e", 60, |session, rng| {
        let (bonus, dc, (natural, edge)) = (bonus(rng), rng.i64(0..=30), d20(rng));
        let passes = natural.then(|natural| bonus.roll().map(|bonus| natural + bonus >= dc));
        let script = format!("check({bonus}, {dc}, {edge})");
        let Body::Chance(chance) = answer(session, &script).body else { panic!("{script} gives no chance") };
        assert_eq!(chance, passes.chances().remove("true").unwrap_or_default(), "{script}");

        let damage = Amount { plus: rng.i64(-3..=3), ..dice(rng) };
        let expected = passes.then(|passes| damage.roll().map(|full| full.max(0) / if passes { 2 } else { 1 }));
        let script = format!("save_for_half({bonus}, {dc}, {damage}, {edge})");
        assert_eq!(chances(&answer(session, &script)), expected.chances(), "{script}");
    });
}
