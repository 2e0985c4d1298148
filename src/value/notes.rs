//! What a reader must be told about a result, such as a cut tail.

use std::rc::Rc;

use super::Doubt;
use super::Strategies;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub text: String,
    pub is_inexact: bool,
}

/// The most notes that one result carries. A sweep can make thousands that differ only in a figure.
const MOST_NOTES: usize = 8;

/// The notes met while a value was computed. They travel beside every stored value,
/// so that whatever is computed from it carries them too.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    notes: Vec<Rc<Note>>,
    /// Whether a game went into it, and the play in those that were recorded.
    pub has_play: bool,
    pub strategies: Strategies,
    pub doubt: Doubt,
}

impl Notes {
    pub fn add(&mut self, note: Rc<Note>) {
        let is_first_inexact = note.is_inexact && self.is_exact();
        if is_first_inexact || (self.notes.len() < MOST_NOTES && !self.notes.contains(&note)) {
            self.notes.push(note);
        }
    }

    #[inline(always)]
    pub fn add_all(&mut self, other: &Notes) {
        if !other.is_empty() {
            self.add_some(other);
        }
    }

    #[inline(never)]
    fn add_some(&mut self, other: &Notes) {
        self.has_play |= other.has_play;
        self.strategies.add_all(&other.strategies);
        for note in &other.notes {
            self.add(note.clone());
        }
        self.doubt.add(&other.doubt);
    }

    /// Takes in the notes of a value that may stand in this one's place, so that their doubts do not add up.
    pub fn widen(&mut self, other: &Notes) {
        let (own, theirs) = (self.doubt, other.doubt);
        self.add_all(other);
        self.doubt.distance = own.distance.max(theirs.distance);
        self.doubt.plain_distance = own.plain_distance.max(theirs.plain_distance);
        self.doubt.radius = own.radius.max(theirs.radius);
        self.doubt.conditioning = own.conditioning.max(theirs.conditioning);
    }

    /// Changes the doubt, which may leave none.
    pub fn revise(&mut self, change: impl FnOnce(&mut Doubt)) {
        change(&mut self.doubt);
        if self.doubt.is_none() {
            self.make_exact();
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty() && !self.has_play && self.strategies.is_empty() && self.doubt.is_none()
    }

    pub fn is_exact(&self) -> bool {
        self.notes.iter().all(|note| !note.is_inexact)
    }

    /// For a value that has turned out not to depend on what was cut or rounded.
    pub fn make_exact(&mut self) {
        self.notes.retain(|note| !note.is_inexact);
        self.doubt = Doubt::default();
    }

    pub fn texts(&self) -> Vec<String> {
        self.notes.iter().map(|note| note.text.clone()).collect()
    }
}
