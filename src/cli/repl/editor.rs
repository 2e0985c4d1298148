//! Line editing: history, completion and highlighting. This is the only user of rustyline.

use std::borrow::Cow;
use std::path::PathBuf;
use std::{env, fs};

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config, Context};

use super::commands::{format_names, is_command};
use crate::cli::console;
use crate::help::{self, Subject, Topic};
use crate::render::Options;
use crate::render::paint::Paint;
use crate::syntax::{self, Style};

const MAX_HISTORY: usize = 2_000;

pub struct Editor {
    editor: rustyline::Editor<Assistant, FileHistory>,
    history_file: Option<PathBuf>,
}

impl Editor {
    pub fn new(options: &Options) -> rustyline::Result<Editor> {
        let config = Config::builder()
            .max_history_size(MAX_HISTORY)?
            .completion_type(CompletionType::List)
            .color_mode(if options.color { ColorMode::Forced } else { ColorMode::Disabled });
        let mut editor = rustyline::Editor::with_config(config.build())?;
        editor.set_helper(Some(Assistant { topics: help::topics(), defined: Vec::new() }));
        // A file that is there but cannot be read is left as it is.
        let history_file = history_file().filter(|file| !file.exists() || editor.load_history(file).is_ok());
        Ok(Editor { editor, history_file })
    }

    pub fn read_line(&mut self, prompt: &str) -> rustyline::Result<String> {
        self.editor.readline(prompt)
    }

    /// Tells completion which names are defined now.
    pub fn learn(&mut self, defined: Vec<String>) {
        if let Some(assistant) = self.editor.helper_mut() {
            assistant.defined = defined;
        }
    }

    pub fn has_learnt(&self, name: &str) -> bool {
        self.editor.helper().is_some_and(|assistant| assistant.defined.iter().any(|defined| defined == name))
    }

    /// Saves an input before it runs, so that closing the window loses none.
    pub fn remember(&mut self, input: &str) {
        let is_new = self.editor.add_history_entry(input).unwrap_or(false);
        let Some(file) = self.history_file.as_ref().filter(|_| is_new) else { return };
        let made_folder = file.parent().map_or(Ok(()), fs::create_dir_all);
        if let Err(error) = made_folder.map_err(Into::into).and_then(|()| self.editor.append_history(file)) {
            console::tell(&format!("note: history is not being saved to {}: {error}\n", file.display()));
            self.history_file = None;
        }
    }
}

/// `ODDSMITH_HISTORY` names the file, or turns it off when empty. Otherwise it is where the system keeps such things.
fn history_file() -> Option<PathBuf> {
    if let Some(file) = env::var_os("ODDSMITH_HISTORY") {
        return (!file.is_empty()).then(|| file.into());
    }
    let named = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" }).map(PathBuf::from);
    let folder = named.filter(|folder| folder.is_absolute()).or_else(|| Some(env::home_dir()?.join(".local/state")))?;
    Some(folder.join("oddsmith").join("history"))
}

struct Assistant {
    topics: Vec<Topic>,
    defined: Vec<String>,
}

impl Assistant {
    fn names(&self, is_wanted: fn(&Topic) -> bool) -> Vec<String> {
        self.topics.iter().filter(|topic| is_wanted(topic)).map(|topic| topic.name.to_owned()).collect()
    }

    /// What may be written after that text.
    fn words_after(&self, before: &str) -> Vec<String> {
        let is_code = |topic: &Topic| matches!(topic.subject, Subject::Builtin(_));
        let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>();
        match before.trim() {
            ":help" => [self.names(|_| true), owned(&help::INDEXES)].concat(),
            ":format" | ":share" => format_names(),
            ":exact" => owned(&["on", "off"]),
            "use" => self.names(|topic| matches!(topic.subject, Subject::Library(_))),
            _ => [self.names(is_code), owned(syntax::KEYWORDS), self.defined.clone()].concat(),
        }
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        let takes_file = [":load ", ":save ", ":save! ", ":plot ", "use \""];
        if takes_file.iter().any(|start| typed.trim_start().starts_with(start)) {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || (is_command(typed) && !c.is_whitespace());
        let before = typed.trim_end_matches(is_in_word);
        let word = &typed[before.len()..];
        let mut words = match word.starts_with(':') {
            true => self.names(|topic| topic.subject == Subject::Command),
            // A tab that indents a pasted line asks for nothing.
            false if word.is_empty() && before.trim().is_empty() => Vec::new(),
            false => self.words_after(before),
        };
        words.retain(|candidate| candidate.starts_with(word));
        words.sort_unstable();
        words.dedup();
        Ok((before.len(), words.into_iter().map(|word| Pair { display: word.clone(), replacement: word }).collect()))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if is_command(line) {
            return Cow::Borrowed(line);
        }
        let (mut painted, mut done) = (String::new(), 0);
        for (range, style) in syntax::highlight(line) {
            let paint = match style {
                Style::Comment => Paint::Dim,
                Style::Keyword => Paint::Magenta,
                Style::Number | Style::Target => Paint::Yellow,
                Style::Dice => Paint::Cyan,
                Style::Quoted => Paint::Green,
                Style::Invalid => Paint::Red,
                Style::Name | Style::Operator | Style::Bracket => continue,
            };
            let Some((plain, token)) = line.get(done..range.start).zip(line.get(range.clone())) else { continue };
            painted.extend([plain, &paint.on(token, true)]);
            done = range.end;
        }
        Cow::Owned(painted + &line[done..])
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        Cow::Owned(Paint::Blue.on(prompt, true))
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

impl rustyline::validate::Validator for Assistant {}

impl rustyline::Helper for Assistant {}
