//! Reading a pool, or a list, as one roll or outcome.

use std::rc::Rc;

use super::explode::Explosion;
use super::signature::{Group, ListUse, POOL, SELECTOR, takes};
use super::{Builtin, Call, Size, bounds};
use crate::advice::calls::pools::{self as hints, Coverage};
use crate::budget::Budget;
use crate::dist::{Direction, IntDist, Walk, Weight};
use crate::value::arithmetic::{self, Sign};
use crate::value::{Faces, GroupKind, Number, Pool, Result, Roll, Selector, Throw, Value, compare, order};

pub const READS: &[Builtin] = &[
    Builtin::new(Group::Read, "sum", &[POOL], sum).uses_list(ListUse::Sum).bounded_by(bounds::steady, Size::FIRST).said("the total of $0").also("total, add up").help("The total of a pool, or of a list of numbers or rolls.", "sum([d8, d6, 2])"),
    Builtin::new(Group::Read, "product", &[POOL], product).bounded_by(bounds::product, Size::Unknown).also("prod").help("The dice of a pool, or a list of numbers or rolls, multiplied together.", "product(3d4)"),
    Builtin::new(Group::Read, "sorted", &[POOL], sorted).uses_list(ListUse::Sort).bounded_by(bounds::sorted, Size::FIRST).also("order, sort").help(
        "The dice as a list, from high to low, or symbols from A to Z. Take one by its rank, as in `sorted(10d20)[3]`, or name it with `roll` to read one throw in several ways.",
        "{ roll [high, low] = sorted(2d6); high - low }",
    ),
    Builtin::new(Group::Read, "count", &[POOL, SELECTOR, takes("again", "a selector for the faces that add a die").selector().or("none")], count).uses_list(ListUse::Count).bounded_by(bounds::count, Size::First { most_arguments: 2 }).also("successes, dice pool, number of sixes").help(
        "How many dice match. Each die that matches `again` adds another die to the pool.",
        "count(5d10, 8+, again: 10)",
    ),
    Builtin::new(Group::Read, "matches", &[POOL], matches).uses_list(ListUse::Matches).bounded_by(bounds::counting, Size::FIRST).also("pairs, triples, three of a kind, sets, yahtzee").help("The size of the largest set of equal faces.", "matches(5d6)"),
    Builtin::new(Group::Read, "straight", &[POOL], straight).uses_list(ListUse::Straight).bounded_by(bounds::counting, Size::FIRST).also("run, sequence, poker").help("The length of the longest run of consecutive faces.", "straight(5d6)"),
];

type ListReader<'a> = &'a mut dyn FnMut(&mut Call, &[Value]) -> Result<Value>;

/// Reads the first argument, which is a list of outcomes or stands in for a roll of such lists.
pub fn each_list_of_outcomes(call: &mut Call, read: ListReader) -> Result<Value> {
    let value = match call.value(0) {
        Value::Roll(roll) if roll.first_outcome().is_list() => Value::Roll(roll.clone()),
        list @ Value::Group(_) if list.is_list() && !list.is_outcome() => Value::Roll(call.roll(0)?),
        list if list.is_list() => list.clone(),
        _ => return Err(hints::not_a_pool(call, 0)),
    };
    call.list_by_list(&value, read)
}

pub fn one_die_each(items: &[Value], budget: &Budget) -> Result<Rc<Pool>> {
    let dice = items.iter().map(|item| Ok((item.to_roll(budget)?, 1))).collect::<Result<Vec<_>>>()?;
    Ok(Rc::new(Pool::new(vec![(Throw::dice(dice), Weight::ONE)])))
}

/// The value as a pool, if it is one or is a list with rolls in it, each of which is then one die.
pub fn as_pool(value: &Value, budget: &Budget) -> Result<Option<Rc<Pool>>> {
    Ok(match value {
        Value::Pool(pool) => Some(pool.clone()),
        Value::Group(group) if value.is_list() && !group.is_outcome() => Some(one_die_each(group.items(), budget)?),
        _ => None,
    })
}

/// An optional argument that is `true` or `false`.
pub fn flag(call: &Call, index: usize) -> Result<bool> {
    match call.given(index) {
        None => Ok(false),
        Some(Value::Bool(truth)) => Ok(*truth),
        Some(other) => Err(other.is_not("`true` or `false`")),
    }
}

