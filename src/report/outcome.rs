//! A certain value, and how it is written.

use std::fmt;

use num_rational::BigRational;

/// One result of a roll, or any other certain value. It prints as in JSON output:
/// `7/2`, `light wound`, `(1, 2)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// An exact number.
    Number(BigRational),
    /// `true` or `false`.
    Bool(bool),
    /// A named outcome, such as `crit`.
    Symbol(String),
    /// `(1, 2)`
    Tuple(Vec<Outcome>),
    /// `[6, 5]`
    List(Vec<Outcome>),
    /// `(hp: 3, up: true)`
    Record(Vec<(String, Outcome)>),
    /// A value that no roll can give, such as a range or a function, as text.
    Other(String),
}

impl Outcome {
    /// The number, if it is one.
    pub fn as_number(&self) -> Option<&BigRational> {
        match self {
            Outcome::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |items: &[Outcome]| items.iter().map(Outcome::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Outcome::Number(number) => write!(f, "{number}"),
            Outcome::Bool(truth) => write!(f, "{truth}"),
            Outcome::Symbol(text) | Outcome::Other(text) => f.write_str(text),
            Outcome::Tuple(items) => write!(f, "({})", joined(items)),
            Outcome::List(items) => write!(f, "[{}]", joined(items)),
            Outcome::Record(fields) => {
                let fields: Vec<String> = fields.iter().map(|(name, value)| format!("{name}: {value}")).collect();
                write!(f, "({})", fields.join(", "))
            }
        }
    }
}
