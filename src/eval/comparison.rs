//! Comparisons and `in`, with the warning for a test that can go only one way.

use super::{Evaluator, Frame};
use crate::builtins::Engine;
use crate::diagnostic::Problem;
use crate::resolve::program::Test;
use crate::syntax::ast::{Comparison, Dice};
use crate::value::{Number, Result, Selector, Value, compare};
use crate::warnings;

impl Evaluator<'_> {
    pub(super) fn test(&mut self, test: &Test, frame: &mut Frame) -> Result<Value> {
        let (left, right) = (self.eval(&test.left, frame)?, self.eval(&test.right, frame)?);
        self.decide(test, &left, &right)
    }

    #[inline]
    pub(super) fn decide(&mut self, test: &Test, left: &Value, right: &Value) -> Result<Value> {
        if let (Value::Number(left), Value::Number(right)) = (left, right) {
            let order = left.cmp(right);
            return Ok(Value::Bool(match test.comparison {
                Comparison::Equal | Comparison::In => order.is_eq(),
                Comparison::NotEqual => order.is_ne(),
                Comparison::Less => order.is_lt(),
                Comparison::AtMost => order.is_le(),
                Comparison::Greater => order.is_gt(),
                Comparison::AtLeast => order.is_ge(),
            }));
        }
        let result = self
            .compare(test.comparison, left, right)
            .map_err(|problem| self.offer_for_test(problem, test, [left, right]))?;
        if let Value::Bool(truth) = result {
            self.warn_if_foregone(test, [left, right], truth)?;
        }
        Ok(result)
    }

    fn compare(&mut self, comparison: Comparison, left: &Value, right: &Value) -> Result<Value> {
        let budget = self.budget;
        Value::chance(match comparison {
            Comparison::In => return compare::is_in(left, &Selector::new(right, budget)?, self, budget),
            Comparison::Equal | Comparison::NotEqual if left.is_outcome() && right.is_outcome() => {
                return Ok(Value::Bool(compare::are_equal(left, right) == (comparison == Comparison::Equal)));
            }
            Comparison::Equal => compare::equal(left, right, budget)?,
            Comparison::NotEqual => compare::equal(left, right, budget)?.not(),
            Comparison::AtMost => compare::at_most(left, right, budget)?,
            Comparison::Greater => compare::at_most(left, right, budget)?.not(),
            Comparison::AtLeast => compare::at_most(right, left, budget)?,
            Comparison::Less => compare::at_most(right, left, budget)?.not(),
        })
    }

    fn warn_if_foregone(&mut self, test: &Test, sides: [&Value; 2], truth: bool) -> Result<()> {
        let span = test.left.span.to(test.right.span);
        let verdict = if truth { "always" } else { "never" };
        for (roll, other, other_span) in [(sides[0], sides[1], test.right.span), (sides[1], sides[0], test.left.span)] {
            if !matches!(roll, Value::Roll(_) | Value::Pool(_)) {
                continue;
            }
            let total = roll.to_roll(self.budget)?;
            let is_symbol = |outcome: &Value| matches!(outcome, Value::Symbol(_));
            let gives_symbols =
                total.as_listed().is_some_and(|table| table.len() > 1 && table.outcomes().iter().all(is_symbol));
            if gives_symbols && (matches!(other, Value::Number(_) | Value::Range(_)) || other.as_target().is_some()) {
                let message = format!("this is {verdict} true: the roll gives symbols, and no symbol is a number");
                let symbol = format!("\"{}\"", total.first_outcome());
                self.warn(Problem::new(warnings::FOREGONE, span, message).offer(
                    "to test for a symbol",
                    other_span,
                    symbol,
                ));
            } else if test.written_dice.is_some_and(|dice| !may_lie_past_the_cut(dice, other, total.bounds())) {
                let warning = Problem::new(warnings::FOREGONE, span, format!("this is {verdict} true"));
                let range = Value::Roll(total).described();
                let warning =
                    warning.advise(format!("the dice are {range}; to count the dice that pass, use `count(10d6, 5+)`"));
                self.warn(match self.text(other_span).strip_suffix('%') {
                    Some(number) => {
                        let warning = warning.advise(format!("the dice are {range}, and {number}% is only {other}"));
                        warning.offer("", other_span, number.trim_end())
                    }
                    None => warning,
                });
            }
        }
        Ok(())
    }
}

/// Exploding dice have no largest outcome, so a test against a large number only looks foregone.
fn may_lie_past_the_cut(dice: Dice, constant: &Value, bounds: Option<(Number, Number)>) -> bool {
    fn largest(constant: &Value) -> Option<i64> {
        match constant {
            Value::Range(range) => range.high.max(range.low),
            Value::Group(group) => group.items().iter().filter_map(largest).max(),
            other => other.as_target().or_else(|| Some(other.as_number()?.floor_clamped())),
        }
    }

    dice.explodes && largest(constant).zip(bounds).is_some_and(|(number, (_, most))| Number::Small(number) >= most)
}
