//! Fits text into terminal columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The columns that a text fills.
pub fn width(text: &str) -> usize {
    text.width()
}

/// The longest start of the text that fits, and at least one character.
fn start_within(text: &str, columns: usize) -> &str {
    let mut used = 0;
    for (at, character) in text.char_indices() {
        // This selector turns the character before it into a wide emoji.
        used += if character == '\u{fe0f}' { 1 } else { character.width().unwrap_or(0) };
        if used > columns && at > 0 {
            return &text[..at];
        }
    }
    text
}

/// The text, or its start and the mark if it is too long.
pub fn shortened(text: &str, columns: usize, mark: &str) -> String {
    if width(text) <= columns {
        return text.to_owned();
    }
    match columns.checked_sub(width(mark)) {
        Some(room @ 1..) => format!("{}{mark}", start_within(text, room).trim_end()),
        Some(0) => mark.to_owned(),
        None => String::new(),
    }
}

/// One line as several that fit, broken at spaces where it has any. There is always at least one.
pub fn lines(text: &str, columns: usize) -> Vec<&str> {
    let (mut lines, mut rest) = (Vec::new(), text);
    loop {
        let fitting = start_within(rest, columns);
        let end = match fitting.rfind(' ') {
            Some(space @ 1..) if fitting.len() < rest.len() && !rest[fitting.len()..].starts_with(' ') => space,
            _ => fitting.len(),
        };
        lines.push(rest[..end].trim_end_matches(' '));
        rest = rest[end..].trim_start_matches(' ');
        if rest.is_empty() {
            return lines;
        }
    }
}

/// A paragraph after a lead such as `note: `, with its later lines indented to match.
pub fn hanging(lead: &str, text: &str, columns: usize) -> String {
    let indent = format!("\n{}", " ".repeat(width(lead)));
    format!("{lead}{}", lines(text, columns.saturating_sub(width(lead))).join(&indent))
}

/// Parts joined by a separator, in lines that break between parts where they can.
pub fn joined(parts: &[String], separator: &str, columns: usize) -> String {
    let mut rows: Vec<String> = Vec::new();
    for part in parts {
        match rows.last_mut() {
            Some(row) if width(row) + width(separator) + width(part) <= columns => row.extend([separator, part]),
            _ => rows.extend(lines(part, columns).into_iter().map(str::to_owned)),
        }
    }
    rows.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_or_else_anywhere() {
        assert_eq!(lines("one two three", 7), ["one two", "three"]);
        assert_eq!(lines("a 1234567890", 4), ["a", "1234", "5678", "90"]);
        assert_eq!(lines("骰子骰子骰", 5), ["骰子", "骰子", "骰"]);
        assert_eq!(lines("", 0), [""]);
    }
}
