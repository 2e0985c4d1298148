//! Mangled posts never panic, never lose the author's words, and settle after one run.

use std::sync::Arc;

use super::*;
use crate::session::Session;
use crate::source::Source;

const ROUNDS: usize = 300;
/// Stands for what the author wrote. No snippet shows it, so each copy must come through once.
const WORDS: &str = "Zyx";

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "[dice]", "[/dice]", "[dice]d2[/dice]", "[code]", "[/code]", "[code=dice]", "[quote]", "[/quote]", "[b]", "[/b]",
    "```", "\n```dice\n", "\n```\n", "\n```dice\nd2\n```\n", "\n> ```dice\n> d2\n> ```\n", "\n- ```dice\n  d3\n  ```\n", "~~~", "`",
    "<pre>", "</pre>", "<code class=\"language-dice\">", "</code>", "<pre><code class=language-dice>d2</code></pre>",
    "<br>", "<!--", "-->", "<blockquote>", "</blockquote>", "<", ">", "&gt;", "&nbsp;", "&", "\u{a0}", "\u{feff}", "é", "“",
    "[[", "]]", "[", "]", "[[d2]]", "[[2*d2]]", "[[d2 = 9]]", "[[nope + 1 = 9]]", "[[\"a*b <i>]]\"]]", " = ", "\"", "\\", "#",
    "d2", "let x = d2", "x", "*", "_", "(", ")", "\n", "\n\n", "\r\n", "\r", "\t", " ", "    ", "\n> ", "\n- ",
];

fn filled(text: &str, markup: Markup, has_tables: bool, is_check: bool) -> Filled {
    let request = Request { markup, has_tables, is_check, options: Options::default(), limits: Limits::default() };
    fill(&Arc::new(Source::new("post", text)), request, &mut Session::new()).unwrap()
}

fn scraps(random: &mut fastrand::Rng, most: usize) -> String {
    (0..random.usize(1..=most)).map(|_| SCRAPS[random.usize(..SCRAPS.len())]).collect()
}

fn assert_settles(text: &str, markup: Markup, has_tables: bool) -> String {
    let once = filled(text, markup, has_tables, false).text;
    assert_eq!(filled(&once, markup, has_tables, false).text, once, "{markup:?} {text:?}");
    let diagnostics = filled(&once, markup, has_tables, true).diagnostics;
    assert!(diagnostics.iter().all(|found| found.code != codes::STALE_RESULT.name), "{markup:?} {text:?}");
    once
}

#[test]
fn any_heap_of_markup_settles_and_keeps_what_was_there() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..ROUNDS {
        let text = format!("{WORDS}\n\n{}\n\n", scraps(&mut random, 12));
        let once = assert_settles(&text, Markup::ALL[round % 3], random.bool());
        // Only an old inline result may go.
        let mut after = once.chars();
        assert!(
            text.replace('9', "").chars().all(|kept| after.any(|character| character == kept)),
            "{text:?} became {once:?}"
        );
    }
}

#[test]
fn a_filled_post_that_is_damaged_settles_again() {
    let posts = [
        format!("> ```dice\n> d2\n> ```\n\n{WORDS} [[2*d2]]\n\n```dice\nd3\n```\n```\n{WORDS}\n```\n"),
        format!("[dice]d2[/dice] {WORDS} [[d2]]\n[code=dice]d3[/code]\n[code]{WORDS}[/code]"),
        format!("<pre><code class=language-dice>d2</code></pre><pre>{WORDS}</pre><p>{WORDS} [[d2]]</p>"),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..ROUNDS {
        let markup = Markup::ALL[round % 3];
        let mut text = assert_settles(&posts[round % 3], markup, random.bool());
        assert_eq!(text.matches(WORDS).count(), 2);
        let start = random.usize(..text.len());
        let end = text.len().min(start + random.usize(..8));
        text.replace_range(start..end, &scraps(&mut random, 2));
        assert_settles(&text, markup, random.bool());
    }
}
