//! Random draws beside their exact chances.

use super::amounts::{amount, are_whole, places};
use super::rows_panel;
use crate::render::figures::{Figure, grouped};
use crate::render::plot::panel::{Chart, Lines, MAX_ROWS, Measure, NumberLine, Panel};
use crate::report::{Draw, Sample};

/// Nothing for a single draw.
pub fn panel(title: &str, sample: &Sample) -> Option<Panel> {
    let size = sample.size.filter(|_| !sample.draws.is_empty())?;
    let names = vec![format!("share of {} draws", grouped(&size.to_string())), "exact chance".to_owned()];
    let shares = |draw: &Draw| [Figure::ratio(&draw.count.into(), &size.into()), (&draw.chance).into()];
    let measure = Measure::chance("chance");
    let is_long = sample.draws.len() > MAX_ROWS / 2;
    let Some(places) = places(sample.draws.iter().map(|draw| &draw.value)).filter(|_| is_long) else {
        let row =
            |draw: &Draw| (draw.value.to_string(), shares(draw).iter().map(|share| amount(share, true)).collect());
        return Some(rows_panel(title, names, sample.draws.iter().map(row).collect(), measure));
    };
    let points =
        |index: usize| places.iter().zip(&sample.draws).map(|(&x, draw)| (x, shares(draw)[index].to_f64())).collect();
    let chart = Lines {
        series: names.into_iter().enumerate().map(|(index, name)| (name, points(index))).collect(),
        along: NumberLine { name: "outcomes that came up".to_owned(), marks: Vec::new(), is_whole: are_whole(&places) },
        measure,
    };
    Some(Panel { title: title.to_owned(), captions: Vec::new(), chart: Chart::Lines(chart) })
}
