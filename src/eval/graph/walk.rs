//! The position of an expression in final position.

use std::rc::Rc;

use smallvec::SmallVec;

use super::sequel::Sequel;
use super::{Ending, Explorer};
use crate::advice::values::loops as hints;
use crate::builtins::{CallContext, Question, arrange};
use crate::dist::Chance;
use crate::dist::markov::Position;
use crate::eval::{Evaluator, Frame};
use crate::resolve::program::{Arguments, Expr, Node};
use crate::syntax::ast::Operator;
use crate::value::arithmetic::{self, Sign};
use crate::value::{Body, Function, GroupKind, Items, Result, Value};

/// Whether it has rolls or branches of its own that can become positions.
fn has_positions(node: &Node) -> bool {
    match node {
        Node::Block(block) => block.goal.is_none() && (!block.stages.is_empty() || has_positions(block.result.bare())),
        Node::Rolled(parts) => has_positions(parts.bare()),
        Node::Group(GroupKind::Tuple, items) => items.len() > 1,
        Node::Call(callee, _) => matches!(callee.node, Node::Global(_) | Node::Local(_)),
        Node::If(..) => true,
        _ => false,
    }
}

/// Whether a recursion that is solved as a loop can go on through it.
fn may_pass_a_call_on(node: &Node) -> bool {
    match node {
        Node::Block(block) => block.goal.is_none() || block.ends_in_its_goal(),
        Node::Arithmetic(_, rest) => {
            rest.iter().all(|(operator, _)| matches!(operator, Operator::Add | Operator::Subtract))
        }
        Node::Builtin(builtin, given) => given.values.len() == 1 && builtin.question() == Some(Question::Mean),
        other => matches!(other, Node::Call(..) | Node::Rows(_)),
    }
}

impl<'a> Evaluator<'a> {
    pub(in crate::eval) fn position(
        &mut self,
        explorer: &mut Explorer<'a>,
        expr: &Expr,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        let recurs = explorer.is_recursion
            && sequel.is_next_state()
            && may_pass_a_call_on(expr.bare())
            && self.reach(expr, frame).recursion;
        match recurs || has_positions(expr.bare()) {
            true => self.walk(explorer, expr, recurs, frame, sequel),
            false => self.rolled_position(explorer, expr, frame, sequel),
        }
    }

    /// `is_needed` if its value cannot be worked out alone.
    fn walk(
        &mut self,
        explorer: &mut Explorer<'a>,
        expr: &Expr,
        is_needed: bool,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        self.deeper(expr.span, |evaluator| match (&expr.node, expr.bare()) {
            (Node::Memoised { reads, inner, .. }, Node::Block(_)) => {
                let key = |explorer: &mut Explorer, frame: &Frame| explorer.key_of_slots(reads, frame);
                evaluator.merged(explorer, reads, frame, key, |evaluator, explorer, frame| {
                    evaluator.walk(explorer, inner, is_needed, frame, sequel)
                })
            }
            (_, Node::Block(block)) => {
                let you = block.goal.as_ref().map(|goal| goal.direction.into()).or(explorer.context.you);
                let outer = std::mem::replace(&mut explorer.context.you, you);
                let position = evaluator.block_position(explorer, block, Ending::Result, frame, sequel);
                explorer.context.you = outer;
                position
            }
            (_, Node::Rolled(parts)) => evaluator.position(explorer, parts, frame, sequel),
            (_, Node::Group(_, items)) if sequel.is_next_state() => {
                let mut values = SmallVec::<[Value; 8]>::new();
                for item in items {
                    values.push(evaluator.eval(item, frame)?);
                }
                explorer.next_tuple(&values)
            }
            (_, Node::If(branches, otherwise)) => {
                evaluator.ladder_position(explorer, branches, otherwise, frame, sequel)
            }
            (_, Node::Call(callee, arguments)) => match evaluator.eval(callee, frame)? {
                Value::Function(function) => {
                    evaluator.call_position(explorer, (expr, &function, arguments), is_needed, frame, sequel)
                }
                _ => evaluator.whole_position(explorer, expr, frame, sequel),
            },
            (_, Node::Rows(results)) => {
                let row = frame[0].to_size(evaluator.budget)? as usize;
                evaluator.position(explorer, &results[row], frame, sequel)
            }
            (_, Node::Loop(repeated)) => evaluator.loop_position(explorer, (expr, repeated), frame, sequel),
            (_, Node::Arithmetic(first, rest)) => evaluator.sum_position(explorer, expr, (first, rest), frame, sequel),
            (_, Node::Builtin(_, given)) => {
                let (outer, you) =
                    (std::mem::replace(&mut explorer.context.is_averaged, true), explorer.context.you.take());
                let position = evaluator.position(explorer, &given.values[0], frame, sequel);
                (explorer.context.is_averaged, explorer.context.you, explorer.has_average) = (outer, you, true);
                position
            }
            _ => evaluator.whole_position(explorer, expr, frame, sequel),
        })
    }

    /// Works the expression out as a whole and rolls it, unless it turns out to hold a choice.
    pub(in crate::eval) fn rolled_position(
        &mut self,
        explorer: &mut Explorer<'a>,
        expr: &Expr,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        match self.unless_choosing(explorer, expr, frame)? {
            Some(value) => self.deliver(explorer, &value, sequel).map_err(|problem| problem.placed(expr.span)),
            None => self.walk(explorer, expr, true, frame, sequel),
        }
    }

