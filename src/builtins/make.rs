//! Making dice, rolls and pools, and refusing bad arguments.

use std::rc::Rc;

use indexmap::IndexMap;

use super::explode::Explosion;
use super::signature::{Group, ParameterKind, ROLL, Role, takes};
use super::{Builtin, Call, CallContext, Size, bounds};
use crate::budget::{Budget, NUMBER_TOO_LARGE};
use crate::diagnostic::Problem;
use crate::dist::{Fraction, IntDist, Mixer, Weight};
use crate::syntax::ast::{Dice, Sides};
use crate::value::pool::{Deal, Deck, Derived};
use crate::value::{Mixture, Pool, Result, Roll, Symbol, Throw, Value, codes, percent, plural, totals};

pub const ROLLS: &[Builtin] = &[
    Builtin::new(Group::MakeRoll, "d", &[takes("n", "the number of sides, or a list of faces").faces()], die)
        .bounded_by(bounds::of_whole_numbers, Size::Product)
        .also("custom dice, faces, symbol dice")
        .help("One die with equally likely faces: 1 to n, or the items of a list.", "d([hit, hit, crit, blank])"),
    Builtin::new(
        Group::MakeRoll,
        "binomial",
        &[takes("n", "how many tries"), takes("p", "the chance of each")],
        binomial,
    )
    .bounded_by(bounds::binomial, Size::Product)
    .said("the number of successes in $0 tries, each with a chance of $1")
    .help("How many of n tries succeed, each with the chance p.", "binomial(3, 42%)"),
    Builtin::new(Group::MakeRoll, "scores", &[takes("chances", "a list of chances that add up to 1")], scores)
        .bounded_by(bounds::of_chances, Size::Product)
        .help("A roll from the chances of 0, 1, 2 and so on.", "scores([0.4, 0.4, 0.2])"),
    Builtin::new(Group::MakeRoll, "fresh", &[ROLL.read_as(ParameterKind::Unmentioned)], |call| {
        Ok(call.value(0).clone())
    })
    .bounded_by(bounds::steady, Size::FIRST)
    .said("$0")
    .help("x, marked as meant to be rolled anew, so that no warning is given.", "let x = d6\nx > fresh(x)"),
];

pub const POOLS: &[Builtin] = &[
    Builtin::new(
        Group::MakePool,
        "pool",
        &[takes("n", "how many dice, or a list of dice"), takes("die", "any roll").or("none")],
        pool,
    )
    .bounded_by(bounds::dealing, Size::Product).said("$0 dice, each $1").also("mixed dice, different dice").help(
        "n of a die, where n may be a roll. Given only a list, such as `[d8, 2d6]`, all the dice in it.",
        "highest(pool([d8, 2d6]), 2)",
    ),
    Builtin::new(Group::MakePool, "draw", &[takes("n", "how many cards"), takes("cards", "the deck, as a list")], draw)
        .bounded_by(bounds::dealing, Size::Product).said("$0 cards drawn from $1").also("cards, deck, shuffle, mulligan, hand, bag, tokens, without replacement, hypergeometric").help(
            "n cards from a list, without putting any back.",
            "count(draw(7, copies(24, land) + copies(36, spell)), land)",
        ),
    Builtin::new(Group::MakePool, "deal", &[takes("sizes", "a list with the number of cards in each hand"), takes("cards", "the deck, as a list")], deal).bounded_by(bounds::dealing, Size::Product).help(
        "Hands of these sizes from one deck, to be read all at once by `fold_together`. This counts the pairs of aces that two Texas hold'em players are dealt.",
        "let hands = deal([2, 2], copies(4, 2..14))\nfold_together(hands, 0, fn(pairs, rank, mine, yours) =\n  if rank == 14 then (mine == 2) + (yours == 2) else pairs)",
    ),
];

pub const CHECKS: &[Builtin] = &[
    Builtin::new(Group::Check, "fail", &[takes("kind", "`\"type\"` or `\"domain\"`"), takes("message", "text in quotes, or a list of parts"), takes("about", "the name of the argument at fault, in quotes").or("none")], fail).role(Role::Raises).bounded_by(bounds::steady, Size::Unknown).help(
        "Raises a `\"type\"` or `\"domain\"` error at the user's call. The message is text in quotes, or a list of parts to join. A calculator shows it beside the control of the argument that it is `about`.",
        "fn half(n) = if n >= 0 then n / 2 else fail(\"domain\", [\"cannot halve \", n])\nhalf(7)",
    ),
    Builtin::new(Group::Check, "kind_of", &[takes("x", "any value").read_as(ParameterKind::Unmentioned)], |call| Ok(Value::Symbol(Symbol::new(call.value(0).kind_name(), call.span)))).bounded_by(bounds::kind, Size::One).help(
            "Which kind of value x is: `\"number\"`, `\"symbol\"`, `\"chance\"`, `\"target\"`, `\"roll\"`, `\"pool\"`, `\"range\"`, `\"tuple\"`, `\"list\"`, `\"record\"`, `\"function\"` or `\"wildcard\"`.",
            "kind_of(2d6 + 1)",
        ),
];

