//! Level bars, which leave room for long labels.

use super::axes::{Scale, marks_from_zero};
use super::canvas::{Anchor, Canvas, GRID, LEFT, RIGHT};
use super::legend::{self, KEY_WIDTH, colour};
use super::text::{CAPTION, LABEL, SOFT_INK};
use crate::render::plot::panel::{Rows, extent};

const WIDEST_LABEL: f64 = 250.0;
const WIDEST_FIGURE: f64 = 130.0;

pub fn draw(canvas: &mut Canvas, chart: &Rows) {
    if !chart.series.is_empty() {
        legend::draw(canvas, &chart.series, |canvas, series, (x, y)| {
            canvas.rectangle((x, y - 5.0), (KEY_WIDTH, 10.0), colour(series));
        });
    }
    let amounts = || chart.rows.iter().flat_map(|(_, amounts)| amounts);
    let sizes = amounts().map(|amount| amount.size).chain(chart.is_out_of_all.then_some(1.0));
    let marks = marks_from_zero(sizes, &chart.measure);
    let label_room = LABEL.widest(chart.rows.iter().map(|(label, _)| label)).min(WIDEST_LABEL);
    let figure_room = LABEL.widest(amounts().map(|amount| &amount.label)).min(WIDEST_FIGURE);
    let (left, right) = (LEFT + label_room + 10.0, RIGHT - figure_room - 6.0);
    let x = Scale { values: extent(marks.iter().map(|&(value, _)| value)), pixels: (left, right) };

    let bar_pitch = if chart.series.is_empty() { 20.0 } else { 15.0 };
    let bars_height = bar_pitch * chart.series.len().max(1) as f64;
    let row_height = bars_height + 10.0;
    let (top, bottom) = (canvas.top, canvas.top + row_height * chart.rows.len() as f64);
    let mark_room = (right - left) / (marks.len() - 1) as f64;
    let every = ((LABEL.widest(marks.iter().map(|(_, label)| label)) + 6.0) / mark_room).ceil() as usize;
    for (index, (value, label)) in marks.iter().enumerate() {
        canvas.line((x.at(*value), top), (x.at(*value), bottom), if *value == 0.0 { SOFT_INK } else { GRID });
        if index % every == 0 {
            canvas.text((x.at(*value), bottom + 12.0), Anchor::Middle, LABEL, label);
        }
    }
    for (row, (label, amounts)) in chart.rows.iter().enumerate() {
        let middle = top + row_height * (row as f64 + 0.5);
        canvas.text_lines((left - 10.0, middle), Anchor::End, LABEL, &LABEL.wrap(label, label_room, 2));
        for (series, amount) in amounts.iter().enumerate() {
            let y = middle - bars_height / 2.0 + bar_pitch * (series as f64 + 0.5);
            let (start, end) = extent([x.at(0.0), x.at(amount.size)]);
            let length = if amount.size == 0.0 { 0.0 } else { (end - start).max(1.0) };
            canvas.rectangle((start, y - bar_pitch / 2.0 + 1.0), (length, bar_pitch - 2.0), colour(series));
            canvas.text((start + length + 5.0, y), Anchor::Start, LABEL, &LABEL.cut(&amount.label, figure_room));
        }
    }
    canvas.text(((left + right) / 2.0, bottom + 30.0), Anchor::Middle, CAPTION, &chart.measure.name);
    canvas.top = bottom + 36.0;
}
