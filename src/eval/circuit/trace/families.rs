//! A state's constant arguments belong to its family, and the others are its key.

use super::Tracer;
use super::calls::Callee;
use crate::eval::census::Census;
use crate::eval::circuit::gates::{Family, Gate, Wiring};
use crate::eval::circuit::grid::Grid;
use crate::eval::circuit::terms::{Form, Inputs, Term};
use crate::eval::circuit::{Snag, Traced};
use crate::eval::survey::address;

/// Past this many for the same code, the constants that differ between them become part of the key.
const MOST_FAMILIES: usize = 48;

/// A callee, with constants and parameters for its arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    callee: Callee,
    arguments: Vec<Term>,
    parameters: Vec<Term>,
}

impl<'a: 'e, 'e> Tracer<'_, 'a, 'e> {
    /// How many families there are so far.
    pub fn families(&self) -> usize {
        2 * self.calls.signatures.len()
    }

    #[inline]
    pub fn enter_state(&mut self, origin: (Family, u32)) {
        self.store.enter(origin, &self.calls.signatures[origin.0 as usize / 2].parameters);
    }

    /// How many states there are, and what the largest family's are made of.
    pub fn census(&self) -> Census {
        let states = self.store.states.iter().map(Grid::len).sum();
        let Some((family, grid)) = self.store.states.iter().enumerate().max_by_key(|(_, grid)| grid.len()) else {
            return Census::default();
        };
        let Signature { callee, arguments, parameters } = &self.calls.signatures[family / 2];
        let names = match *callee {
            Callee::Function(function, _) => self
                .code_of(function)
                .into_iter()
                .flat_map(|(_, code)| &code.parameters)
                .map(|parameter| parameter.0.clone())
                .collect(),
            Callee::Round(run) => self.names_of_parts(run),
            Callee::Rest(_) => Vec::new(),
        };
        let names =
            names.into_iter().zip(arguments).filter(|(_, term)| parameters.contains(term)).map(|(name, _)| name);
        Census::new(states, names, (0..grid.len()).map(|turn| grid.key(turn)))
    }

    pub fn family(&mut self, family: Family) -> Traced<Gate> {
        self.start(false);
        let Signature { callee, arguments, parameters } = self.calls.signatures[family as usize / 2].clone();
        self.calls.key_length = parameters.len();
        let gate = self.in_place(callee, arguments)?;
        Ok(if family.is_multiple_of(2) { gate } else { self.gates.negative(gate) })
    }

    fn function_of(&self, callee: Callee) -> Option<usize> {
        let Callee::Function(function, _) = callee else { return None };
        self.code_of(function).map(|(_, code)| address(code))
    }

    /// The address of a function or a loop, which lasts from one try to the next.
    fn address_of(&self, callee: Callee) -> Option<usize> {
        match callee {
            Callee::Round(run) => Some(address(self.loop_of(run).0)),
            _ => self.function_of(callee),
        }
    }

    /// A question may start in the middle of a turn. Taking the throws that are left for a key would then make a state
    /// of every throw, so the search starts again once a call shows them to be constants.
    fn learn_constants(&mut self, callee: Callee, arguments: &[Term]) -> Traced<()> {
        let Some(code) = self.address_of(callee).filter(|_| !self.path.is_question) else { return Ok(()) };
        let constants = (0..arguments.len()).filter(|&place| self.terms.atom(arguments[place]).is_some());
        let known = self.lessons.constant.len();
        let assumed = constants.map(|place| (code, place)).filter(|it| self.calls.assumed_to_change.contains(it));
        self.lessons.constant.extend(assumed);
        if self.lessons.constant.len() > known { Err(Snag::Afresh) } else { Ok(()) }
    }

    pub(super) fn signature_for(&mut self, callee: Callee, arguments: &[Term]) -> Signature {
        let (code, is_question) = (self.address_of(callee), self.path.is_question);
        let mut key: Vec<(usize, Term)> = self.key_among(callee, arguments).collect();
        let is_learnt = |place: usize| code.is_some_and(|code| self.lessons.constant.contains(&(code, place)));
        // The states of such an opening share one family, until play comes to a state with all its constants.
        let is_opening = self.lessons.has_many_starts
            && (is_question || key.iter().any(|&(place, _)| is_learnt(place) && !self.calls.is_general(callee, place)));
        if is_question || is_opening {
            let is_in_key = |&(place, term): &(usize, Term)| match is_learnt(place) {
                _ if key.contains(&(place, term)) => true,
                true => is_opening,
                // The question's own arguments are all constant, and say nothing about which of them will change.
                false => is_question && !self.terms.facts(term).is_random,
            };
            key = arguments.iter().copied().enumerate().filter(is_in_key).collect();
        }
        if is_question {
            self.calls.assumed_to_change.extend(key.iter().filter_map(|&(place, _)| Some((code?, place))));
        }
        let mut signature = Signature { callee, arguments: arguments.to_vec(), parameters: Vec::new() };
        for (place, (argument, term)) in (0..).zip(key) {
            if !matches!(self.terms.form(term), Form::Total(_)) {
                let parameter = self.terms.add(Form::Parameter { place, is_random: self.terms.facts(term).is_random });
                signature.arguments[argument] = parameter;
                signature.parameters.push(parameter);
            }
        }
        signature
    }

    pub(super) fn state(&mut self, callee: Callee, arguments: &[Term]) -> Traced<Gate> {
        let (Callee::Function(_, then) | Callee::Round(then) | Callee::Rest(then)) = callee;
        if !self.is_closed(then) {
            return Err(Snag::Unfit);
        }
        self.learn_constants(callee, arguments)?;
        let signature = self.signature_for(callee, arguments);
        let in_key = arguments.iter().zip(&signature.arguments).filter(|(_, own)| signature.parameters.contains(own));
        let key = in_key
            .map(|(&term, _)| term)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|term| self.check(term))
            .collect::<Traced<Inputs>>()?;
        if !self.calls.signatures.contains(&signature) {
            let others: Vec<&Signature> = self.calls.signatures.iter().filter(|other| other.callee == callee).collect();
            let differs = |&place: &usize| {
                self.terms.atom(signature.arguments[place]).is_some()
                    && others.iter().any(|other| {
                        other.arguments[place] != signature.arguments[place]
                            && self.terms.atom(other.arguments[place]).is_some()
                    })
            };
            let differing: Vec<usize> = (0..arguments.len()).filter(differs).collect();
            if others.len() >= MOST_FAMILIES && !differing.is_empty() {
                if self.path.is_question && !std::mem::replace(&mut self.lessons.has_many_starts, true) {
                    return Err(Snag::Afresh);
                }
                return Err(self.calls.generalise(callee, differing));
            }
        }
        self.calls.functions.extend(self.function_of(callee));
        self.calls.stateful.insert(callee);
        let family = 2 * self.calls.signatures.insert_full(signature).0 as Family;
        Ok(self.gates.add(Wiring::State(family, key)))
    }
}
