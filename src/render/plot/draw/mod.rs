//! Panels laid out as SVG, one under another.

mod axes;
mod canvas;
mod columns;
mod heat_map;
mod legend;
mod lines;
mod rows;
mod text;

use super::panel::{Chart, Panel};
use canvas::{Anchor, Canvas, GRID, LEFT, RIGHT, WIDTH};
use text::{CAPTION, TITLE};

/// More would make a picture too tall to post or to hold in memory.
const MAX_PANELS: usize = 24;
const GAP: f64 = 16.0;

pub fn picture(panels: &[Panel]) -> String {
    let mut canvas = Canvas::default();
    for (index, panel) in panels.iter().take(MAX_PANELS).enumerate() {
        if index > 0 {
            canvas.line((0.0, canvas.top), (WIDTH, canvas.top), GRID);
        }
        canvas.top += GAP;
        draw_panel(&mut canvas, panel);
        canvas.top += GAP;
    }
    if panels.len() > MAX_PANELS {
        let left_out = format!("Only the first {MAX_PANELS} of {} charts are drawn.", panels.len());
        canvas.text((LEFT, canvas.top), Anchor::Start, CAPTION, &left_out);
        canvas.top += GAP;
    }
    let titles: Vec<&str> = panels.iter().take(MAX_PANELS).map(|panel| panel.title.as_str()).collect();
    canvas.finish(&CAPTION.cut(&titles.join("; "), 4.0 * WIDTH))
}

fn draw_panel(canvas: &mut Canvas, panel: &Panel) {
    let captions = panel.captions.iter().map(|caption| (CAPTION, caption));
    for (style, words) in [(TITLE, &panel.title)].into_iter().chain(captions) {
        for line in style.wrap(words, RIGHT - LEFT, 2) {
            canvas.text((LEFT, canvas.top + style.line_height() / 2.0), Anchor::Start, style, &line);
            canvas.top += style.line_height();
        }
    }
    canvas.top += 8.0;
    match &panel.chart {
        Chart::Columns(chart) => columns::draw(canvas, chart),
        Chart::Rows(chart) => rows::draw(canvas, chart),
        Chart::Lines(chart) => lines::draw(canvas, chart),
        Chart::HeatMap(chart) => heat_map::draw(canvas, chart),
    }
}
