//! A distribution over outcomes, in whichever form is cheapest to work with.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use dashu_base::BitTest;
use rustc_hash::FxBuildHasher;

use super::{Mixture, Number, Result, Tail, Value};
use crate::budget::{Budget, MAX_NUMBER_BITS, Stop};
use crate::dist::markov::Run;
use crate::dist::{Chance, Fraction, IntDist, Table, Weight};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Representation {
    Chance(Chance),
    /// Whole numbers, which may still be an unexpanded sum.
    Whole(IntDist),
    /// Any outcomes. If they are all numbers, they are in ascending order.
    Listed(Table<Value>),
}

#[derive(Debug)]
pub struct Roll {
    form: Representation,
    table: OnceCell<Table<Value>>,
    ints: OnceCell<Option<IntDist>>,
    hash: OnceCell<u64>,
    non_number: OnceCell<Option<usize>>,
    /// A game asks for it at each choice that has this roll for an option.
    mean: OnceCell<Number>,
    /// Each outcome's place in the table, for running totals over numbers that are not whole.
    ranks: OnceCell<IntDist>,
    /// Set on a loop's own value, for `rounds` and `mean_rounds`.
    origin: Option<Rc<Run>>,
    /// Set where the table is that of an endless roll, cut.
    tail: Option<Rc<Tail>>,
    has_total: OnceCell<bool>,
}

impl Roll {
    fn new(form: Representation, origin: Option<Rc<Run>>) -> Rc<Roll> {
        let (table, ints, hash, non_number, mean, ranks, has_total) = Default::default();
        Rc::new(Roll { form, table, ints, hash, non_number, mean, ranks, origin, tail: None, has_total })
    }

    pub fn from_ints(ints: IntDist) -> Rc<Roll> {
        Roll::new(Representation::Whole(ints), None)
    }

    pub fn from_chance(chance: Chance) -> Result<Rc<Roll>> {
        check_size(&chance.total)?;
        Ok(Roll::new(Representation::Chance(chance), None))
    }

    pub fn certain(outcome: Value) -> Rc<Roll> {
        match outcome {
            Value::Bool(truth) => {
                Roll::new(Representation::Chance(if truth { Chance::ALWAYS } else { Chance::NEVER }), None)
            }
            other => Roll::new(Representation::Listed(Table::certain(other)), None),
        }
    }

    /// From a table that is not empty. A roll of `true` and `false` is a chance.
    pub fn from_table(table: Table<Value>, budget: &Budget) -> Result<Rc<Roll>> {
        let outcomes = table.outcomes();
        if let [only] = outcomes {
            return Ok(Roll::certain(only.clone()));
        }
        if outcomes.iter().any(Value::has_bool) {
            if outcomes.iter().all(|outcome| matches!(outcome, Value::Bool(_))) {
                return Roll::from_chance(table.chance_that(|outcome| *outcome == Value::Bool(true)));
            }
            if let Some(merged) = super::mixture::merge_bools_into_numbers(&table, budget)? {
                return Roll::from_table(merged, budget);
            }
        }
        check_size(table.total())?;
        let is_numeric = outcomes.iter().all(|outcome| matches!(outcome, Value::Number(_)));
        if !is_numeric || outcomes.is_sorted_by_key(Value::as_number) {
            return Ok(Roll::new(Representation::Listed(table), None));
        }
        budget.spend(100 * outcomes.len())?;
        let mut entries: Vec<_> = table.iter().map(|(outcome, weight)| (outcome.clone(), weight.clone())).collect();
        entries.sort_by_key(|(outcome, _)| outcome.as_number());
        Ok(Roll::new(Representation::Listed(Table::new(entries)), None))
    }

    pub fn with_origin(&self, origin: Run) -> Rc<Roll> {
        Roll::new(self.form.clone(), Some(Rc::new(origin)))
    }

    pub fn origin(&self) -> Option<&Run> {
        self.origin.as_deref()
    }

    /// The same table, known to be cut if there is a tail.
    pub fn with_tail(self: Rc<Roll>, tail: Option<Tail>) -> Rc<Roll> {
        if tail.is_none() && self.tail.is_none() {
            return self;
        }
        let mut roll = Roll::new(self.form.clone(), self.origin.clone());
        Rc::get_mut(&mut roll).expect("it is new").tail = tail.map(Rc::new);
        roll
    }

