//! Seeing through what a forum, a browser or a word processor does to text on its way back.

use std::ops::Range;

use crate::syntax::read_entity;

/// A character as the reader sees it, and the bytes that stand for it.
#[derive(Clone, Debug)]
pub struct Seen {
    pub character: char,
    pub range: Range<usize>,
}

/// The characters of part of a text, with entities decoded, and spaces, quotes and dashes made plain.
pub fn characters(text: &str, range: Range<usize>) -> impl Iterator<Item = Seen> + Clone {
    let mut at = range.start;
    std::iter::from_fn(move || {
        let rest = &text[at..range.end];
        let (character, length) =
            read_entity(rest).or_else(|| rest.chars().next().map(|first| (first, first.len_utf8())))?;
        at += length;
        Some(Seen { character: plain_character(character), range: at - length..at })
    })
}

pub fn plain(text: &str) -> String {
    characters(text, 0..text.len()).map(|seen| seen.character).collect()
}

/// As `plain`, with the signs that a word processor makes spelled as they were typed.
pub fn typed(text: &str) -> String {
    const SIGNS: [(char, &str); 7] =
        [('…', "..."), ('→', "->"), ('≥', ">="), ('≤', "<="), ('≠', "!="), ('×', "*"), ('÷', "/")];
    SIGNS.iter().fold(plain(text), |text, (sign, spelled)| text.replace(*sign, spelled))
}

/// Whether two texts differ only in spacing and in how their characters are written.
pub fn read_the_same(a: &str, b: &str) -> bool {
    let (a, b) = (typed(a), typed(b));
    a.split_whitespace().eq(b.split_whitespace())
}

pub fn is_blank(text: &str) -> bool {
    characters(text, 0..text.len()).all(|seen| seen.character.is_whitespace())
}

fn plain_character(character: char) -> char {
    match character {
        '\n' | '\r' | '\t' => character,
        '“' | '”' | '„' | '‟' => '"',
        '‘' | '’' => '\'',
        '−' | '–' | '—' => '-',
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => ' ',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}
