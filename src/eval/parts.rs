//! Binding patterns, and building lists with `for`.

use std::borrow::Cow;

use super::{Evaluator, Frame};
use crate::budget::with_stack;
use crate::diagnostic::Problem;
use crate::resolve::program::{Clause, Each, Expr, Pattern, Target};
use crate::value::{GroupKind, Items, Result, Value, codes};

impl Evaluator<'_> {
    #[inline(always)]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Value, frame: &mut Frame) -> Result<()> {
        match &pattern.target {
            Target::Local(slot) => frame[*slot] = value.clone(),
            Target::Global(index) => self.bind_global(*index, value),
            Target::Ignore => {}
            Target::Parts(kind, parts) => return self.bind_parts(pattern, kind, parts, value, frame),
        }
        Ok(())
    }

    #[cold]
    fn bind_global(&mut self, index: usize, value: &Value) {
        self.state.globals[index] = (value.clone(), self.notes.clone());
    }

    #[inline(never)]
    fn bind_parts(
        &mut self,
        pattern: &Pattern,
        kind: &GroupKind,
        parts: &[Pattern],
        value: &Value,
        frame: &mut Frame,
    ) -> Result<()> {
        match value.as_group(kind) {
            Some(items) if items.len() == parts.len() => {
                parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, item, frame))
            }
            None if matches!(value, Value::Roll(_) | Value::Pool(_)) && !value.is_uncertain() => {
                self.bind(pattern, &value.to_certain("one value", self.budget)?, frame)
            }
            None if *kind == GroupKind::List && matches!(value, Value::Range(_)) => {
                self.bind(pattern, &Value::list(value.to_list(self.budget)?.iter().cloned(), self.budget)?, frame)
            }
            _ => Err(self.adviser().pattern_mismatch(pattern, kind, parts.len(), value)),
        }
    }

    /// Binds the value of an expression. A mismatch is shown over both sides.
    #[inline]
    pub(super) fn bind_from(
        &mut self,
        pattern: &Pattern,
        value: &Value,
        source: &Expr,
        frame: &mut Frame,
    ) -> Result<()> {
        self.bind(pattern, value, frame).map_err(|mut problem| {
            if pattern.span.source == source.span.source {
                problem.span = pattern.span.to(source.span);
            }
            problem.placed(pattern.span)
        })
    }

    pub(super) fn define(&mut self, pattern: &Pattern, source: &Expr, frame: &mut Frame) -> Result<()> {
        let is_one_name = !matches!(pattern.target, Target::Parts(..));
        let value = if is_one_name { self.eval_for_name(source, frame)? } else { self.eval(source, frame)? };
        self.bind_from(pattern, &value, source, frame)
    }

    /// What a top-level name of the user's was defined as, with a frame to evaluate that in.
    pub(super) fn definition_of(&self, expr: &Expr) -> Option<(std::rc::Rc<Expr>, Vec<Value>)> {
        let crate::resolve::program::Node::Global(index) = expr.bare() else { return None };
        let (definition, slots) = self.program.definitions.get(index)?;
        (!self.adviser().is_in_library(definition.span)).then(|| (definition.clone(), vec![Value::Missing; *slots]))
    }

    /// The items that a `for` goes through.
    pub(super) fn items_of(&mut self, each: &Each, frame: &mut Frame) -> Result<Vec<Value>> {
        self.with_items_of(each, frame, |_, items, _| Ok(items.into_owned()))
    }

    #[inline]
    fn with_items_of<T>(
        &mut self,
        each: &Each,
        frame: &mut Frame,
        work: impl FnOnce(&mut Self, Cow<[Value]>, &mut Frame) -> Result<T>,
    ) -> Result<T> {
        let whole = self.eval(&each.items, frame)?;
        let items = whole.to_list(self.budget).map_err(|problem| self.adviser().offer_for_items(problem, &whole, each));
        work(self, items?, frame)
    }

    #[inline(never)]
    pub(super) fn comprehension(&mut self, item: &Expr, clauses: &[Clause], frame: &mut Frame) -> Result<Value> {
        let mut items = Items::new();
        self.collect(item, clauses, &mut items, frame)?;
        Value::group(GroupKind::List, items, self.budget)
    }

    fn collect(&mut self, item: &Expr, clauses: &[Clause], items: &mut Items, frame: &mut Frame) -> Result<()> {
        match clauses {
            [] => {
                self.make_room(items, 1)?;
                items.push(self.eval(item, frame)?);
                Ok(())
            }
            [Clause::For(each), inner @ ..] => self.with_items_of(each, frame, |evaluator, values, frame| {
                evaluator.make_room(items, if inner.is_empty() { values.len() } else { 0 })?;
                with_stack(|| {
                    values.iter().try_for_each(|value| {
                        evaluator.budget.spend(20)?;
                        evaluator.bind_from(&each.pattern, value, &each.items, frame)?;
                        evaluator.collect(item, inner, items, frame)
                    })
                })
            }),
            [Clause::If(condition), inner @ ..] => match self.passes(condition, "a list", frame)? {
                true => with_stack(|| self.collect(item, inner, items, frame)),
                false => Ok(()),
            },
        }
    }

    #[inline]
    fn make_room(&self, items: &mut Items, more: usize) -> Result<()> {
        if items.len() + more > items.capacity() {
            self.budget.reserve((items.len() + more.max(items.len())) as f64 * size_of::<Value>() as f64)?;
            items.reserve_exact(more.max(items.len()));
        }
        Ok(())
    }

    /// The `if` after a `for`.
    pub(super) fn passes(&mut self, condition: &Expr, owner: &str, frame: &mut Frame) -> Result<bool> {
        self.condition(condition, frame)?.map_err(|_| {
            let message = format!("the `if` of {owner} must be certainly true or false");
            Problem::new(codes::NOT_CERTAIN, condition.span, message)
        })
    }
}
