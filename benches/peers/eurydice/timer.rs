//! Runs an AnyDice script whose output is 0 or 1, and prints the least CPU milliseconds and the chance of 1.

use std::error::Error;
use std::time::Duration;

use cpu_time::ThreadTime;
use eurydice_engine::Engine;

fn main() -> Result<(), Box<dyn Error>> {
    let mut script = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a script")?)?;
    if script.contains(" times ") {
        script.insert_str(0, include_str!("times.txt"));
    }
    let (began, mut best, mut chance) = (ThreadTime::now(), Duration::MAX, 0.0);
    while began.elapsed() < Duration::from_millis(300) {
        let started = ThreadTime::now();
        let report = Engine::new().run_source(&script);
        best = best.min(started.elapsed());
        if let Some(error) = report.diagnostics.first_error() {
            return Err(format!("{error:?}").into());
        }
        let output = report.outputs.first().ok_or("the script has no output")?;
        chance = output.distribution.entries().filter(|(outcome, _)| *outcome == [1]).map(|entry| entry.1).sum();
    }
    println!("{} {chance}", best.as_secs_f64() * 1000.0);
    Ok(())
}