    pub fn tail(&self) -> Option<&Tail> {
        self.tail.as_deref()
    }

    /// The tail of whatever is made from this roll outcome by outcome.
    pub fn lost_tail(&self) -> Option<Tail> {
        self.tail().map(|_| Tail::default())
    }

    pub fn as_chance(&self) -> Option<&Chance> {
        match &self.form {
            Representation::Chance(chance) => Some(chance),
            _ => None,
        }
    }

    /// The roll as whole numbers, if its outcomes are such and not too large. A chance is 0 or 1.
    pub fn as_ints(&self) -> Option<&IntDist> {
        let convert = || match &self.form {
            Representation::Whole(ints) => Some(ints.clone()),
            Representation::Chance(chance) => {
                Some(IntDist::from_table(&Table::new([(0, chance.no()), (1, chance.yes.clone())])))
            }
            Representation::Listed(table) => {
                let numbers = table.outcomes().iter().map(Value::as_small).collect::<Option<_>>()?;
                Some(IntDist::from_table(&table.relabel(numbers)))
            }
        };
        match &self.form {
            Representation::Whole(ints) => Some(ints),
            _ => self.ints.get_or_init(convert).as_ref(),
        }
    }

    /// Its outcomes, if they are written out already.
    pub fn as_listed(&self) -> Option<&Table<Value>> {
        match &self.form {
            Representation::Listed(table) => Some(table),
            _ => None,
        }
    }

    pub fn table(&self, budget: &Budget) -> Result<&Table<Value>> {
        let table = match (&self.form, self.table.get()) {
            (Representation::Listed(table), _) | (_, Some(table)) => return Ok(table),
            (Representation::Chance(chance), _) => {
                Table::new([(Value::Bool(false), chance.no()), (Value::Bool(true), chance.yes.clone())])
            }
            (Representation::Whole(ints), _) => {
                let table = ints.table(budget)?;
                budget.reserve(table.len() as f64 * size_of::<Value>() as f64)?;
                table.relabel(table.outcomes().iter().copied().map(Value::whole).collect())
            }
        };
        Ok(self.table.get_or_init(|| table))
    }

    /// Some outcome, which shows what kind they are.
    pub fn first_outcome(&self) -> Value {
        match &self.form {
            Representation::Chance(chance) => Value::Bool(chance.is_always()),
            Representation::Whole(ints) => Value::whole(ints.least()),
            Representation::Listed(table) => table.outcomes()[0].clone(),
        }
    }

    pub fn only_outcome(&self) -> Option<Value> {
        let is_certain = match &self.form {
            Representation::Chance(chance) => chance.is_always() || chance.is_never(),
            Representation::Whole(ints) => ints.least() == ints.most(),
            Representation::Listed(table) => table.len() == 1,
        };
        is_certain.then(|| self.first_outcome())
    }

    /// The least and the greatest outcome, if they are all numbers.
    pub fn bounds(&self) -> Option<(Number, Number)> {
        match &self.form {
            Representation::Chance(chance) => {
                Some((Number::Small(chance.is_always().into()), Number::Small((!chance.is_never()).into())))
            }
            Representation::Whole(ints) => Some((Number::Small(ints.least()), Number::Small(ints.most()))),
            Representation::Listed(table) if self.non_number().is_none() => {
                Some((table.outcomes().first()?.as_number()?, table.outcomes().last()?.as_number()?))
            }
            Representation::Listed(_) => None,
        }
    }

    pub(super) fn has_total(&self) -> bool {
        self.as_listed()
            .is_some_and(|table| *self.has_total.get_or_init(|| table.outcomes().iter().any(Value::has_total)))
    }

    /// An outcome that is no number, if there is one.
    pub fn non_number(&self) -> Option<&Value> {
        let outcomes = self.as_listed()?.outcomes();
        let find = || outcomes.iter().position(|outcome| !matches!(outcome, Value::Number(_) | Value::Bool(_)));
        self.non_number.get_or_init(find).map(|place| &outcomes[place])
    }

