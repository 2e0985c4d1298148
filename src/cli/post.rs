//! `oddsmith post`: reads a forum post, fills in its results, and writes it back or checks it.

use std::path::PathBuf;
use std::sync::Arc;

use super::files::{self, TextFile};
use super::{FAILURE, INTERRUPTED, SUCCESS, WRONG_USAGE, console, stopping};
use crate::budget::Limits;
use crate::post::{self, Markup, Request};
use crate::render::{self, Format, Options};
use crate::report::Diagnostic;
use crate::session::Session;
use crate::source::Source;

/// More would only bury the first ones.
const MAX_DIAGNOSTICS_SHOWN: usize = 100;

#[derive(clap::Args)]
pub struct PostArguments {
    /// A post in BBCode, Markdown or HTML; - is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Write the results into the file itself
    #[arg(long, conflicts_with = "check")]
    in_place: bool,
    /// Write nothing, and fail if a result is stale or a snippet fails
    #[arg(long)]
    check: bool,
    /// Use the forum's own tables instead of a narrow code block
    #[arg(long)]
    tables: bool,
    #[arg(from_global)]
    seed: Option<u64>,
}

/// Gives the exit status. `options` say how figures are rounded and how diagnostics are drawn.
pub fn run(
    arguments: &PostArguments,
    format: Option<Format>,
    options: &Options,
    session: &mut Session,
    limits: Limits,
) -> u8 {
    let is_standard_input = arguments.file.as_os_str() == "-";
    let chosen = Markup::ALL.into_iter().find(|markup| Some(markup.format()) == format);
    if format.is_some() && chosen.is_none() {
        return refuse("a post's --format is bbcode, markdown or html", WRONG_USAGE);
    }
    if arguments.in_place && is_standard_input {
        return refuse("--in-place needs a file, since standard input cannot be written to", WRONG_USAGE);
    }
    let name = if is_standard_input { "<stdin>".to_owned() } else { arguments.file.display().to_string() };
    let file = match files::read(&arguments.file) {
        Ok(file) => file,
        Err(cause) => return refuse(&format!("cannot read {name}: {cause}"), FAILURE),
    };
    let by_ending = || Markup::from_ending(arguments.file.extension()?.to_str()?);
    // A reader must get the draws that the author got.
    session.set_seed(arguments.seed.unwrap_or(0));

    let source = Arc::new(Source::new(&name, &file.text));
    // For work that never looks at the clock, such as one enormous multiplication.
    let last_resort = limits.timeout.map(|timeout| timeout.saturating_add(3 * post::GRACE));
    let filled = stopping::within(last_resort, || {
        let markup = chosen.or_else(by_ending).unwrap_or_else(|| Markup::from_content(&file.text));
        let request =
            Request { markup, has_tables: arguments.tables, is_check: arguments.check, options: *options, limits };
        post::fill(&source, request, session)
    });
    stopping::claim_report();
    let Some(filled) = filled.ok().filter(|_| !stopping::take_ctrl_c()) else {
        return refuse("this was interrupted, and nothing was written", INTERRUPTED);
    };
    let status = write(arguments, &name, &file, &filled.text);
    show(&filled.diagnostics, options);
    if filled.diagnostics.iter().any(Diagnostic::is_error) { FAILURE } else { status }
}

fn write(arguments: &PostArguments, name: &str, file: &TextFile, text: &str) -> u8 {
    if arguments.check || (arguments.in_place && text == file.text) {
        return SUCCESS;
    }
    if !arguments.in_place {
        return console::print_bytes(&file.encode(text));
    }
    // The author may have saved it again while the snippets ran.
    let written = match files::read(&arguments.file) {
        Ok(now) if now.text != file.text => Err("it was changed while its snippets ran".to_owned()),
        _ => {
            stopping::survive_ctrl_c();
            files::write_atomically(&arguments.file, &file.encode(text))
        }
    };
    written.map_or_else(|cause| refuse(&format!("cannot write {name}: {cause}"), FAILURE), |()| SUCCESS)
}

/// Where there are too many, errors come before warnings.
fn show(diagnostics: &[Diagnostic], options: &Options) {
    let mut shown: Vec<&Diagnostic> = diagnostics.iter().collect();
    if shown.len() > MAX_DIAGNOSTICS_SHOWN {
        shown.sort_by_key(|diagnostic| !diagnostic.is_error());
    }
    for diagnostic in shown.iter().take(MAX_DIAGNOSTICS_SHOWN) {
        console::tell(&render::diagnostic(diagnostic, options));
    }
    if shown.len() > MAX_DIAGNOSTICS_SHOWN {
        console::tell(&format!("and {} more\n", shown.len() - MAX_DIAGNOSTICS_SHOWN));
    }
}

fn refuse(message: &str, status: u8) -> u8 {
    console::complain(message);
    status
}