/// Reads the first argument face by face if it is a pool, and otherwise as lists.
pub fn read(
    call: &mut Call,
    read_faces: impl FnOnce(&mut Call, Faces) -> Result<Rc<Roll>>,
    read_list: ListReader,
) -> Result<Value> {
    match as_pool(call.value(0), call.budget)? {
        Some(pool) => Ok(read_faces(call, pool.faces(call.budget)?)?.into()),
        None => each_list_of_outcomes(call, read_list),
    }
}

/// As `read`, but a rolled number of dice is read number by number, for the methods that need to know it.
fn read_each_size(
    call: &mut Call,
    mut read_faces: impl FnMut(&mut Call, Faces) -> Result<Rc<Roll>>,
    read_list: ListReader,
) -> Result<Value> {
    let budget = call.budget;
    match as_pool(call.value(0), budget)? {
        Some(pool) => Ok(pool.mix(budget, |throw| read_faces(call, throw.faces(budget)?))?.into()),
        None => each_list_of_outcomes(call, read_list),
    }
}

pub fn in_sorted_order(call: &Call, items: &[Value]) -> Result<Vec<Value>> {
    call.budget.spend(100 * items.len())?;
    let mut items = items.to_vec();
    items.sort_by(order::sorted);
    Ok(items)
}

/// Each distinct item in sorted order, with how many there are.
pub fn sets(call: &Call, items: &[Value]) -> Result<Vec<(Value, usize)>> {
    let items = in_sorted_order(call, items)?;
    Ok(items.chunk_by(compare::are_equal).map(|set| (set[0].clone(), set.len())).collect())
}

fn sum(call: &mut Call) -> Result<Value> {
    let budget = call.budget;
    let add_up = &mut |_: &mut Call, items: &[Value]| {
        let as_term =
            |item: &Value| if item.is_random() { item.to_roll(budget).map(Value::from) } else { Ok(item.clone()) };
        let Some(first) = items.first() else { return Ok(Value::ZERO) };
        let zero = match as_term(first)? {
            Value::Roll(roll) => roll.first_outcome().zero_like(budget)?,
            other => other.zero_like(budget)?,
        };
        items.iter().try_fold(zero, |total, item| {
            budget.spend(20)?;
            arithmetic::add(&total, Sign::Plus, &as_term(item)?, budget)
        })
    };
    match call.value(0) {
        Value::Pool(pool) => Ok(pool.total(budget)?.into()),
        list if list.is_list() => call.list_by_list(list, add_up),
        _ => each_list_of_outcomes(call, add_up),
    }
}

fn product(call: &mut Call) -> Result<Value> {
    let budget = call.budget;
    let multiply = &mut |_: &mut Call, items: &[Value]| {
        items.iter().try_fold(Value::whole(1), |so_far, item| {
            let product = arithmetic::on_numbers(&so_far, item, Number::times, budget)?;
            budget.spend(20 + 200 * product.size())?;
            Ok(product)
        })
    };
    let Value::Pool(pool) = call.value(0) else {
        return if call.value(0).is_list() {
            call.list_by_list(call.value(0), multiply)
        } else {
            each_list_of_outcomes(call, multiply)
        };
    };
    let faces = pool.faces(budget)?;
    let numbers = faces.values.iter().map(|face| face.to_number(budget)).collect::<Result<Vec<_>>>()?;
    let step = |so_far: &Value, face: usize, counts: &[u64]| -> Result<Value> {
        Ok(so_far.to_number(budget)?.times(&numbers[face].power(&Number::Small(counts[0] as i64))?)?.into())
    };
    let products =
        Walk::new(std::slice::from_ref(&faces.pool), Direction::Falling, budget)?.fold(Value::whole(1), step)?;
    Ok(Roll::from_table(products, budget)?.into())
}

/// Every throw, as a list in sorted order.
pub fn sorted_throws(faces: &Faces, budget: &Budget) -> Result<Rc<Roll>> {
    let throws = faces.pool.sorted(budget)?;
    let as_list = |throw: &Vec<u32>| Value::list(throw.iter().map(|&face| faces.values[face as usize].clone()), budget);
    Roll::from_table(throws.relabel(throws.outcomes().iter().map(as_list).collect::<Result<_>>()?), budget)
}

