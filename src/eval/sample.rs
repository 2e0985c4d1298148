//! `sample`: random draws from the exact distribution.

use super::answer::{in_display_order, outcome};
use super::{Evaluator, Frame};
use crate::budget::{self, MAX_SAMPLE_DRAWS};
use crate::diagnostic::Problem;
use crate::dist::{Weight, lowest_terms, to_rational};
use crate::report::{Answer, Body, Draw, Sample};
use crate::resolve::program::Expr;
use crate::value::{Result, Value};

impl Evaluator<'_> {
    pub(super) fn sample(&mut self, count: Option<&Expr>, roll: &Expr, frame: &mut Frame) -> Result<Answer> {
        let budget = self.budget;
        let size = count.map(|count| self.eval_as(count, frame, Value::to_size)).transpose()?;
        if size > Some(MAX_SAMPLE_DRAWS) {
            return Err(Problem::unplaced(
                budget::TOO_MANY_DRAWS,
                format!("`sample` draws at most {MAX_SAMPLE_DRAWS} times"),
            ));
        }
        let table = in_display_order(&*self.eval_as(roll, frame, Value::to_roll)?, budget)?;

        // Each outcome owns a stretch of the 64-bit numbers, true to its chance within 2^-64.
        let mut so_far = Weight::ZERO;
        let mut ends = Vec::with_capacity(table.len());
        for weight in table.weights().iter() {
            budget.spend(200 + dashu_base::BitTest::bit_len(weight))?;
            so_far += weight;
            ends.push(u128::try_from((&so_far << 64) / table.total()).expect("a chance is at most 1"));
        }
        let mut counts = vec![0_u64; table.len()];
        for _ in 0..size.unwrap_or(1) {
            budget.spend(20)?;
            let point = u128::from(self.state.random.u64(..));
            counts[ends.partition_point(|&end| end <= point)] += 1;
        }

        let mut draws = Vec::new();
        for ((value, weight), count) in table.iter().zip(counts).filter(|(_, count)| *count > 0) {
            draws.push(Draw {
                value: outcome(value, budget)?,
                count,
                chance: to_rational(&lowest_terms(weight, table.total())),
            });
        }
        Ok(self.answer(roll.span, Body::Sample(Sample { size, draws })))
    }
}
