//! Titles, and the `{…}` in them.

use super::lone_expression;
use super::tools::{Progress, unquoted};
use crate::diagnostic::Problem;
use crate::syntax::ast::TitlePart;
use crate::syntax::codes::TITLE_BRACES;
use crate::syntax::script::end_of;
use crate::syntax::token::Token;

pub fn parts(title: &Token, state: &mut Progress) -> Vec<TitlePart> {
    let cleaned = state.script.cleaned;
    let mut rest = unquoted(title);
    let mut parts = Vec::new();
    while let Some((text, inside)) = rest.split_once('{') {
        parts.extend((!text.is_empty()).then(|| TitlePart::Text(text.to_owned())));
        let start = cleaned.offset_of(inside);
        let Some(length) = closing_brace(inside) else {
            let span = cleaned.span(start - 1..start + inside.len());
            let problem = Problem::new(TITLE_BRACES, span, "this `{` in the title is never closed");
            let word = inside.find(' ').filter(|&length| length > 0).unwrap_or(inside.len());
            state.problems.add(problem.offer("", end_of(cleaned.span(start - 1..start + word)), "}"));
            return parts;
        };
        let code = cleaned.code_within(start..start + length);
        if code.text.trim().is_empty() || code.text.trim().starts_with('#') {
            let span = cleaned.span(start - 1..start + length + 1);
            let problem = Problem::new(TITLE_BRACES, span, "`{…}` in a title needs a value to insert");
            state.problems.add(problem.offer("", span, ""));
        } else {
            parts.extend(lone_expression(&code, &mut state.problems).map(TitlePart::Value));
        }
        rest = &inside[length + 1..];
    }
    parts.extend((!rest.is_empty()).then(|| TitlePart::Text(rest.to_owned())));
    parts
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })
}
