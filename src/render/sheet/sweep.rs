//! `compare` with `for`: a row for each point, or a grid for two clauses.

use super::lineup::{cells, exact_cells, is_figure, labelled, lineup};
use super::{Element, Heading, Notation, Table, name_of, one_line, stacked};
use crate::report::{Answer, Axis, shared_words};

pub fn blocks(items: &[Answer], axes: &[Axis], titles: &[Option<String>], notation: Notation) -> Vec<Element> {
    let series = titles.len();
    if items.is_empty() {
        return vec![Element::Note("there is nothing to compare".to_owned())];
    }
    let points = axes.iter().map(|axis| axis.values.len()).product::<usize>();
    let axes = if points * series == items.len() { axes } else { &[] };
    let each_series: Vec<Vec<&Answer>> =
        (0..series).map(|first| items.iter().skip(first).step_by(series).collect()).collect();
    match axes {
        [rows, columns] if items.iter().all(is_figure) => {
            let grids = each_series.iter().zip(titles).flat_map(|(answers, title)| {
                let caption = title.clone().or_else(|| (series > 1).then(|| one_line(&answers[0].source)));
                caption
                    .map(Element::Caption)
                    .into_iter()
                    .chain([Element::Table(grid(answers, rows, columns, notation))])
            });
            return grids.collect();
        }
        [_, ..] if series > 1 => {
            if let Some(table) = side_by_side(&each_series, notation) {
                return vec![Element::Table(labelled(table, &axis_names(axes), &point_labels(axes, notation)))];
            }
        }
        _ => {}
    }
    let (heading, labels) = item_labels(items, axes, series, notation);
    // Unless the titles are the labels, they would be lost.
    let caption = titles[0].clone().filter(|_| series == 1 && !heading.is_empty()).map(Element::Caption);
    let blocks = match lineup(&items.iter().collect::<Vec<_>>(), notation) {
        Some(table) => vec![Element::Table(labelled(table, &heading, &labels))],
        None if heading.is_empty() => stacked(items, &labels, notation),
        None => {
            stacked(items, &labels.iter().map(|label| format!("{heading} = {label}")).collect::<Vec<_>>(), notation)
        }
    };
    caption.into_iter().chain(blocks).collect()
}

fn grid(answers: &[&Answer], rows: &Axis, columns: &Axis, notation: Notation) -> Table {
    let cells = if notation.options.exact { exact_cells(answers, notation) } else { cells(answers, notation) };
    let heading = |value| Heading::figures(&notation.outcome(value)).under(0, &columns.name);
    let table = Table {
        columns: columns.values.iter().map(heading).collect(),
        rows: cells.chunks(columns.values.len()).map(<[String]>::to_vec).collect(),
        bars: Vec::new(),
    };
    labelled(table, &rows.name, &point_labels(std::slice::from_ref(rows), notation))
}

/// The columns of each series next to one another.
fn side_by_side(each_series: &[Vec<&Answer>], notation: Notation) -> Option<Table> {
    let mut table = Table { rows: vec![Vec::new(); each_series[0].len()], ..Table::default() };
    for (index, answers) in each_series.iter().enumerate() {
        let (own, name) = (lineup(answers, notation)?, series_name(answers));
        match own.columns.as_slice() {
            [only] => table.columns.push(Heading { name, ..only.clone() }),
            several => table.columns.extend(several.iter().map(|heading| match &heading.group {
                Some((_, group)) => heading.clone().under(index, &format!("{name} ({group})")),
                None => heading.clone().under(index, &name),
            })),
        }
        table.rows.iter_mut().zip(own.rows).for_each(|(row, cells)| row.extend(cells));
    }
    Some(table)
}

fn series_name(answers: &[&Answer]) -> String {
    // The labels of untitled points, such as `s = 3`, say nothing about the series.
    let shared = shared_words(answers.iter().copied()).filter(|shared| !shared.contains('='));
    shared.unwrap_or_else(|| one_line(&answers[0].source))
}

/// The heading and the label of each item: its own title where titles tell the items apart, or else its point.
fn item_labels(items: &[Answer], axes: &[Axis], series: usize, notation: Notation) -> (String, Vec<String>) {
    let names: Vec<String> = items.iter().map(name_of).collect();
    if axes.is_empty() || names.iter().collect::<rustc_hash::FxHashSet<_>>().len() == names.len() {
        return (String::new(), names);
    }
    let points = point_labels(axes, notation);
    let label = |(index, name): (usize, &String)| match series {
        1 => points[index].clone(),
        _ => format!("{}: {name}", points[index / series]),
    };
    (axis_names(axes), names.iter().enumerate().map(label).collect())
}

fn axis_names(axes: &[Axis]) -> String {
    axes.iter().map(|axis| axis.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// The values at each point, the first axis outermost.
fn point_labels(axes: &[Axis], notation: Notation) -> Vec<String> {
    let labels = |axis: &Axis| axis.values.iter().map(|value| notation.outcome(value)).collect::<Vec<_>>();
    let crossed = |outer: Vec<String>, inner: Vec<String>| {
        outer.iter().flat_map(|outer| inner.iter().map(move |inner| format!("{outer}, {inner}"))).collect()
    };
    axes.iter().map(labels).reduce(crossed).unwrap_or_default()
}
