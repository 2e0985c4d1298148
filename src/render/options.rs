//! What a reader can choose about the output.

/// How results are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Markdown,
    Bbcode,
    Html,
    Csv,
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Decimal places, where the reader wants other than the usual.
    pub digits: Option<usize>,
    /// Whether figures come as fractions too, however long.
    pub exact: bool,
    /// Whether long tables keep every row.
    pub all: bool,
    pub ascii: bool,
    pub color: bool,
    /// The columns that text may fill.
    pub width: usize,
    /// Whether a very long number passes the width rather than being broken, as suits a file.
    pub keeps_numbers_whole: bool,
}

impl Options {
    /// The decimal places of percentages and means.
    pub fn places(&self) -> usize {
        self.digits.unwrap_or(2)
    }

    /// What stands between the facts on one line.
    pub fn separator(&self) -> &'static str {
        if self.ascii { ", " } else { " · " }
    }

    /// What stands for text that is left out.
    pub fn ellipsis(&self) -> &'static str {
        if self.ascii { "..." } else { "…" }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            digits: None,
            exact: false,
            all: false,
            ascii: false,
            color: false,
            width: 80,
            keeps_numbers_whole: false,
        }
    }
}
