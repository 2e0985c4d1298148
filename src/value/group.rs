//! Tuples, lists and records.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::{Declaration, Number, Result, Value};
use crate::budget::{self, Budget, MAX_NESTING};
use crate::diagnostic::Problem;

/// A few values, without an allocation of their own.
pub type Items = SmallVec<[Value; 3]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GroupKind {
    Tuple,
    List,
    /// The names of its fields, in order.
    Record(Rc<Vec<String>>),
}

/// Items, with the facts about them that inner loops ask for.
#[derive(Clone, Debug)]
pub struct Group {
    kind: GroupKind,
    items: Items,
    hash: u64,
    size: usize,
    depth: u8,
    is_outcome: bool,
    has_bool: bool,
    has_total: bool,
    declaration: Option<Rc<Declaration>>,
}

#[inline]
fn check_depth(inside: usize) -> Result<()> {
    if inside >= MAX_NESTING {
        let message = format!("this puts values more than {MAX_NESTING} deep inside one another");
        return Err(Problem::unplaced(budget::TOO_NESTED, message));
    }
    Ok(())
}

impl Group {
    #[inline]
    pub fn new(kind: GroupKind, items: Items, budget: &Budget) -> Result<Group> {
        let (mut size, mut depth, mut is_outcome) = (1 + items.len(), 0, true);
        let (mut has_bool, mut has_total, mut hasher) = (false, false, FxHasher::default());
        for item in &items {
            if let Value::Number(Number::Small(whole)) = *item {
                hasher.write_i64(whole);
                continue;
            }
            item.hash(&mut hasher);
            size = size.saturating_add(item.size() - 1);
            depth = depth.max(item.depth());
            is_outcome &= item.is_outcome();
            has_bool |= item.has_bool();
            has_total |= item.has_total();
        }
        check_depth(depth)?;
        // Parts can be shared, but printing or comparing the whole visits every one.
        budget.reserve(size as f64 * size_of::<Value>() as f64)?;
        budget.spend(size.saturating_mul(20))?;
        hasher.write_usize(items.len());
        let hash = hasher.finish();
        Ok(Group {
            kind,
            items,
            hash,
            size,
            depth: depth as u8 + 1,
            is_outcome,
            has_bool,
            has_total,
            declaration: None,
        })
    }

    pub fn kind(&self) -> &GroupKind {
        &self.kind
    }

    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn field_names(&self) -> &[String] {
        match &self.kind {
            GroupKind::Record(names) => names,
            _ => &[],
        }
    }

    #[inline]
    pub fn declaration(&self) -> Option<&Declaration> {
        self.declaration.as_deref()
    }

    pub fn is_outcome(&self) -> bool {
        self.is_outcome
    }

    pub(super) fn has_total(&self) -> bool {
        self.has_total
    }

    pub(super) fn depth(&self) -> usize {
        self.depth.into()
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub fn has_shape_of(&self, other: &Group) -> bool {
        self.kind == other.kind && self.items.len() == other.items.len()
    }

    /// The same kind of group, with each item changed.
    pub fn map(&self, budget: &Budget, change: impl FnMut(&Value) -> Result<Value>) -> Result<Value> {
        Value::group(self.kind.clone(), self.items.iter().map(change).collect::<Result<_>>()?, budget)
    }
}

impl PartialEq for Group {
    fn eq(&self, other: &Group) -> bool {
        self.hash == other.hash
            && self.kind == other.kind
            && self.items == other.items
            && self.declaration == other.declaration
    }
}

impl Eq for Group {}

impl Hash for Group {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Value {
    pub fn group(kind: GroupKind, items: Items, budget: &Budget) -> Result<Value> {
        Ok(Value::Group(Rc::new(Group::new(kind, items, budget)?)))
    }

    pub fn list(items: impl IntoIterator<Item = Value>, budget: &Budget) -> Result<Value> {
        Value::group(GroupKind::List, items.into_iter().collect(), budget)
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>, budget: &Budget) -> Result<Value> {
        Value::group(GroupKind::Tuple, items.into_iter().collect(), budget)
    }

    /// The record with a library's declaration. Whatever is computed from it is a plain record again.
    pub fn declared(&self, declaration: Declaration) -> Result<Value> {
        match self {
            Value::Group(record) if !record.field_names().is_empty() => {
                let depth = self.depth().max(declaration.depth() + 1);
                check_depth(depth - 1)?;
                let declaration = Some(Rc::new(declaration));
                Ok(Value::Group(Rc::new(Group { declaration, depth: depth as u8, ..Group::clone(record) })))
            }
            _ => Err(self.is_not("a record")),
        }
    }

    #[inline]
    pub(super) fn has_bool(&self) -> bool {
        match self {
            Value::Bool(_) => true,
            Value::Group(group) => group.has_bool,
            _ => false,
        }
    }

    /// The outcome with every `true` and `false` in it as 1 and 0. Outcomes that the
    /// language calls equal then have equal forms.
    pub fn without_bools(&self, budget: &Budget) -> Result<Value> {
        match self {
            Value::Bool(truth) => Ok(Value::whole(i64::from(*truth))),
            Value::Group(group) if group.has_bool => group.map(budget, |item| item.without_bools(budget)),
            _ => Ok(self.clone()),
        }
    }

    /// What adding none of this outcome gives.
    pub fn zero_like(&self, budget: &Budget) -> Result<Value> {
        match self {
            Value::Group(group) if group.kind == GroupKind::List => Value::list([], budget),
            Value::Group(group) => group.map(budget, |item| item.zero_like(budget)),
            _ => Ok(Value::ZERO),
        }
    }
}
