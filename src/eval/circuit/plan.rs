//! Plans the running of a family's gates. A large part that is the same in every state, such as all the throws of a
//! turn, becomes one shared formula, and only its inputs are found state by state.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::gates::{Family, Gate, Gates, Wiring};
use super::moves::Moves;
use super::terms::{Inputs, Term};
use super::trace::Tracer;
use crate::dist::markov::Side;
use crate::dist::markov::bellman::{Equations, Formula, Operation, Weights};

/// A part with fewer inputs in all than this is quicker to write out.
const WORTH_SHARING: usize = 200;

/// A place in a plan.
pub type Step = u32;

/// As `Wiring`, with steps for inputs.
pub enum Action {
    Mean { of: Term, is_chance: bool, is_negative: bool },
    State(Family, Inputs),
    Write(Operation, Moves),
    BestAllowed(Side, Box<[Term]>, Moves),
    Spread(Option<Side>, Term, Box<[Term]>, Moves),
    If(Term, [Step; 2]),
    After(Term, Step),
    Error,
}

/// The last step gives the state's value.
pub type Plan = Vec<Action>;

/// The solver's copy of each row of factors that it has been given.
#[derive(Default)]
pub struct KnownFactors(FxHashMap<u32, Weights>);

impl KnownFactors {
    /// What a gate does in every state alike, if it is of that sort.
    fn operation(&mut self, wiring: &Wiring, gates: &Gates, equations: &mut Equations) -> Option<Operation> {
        match *wiring {
            Wiring::Best(side, _) => Some(Operation::Best(side)),
            Wiring::Sum(number, _) => Some(Operation::Sum(*self.0.entry(number).or_insert_with(|| {
                let (weights, total) = gates.factors(number);
                equations.add_weights(weights, total)
            }))),
            _ => None,
        }
    }
}

/// The sums and maxima that are used only on the way to one of them, by that one. Each comes after its inputs.
fn fixed_parts(order: &[Gate], gates: &Gates) -> FxHashMap<Gate, Vec<Gate>> {
    let (mut users, mut parts) = (FxHashMap::<Gate, Option<Gate>>::default(), FxHashMap::<Gate, Vec<Gate>>::default());
    for &gate in order.iter().rev() {
        let is_fixed = matches!(gates.wiring(gate), Wiring::Sum(..) | Wiring::Best(..));
        let head = is_fixed.then(|| users.get(&gate).copied().flatten().unwrap_or(gate));
        head.into_iter().for_each(|head| parts.entry(head).or_default().push(gate));
        for &input in gates.wiring(gate).inputs() {
            users.entry(input).and_modify(|user| *user = head.filter(|_| *user == head)).or_insert(head);
        }
    }
    parts.retain(|_, part| part.iter().map(|&gate| gates.wiring(gate).inputs().len()).sum::<usize>() >= WORTH_SHARING);
    parts.values_mut().for_each(|part| part.reverse());
    parts
}

pub fn plan(root: Gate, tracer: &Tracer, factors: &mut KnownFactors, equations: &mut Equations) -> Plan {
    let Tracer { gates, terms, .. } = tracer;
    let order = gates.below(root);
    let parts = fixed_parts(&order, gates);
    let inside: rustc_hash::FxHashSet<Gate> = parts.values().flatten().copied().collect();
    let (mut plan, mut steps) = (Plan::new(), FxHashMap::<Gate, Step>::default());
    for gate in order.into_iter().filter(|gate| !inside.contains(gate) || parts.contains_key(gate)) {
        let wiring = gates.wiring(gate);
        let inputs = || Moves::new(wiring.inputs().iter().map(|input| steps[input]), &plan, terms);
        let action = match (wiring, parts.get(&gate)) {
            (_, Some(part)) => {
                let used = part.iter().flat_map(|&member| gates.wiring(member).inputs()).copied();
                let mut places: IndexSet<Gate, FxBuildHasher> =
                    used.filter(|used| part.binary_search(used).is_err()).collect();
                let inputs = Moves::new(places.iter().map(|input| steps[input]), &plan, terms);
                places.extend(part);
                let mut formula = Formula::default();
                for wiring in part.iter().map(|&member| gates.wiring(member)) {
                    let operands: Vec<u32> =
                        wiring.inputs().iter().flat_map(|input| Some(places.get_index_of(input)? as u32)).collect();
                    formula.push(factors.operation(wiring, gates, equations).expect("it is fixed"), &operands);
                }
                Action::Write(equations.share(formula), inputs)
            }
            (Wiring::Sum(..) | Wiring::Best(..), _) => {
                Action::Write(factors.operation(wiring, gates, equations).expect("it is fixed"), inputs())
            }
            (&Wiring::Mean { of, is_chance, is_negative }, _) => Action::Mean { of, is_chance, is_negative },
            (Wiring::State(family, key), _) => Action::State(*family, key.clone()),
            (Wiring::BestAllowed(side, conditions, _), _) => {
                Action::BestAllowed(*side, conditions[..].into(), inputs())
            }
            (Wiring::Spread(side, over, conditions, _), _) => {
                Action::Spread(*side, *over, conditions[..].into(), inputs())
            }
            (Wiring::If(condition, branches), _) => Action::If(*condition, branches.map(|branch| steps[&branch])),
            (Wiring::After(first, [then]), _) => Action::After(*first, steps[then]),
            (Wiring::Error, _) => Action::Error,
        };
        plan.push(action);
        steps.insert(gate, plan.len() as Step - 1);
    }
    plan
}
