//! Dice notation, and the notation that is refused because dice rollers disagree on it.

use unicode_ident::is_xid_continue;

use super::{Lexer, digits, length_of};
use crate::diagnostic::{Code, Problem};
use crate::syntax::ast::{Dice, Keep, Sides};
use crate::syntax::codes::{D66, DICE_SUFFIX, DICE_TIMES, DOUBLE_BANG, REROLL_SUFFIX};
use crate::syntax::token::Kind;

const KEEPS: &[(&str, Keep)] = &[
    ("kh", Keep::Highest),
    ("kl", Keep::Lowest),
    ("k", Keep::Highest),
    ("dh", Keep::DropHighest),
    ("dl", Keep::DropLowest),
];

/// Past this many bytes a suffix takes in no further `!`, so that a long run of them is read only once.
const LONGEST_SUFFIX: usize = 32;

/// The dice that `text` starts with, and the length of their notation.
pub fn read(text: &str) -> Option<(Dice, usize)> {
    let (count, rest) = number(text);
    let rest = rest.strip_prefix(['d', 'D'])?;
    let (sides, rest) = match number(rest) {
        (Some(sides), rest) => (Sides::Numbered(sides), rest),
        _ if rest.starts_with('%') => (Sides::Numbered(100), &rest[1..]),
        _ => (Sides::Fudge, rest.strip_prefix('F')?),
    };
    let explodes = starts_with_bang(rest);
    let (keep, rest) = keep(&rest[usize::from(explodes)..]);
    Some((Dice { count: count.unwrap_or(1), sides, explodes, keep }, text.len() - rest.len()))
}

fn number(text: &str) -> (Option<u64>, &str) {
    let (number, rest) = text.split_at(digits(text));
    ((!number.is_empty()).then(|| number.parse().unwrap_or(u64::MAX)), rest)
}

fn keep(text: &str) -> (Option<(Keep, u64)>, &str) {
    let Some((letters, keep)) = KEEPS.iter().find(|(letters, _)| text.starts_with(letters)) else {
        return (None, text);
    };
    let (count, rest) = number(&text[letters.len()..]);
    (Some((*keep, count.unwrap_or(1))), rest)
}

/// `d6!=3` is `d6 != 3`, but `d6!==3` explodes.
fn starts_with_bang(text: &str) -> bool {
    text.starts_with('!') && (!text.starts_with("!=") || text.starts_with("!=="))
}

/// The length of whatever clings to the end of dice notation, such as `r1`, `ro<2` or a second `!`.
fn suffix_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        length += length_of(&text[length..], is_xid_continue);
        let (suffix, rest) = text.split_at(length);
        let bound = rest.strip_prefix("<=").or_else(|| rest.strip_prefix('<')).filter(|after| digits(after) > 0);
        match bound {
            Some(after) if matches!(suffix, "r" | "ro") => length = text.len() - after.len(),
            _ if starts_with_bang(rest) && length < LONGEST_SUFFIX => length += 1,
            _ => return length,
        }
    }
}

/// An error's code and message, and each reading's label and text.
type Refusal = (&'static Code, String, Vec<(&'static str, String)>);

impl Lexer<'_, '_> {
    pub(super) fn dice(&mut self) -> Option<(Kind, usize)> {
        let rest = self.rest();
        let Some((dice, length)) = read(rest) else { return self.small_fudge() };
        let (notation, after) = rest.split_at(length);
        let suffix = &after[..suffix_length(after)];
        let refusal = if suffix.is_empty() {
            (dice.sides == Sides::Numbered(66)).then(|| d66(dice))
        } else {
            let known = double_bang(notation, suffix, dice).or_else(|| reroll(notation, suffix, dice));
            let known = known.or_else(|| times(notation, suffix));
            // Such a word as `d20_bonus` is a name.
            if known.is_none() && digits(rest) == 0 && length_of(rest, is_xid_continue) > length {
                return None;
            }
            Some(known.unwrap_or_else(|| unknown_suffix(notation, suffix)))
        };
        Some(self.accept(length + suffix.len(), refusal))
    }

    fn small_fudge(&mut self) -> Option<(Kind, usize)> {
        let (count, rest) = self.rest().split_at(digits(self.rest()));
        let is_fudge = !count.is_empty() && matches!(&rest[..length_of(rest, is_xid_continue)], "df" | "Df");
        let refusal = || (DICE_SUFFIX, "Fudge dice take a capital `F`".into(), vec![("", format!("{count}dF"))]);
        is_fudge.then(|| self.accept(count.len() + "df".len(), Some(refusal())))
    }

    fn accept(&mut self, length: usize, refusal: Option<Refusal>) -> (Kind, usize) {
        if let Some((code, message, readings)) = refusal {
            let span = self.span(length);
            let offer = |problem: Problem, (label, text)| problem.offer(label, span, text);
            self.problems.add(readings.into_iter().fold(Problem::new(code, span, message), offer));
        }
        (Kind::Dice, length)
    }
}

