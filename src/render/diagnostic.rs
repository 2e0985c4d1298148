//! Errors and warnings, drawn under the user's own text.
//!
//! ariadne gets a cleaned excerpt and not the source, which may hold lines of megabytes, control
//! characters, and characters that it would take for line ends.

use std::ops::Range;

use ariadne::{CharSet, Color, Config, IndexType, Label, ReportKind};

use super::paint::Paint;
use super::{Options, escape, wrap};
use crate::report::{Diagnostic, Place};

/// The columns that the line number, the rules and a short label take.
const MARGIN: usize = 18;
const TAB: &str = "    ";

pub fn diagnostic(diagnostic: &Diagnostic, options: &Options) -> String {
    let (severity, paint, color) = match diagnostic.is_error() {
        true => ("error", Paint::Red, Color::Red),
        false => ("warning", Paint::Yellow, Color::Yellow),
    };
    let lead = format!("{severity}[{}]:", diagnostic.code);
    let headline = format!("{lead} {}", escape::terminal(&diagnostic.message));
    let headline = wrap::lines(&headline, options.width.saturating_sub(2)).join("\n  ");
    let mut text = headline.replacen(&lead, &paint.on(&lead, options.color), 1) + "\n";
    text += &drawn(&diagnostic.place, "here", color, options);
    for (place, label) in &diagnostic.related {
        text += &drawn(place, label, Color::Blue, options);
    }
    for (index, line) in diagnostic.hint.iter().flat_map(|hint| hint.lines()).enumerate() {
        let lead = if index == 0 { "hint: " } else { "      " };
        let hint = wrap::hanging(lead, &escape::terminal(line), options.width);
        text += &(hint.replacen(lead, &Paint::Cyan.on(lead, options.color), 1) + "\n");
    }
    text
}

/// The place in its lines, or nothing where there is no text, as for a missing file.
fn drawn(place: &Place, label: &str, color: Color, options: &Options) -> String {
    if place.source.text.is_empty() {
        return String::new();
    }
    let (excerpt, marked) = excerpt(place, options);
    let config = Config::new()
        .with_color(options.color)
        .with_index_type(IndexType::Byte)
        .with_char_set(if options.ascii { CharSet::Ascii } else { CharSet::Unicode });
    let label = Label::new(marked.clone()).with_message(escape::terminal(label)).with_color(color);
    let report = ariadne::Report::build(ReportKind::Error, marked).with_config(config).with_label(label).finish();
    let mut bytes = Vec::new();
    report.write(ariadne::Source::from(excerpt), &mut bytes).expect("writing to memory does not fail");
    let drawing = String::from_utf8_lossy(&bytes);
    // Its first line is a headline, and its second names a place in the excerpt, not in the file.
    let mut lines: Vec<String> = drawing.lines().skip(1).map(|line| line.trim_end().to_owned()).collect();
    if let Some((before, rest)) = lines.first().and_then(|line| line.split_once("<unknown>")) {
        let after = rest.trim_start_matches(|character: char| character == ':' || character.is_ascii_digit());
        lines[0] = format!("{before}{}:{}:{}{after}", escape::terminal(place.file()), place.line(), place.column());
    }
    lines.join("\n") + "\n"
}

/// The place's first and last lines at their own line numbers, and the bytes to mark there.
fn excerpt(place: &Place, options: &Options) -> (String, Range<usize>) {
    let (source, Range { start, end }) = (&place.source, place.range());
    let end = start + source.text[start..end].trim_end_matches(['\r', '\n']).len();
    let first = source.lines_around(start..start);
    let last = source.lines_around(end..end);
    let mut excerpt = "\n".repeat(place.line() - 1);
    let mut add = |line: Range<usize>, marked: Range<usize>, line_ends: usize| {
        let [before, inside, after] = window(&source.text, line, marked, options);
        excerpt.extend([&"\n".repeat(line_ends), &before, &inside, &after].map(String::as_str));
        excerpt.len() - after.len() - inside.len()..excerpt.len() - after.len()
    };
    let marked = if first.start == last.start {
        add(first.start..first.end.max(end), start..end, 0)
    } else {
        let top = add(first.clone(), start..first.end.max(start), 0);
        top.start..add(last.clone(), last.start..end, source.line(end) - place.line()).end
    };
    (excerpt, marked)
}

