//! Text to tokens to a syntax tree.
//!
//! `clean` undoes what pasting did to the text, `lexer` cuts it into tokens, `pairing` pairs
//! the brackets and decides which line ends count, and `parser` builds the tree. Where that
//! fails, `advice::slips` works out what was meant.

pub mod ast;
pub mod clean;
pub mod codes;
mod entities;
mod highlight;
pub mod lexer;
mod pairing;
mod parser;
mod placed_words;
pub mod problems;
pub mod script;
#[cfg(test)]
mod tests;
pub mod token;
mod walk;

pub use clean::{is_invisible, plain_character, plain_sign};
pub use entities::read as read_entity;
pub use highlight::{Style, highlight};
pub use token::{KEYWORDS, Kind as TokenKind, Token};

use crate::budget::Budget;
use crate::diagnostic::Problem;
use crate::source::{Piece, SourceId, Span};
use clean::Cleaned;
use problems::Problems;

/// Reads the pieces of `text` as one script, or gives all of its syntax errors in order.
pub fn parse(source: SourceId, text: &str, pieces: &[Piece]) -> Result<Vec<ast::Statement>, Vec<Problem>> {
    let (statements, problems) = read(&Cleaned::new(source, text, pieces));
    if problems.is_empty() { Ok(statements) } else { Err(problems) }
}

/// As `parse`, but within limits, and with the statements that have no error even if others do.
pub fn parse_within(
    source: SourceId,
    text: &str,
    pieces: &[Piece],
    budget: &Budget,
) -> (Vec<ast::Statement>, Vec<Problem>) {
    match Cleaned::within(source, text, pieces, budget) {
        Ok(cleaned) => read(&cleaned),
        Err(stop) => (Vec::new(), vec![problems::over_limit(stop, Span::new(source, 0..0))]),
    }
}

fn read(cleaned: &Cleaned) -> (Vec<ast::Statement>, Vec<Problem>) {
    let mut problems = Problems::default();
    let mut statements = parser::script(cleaned, &mut problems);
    let problems = problems.in_order();
    let is_cut_short = problems.last().filter(|last| last.code == codes::TOO_MANY_ERRORS);
    statements.retain(|statement| {
        let next = problems.partition_point(|problem| problem.span.start < statement.span.start);
        let is_clear_of =
            |problem: &Problem| problem.span.start > statement.span.end || problem.span.end <= statement.span.start;
        let near = &problems[next.saturating_sub(1)..problems.len().min(next + 1)];
        near.iter().all(is_clear_of) && is_cut_short.is_none_or(|last| statement.span.end < last.span.start)
    });
    (statements, problems)
}

/// Whether a bracket, chart, operator or `if` is open, so that more lines could complete the text.
pub fn needs_more(text: &str) -> bool {
    pairing::is_unfinished(&lexer::tokens(&Cleaned::whole(text), &mut Problems::default()))
}

/// Gives `read` a text's comments, and its tokens with every bracket paired, whatever errors the text has.
pub fn with_tokens<T>(text: &str, read: impl FnOnce(&[Token], &[Token]) -> T) -> T {
    let cleaned = Cleaned::whole(text);
    let mut tokens = lexer::tokens(&cleaned, &mut Problems::default());
    let arranged = pairing::arrange(&tokens, &mut Problems::default()).unwrap_or_default();
    tokens.retain(|token| token.kind == TokenKind::Comment);
    read(&tokens, &arranged)
}
