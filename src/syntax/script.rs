//! Finds one's way around a script's tokens, for errors that quote and correct the user's own text.

use super::clean::Cleaned;
use super::token::{Kind, Token};
use crate::source::Span;

/// How many tokens a search passes at most, so that explaining an error takes constant time.
const REACH: usize = 1_000;

/// Tokens whose brackets are balanced, ending in `End`.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub cleaned: &'a Cleaned<'a>,
    pub tokens: &'a [Token<'a>],
}

impl<'a> Script<'a> {
    /// Any index outside the script gives `End`.
    pub fn token(&self, index: usize) -> &'a Token<'a> {
        &self.tokens[index.min(self.tokens.len() - 1)]
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.token(index).kind
    }

    /// The kind of the token before, which is a line end at the start of the script.
    pub fn kind_before(&self, index: usize) -> Kind {
        index.checked_sub(1).map_or(Kind::LineEnd, |before| self.kind(before))
    }

    /// From the start of one token to the end of another.
    pub fn span(&self, first: usize, last: usize) -> Span {
        self.token(first).span.to(self.token(last).span)
    }

    /// The user's own text.
    pub fn written(&self, span: Span) -> &'a str {
        self.between(span.start, span.end)
    }

    pub fn between(&self, start: u32, end: u32) -> &'a str {
        self.cleaned.original.get(start as usize..end as usize).unwrap_or_default()
    }

    pub fn text(&self, first: usize, last: usize) -> &'a str {
        self.written(self.span(first, last))
    }

    /// The text between a bracket and its partner.
    pub fn inside(&self, opener: usize) -> &'a str {
        self.between(self.token(opener).span.end, self.token(self.partner(opener)).span.start)
    }

    /// The text of `whole` with some parts of it, given in order, replaced.
    pub fn rewritten(&self, whole: Span, changes: impl IntoIterator<Item = (Span, impl AsRef<str>)>) -> String {
        let (mut text, mut done) = (String::new(), whole.start);
        for (part, replacement) in changes {
            text += self.between(done, part.start);
            text += replacement.as_ref();
            done = part.end;
        }
        text + self.between(done, whole.end)
    }

    /// The space between a token and the one before it.
    pub fn gap_before(&self, index: usize) -> Span {
        let span = self.token(index).span;
        Span { start: self.token(index.saturating_sub(1)).span.end.min(span.start), end: span.start, ..span }
    }

    /// The index of the first token that starts at or after a byte.
    pub fn index_from(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.span.start < offset)
    }

    /// The other bracket of a pair. Any other token is its own partner.
    pub fn partner(&self, index: usize) -> usize {
        let token = self.token(index);
        let is_bracket = token.kind.opens() || (token.kind.closes() && token.kind != Kind::End);
        if is_bracket { token.partner as usize } else { index }
    }

    /// The tokens from `index` to the end of its brackets, passing over inner brackets.
    pub fn onwards(self, index: usize) -> impl Iterator<Item = usize> {
        let step = move |&at: &usize| (!self.kind(at).closes()).then(|| self.partner(at) + 1);
        std::iter::successors(Some(index), step).take(REACH)
    }

    /// The last token before the first one from `index` on that `stops`, or that ends the line or bracket.
    pub fn last_before(&self, index: usize, stops: impl Fn(Kind) -> bool) -> usize {
        let end = self.onwards(index).find(|&at| self.kind(at).ends_line() || stops(self.kind(at)));
        end.unwrap_or(index).saturating_sub(1)
    }

    /// The first token after the last one before `index` that `stops`, or that starts the line or bracket.
    pub fn first_after(&self, index: usize, stops: impl Fn(Kind) -> bool) -> usize {
        let step = |&at: &usize| {
            let before = self.kind_before(at);
            let is_first = before.opens() || matches!(before, Kind::LineEnd | Kind::Semicolon) || stops(before);
            (!is_first).then(|| self.partner(at - 1))
        };
        std::iter::successors(Some(index), step).take(REACH).last().unwrap_or(index)
    }

    pub fn line_start(&self, index: usize) -> usize {
        self.first_after(index, |_| false)
    }

    pub fn line_end(&self, index: usize) -> usize {
        self.last_before(index, |_| false)
    }

    /// The last token of the operand that starts at `first`, with its calls, indexes and fields.
    pub fn operand_end(&self, first: usize) -> usize {
        let step = |&last: &usize| match (self.kind(last + 1), self.kind(last + 2)) {
            (Kind::OpenRound | Kind::OpenSquare, _) => Some(self.partner(last + 1)),
            (Kind::Dot, Kind::Name) => Some(last + 2),
            _ => None,
        };
        std::iter::successors(Some(self.partner(first)), step).take(REACH).last().unwrap_or(first)
    }

    /// As `operand_end`, but with the rest of a fraction.
    pub fn fraction_end(&self, first: usize) -> usize {
        let last = self.operand_end(first);
        let goes_on = self.kind(last + 1) == Kind::Slash && self.kind(last + 2).starts_operand();
        if goes_on { self.operand_end(last + 2) } else { last }
    }

    /// The first token of the operand that ends at `last`.
    pub fn operand_start(&self, last: usize) -> usize {
        let step = |&first: &usize| match (self.kind_before(first), self.kind(first)) {
            (Kind::Name | Kind::CloseRound | Kind::CloseSquare, Kind::OpenRound | Kind::OpenSquare) => {
                Some(self.partner(first - 1))
            }
            (Kind::Dot, Kind::Name) if first >= 2 => Some(self.partner(first - 2)),
            _ => None,
        };
        std::iter::successors(Some(self.partner(last)), step).take(REACH).last().unwrap_or(last)
    }
}

pub fn start_of(span: Span) -> Span {
    Span { end: span.start, ..span }
}

pub fn end_of(span: Span) -> Span {
    Span { start: span.end, ..span }
}