/// The pool that dice notation stands for.
pub fn dice(dice: &Dice, context: &mut dyn CallContext, budget: &Budget) -> Result<Value> {
    let die = match dice.sides {
        Sides::Numbered(sides) => numbered_die(i64::try_from(sides).unwrap_or(i64::MAX), budget)?,
        Sides::Fudge => Roll::from_ints(IntDist::uniform(-1, 1, budget)?),
    };
    if dice.count > IntDist::MAX as u64 {
        return Err(Problem::unplaced(NUMBER_TOO_LARGE, "a number of dice can have 18 digits at most"));
    }
    let mut pool = match dice.explodes {
        true => Pool::of(dice.count, Explosion::on_top_face(&die, budget)?.roll(None, context, budget)?),
        false => Pool::of(dice.count, die.clone()),
    };
    if dice.explodes {
        context.notes().doubt.repeat(dice.count as f64);
    }
    pool.exploding_face = die.bounds().filter(|_| dice.explodes).map(|(_, top)| top.into());
    if let Some((keep, how_many)) = dice.keep {
        pool = Rc::new(pool).keep(super::keep::window(keep, how_many), budget)?;
    }
    Ok(pool.into())
}

fn numbered_die(sides: i64, budget: &Budget) -> Result<Rc<Roll>> {
    match sides {
        ..=0 => Err(Problem::unplaced(codes::IMPOSSIBLE_VALUE, format!("a die cannot have {sides} sides"))),
        1..=IntDist::MAX => Ok(Roll::from_ints(IntDist::uniform(1, sides, budget)?)),
        _ => Err(Problem::unplaced(NUMBER_TOO_LARGE, "a die's sides can have 18 digits at most")),
    }
}

fn die(call: &mut Call) -> Result<Value> {
    let faces = call.value(0).to_certain("a number of sides or a list of faces", call.budget)?;
    if !faces.is_list() {
        return Ok(Pool::of(1, numbered_die(faces.to_whole("a die's sides", call.budget)?, call.budget)?).into());
    }
    let faces = faces.to_list(call.budget)?;
    if faces.is_empty() {
        return Err(call.impossible("a die needs at least one face"));
    }
    let mut mixture = Mixture::new(call.budget);
    faces.iter().try_for_each(|face| mixture.add(face.clone(), &Weight::ONE))?;
    Ok(Pool::of(1, mixture.finish()?).into())
}

fn binomial(call: &mut Call) -> Result<Value> {
    let each = Roll::from_chance(call.value(1).to_chance(call.budget)?)?;
    Ok(totals::repeat(&call.value(0).to_count(call.budget)?, &each, call.budget)?.into())
}

fn scores(call: &mut Call) -> Result<Value> {
    let mut mixture = Mixture::new(call.budget);
    let mut sum = Fraction::ZERO;
    for (score, chance) in (0..).zip(call.value(0).to_list(call.budget)?.iter()) {
        let chance = chance.to_chance(call.budget)?.fraction();
        mixture.add_fraction(Value::whole(score), &chance)?;
        sum += chance;
    }
    if !sum.is_one() {
        let message = format!("these chances add up to {}, not 100%", percent(&sum));
        return Err(Problem::unplaced(codes::CHANCES_MISS_ONE, message));
    }
    Ok(mixture.finish()?.into())
}

/// A pool with one throw for each value that the count can have.
fn for_each_count(count: &IntDist, budget: &Budget, throw: impl Fn(u64) -> Throw) -> Result<Pool> {
    let counts = count.table(budget)?;
    budget.reserve(counts.len() as f64 * 400.0)?;
    Ok(Pool::new(counts.iter().map(|(&count, weight)| (throw(count as u64), weight.clone())).collect()))
}

fn pool(call: &mut Call) -> Result<Value> {
    let Some(die) = call.given(1) else { return mixed_pool(call) };
    let roll = die.to_roll(call.budget)?;
    let count = call.value(0).to_count(call.budget)?;
    let mut pool = for_each_count(&count, call.budget, |count| Throw::dice([(roll.clone(), count)]))?;
    if let Value::Pool(die) = die
        && die.throws().iter().all(|(throw, _)| throw.len() == Some(1))
    {
        pool.exploding_face = die.exploding_face.clone();
    }
    Ok(pool.into())
}

