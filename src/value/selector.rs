//! Selectors: what `in`, chart keys, `count`, `reroll`, `explode` and `where` match outcomes with.

use std::rc::Rc;

use super::{Caller, Function, GroupKind, Number, Result, Value, codes, compare};
use crate::budget::Budget;
use crate::diagnostic::Problem;

#[derive(Debug)]
pub enum Selector {
    Anything,
    /// An outcome with no `true` or `false` in it.
    Equal(Value),
    Between(Option<i64>, Option<i64>),
    AnyOf(Vec<Selector>),
    /// A tuple, which also matches a list, or a record.
    ItemByItem(GroupKind, Vec<Selector>),
    Test(Rc<Function>),
}

impl Selector {
    pub fn new(value: &Value, budget: &Budget) -> Result<Selector> {
        let each = |items: &[Value]| items.iter().map(|item| Selector::new(item, budget)).collect::<Result<Vec<_>>>();
        Ok(match value {
            Value::Anything => Selector::Anything,
            Value::Target(need) | Value::SaveTarget(need) => Selector::Between(Some(*need), None),
            Value::Range(range) => Selector::Between(range.low, range.high),
            Value::Function(function) => Selector::Test(function.clone()),
            Value::Group(group) if *group.kind() == GroupKind::List => {
                let mut choices = each(group.items())?;
                if group.is_outcome() {
                    choices.push(Selector::Equal(value.without_bools(budget)?));
                }
                Selector::AnyOf(choices)
            }
            Value::Group(group) => Selector::ItemByItem(group.kind().clone(), each(group.items())?),
            Value::Roll(_) | Value::Pool(_) => Selector::new(&value.to_certain("a selector", budget)?, budget)?,
            _ => Selector::Equal(value.without_bools(budget)?),
        })
    }

    pub fn matches(&self, outcome: &Value, caller: &mut dyn Caller, budget: &Budget) -> Result<bool> {
        budget.spend(10)?;
        match self {
            Selector::Anything => Ok(true),
            Selector::Equal(wanted) => Ok(compare::are_equal(wanted, outcome)),
            Selector::Between(low, high) => Ok(outcome.as_number().is_some_and(|number| {
                low.is_none_or(|low| number >= Number::Small(low))
                    && high.is_none_or(|high| number <= Number::Small(high))
            })),
            Selector::AnyOf(choices) => {
                for choice in choices {
                    if choice.matches(outcome, caller, budget)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Selector::ItemByItem(kind, parts) => {
                let as_list = || outcome.as_group(&GroupKind::List).filter(|_| *kind == GroupKind::Tuple);
                let items = outcome.as_group(kind).or_else(as_list);
                let Some(items) = items.filter(|items| items.len() == parts.len()) else { return Ok(false) };
                for (part, item) in parts.iter().zip(items) {
                    if !part.matches(item, caller, budget)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Selector::Test(function) => {
                let answer = caller.apply(function, outcome)?;
                if answer.is_chance() && !answer.is_uncertain() {
                    return Ok(answer.to_chance(budget)?.is_always());
                }
                let message = format!(
                    "a function that selects must give a certain true or false, but for {outcome} it gives {}",
                    answer.described()
                );
                Err(Problem::unplaced(codes::WRONG_KIND, message))
            }
        }
    }

    /// Whether each outcome matches.
    pub fn marks(&self, outcomes: &[Value], caller: &mut dyn Caller, budget: &Budget) -> Result<Vec<bool>> {
        outcomes.iter().map(|outcome| self.matches(outcome, caller, budget)).collect()
    }
}
