//! Generated games, solved in each of the ways that the evaluator has.

mod games;

use fastrand::Rng;
use num_traits::{Signed, ToPrimitive};

use crate::{Answer, Body, Limits, Report, Session};

/// `GAMES=100000 cargo test --lib eval::tests` tries more.
fn seeds() -> std::ops::Range<u64> {
    0..option_env!("GAMES").map_or(300, |count| count.parse().unwrap())
}

fn session(few_states: usize) -> Session {
    let mut session = Session::new();
    session.set_limits(Limits::for_strangers());
    session.state.few_states = few_states;
    session
}

/// In floating point, where circuits try before the tree walker.
fn session_with_circuits() -> Session {
    let mut session = session(20);
    session.set_approximate(true);
    session.state.quick = None;
    session
}

fn answer(report: &Report) -> Result<&Answer, &str> {
    match report.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Err(error.code),
        None => Ok(report.answers.last().unwrap()),
    }
}

fn assert_within_bound(exact: &Report, rounded: &Report, script: &str) {
    match (answer(exact), answer(rounded)) {
        (
            Ok(Answer { body: Body::Number(truth), exact: true, .. }),
            Ok(found @ Answer { body: Body::Number(number), .. }),
        ) => {
            let (error, bound) = ((truth - number).abs().to_f64().unwrap(), found.bound.filter(|_| !found.exact));
            assert!(found.exact || bound.is_some_and(|bound| bound < 1e-6), "the bound is {bound:?}\n{script}");
            assert!(error <= bound.unwrap_or(0.0), "{number} is {error} from {truth}, past {bound:?}\n{script}");
        }
        (Err(wanted), Err(found)) => assert_eq!(wanted, found, "{script}"),
        (wanted, found) => panic!("wanted {wanted:?}, found {found:?}\n{script}"),
    }
}

#[test]
fn circuits_agree_with_the_tree_walker() {
    let (mut by_circuits, mut solved) = (0, 0);
    for seed in seeds() {
        let script = games::any_game(&mut Rng::with_seed(seed), true).with_mean();
        let exact = session(20).run("game.dice", &script);
        let mut rounding = session_with_circuits();
        assert_within_bound(&exact, &rounding.run("game.dice", &script), &format!("seed {seed}:\n{script}"));
        (by_circuits, solved) =
            (by_circuits + rounding.state.solved_by_circuits, solved + usize::from(answer(&exact).is_ok()));
    }
    assert!(4 * by_circuits > 3 * solved && 2 * solved > seeds().count(), "{by_circuits} of {solved}");
}

/// Asserts that circuits solve it, and agree with the exact answer. Gives how many states they took.
fn assert_solved_by_circuits(script: &str) -> usize {
    let mut rounding = session_with_circuits();
    assert_within_bound(&session(20).run("game.dice", script), &rounding.run("game.dice", script), script);
    assert_eq!(rounding.state.solved_by_circuits, 1, "{script}");
    rounding.state.states_in_circuits
}

/// Their moves lie on lines, along each part of the state.
#[test]
fn fights_agree_with_the_tree_walker() {
    let blows = ["X - d4", "X - (hit 1/2 -> 2d2)", "max(0, X - d4 + 1)", "X - (Y -> hit 1/2)", "-3 + X - d3", "X - 1"];
    for seed in seeds().take(100) {
        let random = &mut Rng::with_seed(seed);
        let [a, b] = [("a", "b"), ("b", "a")]
            .map(|(own, other)| blows[random.usize(..blows.len())].replace('X', own).replace('Y', other));
        let round = match random.u8(..3) {
            0 => format!("({a}, not odd, {b})"),
            1 => format!("roll b = {b}; if b <= 0 then (a, odd, b) else ({a}, not odd, b)"),
            _ => format!("choose guard in 0..3 if guard < a; roll b = {b}; (a - guard - 1, odd, b - (guard == 2))"),
        };
        let goal = if round.starts_with("choose") { "maximize a - 2 * b + odd" } else { "" };
        let (a, b) = (random.u8(3..9), random.u8(3..9));
        assert_solved_by_circuits(&format!(
            "let fight = loop (a, odd, b) = ({a}, false, {b}) until a <= 0 or b <= 0 {{ {round} }} {goal}
            mean(fight -> fn(a, odd, b) = a - 2 * b + odd)"
        ));
    }
}

/// Each reply is a junction of the exact chain, which must count neither as a round nor towards a total.
#[test]
fn a_reply_is_no_round_of_its_own() {
    let duel = "let duel = loop (a, b, paid) = (12, 12, 0) until a <= 0 or b <= 0 {
        roll b = b - (hit 60% -> d4)
        if b <= 0 then (a, b, PAID) else (a - (hit 55% -> d4), b, PAID)
    }";
    for (paid, question) in
        [("0", "mean_rounds(duel)"), ("paid + 2", "mean_rounds(duel)"), ("paid + 2", "mean(duel[3])")]
    {
        assert_solved_by_circuits(&format!("{}\n{question}", duel.replace("PAID", paid)));
    }
}

