//! The inputs of a sum or a choice. Most are later states that differ in one part, as `(a, b - 2)` and `(a, b - 3)` do.
//! Those lie on one line through their family's grid, which is found once for them all.

use super::gates::Family;
use super::grid::Row;
use super::operations::Quick;
use super::plan::{Action, Step};
use super::terms::{Form, Inputs, Term, Terms};
use crate::dist::markov::bellman::Operand;
use crate::eval::graph::Atom;

/// Fewer states than this are quicker to look up one by one.
const WORTH_A_LINE: usize = 3;

pub struct Moves {
    pub steps: Box<[Step]>,
    /// The places of them all.
    pub every: Box<[u32]>,
    /// Where each lies, unless there are no lines.
    pub points: Box<[Point]>,
    lines: Box<[Line]>,
}

#[derive(Default)]
pub struct Point {
    /// Its line, counted from 1, or 0 if it has none.
    pub line: u32,
    /// Where it lies on that line: at this term's value, with an amount added if there is one.
    pub base: Term,
    amount: Option<i32>,
}

pub struct Line {
    pub family: Family,
    /// The place in the key that differs, and the terms at all other places.
    pub place: usize,
    pub others: Inputs,
    /// How many moves lie on it.
    pub length: usize,
}

impl Point {
    /// From the value of its base. Nothing if that takes more than adding small whole numbers.
    #[inline(always)]
    fn atom(&self, base: Atom) -> Option<Atom> {
        let Some(amount) = self.amount else { return Some(base) };
        Atom::whole(base.as_whole()? + i64::from(amount))
    }
}

impl Moves {
    pub fn new(steps: impl Iterator<Item = Step>, plan: &[Action], terms: &Terms) -> Moves {
        let steps: Box<[Step]> = steps.collect();
        let state = |&step: &Step| match &plan[step as usize] {
            Action::State(family, key) => Some((*family, key)),
            _ => None,
        };
        let (mut lines, mut points) = (Vec::new(), Vec::new());
        while let later @ [first, ..] = &steps[points.len()..] {
            let on = |line: &Line| later.iter().map_while(state).take_while(|&state| line.has(state)).count();
            let through_first = state(first).into_iter().flat_map(|(family, key)| {
                let others = move |place: usize| [&key[..place], &key[place + 1..]].concat().into();
                (0..key.len()).map(move |place| Line { family, place, others: others(place), length: 0 })
            });
            match through_first.map(|line| (on(&line), line)).max_by_key(|(length, _)| *length) {
                Some((length @ WORTH_A_LINE.., line)) => {
                    let sums = later[..length].iter().flat_map(state).map(|(_, key)| as_sum(key[line.place], terms));
                    points.extend(sums.map(|(base, amount)| Point { line: lines.len() as u32 + 1, base, amount }));
                    lines.push(Line { length, ..line });
                }
                _ => points.push(Point::default()),
            }
        }
        let points = if lines.is_empty() { Box::default() } else { points.into() };
        Moves { every: (0..steps.len() as u32).collect(), steps, points, lines: lines.into() }
    }

    #[inline]
    pub fn line_at(&self, place: u32) -> Option<&Line> {
        self.lines.get(self.points.get(place as usize)?.line.checked_sub(1)? as usize)
    }
}

impl Line {
    fn has(&self, (family, key): (Family, &Inputs)) -> bool {
        let (before, after) = self.others.split_at(self.place);
        family == self.family && key.starts_with(before) && key.ends_with(after)
    }
}

/// Fills in the states at the first of these places, for as long as they are known and on one line. Gives how many.
/// Most moves of most games go through this loop, so it stands apart, with all that it needs in registers.
#[inline(never)]
pub fn look_up(
    row: Row,
    points: &[Point],
    places: &[u32],
    known: (&[(u32, Atom)], u32),
    states: &mut [Operand],
) -> usize {
    let (line, (values, visit)) = (points[places[0] as usize].line, known);
    for (found, (state, &place)) in states.iter_mut().zip(places).enumerate() {
        let point = &points[place as usize];
        if point.line == line
            && let (good_for, base) = values[point.base as usize]
            && good_for >= visit
            && let Some(atom) = point.atom(base)
            && let Some(known) = row.get(atom)
        {
            *state = known;
        } else {
            return found;
        }
    }
    places.len()
}

/// The term as another and an amount that is added to it, or else as itself.
fn as_sum(term: Term, terms: &Terms) -> (Term, Option<i32>) {
    let amount = |term: Term, sign: i64| i32::try_from(sign * terms.atom(term)?.as_whole()?).ok();
    let sum = match terms.form(term) {
        Form::Apply(_, Some(quick), inputs) => match (quick, &inputs[..]) {
            (Quick::Add, &[a, b]) => amount(b, 1).map(|it| (a, it)).or_else(|| Some((b, amount(a, 1)?))),
            (Quick::Subtract, &[a, b]) => amount(b, -1).map(|it| (a, it)),
            _ => None,
        },
        _ => None,
    };
    sum.map_or((term, None), |(base, amount)| (base, Some(amount)))
}
