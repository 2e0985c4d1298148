//! Every mistake in a script is reported once, and no input can make the parser panic.

use fastrand::Rng;

use super::{cases, check_rows, problems};
use crate::syntax::token::{KEYWORDS, SIGNS};
use crate::syntax::{highlight, needs_more};

/// Each error's line and code.
fn errors(text: &str) -> String {
    let line = |start: u32| text[..start as usize].matches('\n').count() + 1;
    let errors =
        problems(text).into_iter().map(|problem| format!("{}:{}", line(problem.span.start), problem.code.name));
    errors.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_mistake_is_reported_once() {
    let rows = [
        ("1 +* 2; d66\nlet a = 1\nP(a = 1)\nhit 1/a", "1:missing-value 1:d66 3:single-equals 4:slash-after-step"),
        ("f(1 +, 2 3, (4 5))", "1:missing-value 1:missing-operator 1:missing-operator"),
        (
            "{\n  let a = *\n  roll b d6\n  a +* b\n}\n)",
            "2:missing-value 3:missing-part 4:missing-value 6:stray-bracket",
        ),
        ("chart <\n  1 -> 2 d6\n  2 -> 3\n  9-0 -> 4\n>", "2:count-before-dice 4:downward-key"),
        ("<\n  a: 1 +* 2\n  b\n  c: ...\n>", "2:missing-value 3:missing-part"),
        ("let a = (1 + 2\nlet b = [3\nb x 2", "1:unclosed-bracket 2:unclosed-bracket 3:x-for-times"),
        ("f(1,\n  2\n  - 3\nd6 = 1", "1:unclosed-bracket 4:single-equals"),
        ("let a = 1 +\nlet b = 2 $ 3", "1:missing-value 2:unknown-character"),
        ("let a =\nshow 1", "1:missing-value"),
        ("P(\"a == b)\n1 < 2 < 3", "1:unclosed-quote 2:chained-comparison"),
        ("let roll = d20\nroll + 1\nP(roll > 3)\n1 1", "1:reserved-word 4:missing-operator"),
        ("for n in 1..3 {\n  roll x = d6\n  x\n  x x\n}", "2:outside-block 4:call-without-brackets"),
        ("compare \"{1 +}\": 1, \"{2 2}\": 2", "1:missing-value 1:missing-operator"),
        ("(1 +", "1:unclosed-bracket"),
        ("fn f(", "1:unclosed-bracket"),
        ("chart <\n  1 -> if a > 1 then 2 else 3\n  2 -> 0\n>", "2:needs-brackets"),
    ];
    check_rows(&rows, errors);
}

fn mangled(text: &str, random: &mut Rng) -> String {
    const ODD: &str =
        "\n \" ' # ! % x d d6 3 3+ 0,5 ² … ≥ ½ &lt; &#0; &# \u{200b} \r W0 of rounds output named { \\ /* _ é";
    let words: Vec<_> =
        SIGNS.iter().map(|(sign, _)| *sign).chain(KEYWORDS.iter().copied()).chain(ODD.split(' ')).collect();
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..5) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + [0, 0, 1, 4, 400][random.usize(..5)]);
        let (word, space) = (words[random.usize(..words.len())], [" ", ""][random.usize(..2)]);
        match random.usize(..6) {
            0 => text.replace_range(..start, ""),
            1 => text.replace_range(start..end, ""),
            _ => text.replace_range(start..end, &format!("{space}{word}{space}")),
        }
    }
    text
}

#[test]
fn mangled_scripts_get_errors_that_point_into_them() {
    let mistakes = super::errors::rows().map(|(text, _)| text.replace('⏎', "\n"));
    let scripts: Vec<_> = cases::scripts().map(|(script, _)| script).chain(mistakes).collect();
    let mut random = Rng::with_seed(3);
    for script in scripts.iter().cycle().take(6_000) {
        let text = mangled(script, &mut random);
        let outcome = std::panic::catch_unwind(|| (super::parse(&text), highlight(&text), needs_more(&text)));
        let (parsed, styles, _) = outcome.unwrap_or_else(|_| panic!("{text:?}"));
        for problem in parsed.err().unwrap_or_default() {
            assert!(text.get(problem.span.range()).is_some_and(|part| !part.is_empty()), "{text:?} {problem:?}");
            assert!(problem.edits.iter().all(|edit| text.get(edit.span.range()).is_some()), "{text:?} {problem:?}");
        }
        assert!(styles.iter().all(|(range, _)| text.get(range.clone()).is_some()), "{text:?}");
        assert!(styles.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start), "{text:?}");
    }
}
