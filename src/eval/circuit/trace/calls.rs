//! Decides where one circuit ends and a new state begins.
//!
//! A call is traced in place unless it comes back to the same code with other terms. So `turn(open, dice, 1)` is part of
//! the circuit of `turn(open, dice, 2)`, while `game(without(open, [box]))` is a state.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::families::Signature;
use super::{At, Names, Sequel, Then, Tracer};
use crate::builtins::{CallContext, arrange};
use crate::eval::circuit::gates::{Gate, Wiring};
use crate::eval::circuit::operations::unless_wrong;
use crate::eval::circuit::terms::{Form, Term};
use crate::eval::circuit::{Snag, Traced};
use crate::eval::survey::address;
use crate::resolve::program::{Arguments, Code, Expr};
use crate::value::{Body, Function, Value};

/// Calls of the same code in one circuit may stand this deep. Past that, the constants that differ between them become
/// part of the key.
const MOST_NESTED: usize = 12;
/// The rest of a block with at least this many later states is worth being a state itself.
const WORTH_A_STATE: usize = 4;

/// Code that takes terms, with what becomes of its value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    /// A constant function.
    Function(Term, Then),
    /// A round of a `Sequel::Loop`. It takes the parts of the state, and then the rounds left if they count.
    Round(Then),
    /// A block from the stage of a `Sequel::Stage` on. It takes the slots that it reads.
    Rest(Then),
}

#[derive(Default)]
pub(super) struct Calls {
    /// Each stands for two families: itself and its negative.
    pub signatures: IndexSet<Signature, FxBuildHasher>,
    /// The callees that begin states, and the addresses of the functions among them.
    pub stateful: FxHashSet<Callee>,
    pub functions: FxHashSet<usize>,
    /// The arguments that are part of the key even where they are constant.
    general: FxHashSet<(Callee, usize)>,
    /// The calls in progress in this circuit, and the first arguments of each callee in it with how often it came.
    stack: Vec<(Callee, Vec<Term>)>,
    seen: FxHashMap<Callee, Seen>,
    pub key_length: usize,
    /// As `Lessons::constant` has them, the question's constants that were made part of a key.
    pub assumed_to_change: FxHashSet<(usize, usize)>,
}

struct Seen {
    arguments: Vec<Term>,
    differing: FxHashSet<usize>,
    times: usize,
    gate: Option<Gate>,
}

impl Calls {
    pub fn start(&mut self) {
        self.stack.clear();
        self.seen.clear();
    }

    pub fn has_states(&self, function: usize) -> bool {
        self.functions.contains(&function)
    }

    pub fn is_general(&self, callee: Callee, place: usize) -> bool {
        self.general.contains(&(callee, place))
    }

    pub fn generalise(&mut self, callee: Callee, places: impl IntoIterator<Item = usize>) -> Snag {
        let before = self.general.len();
        self.general.extend(places.into_iter().map(|place| (callee, place)));
        if self.general.len() > before { Snag::Outdated } else { Snag::Unfit }
    }

    /// For a circuit that has grown too large.
    pub fn generalise_busiest(&mut self) -> Snag {
        let is_new = |callee: Callee, seen: &Seen| seen.differing.iter().any(|&place| !self.is_general(callee, place));
        let recursive = self.stack.iter().map(|call| call.0).filter(|callee| !matches!(callee, Callee::Rest(_)));
        let candidates = recursive
            .filter_map(|callee| Some((callee, self.seen.get(&callee)?)))
            .filter(|&(callee, seen)| is_new(callee, seen));
        match candidates.max_by_key(|(_, seen)| seen.times) {
            Some((callee, seen)) => self.generalise(callee, seen.differing.clone()),
            None => Snag::Unfit,
        }
    }
}

impl<'a: 'e, 'e> Tracer<'_, 'a, 'e> {
    pub(super) fn code_of(&self, function: Term) -> Option<(Rc<Function>, &'e Code)> {
        let Value::Function(function) = self.value_of(function)? else { return None };
        let Body::Closure(code) = function.body else { return None };
        let program = self.walker.program;
        Some((function, &program.functions[code]))
    }

