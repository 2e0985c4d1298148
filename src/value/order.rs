//! The two orders of outcomes: the one that `sorted` gives, and the one that results are shown in.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{Symbol, Value};
use crate::source::Span;

/// Numbers from high to low, then symbols from A to Z, then tuples and lists item by item.
#[inline]
pub fn sorted(a: &Value, b: &Value) -> Ordering {
    if let (Value::Number(a), Value::Number(b)) = (a, b) {
        return b.cmp(a);
    }
    let alphabetical = |a: &Symbol, b: &Symbol| {
        let lower = |text: &'_ str| text.to_lowercase();
        lower(a.text()).cmp(&lower(b.text())).then_with(|| a.text().cmp(b.text()))
    };
    by_kind(a, b, true, &alphabetical)
}

/// The indexes of the outcomes with numbers from low to high, and symbols in the order they were written.
pub fn for_display(outcomes: &[Value]) -> Vec<usize> {
    let mut places = FxHashMap::default();
    outcomes.iter().for_each(|outcome| find_first_places(outcome, &mut places));
    let as_written = |a: &Symbol, b: &Symbol| (places[a], a.text()).cmp(&(places[b], b.text()));
    let mut indexes: Vec<usize> = (0..outcomes.len()).collect();
    indexes.sort_by(|&a, &b| by_kind(&outcomes[a], &outcomes[b], false, &as_written));
    indexes
}

fn find_first_places(outcome: &Value, places: &mut FxHashMap<Symbol, Span>) {
    match outcome {
        Value::Symbol(symbol) => {
            let place = places.entry(symbol.clone()).or_insert(symbol.place());
            *place = symbol.place().min(*place);
        }
        Value::Group(group) => group.items().iter().for_each(|item| find_first_places(item, places)),
        _ => {}
    }
}

fn by_kind(a: &Value, b: &Value, high_first: bool, symbols: &dyn Fn(&Symbol, &Symbol) -> Ordering) -> Ordering {
    let rank = |value: &Value| match value {
        Value::Number(_) | Value::Bool(_) => 0,
        Value::Symbol(_) => 1,
        _ => 2,
    };
    match (a, b) {
        (Value::Symbol(a), Value::Symbol(b)) => symbols(a, b),
        (Value::Group(left), Value::Group(right)) => {
            let mut items = left.items().iter().zip(right.items()).map(|(a, b)| by_kind(a, b, high_first, symbols));
            (a.kind_name(), left.field_names())
                .cmp(&(b.kind_name(), right.field_names()))
                .then_with(|| items.find(|order| order.is_ne()).unwrap_or(Ordering::Equal))
                .then(left.items().len().cmp(&right.items().len()))
        }
        _ => match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) if high_first => b.cmp(&a),
            (Some(a), Some(b)) => a.cmp(&b),
            _ => rank(a).cmp(&rank(b)),
        },
    }
}
