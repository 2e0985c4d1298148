//! Making and calling functions and charts.

use std::rc::Rc;

use smallvec::SmallVec;

use super::memo::Recalled;
use super::recursion::Call;
use super::{Evaluator, Frame};
use crate::budget::{self, MAX_CALL_DEPTH};
use crate::builtins::{self, Builtin, CallContext, Question, Site, arrange, unknown_argument};
use crate::diagnostic::Problem;
use crate::resolve::program::{Arguments, Closure, Code, Expr};
use crate::source::Span;
use crate::value::{
    Body, Caller, ChartKeys, Function, Group, GroupKind, Items, Mixture, Result, Selector, Value, codes,
};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn function(&self, closure: &Closure, frame: &Frame) -> Result<Value> {
        self.close(closure, Body::Closure(closure.code), frame)
    }

    #[inline(never)]
    pub(super) fn chart(&mut self, keys: &[Expr], closure: &Closure, frame: &mut Frame) -> Result<Value> {
        let values = self.eval_all(keys, frame)?;
        let selector = |(value, key): (&Value, &Expr)| {
            Selector::new(value, self.budget).map_err(|problem| problem.placed(key.span))
        };
        let selectors = values.iter().zip(keys).map(selector).collect::<Result<_>>()?;
        let keys = ChartKeys::new(Group::new(GroupKind::List, values, self.budget)?, selectors, self.budget)?;
        self.close(closure, Body::Chart(Box::new(keys), closure.code), frame)
    }

    fn close(&self, closure: &Closure, body: Body, frame: &Frame) -> Result<Value> {
        let captured = closure.captured.iter().map(|&slot| frame[slot].clone()).collect();
        let captured = Group::new(GroupKind::Tuple, captured, self.budget)?;
        Ok(Value::Function(Rc::new(Function { name: closure.name.clone(), body, captured })))
    }

    #[inline(never)]
    pub(super) fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        arguments: &Arguments,
        span: Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        match (builtin.question(), &arguments.values[..]) {
            (Some(question), [about]) if self.is_rounded_game(about, frame) => {
                self.ask_of_game(question, about, frame, &mut |evaluator, frame| {
                    evaluator.run_builtin(builtin, arguments, span, frame)
                })
            }
            _ => self.run_builtin(builtin, arguments, span, frame),
        }
    }

    #[inline]
    fn run_builtin(
        &mut self,
        builtin: &'static Builtin,
        arguments: &Arguments,
        span: Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        let mut values = self.eval_all(&arguments.values, frame)?;
        let (budget, mut doubt_in_totals) = (self.budget, 0.0);
        if let [value] = &mut values[..]
            && self.totals.are_about
            && builtin.question() == Some(Question::Mean)
            && value.has_total()
        {
            (*value, doubt_in_totals) = self.with_means_for_totals(value)?;
        }
        if self.bounds.is_active && builtin.is_ask() && !values.is_empty() {
            self.find_growth(&arguments.values[0], &values[0], frame);
        }
        let call = |evaluator: &mut Self| builtin.call(&values, &arguments.sites, span, evaluator, budget);
        let is_walk = super::fuse::works_on_pools(builtin, &values);
        let result = if is_walk { self.memoised_by_value(span, &values, call) } else { call(self) };
        if result.is_err() && builtin.raises() {
            self.is_refusing = true;
        }
        self.notes.doubt.radius += doubt_in_totals;
        result
    }

    #[inline(never)]
    pub(super) fn call_written(
        &mut self,
        callee: &Expr,
        arguments: &Arguments,
        span: Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        let (value, budget) = (self.call_deferring(callee, arguments, span, frame)?, self.budget);
        if value.presentation().is_none() || self.is_in_library(span) {
            Ok(value)
        } else {
            value.completed(self, budget)
        }
    }

    /// A library's result may come back with its fields not yet worked out.
    #[inline]
    pub(super) fn call_deferring(
        &mut self,
        callee: &Expr,
        arguments: &Arguments,
        span: Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        let function = match self.eval(callee, frame)? {
            Value::Function(function) => function,
            other => {
                let problem =
                    Problem::unplaced(codes::WRONG_KIND, format!("{} is no function or chart", other.described()));
                return Err(problem.advise("to multiply, write `*`; for that many of something, write `->`"));
            }
        };
        let mut values = Items::with_capacity(arguments.values.len());
        for argument in &arguments.values {
            values.push(self.eval_for_name(argument, frame)?);
        }
        self.call_value(&function, &values, &arguments.sites, span)
    }

    pub(super) fn call_value(
        &mut self,
        function: &Rc<Function>,
        values: &[Value],
        sites: &[Site],
        span: Span,
    ) -> Result<Value> {
        let budget = self.budget;
        let name = || function.name.as_deref().unwrap_or("fn");
        let first_named = || sites.iter().find_map(|site| site.name.as_ref());
        if !matches!(function.body, Body::Closure(_)) {
            self.refuse_totals(values)?;
        }
        match &function.body {
            Body::Builtin(index) => {
                self.apart(values, |evaluator| builtins::at(*index).call(values, sites, span, evaluator, budget))
            }
            Body::Closure(code) => {
                let parameters = &self.program.functions[*code].parameters;
                if values.len() == parameters.len() && first_named().is_none() {
                    return self.run_code(function, *code, values);
                }
                let parameters = parameters.iter().map(|(name, is_required)| (name.as_str(), *is_required));
                self.run_code(function, *code, &arrange(name(), parameters, values, sites)?)
            }
            Body::Chart(keys, code) => match (values, first_named()) {
                (_, Some((argument, span))) => Err(unknown_argument(name(), argument, *span, std::iter::empty())),
                ([], _) => Err(Problem::unplaced(codes::WRONG_ARGUMENTS, "a chart needs something to look up")),
                ([key], _) => self.look_up(function, keys, *code, key),
                (several, _) => {
                    self.look_up(function, keys, *code, &Value::tuple(several.iter().cloned(), self.budget)?)
                }
            },
        }
    }

    /// The number of the row that a key finds, or a roll of such.
    pub(super) fn rows_for(&mut self, chart: &Function, keys: &ChartKeys, key: &Value) -> Result<Value> {
        let budget = self.budget;
        self.bound_look_up(key, keys);
        let mut row_of = |outcome: &Value| {
            let row = keys.row_of(outcome, self, budget)?.ok_or_else(|| {
                let chart = chart.name.as_ref().map_or("the chart".to_owned(), |name| format!("the chart `{name}`"));
                Problem::unplaced(codes::NO_SUCH_ROW, format!("{chart} has no row for {}", outcome.brief()))
                    .advise(format!("add a row `{} -> …`, or a last row `_ -> …` for everything else", outcome.brief()))
            });
            row.map(|row| Value::whole(row as i64))
        };
        if key.is_outcome() { row_of(key) } else { key.to_roll(budget)?.map(budget, row_of).map(Value::Roll) }
    }

    fn look_up(&mut self, chart: &Rc<Function>, keys: &ChartKeys, code: usize, key: &Value) -> Result<Value> {
        let (budget, rows) = (self.budget, self.rows_for(chart, keys, key)?);
        let Value::Roll(rows) = rows else { return self.run_code(chart, code, &[rows]) };
        let mut mixture = Mixture::new(budget);
        for (row, weight) in rows.table(budget)?.iter() {
            mixture.add(self.run_code(chart, code, std::slice::from_ref(row))?, weight)?;
        }
        Ok(mixture.finish()?.into())
    }

    /// Runs a function's body on arguments in the order of its parameters, unless it has done so before.
    fn run_code(&mut self, function: &Rc<Function>, code: usize, arguments: &[Value]) -> Result<Value> {
        let code = &self.program.functions[code];
        let with_function: Items;
        let key = if code.captured.is_empty() && !matches!(function.body, Body::Chart(..)) {
            arguments
        } else {
            with_function = arguments.iter().cloned().chain([Value::Function(function.clone())]).collect();
            &with_function
        };
        let call = Call { function, code, arguments, key };
        match self.recall(code.memo, key) {
            Recalled::Value(value) => return Ok(value),
            Recalled::InProgress => return Err(self.come_back(call)),
            Recalled::Nothing => {}
        }
        // Only a function that knows itself, or is handed a function, can come back to itself.
        let may_recur =
            code.own_slot.is_some() || arguments.iter().any(|argument| matches!(argument, Value::Function(_)));
        let mut run = |evaluator: &mut Self| {
            evaluator.inside(function, code, arguments, |evaluator, frame| evaluator.eval(&code.body, frame))
        };
        let result = if may_recur {
            self.memoise_call(code.memo, key, None, true);
            self.with_own_notes(|evaluator| evaluator.recursive_call(call, &mut run))
                .inspect_err(|_| self.forget_call(code.memo, key))?
        } else {
            self.with_own_notes(run)?
        };
        self.memoise_call(code.memo, key, Some(&result), may_recur);
        Ok(result.0)
    }

    /// Does some work in a new frame of the function.
    #[inline]
    pub(super) fn inside<T>(
        &mut self,
        function: &Rc<Function>,
        code: &Code,
        arguments: &[Value],
        work: impl FnOnce(&mut Self, &mut Frame) -> Result<T>,
    ) -> Result<T> {
        if self.calls >= MAX_CALL_DEPTH {
            let problem = Problem::unplaced(budget::TOO_DEEP, format!("calls go more than {MAX_CALL_DEPTH} deep"));
            return Err(problem.advise("give the function a case in which it stops, or write it as a `loop`"));
        }
        let mut frame: SmallVec<[Value; 16]> = std::iter::repeat_with(|| Value::Missing).take(code.slots).collect();
        self.budget.spend(5 * code.slots)?;
        frame[..arguments.len()].clone_from_slice(arguments);
        for (&slot, value) in code.captured.iter().zip(function.captured.items()) {
            frame[slot] = value.clone();
        }
        if let Some(slot) = code.own_slot {
            frame[slot] = Value::Function(function.clone());
        }
        self.calls += 1;
        let result = work(self, &mut frame);
        self.calls -= 1;
        result.map_err(|problem| self.leave_function(problem))
    }

    /// A `fail` is shown at the call of the function that it stands in.
    #[cold]
    fn leave_function(&mut self, mut problem: Problem) -> Problem {
        if std::mem::take(&mut self.is_refusing) && !self.is_in_library(problem.span) {
            let place = std::mem::replace(&mut problem.span, Span::NOWHERE);
            return problem.see_also(place, "refused here");
        }
        problem
    }
}

impl Caller for Evaluator<'_> {
    fn call(&mut self, function: &Rc<Function>, arguments: &[Value]) -> Result<Value> {
        let budget = self.budget;
        self.call_value(function, arguments, &[], Span::NOWHERE)?.completed(self, budget)
    }

    fn apply(&mut self, function: &Rc<Function>, outcome: &Value) -> Result<Value> {
        let takes_several = || match function.body {
            Body::Builtin(index) => builtins::at(index).takes_several(),
            Body::Closure(code) => self.program.functions[code].parameters.len() > 1,
            Body::Chart(..) => false,
        };
        let items = outcome.as_group(&GroupKind::Tuple).filter(|_| takes_several());
        self.call(function, items.unwrap_or(std::slice::from_ref(outcome)))
    }
}
