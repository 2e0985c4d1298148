//! What a run gives back, as data: the answers and the diagnostics.

mod diagnostic;
mod explanation;
mod front_end;
mod outcome;
mod reading;
mod roll;
mod sample;
mod strategy;
mod summary;

use num_rational::BigRational;

use crate::dist::Fraction;

pub use diagnostic::{Diagnostic, Fix, Place};
pub use explanation::{Explanation, Step};
pub use front_end::FrontEnd;
pub(crate) use front_end::Switch;
pub use outcome::Outcome;
pub use reading::Reading;
pub use roll::Roll;
pub use sample::{Draw, Sample};
pub(crate) use strategy::{Clause, MOST_RULES, Play, Ranked, Ranking, RuleOfThumb, StrategyMap, Worth};
pub use strategy::{Condition, Rule, Stakes, Strategy};
pub(crate) use summary::{Mean, Summary, SummaryRow};

/// The answers and diagnostics of one run. Answers from before an error are kept.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// What the script showed, in order.
    pub answers: Vec<Answer>,
    /// Its errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Whether any diagnostic is more than a warning.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// One thing that a script showed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The title that the script gave it; in a group, also a field's name or a sweep's label.
    pub title: Option<String>,
    /// The expression as it was written.
    pub source: String,
    /// The line on which it starts, counting from 1.
    pub line: usize,
    /// False if an endless tail was cut or a root was rounded. A note then says so.
    pub exact: bool,
    /// A proven bound on the error of the number, or of each chance. It is 0 for an exact answer, and there is none
    /// where nothing could be proven.
    pub bound: Option<f64>,
    /// The error that printing allows for: the bound, or else an estimate.
    pub(crate) doubt: f64,
    /// What a reader should know about it.
    pub notes: Vec<String>,
    /// The answer itself.
    pub body: Body,
    /// The expression in plain words. `explain` always has it, and other answers once the session is asked for readings.
    pub reading: Option<Reading>,
    /// The values of the top-level `for` that repeated it, such as `n = 3`, unless its title tells them.
    pub point: Option<String>,
    /// For an item of a sweep, each name of a `for` with its value.
    pub(crate) for_values: Vec<(String, Outcome)>,
    /// What a number is, where its expression tells.
    pub(crate) unit: Option<Unit>,
    /// The columns asked for after `with`.
    pub(crate) columns: Vec<Column>,
}

/// The kinds of answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Body {
    /// A plain number.
    Number(BigRational),
    /// The probability of something that is true or false.
    Chance(BigRational),
    /// Outcomes with their chances.
    Roll(Roll),
    /// Anything else that is certain.
    Value(Outcome),
    /// A `compare`, or a list or record with a roll in it.
    Group(Group),
    /// How an expression was read.
    Explain(Explanation),
    /// Random draws.
    Sample(Sample),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    Chance,
    AtLeast,
    AtMost,
    Exact,
    Ways,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// Such as a mean. However small, it is no percentage.
    Amount,
    Probability,
}

/// Several answers that belong together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group {
    /// The answers. In a sweep, the first `for` is outermost and the compared items innermost.
    pub items: Vec<Answer>,
    pub(crate) grouping: Grouping,
}

#[derive(Clone, Debug)]
pub(crate) enum Grouping {
    /// A list or record.
    Parts,
    /// A result that its library lays out. Its last item stands for the whole.
    Summary(Box<Summary>),
    /// `compare` without `for`. For exactly two rolls of numbers it says which is higher how often.
    Compare(Option<Box<Contest>>),
    /// `compare` with `for`: an axis for each clause, and the written title of each item that is compared at each point.
    /// There are no axes where an inner clause's values depend on an outer one.
    Sweep {
        axes: Vec<Axis>,
        titles: Vec<Option<String>>,
        /// The same titles with nothing filled in, as the first release showed them.
        written_titles: Vec<Option<String>>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Contest {
    pub first_higher: Fraction,
    pub equal: Fraction,
    pub second_higher: Fraction,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    /// The pattern after `for`, as written.
    pub name: String,
    pub values: Vec<Outcome>,
}

impl Answer {
    /// Takes the form that the first release gave it, which posts still hold, and says whether that is another.
    pub(crate) fn go_back_to_first_release(&mut self) -> bool {
        match &mut self.body {
            Body::Explain(explanation) if !explanation.strategies().is_empty() => {
                explanation.play.go_back_to_first_release();
                true
            }
            Body::Group(Group { grouping: Grouping::Sweep { titles, written_titles, .. }, .. }) => {
                std::mem::replace(titles, written_titles.clone()) != *written_titles
            }
            _ => false,
        }
    }
}

/// `a`, `a and b`, `a, b and c`
pub(crate) fn listed(mut parts: Vec<String>) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}

/// The words that all their titles share, such as `axe` from `axe S3` and `axe S4`.
pub(crate) fn shared_words<'a>(answers: impl Iterator<Item = &'a Answer>) -> Option<String> {
    let words = answers.map(|answer| Vec::from_iter(answer.title.as_deref().unwrap_or_default().split_whitespace()));
    let shared =
        words.reduce(|so_far, next| so_far.into_iter().filter(|word| next.contains(word)).collect())?.join(" ");
    shared.contains(char::is_alphanumeric).then(|| shared.trim_end_matches([',', ':']).to_owned())
}