    /// The function, and its arguments in the order of its parameters. Nothing if it is not known, or is misused.
    pub(super) fn arranged(
        &mut self,
        callee: &'e Expr,
        arguments: &'e Arguments,
        names: &mut Names,
    ) -> Traced<Option<(Term, Vec<Term>)>> {
        let function = self.term(callee, names)?;
        let Some((_, code)) = self.code_of(function) else { return Ok(None) };
        let places: Vec<Value> = (0..arguments.values.len() as i64).map(Value::whole).collect();
        let parameters = code.parameters.iter().map(|(name, is_required)| (name.as_str(), *is_required));
        let Some(places) = unless_wrong(arrange("", parameters, &places, &arguments.sites))? else { return Ok(None) };
        let given = arguments.values.iter().map(|argument| self.term(argument, names)).collect::<Traced<Vec<_>>>()?;
        let term = |place: &Value| place.as_small().map_or(self.missing, |place| given[place as usize]);
        Ok(Some((function, places.iter().map(term).collect())))
    }

    /// The frame of a call.
    pub(super) fn frame_for(&mut self, function: Term, arguments: &[Term]) -> (&'e Code, Names) {
        let (value, code) = self.code_of(function).expect("it has been checked");
        let mut names = vec![self.missing; code.slots];
        names[..arguments.len()].copy_from_slice(arguments);
        for (&slot, captured) in code.captured.iter().zip(value.captured.items()) {
            names[slot] = self.constant(captured);
        }
        code.own_slot.into_iter().for_each(|slot| names[slot] = function);
        (code, names)
    }

    pub(super) fn call(
        &mut self,
        callee: &'e Expr,
        arguments: &'e Arguments,
        names: &mut Names,
        then: Then,
    ) -> Traced<Option<Gate>> {
        let Some((function, arguments)) = self.arranged(callee, arguments, names)? else { return Ok(None) };
        let (value, code) = self.code_of(function).expect("it has been checked");
        let reach = self.survey.reach_of_value(&Value::Function(value), self.walker);
        let is_calculation =
            reach.recursion && !reach.play || self.walker.is_in_library(code.body.span) && !reach.open_choice;
        if is_calculation || self.lessons.walked.contains(&address(code)) {
            return Ok(None);
        }
        // A function with a goal of its own takes no side from its caller, so all its callers can share it.
        let then = match *self.sequel(then) {
            Sequel::Mean { is_chance, .. } if !reach.open_choice => self.then(Sequel::Mean { is_chance, side: None }),
            _ => then,
        };
        self.enter(Callee::Function(function, then), arguments).map(Some)
    }

    pub(super) fn enter(&mut self, callee: Callee, arguments: Vec<Term>) -> Traced<Gate> {
        let place = (callee, arguments);
        match self.path.merged.get(&place).copied() {
            Some(Some(gate)) => return Ok(gate),
            _ if self.passes_totals_on(callee, &place.1) => {}
            Some(None) => return self.state(callee, &place.1),
            None if self.begins_state(callee, &place.1)? => return self.state(callee, &place.1),
            None => {}
        }
        self.in_place(callee, place.1)
    }

    /// A running total cannot be part of a key. So a helper that is handed one is traced in place, up to the next round,
    /// even if an earlier round in this circuit has called it too.
    fn passes_totals_on(&self, callee: Callee, arguments: &[Term]) -> bool {
        !self.recurs(callee) && arguments.iter().any(|&term| self.terms.facts(term).totals != 0)
    }

    /// Whether it can come back to itself without the help of a loop around it.
    fn recurs(&self, callee: Callee) -> bool {
        match callee {
            Callee::Function(function, _) => self.code_of(function).is_some_and(|(_, code)| code.own_slot.is_some()),
            Callee::Round(_) => true,
            Callee::Rest(_) => false,
        }
    }

    /// The arguments that would be the key.
    pub(super) fn key_among(&self, callee: Callee, arguments: &[Term]) -> impl Iterator<Item = (usize, Term)> {
        let is_in_key = move |&(place, term): &(usize, Term)| match self.terms.form(term) {
            Form::Constant(_) => self.calls.is_general(callee, place),
            _ => true,
        };
        arguments.iter().copied().enumerate().filter(is_in_key)
    }

