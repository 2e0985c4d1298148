//! Compared rolls of numbers as at-least curves.

use super::amounts::{PLACES, are_whole, figure, headline, places, stages};
use super::heading;
use super::roll::body;
use crate::dist::{Table, Weight};
use crate::render::figures::Figure;
use crate::render::plot::panel::{Chart, Lines, MAX_SERIES, Measure, NumberLine, Panel, extent};
use crate::report::{Answer, Body, Outcome};

/// About as many points as a curve has pixels.
const MAX_POINTS: usize = 400;

pub fn panel(title: &str, items: &[&Answer], names: &[String]) -> Option<Panel> {
    let has_roll = items.iter().any(|item| matches!(headline(item).body, Body::Roll(_)));
    if !has_roll || items.len() > MAX_SERIES {
        return None;
    }
    let tables: Vec<Table<Outcome>> = items.iter().map(|item| table(headline(item))).collect::<Option<_>>()?;
    let shown = places(tables.iter().flat_map(|table| &table.outcomes()[body(table)]))?;
    let is_whole = are_whole(&shown);
    let stops = stops(extent(shown), is_whole);
    let series = items.iter().zip(names).zip(&tables).map(|((item, name), table)| {
        Some((format!("{name} (mean {})", figure(item)?.short_decimal(PLACES)), at_least(table, &stops)?))
    });
    let name = if items.iter().all(|item| stages(item).is_some()) { heading(headline(items[0])) } else { "outcome" };
    let is_named_in_full = is_whole && stops.len() < MAX_POINTS;
    let marks = stops.iter().filter(|_| is_named_in_full).map(|&stop| (stop, stop.to_string())).collect();
    let chart = Lines {
        series: series.collect::<Option<_>>()?,
        along: NumberLine { name: name.to_owned(), marks, is_whole },
        measure: Measure::chance("chance of at least this"),
    };
    Some(Panel { title: title.to_owned(), captions: Vec::new(), chart: Chart::Lines(chart) })
}

fn table(answer: &Answer) -> Option<Table<Outcome>> {
    match &answer.body {
        Body::Roll(roll) => Some(roll.table.clone()),
        Body::Number(number) => Some(Table::certain(Outcome::Number(number.clone()))),
        _ => None,
    }
}

/// Where the curves are read: at every whole number if there are few enough, or else evenly.
fn stops((low, high): (f64, f64), is_whole: bool) -> Vec<f64> {
    let gaps = if is_whole { ((high - low) as usize).min(MAX_POINTS) } else { MAX_POINTS };
    let stop = |index: usize| low + (high - low) * index as f64 / gaps as f64;
    (0..gaps).map(stop).map(|stop| if is_whole { stop.round() } else { stop }).chain([high]).collect()
}

fn at_least(table: &Table<Outcome>, stops: &[f64]) -> Option<Vec<(f64, f64)>> {
    let mut entries = table.iter().peekable();
    let mut left: Weight = table.total().clone();
    let mut points = Vec::new();
    for &stop in stops {
        while let Some((outcome, weight)) = entries.peek()
            && Figure::from(outcome.as_number()?).to_f64() < stop
        {
            left -= *weight;
            entries.next();
        }
        points.push((stop, Figure::ratio(&left, table.total()).to_f64()));
    }
    Some(points)
}