/// `pool` with the keep or drop of a notation applied to it.
fn kept(pool: String, keep: Option<(Keep, u64)>) -> String {
    let Some((keep, count)) = keep else { return pool };
    let function = match keep {
        Keep::Highest => "highest",
        Keep::Lowest => "lowest",
        Keep::DropHighest => "drop_highest",
        Keep::DropLowest => "drop_lowest",
    };
    format!("{function}({pool}, {count})")
}

/// `count` of the die that `notation` stands for, where the count is no written number.
pub fn pooled(count: &str, notation: &str) -> String {
    let keep = read(notation).and_then(|(dice, _)| dice.keep);
    kept(format!("pool({count}, {})", &notation[..unkept_length(notation)]), keep)
}

fn d66(dice: Dice) -> Refusal {
    let pool = |die: &str| {
        let die = if dice.explodes { format!("explode({die})") } else { die.to_owned() };
        kept(if dice.count == 1 { die } else { format!("pool({}, {die})", dice.count) }, dice.keep)
    };
    let readings = vec![("two d6 as tens and units", pool("(10 * d6 + d6)")), ("a die with 66 sides", pool("d(66)"))];
    (D66, "`d66` means different things in different games".into(), readings)
}

fn double_bang(notation: &str, suffix: &str, dice: Dice) -> Option<Refusal> {
    let rest = suffix.strip_prefix('!').filter(|_| notation.ends_with('!'))?.trim_start_matches('!');
    let mut readings = vec![("each die adds its extra rolls to itself", format!("{notation}{rest}"))];
    if let (Sides::Numbered(top), "") = (dice.sides, rest) {
        let counted = format!("count({}, {top}, again: {top})", notation.trim_end_matches('!'));
        readings.push(("count top faces, each of which adds a die", counted));
    }
    Some((DOUBLE_BANG, "dice rollers disagree on what `!!` means".into(), readings))
}

fn reroll(notation: &str, suffix: &str, dice: Dice) -> Option<Refusal> {
    let rest = suffix.strip_prefix("ro").or_else(|| suffix.strip_prefix(['r', 'R']))?;
    let (face, after) = number(rest.trim_start_matches(['<', '=']));
    let (face, (later_keep, after)) = (face?, keep(after));
    if !after.is_empty() {
        return None;
    }
    // Dice are rerolled first and kept afterwards, whichever is written first.
    let plain = &notation[..unkept_length(notation)];
    let keep = dice.keep.or(later_keep);
    let faces = if rest.starts_with('<') { format!("..{face}") } else { face.to_string() };
    let mut readings = vec![("reroll once", kept(format!("reroll({plain}, {faces})"), keep))];
    if rest.starts_with('<') && !rest.starts_with("<=") && face > 1 {
        readings.push(("reroll once, only below that face", kept(format!("reroll({plain}, ..{})", face - 1), keep)));
    }
    let others = if rest.starts_with('<') || face == 1 {
        format!("{}..", face.saturating_add(1))
    } else {
        format!("fn(face) = face != {face}")
    };
    readings.push(("reroll until it is something else", kept(format!("where({plain}, {others})"), keep)));
    Some((REROLL_SUFFIX, format!("dice rollers disagree on how often `{suffix}` rerolls"), readings))
}

/// The length of a notation without its keep or drop.
fn unkept_length(notation: &str) -> usize {
    let letters = digits(notation) + 1;
    notation[letters..].find(['k', 'd']).map_or(notation.len(), |at| letters + at)
}

fn times(notation: &str, suffix: &str) -> Option<Refusal> {
    let factor =
        suffix.strip_prefix(['x', 'X']).filter(|factor| !factor.is_empty() && digits(factor) == factor.len())?;
    let readings = vec![
        ("one roll, multiplied", format!("{notation} * {factor}")),
        ("that many rolls, added up", format!("{notation}^{factor}")),
    ];
    Some((DICE_TIMES, format!("dice rollers disagree on what `{suffix}` means"), readings))
}

fn unknown_suffix(notation: &str, suffix: &str) -> Refusal {
    let (plain, kept) = notation.split_at(unkept_length(notation));
    let lower = suffix.to_lowercase();
    let guesses = [
        format!("{notation}{lower}"),
        format!("{plain}!{kept}{}", lower.replace('!', "")),
        format!("{notation}{}", lower.replacen('d', "dl", 1)),
        format!("{notation}k{}", lower.replacen('b', "h", 1).replacen('w', "l", 1)),
    ];
    let is_whole_notation = |guess: &String| read(guess).is_some_and(|(_, length)| length == guess.len());
    let reading = guesses.into_iter().find(is_whole_notation).map(|guess| ("", guess));
    let message = "dice may end in `!` and then one of `kh`, `kl`, `dh` and `dl`, but not in this";
    (DICE_SUFFIX, message.into(), reading.into_iter().collect())
}
