//! Constant folding for a short cycle, such as a round in which both sides miss. Nearly all that its equations mention
//! is solved already, so that is added up once and not in every sweep.

use super::formula::{Formula, Tables, each, higher, lower, operations, sum};
use super::iteration::{Member, System};
use super::{Equations, Interval, Operand, Operation, Weights};
use crate::dist::markov::Side;

/// The value of what depends on the cycle.
const OPEN: Interval = [f64::NAN; 2];

#[derive(Default)]
pub(super) struct Folded {
    members: Vec<Member>,
    formula: Formula,
    /// What the result of each operation of the equation at hand has become, if it depends on the cycle.
    results: Vec<Option<Operand>>,
    operands: Vec<Operand>,
}

fn is_open(value: Interval) -> bool {
    value[0].is_nan()
}

impl Folded {
    /// The new equations use values and weights that it adds at the end.
    pub fn fold(
        &mut self,
        system: System,
        tables: &mut Tables,
        values: &mut Vec<Interval>,
        inner: &mut Vec<Interval>,
    ) -> System<'_> {
        self.members.clear();
        self.formula.0.clear();
        system.members.iter().for_each(|member| values[member.0 as usize] = OPEN);
        for member in system.members {
            let (first, mut written) = (self.formula.0.len() as u32, 0);
            self.results.clear();
            for (place, (operation, operands)) in operations(system.equation(member)).enumerate() {
                if operands.iter().any(|&operand| is_open(values[operand as usize])) {
                    self.write_open(operation, operands, tables, values);
                    self.results.push(Some(written));
                    (values[place], written) = (OPEN, written + 1);
                } else {
                    values[place] = tables.apply(operation, operands, values, inner);
                    self.results.push(None);
                }
            }
            if self.results.last() == Some(&None) {
                let whole = self.renamed(self.results.len() as Operand - 1, values);
                self.formula.push(Operation::Best(Side::Maximiser), &[whole]);
            }
            self.members.push((member.0, first..self.formula.0.len() as u32));
        }
        system.members.iter().for_each(|member| values[member.0 as usize] = [0.0; 2]);
        System { members: &self.members, words: &self.formula.0 }
    }

    fn write_open(
        &mut self,
        operation: Operation,
        operands: &[Operand],
        tables: &mut Tables,
        values: &mut Vec<Interval>,
    ) {
        let inputs = operands.iter().map(|&operand| values[operand as usize]);
        let known = inputs.clone().filter(|&input| !is_open(input));
        let (operation, known) = match operation {
            Operation::Best(Side::Maximiser) => (operation, known.reduce(|a, b| each(a, b, higher))),
            Operation::Best(Side::Minimiser) => (operation, known.reduce(|a, b| each(a, b, lower))),
            Operation::Sum(Weights(first)) => {
                let (first, new) = (first as usize, Weights(tables.weights.len() as u32));
                let or_zero = inputs.clone().map(|input| if is_open(input) { [0.0; 2] } else { input });
                let known = sum(or_zero, &tables.weights[first..][..operands.len()]);
                tables.weights.push(1.0);
                for (place, _) in (first..).zip(inputs).filter(|&(_, input)| is_open(input)) {
                    tables.weights.push(tables.weights[place]);
                }
                (Operation::Sum(new), Some(known))
            }
            Operation::Shared(_) => (operation, None),
        };
        self.operands.clear();
        self.operands.extend(known.map(|known| add(known, values)));
        for &operand in operands {
            if known.is_none() || is_open(values[operand as usize]) {
                let renamed = self.renamed(operand, values);
                self.operands.push(renamed);
            }
        }
        self.formula.push(operation, &self.operands);
    }

    fn renamed(&self, operand: Operand, values: &mut Vec<Interval>) -> Operand {
        match operand {
            Equations::FIRST.. => operand,
            _ => self.results[operand as usize].unwrap_or_else(|| add(values[operand as usize], values)),
        }
    }
}

fn add(value: Interval, values: &mut Vec<Interval>) -> Operand {
    values.push(value);
    values.len() as Operand - 1
}
