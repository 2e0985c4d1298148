//! Standard output and standard error, and the progress line that shares the latter.

#[cfg(windows)]
mod windows;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::files;
use super::status::{FAILURE, SUCCESS};
use crate::terminal;

const PROGRESS_WIDTH: usize = 72;

/// The whole seconds on the progress line, or 0 when there is none.
static SECONDS_SHOWN: AtomicU64 = AtomicU64::new(0);
static HAS_LOST_ITS_READER: AtomicBool = AtomicBool::new(false);

/// Writes to standard output, and gives the exit status. A reader that has gone away is no failure.
pub fn print(text: &str) -> u8 {
    print_bytes(text.as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> u8 {
    clear_progress();
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Ok(()) => SUCCESS,
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            HAS_LOST_ITS_READER.store(true, Ordering::Relaxed);
            SUCCESS
        }
        Err(error) => {
            complain(&format!("cannot write the results: {}", files::cause(&error)));
            FAILURE
        }
    }
}

pub fn has_lost_its_reader() -> bool {
    HAS_LOST_ITS_READER.load(Ordering::Relaxed)
}

/// Writes to standard error.
pub fn tell(text: &str) {
    clear_progress();
    write_to_error(text);
}

/// An error that belongs to no script.
pub fn complain(message: &str) {
    tell(&format!("error: {}\n", terminal::escaped(message)));
}

pub fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// Whether what goes to a terminal, or to a pipe or file, had better keep to ASCII.
#[cfg(windows)]
pub use windows::garbles_unicode;

#[cfg(not(windows))]
pub fn garbles_unicode(_is_terminal: bool) -> bool {
    false
}

/// Waits for the reader, if the window would close with the program, as after a script is dropped on it.
pub fn hold_window() {
    #[cfg(windows)]
    if io::stdin().is_terminal() && io::stdout().is_terminal() && windows::has_own_window() {
        tell("\nPress Enter to close this window.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}

/// Counts the seconds on a terminal, from the first, and the states of a game in thousands.
pub fn show_progress(elapsed: Duration, states: u64) {
    let seconds = elapsed.as_secs();
    if seconds > 0 && SECONDS_SHOWN.swap(seconds, Ordering::Relaxed) != seconds && io::stderr().is_terminal() {
        let found =
            if states >= 1_000 { format!(", {} thousand states so far", states / 1_000) } else { String::new() };
        let line = format!("working for {seconds} s{found}; Ctrl-C stops it");
        let width = progress_width();
        write_to_error(&format!("\r{line:width$.width$}\r"));
    }
}

/// A line that wrapped could not be written over.
fn progress_width() -> usize {
    let columns = terminal_size::terminal_size_of(io::stderr()).map(|(width, _)| usize::from(width.0));
    columns.map_or(PROGRESS_WIDTH, |columns| PROGRESS_WIDTH.min(columns.saturating_sub(1)))
}

fn clear_progress() {
    if SECONDS_SHOWN.swap(0, Ordering::Relaxed) > 0 && io::stderr().is_terminal() {
        write_to_error(&format!("\r{}\r", " ".repeat(progress_width())));
    }
}

fn write_to_error(text: &str) {
    // With standard error gone, there is nowhere left to say so.
    let _ = io::stderr().write_all(text.as_bytes());
}
