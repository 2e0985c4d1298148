//! Deep input is refused, long input is not, and neither can overflow the stack.

use super::{codes, parse};
use crate::budget::MAX_NESTING;
use crate::syntax::lexer::numbers::MAX_DIGITS;
use crate::syntax::problems::MAX_ERRORS;

/// What goes before and after a value to put it one level deeper.
const LEVELS: &[(&str, &str)] = &[
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("f(", ")"),
    ("x[", "]"),
    ("<", ": 1>"),
    ("chart < 1 -> ", " >"),
    ("{ let a = ", "; a }"),
    ("for n in x { ", " }"),
    ("- ", ""),
    ("not ", ""),
    ("2^", ""),
    ("if a then ", " else 0"),
    ("if ", " then 1 else 0"),
    ("fn() = ", ""),
    ("loop a = ", " until b { a }"),
    ("", "[1]"),
    ("", ".a"),
    ("-(", ")"),
    ("(a -> b or c and 1..1 + 2 * 3/4^f(", ") == 1 -> 2)"),
];

fn nested((before, after): (&str, &str), depth: usize) -> String {
    let brackets = before.matches('(').count().max(1);
    format!("{}x{}", before.repeat(depth.div_ceil(brackets)), after.repeat(depth.div_ceil(brackets)))
}

#[test]
fn nesting_is_allowed_up_to_the_limit_and_no_further() {
    for &level in LEVELS {
        assert_eq!(codes(&nested(level, MAX_NESTING)), [""; 0], "{level:?}");
        assert_eq!(codes(&nested(level, MAX_NESTING + 1)), ["too-nested"], "{level:?}");
        assert_eq!(codes(&nested(level, 5_000)), ["too-nested"], "{level:?}");
    }
}

#[test]
fn nesting_is_found_in_titles_and_patterns_and_across_brackets() {
    let too_deep = nested(("(", ")"), MAX_NESTING + 1);
    assert_eq!(codes(&format!("show \"{{{too_deep}}}\": 1")), ["too-nested"]);
    assert_eq!(codes(&format!("let {too_deep} = 1")), ["too-nested"]);
    assert_eq!(codes(&nested(("(", &format!("){}", "[1]".repeat(100))), 100)), ["too-nested"]);
    assert_eq!(codes(&nested((&format!("{}(", "- ".repeat(100)), ")"), 100)), ["too-nested"]);
}

/// Going back on any choice would take 2^100 steps on these.
#[test]
fn an_error_deep_inside_is_not_parsed_again() {
    for before in ["1 + if a then b else ", "c + if ", "2 * 1/2^", "fn(a: 1) = 1 .. 2 < ", "loop a = 1 until "] {
        assert_eq!(codes(&format!("{} :", before.repeat(100))).len(), 1, "{before}");
    }
    for level in LEVELS.iter().filter(|(before, _)| !before.is_empty()) {
        assert_eq!(
            codes(&nested(*level, 100).replacen(&format!("x{}", level.1), &format!("x${}", level.1), 1)).len(),
            1,
            "{level:?}"
        );
    }
}

#[test]
fn long_input_is_flat() {
    let runs = [
        ("", "d6 + ", "1"),
        ("", "1/2 * ", "1"),
        ("", "a and ", "b"),
        ("", "hit 3+ -> ", "1"),
        ("", "let a = f(1)[2]\n", ""),
        ("", "if a then 1 else ", "0"),
        ("chart <", "1-2 -> a: 1/2 ...\n", ">"),
        ("<", "1: 0, ", "...>"),
        ("{", "roll a = -d6\n", "a }"),
    ];
    for (start, part, end) in runs {
        assert!(parse(&format!("{start}{}{end}", part.repeat(5_000))).is_ok(), "{part}");
    }
}

#[test]
fn a_number_may_be_long_but_not_endless() {
    assert!(parse(&"7".repeat(MAX_DIGITS)).is_ok());
    assert_eq!(codes(&format!("1 + 0.{}", "7".repeat(1_000_000))), ["number-too-long"]);
}

#[test]
fn errors_stop_being_listed_and_say_so() {
    assert_eq!(codes(&"1 1\n".repeat(MAX_ERRORS)), ["missing-operator"; MAX_ERRORS]);
    let many = codes(&format!("1 1\n{}", "$\n".repeat(5 * MAX_ERRORS)));
    assert_eq!((many.len(), many[0], many[MAX_ERRORS]), (MAX_ERRORS + 1, "missing-operator", "too-many-errors"));
}
