//! Block snippets and the results after them.

use super::*;

#[test]
fn results_follow_the_snippet_in_a_narrow_ascii_block() {
    for (name, snippet) in in_each_markup("3 -> hit 4+ -> wound 2+") {
        let filled = fill(name, &format!("Before\n\n{snippet}\n\nAfter"), &[]);
        let results =
            filled.strip_prefix(&format!("Before\n\n{snippet}\n")).unwrap().strip_suffix("\n\nAfter").unwrap();
        assert!(results.contains("42.53%") && results.is_ascii(), "{results}");
        assert!(name == "post.html" || results.lines().all(|line| line.len() <= 40), "{results}");
        let page = rendered(name, &filled);
        let in_last_code_box = page.rsplit("<pre").next().unwrap().split("</pre>").next().unwrap();
        assert!(in_last_code_box.contains("Oddsmith results") && in_last_code_box.contains("42.53%"), "{page}");
    }
}

#[test]
fn a_changed_snippet_gets_new_results_in_either_form() {
    for (name, snippet) in in_each_markup("d4") {
        let changed = snippet.replace("d4", "d5");
        for (before, now) in
            [(&[][..], &["--tables"][..]), (&["--tables"], &[]), (&[], &[]), (&["--tables"], &["--tables"])]
        {
            let stale = fill(name, &format!("{snippet}\n\nAfter"), before).replacen(&snippet, &changed, 1);
            let check = run(name, &stale, &["--check"]);
            assert_eq!((check.status, check.text()), (1, ""));
            assert!(check.errors.contains("stale-result"));
            assert_eq!(fill(name, &stale, now), fill(name, &format!("{changed}\n\nAfter"), now));
        }
        assert_eq!(run(name, &snippet, &["--check"]).status, 1);
    }
}

#[test]
fn the_authors_own_code_and_quotes_after_a_snippet_stay() {
    let own = [
        ["[code]\nResults\n1 50%\n[/code]", "[quote][b]Results[/b][/quote]"],
        ["```text\nResults\n1 50%\n```", "> **Results**"],
        ["<pre><code>Results\n1 50%</code></pre>", "<blockquote><b>Results</b></blockquote>"],
    ];
    for ((name, snippet), own) in in_each_markup("d2").iter().zip(own) {
        for (own, options) in own.iter().flat_map(|own| [(own, &[][..]), (own, &["--tables"])]) {
            assert!(fill(name, &format!("{snippet}\n{own}"), options).ends_with(&format!("\n{own}")));
        }
    }
}

#[test]
fn results_stay_inside_the_quote_or_list_item_of_their_snippet() {
    let post = "> 1. First\n>    ```dice\n>    d2 +\n>    d2\n>    ```\n>    Still first\n> 2. Second\n";
    for options in [&[][..], &["--tables"]] {
        let page = rendered("post.md", &fill("post.md", post, options));
        let first_item = page.split("</li>").next().unwrap();
        assert!(first_item.contains("25.00%") && first_item.contains("Still first"), "{page}");
        assert_eq!((page.matches("<ol").count(), page.contains("<table>")), (1, !options.is_empty()), "{page}");
        assert!(!page.split("</table>").next().unwrap().contains("Still first") || options.is_empty());
    }
}

#[test]
fn results_repeat_an_expression_without_the_markup_around_it() {
    let quoted = fill("post.md", "> ```dice\n> d2 +\n> d3 >= 4\n> d4\n> ```", &[]);
    let highlighted = fill("post.html", "<code class=language-dice>d2 +<br><span>d3</span> &gt;= 4<br>d4</code>", &[]);
    assert!(quoted.contains("d2 + d3 >= 4"), "{quoted}");
    assert!(highlighted.contains("d2 + d3 &gt;= 4"), "{highlighted}");
}

#[test]
fn snippets_share_definitions_and_one_that_only_defines_gets_no_results() {
    let post = "[dice]let x = d4[/dice] [[x]] [[let x = d6]] [[x]]";
    assert_eq!(fill("post.txt", post, &[]), "[dice]let x = d4[/dice] [[x = 2.5]] [[let x = d6]] [[x = 3.5]]");
    let was_shown = fill("post.txt", "[dice]d4[/dice] end", &[]).replacen("d4", "let x = d4", 1);
    assert_eq!(fill("post.txt", &was_shown, &[]), "[dice]let x = d4[/dice] end");
}

