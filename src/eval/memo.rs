//! Memoises calls and sub-expressions by the values that they depend on.

use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::value::{Items, Notes, Result, Value};

/// A memo table is given up once it holds this many results and hardly any has been asked for again.
const PATIENCE_WITH_EXPRESSIONS: usize = 1_000;
const PATIENCE_WITH_CALLS: usize = 100_000;
const RESULTS_PER_USEFUL_HIT: usize = 8;

/// Hardly any result has notes, and a table without them is a third of the size.
type Stored = (Value, Option<Box<Notes>>);

#[derive(Default)]
struct MemoTable {
    /// A call that is still in progress has no value yet.
    results: FxHashMap<Items, Option<Stored>>,
    hits: usize,
    is_given_up: bool,
}

#[derive(Default)]
pub struct MemoTables {
    all: Vec<MemoTable>,
    in_use: Vec<usize>,
}

impl MemoTables {
    pub fn make_room_for(&mut self, count: usize) {
        self.all.resize_with(count, MemoTable::default);
    }

    pub fn clear(&mut self) {
        for index in self.in_use.drain(..) {
            self.all[index] = MemoTable::default();
        }
    }

    /// Whether there is any point in building a key to look up.
    #[inline]
    pub fn has_results(&self, memo: usize) -> bool {
        !self.all[memo].results.is_empty()
    }

    #[inline]
    pub fn is_given_up(&self, memo: usize) -> bool {
        self.all[memo].is_given_up
    }

    pub fn len_of(&self, memo: usize) -> usize {
        self.all[memo].results.len()
    }

    #[inline]
    fn store(
        &mut self,
        index: usize,
        key: impl FnOnce() -> Items,
        result: Option<&(Value, Notes)>,
        patience: Option<usize>,
    ) {
        if !self.is_given_up(index) {
            let stored =
                |(value, notes): &(Value, Notes)| (value.clone(), (!notes.is_empty()).then(|| Box::new(notes.clone())));
            self.insert(index, key(), result.map(stored), patience);
        }
    }

    fn insert(&mut self, index: usize, key: Items, result: Option<Stored>, patience: Option<usize>) {
        let memo = &mut self.all[index];
        if memo.results.is_empty() {
            self.in_use.push(index);
        }
        memo.results.insert(key, result);
        let size = memo.results.len();
        if patience.is_some_and(|patience| size > patience && memo.hits * RESULTS_PER_USEFUL_HIT < size) {
            *memo = MemoTable { is_given_up: true, ..MemoTable::default() };
        }
    }
}

pub enum Recalled {
    Value(Value),
    InProgress,
    Nothing,
}

impl Evaluator<'_> {
    pub(super) fn recall(&mut self, memo: usize, key: &[Value]) -> Recalled {
        let memo = &mut self.memo_tables.all[memo];
        match memo.results.get(key) {
            None => Recalled::Nothing,
            Some(None) => Recalled::InProgress,
            Some(Some((value, notes))) => {
                memo.hits += 1;
                notes.iter().for_each(|notes| self.notes.add_all(notes));
                Recalled::Value(value.clone())
            }
        }
    }

    /// Computes a value, and gives it with the notes that belong to it alone.
    #[inline]
    pub(super) fn with_own_notes<T>(&mut self, compute: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Notes)> {
        let outer = std::mem::take(&mut self.notes);
        let value = compute(self);
        let own = std::mem::replace(&mut self.notes, outer);
        self.notes.add_all(&own);
        Ok((value?, own))
    }

    #[inline]
    pub(super) fn memoise_expression(&mut self, memo: usize, key: impl FnOnce() -> Items, result: &(Value, Notes)) {
        self.memo_tables.store(memo, key, Some(result), Some(PATIENCE_WITH_EXPRESSIONS));
    }

    /// For a call that ended in an error, after which it may be made again.
    pub(super) fn forget_call(&mut self, memo: usize, key: &[Value]) {
        self.memo_tables.all[memo].results.remove(key);
    }

    /// A function that calls itself keeps its memo table, which is also how a circular call is found.
    pub(super) fn memoise_call(
        &mut self,
        memo: usize,
        key: &[Value],
        result: Option<&(Value, Notes)>,
        is_recursive: bool,
    ) {
        self.memo_tables.store(
            memo,
            || key.iter().cloned().collect(),
            result,
            (!is_recursive).then_some(PATIENCE_WITH_CALLS),
        );
    }
}
