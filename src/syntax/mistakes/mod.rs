//! Works out what was meant where the parser could not go on, and says so in a player's words.

use super::problems::{MAX_ERRORS, Problems};
use super::script::Script;
use super::token::Kind;
use crate::diagnostic::Problem;

/// What the parser looked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    Value,
    Token(Kind),
    Word(&'static str),
    /// The end of a statement, row, entry or item.
    End,
    /// The error has been reported already.
    Nothing,
}

/// The index of a token that the parser had no place for.
#[derive(Clone, Copy, Debug)]
pub struct Miss {
    pub at: usize,
    pub wanted: Wanted,
}

pub fn explain(script: Script, misses: &[Miss], problems: &mut Problems) {
    for miss in misses.iter().take(MAX_ERRORS) {
        let token = script.token(miss.at);
        if miss.wanted != Wanted::Nothing && token.kind != Kind::Invalid && !token.is_supplied() {
            let span = script.span(miss.at.saturating_sub(1), miss.at);
            problems.add(Problem::new(
                super::codes::UNEXPECTED,
                span,
                format!("`{}` is not expected here", token.text),
            ));
        }
    }
}
