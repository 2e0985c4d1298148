//! The parts of a `compare`, from which a front end can ask about one of its cells.

use crate::source::{Piece, SourceId, Span};
use crate::syntax::ast::{Clause, ExprKind, StatementKind};

/// A statement such as `compare damage(a, b) for a in weapons for b in targets`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SweptCall<'a> {
    /// The function's name.
    pub function: &'a str,
    /// Its arguments, with their brackets.
    pub arguments: &'a str,
    /// The pattern and the values of each `for`.
    pub clauses: Vec<[&'a str; 2]>,
}

impl<'a> SweptCall<'a> {
    /// Nothing if it compares anything else, or sorts or filters its rows.
    pub fn read(statement: &'a str) -> Option<SweptCall<'a>> {
        let statements = crate::syntax::parse(SourceId(0), statement, &[Piece::Text(0..statement.len())]).ok()?;
        let [only] = &statements[..] else { return None };
        let StatementKind::Compare { items, sweeps, order: None } = &only.kind else { return None };
        let [item] = &items[..] else { return None };
        let ExprKind::Call(callee, _) = &item.value.kind else { return None };
        let text = |span: Span| statement.get(span.range());
        let clause = |clause: &Clause| match clause {
            Clause::For(each) => Some([text(each.pattern.span)?, text(each.items.span)?]),
            Clause::If(_) => None,
        };
        Some(SweptCall {
            function: text(callee.span).filter(|_| matches!(callee.kind, ExprKind::Name(_)))?,
            arguments: text(Span { start: callee.span.end, ..item.value.span })?,
            clauses: sweeps.iter().map(clause).collect::<Option<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_plain_call_is_taken_apart() {
        let read =
            SweptCall::read("compare \"for: {a}\": f(a, [x for x in b]) for (a, _) in pairs for b in [[1], [2]]");
        let clauses = vec![["(a, _)", "pairs"], ["b", "[[1], [2]]"]];
        assert_eq!(read, Some(SweptCall { function: "f", arguments: "(a, [x for x in b])", clauses }));
        for other in ["f(a) + g(a) for a in 1..3", "f(a) for a in 1..3 if a > 1", "f(a), g(a) for a in 1..3"] {
            assert_eq!(SweptCall::read(&format!("compare {other}")), None);
        }
    }
}
