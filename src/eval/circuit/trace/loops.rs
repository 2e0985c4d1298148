//! A loop is traced as a function of the parts of its state that calls itself.

use std::rc::Rc;

use super::calls::Callee;
use super::totals::Factors;
use super::{At, Names, Sequel, Then, Tracer};
use crate::eval::circuit::gates::Gate;
use crate::eval::circuit::operations::Quick;
use crate::eval::circuit::terms::{Form, Inputs, Term};
use crate::eval::circuit::{Snag, Traced};
use crate::resolve::program::{Expr, Loop, LoopGoal};
use crate::syntax::ast::Comparison;
use crate::value::{GroupKind, Number, Value};

/// The tuples and records that a loop's state is made of, down to its parts.
enum Shape {
    Part,
    Group(GroupKind, Vec<Shape>),
}

/// What holds for all rounds of one run of a loop.
pub(super) struct Parts {
    shape: Shape,
    names: Vec<String>,
    /// As bits, the parts that are running totals.
    totals: u32,
    /// What one more of each total is worth at the end.
    worth: Factors,
}

impl<'a: 'e, 'e> Tracer<'_, 'a, 'e> {
    pub(super) fn run_loop(
        &mut self,
        whole: &'e Expr,
        repeated: &'e Loop,
        names: &mut Names,
        then: Then,
    ) -> Traced<Gate> {
        let (start, reads) = (self.term(&repeated.start, names)?, self.reads(whole));
        let run = self.then(Sequel::Loop(At(repeated), self.only(&reads, names), then));
        self.deliver(start, run)
    }

    pub(super) fn loop_of(&self, run: Then) -> (&'e Loop, Names, Then) {
        let Sequel::Loop(At(repeated), names, then) = self.sequel(run) else { unreachable!("a run is a loop") };
        (repeated, names.clone(), *then)
    }

    pub(super) fn names_of_parts(&self, run: Then) -> Vec<String> {
        self.runs[&run].names.clone()
    }

    pub(super) fn first_state(&mut self, start: Term, run: Then) -> Traced<Gate> {
        let (repeated, mut names, _) = self.loop_of(run);
        if !self.runs.contains_key(&run) {
            let parts = self.find_parts(start, run)?;
            self.runs.insert(run, Rc::new(parts));
        }
        let Some(rounds) = &repeated.rounds else { return self.next_state(start, run, None) };
        let rounds = self.term(rounds, &mut names)?;
        self.roll(rounds, &mut |tracer, rounds| match tracer.value_of(rounds) {
            Some(Value::Number(Number::Small(0..))) => tracer.next_state(start, run, Some(rounds)),
            _ => Err(Snag::Unfit),
        })
    }

    /// Every number in the state is taken for a running total, until something reads it.
    fn find_parts(&mut self, start: Term, run: Then) -> Traced<Parts> {
        let (shape, mut first) = (self.shape_of(start)?, Inputs::new());
        self.split(start, &shape, &mut first)?;
        let is_number = |place: &u32| matches!(self.value_of(first[*place as usize]), Some(Value::Number(_)));
        let numbers =
            (0..first.len().min(u32::BITS as usize) as u32).filter(is_number).fold(0, |bits, place| bits | 1 << place);
        let totals = if self.path.is_question { numbers & !self.lessons.read_parts } else { 0 };
        let names = self
            .value_of(start)
            .map_or(Vec::new(), |start| self.walker.names_of_parts(&self.loop_of(run).0.pattern, &start));
        let mut parts = Parts { shape, names, totals, worth: Factors::new() };
        if totals != 0 {
            let any = |place| {
                if parts.is_total(place as usize) {
                    Form::Total(place)
                } else {
                    Form::Parameter { place, is_random: false }
                }
            };
            let any: Vec<Term> = (0..first.len() as u32).map(|place| self.terms.add(any(place))).collect();
            let state = self.join(&parts.shape, &mut any.into_iter())?;
            let end = self.end(run, state)?;
            parts.worth = self.factors_of_gate(end)?.unwrap_or_default();
        }
        Ok(parts)
    }

