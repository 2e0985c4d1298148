//! Where a report is shown, so that hints and notes name the way that its reader has.

use super::Diagnostic;
use crate::budget::{TIMED_OUT, TOO_LARGE};

/// The kind of program that shows a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrontEnd {
    /// It has flags, such as `--all`.
    #[default]
    CommandLine,
    /// It has commands, such as `:all`.
    Repl,
    /// A web page, which has boxes to tick and fixed limits.
    Page,
    /// Its reader can change nothing, as in a post or an editor.
    Other,
}

/// Something that a reader can turn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    All,
    Exact,
}

impl FrontEnd {
    /// How the reader turns it on, as the subject of a sentence.
    pub(crate) fn way(self, switch: Switch) -> &'static str {
        let [flag, command, tick, elsewhere] = match switch {
            Switch::All => ["--all", ":all", "“All rows”", "oddsmith --all"],
            Switch::Exact => ["--exact", ":exact", "“Fractions”", "oddsmith --exact"],
        };
        match self {
            FrontEnd::CommandLine => flag,
            FrontEnd::Repl => command,
            FrontEnd::Page => tick,
            FrontEnd::Other => elsewhere,
        }
    }

    /// Where a limit has no advice of its own, names this front end's way to raise it.
    pub(crate) fn adapt(self, diagnostic: &mut Diagnostic) {
        let limits = [(TIMED_OUT, "time", "--timeout"), (TOO_LARGE, "memory", "--max-memory")];
        let limit = limits.into_iter().find(|(code, ..)| code.name == diagnostic.code && !diagnostic.has_own_advice);
        let Some((_, what, flag)) = limit else { return };
        let remedy = match self {
            FrontEnd::CommandLine => format!(", or allow more {what} with `{flag}`"),
            FrontEnd::Repl => format!(", or start oddsmith with more {what}, by `{flag}`"),
            FrontEnd::Other => format!(", or run it on the command line, which has more {what}"),
            // A phone has no command line.
            FrontEnd::Page => String::new(),
        };
        diagnostic.advise(format!("use fewer dice or states{remedy}"));
    }
}
