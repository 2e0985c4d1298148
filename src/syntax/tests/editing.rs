//! What the REPL asks about text that is still being typed.

use super::check_rows;
use crate::syntax::{highlight, needs_more};

#[test]
fn open_input_needs_more() {
    let open = [
        "P(d6",
        "[1,",
        "{ roll x = d6",
        "chart A <\n1 -> 2\n",
        "<1: 1/2",
        "2d6 +",
        "10 -> # then",
        "let a =",
        "a >",
        "a and\n\n",
        "compare a,",
        "show \"a\":",
        "if a",
        "if a then b",
        "if a then b else if c then e",
        "10 →",
    ];
    let complete_or_hopeless = [
        "",
        "# (",
        "3+",
        "hit 3+",
        "5..",
        "<1: 1>",
        "a < b",
        "\"(\"",
        "if a then b else c",
        "[a for a in b if c]",
        "d6)",
        "(1] +",
        "(\"a",
        "1 $ (",
        "let a",
    ];
    assert_eq!(open.into_iter().filter(|text| !needs_more(text)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(complete_or_hopeless.into_iter().filter(|text| needs_more(text)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_part_has_its_style() {
    let rows = [
        (
            "let a = 2d6 → hit 3+ # note",
            "let:Keyword a:Name =:Operator 2d6:Dice →:Operator hit:Name 3+:Target # note:Comment",
        ),
        ("<a: 40 %> < (x²", "<:Bracket a:Name ::Operator 40 %:Number >:Bracket <:Operator (:Bracket x:Name ²:Operator"),
        ("sample 5 of of $ \"ab", "sample:Keyword 5:Number of:Keyword of:Name $:Invalid \"ab:Quoted"),
        ("a &gt; 1)", "a:Name &gt;:Operator 1:Number ):Invalid"),
    ];
    check_rows(&rows, |text| {
        highlight(text)
            .into_iter()
            .map(|(range, style)| format!("{}:{style:?}", &text[range]))
            .collect::<Vec<_>>()
            .join(" ")
    });
}
