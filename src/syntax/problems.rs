//! The errors of one script, gathered from every stage.

use super::codes::TOO_MANY_ERRORS;
use crate::diagnostic::Problem;

/// More than anyone reads. Without an end, a large file that is no script would fill the memory.
pub const MAX_ERRORS: usize = 1_000;

/// The earliest errors. The stages find them in no common order.
#[derive(Debug, Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    pub fn add(&mut self, problem: Problem) {
        self.0.push(problem);
        if self.0.len() > 2 * MAX_ERRORS {
            self.keep_earliest();
        }
    }

    pub fn withdraw(&mut self, is_unwanted: impl Fn(&Problem) -> bool) {
        self.0.retain(|problem| !is_unwanted(problem));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn in_order(mut self) -> Vec<Problem> {
        self.keep_earliest();
        if let Some(extra) = self.0.get_mut(MAX_ERRORS) {
            let message = format!("the errors from here on are left out, as there are over {MAX_ERRORS}");
            *extra = Problem::new(TOO_MANY_ERRORS, extra.span, message);
        }
        self.0
    }

    fn keep_earliest(&mut self) {
        self.0.sort_by_key(|problem| problem.span.start);
        self.0.truncate(MAX_ERRORS + 1);
    }
}
