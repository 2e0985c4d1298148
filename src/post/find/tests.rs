use super::*;

fn code(text: &str, pieces: &[Piece]) -> String {
    let part = |piece: &Piece| match piece {
        Piece::Text(range) => &text[range.clone()],
        Piece::LineEnd(_) => "\n",
    };
    pieces.iter().map(part).collect()
}

fn blocks(text: &str, markup: Markup) -> Vec<String> {
    find(text, markup).blocks.iter().map(|block| code(text, &block.pieces).trim().to_owned()).collect()
}

/// Each inline snippet's expression, then `|` and its result if it has one.
fn inlines(text: &str, markup: Markup) -> Vec<String> {
    let in_prose = |(prose, setting)| inline::find(text, prose, setting).0;
    let shown = |inline: inline::Inline| {
        code(text, &inline.pieces) + &inline.result.map(|result| format!("|{}", &text[result])).unwrap_or_default()
    };
    find(text, markup).prose.into_iter().flat_map(in_prose).map(shown).collect()
}

#[test]
fn bbcode_snippets_are_found_however_their_tags_are_written() {
    let text = "[dice]d2[/dice] [DICE]d3[/Dice] [code=dice]d4[/code] [CODE=“dice”]d6[/CODE] [code lang=dice]d8[/code]";
    assert_eq!(blocks(text, Markup::Bbcode), ["d2", "d3", "d4", "d6", "d8"]);
}

#[test]
fn other_bbcode_is_left_alone() {
    let text = "[code][dice]d2[/dice] [[d3]][/code] [noparse][[d4]][/noparse] [dice=2]6[/dice] \
                [code][code=dice]d6[/code][/code] [[b]bold[/b]] [[url=x]1[/url]]";
    let found = find(text, Markup::Bbcode);
    assert!(found.blocks.is_empty() && found.unclosed.is_empty());
    assert_eq!(inlines(text, Markup::Bbcode), [""; 0]);
}

#[test]
fn a_tag_in_a_title_or_comment_starts_no_snippet() {
    let text = "[dice]show \"[/dice][dice]\": d2[/dice] [dice]d3 # 6\" [dice][/dice] 12\"";
    assert_eq!(blocks(text, Markup::Bbcode), ["show \"[/dice][dice]\": d2", "d3 # 6\" [dice]"]);
}

#[test]
fn an_unclosed_snippet_does_not_swallow_the_next() {
    let html = "<code class=language-dice>d2 <code class='language-dice'>d3</code>";
    for (text, markup) in [
        ("[dice]d2 and [dice]d3[/dice]", Markup::Bbcode),
        (html, Markup::Html),
        ("> ```dice\n> d2\n\n```dice\nd3\n```", Markup::Markdown),
    ] {
        assert_eq!((blocks(text, markup), find(text, markup).unclosed.len()), (vec!["d3".to_owned()], 1), "{text}");
    }
}

#[test]
fn fences_are_found_in_quotes_and_lists_and_nowhere_else() {
    let text = "> - ```dice\n>   d2 +\n>   d3\n>   ```\n\n~~~ Dice\nd4\n~~~\n\n````md\n```dice\nd6\n```\n````\n\n    ```dice\n    d8\n    ```\n";
    assert_eq!(blocks(text, Markup::Markdown), ["d2 +\nd3", "d4"]);
    assert_eq!(find(text, Markup::Markdown).blocks[0].margin, ">   ");
}

#[test]
fn fences_are_found_in_a_copied_post() {
    for text in [
        "\u{feff}```dice\rd2\r```\r",
        "&gt;&nbsp;```dice\n&gt; d2\n&gt; ```",
        "- a\n\u{a0}\u{a0}```dice\u{a0}\n  d2\n  ```\u{a0}\n",
    ] {
        assert_eq!(blocks(text, Markup::Markdown), ["d2"], "{text:?}");
    }
}

#[test]
fn html_snippets_lose_their_decoration_and_keep_their_charts() {
    let text = "<pre><code class=\"hljs language-dice\"><span class=k>let</span> a = <b: 1/2, i: ...><br/>a</code></pre>\
                <!-- <code class=language-dice>d2</code> --><code class=language-dicey>d3</code>";
    assert_eq!(blocks(text, Markup::Html), ["let a = <b: 1/2, i: ...>\na"]);
}

#[test]
fn inline_snippets_stand_only_in_prose() {
    let html = "<p title='a > [[d2]]'>[[d3]]<script>x[[d4]]<b</script><pre>[[d6]]</pre><!-- [[d8]] --></p>";
    assert_eq!(inlines(html, Markup::Html), ["d3"]);
    let markdown =
        "[[d2]] `[[d3]]` `a[[2*d4]]` \\[[d6]] [[1]](http://a) <code>[[d8]]</code>\n\n```\n[[d10]]\n```\n`[[2*d12]]`";
    assert_eq!(inlines(markdown, Markup::Markdown), ["d2", "2*d12"]);
    assert_eq!(inlines("if a <b, or <!-- so\n\n[[d6 > 3]]", Markup::Markdown), ["d6 > 3"]);
}

#[test]
fn an_inline_snippet_is_split_from_its_result_and_from_nothing_else() {
    for (written, expected) in [
        ("[[P(2d6 >= 9) = 27.78%]]", "P(2d6 >= 9)|27.78%"),
        ("[[ d6 == 6 ]]", "d6 == 6"),
        ("[[d6 &gt;= 6&nbsp;=\u{a0}&lt;0.01%]]", "d6 &gt;= 6|&lt;0.01%"),
        ("[[sum([[1, 2][1]])]]", "sum([[1, 2][1]])"),
        ("[[xs[1]]]", "xs[1]"),
        ("[[x == \"a]] = 3\" = ?]]", "x == \"a]] = 3\"|?"),
        ("[[let x = 3]]", "let x = 3"),
        ("[[let x = 3; x = 3]]", "let x = 3; x|3"),
        ("[[d6 -> fn(x) = 2 = 2]]", "d6 -> fn(x) = 2|2"),
        ("[[damage = 2d6 + 3]]", "damage = 2d6 + 3"),
        ("[[damage = 2d6]]", "damage = 2d6"),
        ("[[sorted(xs) = [6, 5]]]", "sorted(xs)|[6, 5]"),
        ("[[2\\*d6 = ~7]]", "2*d6|~7"),
    ] {
        assert_eq!(inlines(written, Markup::Markdown), [expected]);
    }
    assert_eq!(inlines("[[1, 2], [3, 4]] [[]] [[ ]]", Markup::Markdown), [""; 0]);
}

#[test]
fn the_markup_is_told_from_the_content() {
    for (text, markup) in [
        ("[[d6]]", Markup::Markdown),
        ("[b]So[/b] [[d6]]", Markup::Bbcode),
        ("<p>[[d6]]</p>", Markup::Html),
        ("[dice]d6", Markup::Bbcode),
        ("Write `[dice]d6[/dice]`, or [[d6]]", Markup::Markdown),
        ("[code]\n```dice\nd6\n```\n[/code]\n[dice]d6[/dice]", Markup::Bbcode),
        ("<div>\n\n    <pre><code class=language-dice>d6</code></pre>\n</div>", Markup::Html),
        ("Hello\n\n    [dice]d6[/dice]", Markup::Bbcode),
    ] {
        assert_eq!(Markup::from_content(text), markup, "{text}");
    }
}
