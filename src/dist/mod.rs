//! The mathematics: whole-number weights over one denominator. It knows nothing of the language.

mod chance;
mod mixer;
mod table;
mod weight;

pub use chance::Chance;
pub use mixer::Mixer;
pub use table::Table;
pub use weight::{Fraction, Weight, from_rational, gcd, lcm, lowest_terms, to_big_int, to_rational};
