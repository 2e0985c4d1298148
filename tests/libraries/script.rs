//! Runs scripts, and picks the values that go into them.

use std::collections::BTreeMap;

use fastrand::Rng;
use num_rational::BigRational;
use oddsmith::{Answer, Body, Session};

pub fn using(library: &str) -> Session {
    let mut session = Session::new();
    assert!(session.run("test", &format!("use {library}")).diagnostics.is_empty());
    session
}

/// The one answer of a script that must run with no error or warning.
pub fn answer(session: &mut Session, script: &str) -> Answer {
    let mut report = session.run("test", script);
    assert!(report.diagnostics.is_empty(), "{script}\n{}", report.diagnostics[0].message);
    assert_eq!(report.answers.len(), 1, "{script}");
    report.answers.remove(0)
}

/// The outcomes of an answer that must be a roll, as they print, with their chances.
pub fn chances(answer: &Answer) -> BTreeMap<String, BigRational> {
    let Body::Roll(roll) = &answer.body else { panic!("`{}` is no roll: {:?}", answer.source, answer.body) };
    roll.outcomes().map(|(outcome, chance)| (outcome.to_string(), chance)).collect()
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Runs a check of a library with each of so many seeds.
pub fn seeded(library: &str, seeds: u64, check: impl Fn(&mut Session, &mut Rng)) {
    let mut session = using(library);
    (0..seeds).for_each(|seed| check(&mut session, &mut Rng::with_seed(seed)));
}
