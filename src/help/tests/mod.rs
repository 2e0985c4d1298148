mod manual;

use super::*;
use crate::syntax::KEYWORDS;

#[test]
fn every_example_of_a_built_in_or_keyword_runs_cleanly_and_shows_something() {
    for topic in topics().iter().filter(|topic| matches!(topic.subject, Subject::Builtin(_) | Subject::Keyword)) {
        let report = Session::new().run("example", topic.example);
        let codes: Vec<&str> = report.diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
        assert!(codes.is_empty() && !report.answers.is_empty(), "{}: {codes:?}", topic.name);
    }
}

#[test]
fn every_reserved_word_and_index_has_a_page() {
    for name in KEYWORDS.iter().chain(&INDEXES) {
        assert_eq!(page(name, &Options::default()).err(), None);
    }
}

#[test]
fn a_near_miss_names_the_topic() {
    for (typed, meant) in [("rerol", "`reroll`"), ("twice", "`rolled-twice`"), ("comapre", "`compare`")] {
        let message = page(typed, &Options::default()).unwrap_err();
        assert!(message.contains(meant), "{message}");
    }
}