    fn whole_position(
        &mut self,
        explorer: &mut Explorer<'a>,
        expr: &Expr,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        let value = self.eval(expr, frame)?;
        self.deliver(explorer, &value, sequel)
    }

    #[inline(never)]
    fn ladder_position(
        &mut self,
        explorer: &mut Explorer<'a>,
        branches: &[(Expr, Expr)],
        otherwise: &Expr,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        let mut uncertain = SmallVec::<[(Chance, Position); 1]>::new();
        let mut last = otherwise;
        for (condition, branch) in branches {
            match self.condition(condition, frame)? {
                Ok(true) => {
                    last = branch;
                    break;
                }
                Ok(false) => {}
                Err(holds) => uncertain.push((holds, self.position(explorer, branch, frame, sequel)?)),
            }
        }
        let last = self.position(explorer, last, frame, sequel)?;
        uncertain.into_iter().rev().try_fold(last, |otherwise, (holds, branch)| {
            explorer.branch(&[holds.no(), holds.yes], |_, index| Ok([otherwise, branch][index]))
        })
    }

    /// An amount plus what a recursion goes on to give. The amount is added to the running total of its result.
    #[inline(never)]
    fn sum_position(
        &mut self,
        explorer: &mut Explorer<'a>,
        whole: &Expr,
        (first, rest): (&Expr, &[(Operator, Expr)]),
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        let signed = rest
            .iter()
            .map(|(operator, term)| (if *operator == Operator::Add { Sign::Plus } else { Sign::Minus }, term));
        let mut terms: Vec<(Sign, &Expr)> = [(Sign::Plus, first)].into_iter().chain(signed).collect();
        let reaches = terms.iter().map(|(sign, term)| (*sign == Sign::Plus, self.reach(term, frame)));
        let calls = reaches.enumerate().filter(|(_, (is_added, reach))| *is_added && reach.recursion);
        let Some((place, _)) = calls.max_by_key(|(_, (_, reach))| reach.play) else {
            return self.whole_position(explorer, whole, frame, sequel);
        };
        let (_, onward) = terms.remove(place);
        let mut amount = Value::ZERO;
        for (sign, term) in terms {
            let value = self.eval(term, frame)?;
            self.refuse_totals(std::slice::from_ref(&value))?;
            self.go_through(&value);
            amount = arithmetic::add(&amount, sign, &value, self.budget)
                .map_err(|_| hints::not_an_amount(term.span, &value))?;
        }
        // A choice in a sum has no plain order among the rolls.
        let you = explorer.context.you.take();
        let target = self.position(explorer, onward, frame, sequel)?;
        explorer.context.you = you;
        explorer.has_sum = true;
        let amounts = amount.to_numeric_roll(self.budget)?;
        let amounts = amounts.table(self.budget)?;
        explorer.branch(amounts.weights(), |explorer, index| {
            explorer.gain(&amounts.outcomes()[index..=index], false, target)
        })
    }

    /// The body of a script's own function is walked in place. One that might call itself is a waypoint, if it is
    /// walked at all.
    #[inline(never)]
    fn call_position(
        &mut self,
        explorer: &mut Explorer<'a>,
        (call, function, arguments): (&Expr, &Rc<Function>, &Arguments),
        is_needed: bool,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        let program = self.program;
        let code = match (&function.body, &arguments.values[..]) {
            (Body::Closure(code), _) => &program.functions[*code],
            (Body::Chart(keys, code), [key]) if is_needed && explorer.is_recursion => {
                let key = self.eval(key, frame)?;
                let rows = self.rows_for(function, keys, &key)?.to_roll(self.budget)?;
                let rows = rows.table(self.budget)?;
                return explorer.branch(rows.weights(), |explorer, index| {
                    let row = Items::from_iter([rows.outcomes()[index].clone()]);
                    explorer.call_waypoint((function, &program.functions[*code]), row, call.span, sequel)
                });
            }
            _ => return self.whole_position(explorer, call, frame, sequel),
        };
        let is_in_order =
            arguments.values.len() == code.parameters.len() && arguments.sites.iter().all(|site| site.name.is_none());
        if !is_needed
            && (!is_in_order
                || code.own_slot.is_some()
                || self.is_in_library(code.body.span)
                || !has_positions(code.body.bare()))
        {
            return self.rolled_position(explorer, call, frame, sequel);
        }
        let mut values = SmallVec::<[Value; 8]>::new();
        for argument in &arguments.values {
            values.push(self.eval(argument, frame)?);
        }
        if !is_in_order {
            let parameters = code.parameters.iter().map(|(name, is_required)| (name.as_str(), *is_required));
            values = arrange(function.name.as_deref().unwrap_or("fn"), parameters, &values, &arguments.sites)?
                .into_iter()
                .collect();
        }
        if code.own_slot.is_some() || values.iter().any(|value| value.holds(|part| matches!(part, Value::Function(_))))
        {
            return match is_needed {
                true => {
                    explorer.call_waypoint((function, code), values.into_iter().collect::<Items>(), call.span, sequel)
                }
                false => self.rolled_position(explorer, call, frame, sequel),
            };
        }
        let key = |explorer: &mut Explorer, _: &Frame| explorer.key(values.iter().chain(function.captured.items()));
        self.merged(explorer, &code.parameters, frame, key, |evaluator, explorer, _| {
            evaluator.inside(function, code, &values, |evaluator, frame| {
                evaluator.position(explorer, &code.body, frame, sequel)
            })
        })
    }
}
