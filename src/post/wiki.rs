//! Telling a wiki link, `[[Some Page]]`, from a snippet.

use crate::syntax::{KEYWORDS, Style, highlight};

/// Whether the text between double brackets is only words, none of which the session `knows`.
pub fn is_link(text: &str, knows: impl Fn(&str) -> bool) -> bool {
    // `[[Page|label]]`: the language has no `|`.
    if text.contains('|') && !text.contains(['"', '(', '<', '>']) {
        return true;
    }
    let words: Vec<&str> = text.split([' ', '\t', '#', ':']).map(bare).filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| word.chars().all(|character| character.is_ascii_digit());
    let names = || {
        words.iter().flat_map(|word| word.split(['-', '/'])).filter(|word| !is_number(word) && !KEYWORDS.contains(word))
    };
    text.starts_with(char::is_alphanumeric)
        && words.first() != Some(&"use")
        && words.iter().all(|word| is_number(word) || word.split('/').all(is_plain_word))
        && names().next().is_some()
        && !names().any(knows)
}

/// A word of a title without the punctuation around it, as in `Dragon (monster)`.
fn bare(word: &str) -> &str {
    let word = word.trim_end_matches([',', '.', '?']);
    if word.contains('(') && !word.starts_with('(') { word } else { word.trim_matches(['(', ')']) }
}

/// Letters and digits, perhaps with a hyphen or an apostrophe, that are neither a number nor dice.
pub fn is_plain_word(word: &str) -> bool {
    let is_of_word = |character: char| {
        character.is_alphanumeric()
            || "_'-".contains(character)
            || unicode_normalization::char::is_combining_mark(character)
    };
    let is_dice = || highlight(word).iter().any(|(_, style)| *style == Style::Dice);
    let starts_as_dice = word.trim_start_matches(|first: char| first.is_ascii_digit()).strip_prefix(['d', 'D']);
    word.chars().all(is_of_word)
        && word.contains(char::is_alphabetic)
        && !word.ends_with('-')
        && !starts_as_dice.is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
        && !is_dice()
}
