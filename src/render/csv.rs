//! Sheets for a spreadsheet: every row, plain numbers, and an empty row between answers.

use super::sheet::{Block, Heading, Notation, Sheet};
use super::{Options, escape};
use crate::report::Answer;

pub fn csv(answers: &[Answer], options: &Options) -> String {
    let mut records: Vec<Vec<String>> = Vec::new();
    for answer in answers {
        if !records.is_empty() {
            records.push(Vec::new());
        }
        let sheet = Sheet::new(answer, Notation::for_data(options));
        records.push(sheet.title.into_iter().chain([sheet.source]).map(str::to_owned).collect());
        for block in sheet.blocks {
            match block {
                Block::Caption(caption) => records.push(vec![caption]),
                Block::Forms(facts) | Block::Facts(facts) => {
                    records.extend(facts.into_iter().map(|(name, value)| vec![name, value]));
                }
                Block::Table(table) => {
                    records.push(table.columns.iter().map(Heading::full_name).collect());
                    records.extend(table.rows);
                }
                Block::Note(note) => records.push(vec!["note".to_owned(), note]),
            }
        }
    }
    // Strict readers want the same number of fields in every record.
    let fields = records.iter().map(Vec::len).max().unwrap_or(0);
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for mut record in records {
        record.resize(fields, String::new());
        writer.write_record(record.iter().map(|cell| escape::csv(cell))).expect("records of one length go into memory");
    }
    let bytes = writer.into_inner().expect("writing to memory does not fail");
    String::from_utf8(bytes).expect("every field was text")
}