/// A card of four boxes for four d5, with a round or a call for each throw. A turn must not become a state for each.
#[test]
fn a_turn_is_one_circuit_however_its_throws_are_written() {
    let rules = "fn score(box, dice) = box * count(dice, box) + straight(dice)
        fn throw(kept) = sorted(pool(kept + [pool(4 - len(kept), d5)]))\n";
    let by_kept = "mean((loop (open, kept, left, total) = (BOXES, [], 1, 0) until len(open) == 0 {
        roll dice = throw(kept)
        if left > 0 then { choose kept in subsets(dice); (open, kept, left - 1, total) }
        else { choose box in open; (without(open, [box]), [], 1, total + score(box, dice)) }
    } maximize total)[4])";
    let by_dice = "mean((loop (open, dice, left, total) = (BOXES, throw([]), 1, 0) until len(open) == 0 {
        if left > 0 then { choose kept in subsets(dice); (open, throw(kept), left - 1, total) }
        else { choose box in open; (without(open, [box]), throw([]), 1, total + score(box, dice)) }
    } maximize total)[4])";
    let by_means = "fn value(open, kept, left) = if len(open) == 0 then 0 else mean({
        roll dice = throw(kept)
        if left > 0 then max([value(open, kept, left - 1) for kept in subsets(dice)])
        else max([score(box, dice) + value(without(open, [box]), [], 1) for box in open])
    })
    value(BOXES, [], 1)";
    for game in [by_kept, by_dice, by_means] {
        let states = assert_solved_by_circuits(&format!("{rules}{}", game.replace("BOXES", "[1, 2, 3, 4]")));
        // The first turn may have a state for each of the 126 ways to keep dice, and the 15 later cards may not.
        assert!(states < 400, "{states}\n{game}");
    }
}

/// With more values than one circuit has inputs for.
#[test]
fn a_number_that_is_set_back_to_a_constant_stays_in_the_key() {
    let script = "P((loop at = 1 until at == 0 or at > 6000 { if hit 1/2 then at + 1 else 0 }) == 0)";
    assert_solved_by_circuits(script);
}

#[test]
fn a_slow_cycle_with_many_options_stays_with_circuits() {
    let script = include_str!("../../../benches/play/stakes.dice");
    assert_solved_by_circuits(&script.replace("= 600", "= 40").replace("= 200", "= 15"));
}

#[test]
fn a_name_for_a_part_of_the_result_is_put_off_with_its_game() {
    let game = "let game = loop (left, points) = (5, 0) until left <= 0 { (left - d2, points + d6) }";
    assert_solved_by_circuits(&format!("{game}\nlet points = game[2]\nmean(points)"));
}

/// The mean of the highest of two rolls is not the highest of their means.
#[test]
fn circuits_take_the_highest_only_of_what_is_certain() {
    let ends =
        ["b", "b", "3 - b", "d3", "if b > 1 then 2 else 0", "if 1 / (b + 2) then 4 else 0", "if hit 1/2 then b else 1"];
    let later = [
        "game(a - 1, x)",
        "x + game(a - 1, b)",
        "(if x > 1 then game(a - 2, b) else 1)",
        "(if 1 / (x + 1) then game(a - 1, b) else 1)",
        "game(a - 1, mod(b + x, 3))",
    ];
    let best = ["max(A, B)", "min(A, 2)", "max([A + y for y in 0..x]) - min(B, A, 1)"];
    let mut by_circuits = 0;
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let [end, best, a, b] = [&ends[..], &best, &later, &later].map(|all| all[random.usize(..all.len())]);
        let best = best.replace('A', a).replace('B', b);
        let script =
            format!("fn game(a, b) = if a <= 0 then ({end}) else mean({{ roll x = d3; {best} }})\nmean(game(3, 1))");
        let mut rounding = session_with_circuits();
        assert_within_bound(&session(20).run("game.dice", &script), &rounding.run("game.dice", &script), &script);
        by_circuits += rounding.state.solved_by_circuits;
    }
    assert!(5 * by_circuits > seeds().count(), "{by_circuits}");
}

#[test]
fn a_total_is_not_read_with_the_other_fields_of_its_record() {
    let script = "mean_rounds(loop state = (open: [1, 2, 3], points: 0) until len(state.open) == 0 {
        roll die = d6
        (open: [box for box in state.open if box != die], points: state.points + die)
    })";
    assert_solved_by_circuits(script);
}

#[test]
fn totals_in_floating_point_are_within_their_bound() {
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let script = games::any_game(random, true).with_any_figure(random);
        let mut rounding = session(0);
        rounding.set_approximate(true);
        rounding.state.quick = Some(u64::MAX);
        let exact = session(0).run("game.dice", &script);
        assert_within_bound(&exact, &rounding.run("game.dice", &script), &format!("seed {seed}:\n{script}"));
    }
}

#[test]
fn totals_with_few_values_give_what_they_would_as_states() {
    let mut solved = 0;
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let script = games::any_game(random, false).with_any_question(random);
        let [as_rewards, as_states] = [0, usize::MAX].map(|few_states| session(few_states).run("game.dice", &script));
        let body = |report| answer(report).map(|answer| (format!("{:?}", answer.body.clone()), answer.exact));
        match (answer(&as_rewards).map(|answer| &answer.body), answer(&as_states).map(|answer| &answer.body)) {
            (Ok(Body::Roll(a)), Ok(Body::Roll(b))) => assert!(a.outcomes().eq(b.outcomes()), "seed {seed}:\n{script}"),
            _ => assert_eq!(body(&as_rewards), body(&as_states), "seed {seed}:\n{script}"),
        }
        solved += usize::from(answer(&as_states).is_ok());
    }
    assert!(4 * solved > 3 * seeds().count());
}

#[test]
fn the_last_answer_can_be_explained() {
    let mut session = Session::new();
    session.run_input("1", "{ roll die = d6; choose go in [keep, again]; maximize if go == keep then die else d6 }");
    let Body::Explain(explanation) = &session.run_input("2", "explain ans").answers[0].body else { panic!() };
    assert_eq!(explanation.strategies()[0].rules.len(), 2);
}
