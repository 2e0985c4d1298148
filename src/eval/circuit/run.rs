//! Runs a family's plan for one state, and writes that state's equation.

use std::rc::Rc;

use smallvec::SmallVec;

use super::gates::Family;
use super::moves::{Line, Moves, Point, look_up};
use super::operations::{Operations, Routine, unless_wrong};
use super::plan::{Action, Step};
use super::store::Store;
use super::terms::{Form, Term, Terms};
use super::{Snag, Traced};
use crate::dist::markov::Side;
use crate::dist::markov::bellman::{Equations, Operand, Operation};
use crate::eval::Evaluator;
use crate::eval::graph::Atom;
use crate::value::{Roll, Value};

/// A roll or a choice that has more outcomes than this, over all states, is left to the tree walker.
const MOST_OUTCOMES: usize = 5_000;

pub struct Run<'r, 'a, 'e> {
    pub plan: &'r [Action],
    pub terms: &'r Terms,
    pub operations: &'r mut Operations<'e>,
    pub store: &'r mut Store,
    pub walker: &'r mut Evaluator<'a>,
    pub equations: &'r mut Equations,
}

impl Run<'_, '_, '_> {
    #[inline(always)]
    fn value(&mut self, term: Term) -> Traced<Atom> {
        match self.store.values[term as usize] {
            (visit, atom) if visit >= self.store.visit => Ok(atom),
            _ => self.find_value(term),
        }
    }

    fn find_value(&mut self, term: Term) -> Traced<Atom> {
        let atom = match self.terms.form(term) {
            Form::Apply(routine, Some(quick), inputs) => {
                let (a, b) = (self.value(inputs[0])?, self.value(inputs[1])?);
                quick.apply(a, b).map_or_else(|| self.apply(term, *routine, inputs), Ok)?
            }
            Form::Apply(routine, None, inputs) | Form::Group(_, routine, inputs) => {
                self.apply(term, *routine, inputs)?
            }
            &Form::If([condition, yes, no]) => {
                let branch = if self.certainly(condition)? { yes } else { no };
                self.value(branch)?
            }
            &Form::After([first, second]) => self.value(first).and_then(|_| self.value(second))?,
            Form::Error => return Err(Snag::Unfit),
            Form::Constant(_) | Form::Total(_) | Form::Parameter { .. } => unreachable!("it is set from the start"),
            Form::Game { .. } => unreachable!("no gate reads a game as a term"),
        };
        self.store.values[term as usize] = (self.store.visit, atom);
        Ok(atom)
    }

    #[inline(always)]
    fn with_values<T>(&mut self, terms: &[Term], work: impl FnOnce(&mut Self, &[Atom]) -> Traced<T>) -> Traced<T> {
        // Where the length is known, a lookup is unrolled.
        match *terms {
            [a, b] => {
                let atoms = [self.value(a)?, self.value(b)?];
                work(self, &atoms)
            }
            [a, b, c] => {
                let atoms = [self.value(a)?, self.value(b)?, self.value(c)?];
                work(self, &atoms)
            }
            _ => {
                let mut atoms = SmallVec::<[Atom; 8]>::new();
                for &term in terms {
                    atoms.push(self.value(term)?);
                }
                work(self, &atoms)
            }
        }
    }

    #[inline(never)]
    fn apply(&mut self, term: Term, routine: Routine, inputs: &[Term]) -> Traced<Atom> {
        match self.with_values(inputs, |run, inputs| run.operations.apply(routine, inputs, run.walker))? {
            Some((atom, is_outcome)) if is_outcome || self.terms.facts(term).is_random => Ok(atom),
            Some(_) => Err(Snag::Random(term)),
            None => Err(Snag::Unfit),
        }
    }

    #[inline]
    fn certainly(&mut self, condition: Term) -> Traced<bool> {
        self.value(condition)?.as_truth().ok_or(Snag::Unfit)
    }

    #[inline(always)]
    pub fn result(&mut self, step: Step) -> Traced<Operand> {
        let (visit, mut operand) = self.store.results[step as usize];
        if visit != self.store.visit {
            operand = match &self.plan[step as usize] {
                Action::State(family, key) => self.state(*family, key)?,
                other => self.act(other)?,
            };
            self.store.results[step as usize] = (self.store.visit, operand);
        }
        Ok(operand)
    }

    #[inline(always)]
    fn state(&mut self, family: Family, key: &[Term]) -> Traced<Operand> {
        let state = self.with_values(key, |run, key| match run.store.states[family as usize].get(key) {
            Some(known) => Ok(known),
            None => run.store.add_state(family, key, run.equations, run.walker),
        })?;
        self.equations.mention(state);
        Ok(state)
    }

    fn act(&mut self, action: &Action) -> Traced<Operand> {
        match action {
            &Action::Mean { of, is_chance, is_negative } => {
                let (atom, form) = (self.value(of)?, 2 * usize::from(is_chance) + usize::from(is_negative));
                self.store.means[form]
                    .get(&[atom])
                    .map_or_else(|| self.add_mean(atom, is_chance, is_negative, form), Ok)
            }
            Action::State(family, key) => self.state(*family, key),
            Action::Write(operation, inputs) => self.write(*operation, inputs, &inputs.every),
            Action::BestAllowed(side, conditions, options) => {
                self.write_allowed(Operation::Best(*side), conditions, options, &options.every)
            }
            Action::Spread(side, over, conditions, inputs) => self.spread(*side, *over, conditions, inputs),
            &Action::If(condition, [yes, no]) => match self.value(condition)? {
                atom if let Some(holds) = atom.as_truth() => self.result(if holds { yes } else { no }),
                atom => self.blend(atom, [yes, no]),
            },
            &Action::After(first, then) => self.value(first).and_then(|_| self.result(then)),
            Action::Error => Err(Snag::Unfit),
        }
    }

    /// On the inputs at these places.
    fn write(&mut self, operation: Operation, inputs: &Moves, mut places: &[u32]) -> Traced<Operand> {
        let first = self.store.operands.len();
        while let [place, ref later @ ..] = *places {
            if let Some(line) = inputs.line_at(place)
                && let found @ 1.. = self.along(line, &inputs.points, places)?
            {
                places = &places[found..];
            } else {
                let operand = self.result(inputs.steps[place as usize])?;
                self.store.operands.push(operand);
                places = later;
            }
        }
        let result = match (&self.store.operands[first..], operation) {
            ([], _) => return Err(Snag::Unfit),
            (&[only], Operation::Best(_)) => only,
            (operands, _) => self.equations.write(operation, operands),
        };
        self.store.operands.truncate(first);
        Ok(result)
    }

    /// Takes the first inputs, for as long as they are known states on this line. Gives how many that is.
    #[inline(never)]
    fn along(&mut self, line: &Line, points: &[Point], places: &[u32]) -> Traced<usize> {
        if !self.store.states[line.family as usize].is_array() {
            return Ok(0);
        }
        let (first, places) = (&points[places[0] as usize], &places[..line.length.min(places.len())]);
        if self.store.values[first.base as usize].0 < self.store.visit {
            let mut on_line =
                places.iter().map(|&place| &points[place as usize]).take_while(|it| it.line == first.line);
            on_line.try_for_each(|point| self.value(point.base).map(drop))?;
        }
        self.with_values(&line.others, |run, others| {
            let Store { states, values, visit, operands, .. } = &mut *run.store;
            let Some(row) = states[line.family as usize].row(line.place, others) else { return Ok(0) };
            let before = operands.len();
            operands.resize(before + places.len(), 0);
            let found = look_up(row, points, places, (values, *visit), &mut operands[before..]);
            operands.truncate(before + found);
            run.equations.mention_all(&operands[before..]);
            Ok(found)
        })
    }

    #[inline(never)]
    fn spread(&mut self, side: Option<Side>, over: Term, conditions: &[Term], inputs: &Moves) -> Traced<Operand> {
        let (atom, sort) = (self.value(over)?, usize::from(side.is_some()));
        let universe = self.store.universes[over as usize][sort].get_or_insert_default();
        let Some(known) = universe.known.get(&[atom]) else {
            self.select(over, atom, sort)?;
            return self.spread(side, over, conditions, inputs);
        };
        let (weights, members) = &universe.selections[known as usize];
        if members.last().is_some_and(|&last| last as usize >= inputs.steps.len()) {
            return Err(Snag::Outgrown);
        }
        let operation = weights.map(Operation::Sum).or(side.map(Operation::Best)).expect("a roll has weights");
        let members = members.clone();
        match conditions {
            [] => self.write(operation, inputs, &members),
            _ => self.write_allowed(operation, conditions, inputs, &members),
        }
    }

    #[inline(never)]
    fn write_allowed(
        &mut self,
        operation: Operation,
        conditions: &[Term],
        options: &Moves,
        places: &[u32],
    ) -> Traced<Operand> {
        let mut allowed = SmallVec::<[u32; 16]>::new();
        for &place in places {
            if self.certainly(conditions[place as usize])? {
                allowed.push(place);
            }
        }
        self.write(operation, options, &allowed)
    }

    /// Finds the members of the universe that a value has, and adds those that it lacks.
    #[cold]
    fn select(&mut self, over: Term, atom: Atom, sort: usize) -> Traced<()> {
        let (value, budget) = (self.operations.atoms.value(atom), self.walker.budget);
        let universe = self.store.universes[over as usize][sort].get_or_insert_default();
        let mut member = |value: &Value| universe.members.insert_full(self.operations.atoms.of(value)).0 as u32;
        let selection: (_, Rc<[u32]>) = if sort == 0 {
            let roll = unless_wrong(value.to_roll(budget))?.ok_or(Snag::Unfit)?;
            let table = roll.table(budget)?;
            let table = table.relabel(table.outcomes().iter().map(&mut member).collect()).sorted();
            (Some(self.equations.add_weights(table.weights(), table.total())), table.outcomes().into())
        } else {
            let mut members: Vec<u32> =
                unless_wrong(value.to_list(budget))?.ok_or(Snag::Unfit)?.iter().map(member).collect();
            members.sort_unstable();
            (None, members.into())
        };
        budget.spend(50 * selection.1.len())?;
        universe.known.insert(&[atom], universe.selections.len() as u32, budget)?;
        universe.selections.push(selection);
        if universe.members.len() > MOST_OUTCOMES { Err(Snag::Unfit) } else { Ok(()) }
    }

    /// For a condition that is a chance.
    #[inline(never)]
    fn blend(&mut self, condition: Atom, branches: [Step; 2]) -> Traced<Operand> {
        if let Some(known) = self.store.chances.get(&[condition]) {
            let branches = [self.result(branches[0])?, self.result(branches[1])?];
            return Ok(self.equations.write(Operation::Sum(self.store.chance_weights[known as usize]), &branches));
        }
        let budget = self.walker.budget;
        let holds = unless_wrong(self.operations.atoms.value(condition).to_chance(budget))?.ok_or(Snag::Unfit)?;
        if holds.is_always() || holds.is_never() {
            return self.result(branches[usize::from(holds.is_never())]);
        }
        self.store.chances.insert(&[condition], self.store.chance_weights.len() as u32, budget)?;
        self.store.chance_weights.push(self.equations.add_weights(&[holds.yes.clone(), holds.no()], &holds.total));
        self.blend(condition, branches)
    }

    #[cold]
    fn add_mean(&mut self, atom: Atom, is_chance: bool, is_negative: bool, form: usize) -> Traced<Operand> {
        let (value, budget) = (self.operations.atoms.value(atom), self.walker.budget);
        let roll = unless_wrong(value.to_numeric_roll(budget))?;
        // A target has a mean, but may not be added to anything.
        let fits = |roll: &Rc<Roll>| if is_chance { roll.is_zero_or_one() } else { value.as_target().is_none() };
        let mean = roll.filter(fits).ok_or(Snag::Unfit)?.mean(budget)?;
        let operand = self.equations.add_number(&if is_negative { -mean } else { mean });
        self.store.means[form].insert(&[atom], operand, budget)?;
        Ok(operand)
    }
}
