//! Runs scripts in the worker, as a stranger's text.

use std::cell::RefCell;

use wasm_bindgen::prelude::wasm_bindgen;

use super::view::{SCRIPT_NAME, View};
use super::{json, memory};
use crate::budget::{Limits, MEGABYTE};
use crate::render::{self, Format, Options, plot};
use crate::report::Report;
use crate::session::Session;

const EARLIER_NAME: &str = "<earlier block>";
const MAX_EXPORT_BYTES: f64 = 200.0 * MEGABYTE as f64;

#[derive(Clone, Default)]
struct Request {
    earlier: Vec<String>,
    script: String,
    seed: u32,
}

#[derive(Default)]
struct Runner {
    request: Request,
    session: Session,
    /// The scripts whose definitions the session holds.
    scripts: Vec<String>,
    /// Kept so that what is copied or saved is what was shown, random draws included.
    report: Report,
    options: Options,
}

thread_local! {
    static RUNNER: RefCell<Runner> = RefCell::default();
}

/// Says what `work` is to run: a script, with the definitions of the earlier ones.
#[wasm_bindgen]
pub fn prepare(earlier: Vec<String>, script: String, exact: bool, all: bool, seed: u32) {
    RUNNER.with_borrow_mut(|runner| {
        runner.request = Request { earlier, script, seed };
        runner.options = Options { exact, all, ..Options::default() };
    });
}

/// It takes and gives nothing, so that the worker can call it without the glue code, on a larger stack.
#[wasm_bindgen]
pub fn work() {
    RUNNER.with_borrow_mut(Runner::work);
}

/// The last run's `View`.
#[wasm_bindgen]
pub fn view() -> String {
    RUNNER.with_borrow(|runner| json(&View::new(&runner.report, &runner.request.script, &runner.options)))
}

/// The last run's results, as `--format` or `--plot` would write them.
#[wasm_bindgen]
pub fn write(format: &str) -> Result<String, String> {
    RUNNER.with_borrow(|runner| runner.write(format))
}

impl Runner {
    fn work(&mut self) {
        let Request { earlier, script, seed } = self.request.clone();
        self.report = Report::default();
        if earlier.is_empty() || earlier != self.scripts {
            self.start_from(earlier);
        }
        self.session.set_seed(seed.into());
        if !self.report.has_errors() {
            self.report = self.session.run(SCRIPT_NAME, &script);
        }
        if !self.report.has_errors() {
            self.scripts.push(script);
        }
    }

    fn write(&self, format: &str) -> Result<String, String> {
        let answers = &self.report.answers;
        let format = match format {
            "svg" => return plot::svg(answers).ok_or_else(|| "there is no roll or comparison to draw".to_owned()),
            "bbcode" => Format::Bbcode,
            "markdown" => Format::Markdown,
            "csv" => Format::Csv,
            "json" => Format::Json,
            _ => return Err(format!("there is no format `{format}`")),
        };
        let bytes: f64 = answers.iter().map(|answer| render::bytes_needed(answer, format, &self.options)).sum();
        if bytes > MAX_EXPORT_BYTES {
            return Err("these results are too large to write out in a browser".to_owned());
        }
        Ok(render::report(&self.report, format, &self.options))
    }

    /// Starts a session and runs these scripts in it. One that fails leaves its errors as the report.
    fn start_from(&mut self, earlier: Vec<String>) {
        self.session = Session::new();
        self.session.set_limits(Limits::for_strangers());
        self.session.set_memory_probe(memory::in_use);
        self.scripts.clear();
        for script in earlier {
            let report = self.session.run(EARLIER_NAME, &script);
            if report.has_errors() {
                self.report.diagnostics = report.diagnostics;
                return;
            }
            self.scripts.push(script);
        }
    }
}