    /// For a roll of numbers, the chance of those up to the last one that `is_low`.
    pub fn at_most(&self, is_low: impl Fn(&Number) -> bool, budget: &Budget) -> Result<Chance> {
        let table = self.table(budget)?;
        let low = table.outcomes().partition_point(|outcome| outcome.as_number().is_some_and(|number| is_low(&number)));
        let ranks = self.ranks.get_or_init(|| IntDist::from_table(&table.relabel((1..=table.len() as i64).collect())));
        Ok(ranks.at_most(low as i64, budget)?)
    }

    pub fn is_zero_or_one(&self) -> bool {
        self.as_chance().is_some() || self.as_ints().is_some_and(|ints| ints.least() >= 0 && ints.most() <= 1)
    }

    pub fn mean(&self, budget: &Budget) -> Result<Fraction> {
        if let Some(known) = self.mean.get() {
            return Ok(known.fraction().into_owned());
        }
        let mean = self.as_ints().map_or_else(|| self.moment(1, budget), |ints| Ok(ints.mean()))?;
        self.mean.get_or_init(|| mean.clone().into());
        Ok(mean)
    }

    pub fn variance(&self, budget: &Budget) -> Result<Fraction> {
        match self.as_ints() {
            Some(ints) => Ok(ints.variance()),
            None => Ok(self.moment(2, budget)? - self.moment(1, budget)?.sqr()),
        }
    }

    fn moment(&self, power: isize, budget: &Budget) -> Result<Fraction> {
        let table = self.table(budget)?;
        let mut sum = Number::ZERO;
        for (outcome, weight) in table.iter() {
            budget.spend(200 + 10 * sum.bits())?;
            sum = sum.plus(&(outcome.to_number(budget)?.fraction().pow(power) * weight).into())?;
        }
        Ok(&*sum.fraction() / table.total())
    }

    /// The mixture of what `change` gives for each outcome.
    pub fn map(&self, budget: &Budget, mut change: impl FnMut(&Value) -> Result<Value>) -> Result<Rc<Roll>> {
        let mut mixture = Mixture::new(budget);
        for (outcome, weight) in self.table(budget)?.iter() {
            mixture.add(change(outcome)?, weight)?;
        }
        let mixed = mixture.finish()?;
        Ok(if self.tail.is_some() { mixed.with_tail(self.lost_tail()) } else { mixed })
    }

    /// Rolls both independently, and joins each pair of outcomes.
    pub fn pair_with(
        &self,
        other: &Roll,
        budget: &Budget,
        mut join: impl FnMut(&Value, &Value) -> Result<Value>,
    ) -> Result<Rc<Roll>> {
        let (left, right) = (self.table(budget)?, other.table(budget)?);
        let mut mixture = Mixture::new(budget);
        for (a, a_weight) in left.iter() {
            for (b, b_weight) in right.iter() {
                mixture.add(join(a, b)?, &(a_weight * b_weight))?;
            }
        }
        Ok(mixture.finish()?.with_tail(self.lost_tail().or(other.lost_tail())))
    }

    /// The same outcomes with other weights, or nothing if they are all zero.
    pub fn reweighted(
        &self,
        budget: &Budget,
        weight_of: impl Fn(usize, &Weight) -> Weight,
    ) -> Result<Option<Rc<Roll>>> {
        let mut entries = Vec::new();
        for (index, (outcome, weight)) in self.table(budget)?.iter().enumerate() {
            let weight = weight_of(index, weight);
            budget.spend(50 + weight.bit_len())?;
            entries.push((outcome.clone(), weight));
        }
        let table = Table::new(entries);
        if table.is_empty() { Ok(None) } else { Ok(Some(Roll::from_table(table, budget)?.with_tail(self.lost_tail()))) }
    }
}

fn check_size(total: &Weight) -> Result<()> {
    if total.bit_len() > MAX_NUMBER_BITS { Err(Stop::NumberTooLarge.into()) } else { Ok(()) }
}

impl PartialEq for Roll {
    fn eq(&self, other: &Roll) -> bool {
        self.origin.as_ref().map(Rc::as_ptr) == other.origin.as_ref().map(Rc::as_ptr)
            && self.form == other.form
            && self.tail == other.tail
    }
}

impl Eq for Roll {}

impl Hash for Roll {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(*self.hash.get_or_init(|| FxBuildHasher.hash_one(&self.form)));
    }
}
