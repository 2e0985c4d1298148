//! A comparison over two `for` clauses, as cells that can be touched.

use std::collections::HashSet;

use num_traits::ToPrimitive;
use oddsmith::editing::{self, SweptCall};
use oddsmith::{Answer, Body, Renderer};
use serde::Serialize;
use tsify::Tsify;

/// A larger grid is a picture.
const MAX_CELLS: usize = 2_500;
/// The cell `f(x, y)` opens as `f_in_full(x, y)`, if the script has that function.
const IN_FULL: &str = "_in_full";

#[derive(Serialize, Tsify)]
pub struct Grid {
    rows: Vec<String>,
    columns: Vec<String>,
    /// Each figure and its size, row by row.
    cells: Vec<(String, f64)>,
    /// Whether a cell has more to show.
    opens: bool,
    /// What the figures mean.
    about: Option<String>,
}

pub fn grid(script: &str, answer: &Answer, renderer: &Renderer) -> Option<Grid> {
    let ([rows, columns], cells) = (answer.grid()?, cells(answer).filter(|cells| cells.len() <= MAX_CELLS)?);
    let cells = cells.iter().map(|cell| Some((renderer.inline(cell)?, size(cell)?))).collect::<Option<_>>()?;
    Some(Grid { rows, columns, cells, opens: question(script, answer, 0, 0).is_some(), about: about(script, answer) })
}

/// The comment just above the function that gives the cells.
fn about(script: &str, answer: &Answer) -> Option<String> {
    let function = SweptCall::read(&answer.source)?.function;
    let definitions = editing::definitions(script);
    let [item] = Vec::from_iter(definitions.iter().filter(|item| item.name == function))[..] else { return None };
    let comment = script[..item.range.start].lines().rev().map_while(|line| line.strip_prefix("# "));
    comment.map(str::to_owned).reduce(|below, line| format!("{line} {below}"))
}

/// The name and the figure of the highest cell.
pub fn highest(answer: &Answer, renderer: &Renderer) -> Option<(String, String)> {
    let ([rows, columns], cells) = (answer.grid()?, cells(answer)?);
    let sizes: Vec<f64> = cells.iter().map(size).collect::<Option<_>>()?;
    let index = (0..sizes.len()).rev().max_by(|&a, &b| sizes[a].total_cmp(&sizes[b]))?;
    Some((name(&rows[index / columns.len()], &columns[index % columns.len()]), renderer.inline(&cells[index])?))
}

/// The name of a cell, and an expression for what lies behind it, to be run after the script.
pub fn question(script: &str, answer: &Answer, row: usize, column: usize) -> Option<(String, String)> {
    let [rows, columns] = answer.grid()?;
    let SweptCall { function, arguments, clauses, .. } = SweptCall::read(&answer.source)?;
    let [down, across] = clauses[..] else { return None };
    let (function, definitions) = (format!("{function}{IN_FULL}"), editing::definitions(script));
    let names: HashSet<&str> = definitions.iter().map(|item| &*item.name).collect();
    // After the script, a name that it defines twice may no longer mean what it did in the grid.
    if !names.contains(&*function) || names.len() < definitions.len() {
        return None;
    }
    let bound = |[pattern, values]: [&str; 2], index: usize| format!("let {pattern} = ({values})[{}]", index + 1);
    let question = format!("{{\n{}\n{}\n{function}{arguments}\n}}", bound(down, row), bound(across, column));
    Some((name(rows.get(row)?, columns.get(column)?), question))
}

fn name(row: &str, column: &str) -> String {
    format!("{row} against {column}")
}

fn cells(answer: &Answer) -> Option<&[Answer]> {
    if let Body::Group(group) = &answer.body { Some(&group.items) } else { None }
}

fn size(cell: &Answer) -> Option<f64> {
    let (Body::Number(number) | Body::Chance(number)) = &cell.body else { return None };
    number.to_f64().filter(|size| size.is_finite())
}
