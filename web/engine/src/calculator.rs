//! What the reader of a calculator gets in place of code: sentences, the settings in words, and a box to blame.

use num_traits::ToPrimitive;
use oddsmith::{Answer, Body, Control, Diagnostic, Renderer, Report, controls, editing};
use serde::Serialize;
use tsify::Tsify;

use crate::running::{Run, renderer};
use crate::{TEXT_NAME, grids};

/// Where a title wants its figure.
const GAP: char = '…';

#[derive(Serialize, Tsify)]
pub struct Sentence {
    before: String,
    figure: String,
    after: String,
    /// From 0 to 1, if the figure is a chance.
    chance: Option<f64>,
}

pub fn is_single(answer: &Answer) -> bool {
    matches!(answer.body, Body::Number(_) | Body::Chance(_) | Body::Value(_))
}

pub fn sentence(answer: &Answer, renderer: &Renderer) -> Option<Sentence> {
    let (figure, end) = match &answer.body {
        _ if is_single(answer) => (renderer.inline(answer)?, String::new()),
        Body::Roll(_) => (renderer.inline(answer)?, " on average".to_owned()),
        Body::Explain(_) => advice(answer, renderer)?,
        _ => grids::highest(answer, renderer).map(|(cell, figure)| (figure, format!(" is the highest, for {cell}")))?,
    };
    let title = answer.title.as_deref().unwrap_or(&answer.source);
    let (before, after) = match title.rsplit_once(GAP).filter(|_| answer.title.is_some() && is_single(answer)) {
        Some((before, after)) => (before.to_owned(), after.to_owned()),
        None => (format!("{title}: "), end),
    };
    let chance = if let Body::Chance(chance) = &answer.body { chance.to_f64() } else { None };
    // A sentence is no place for 2.7e-14%.
    let is_endless = figure.ends_with('%') && (figure.contains('e') || figure.len() > "99.9999%".len());
    let figure = match chance.filter(|_| is_endless) {
        Some(chance) if chance < 1e-4 => "<0.01%".to_owned(),
        Some(chance) if chance > 1.0 - 1e-4 => ">99.99%".to_owned(),
        _ => figure,
    };
    Some(Sentence { before, figure, after, chance })
}

/// The best option, and the rest of its sentence.
fn advice(answer: &Answer, renderer: &Renderer) -> Option<(String, String)> {
    let (best, worth) = answer.advice()?;
    let (first, others) = best.split_first()?;
    let kind = if matches!(worth.body, Body::Chance(_)) { "a chance" } else { "an average" };
    let equals = match others {
        [] => String::new(),
        [other] => format!(" (“{other}” is as good)"),
        _ => format!(" ({} others are as good)", others.len()),
    };
    Some((first.to_string(), format!(", for {kind} of {}{equals}", renderer.inline(&worth)?)))
}

/// The report as it is copied or saved: its sentences, its other answers, and then the numbers that were set.
/// A picture has room for only the first of those other answers.
pub fn stated(report: &Report, run: &Run, is_picture: bool) -> Report {
    let renderer = renderer(run.options());
    let answers = Vec::from_iter(report.answers.iter().map(Answer::without_code));
    let singles = Vec::from_iter(answers.iter().filter(|answer| is_single(answer) || answer.advice().is_some()));
    let mut others = Vec::from_iter(answers.iter().filter(|answer| !is_single(answer)).cloned());
    others.truncate(if is_picture { 1 } else { usize::MAX });
    let in_words = |Sentence { before, figure, after, .. }| format!("{before}{figure}{after}.");
    let sentences = Vec::from_iter(singles.iter().filter_map(|answer| sentence(answer, &renderer)).map(in_words));
    let mut lead = Answer::of_words("Answer", &sentences.join(" "));
    lead.notes.extend(singles.iter().flat_map(|answer| answer.notes.clone()));
    lead.notes.dedup();
    let mut stated = report.clone();
    stated.answers = (!singles.is_empty()).then_some(lead).into_iter().chain(others).collect();
    stated.answers.extend(settings(&run.script));
    stated
}

fn settings(script: &str) -> Vec<Answer> {
    let of_group = |group: &[Control]| {
        let words: Vec<String> = group.iter().filter_map(Control::in_words).collect();
        let title = group[0].group.as_deref().unwrap_or("Settings");
        (!words.is_empty()).then(|| Answer::of_words(title, &words.join(", ")))
    };
    controls(script).chunk_by(|a, b| a.group == b.group).filter_map(of_group).collect()
}

/// The control that an error points at, or whose argument a function has refused.
pub fn control_at_fault(script: &str, error: &Diagnostic) -> Option<String> {
    let place = Some(error.place.range()).filter(|_| error.place.file() == TEXT_NAME)?;
    let pointed = script.get(place.clone())?;
    let argument = error.argument();
    let field = || {
        let statement = editing::definitions(script).into_iter().find(|item| item.range.contains(&place.start))?;
        Some(format!("{}.{}", statement.name, argument?))
    };
    let passed = || {
        let words = Vec::from_iter(editing::highlight(pointed).into_iter().map(|(range, _)| &pointed[range]));
        let call = words.windows(4).find(|four| Some(four[0]) == argument && four[1] == ":");
        call.filter(|four| [",", ")"].contains(&four[3])).map(|four| four[2].to_owned())
    };
    let controls = controls(script);
    let suspects = [field(), passed(), Some(pointed.to_owned())];
    suspects.into_iter().flatten().find(|name| controls.iter().any(|control| control.name == *name))
}