/// What comes before, inside and after the marked part of a line, cut to fit. The marked part is never empty.
fn window(text: &str, line: Range<usize>, marked: Range<usize>, options: &Options) -> [String; 3] {
    let room = options.width.saturating_sub(MARGIN).max(MARGIN);
    let mark = options.ellipsis();
    let cleaned = |characters: &mut dyn Iterator<Item = char>| -> Vec<String> {
        let clean = |character: char| match character {
            '\t' => TAB.to_owned(),
            _ => escape::terminal(character.encode_utf8(&mut [0; 4])),
        };
        characters.filter(|&character| character != '\u{feff}').take(4 * room).map(clean).collect()
    };
    let before = cleaned(&mut text[line.start..marked.start].chars().rev());
    let inside = cleaned(&mut text[marked.clone()].chars()).concat();
    let after = cleaned(&mut text[marked.end..line.end.max(marked.end)].chars()).concat();
    let wanted_before: usize = before.iter().map(|piece| wrap::width(piece)).sum();
    let inside = match wrap::width(&inside) {
        0 => inside + " ",
        _ => wrap::shortened(&inside, room - wanted_before.min(room / 4), mark),
    };
    let spare = room.saturating_sub(wrap::width(&inside));
    let mut left = spare - wrap::width(&after).min(spare / 3);
    let before: String = if wanted_before <= left {
        before.iter().rev().map(String::as_str).collect()
    } else {
        left = left.saturating_sub(wrap::width(mark));
        let fits = |piece: &&String| left.checked_sub(wrap::width(piece)).map(|rest| left = rest).is_some();
        let kept = before.iter().take_while(fits).count();
        std::iter::once(mark).chain(before[..kept].iter().rev().map(String::as_str)).collect()
    };
    let after = wrap::shortened(&after, spare.saturating_sub(wrap::width(&before)), mark);
    [before, inside, after]
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::budget::TOO_LARGE;
    use crate::diagnostic::Problem;
    use crate::source::{Source, SourceId, Span};

    fn draw(text: &str, range: Range<usize>) -> String {
        let problem = Problem::new(TOO_LARGE, Span::new(SourceId(0), range), "too large").advise("use less");
        diagnostic(&Diagnostic::standalone(&problem, Arc::new(Source::new("a.dice", text))), &Options::default())
    }

    #[test]
    fn the_place_is_that_in_the_file_whatever_was_cleaned_or_cut() {
        let text = format!("1\r2\r\t\u{1b}{}é + wrong + {}", "x".repeat(5000), "y".repeat(5000));
        let start = text.find("wrong").unwrap();
        let drawing = draw(&text, start..start + 5);
        assert!(drawing.contains("a.dice:3:5007 "), "{drawing}");
        let lines: Vec<&str> = drawing.lines().skip_while(|line| !line.contains("wrong")).collect();
        let column_of = |line: &str, part: &str| wrap::width(&line[..line.find(part).unwrap()]);
        assert_eq!(column_of(lines[0], "wrong"), column_of(lines[1], "─"), "{drawing}");
    }

    #[test]
    fn any_span_of_any_text_is_marked_safely_within_the_width() {
        let pieces =
            ["a", " ", "\t", "\r", "\n", "\r\n", "\u{1b}", "\u{b}", "\u{85}", "\u{2028}", "\u{feff}", "骰", "\u{301}"];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let piece = |_| pieces[random.usize(..pieces.len())].repeat(if random.u8(..10) == 0 { 90 } else { 1 });
            let text: String = (0..8).map(piece).collect();
            let start = random.usize(..=text.len());
            let range = start..random.usize(start..=text.len());
            let drawing = draw(&text, range.clone());
            let is_tidy = |line: &str| wrap::width(line) <= 80 && !line.contains(char::is_control);
            assert!(drawing.split('\n').all(is_tidy), "{text:?} {range:?}\n{drawing}");
            assert!(drawing.contains("here") && drawing.contains("a.dice:"), "{text:?} {range:?}\n{drawing}");
        }
    }
}
