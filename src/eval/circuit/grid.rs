//! A map from short rows of atoms. Where the keys fill enough of their bounding box it is an array, which needs no
//! hash and keeps neighbouring states together in memory. Elsewhere it is a hash table.

use crate::budget::Budget;
use crate::eval::graph::{Atom, Positions};
use crate::value::Result;

const VACANT: u32 = u32::MAX;
/// An array may have this many cells, and so many more for each key.
const FREE_CELLS: f64 = 4096.0;
const CELLS_PER_KEY: f64 = 48.0;

#[derive(Default)]
pub struct Grid {
    /// For each place in a key, the least atom that the array has room for and how many. It is empty without an array.
    axes: Vec<(i32, u32)>,
    cells: Vec<u32>,
    hashed: Positions,
    /// All keys one after another, and their values, in the order they came.
    keys: Vec<Atom>,
    values: Vec<u32>,
    /// The least and the greatest atom at each place.
    bounds: Vec<(i32, i32)>,
}

/// The cells along one axis of the array.
#[derive(Clone, Copy)]
pub struct Row<'g> {
    cells: &'g [u32],
    stride: usize,
    axis: (i32, u32),
}

impl Row<'_> {
    #[inline(always)]
    pub fn get(self, atom: Atom) -> Option<u32> {
        let value = *self.cells.get(self.stride * offset(self.axis, atom)?)?;
        (value != VACANT).then_some(value)
    }
}

/// Where an atom lies on an axis, if that has room for it.
#[inline(always)]
fn offset((least, length): (i32, u32), atom: Atom) -> Option<usize> {
    Some(atom.rank().wrapping_sub(least).cast_unsigned()).filter(|&offset| offset < length).map(|it| it as usize)
}

/// Where some atoms lie in an array of just these axes.
#[inline(always)]
fn cell_among(axes: &[(i32, u32)], atoms: &[Atom]) -> Option<usize> {
    axes.iter().zip(atoms).try_fold(0, |cell, (&axis, &atom)| Some(cell * axis.1 as usize + offset(axis, atom)?))
}

impl Grid {
    #[inline(always)]
    fn cell(&self, key: &[Atom]) -> Option<usize> {
        cell_among(self.axes.get(..key.len())?, key)
    }

    #[inline(always)]
    pub fn get(&self, key: &[Atom]) -> Option<u32> {
        if !self.is_array() {
            return self.hashed.get(key);
        }
        Some(self.cells[self.cell(key)?]).filter(|&value| value != VACANT)
    }

    pub fn is_array(&self) -> bool {
        !self.cells.is_empty()
    }

    /// The keys that have these atoms at all places but one. Nothing if the array has no room for them.
    #[inline(always)]
    pub fn row(&self, place: usize, others: &[Atom]) -> Option<Row<'_>> {
        let (before, [along, after @ ..]) = self.axes.split_at_checked(place)? else { return None };
        let stride: usize = after.iter().map(|axis| axis.1 as usize).product();
        let first = cell_among(before, others)? * along.1 as usize * stride + cell_among(after, &others[place..])?;
        Some(Row { cells: &self.cells[first..], stride, axis: *along })
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// The key that came at this turn, counted from 0.
    #[inline]
    pub fn key(&self, turn: usize) -> &[Atom] {
        &self.keys[turn * self.bounds.len()..][..self.bounds.len()]
    }

    /// The key must be new, and as long as the others.
    pub fn insert(&mut self, key: &[Atom], value: u32, budget: &Budget) -> Result<()> {
        self.bounds.resize(key.len(), (i32::MAX, i32::MIN));
        for ((least, most), atom) in self.bounds.iter_mut().zip(key) {
            (*least, *most) = (atom.rank().min(*least), atom.rank().max(*most));
        }
        self.keys.extend_from_slice(key);
        self.values.push(value);
        match self.cell(key) {
            Some(cell) if self.is_array() => self.cells[cell] = value,
            _ if self.is_array() || self.len().is_power_of_two() => self.arrange(budget)?,
            _ => self.hashed.insert(key, value, budget)?,
        }
        Ok(())
    }

    /// Chooses the form anew.
    #[cold]
    fn arrange(&mut self, budget: &Budget) -> Result<()> {
        // An axis that has overflowed gets room to grow that way, so that the array is not made anew for each key.
        let axis = |(place, &(least, most)): (usize, &(i32, i32))| {
            let (least, most) = (i64::from(least), i64::from(most));
            let (first, length) = self
                .axes
                .get(place)
                .map_or((least, most - least + 1), |&(first, length)| (first.into(), length.into()));
            let first_now = if least < first { (least - length / 2).max(i32::MIN.into()) } else { first };
            let end = if most >= first + length { most + 1 + length / 2 } else { first + length };
            (first_now as i32, (end - first_now).min(i32::MAX.into()) as u32)
        };
        let axes: Vec<(i32, u32)> = self.bounds.iter().enumerate().map(axis).collect();
        let cells: f64 = axes.iter().map(|axis| f64::from(axis.1)).product();
        let is_dense = cells <= FREE_CELLS + CELLS_PER_KEY * self.len() as f64 && budget.reserve(8.0 * cells).is_ok();
        let first = if is_dense || self.is_array() { 0 } else { self.len() - 1 };
        (self.axes, self.cells) = Default::default();
        if is_dense {
            (self.axes, self.cells, self.hashed) = (axes, vec![VACANT; cells as usize], Positions::default());
        }
        budget.spend(10 * (self.len() - first) + self.cells.len())?;
        for turn in first..self.len() {
            let (key, value) = (&self.keys[turn * self.bounds.len()..][..self.bounds.len()], self.values[turn]);
            match self.cell(key).filter(|_| is_dense) {
                Some(cell) => self.cells[cell] = value,
                None => self.hashed.insert(key, value, budget)?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn it_agrees_with_a_plain_map_as_it_changes_its_form() {
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::default());
        let mut forms = [0, 0];
        for reach in [1, 5, 40, 3_000, 100_000_000] {
            let (mut grid, mut map) = (Grid::default(), HashMap::new());
            for turn in 0..3_000 {
                let reach = 1 + reach * turn / 3_000;
                let key = [0; 3].map(|_| Atom::whole(random.i64(-reach..reach)).unwrap());
                assert_eq!(grid.get(&key), map.get(&key).copied());
                if map.insert(key, grid.get(&key).unwrap_or(turn as u32)).is_none() {
                    grid.insert(&key, turn as u32, &budget).unwrap();
                    assert!(grid.key(grid.len() - 1) == key);
                }
                if grid.is_array() {
                    let (place, mut others) = (turn as usize % 3, key.to_vec());
                    let atom = others.remove(place);
                    assert_eq!(grid.row(place, &others).and_then(|row| row.get(atom)), grid.get(&key));
                }
                forms[usize::from(grid.is_array())] += 1;
            }
            assert!(map.iter().all(|(key, &value)| grid.get(key) == Some(value)));
        }
        assert!(forms.iter().all(|&turns| turns > 1_000), "{forms:?}");
    }
}
