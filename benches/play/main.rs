//! Times games and long fights beside plain solvers of the same: `cargo bench --bench play -- [part of a name]...`.

mod plain;
mod plain_yahtzee;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use num_traits::ToPrimitive;
use oddsmith::{Body, CountingAllocator, Session};

use self::plain_yahtzee::yahtzee;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Work is repeated until it has had this long, and its least time is taken.
const ENOUGH: Duration = Duration::from_secs(1);

struct Workload {
    name: &'static str,
    script: String,
    plain: fn() -> f64,
}

fn case(name: &str) -> String {
    let cases = include_str!("../../tests/play/large-games.cases");
    let text = cases.split("\n== ").find_map(|case| case.strip_prefix(name)?.strip_prefix('\n')).expect("there is one");
    text.lines().filter(|line| !line.starts_with("=> ")).flat_map(|line| [line, "\n"]).collect()
}

/// Without bonuses, and with `max` and `mean` in place of `choose`.
fn yahtzee_by_means() -> String {
    let script = case("yahtzee-no-bonuses");
    let (before_turn, _) = script.split_once("fn turn(").expect("it has one");
    format!("{before_turn}{}", include_str!("yahtzee-turn-by-means.dice"))
}

/// Those that do not say "exact" are run as with `--approximate`.
fn workloads() -> Vec<Workload> {
    let (duel, pig) = (include_str!("duel.dice"), include_str!("pig.dice"));
    let workload = |name, script, plain| Workload { name, script, plain };
    vec![
        workload("five alike, exact", include_str!("five-alike.dice").to_owned(), plain::five_alike),
        workload("five alike by max, exact", include_str!("five-alike-by-means.dice").to_owned(), plain::five_alike),
        workload("Pig to 20, exact", pig.replace("= 100", "= 20"), || plain::pig(20)),
        workload("duel at 40, exact", duel.replace("= 300", "= 40"), || plain::duel(40)),
        workload("video poker, exact", case("video-poker-one-hand"), plain::video_poker),
        workload("duel at 300", duel.to_owned(), || plain::duel(300)),
        workload("land battle at 10", include_str!("land-battle.dice").to_owned(), || plain::land_battle(10)),
        workload("Pig to 100", pig.to_owned(), || plain::pig(100)),
        workload("two-dice Pig to 100", case("two-dice-pig"), || plain::two_dice_pig(100)),
        workload("solitaire Pig to 500", case("solitaire-pig-to-500"), || plain::solitaire_pig(500)),
        workload("stakes to 600", include_str!("stakes.dice").to_owned(), || plain::stakes(200, 600)),
        workload("Yahtzee, upper section", case("yahtzee-upper-section"), || yahtzee(6, true, false)),
        workload("Yahtzee, no bonuses", case("yahtzee-no-bonuses"), || yahtzee(13, false, false)),
        workload("Yahtzee, by max", yahtzee_by_means(), || yahtzee(13, false, false)),
        workload("Yahtzee, as a loop", case("yahtzee-no-bonuses-as-a-loop"), || yahtzee(13, false, false)),
        workload("Yahtzee, whole", case("yahtzee-whole-game"), || yahtzee(13, true, true)),
    ]
}

/// The engine asks many times a millisecond, so this sees the peak.
fn watched_memory() -> usize {
    let in_use = CountingAllocator::in_use();
    PEAK.fetch_max(in_use, Ordering::Relaxed);
    in_use
}

fn answer(script: &str, is_exact: bool) -> f64 {
    let mut session = Session::new();
    session.set_approximate(!is_exact);
    session.set_memory_probe(watched_memory);
    let report = session.run("play.dice", script);
    match report.answers.last().map(|answer| &answer.body) {
        Some(Body::Number(number)) => number.to_f64().expect("it is small"),
        _ => panic!("no answer: {:?}", report.diagnostics),
    }
}

/// The least time on the clock and the least on all processors together, in milliseconds, and the result.
fn time(work: impl Fn() -> f64) -> ([f64; 2], f64) {
    let (began, mut best) = (Instant::now(), [Duration::MAX; 2]);
    loop {
        let started = (Instant::now(), ProcessTime::now());
        let result = std::hint::black_box(work());
        best = [best[0].min(started.0.elapsed()), best[1].min(started.1.elapsed())];
        if began.elapsed() >= ENOUGH {
            return (best.map(|time| time.as_secs_f64() * 1000.0), result);
        }
    }
}

fn main() {
    let (options, parts): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` runs this too, unoptimised and without `--bench`.
    if !options.iter().any(|option| option == "--bench") {
        return;
    }
    println!(
        "{:24} {:>14} {:>10} {:>10} {:>8} {:>10} {:>7}",
        "", "answer", "ms", "cpu ms", "peak MB", "plain ms", "times"
    );
    for Workload { name, script, plain } in workloads() {
        if !parts.is_empty() && !parts.iter().any(|part| name.contains(part)) {
            continue;
        }
        PEAK.store(0, Ordering::Relaxed);
        let (([ours, cpu], found), ([theirs, _], expected)) =
            (time(|| answer(&script, name.ends_with("exact"))), time(plain));
        assert!((found - expected).abs() < 1e-9 * expected.max(1.0), "{name}: {found} against {expected}");
        let (peak, times) = (PEAK.load(Ordering::Relaxed) / 1_000_000, ours / theirs);
        println!("{name:24} {found:14.10} {ours:10.1} {cpu:10.1} {peak:8} {theirs:10.3} {times:7.1}");
    }
}
