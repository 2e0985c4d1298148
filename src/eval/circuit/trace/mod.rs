//! Runs a game's code once for a whole family of states, on terms in place of values, and gives its circuit.
//!
//! Whatever does not depend on the state is worked out here and now, so the dice of a turn are gone through once
//! and not once for each score card. The code is followed in continuation-passing style: a `Sequel` says what becomes
//! of a value.

mod blocks;
mod branches;
mod calls;
mod families;
mod loops;
mod totals;
mod values;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::calls::{Callee, Calls};
use super::gates::{Gate, Gates, Wiring};
use super::operations::Operations;
use super::store::Store;
use super::terms::{Form, Term, Terms};
use super::{Question, Snag, Traced};
use crate::budget::{MAX_EVALUATION_DEPTH, with_stack};
use crate::dist::markov::Side;
use crate::eval::survey::{Reach, Survey, address};
use crate::eval::{Evaluator, Frame};
use crate::resolve::program::{Block, Expr, Loop, Node, Slot};
use crate::syntax::ast::{Logic, Operator};
use crate::value::{Number, Value};

/// How deep code may be followed. Running the circuit goes as deep.
const MOST_DEPTH: u32 = if MAX_EVALUATION_DEPTH < 10_000 { 150 } else { 600 };
/// One family's circuit may take this many steps. Past that, fewer of its arguments are taken for constants.
const MOST_STEPS: usize = 1_500_000;

/// The term in each slot of a frame.
type Names = Vec<Term>;

/// A piece of the program, known by its address.
struct At<'e, T>(&'e T);

