//! Sheets as text for a terminal or a code block.

mod table;

use super::paint::Paint;
use super::sheet::{Block, Fact, Notation, Sheet};
use super::{Options, escape, wrap};
use crate::report::Answer;

/// No line is wider than `options.width`. Where there are several answers, each stands under its title or expression.
pub fn text(answers: &[Answer], options: &Options) -> String {
    let draw = |answer| sheet(&Sheet::new(answer, Notation::for_reading(options)), answers.len() > 1, options);
    answers.iter().map(draw).collect::<Vec<_>>().join("\n")
}

fn sheet(sheet: &Sheet, shows_source: bool, options: &Options) -> String {
    let mut paragraphs = Vec::new();
    match sheet.title {
        Some(title) => paragraphs.push(Paint::Bold.on(&wrapped("", title, options), options.color)),
        None if shows_source => paragraphs.push(Paint::Bold.on(&echo(sheet.source, options), options.color)),
        None => {}
    }
    for (index, block) in sheet.blocks.iter().enumerate() {
        let starts_afresh = match (index.checked_sub(1).map(|before| &sheet.blocks[before]), block) {
            (None | Some(Block::Caption(_)), _) => false,
            (_, block) => matches!(block, Block::Caption(_) | Block::Table(_)),
        };
        if starts_afresh {
            paragraphs.push(String::new());
        }
        paragraphs.push(match block {
            Block::Caption(caption) => wrapped("", &format!("{caption}:"), options),
            Block::Forms(forms) => self::forms(forms, options),
            Block::Facts(facts) => {
                let facts: Vec<String> =
                    facts.iter().map(|(name, value)| safe(&format!("{name} {value}"), options)).collect();
                wrap::joined(&facts, options.separator(), options.width)
            }
            Block::Table(table) => table::draw(table, options),
            Block::Note(note) => Paint::Dim.on(&wrapped("note: ", note, options), options.color),
        });
    }
    paragraphs.join("\n") + "\n"
}

/// The start of an expression, on one line.
fn echo(source: &str, options: &Options) -> String {
    let one_line = source.split_whitespace().collect::<Vec<_>>().join(" ");
    wrap::shortened(&format!("> {}", escape::terminal(&one_line)), options.width, options.ellipsis())
}

fn forms(forms: &[Fact], options: &Options) -> String {
    let part =
        |(index, (_, form)): (usize, &Fact)| format!("{}{}", if index > 0 { "= " } else { "" }, safe(form, options));
    wrap::joined(&forms.iter().enumerate().map(part).collect::<Vec<_>>(), " ", options.width)
}

fn wrapped(lead: &str, text: &str, options: &Options) -> String {
    wrap::hanging(lead, &safe(text, options), options.width)
}

/// Notes and readings may hold a few signs that plain ASCII must do without.
fn safe(text: &str, options: &Options) -> String {
    let text = escape::terminal(text);
    if options.ascii && !text.is_ascii() { text.replace('…', "...") } else { text }
}
