//! What a picture shows, before any layout. Floats only place things: every figure that is
//! printed was rounded from the exact value.

/// The most series that colours and dashes can tell apart.
pub const MAX_SERIES: usize = 14;
/// The most groups of bars that lie one under another.
pub const MAX_ROWS: usize = 30;

#[derive(Debug)]
pub struct Panel {
    pub title: String,
    /// Small print under the title.
    pub captions: Vec<String>,
    pub chart: Chart,
}

#[derive(Debug)]
pub enum Chart {
    Columns(Columns),
    Rows(Rows),
    Lines(Lines),
    HeatMap(HeatMap),
}

/// How large something is, and how that is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    pub size: f64,
    pub label: String,
}

/// What the amounts of a chart stand for.
#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    /// Whether its axis is marked in per cent.
    pub is_chance: bool,
}

impl Measure {
    pub fn chance(name: &str) -> Measure {
        Measure { name: name.to_owned(), is_chance: true }
    }

    pub fn number(name: &str) -> Measure {
        Measure { name: name.to_owned(), is_chance: false }
    }
}

/// Upright bars of chances along a number line.
#[derive(Debug)]
pub struct Columns {
    /// The middle of each bar, in order, and its height.
    pub bars: Vec<(f64, Amount)>,
    pub bar_width: f64,
    pub along: NumberLine,
    pub measure: Measure,
    pub mean: Option<f64>,
}

/// The horizontal axis.
#[derive(Debug)]
pub struct NumberLine {
    pub name: String,
    /// The places worth naming, used if all of their labels fit. Otherwise round numbers are marked.
    pub marks: Vec<(f64, String)>,
    /// Whether only whole numbers mean anything on it.
    pub is_whole: bool,
}

/// Level bars, each group with its label.
#[derive(Debug)]
pub struct Rows {
    /// The names of the bars in each group, or none where a group is one bar.
    pub series: Vec<String>,
    pub rows: Vec<(String, Vec<Amount>)>,
    pub measure: Measure,
    /// Whether the axis runs to 100%, however short the bars are.
    pub is_out_of_all: bool,
}

#[derive(Debug)]
pub struct Lines {
    /// Each line's name and its points from left to right.
    pub series: Vec<(String, Vec<(f64, f64)>)>,
    pub along: NumberLine,
    pub measure: Measure,
}

#[derive(Debug)]
pub struct HeatMap {
    pub down: Side,
    pub across: Side,
    /// Row by row.
    pub cells: Vec<Amount>,
    pub measure: Measure,
}

#[derive(Debug)]
pub struct Side {
    pub name: String,
    pub labels: Vec<String>,
}

/// The least of 1, 2, 5, 10, 20… (or 0.5, 0.2…) that is at least `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step >= rough * 0.999_999)
        .unwrap_or(10.0 * power)
}

/// The least and the greatest.
pub fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}
