//! Pasted text means what it looks like, and spans point into it as it was pasted.

use super::{check_rows, outline, parse, problems, shape};
use crate::source::{Piece, SourceId};
use crate::syntax::ast::{ExprKind, StatementKind, TitlePart};

#[test]
fn pasted_text_reads_as_its_plain_form() {
    let pairs = [
        ("2 × 3 · 4 ÷ 5 − 6 – 7 — 8", "2 * 3 * 4 / 5 - 6 - 7 - 8"),
        ("a ≤ b; a ≥ b; a ≠ b; d6≠3; d6!≠3", "a <= b; a >= b; a != b; d6 != 3; d6! != 3"),
        ("hit 3+→d6; 3+−1; 3+ × 4+", "hit 3+ -> d6; 3 + -1; 3+ * 4+"),
        ("d6³ + 2¹⁰ + x⁻¹ + (a)²+1", "d6^3 + 2^10 + x^-1 + (a)^2 + 1"),
        ("[1…6, <3: 0.3…>, <a: …>]", "[1..6, <3: 0.3 ...>, <a: ...>]"),
        ("<1: 1>≥1", "<1: 1> >= 1"),
        ("\u{feff}1\u{a0}+\u{2009}2\u{200b}3\t+\u{3000}40\u{202f}%", "1 + 23 + 40%"),
        ("a\r\nb\rc # d\re", "a; b; c; e"),
        ("&lt;1: 1&gt; &#62;= 1; 1 &#x3e;&#X3D; 2", "<1: 1> >= 1; 1 >= 2"),
        (
            "&lt;1: &frac12; &hellip;&gt;&nbsp;&minus; 1 &rarr; d6&sup2; &#62; 1 &rarr; 2",
            "<1: 0.5 ...> - 1 -> d6^2 > 1 -> 2",
        ),
        ("[“a”, „b“, &quot;c&quot;]", "[\"a\", \"b\", \"c\"]"),
        ("e\u{301}pe\u{301}e == \"e\u{301}\"", "épée == \"é\""),
        ("（１＋２）", "(1 + 2)"),
        ("1 # \"\n× 2", "1 * 2"),
    ];
    for (pasted, plain) in pairs {
        assert_eq!(shape(pasted), outline::statements(&parse(plain).unwrap()), "{pasted}");
    }
}

#[test]
fn between_quotes_only_entities_spaces_and_quote_marks_change() {
    let rows = [
        ("\"2 × ½ → x² … a\u{200d}b\"", "'2 × ½ → x² … a\u{200d}b'"),
        ("\"Ork’s\u{a0}axe &amp; &lt;3 &amp;lt; & &nope;\"", "'Ork's axe & <3 &lt; & &nope;'"),
        ("show \"× {2 × n²}\": 1", "(show ['× ' (2 * (^ n 2))]:1)"),
        ("2³4", "[\"missing-operator\"]"),
    ];
    check_rows(&rows, shape);
}

#[test]
fn spans_point_into_the_pasted_text() {
    let text = "\u{feff}show “é&amp;{n&nbsp;× 2}”: d6³ &minus; 1½";
    let StatementKind::Show { item, .. } = parse(text).unwrap().remove(0).kind else { panic!("not shown") };
    let Some([_, TitlePart::Value(inserted)]) = item.title.as_deref() else { panic!("no value in the title") };
    assert_eq!(&text[inserted.span.range()], "n&nbsp;× 2");
    let ExprKind::Arithmetic(power, others) = item.value.kind else { panic!("no sum") };
    assert_eq!([&text[power.span.range()], &text[others[0].1.span.range()]], ["d6³", "1½"]);

    let text = "“é”\r\n10 &rarr; hit 3+ ≥ 3";
    let problem = problems(text).remove(0);
    assert_eq!(&text[problem.span.range()], "hit 3+ ≥ 3");
    assert_eq!(problem.edits[0].replacement, "(10 &rarr; hit 3+)");
}

#[test]
fn pieces_leave_out_the_markup_between_them() {
    let text = "<p>let a = <b>d</b>6<br>a + 1</p>";
    let pieces =
        [Piece::Text(3..11), Piece::Text(14..15), Piece::Text(19..20), Piece::LineEnd(20..24), Piece::Text(24..29)];
    let statements = crate::syntax::parse(SourceId(7), text, &pieces).unwrap();
    assert_eq!(outline::statements(&statements), "(let a 1d6); (a + 1)");
    assert_eq!((statements[1].span.source, &text[statements[1].span.range()]), (SourceId(7), "a + 1"));
}
