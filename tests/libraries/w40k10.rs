use fastrand::Rng;

use crate::battle::{self, ATTACK, DAMAGES, REROLLS, Tally, check, rerolled, spelled, times, unless_saved};
use crate::odds::{Amount, Odds, certain, fixed, rolled};
use crate::script::{pick, seeded};

struct Weapon {
    attacks: Amount,
    skill: i64,
    strength: i64,
    ap: i64,
    damage: Amount,
    count: Amount,
    hit_mod: i64,
    wound_mod: i64,
    reroll_hits: &'static str,
    reroll_wounds: &'static str,
    crit_hit: i64,
    anti: i64,
    sustained: Amount,
    lethal: bool,
    devastating: bool,
    torrent: bool,
    blast: bool,
    rapid_fire: Amount,
    melta: Amount,
    ignores_cover: bool,
}

struct Unit {
    toughness: i64,
    save: i64,
    wounds: i64,
    models: i64,
    invuln: i64,
    fnp: i64,
    cover: bool,
    reduce: i64,
    halve: bool,
}

fn weapon(rng: &mut Rng) -> (Weapon, String) {
    let extra = |rng: &mut Rng| pick(rng, &[fixed(0), fixed(0), fixed(0), fixed(0), fixed(1), rolled(1, 2, 0)]);
    let w = Weapon {
        attacks: battle::attacks(rng),
        skill: rng.i64(1..=7),
        strength: rng.i64(1..=10),
        ap: pick(rng, &[0, 0, 0, 1, -1, 2, -3]),
        damage: pick(rng, DAMAGES),
        count: battle::count(rng),
        hit_mod: rng.i64(-2..=2),
        wound_mod: rng.i64(-2..=2),
        reroll_hits: pick(rng, REROLLS),
        reroll_wounds: pick(rng, REROLLS),
        crit_hit: pick(rng, &[6, 6, 6, 5, 5, 3, 1, 7]),
        anti: pick(rng, &[6, 6, 6, 4, 4, 2, 1, 7]),
        sustained: pick(rng, &[fixed(0), fixed(0), fixed(1), fixed(1), fixed(2), rolled(1, 2, 0)]),
        lethal: rng.bool(),
        devastating: rng.bool(),
        torrent: rng.u8(..5) == 0,
        blast: rng.bool(),
        rapid_fire: extra(rng),
        melta: extra(rng),
        ignores_cover: rng.u8(..4) == 0,
    };
    let Weapon { attacks, strength, ap, damage, count, hit_mod, wound_mod, reroll_hits, reroll_wounds, .. } = w;
    let Weapon { sustained, lethal, devastating, torrent, blast, rapid_fire, melta, ignores_cover, .. } = w;
    let [skill, crit_hit, anti] = [w.skill, w.crit_hit, w.anti].map(|need| spelled(rng, need));
    let text = format!(
        "weapon({attacks}, {skill}, {strength}, {ap}, {damage}, {count}, {hit_mod}, {wound_mod}, {reroll_hits}, \
         {reroll_wounds}, {crit_hit}, {anti}, {sustained}, {lethal}, {devastating}, {torrent}, {blast}, \
         {rapid_fire}, {melta}, {ignores_cover})"
    );
    (w, text)
}