#[test]
fn a_failed_snippet_points_into_the_post_and_loses_its_old_results() {
    for ((name, snippet), place) in in_each_markup("d4 + 1").iter().zip([":4:6", ":4:6", ":3:39"]) {
        let broken = fill(name, &format!("Title\n\n{snippet}\n\n[[d6]]"), &[])
            .replacen("+ 1", "+ nope", 1)
            .replace("3.5]]", "9]]");
        let after = run(name, &broken, &[]);
        assert_eq!(after.status, 1);
        assert!(after.errors.contains(&format!("{name}{place}")), "{}", after.errors);
        assert!(!after.text().contains("25.00%") && after.text().contains("error: "), "{}", after.text());
        assert!(after.text().ends_with("[[d6 = 3.5]]"));
        assert_eq!(run(name, &after.out, &[]).out, after.out);
        assert_eq!(run(name, &after.out, &["--check"]).status, 1);
    }
    assert!(run("post.md", "> - ```dice\n>   d4\n>   é + 1\n>   ```", &[]).errors.contains("post.md:3:5"));
    assert!(
        run("post.html", "<code class=language-dice>d4<br>1 &lt; nope</code>", &[]).errors.contains("post.html:1:40")
    );
}

#[test]
fn an_unclosed_snippet_is_an_error_and_changes_nothing() {
    for (name, post) in [
        ("post.bbcode", "a\n[dice]d6"),
        ("post.md", "a\n```dice\nd6"),
        ("post.html", "a\n<code class=language-dice>d6"),
    ] {
        let after = run(name, post, &["--in-place"]);
        assert_eq!((after.status, &after.file[..]), (1, post.as_bytes()));
        assert!(after.errors.contains("unclosed-snippet") && after.errors.contains(":2:1"), "{}", after.errors);
    }
}

#[test]
fn a_warning_is_shown_to_the_reader_too() {
    for (name, snippet) in in_each_markup("let x = d6\nif x > 3 then x else 0") {
        assert!(run(name, &snippet, &[]).errors.contains("rolled-twice"));
        assert!(
            fill(name, &snippet, &[]).contains("warning: ")
                && fill(name, &snippet, &["--tables"]).contains("warning: ")
        );
    }
}

#[test]
fn results_that_were_parted_from_their_snippet_are_pointed_out() {
    let parted = fill("post.bbcode", "[dice]d2[/dice]", &[]).replace("[/dice]", "[/dice] So:");
    assert!(run("post.bbcode", parted, &[]).errors.contains("loose-results"));
}

#[test]
fn no_symbol_or_title_gets_out_of_the_results() {
    let hostile = ["[/code][b]x[/b]", "[/quote][dice]", "[[d6]]", "```", "</pre><script>", "**x** | &lt;", "\u{1b}[2J"];
    for text in hostile {
        let snippets = |text: &str| in_each_markup(&format!("show \"{text}\": <\"{text}\": 1/2, other: ...>"));
        for ((name, snippet), (_, harmless)) in snippets(text).into_iter().zip(snippets("x")) {
            for options in [&[][..], &["--tables"]] {
                let filled = fill(name, &format!("{snippet}\n\nAfter [[d2]]"), options);
                assert!(filled.ends_with("After [[d2 = 1.5]]") && !filled[snippet.len()..].contains('\u{1b}'));
                let harmless = fill(name, &format!("{harmless}\n\nAfter [[d2]]"), options);
                assert_eq!(tags_of_results(name, &filled), tags_of_results(name, &harmless), "{filled}");
            }
        }
    }
}

/// The tags that a browser would see, but for those that the author put into a BBCode snippet.
fn tags_of_results(name: &str, post: &str) -> Vec<String> {
    let start = post.rfind("[/dice]").unwrap_or(0);
    let page = rendered(name, &post[start..]);
    page.split('<').skip(1).map(|rest| rest.split('>').next().unwrap().to_owned()).collect()
}

#[test]
fn a_post_that_was_copied_back_is_still_current_and_still_judged() {
    let script = "show \"Bob's axe\": P(d6 >= 3 and d8 < 4)\n3 -> <0: 1/2, 1: ...> -> d2 -> <1: 1/4, 2: 1/4, 3: 1/2>\nif d6 > 3 then \"a\" else \"b\"";
    let copies: [fn(&str) -> String; 5] = [
        |post| post.replace(' ', "\u{a0}"),
        |post| post.replace("  ", " &nbsp;").replace('\n', " \r\n"),
        |post| post.replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;").replace('\'', "&#39;"),
        |post| post.replace(" \"", " “").replace('"', "”").replace('\'', "’").replace("...", "…"),
        |post| post.replace("  ", " "),
    ];
    for (name, snippet) in &in_each_markup(script)[..2] {
        let filled = fill(name, &format!("{snippet}\n\n[[P(d6 >= 6)]] [[P(9d6 > 53 or d6 < 0 + d2 - d2)]]"), &[]);
        for copied in copies.map(|copy| copy(&filled)) {
            assert_eq!(fill(name, &copied, &[]), copied);
            assert_eq!(run(name, copied.replace("25.00%", "26.00%"), &["--check"]).status, 1);
            assert_eq!(run(name, copied.replace("16.67%", "16.66%"), &["--check"]).status, 1);
        }
    }
}

#[test]
fn draws_are_the_same_for_everyone_unless_a_seed_is_given() {
    let post = "[dice]sample 1000 of d6[/dice]";
    assert_ne!(fill("post.bbcode", post, &[]), run("post.bbcode", post, &["--seed", "5"]).text());
}
