//! Functions of lists.

use super::{Builtin, Call};
use crate::dist::Chance;
use crate::value::{GroupKind, Result, Value};

const GROUP: &str = "Lists";

pub const LISTS: &[Builtin] = &[
    Builtin::new(GROUP, "any", &["chances"], |call| join(call, Chance::NEVER, Chance::or))
        .help("The chance that at least one in a list of chances comes true.", "any([hit 1/2, d6 == 6])"),
    Builtin::new(GROUP, "all", &["chances"], |call| join(call, Chance::ALWAYS, Chance::and))
        .help("The chance that every one in a list of chances comes true.", "all([hit 3+, wound 4+])"),
    Builtin::new(GROUP, "len", &["xs"], len).help("How many items a list has.", "len(copies(4, 1..13))"),
    Builtin::new(GROUP, "copies", &["n", "x"], copies)
        .help("A list of n x, or of n of each item of a list or range.", "copies(2, [ace, king])"),
    Builtin::new(GROUP, "zip", &["xs", "ys"], zip)
        .help("The items of two lists in pairs, as long as the shorter list.", "zip([6, 5, 2], [4, 4])"),
];

fn join(call: &mut Call, start: Chance, join: fn(&Chance, &Chance) -> Chance) -> Result<Value> {
    call.list_by_list(call.value(0), &mut |call, items| {
        items.iter().try_fold(Value::chance(start.clone())?, |so_far, item| {
            call.budget.spend(1000)?;
            Value::chance(join(&so_far.to_chance(call.budget)?, &item.to_chance(call.budget)?))
        })
    })
}

fn len(call: &mut Call) -> Result<Value> {
    let length = |items: &[Value]| Value::whole(items.len() as i64);
    match call.value(0).as_group(&GroupKind::Tuple) {
        Some(items) => Ok(length(items)),
        None => call.list_by_list(call.value(0), &mut |_, items| Ok(length(items))),
    }
}

fn copies(call: &mut Call) -> Result<Value> {
    let times = call.value(0).to_size(call.budget)?;
    let value = call.value(1);
    let items = if value.is_list() { value.to_list(call.budget)? } else { std::slice::from_ref(value).into() };
    call.budget.reserve(times as f64 * items.len() as f64 * size_of::<Value>() as f64)?;
    let mut copied = Vec::with_capacity(items.len() * times as usize);
    for item in items.iter() {
        for _ in 0..times {
            call.budget.spend(10)?;
            copied.push(item.clone());
        }
    }
    Value::group(GroupKind::List, copied.into(), call.budget)
}

fn zip(call: &mut Call) -> Result<Value> {
    call.list_by_list(call.value(0), &mut |call, left| {
        call.list_by_list(call.value(1), &mut |call, right| {
            let pairs = left.iter().zip(right).map(|(a, b)| Value::tuple([a.clone(), b.clone()], call.budget));
            Value::group(GroupKind::List, pairs.collect::<Result<_>>()?, call.budget)
        })
    })
}
