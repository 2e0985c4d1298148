//! What a game is worth, from one Bellman equation for each state, without a graph of the whole game.
//!
//! A depth-first search asks for each state's equation once. When a strongly connected component is complete its
//! equations are solved, on a second thread if there is one, and dropped. So a state costs one interval of memory.

mod cycle;
mod folding;
mod formula;
mod iteration;
mod pipeline;
mod policy;
mod search;
#[cfg(test)]
mod tests;

pub use formula::{Formula, Operand, Operation, Weights};
pub use search::{Equations, solve};

/// The least and the most that a value can be.
pub type Interval = [f64; 2];

/// Why there is no value.
#[derive(Debug)]
pub enum Unsettled {
    Stopped(crate::budget::Stop),
    /// No bound could be proven, as where play can go on for ever at no cost.
    Unproven,
}

impl From<crate::budget::Stop> for Unsettled {
    fn from(stop: crate::budget::Stop) -> Unsettled {
        Unsettled::Stopped(stop)
    }
}
