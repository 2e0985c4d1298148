//! The mean of a large game in floating point, without a graph of its positions.
//!
//! The game's code is partially evaluated into a circuit for each family of states (`trace`). Running that circuit on a
//! state's key gives the state's Bellman equation (`run`), which `dist::markov::bellman` solves. Whatever a circuit cannot
//! express, and every error, is left to the tree walker.

mod gates;
mod grid;
mod moves;
mod operations;
mod plan;
mod run;
mod store;
mod terms;
mod trace;

use self::gates::Family;
use self::plan::{KnownFactors, Plan};
use self::run::Run;
use self::terms::Term;
use self::trace::{Lessons, Tracer};
use super::survey::Survey;
use super::{Evaluator, Frame};
use crate::budget::Stop;
use crate::builtins::Question;
use crate::diagnostic::Problem;
use crate::dist::markov::bellman::{self, Equations, Interval, Operand, Unsettled};
use crate::resolve::program::Expr;
use crate::value::Result;

/// Tracing may take this many steps in all, and so many more for each state.
const MOST_STEPS: usize = 6_000_000;
const STEPS_PER_STATE: usize = 20;

/// Why tracing or running cannot go on as it is.
#[derive(Debug)]
enum Snag {
    /// Something has been learnt since a circuit was traced.
    Outdated,
    /// A roll or a choice has come up with an outcome that this family's circuit has no input for.
    Outgrown,
    /// A lesson has been learnt that changes what a state is.
    Afresh,
    /// This term was taken for an outcome, and is not.
    Random(Term),
    /// As bits, parts of a loop's state that were taken for running totals, and are read.
    Read(u32),
    /// The game is left to the tree walker.
    Unfit,
    Limit(Box<Problem>),
}

type Traced<T> = std::result::Result<T, Snag>;

struct Game<'t, 'a, 'e> {
    tracer: Tracer<'t, 'a, 'e>,
    /// By family, once it has been traced.
    plans: Vec<Option<Plan>>,
    factors: KnownFactors,
    states: usize,
}

impl Evaluator<'_> {
    /// The least and the most that the answer can be, or nothing if the tree walker must find it.
    pub(super) fn solve_by_circuits(
        &mut self,
        question: Question,
        about: &Expr,
        frame: &Frame,
        survey: &mut Survey,
    ) -> Result<Option<Interval>> {
        let mut lessons = Lessons::default();
        loop {
            let mut game = Game {
                tracer: Tracer::new(self, survey, lessons),
                plans: Vec::new(),
                factors: KnownFactors::default(),
                states: 0,
            };
            match game.solve(question, about, frame) {
                Ok(answer) => {
                    #[cfg(test)]
                    {
                        game.tracer.walker.state.states_in_circuits = game.states;
                    }
                    return Ok(Some(answer));
                }
                // That changes what a state is, so the search starts again.
                Err(Snag::Read(parts)) if parts & !game.tracer.lessons.read_parts != 0 => {
                    lessons = Lessons { read_parts: game.tracer.lessons.read_parts | parts, ..game.tracer.lessons };
                }
                Err(Snag::Afresh) => lessons = game.tracer.lessons,
                Err(Snag::Limit(problem)) => return Err(game.explain_limit(*problem)),
                Err(_) => return Ok(None),
            }
        }
    }
}

impl<'a: 'e, 'e> Game<'_, 'a, 'e> {
    fn solve(&mut self, question: Question, about: &'e Expr, frame: &Frame) -> Traced<Interval> {
        let (mut equations, budget) = (Equations::default(), self.tracer.walker.budget);
        let start = equations.add_state();
        let describe = |equations: &mut Equations, state: Operand| loop {
            let described = equations.attempt(|equations| match state == start {
                true => self.describe_question(question, about, frame, equations),
                false => self.describe(state, equations),
            });
            match described {
                _ if self.tracer.steps > MOST_STEPS + STEPS_PER_STATE * self.states => return Err(Snag::Unfit),
                Err(Snag::Random(term)) => {
                    self.tracer.terms.mark_random(term);
                    self.plans.clear();
                }
                Err(Snag::Outdated) => self.plans.clear(),
                Err(Snag::Outgrown) if state == start => {}
                Err(Snag::Outgrown) => {
                    let (family, _) = self.tracer.store.origin_of(state);
                    self.plans[family as usize] = None;
                }
                other => return other,
            }
        };
        bellman::solve(&mut equations, start, budget.threads(), budget, describe)
    }

    fn describe_question(
        &mut self,
        question: Question,
        about: &'e Expr,
        frame: &Frame,
        equations: &mut Equations,
    ) -> Traced<Operand> {
        let root = self.tracer.question(question, about, frame)?;
        let plan = self.plan(root, equations);
        self.tracer.store.leave();
        Game::run(&mut self.tracer, &plan, equations)
    }

    #[inline]
    fn describe(&mut self, state: Operand, equations: &mut Equations) -> Traced<Operand> {
        let origin @ (family, _) = self.tracer.store.origin_of(state);
        if !matches!(self.plans.get(family as usize), Some(Some(_))) {
            self.trace(family, equations)?;
        }
        self.states += 1;
        self.tracer.enter_state(origin);
        Game::run(&mut self.tracer, self.plans[family as usize].as_ref().expect("it has been traced"), equations)
    }

    #[cold]
    fn trace(&mut self, family: Family, equations: &mut Equations) -> Traced<()> {
        let root = self.tracer.family(family)?;
        let plan = self.plan(root, equations);
        self.plans.resize_with(self.tracer.families(), || None);
        self.plans[family as usize] = Some(plan);
        Ok(())
    }

    fn plan(&mut self, root: gates::Gate, equations: &mut Equations) -> Plan {
        let (plan, families) = (plan::plan(root, &self.tracer, &mut self.factors, equations), self.tracer.families());
        self.tracer.store.prepare(&self.tracer.terms, plan.len(), families);
        plan
    }

    #[inline]
    fn run(tracer: &mut Tracer, plan: &Plan, equations: &mut Equations) -> Traced<Operand> {
        let Tracer { terms, operations, store, walker, .. } = tracer;
        Run { plan, terms, operations, store, walker, equations }.result(plan.len() as u32 - 1)
    }

    fn explain_limit(&self, problem: Problem) -> Problem {
        crate::advice::values::loops::what_was_large(problem, &self.tracer.census())
    }
}

impl From<Problem> for Snag {
    fn from(problem: Problem) -> Snag {
        if problem.code.kind == crate::diagnostic::Kind::Limit { Snag::Limit(Box::new(problem)) } else { Snag::Unfit }
    }
}

impl From<Stop> for Snag {
    fn from(stop: Stop) -> Snag {
        Problem::from(stop).into()
    }
}

impl From<Unsettled> for Snag {
    fn from(unsettled: Unsettled) -> Snag {
        match unsettled {
            Unsettled::Stopped(stop) => stop.into(),
            Unsettled::Unproven => Snag::Unfit,
        }
    }
}
