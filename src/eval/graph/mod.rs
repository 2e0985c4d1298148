//! Turns a loop's body, or a block with choices, into a graph of positions.
//!
//! An expression in final position is not worked out to a roll. Each of its rolls and choices becomes a position,
//! which leads on to the next states, and positions that still need the same values are one.

mod choices;
mod keys;
mod sequel;
mod stages;
mod states;
mod walk;
mod waypoints;

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use choices::ChoiceLog;
pub use keys::{Atom, Atoms, Key, Positions};
pub use sequel::Sequel;
pub use stages::Ending;
pub use states::States;

use self::sequel::Context;
use super::totals::{Gains, Places};
use super::{Evaluator, Frame};
use crate::budget::Budget;
use crate::dist::Weight;
use crate::dist::markov::{Arithmetic, Graph, Position, Side};
use crate::resolve::program::Slot;
use crate::syntax::ast::Direction;
use crate::value::{Function, Items, Result, Value};

/// Merging at a place is given up once it holds this many positions and hardly any has come up again.
const PATIENCE: usize = 50_000;
const POSITIONS_PER_USEFUL_HIT: usize = 8;

pub struct Explorer<'a> {
    pub graph: Graph,
    pub states: States,
    pub log: ChoiceLog,
    /// The rounds left with the current one, in a loop whose play may depend on them.
    pub rounds_left: Option<i64>,
    /// The running totals of a loop's state, with what to blame if they turn out to be none.
    pub totals: Places,
    pub blamed: Option<Value>,
    /// Whether the states that are being added are the first ones.
    pub is_starting: bool,
    pub gains: Gains,
    /// Whether the graph is that of a function that calls itself, whose results are the states. Then each call has a
    /// waypoint, and it is noted whether a result goes through a sum or a mean, and whether one is rolled outside a mean.
    pub is_recursion: bool,
    pub calls: Vec<(u32, Rc<Function>, Items)>,
    pub has_sum: bool,
    pub has_average: bool,
    pub has_plain_roll: bool,
    /// Whether each side has a choice.
    pub choosers: [bool; 2],
    context: Context,
    /// The code of the first context, which keys leave out.
    first_context: i64,
    /// By their addresses: the expressions that hold choices, and the places that keys name.
    choosing: FxHashSet<usize>,
    places: IndexSet<usize, FxBuildHasher>,
    sequels: IndexSet<Key, FxBuildHasher>,
    waypoints: Positions,
    atoms: Atoms,
    /// By the address of the code at which positions merge.
    merges: FxHashMap<usize, Merge>,
    /// The targets of the positions that are being built, the innermost last.
    targets: Vec<Position>,
    budget: &'a Budget,
}

#[derive(Default)]
struct Merge {
    positions: Positions,
    hits: usize,
    is_given_up: bool,
}

impl<'a> Explorer<'a> {
    fn new(graph: Graph, direction: Option<Direction>, budget: &'a Budget) -> Explorer<'a> {
        let context = Context { you: direction.map(Side::from), ..Context::default() };
        Explorer {
            graph,
            states: States::default(),
            log: ChoiceLog::default(),
            rounds_left: None,
            totals: Places::default(),
            blamed: None,
            is_starting: true,
            gains: Gains::default(),
            is_recursion: false,
            calls: Vec::new(),
            has_sum: false,
            has_average: false,
            has_plain_roll: false,
            choosers: [false; 2],
            first_context: context.code(),
            context,
            choosing: FxHashSet::default(),
            places: IndexSet::default(),
            sequels: IndexSet::default(),
            waypoints: Positions::default(),
            atoms: Atoms::default(),
            merges: FxHashMap::default(),
            targets: Vec::new(),
            budget,
        }
    }

    #[inline]
    fn key<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Key {
        let mut key = Key::new();
        values.into_iter().for_each(|value| key.push(self.atoms.of(value)));
        key
    }

    #[inline]
    fn key_of_slots(&mut self, slots: &[Slot], frame: &Frame) -> Key {
        self.key(slots.iter().map(|&slot| &frame[slot]))
    }

    /// A roll with these weights, and with the targets that `target` gives for each index.
    #[inline]
    pub fn branch(
        &mut self,
        weights: &[Weight],
        mut target: impl FnMut(&mut Self, usize) -> Result<Position>,
    ) -> Result<Position> {
        let first = self.targets.len();
        self.has_plain_roll |= weights.len() > 1 && !self.context.is_averaged;
        for index in 0..weights.len() {
            let target = target(self, index)?;
            self.targets.push(target);
        }
        let odds = self.graph.odds(weights, self.budget)?;
        let position = self.graph.add_roll(odds, &self.targets[first..], self.budget)?;
        self.targets.truncate(first);
        Ok(position)
    }

    /// Frees what is needed only while positions are added.
    pub fn finish(&mut self) {
        self.merges = FxHashMap::default();
        (self.states.positions, self.waypoints, self.sequels) = Default::default();
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn explorer(&self, arithmetic: Arithmetic, direction: Option<Direction>) -> Explorer<'a> {
        let mut explorer = Explorer::new(Graph::new(arithmetic), direction, self.budget);
        (explorer.graph.is_explained, explorer.log.you) = (self.recording.is_on, direction.map(Side::from));
        explorer
    }

    /// The position that `place` has for the key, which `build` makes the first time.
    #[inline]
    fn merged<T>(
        &mut self,
        explorer: &mut Explorer<'a>,
        place: &T,
        frame: &mut Frame,
        key: impl FnOnce(&mut Explorer, &Frame) -> Key,
        build: impl FnOnce(&mut Self, &mut Explorer<'a>, &mut Frame) -> Result<Position>,
    ) -> Result<Position> {
        let place = std::ptr::from_ref(place).addr();
        if explorer.merges.entry(place).or_default().is_given_up {
            return build(self, explorer, frame);
        }
        let mut key = key(explorer, frame);
        let context = Some(explorer.context.code()).filter(|&code| code != explorer.first_context);
        key.extend(explorer.rounds_left.into_iter().chain(context).map(|number| explorer.whole(number)));
        let merge = explorer.merges.entry(place).or_default();
        if let Some(position) = merge.positions.get(&key) {
            merge.hits += 1;
            return Ok(position);
        }
        let position = self.with_own_strategies(explorer, |evaluator, explorer| build(evaluator, explorer, frame))?;
        explorer.graph.share();
        let merge = explorer.merges.entry(place).or_default();
        merge.positions.insert(&key, position, self.budget)?;
        if merge.positions.len() > PATIENCE && merge.hits * POSITIONS_PER_USEFUL_HIT < merge.positions.len() {
            *merge = Merge { is_given_up: true, ..Merge::default() };
        }
        Ok(position)
    }
}

impl From<Direction> for Side {
    fn from(direction: Direction) -> Side {
        if direction == Direction::Minimize { Side::Minimiser } else { Side::Maximiser }
    }
}