fn sorted(call: &mut Call) -> Result<Value> {
    let read_faces = |call: &mut Call, faces: Faces| sorted_throws(&faces, call.budget);
    read_each_size(call, read_faces, &mut |call, items| {
        Value::group(GroupKind::List, in_sorted_order(call, items)?.into(), call.budget)
    })
    .map_err(|problem| hints::lists_throws(problem, 1))
}

fn count(call: &mut Call) -> Result<Value> {
    let selector = Selector::new(call.value(1), call.budget)?;
    let mut coverage = Coverage::default();
    let counted = if let Some(again) = call.unless_none(2) {
        count_with_more_dice(call, &selector, again, &mut coverage)?
    } else {
        let read_faces = |call: &mut Call, faces: Faces| {
            let marks = call.marks(&selector, &faces.values)?;
            coverage.record(&marks);
            let scores: Vec<i64> = marks.into_iter().map(i64::from).collect();
            Ok(Roll::from_ints(faces.pool.total(&scores, call.budget)?))
        };
        read_each_size(call, read_faces, &mut |call, items| {
            Ok(Value::whole(call.marks(&selector, items)?.into_iter().map(i64::from).sum()))
        })?
    };
    if let Value::Pool(pool) = call.value(0)
        && let Some(top) = &pool.exploding_face
        && selector.matches(top, call.context, call.budget)?
    {
        hints::warn_adds_to_itself(call, top);
    } else if as_pool(call.value(0), call.budget)?.is_some_and(|pool| pool.is_uncertain()) {
        coverage.warn_if_no_face(call, 1);
    }
    Ok(counted)
}

fn count_with_more_dice(call: &mut Call, selector: &Selector, again: &Value, coverage: &mut Coverage) -> Result<Value> {
    let Some(pool) = as_pool(call.value(0), call.budget)? else {
        return Err(call.value(0).is_not("with `again:`, a pool of dice"));
    };
    pool.check_independent("given extra dice")?;
    let again = Selector::new(again, call.budget)?;
    let mut again_coverage = Coverage::default();
    let scored = pool.change_dice(|die| {
        let faces = die.table(call.budget)?.outcomes();
        let (counts, goes_on) = (call.marks(selector, faces)?, call.marks(&again, faces)?);
        coverage.record(&counts);
        again_coverage.record(&goes_on);
        let scores: Vec<Value> = counts.into_iter().map(Value::Bool).collect();
        Explosion::new(die, &scores, &goes_on, call.budget)?.roll(None, call.context, call.budget)
    })?;
    again_coverage.warn_if_no_face(call, 2);
    Ok(scored.total(call.budget)?.into())
}

fn matches(call: &mut Call) -> Result<Value> {
    let read_faces = |call: &mut Call, faces: Faces| Ok(Roll::from_ints(faces.pool.largest_set(call.budget)?));
    read(call, read_faces, &mut |call, items| {
        let sizes = in_sorted_order(call, items)?.chunk_by(compare::are_equal).map(<[Value]>::len).max();
        Ok(Value::whole(sizes.unwrap_or(0) as i64))
    })
}

/// For distinct faces from high to low, whether each is one below the face before it.
pub fn follows<'a>(faces: impl Iterator<Item = &'a Value>, budget: &Budget) -> Result<Vec<bool>> {
    let mut previous = None::<Number>;
    let follows_previous = |face: &Value| {
        let face =
            face.as_number().filter(Number::is_whole).ok_or_else(|| face.is_not("for a straight, a whole number"))?;
        budget.spend(10)?;
        let above = face.plus(&Number::ONE)?;
        Ok(previous.replace(face) == Some(above))
    };
    faces.map(follows_previous).collect()
}

fn straight(call: &mut Call) -> Result<Value> {
    let read_faces = |call: &mut Call, faces: Faces| -> Result<Rc<Roll>> {
        let longest: IntDist = faces.pool.longest_run(&follows(faces.values.iter(), call.budget)?, call.budget)?;
        Ok(Roll::from_ints(longest))
    };
    read(call, read_faces, &mut |call, items| {
        let follows = follows(sets(call, items)?.iter().map(|(face, _)| face), call.budget)?;
        Ok(Value::whole(follows.chunk_by(|_, follows| *follows).map(<[bool]>::len).max().unwrap_or(0) as i64))
    })
}
