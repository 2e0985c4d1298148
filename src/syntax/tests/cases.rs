//! The scripts in `tests/cases` parse, but for those that expect a syntax error, which get it in the right place.

use super::problems;

const FILES: &[&str] = &[
    include_str!("../../../tests/cases/core.cases"),
    include_str!("../../../tests/cases/errors.cases"),
    include_str!("../../../tests/cases/libraries.cases"),
    include_str!("../../../tests/cases/programs.cases"),
    include_str!("../../../tests/cases/workloads.cases"),
];

/// Each script, with the text at which it expects a syntax error.
pub fn scripts() -> impl Iterator<Item = (String, Option<&'static str>)> {
    FILES.iter().flat_map(|file| file.split("\n== ").skip(1)).map(|case| {
        let script = case.lines().skip(1).filter(|line| !line.starts_with("=> ")).collect::<Vec<_>>().join("\n");
        (script, case.lines().find_map(|line| line.strip_prefix("=> error syntax at ")))
    })
}

#[test]
fn every_case_parses_or_fails_where_it_should() {
    assert!(scripts().count() > 100);
    for (script, place) in scripts() {
        let problems = problems(&script);
        let Some(place) = place else {
            assert!(problems.is_empty(), "{script}\n{problems:?}");
            continue;
        };
        let start = script.rfind(place).unwrap();
        let span = problems.first().unwrap_or_else(|| panic!("no error in {script}")).span.range();
        assert!(span.start < start + place.len() && span.end > start, "{script}\n{problems:?}");
    }
}