    fn shape_of(&mut self, start: Term) -> Traced<Shape> {
        let (kind, length) = match (self.terms.form(start), self.value_of(start)) {
            (Form::Group(kind, _, items), _) => (kind.clone(), items.len()),
            (_, Some(Value::Group(group))) if group.declaration().is_none() => {
                (group.kind().clone(), group.items().len())
            }
            _ => return Ok(Shape::Part),
        };
        if kind == GroupKind::List {
            return Ok(Shape::Part);
        }
        let item = |place| self.part(start, &kind, length, place).and_then(|item| self.shape_of(item));
        let items = (0..length).map(item).collect::<Traced<_>>()?;
        Ok(Shape::Group(kind, items))
    }

    fn split(&mut self, whole: Term, shape: &Shape, parts: &mut Inputs) -> Traced<()> {
        let Shape::Group(kind, items) = shape else {
            parts.push(whole);
            return Ok(());
        };
        for (place, item) in items.iter().enumerate() {
            let part = self.part(whole, kind, items.len(), place)?;
            self.split(part, item, parts)?;
        }
        Ok(())
    }

    fn join(&mut self, shape: &Shape, parts: &mut dyn Iterator<Item = Term>) -> Traced<Term> {
        let Shape::Group(kind, items) = shape else { return Ok(parts.next().expect("there is one for each")) };
        let items = items.iter().map(|item| self.join(item, parts)).collect::<Traced<_>>()?;
        self.group(kind, items)
    }

    pub(super) fn next_state(&mut self, state: Term, run: Then, left: Option<Term>) -> Traced<Gate> {
        let parts = self.runs[&run].clone();
        let is_flat = |items: &[Shape]| items.iter().all(|item| matches!(item, Shape::Part));
        let is_written_out = match (self.terms.form(state), &parts.shape) {
            (_, Shape::Part) => true,
            (Form::Group(GroupKind::Tuple, ..), Shape::Group(_, items)) => is_flat(items),
            _ => false,
        };
        match *self.terms.form(state) {
            Form::If([condition, yes, no]) => {
                return self.branch(condition, &mut |tracer, holds| {
                    tracer.next_state(if holds { yes } else { no }, run, left)
                });
            }
            _ if !is_written_out && self.terms.facts(state).is_random => {
                return self.roll(state, &mut |tracer, outcome| tracer.next_state(outcome, run, left));
            }
            _ => {}
        }
        let (mut next, mut amounts) = (Inputs::new(), Vec::new());
        self.split(state, &parts.shape, &mut next)?;
        for place in (0..next.len()).filter(|&place| parts.is_total(place)) {
            let total = self.terms.add(Form::Total(place as u32));
            amounts.extend(self.amount_added(
                std::mem::replace(&mut next[place], total),
                place as u32,
                &parts.worth,
            )?);
        }
        let is_left = Vec::from_iter((0..next.len()).map(|place| self.is_left_to_next_round(run, place, next[place])));
        let rolled: Inputs =
            next.iter().zip(&is_left).filter(|(_, is_left)| !**is_left).map(|(&term, _)| term).collect();
        let onward = self.roll_each(&rolled, &mut Inputs::new(), &mut |tracer, rolled| {
            let mut rolled = rolled.into_iter();
            let arguments = (next.iter().zip(&is_left))
                .map(|(&term, &is_left)| if is_left { term } else { rolled.next().expect("it was rolled") });
            let arguments: Vec<Term> = arguments.chain(left).collect();
            for (place, &argument) in arguments.iter().enumerate() {
                if !parts.is_total(place) && parts.totals != 0 {
                    tracer.check(argument)?;
                }
            }
            tracer.enter(Callee::Round(run), arguments)
        })?;
        Ok(amounts.into_iter().fold(onward, |sum, amount| self.gates.plus(amount, sum)))
    }

