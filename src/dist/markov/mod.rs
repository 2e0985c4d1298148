//! Loops and games: where they end, after how many rounds, and how they are best played.
//!
//! The evaluator describes one as a `Graph` of positions. `game` finds the best option at each choice, and a `Run`
//! follows the weight to its end: exactly as a `MarkovChain`, or in floating point with a proven bound (`rounded`).
//! `bellman` finds what a game is worth without a graph.

pub mod bellman;
mod chain;
mod components;
mod cycles;
mod eliminate;
mod flatten;
mod game;
mod graph;
mod growths;
mod junctions;
mod lazy_vector;
mod lump;
mod product;
mod rounded;
mod rounds;
mod run;
mod settle;
#[cfg(test)]
mod tests;

pub use chain::{MarkovChain, Stuck};
pub use game::{Appraisal, BestPlay, Goal, Visits};
pub use graph::{Arithmetic, Graph, Mark, Odds, Policy, Position, Side};
pub use product::Passing;
pub use run::{Bounded, Run, Unsolved};
