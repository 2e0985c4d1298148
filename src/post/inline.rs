//! The result inside an inline snippet, and keeping Markdown from changing the snippet.

use super::find::Setting;
use super::find::inline::{Inline, characters, could_be_result};
use super::{Change, copied};
use crate::render::escape;

/// Takes the place of a result whose snippet no longer runs.
pub const UNKNOWN: &str = "?";

/// A result as it is written into the post. Where it could pass for code or markup, it goes in quotes.
fn written(result: &str, setting: Setting) -> String {
    let result = copied::plain(&escape::terminal(result)).replace('`', "'").replace('|', "¦");
    let is_safe = could_be_result(&result) && !result.contains('"');
    let result = if is_safe { result.trim().to_owned() } else { format!("\"{}\"", result.replace('"', "'")) };
    match setting {
        Setting::Html => escape::html(&result),
        Setting::Bbcode => {
            escape::bbcode(&result).replace('［', "{").replace(']', if result.contains('"') { "}" } else { "]" })
        }
        Setting::MarkdownText => result.replace('\\', "\\\\"),
        Setting::MarkdownCode => result,
    }
}

/// What must change for the snippet to show the result, if anything.
pub fn change(text: &str, inline: &Inline, result: &str) -> Option<Change> {
    let new = written(result, inline.setting);
    let Some(old) = inline.result.clone() else {
        return Some(Change { range: inline.expression.end..inline.expression.end, text: format!(" = {new}") });
    };
    let seen =
        |text: &str| characters(text, 0..text.len(), inline.setting).map(|seen| seen.character).collect::<String>();
    (!copied::read_the_same(&seen(&text[old.clone()]), &seen(&new))).then_some(Change { range: old, text: new })
}

/// Markdown would turn `2*d6 + 3*d8` into `2d6 + 3d8` with a part in italics. A snippet that is at risk
/// becomes a code span, or gets backslashes where backticks could pair up wrongly.
pub fn protected(snippet: &str, before: &str, after: &str, has_stray_backticks: bool) -> String {
    let mut at_risk = Vec::new();
    for seen in characters(snippet, 0..snippet.len(), Setting::MarkdownText).filter(|seen| seen.range.len() == 1) {
        let rest = &snippet[seen.range.end..];
        let next = rest.chars().chain(after.chars()).next().unwrap_or(' ');
        let is_markup = match seen.character {
            '*' | '_' | '`' => true,
            '~' => snippet.matches('~').count() > 1,
            '<' => next.is_ascii_alphabetic() || "/!?".contains(next),
            '(' => snippet[..seen.range.start].ends_with(']'),
            _ => false,
        };
        at_risk.extend(is_markup.then_some(seen.range.start));
    }
    let touches_code = before.ends_with(['`', ']']) || after.starts_with(['`', '[']);
    if !at_risk.is_empty() && !has_stray_backticks && !touches_code && !snippet.contains(['`', '\\', '&']) {
        return format!("`{snippet}`");
    }
    let mut escaped = snippet.to_owned();
    at_risk.into_iter().rev().for_each(|at| escaped.insert(at, '\\'));
    escaped
}
