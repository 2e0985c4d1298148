//! Times each workload from source text to result: `cargo bench -- [--answers] [part of a name]...`.

use std::time::Duration;

use cpu_time::ProcessTime;
use oddsmith::{Body, Report, Session};

const CASES: [&str; 2] = [include_str!("../tests/cases/workloads.cases"), include_str!("more.cases")];
/// A workload is repeated until it has had this long, and its least time is taken.
const ENOUGH: Duration = Duration::from_millis(300);

/// Each case's name and script.
fn workloads() -> impl Iterator<Item = (&'static str, &'static str)> {
    let cases = CASES.iter().flat_map(|cases| cases.split("\n== ").skip(1));
    let named = cases.filter_map(|case| case.split_once('\n'));
    named.map(|(name, rest)| (name.trim(), rest.split_once("\n=> ").map_or(rest, |(script, _)| script)))
}

fn time(name: &str, script: &str) -> (Duration, Report) {
    let (began, mut best) = (ProcessTime::now(), Duration::MAX);
    loop {
        let started = ProcessTime::now();
        let report = Session::new().run(name, script);
        best = best.min(started.elapsed());
        assert!(!report.has_errors(), "{name} failed: {:?}", report.diagnostics);
        if began.elapsed() >= ENOUGH {
            return (best, report);
        }
    }
}

/// The last answer as a fraction. A table is stood for by the chance in its middle row.
fn answer(report: &Report) -> String {
    let fraction = report.answers.last().and_then(|answer| match &answer.body {
        Body::Number(number) | Body::Chance(number) => Some(number.clone()),
        Body::Roll(roll) => roll.outcomes().nth(roll.outcomes().len() / 2).map(|row| row.1),
        _ => None,
    });
    fraction.unwrap_or_default().to_string()
}

fn main() {
    let (options, parts): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let has = |option: &str| options.iter().any(|given| given == option);
    // `cargo test --all-targets` runs this too, unoptimised and without `--bench`.
    if !has("--bench") {
        return;
    }
    for (name, script) in
        workloads().filter(|(name, _)| parts.is_empty() || parts.iter().any(|part| name.contains(part)))
    {
        let (best, report) = time(name, script);
        let answer = if has("--answers") { answer(&report) } else { String::new() };
        println!("{name:36} {:10.4} ms {answer}", best.as_secs_f64() * 1000.0);
    }
}