    /// A constant roll is left to the next round, which can then serve all states that throw those dice. A number in
    /// the key is rolled at once: its outcomes would be constants again there, and each new one would grow the circuit.
    fn is_left_to_next_round(&self, run: Then, place: usize, term: Term) -> bool {
        match self.value_of(term) {
            Some(Value::Roll(roll)) if roll.non_number().is_none() => !self.calls.is_general(Callee::Round(run), place),
            constant => constant.is_some(),
        }
    }

    pub(super) fn round(&mut self, run: Then, arguments: &[Term]) -> Traced<Gate> {
        let (parts, (repeated, mut names, then)) = (self.runs[&run].clone(), self.loop_of(run));
        let (state, left) = arguments.split_at(arguments.len() - usize::from(repeated.rounds.is_some()));
        if state.iter().any(|&part| self.terms.facts(part).is_random) {
            return self.roll_each(state, &mut Inputs::new(), &mut |tracer, state| {
                tracer.round(run, &state.iter().chain(left).copied().collect::<Vec<_>>())
            });
        }
        let state = self.join(&parts.shape, &mut state.iter().copied())?;
        let [zero, one] = [0, 1].map(|number| self.constant(&Value::whole(number)));
        let (is_last, left) = match left.first() {
            Some(&left) => (
                self.quick(Quick::Test(Comparison::AtMost), left, zero)?,
                Some(self.quick(Quick::Subtract, left, one)?),
            ),
            None => (self.constant(&Value::Bool(false)), None),
        };
        let next = self.then(Sequel::Round(run, left));
        let end = |tracer: &mut Self| {
            let gate = tracer.end(run, state)?;
            match parts.totals != 0 && tracer.factors_of_gate(gate)?.is_some_and(|worth| worth != parts.worth) {
                true => Err(Snag::Read(parts.totals)),
                false => Ok(gate),
            }
        };
        self.binding(&repeated.pattern, state, &mut names, |tracer, names| {
            tracer.branch(is_last, &mut |tracer, is_last| {
                let stop = match &repeated.until {
                    Some(until) if !is_last => tracer.term(until, names)?,
                    _ => tracer.constant(&Value::Bool(is_last)),
                };
                tracer.branch(stop, &mut |tracer, stops| match stops {
                    true => end(tracer),
                    false if *tracer.sequel(then) == Sequel::Rounds => {
                        let (one, later) = (tracer.number(&Number::ONE), tracer.gate(&repeated.body, names, next)?);
                        Ok(tracer.gates.plus(one, later))
                    }
                    false => tracer.gate(&repeated.body, names, next),
                })
            })
        })
    }

    /// What the last state is worth. A circuit has one value for each state, so that must be what the loop plays for.
    fn end(&mut self, run: Then, state: Term) -> Traced<Gate> {
        let (repeated, mut names, then) = self.loop_of(run);
        match (&repeated.goal, *self.sequel(then) == Sequel::Rounds) {
            (None | Some(LoopGoal { value: None, .. }), true) => Ok(self.number(&Number::ZERO)),
            (None, false) => self.deliver(state, then),
            (Some(LoopGoal { value: Some(goal), direction, .. }), false) => {
                let (wanted, side) = (self.deliver(state, then)?, Some((*direction).into()));
                self.bind(&repeated.pattern, state, &mut names, &mut Vec::new())?;
                for is_chance in [false, true] {
                    let then = self.then(Sequel::Mean { is_chance, side });
                    if self.gate(goal, &mut names, then)? == wanted {
                        return Ok(wanted);
                    }
                }
                Err(Snag::Unfit)
            }
            (Some(_), _) => Err(Snag::Unfit),
        }
    }
}

impl Parts {
    fn is_total(&self, place: usize) -> bool {
        self.totals.checked_shr(place as u32).is_some_and(|bits| bits & 1 == 1)
    }
}