fn mixed_pool(call: &mut Call) -> Result<Value> {
    if !call.value(0).is_list() {
        let problem = Problem::unplaced(codes::WRONG_ARGUMENTS, "`pool` takes a number and a die, or one list of dice");
        return Err(problem.advise("such as pool(3, d6) or pool([d8, 2d6])"));
    }
    let mut throws = vec![(Vec::new(), Weight::ONE)];
    let mut derived = Vec::new();
    let mut exploding_face = None;
    for item in call.value(0).to_list(call.budget)?.iter() {
        let part = match item {
            Value::Pool(part) => part.clone(),
            other => Rc::new(Pool::of(1, other.to_roll(call.budget)?)),
        };
        if part.derivation().is_some_and(|how| !matches!(how, Derived::Kept(..) | Derived::Hand(..))) {
            derived.push(part);
            continue;
        }
        part.check_independent("mixed into a pool")
            .map_err(|problem| problem.advise("to add their total as one die, write `sum(…)` around them"))?;
        exploding_face = exploding_face.or(part.exploding_face.clone());
        call.budget.reserve(throws.len() as f64 * part.throws().len() as f64 * 400.0)?;
        let mut joined = Vec::new();
        for (mut kinds, weight) in throws {
            for (index, (throw, part_weight)) in part.throws().iter().enumerate() {
                let is_last = index + 1 == part.throws().len();
                let mut kinds: Vec<(Rc<Roll>, u64)> = if is_last { std::mem::take(&mut kinds) } else { kinds.clone() };
                call.budget.spend(100)?;
                kinds.extend_from_slice(throw.kinds());
                joined.push((kinds, &weight * part_weight));
            }
        }
        throws = joined;
    }
    let mut pool = Pool::new(throws.into_iter().map(|(kinds, weight)| (Throw::dice(kinds), weight)).collect());
    if !derived.is_empty() {
        derived.push(Rc::new(pool));
        pool = Pool::derived(Derived::Joined(derived))?;
    }
    pool.exploding_face = exploding_face;
    Ok(pool.into())
}

/// The second argument as a deck, from which `most` cards are taken.
fn deck(call: &Call, most: u64) -> Result<Deck> {
    let cards = call.value(1).to_list(call.budget)?;
    if most > cards.len() as u64 {
        return Err(call.impossible(format!("{most} cannot be drawn from {}", plural(cards.len(), "card"))));
    }
    deck_of(&cards, call.budget)
}

pub fn deck_of(cards: &[Value], budget: &Budget) -> Result<Deck> {
    let mut copies = IndexMap::<Value, u64>::new();
    for card in cards {
        budget.spend(50)?;
        let card = card.to_certain("a card", budget)?;
        if !card.is_outcome() {
            return Err(card.is_not("a card, such as a number or a symbol,"));
        }
        *copies.entry(card).or_default() += 1;
    }
    Ok(Rc::new(copies.into_iter().collect()))
}

fn draw(call: &mut Call) -> Result<Value> {
    let count = call.value(0).to_count(call.budget)?;
    let cards = deck(call, count.most() as u64)?;
    Ok(for_each_count(&count, call.budget, |count| Throw::cards(cards.clone(), count))?.into())
}

fn deal(call: &mut Call) -> Result<Value> {
    let budget = call.budget;
    if !call.value(0).is_list() {
        return Err(call.value(0).is_not("a list of the hands' sizes, such as `[5, 5]`,"));
    }
    let mut sizes = Mixer::default();
    for (list, weight) in call.roll(0)?.table(budget)?.iter() {
        let list = list.to_list(budget)?.iter().map(|size| size.to_size(budget)).collect::<Result<Vec<u64>>>()?;
        sizes.add(list, weight, budget)?;
    }
    let sizes = sizes.finish();
    let dealt = sizes.outcomes().iter().map(|sizes| sizes.iter().fold(0, |all, size| size.saturating_add(all)));
    let deal = Rc::new(Deal { cards: deck(call, dealt.max().unwrap_or(0))?, sizes });
    let hand = |index| Ok(Pool::derived(Derived::Hand(deal.clone(), index))?.into());
    Value::list((0..deal.sizes.outcomes()[0].len()).map(hand).collect::<Result<Vec<_>>>()?, budget)
}

fn fail(call: &mut Call) -> Result<Value> {
    let code = match call.value(0) {
        kind if kind.is_symbol("type") => codes::REFUSED_TYPE,
        kind if kind.is_symbol("domain") => codes::REFUSED_VALUE,
        other => return Err(other.is_not("\"type\" or \"domain\"")),
    };
    let message = call.value(1);
    let parts = if message.is_list() { message.to_list(call.budget)?.into_owned() } else { vec![message.clone()] };
    let in_words = |part: &Value| if matches!(part, Value::Symbol(_)) { part.to_string() } else { part.brief() };
    let mut problem = Problem::unplaced(code, parts.iter().map(in_words).collect::<String>());
    problem.argument = call.unless_none(2).map(in_words);
    Err(problem)
}
