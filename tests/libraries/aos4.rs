use fastrand::Rng;

use crate::battle::{self, ATTACK, DAMAGES, Tally, check, spelled, times, unless_saved};
use crate::odds::{Amount, Odds, certain, die};
use crate::script::{pick, seeded};

struct Weapon {
    attacks: Amount,
    hit: i64,
    wound: i64,
    rend: i64,
    damage: Amount,
    count: Amount,
    crit: &'static str,
    hit_mod: i64,
    wound_mod: i64,
}

struct Unit {
    save: i64,
    health: i64,
    models: i64,
    ward: i64,
    save_mod: i64,
}

fn weapon(rng: &mut Rng) -> (Weapon, String) {
    let w = Weapon {
        attacks: battle::attacks(rng),
        hit: rng.i64(1..=7),
        wound: rng.i64(1..=7),
        rend: rng.i64(-2..=2),
        damage: pick(rng, DAMAGES),
        count: battle::count(rng),
        crit: pick(rng, &["none", "two_hits", "auto_wound", "mortal"]),
        hit_mod: rng.i64(-2..=2),
        wound_mod: rng.i64(-2..=2),
    };
    let Weapon { attacks, rend, damage, count, crit, hit_mod, wound_mod, .. } = w;
    let [hit, wound] = [w.hit, w.wound].map(|need| spelled(rng, need));
    (w, format!("weapon({attacks}, {hit}, {wound}, {rend}, {damage}, {count}, {crit}, {hit_mod}, {wound_mod})"))
}

fn unit(rng: &mut Rng) -> (Unit, String) {
    let (save, ward) = (rng.i64(1..=7), battle::rare_save(rng));
    let (health, models, save_mod) = (rng.i64(1..=4), rng.i64(1..=4), rng.i64(-2..=3));
    let text = format!("unit({}, {health}, {models}, {}, {save_mod})", spelled(rng, save), spelled(rng, ward));
    (Unit { save, health, models, ward, save_mod }, text)
}

fn inflict(tally: Tally, damage: Amount, unit: &Unit) -> Odds<Tally> {
    let point = |tally| unless_saved(tally, |face| face >= unit.ward, |tally| certain(tally.take_point()));
    times(&certain(tally), damage, |odds| odds.then(point))
}

fn roll_save(tally: Tally, weapon: &Weapon, unit: &Unit) -> Odds<Tally> {
    let saves = |face| face != 1 && face + (unit.save_mod - weapon.rend.abs()).min(1) >= unit.save;
    unless_saved(tally.count("wounds"), saves, |tally| inflict(tally.count("unsaved"), weapon.damage, unit))
}

fn roll_to_wound(tally: Tally, weapon: &Weapon, unit: &Unit) -> Odds<Tally> {
    let fails = |face| face == 1 || face + weapon.wound_mod.clamp(-1, 1) < weapon.wound;
    unless_saved(tally.count("hits"), fails, |tally| roll_save(tally, weapon, unit))
}

fn roll_to_hit(tally: Tally, weapon: &Weapon, unit: &Unit) -> Odds<Tally> {
    let hits = |face| face == 6 || face != 1 && face + weapon.hit_mod.clamp(-1, 1) >= weapon.hit;
    die(6).map(|face| (hits(face), face == 6)).then(|(hits, is_critical)| match (is_critical, weapon.crit) {
        _ if !hits => certain(tally),
        (true, "two_hits") => certain(tally).repeat(2, |tally| roll_to_wound(tally, weapon, unit)),
        (true, "auto_wound") => roll_save(tally.count("hits"), weapon, unit),
        (true, "mortal") => inflict(tally.count("hits").count("wounds").count("unsaved"), weapon.damage, unit),
        _ => roll_to_wound(tally, weapon, unit),
    })
}

#[test]
fn attacks_agree_with_brute_force() {
    seeded("aos4", 80, |session, rng| {
        let ((weapons, weapons_text), (unit, unit_text)) = (battle::weapons(rng, weapon), unit(rng));
        check(session, &format!("attack({weapons_text}, {unit_text})"), ATTACK, (unit.health, unit.models), |tally| {
            weapons.iter().fold(certain(tally), |odds, weapon| {
                let attack = |odds: &Odds<Tally>| odds.then(|tally| roll_to_hit(tally, weapon, &unit));
                times(&odds, weapon.count, |odds| times(odds, weapon.attacks, attack))
            })
        });
    });
}

#[test]
fn allocation_agrees_with_brute_force() {
    battle::check_allocation("aos4", 30, unit, |unit| (unit.health, unit.models), inflict);
}