fn unit(rng: &mut Rng) -> (Unit, String) {
    let u = Unit {
        toughness: rng.i64(1..=8),
        save: rng.i64(1..=7),
        wounds: rng.i64(1..=4),
        models: pick(rng, &[1, 1, 2, 2, 3, 4, 5, 10]),
        invuln: battle::rare_save(rng),
        fnp: battle::rare_save(rng),
        cover: rng.bool(),
        reduce: pick(rng, &[0, 0, 0, 1, 2]),
        halve: rng.u8(..4) == 0,
    };
    let Unit { toughness, wounds, models, cover, reduce, halve, .. } = u;
    let [save, invuln, fnp] = [u.save, u.invuln, u.fnp].map(|need| spelled(rng, need));
    (u, format!("unit({toughness}, {save}, {wounds}, {models}, {invuln}, {fnp}, {cover}, {reduce}, {halve})"))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Test {
    Failed,
    Passed,
    Critical,
}

fn test(need: i64, modifier: i64, critical: i64, reroll: &str) -> Odds<Test> {
    let is_critical = |face| face != 1 && face >= critical;
    let succeeds = |face| is_critical(face) || face != 1 && face + modifier.clamp(-1, 1) >= need;
    rerolled(reroll, succeeds, is_critical).map(|face| match (is_critical(face), succeeds(face)) {
        (true, _) => Test::Critical,
        (_, true) => Test::Passed,
        _ => Test::Failed,
    })
}

fn inflict(tally: Tally, damage: Amount, melta: Amount, unit: &Unit) -> Odds<Tally> {
    let modified = |damage: i64, melta: i64| {
        let half_points = if unit.halve { damage } else { 2 * damage } + 2 * melta - 2 * unit.reduce;
        (half_points + 1).div_euclid(2).max(1)
    };
    let point = |now: Tally| {
        let has_killed = now.models < tally.models;
        unless_saved(
            now,
            |face| face >= unit.fnp,
            |now| certain(if has_killed { now.waste_point() } else { now.take_point() }),
        )
    };
    let points = damage.roll().then(|damage| melta.roll().map(|melta| modified(damage, melta)));
    points.then(|points| certain(tally).repeat(points, point))
}

fn roll_save(tally: Tally, weapon: &Weapon, unit: &Unit) -> Odds<Tally> {
    let has_cover = unit.cover && !weapon.ignores_cover && (weapon.ap != 0 || unit.save > 3);
    let saves = |face| face != 1 && (face - weapon.ap.abs() + i64::from(has_cover) >= unit.save || face >= unit.invuln);
    unless_saved(tally, saves, |tally| inflict(tally.count("unsaved"), weapon.damage, weapon.melta, unit))
}

fn roll_to_wound(before: &Odds<Tally>, weapon: &Weapon, unit: &Unit) -> Odds<Tally> {
    let need = match (weapon.strength, unit.toughness) {
        (s, t) if s >= 2 * t => 2,
        (s, t) if s > t => 3,
        (s, t) if s == t => 4,
        (s, t) if 2 * s <= t => 6,
        _ => 5,
    };
    test(need, weapon.wound_mod, weapon.anti, weapon.reroll_wounds).then(|result| {
        before.map(|tally| tally.count("hits")).then(|tally| match result {
            Test::Failed => certain(tally),
            Test::Critical if weapon.devastating => {
                inflict(tally.count("wounds").count("unsaved"), weapon.damage, weapon.melta, unit)
            }
            _ => roll_save(tally.count("wounds"), weapon, unit),
        })
    })
}

fn roll_to_hit(before: &Odds<Tally>, weapon: &Weapon, unit: &Unit) -> Odds<Tally> {
    if weapon.torrent {
        return roll_to_wound(before, weapon, unit);
    }
    test(weapon.skill, weapon.hit_mod, weapon.crit_hit, weapon.reroll_hits).then(|result| match result {
        Test::Failed => before.clone(),
        Test::Passed => roll_to_wound(before, weapon, unit),
        Test::Critical => {
            let after = match weapon.lethal {
                true => before.then(|tally| roll_save(tally.count("hits").count("wounds"), weapon, unit)),
                false => roll_to_wound(before, weapon, unit),
            };
            times(&after, weapon.sustained, |odds| roll_to_wound(odds, weapon, unit))
        }
    })
}

fn fire(before: &Odds<Tally>, weapon: &Weapon, unit: &Unit) -> Odds<Tally> {
    let blast = fixed(if weapon.blast { unit.models / 5 } else { 0 });
    times(before, weapon.count, |odds| {
        let shoot = |odds, attacks| times(&odds, attacks, |odds| roll_to_hit(odds, weapon, unit));
        [weapon.attacks, weapon.rapid_fire, blast].into_iter().fold(odds.clone(), shoot)
    })
}

/// A measure of the brute force's work: the most points that the weapon can deal.
fn most_points(weapon: &Weapon, unit: &Unit) -> i64 {
    let attacks = weapon.attacks.most() + weapon.rapid_fire.most() + i64::from(weapon.blast) * (unit.models / 5);
    weapon.count.most() * attacks * (1 + weapon.sustained.most()) * (weapon.damage.most() + weapon.melta.most()).max(1)
}

#[test]
fn attacks_agree_with_brute_force() {
    seeded("w40k10", 120, |session, rng| {
        let (unit, unit_text) = unit(rng);
        let is_quick = |weapons: &[Weapon]| weapons.iter().map(|weapon| most_points(weapon, &unit)).sum::<i64>() <= 18;
        let (weapons, weapons_text) =
            std::iter::repeat_with(|| battle::weapons(rng, weapon)).find(|(weapons, _)| is_quick(weapons)).unwrap();
        check(session, &format!("attack({weapons_text}, {unit_text})"), ATTACK, (unit.wounds, unit.models), |tally| {
            weapons.iter().fold(certain(tally), |odds, weapon| fire(&odds, weapon, &unit))
        });
    });
}

#[test]
fn allocation_agrees_with_brute_force() {
    battle::check_allocation(
        "w40k10",
        40,
        unit,
        |unit| (unit.wounds, unit.models),
        |tally, damage, unit| inflict(tally, damage, fixed(0), unit),
    );
}
