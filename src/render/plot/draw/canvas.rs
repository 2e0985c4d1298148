//! The few SVG shapes that pictures are made of. All text passes through here and is escaped.

use super::text::Style;
use crate::render::escape;

pub const WIDTH: f64 = 720.0;
pub const LEFT: f64 = 20.0;
pub const RIGHT: f64 = WIDTH - 20.0;
pub const GRID: &str = "#dddddd";
/// A picture brings its own paper, so it reads the same on light and dark pages.
pub const PAPER: &str = "#ffffff";

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub struct Canvas {
    shapes: String,
    /// Where the next thing goes: everything above is taken.
    pub top: f64,
}

impl Canvas {
    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, fill: &str) {
        self.add(format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#));
    }

    pub fn line(&mut self, from: Point, to: Point, colour: &str) {
        self.path(&[from, to], colour, 1.0, "none");
    }

    pub fn path(&mut self, points: &[Point], colour: &str, thickness: f64, dashes: &str) {
        let stroke = format!(r#"stroke="{colour}" stroke-width="{thickness}" stroke-dasharray="{dashes}""#);
        self.add(format!(r#"<polyline points="{}" fill="none" {stroke}/>"#, listed(points)));
    }

    pub fn polygon(&mut self, points: &[Point], fill: &str) {
        self.add(format!(r#"<polygon points="{}" fill="{fill}"/>"#, listed(points)));
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, fill: &str) {
        self.add(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}"/>"#));
    }

    /// One line, with its middle at the height of the point.
    pub fn text(&mut self, (x, y): Point, anchor: Anchor, style: Style, words: &str) {
        self.placed_text(&format!(r#"x="{x:.1}" y="{:.1}""#, y + style.size * 0.35), anchor, style, words);
    }

    /// Several lines, with their middle at the height of the point.
    pub fn text_lines(&mut self, (x, y): Point, anchor: Anchor, style: Style, lines: &[String]) {
        for (index, line) in lines.iter().enumerate() {
            let offset = (index as f64 - (lines.len() - 1) as f64 / 2.0) * style.size * 1.15;
            self.text((x, y + offset), anchor, style, line);
        }
    }

    /// One line that reads upwards, centred on the point. A lone letter stays level: a turned `n` looks like a `c`.
    pub fn upright_text(&mut self, (x, y): Point, style: Style, words: &str) {
        if words.chars().count() == 1 {
            return self.text((x, y), Anchor::Middle, style, words);
        }
        let place = format!(r#"transform="translate({:.1} {y:.1}) rotate(-90)""#, x + style.size * 0.35);
        self.placed_text(&place, Anchor::Middle, style, words);
    }

    /// The whole document. The description is for screen readers.
    pub fn finish(self, description: &str) -> String {
        let height = self.top.ceil();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
             stroke-linejoin=\"round\">\n<title>{}</title>\n\
             <rect width=\"{WIDTH}\" height=\"{height}\" fill=\"{PAPER}\"/>\n{}</svg>\n",
            escape::html(description),
            self.shapes
        )
    }

    fn placed_text(&mut self, place: &str, anchor: Anchor, Style { size, colour, is_bold }: Style, words: &str) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let weight = if is_bold { r#" font-weight="bold""# } else { "" };
        self.add(format!(
            r#"<text {place} font-size="{size}" fill="{colour}"{anchor}{weight}>{}</text>"#,
            escape::html(words)
        ));
    }

    fn add(&mut self, shape: String) {
        self.shapes.push_str(&shape);
        self.shapes.push('\n');
    }
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}
