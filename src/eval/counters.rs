//! Arithmetic and comparisons on small whole numbers, such as `hp - 1 <= 0`, and items of names, such as `card[1]`.
//! They are most of a loop's work. They cannot fail, warn or bring a note, so they skip all that an expression otherwise
//! goes through.

use super::{Evaluator, Frame};
use crate::resolve::program::{Expr, Node};
use crate::syntax::ast::{Comparison, Operator};
use crate::value::{Number, Value};

/// What is longer or deeper than this must be counted against the time limit.
const MOST_OPERANDS: usize = 8;
const MOST_LEVELS: usize = 3;

impl Evaluator<'_> {
    /// Nothing if it is any other kind of expression.
    #[inline]
    pub(super) fn at_once(&self, expr: &Expr, frame: &Frame) -> Option<Value> {
        match expr.bare() {
            _ if self.bounds.is_active => None,
            Node::Arithmetic(..) => self.counter(expr, frame, MOST_LEVELS).map(Value::whole),
            Node::Compare(test) => {
                let side = |side: &Expr| self.counter(side, frame, MOST_LEVELS);
                Some(Value::Bool(holds(test.comparison, side(&test.left)?.cmp(&side(&test.right)?))))
            }
            Node::Index(..) | Node::Field(..) => self.stored(expr, frame, MOST_LEVELS).cloned(),
            Node::Not(inner) if let Some(Value::Bool(truth)) = self.stored(inner, frame, MOST_LEVELS) => {
                Some(Value::Bool(!truth))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn counter(&self, expr: &Expr, frame: &Frame, levels: usize) -> Option<i64> {
        match expr.bare() {
            Node::Arithmetic(first, rest) => self.total(first, rest, frame, levels.checked_sub(1)?),
            _ if let Value::Number(Number::Small(whole)) = *self.stored(expr, frame, levels)? => Some(whole),
            _ => None,
        }
    }

    fn total(&self, first: &Expr, rest: &[(Operator, Expr)], frame: &Frame, levels: usize) -> Option<i64> {
        let rest = Some(rest).filter(|rest| rest.len() <= MOST_OPERANDS)?;
        rest.iter().try_fold(self.counter(first, frame, levels)?, |total, (operator, operand)| {
            let operand = self.counter(operand, frame, levels)?;
            match operator {
                Operator::Add => total.checked_add(operand),
                Operator::Subtract => total.checked_sub(operand),
                Operator::Multiply => total.checked_mul(operand),
                Operator::FloorDivide => (operand > 0).then(|| total.div_euclid(operand)),
                Operator::Divide => None,
            }
        })
    }

    /// The value of a constant or a name, or a part of such.
    #[inline(always)]
    fn stored<'v>(&'v self, expr: &'v Expr, frame: &'v Frame, levels: usize) -> Option<&'v Value> {
        match &expr.node {
            Node::Constant(value) => Some(value),
            Node::Local(slot) => Some(&frame[*slot]),
            Node::Global(index) => Some(&self.state.globals[*index]).filter(|it| it.1.is_empty()).map(|it| &it.0),
            Node::Index(whole, _) | Node::Field(whole, _) => self.part(expr, whole, frame, levels.checked_sub(1)?),
            _ => None,
        }
    }

    fn part<'v>(&'v self, part: &Expr, whole: &'v Expr, frame: &'v Frame, levels: usize) -> Option<&'v Value> {
        let whole = self.stored(whole, frame, levels).filter(|whole| !whole.has_total())?;
        let Value::Group(group) = whole else { return None };
        let place = match (&part.node, group.field_names()) {
            (Node::Index(_, index), []) => usize::try_from(self.counter(index, frame, levels)?).ok()?.checked_sub(1)?,
            (Node::Field(_, name), fields) if whole.presentation().is_none() => {
                fields.iter().position(|field| *field == name.text)?
            }
            _ => return None,
        };
        group.items().get(place).filter(|item| item.is_outcome())
    }
}

pub fn holds(comparison: Comparison, order: std::cmp::Ordering) -> bool {
    match comparison {
        Comparison::Equal | Comparison::In => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::AtMost => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::AtLeast => order.is_ge(),
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use num_rational::BigRational;

    use crate::{Body, Session};

    const NAMES: &str = "let big = 2^62; let xs = [4, -7, 1/2, big]; let it = (size: -3, all: xs)";

    fn any_sum(random: &mut Rng, depth: u32) -> (String, BigRational) {
        let (whole, big) = (|number: i64| BigRational::from_integer(number.into()), 1 << 62);
        if depth == 0 || random.u8(..4) == 0 {
            let leaves = [("2", 2), ("n", 5), ("big", big), ("xs[n - 3]", -7), ("it.size", -3), ("it.all[xs[1]]", big)];
            return match leaves.get(random.usize(..=leaves.len())) {
                Some(&(text, number)) => (text.to_owned(), whole(number)),
                None => ("xs[3]".to_owned(), whole(1) / whole(2)),
            };
        }
        let ((left, a), (right, b)) = (any_sum(random, depth - 1), any_sum(random, depth - 1));
        let (sign, result) = match random.u8(..4) {
            0 if b != whole(0) => ("//", (a / b).floor()),
            1 => ("*", a * b),
            2 => ("-", a - b),
            _ => ("+", a + b),
        };
        (format!("({left} {sign} {right})"), result)
    }

    #[test]
    fn the_short_cut_agrees_with_fractions_of_any_size() {
        let mut session = Session::new();
        session.run("names.dice", NAMES);
        for seed in 0..500 {
            let (text, wanted) = any_sum(&mut Rng::with_seed(seed), 4);
            let report = session.run("sum.dice", &format!("(fn(n) = {text})(5)"));
            assert!(matches!(&report.answers[0].body, Body::Number(found) if *found == wanted), "{text}");
        }
    }
}