/// What becomes of a value, by its number.
type Then = u32;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Sequel<'e> {
    /// Its mean is what is wanted. `side` is the one that choices on the way play for, if there is a goal.
    Mean { is_chance: bool, side: Option<Side> },
    /// It is wanted itself, and must be no roll.
    Certain,
    /// It is a loop's value, and the mean number of rounds is wanted.
    Rounds,
    /// It is the first state of a loop. This also stands for that run of the loop.
    Loop(At<'e, Loop>, Names, Then),
    /// It is the next state of such a run, with so many rounds left if they count.
    Round(Then, Option<Term>),
    /// It is what a stage of a block rolls.
    Stage(At<'e, Block>, usize, Names, Then),
    /// It is one child of an expression.
    Operand(At<'e, Expr>, usize, Names, Then),
}

/// What has been found out about a game, which lasts from one try to the next.
#[derive(Default)]
pub struct Lessons {
    /// As bits, the parts of a loop's state that are read, and so are no running totals.
    pub read_parts: u32,
    /// The code that is left to the tree walker, since more than its mean is used.
    pub walked: FxHashSet<usize>,
    /// By the address of a function or loop and their place, the arguments that the game itself gives as constants,
    /// such as the throws that are left. The question's stay constants too.
    pub constant: FxHashSet<(usize, usize)>,
    /// Whether the question leads to too many families, as where it opens the game by throwing the dice itself.
    pub has_many_starts: bool,
    /// Whether the game takes the `max` or `min` of what its calls give, which their means settle only if they are no rolls.
    pub calls_are_certain: bool,
}

pub struct Tracer<'t, 'a, 'e> {
    pub walker: &'t mut Evaluator<'a>,
    pub operations: Operations<'e>,
    pub terms: Terms,
    pub gates: Gates,
    pub store: Store,
    pub lessons: Lessons,
    /// All the steps so far.
    pub steps: usize,
    survey: &'t mut Survey,
    calls: Calls,
    sequels: IndexSet<Sequel<'e>, FxBuildHasher>,
    runs: FxHashMap<Then, Rc<loops::Parts>>,
    path: Path,
    /// The value of the child that a `Sequel::Operand` waited for, by that child's address.
    operand: Option<(usize, Term)>,
    missing: Term,
}

/// What holds while one circuit is traced.
#[derive(Default)]
struct Path {
    /// The gate of each place that has been reached with these terms. It has none while it is being traced.
    merged: FxHashMap<(Callee, Vec<Term>), Option<Gate>>,
    /// The conditions that have been decided before any roll or choice, and whether there has been one since.
    decided: Vec<(Term, bool)>,
    has_branched: bool,
    depth: u32,
    last_step: usize,
    /// Whether this is the question itself, and no family's circuit.
    is_question: bool,
}

impl<'t, 'a: 'e, 'e> Tracer<'t, 'a, 'e> {
    pub fn new(walker: &'t mut Evaluator<'a>, survey: &'t mut Survey, lessons: Lessons) -> Self {
        let (mut operations, mut terms) = (Operations::default(), Terms::default());
        let missing = terms.constant(operations.atoms.of(&Value::Missing), false);
        let (gates, store, calls, sequels, runs, path) = Default::default();
        Tracer {
            walker,
            operations,
            terms,
            gates,
            store,
            lessons,
            steps: 0,
            survey,
            calls,
            sequels,
            runs,
            path,
            operand: None,
            missing,
        }
    }

    /// The circuit of the question itself, which reads no state.
    pub fn question(&mut self, question: Question, about: &'e Expr, frame: &Frame) -> Traced<Gate> {
        self.start(true);
        let mut names = vec![self.missing; frame.len()];
        for &slot in self.reads(about).iter() {
            let value = self.walker.mentioned(&frame[slot]);
            names[slot] = self.constant(&value);
        }
        if !self.walker.notes.doubt.is_none() {
            return Err(Snag::Unfit);
        }
        let then = self.then(match question {
            Question::Rounds => Sequel::Rounds,
            _ => Sequel::Mean { is_chance: question == Question::Chance, side: None },
        });
        self.gate(about, &mut names, then)
    }

    fn start(&mut self, is_question: bool) {
        self.path = Path { last_step: self.steps + MOST_STEPS, is_question, ..Path::default() };
        self.calls.start();
        self.operand = None;
    }

    fn then(&mut self, sequel: Sequel<'e>) -> Then {
        self.sequels.insert_full(sequel).0 as Then
    }

    fn sequel(&self, then: Then) -> &Sequel<'e> {
        &self.sequels[then as usize]
    }

    /// The side that a choice with no goal of its own plays for.
    fn side(&self, then: Then) -> Option<Side> {
        match self.sequel(then) {
            Sequel::Mean { side, .. } => *side,
            Sequel::Loop(At(Loop { goal: Some(goal), .. }), ..) => Some(goal.direction.into()),
            Sequel::Loop(.., then) | Sequel::Round(then, _) | Sequel::Stage(.., then) => self.side(*then),
            Sequel::Certain | Sequel::Rounds | Sequel::Operand(..) => None,
        }
    }

    /// Whether nothing in it depends on the state, so that it holds in another family's circuit too.
    fn is_closed(&self, then: Then) -> bool {
        match self.sequel(then) {
            Sequel::Mean { .. } | Sequel::Certain | Sequel::Rounds => true,
            Sequel::Round(run, left) => self.are_constant(left.as_slice()) && self.is_closed(*run),
            Sequel::Loop(_, names, then) | Sequel::Stage(_, _, names, then) | Sequel::Operand(_, _, names, then) => {
                self.are_constant(names) && self.is_closed(*then)
            }
        }
    }

    fn are_constant(&self, terms: &[Term]) -> bool {
        terms.iter().all(|&term| self.terms.atom(term).is_some())
    }

    fn reads(&mut self, expr: &Expr) -> Rc<[Slot]> {
        self.survey.reads(expr, || expr.inputs())
    }

    /// The names with all but these slots cleared.
    fn only(&self, slots: &[Slot], names: &[Term]) -> Names {
        let mut kept = vec![self.missing; names.len()];
        slots.iter().for_each(|&slot| kept[slot] = names[slot]);
        kept
    }

    /// As the survey's, with the functions that local names hold.
    fn reach(&mut self, expr: &Expr, names: &[Term]) -> Reach {
        let mut reach = self.survey.reach(expr, self.walker);
        for &slot in self.reads(expr).iter() {
            if let Some(function @ Value::Function(_)) = self.value_of(names[slot]) {
                reach = reach.with(self.survey.reach_of_value(&function, self.walker));
            }
        }
        reach
    }

    /// Whether the tree walker cannot, or should not, work it out alone.
    fn must_follow(&self, reach: Reach) -> bool {
        reach.open_choice || reach.is_recursive_game() || reach.repetition && self.path.is_question
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        self.walker.budget.spend(150).map_err(crate::diagnostic::Problem::from)?;
        self.steps += 1;
        if self.path.depth > MOST_DEPTH || self.steps > self.path.last_step {
            return Err(self.calls.generalise_busiest());
        }
        self.path.depth += 1;
        let result = with_stack(|| work(self));
        self.path.depth -= 1;
        result
    }

    /// The mean that is wanted, when this expression's value goes to `then`.
    fn gate(&mut self, expr: &'e Expr, names: &mut Names, then: Then) -> Traced<Gate> {
        self.deeper(|tracer| {
            let reach = tracer.reach(expr, names);
            let is_fixed = tracer.reads(expr).iter().all(|&slot| tracer.terms.atom(names[slot]).is_some());
            let is_followed = tracer.must_follow(reach);
            let is_term = is_fixed && !is_followed || *tracer.sequel(then) == Sequel::Certain;
            let followed = if is_term { None } else { tracer.follow(expr, names, then, reach)? };
            match followed {
                Some(gate) => Ok(gate),
                None => tracer.term(expr, names).and_then(|term| tracer.deliver(term, then)),
            }
        })
    }

    /// Nothing if it has no rolls, choices or branches to follow.
    fn follow(&mut self, expr: &'e Expr, names: &mut Names, then: Then, reach: Reach) -> Traced<Option<Gate>> {
        let wants_chance = matches!(self.sequel(then), Sequel::Mean { is_chance: true, .. });
        let wants_mean = matches!(self.sequel(then), Sequel::Mean { .. });
        let chance = self.then(Sequel::Mean { is_chance: true, side: None });
        Ok(Some(match expr.bare() {
            Node::If(branches, otherwise) => self.ladder(branches, otherwise, names, then)?,
            Node::Block(block) => return self.block(block, names, then),
            Node::Call(callee, arguments) => return self.call(callee, arguments, names, then),
            Node::Loop(repeated) if reach.open_choice || self.path.is_question => {
                self.run_loop(expr, repeated, names, then)?
            }
            Node::Approximate(inner) => self.gate(inner, names, then)?,
            Node::Global(index) if let Some((definition, slots)) = self.walker.postponed(*index) => {
                self.gate(definition, &mut vec![self.missing; slots], then)?
            }
            Node::Not(inner) if wants_mean && reach.is_recursive_game() => {
                let (one, holds) = (self.number(&Number::ONE), self.gate(inner, names, chance)?);
                let less = self.gates.negative(holds);
                self.gates.plus(one, less)
            }
            Node::Logic(logic, operands) if wants_mean && reach.is_recursive_game() => {
                self.logic(*logic, operands, names, chance)?
            }
            // Its parts are rolled one by one, where a term would roll the whole.
            Node::Rolled(parts) if !wants_chance => self.gate(parts, names, then)?,
            node if reach.repetition && self.path.is_question => {
                let children = node.children();
                let mut loops = (0..children.len()).filter(|&child| self.reach(children[child], names).repetition);
                let (Some(child), None) = (loops.next(), loops.next()) else { return Ok(None) };
                if !self.acts_on_each_outcome(node, child, names)? {
                    return Ok(None);
                }
                let reads = self.reads(expr);
                let then = self.then(Sequel::Operand(At(expr), child, self.only(&reads, names), then));
                self.gate(children[child], names, then)?
            }
            _ => return Ok(None),
        }))
    }

    /// Whether a roll for this child comes to the same as each of its outcomes in turn.
    fn acts_on_each_outcome(&mut self, node: &'e Node, child: usize, names: &mut Names) -> Traced<bool> {
        Ok(match node {
            Node::Index(..) | Node::Field(..) => child == 0,
            Node::Compare(test) => child == 0 || test.comparison != crate::syntax::ast::Comparison::In,
            Node::Arithmetic(_, rest) => {
                rest.iter().all(|(operator, _)| matches!(operator, Operator::Add | Operator::Subtract))
            }
            Node::Chain(stages) if stages.len() == 2 && child == 0 => {
                let stage = self.term(&stages[1], names)?;
                matches!(self.value_of(stage), Some(Value::Function(function)) if !matches!(function.body, crate::value::Body::Builtin(_)))
            }
            _ => false,
        })
    }

    fn ladder(
        &mut self,
        branches: &'e [(Expr, Expr)],
        otherwise: &'e Expr,
        names: &mut Names,
        then: Then,
    ) -> Traced<Gate> {
        let Some(((condition, branch), later)) = branches.split_first() else {
            return self.gate(otherwise, names, then);
        };
        let condition = self.term(condition, names)?;
        self.branch(condition, &mut |tracer, holds| match holds {
            true => tracer.gate(branch, names, then),
            false => tracer.deeper(|tracer| tracer.ladder(later, otherwise, names, then)),
        })
    }

    /// `and` or `or`, where the game goes on in the last operand.
    fn logic(&mut self, logic: Logic, operands: &'e [Expr], names: &mut Names, then: Then) -> Traced<Gate> {
        let [first, later @ ..] = operands else { unreachable!("there are two or more") };
        if later.is_empty() {
            return self.gate(first, names, then);
        }
        let condition = self.term(first, names)?;
        self.branch(condition, &mut |tracer, holds| match holds == (logic == Logic::Or) {
            true => Ok(tracer.number(&Number::Small(holds.into()))),
            false => tracer.deeper(|tracer| tracer.logic(logic, later, names, then)),
        })
    }

    fn number(&mut self, number: &Number) -> Gate {
        let of = self.constant(&number.clone().into());
        self.gates.add(Wiring::Mean { of, is_chance: false, is_negative: false })
    }

    /// Hands a value on.
    fn deliver(&mut self, term: Term, then: Then) -> Traced<Gate> {
        if *self.terms.form(term) == Form::Error {
            return Ok(self.gates.add(Wiring::Error));
        }
        match self.sequel(then).clone() {
            Sequel::Mean { is_chance, .. } => self.mean(term, is_chance),
            Sequel::Certain if !self.terms.facts(term).is_random => self.mean(term, false),
            Sequel::Certain | Sequel::Rounds => Err(Snag::Unfit),
            Sequel::Loop(..) => self.roll(term, &mut |tracer, start| tracer.first_state(start, then)),
            Sequel::Round(run, left) => self.next_state(term, run, left),
            Sequel::Stage(At(block), stage, mut names, then) => self.roll_stage(block, stage, term, &mut names, then),
            Sequel::Operand(At(expr), child, mut names, then) => self.roll(term, &mut |tracer, outcome| {
                tracer.operand = Some((address(expr.bare().children()[child]), outcome));
                let whole = tracer.node_term(expr, &mut names);
                tracer.operand = None;
                tracer.deliver(whole?, then)
            }),
        }
    }

    fn assume_calls_are_certain(&mut self) -> Snag {
        if std::mem::replace(&mut self.lessons.calls_are_certain, true) { Snag::Unfit } else { Snag::Afresh }
    }

    /// Refuses a term that running a circuit could not work out in full.
    fn check(&mut self, term: Term) -> Traced<Term> {
        match *self.terms.facts(term) {
            facts if facts.totals != 0 => Err(Snag::Read(facts.totals)),
            _ => self.check_but_for_totals(term),
        }
    }

    fn check_but_for_totals(&mut self, term: Term) -> Traced<Term> {
        let facts = self.terms.facts(term);
        match facts.game {
            Some(origin) if !self.calls.has_states(origin) && self.lessons.walked.insert(origin) => Err(Snag::Outdated),
            None if facts.depth <= MOST_DEPTH => Ok(term),
            _ => Err(Snag::Unfit),
        }
    }
}

impl<T> Clone for At<'_, T> {
    fn clone(&self) -> Self {
        At(self.0)
    }
}

impl<T> PartialEq for At<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for At<'_, T> {}

impl<T> Hash for At<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        address(self.0).hash(state);
    }
}
