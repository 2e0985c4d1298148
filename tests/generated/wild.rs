//! Well-formed programs that mix every construct and kind of value. Many are errors; none may
//! panic, and every roll must add up to exactly 1.

use fastrand::Rng;
use num_rational::BigRational;
use num_traits::{One, Signed};
use oddsmith::{Answer, Body, Kind, Limits, Session};

const LEAVES: &str = "0; 1; 2; 3; -1; 1/2; 0.3; 7/6; 10^19; 3+; 4++; 7+; true; false; none; ones; fails; \"a\"; \"b\"; \
    d1; d2; d6; 2d4; 0d6; 3d4kh2; 2dF; d3!; 1..3; ..2; 3..2; _; []; [1, 2, 2]; (1, 2); hit 1/2; save 3+; x; y; f; c; \
    d([(1, 0), (0, 1)]); d([\"a\", \"b\"]); d([[1], [2, 3]]); d([(p: 1, q: true), (p: 0, q: false)]); sorted(2d3); max; abs";

/// Each `#` is filled with another expression.
const FORMS: &str = "# + #; # - #; # * #; # / #; # // #; #^#; -#; # == #; # != #; # < #; # >= #; # in #; # and #; # or #; \
    not #; # -> #; # -> # -> #; #..#; (#, #); [#, #]; (p: #, q: #); #[#]; #[1]; #.p; if # then # else #; f(#); f(#, b: #); \
    c(#); #(#); fn(x) = #; fn(roll x, y) = #; [# for x in #]; [x for x in # if #]; <#: #, #: ...>; <#: # ...>; \
    weights <#: #, #: #>; oneroll <#: #, #: #, #: ...>; cascade <#: #, #: ...>; chart < # -> #\n _ -> # >; \
    { roll x = #\n # }; { roll (x, y) = #\n # }; { let y = #\n roll x = #\n given #\n # }; \
    loop x = # for # rounds { # }; loop x = # until # { clamp(#, 0, 3) }; rounds(loop x = # until # { d3 }); \
    mean_rounds(loop x = # until # for # rounds { # }); hit(#); save(#, reroll: #); wound(#, mod: #); d(#); binomial(#, #); \
    scores(#); fresh(#); kind_of(#); fail(#, #); min(#); max(#, #); clamp(#, #, #); abs(#); round(#); mod(#, #); pow(#, #); \
    need(#); target(#); reroll(#, #); reroll(#, #, #); where(#, #); explode(#); explode(#, #, #); pool(#); pool(#, #); \
    draw(#, #); highest(#); lowest(#, #); drop_highest(#, #); sum(#); sorted(#); count(#, #); count(#, #, again: #); \
    matches(#); straight(#); fold(#, #, fn(x, y, n) = #); any(#); all(#); len(#); copies(#, #); zip(#, #); P(#); mean(#); \
    variance(#); stdev(#); median(#); mode(#); least(#); outcomes(#); quantile(#, #); interval(#, #); same(#, #); needed(#, #, #)";

const STATEMENTS: &str = "#; #; #; #; show \"{x} {y}\": # with ways; compare #, #; compare # for x in #; explain # -> #; \
    sample 5 of #; assert #; for y in # { # }";

const PRELUDE: &str = "let x = d3\nlet y = 2\nfn f(a, b: 1) = a + b\nchart c < 1 -> 2; 2.. -> hit 1/2; _ -> \"a\" >\n";

fn fill(choices: &str, random: &mut Rng, depth: u32) -> String {
    let form = random.choice(choices.split("; ").collect::<Vec<_>>()).unwrap();
    let mut parts = form.split('#');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let inner = if depth == 0 || random.u32(..3) > 0 && choices == FORMS {
            fill(LEAVES, random, 0)
        } else {
            fill(FORMS, random, depth - 1)
        };
        text += &format!("({inner}){part}");
    }
    text
}

fn check(answer: &Answer, script: &str) {
    match &answer.body {
        Body::Chance(chance) => assert!(!chance.is_negative() && *chance <= BigRational::one(), "{script}"),
        Body::Group(group) => group.items.iter().for_each(|item| check(item, script)),
        Body::Roll(roll) => {
            let outcomes: Vec<_> = roll.outcomes().collect();
            assert!(outcomes.iter().all(|(_, chance)| chance.is_positive()), "{script}");
            assert!(outcomes.iter().map(|(_, chance)| chance).sum::<BigRational>().is_one(), "{script}");
            let names: std::collections::HashSet<String> =
                outcomes.iter().map(|(outcome, _)| outcome.to_string()).collect();
            assert_eq!(names.len(), outcomes.len(), "{script}");
            let mean = outcomes.iter().map(|(outcome, chance)| Some(outcome.as_number()? * chance)).sum();
            assert_eq!(roll.mean(), mean, "{script}");
        }
        _ => {}
    }
}

#[test]
fn chances_add_up_and_nothing_panics() {
    let programs = crate::programs(5000);
    let mut limits = Limits::for_strangers();
    limits.max_memory_megabytes = 5;
    let mut answered = 0;
    for seed in 0..programs {
        let script = fill(STATEMENTS, &mut Rng::with_seed(seed), 3);
        let mut session = Session::new();
        session.set_limits(limits);
        let report =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| session.run("", &format!("{PRELUDE}{script}"))))
                .unwrap_or_else(|_| panic!("seed {seed}: {script}"));
        for diagnostic in &report.diagnostics {
            assert!(diagnostic.kind != Kind::Syntax, "{script}: {}", diagnostic.message);
        }
        report.answers.iter().for_each(|answer| check(answer, &script));
        answered += report.answers.len() as u64;
    }
    assert!(answered > programs / 10, "only {answered} programs gave an answer");
}