    fn begins_state(&mut self, callee: Callee, arguments: &[Term]) -> Traced<bool> {
        let (Callee::Function(_, then) | Callee::Round(then) | Callee::Rest(then)) = callee;
        let is_closed = self.is_closed(then);
        let seen = self.calls.seen.entry(callee);
        let seen = seen.or_insert_with(|| Seen {
            arguments: arguments.to_vec(),
            differing: FxHashSet::default(),
            times: 0,
            gate: None,
        });
        seen.times += 1;
        seen.differing.extend((0..arguments.len()).filter(|&place| arguments[place] != seen.arguments[place]));
        if matches!(callee, Callee::Rest(_)) {
            return if is_closed { self.rest_begins_state(callee, arguments) } else { Ok(false) };
        }
        let outer = || self.calls.stack.iter().filter(|call| call.0 == callee);
        let (nested, Some((_, latest))) = (outer().count(), outer().next_back()) else {
            let is_first = self.path.is_question && self.recurs(callee);
            return Ok(is_closed && (is_first || self.calls.stateful.contains(&callee)));
        };
        if is_closed && !self.key_among(callee, arguments).eq(self.key_among(callee, latest)) {
            return Ok(true);
        }
        if nested <= MOST_NESTED {
            let signature = self.signature_for(callee, arguments);
            return Ok(is_closed && self.calls.signatures.contains(&signature));
        }
        let differing: Vec<usize> = (0..arguments.len()).filter(|&place| arguments[place] != latest[place]).collect();
        Err(self.calls.generalise(callee, differing))
    }

    /// Where a roll changes the state in the middle of a round, as one fighter's blow does before the other's, many
    /// states come to the same place. It is a state itself if that needs no longer a key, and saves several moves.
    fn rest_begins_state(&mut self, callee: Callee, arguments: &[Term]) -> Traced<bool> {
        let is_plain = |&term: &Term| self.terms.facts(term).totals == 0 && self.terms.facts(term).game.is_none();
        if !arguments.iter().all(is_plain) || self.path.is_question {
            return Ok(false);
        }
        let seen = &self.calls.seen[&callee];
        let Some(gate) = seen.gate.filter(|_| seen.times == 3 && !self.calls.stateful.contains(&callee)) else {
            return Ok(self.calls.stateful.contains(&callee));
        };
        let moves =
            self.gates.below(gate).into_iter().filter(|&gate| matches!(self.gates.wiring(gate), Wiring::State(..)));
        let is_state = seen.differing.iter().all(|&place| self.terms.atom(arguments[place]).is_none())
            && self.key_among(callee, arguments).count() <= self.calls.key_length
            && moves.count() >= WORTH_A_STATE;
        if is_state && self.calls.stateful.insert(callee) { Err(Snag::Outdated) } else { Ok(false) }
    }

    pub(super) fn in_place(&mut self, callee: Callee, arguments: Vec<Term>) -> Traced<Gate> {
        let place = (callee, arguments);
        self.path.merged.insert(place.clone(), None);
        self.calls.stack.push(place.clone());
        let gate = self.deeper(|tracer| match callee {
            Callee::Function(function, then) => {
                let (code, mut names) = tracer.frame_for(function, &place.1);
                tracer.gate(&code.body, &mut names, then)
            }
            Callee::Round(run) => tracer.round(run, &place.1),
            Callee::Rest(rest) => {
                let Sequel::Stage(At(block), index, mut names, then) = tracer.sequel(rest).clone() else {
                    unreachable!("it is a stage")
                };
                tracer.rest_reads(block, index).iter().zip(&place.1).for_each(|(&slot, &term)| names[slot] = term);
                tracer.stage(block, index, &mut names, then)
            }
        })?;
        self.calls.stack.pop();
        self.calls.seen.entry(callee).and_modify(|seen| seen.gate = Some(gate));
        self.path.merged.insert(place, Some(gate));
        Ok(gate)
    }
}
