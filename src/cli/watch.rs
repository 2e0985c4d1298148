//! `--watch`: runs the scripts again whenever one of their files changes.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use super::scripts::Job;
use super::settings::Settings;
use super::used_files::Seen;
use super::{INTERRUPTED, console, stopping};
use crate::render::Format;

/// Looking by name, unlike a notification, also follows an editor that saves by replacing the file.
const LOOK_EVERY: Duration = Duration::from_millis(100);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Goes on until Ctrl-C.
pub fn run(job: &Job, settings: &Settings) -> u8 {
    let mut settings = settings.clone();
    let is_terminal = io::stdout().is_terminal() && !console::is_dumb();
    loop {
        settings.measure_again();
        if is_terminal {
            console::print(CLEAR_SCREEN);
        }
        let finished = job.run(&settings);
        if finished.status == INTERRUPTED {
            return INTERRUPTED;
        }
        if console::has_lost_its_reader() {
            return finished.status;
        }
        console::tell("\nwatching for changes; Ctrl-C stops\n");
        while !finished.files.iter().any(Seen::has_changed) {
            if stopping::take_ctrl_c() {
                return INTERRUPTED;
            }
            thread::sleep(LOOK_EVERY);
        }
        // An editor may still be writing.
        thread::sleep(LOOK_EVERY / 2);
        if !is_terminal && settings.format != Format::Json {
            console::print("\n");
        }
    }
}
