//! Tests of reading scripts, and what they share.

mod cases;
mod ebnf;
mod editing;
mod errors;
mod grammars;
mod limits;
mod outline;
mod pasted;
mod recovery;
mod shapes;

use super::ast::Statement;
use crate::diagnostic::Problem;
use crate::source::{Piece, SourceId};

fn parse(text: &str) -> Result<Vec<Statement>, Vec<Problem>> {
    super::parse(SourceId::default(), text, &[Piece::Text(0..text.len())])
}

fn problems(text: &str) -> Vec<Problem> {
    parse(text).err().unwrap_or_default()
}

fn codes(text: &str) -> Vec<&'static str> {
    problems(text).iter().map(|problem| problem.code.name).collect()
}

/// The tree in one line, or else the codes of its errors.
fn shape(text: &str) -> String {
    parse(text).map_or_else(|_| format!("{:?}", codes(text)), |statements| outline::statements(&statements))
}

/// Checks every row before it fails, so that one run shows all that is wrong.
#[track_caller]
fn check_rows(rows: &[(&str, &str)], result_of: impl Fn(&str) -> String) {
    let results = rows.iter().map(|(text, wanted)| (text, wanted, result_of(text)));
    let wrong = results.filter(|(_, wanted, got)| *wanted != got);
    let report: Vec<_> =
        wrong.map(|(text, wanted, got)| format!("{text:?}\n  wanted {wanted:?}\n  got    {got:?}")).collect();
    assert!(report.is_empty(), "\n{}", report.join("\n"));
}
