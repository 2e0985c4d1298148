//! Evaluates one expression, and gives each error its place.

use std::rc::Rc;

use super::memo::Recalled;
use super::{Evaluator, Frame};
use crate::budget::{self, MAX_EVALUATION_DEPTH, with_stack};
use crate::builtins::{self, CallContext};
use crate::diagnostic::Problem;
use crate::dist::Chance;
use crate::resolve::program::{Expr, Node, Slot};
use crate::source::Span;
use crate::value::{Items, Mixture, Range, Result, Value, arithmetic};

const CALLED_FROM_HERE: &str = "while working this out";

/// A plain value that takes no more work than this is quicker to work out again than to look up.
const WORK_OF_A_LOOK_UP: u64 = 150;

/// How many levels of expressions fit in the room that `with_stack` guarantees.
const LEVELS_PER_STACK_CHECK: usize = 8;

impl Evaluator<'_> {
    /// Each way out gives its result as it was made. A copy of a value that has only just been written is slow.
    #[inline]
    pub(super) fn eval(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        match &expr.node {
            Node::Constant(value) => Ok(value.clone()),
            Node::Local(slot) if !frame[*slot].is_random() && !self.bounds.is_active && !self.totals.are_about => {
                Ok(frame[*slot].clone())
            }
            _ => self.eval_further(expr, frame),
        }
    }

    fn eval_further(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        let result = match &expr.node {
            Node::Local(slot) if self.bounds.is_active => Ok(self.mentioned(&frame[*slot])),
            Node::Local(slot) => Ok(frame[*slot].clone()),
            _ => match self.at_once(expr, frame) {
                Some(value) => return Ok(value),
                None => self.deeper(expr.span, |evaluator| evaluator.as_carrier_or_not(expr, frame)),
            },
        };
        if self.totals.are_about || expr.mention.is_some() { self.looked_over(result, expr) } else { result }
    }

    fn looked_over(&mut self, result: Result<Value>, expr: &Expr) -> Result<Value> {
        let value = result?;
        if self.totals.are_about {
            self.admit(&value)?;
        }
        if value.is_random()
            && let Some(mention) = expr.mention
        {
            self.check_mention(mention, &value);
        }
        Ok(value)
    }

    /// Does the work of the expression at the span, one level further in.
    #[inline(always)]
    pub(super) fn deeper<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = if !self.depth.is_multiple_of(LEVELS_PER_STACK_CHECK) {
            work(self)
        } else if self.depth > MAX_EVALUATION_DEPTH {
            Err(Problem::unplaced(budget::TOO_DEEP, "calls and brackets go too deep inside one another"))
        } else {
            with_stack(|| work(self))
        };
        self.depth -= 1;
        if let Err(problem) = result { Err(self.locate(problem, span)) } else { result }
    }

    /// An error starts at the innermost expression. It leaves a library's text for the user's call,
    /// and elsewhere also points at the outermost call that led to it.
    #[cold]
    pub(super) fn locate(&self, problem: Problem, span: Span) -> Problem {
        let mut problem = problem.placed(span);
        if self.is_in_library(span) {
            return problem;
        }
        if self.is_in_library(problem.span) {
            problem.span = span;
            problem.edits.clear();
            problem.related.clear();
        }
        let call = problem.related.iter().position(|(_, label)| label == CALLED_FROM_HERE);
        let latest = call.map_or(problem.span, |index| problem.related[index].0);
        if latest.source == span.source && span.to(latest) == span {
            return problem;
        }
        call.map(|index| problem.related.remove(index));
        problem.see_also(span, CALLED_FROM_HERE)
    }

    /// Its arms are never inlined: this frame is on the stack once for every level, and a browser's stack is small.
    pub(super) fn compound(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        let budget = self.budget;
        budget.spend(30)?;
        match &expr.node {
            Node::Constant(_) | Node::Local(_) => self.eval(expr, frame),
            Node::Global(index) => self.global(*index),
            Node::Dice(dice) => builtins::dice(dice, self, budget),
            Node::Group(kind, items) => Value::group(kind.clone(), self.eval_all(items, frame)?, self.budget),
            Node::Comprehension(item, clauses) => self.comprehension(item, clauses, frame),
            Node::Range(low, high) => self.range(low.as_deref(), high.as_deref(), frame),
            Node::Negate(inner) => arithmetic::negate(&self.eval(inner, frame)?, self.budget),
            Node::Not(inner) => Value::chance(self.chance(inner, frame)?.not()),
            Node::Arithmetic(first, rest) => self.arithmetic(first, rest, frame),
            Node::Power { base, exponent, base_is_named } => self.power(base, exponent, *base_is_named, frame),
            Node::Compare(test) => self.test(test, frame),
            Node::Logic(logic, operands) => self.logic(*logic, operands, frame),
            Node::Chain(stages) => self.chain(stages, frame),
            Node::If(branches, otherwise) => self.ladder(branches, otherwise, frame),
            Node::Function(closure) => self.function(closure, frame),
            Node::Chart(keys, closure) => self.chart(keys, closure, frame),
            Node::Builtin(builtin, arguments) => self.call_builtin(builtin, arguments, expr.span, frame),
            Node::Fused(fused) => self.fused(fused, expr.span, frame),
            Node::Gathered(gathered) => self.gathered(gathered, frame),
            Node::Call(function, arguments) => self.call_written(function, arguments, expr.span, frame),
            Node::Index(whole, index) => self.index(whole, index, frame),
            Node::Field(record, name) => self.field_of(record, name, frame),
            Node::With(whole, changes) => self.with_changes(whole, changes, frame),
            Node::Block(block) => self.block(block, frame),
            Node::Approximate(inner) => self.approximately(inner, frame),
            Node::Loop(repeated) => self.run_loop(repeated, frame),
            Node::DistributionLiteral(written) => self.written(written, expr.span, frame),
            Node::Rolled(parts) => match self.eval(parts, frame)? {
                outcome if outcome.is_outcome() => Ok(outcome),
                parts => parts.to_roll(budget).map(Value::Roll),
            },
            Node::Default(slot, default) if frame[*slot].is_missing() => self.eval(default, frame),
            Node::Default(slot, _) => Ok(self.mentioned(&frame[*slot])),
            Node::Rows(results) => self.eval(&results[frame[0].to_size(self.budget)? as usize], frame),
            Node::Memoised { memo, reads, inner } => self.memoised(*memo, reads, inner, frame),
        }
    }

    #[inline]
    pub(super) fn eval_all(&mut self, items: &[Expr], frame: &mut Frame) -> Result<Items> {
        let mut values = Items::with_capacity(items.len());
        for item in items {
            values.push(self.eval(item, frame)?);
        }
        Ok(values)
    }

    /// Evaluates it and converts the value, with any error placed on the expression.
    pub(super) fn eval_as<T>(
        &mut self,
        expr: &Expr,
        frame: &mut Frame,
        convert: impl FnOnce(&Value, &budget::Budget) -> Result<T>,
    ) -> Result<T> {
        convert(&self.eval(expr, frame)?, self.budget).map_err(|problem| problem.placed(expr.span))
    }

    pub(super) fn chance(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Chance> {
        self.eval_as(expr, frame, Value::to_chance)
    }

    /// Whether it holds, or its chance if that is uncertain.
    #[inline]
    pub(super) fn condition(&mut self, expr: &Expr, frame: &mut Frame) -> Result<std::result::Result<bool, Chance>> {
        let holds = match self.eval(expr, frame)? {
            Value::Bool(truth) => return Ok(Ok(truth)),
            other => other.to_chance(self.budget).map_err(|problem| problem.placed(expr.span))?,
        };
        Ok(if holds.is_always() || holds.is_never() { Ok(holds.is_always()) } else { Err(holds) })
    }

    #[inline(never)]
    fn memoised(&mut self, memo: usize, reads: &[Slot], inner: &Expr, frame: &mut Frame) -> Result<Value> {
        if self.memo_tables.is_given_up(memo) && !self.bounds.is_active {
            return self.compound(inner, frame);
        }
        let key = |frame: &Frame| reads.iter().map(|&slot| frame[slot].clone()).collect::<Items>();
        let recalled = match *reads {
            _ if !self.memo_tables.has_results(memo) => Recalled::Nothing,
            [only] => self.recall(memo, std::slice::from_ref(&frame[only])),
            _ => self.recall(memo, &key(frame)),
        };
        if let Recalled::Value(value) = recalled {
            return Ok(value);
        }
        let before = self.budget.work_done();
        let result = self.with_own_notes(|evaluator| evaluator.compound(inner, frame))?;
        let is_costly = self.budget.work_done() - before > WORK_OF_A_LOOK_UP;
        if reads.is_empty() || is_costly || matches!(result.0, Value::Roll(_) | Value::Pool(_) | Value::Function(_)) {
            self.memoise_expression(memo, || key(frame), &result);
        }
        Ok(result.0)
    }

    #[inline(never)]
    fn range(&mut self, low: Option<&Expr>, high: Option<&Expr>, frame: &mut Frame) -> Result<Value> {
        let mut end = |end: Option<&Expr>| {
            end.map(|end| self.eval_as(end, frame, |value, budget| value.to_integer("a range's end", budget)))
                .transpose()
        };
        Ok(Value::Range(Rc::new(Range { low: end(low)?, high: end(high)? })))
    }

    #[inline(never)]
    fn ladder(&mut self, branches: &[(Expr, Expr)], otherwise: &Expr, frame: &mut Frame) -> Result<Value> {
        // The mixture so far, and the chance that no condition has held yet.
        let mut uncertain: Option<(Mixture, Chance)> = None;
        let mut last = otherwise;
        for (condition, branch) in branches {
            match self.condition(condition, frame)? {
                Ok(true) => {
                    last = branch;
                    break;
                }
                Ok(false) => {}
                Err(holds) => {
                    let (mixture, reached) =
                        uncertain.get_or_insert_with(|| (Mixture::new(self.budget), Chance::ALWAYS));
                    self.mix_in(mixture, branch, &reached.and(&holds), frame)?;
                    *reached = reached.and(&holds.not());
                }
            }
        }
        let Some((mut mixture, reached)) = uncertain else { return self.eval(last, frame) };
        self.mix_in(&mut mixture, last, &reached, frame)?;
        Ok(mixture.finish()?.into())
    }

    pub(super) fn mix_in(
        &mut self,
        mixture: &mut Mixture,
        expr: &Expr,
        share: &Chance,
        frame: &mut Frame,
    ) -> Result<()> {
        let value = self.eval(expr, frame)?;
        mixture.add_part(value, &share.yes, &share.total).map_err(|problem| problem.placed(expr.span))
    }
}
