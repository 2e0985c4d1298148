//! What running circuits keeps: the states so far, and the values of the one at hand.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Traced;
use super::gates::Family;
use super::grid::Grid;
use super::terms::{Form, Term, Terms};
use crate::dist::markov::bellman::{Equations, Operand, Weights};
use crate::eval::Evaluator;
use crate::eval::graph::Atom;

/// The visit of what is the same in every state.
const ALWAYS: u32 = u32::MAX;

/// The outcomes or options that a term has given so far, in any state.
#[derive(Default)]
pub struct Universe {
    pub members: IndexSet<Atom, FxBuildHasher>,
    /// For each value of the term, its place in `selections`.
    pub known: Grid,
    /// The members that a value has, with their chances if it is a roll.
    pub selections: Vec<(Option<Weights>, Rc<[u32]>)>,
}

/// What lasts from state to state.
#[derive(Default)]
pub struct Store {
    /// By family.
    pub states: Vec<Grid>,
    /// For each operand from the first: its family, and its turn in that family's grid.
    origins: Vec<(Family, u32)>,
    /// By term: for rolls, and for choices.
    pub universes: Vec<[Option<Box<Universe>>; 2]>,
    /// The operand of each value's mean, by whether it must be a chance and whether it is negated.
    pub means: [Grid; 4],
    /// The weights of failing and holding, for each chance that has been a condition.
    pub chances: Grid,
    pub chance_weights: Vec<Weights>,
    /// Each term's value and each step's result, with the visit that it is good for.
    pub values: Vec<(u32, Atom)>,
    pub results: Vec<(u32, Operand)>,
    pub visit: u32,
    pub operands: Vec<Operand>,
}

impl Store {
    /// Makes room for a plan, and for the terms that tracing it has added.
    pub fn prepare(&mut self, terms: &Terms, steps: usize, families: usize) {
        let value = |term: usize| match *terms.form(term as Term) {
            Form::Constant(atom) => (ALWAYS, atom),
            Form::Total(_) => (ALWAYS, Atom::ZERO),
            _ => (0, Atom::ZERO),
        };
        self.values.extend((self.values.len()..terms.len()).map(value));
        self.universes.resize_with(terms.len(), Default::default);
        self.results.resize(self.results.len().max(steps), (0, 0));
        self.states.resize_with(families, Grid::default);
    }

    #[inline]
    pub fn origin_of(&self, state: Operand) -> (Family, u32) {
        self.origins[(state - Equations::FIRST) as usize]
    }

    /// Forgets all that depends on the state.
    #[inline]
    pub fn leave(&mut self) {
        self.visit += 1;
        self.operands.clear();
    }

    /// Starts on a state, whose key the parameters stand for.
    #[inline]
    pub fn enter(&mut self, (family, turn): (Family, u32), parameters: &[Term]) {
        self.leave();
        for (&parameter, &atom) in parameters.iter().zip(self.states[family as usize].key(turn as usize)) {
            self.values[parameter as usize] = (self.visit, atom);
        }
    }

    #[inline(never)]
    pub fn add_state(
        &mut self,
        family: Family,
        key: &[Atom],
        equations: &mut Equations,
        walker: &Evaluator,
    ) -> Traced<Operand> {
        let (states, operand) = (&mut self.states[family as usize], equations.add_state());
        self.origins.resize((operand - Equations::FIRST) as usize, (0, 0));
        self.origins.push((family, states.len() as u32));
        states.insert(key, operand, walker.budget)?;
        Ok(operand)
    }
}
