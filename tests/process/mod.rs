//! Runs the binary as a user would.

use std::io::Write;
use std::process::{Command, Output, Stdio};

/// The binary, in an environment that does not change what it prints.
pub fn oddsmith() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    command.env_remove("COLUMNS").env_remove("NO_COLOR").env("TERM", "xterm").env("ODDSMITH_HISTORY", "");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub error: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), error: text(output.stderr) }
    }
}

pub fn run(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    // The program need not read its input.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap().into()
}

/// What a script prints, which must run without an error.
pub fn shown(options: &[&str], script: &str) -> String {
    let run = run(oddsmith().args(options), script.as_bytes());
    assert_eq!(run.status, Some(0), "{script}\n{}", run.error);
    run.out
}
