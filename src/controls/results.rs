//! Results for the reader of a calculator, who sees a form and no script.

use crate::report::{Answer, Axis, Body, Explanation, Group, Grouping, Outcome, Stakes, Strategy, Unit, shared_words};

impl Answer {
    /// Plain words under a title, to stand among other answers.
    pub fn of_words(title: &str, words: &str) -> Answer {
        Answer {
            title: Some(title.to_owned()),
            source: String::new(),
            line: 1,
            exact: true,
            bound: Some(0.0),
            doubt: 0.0,
            notes: Vec::new(),
            body: Body::Value(Outcome::Symbol(words.to_owned())),
            reading: None,
            point: None,
            for_values: Vec::new(),
            unit: None,
            columns: Vec::new(),
        }
    }

    /// The same answer, named by its titles alone. One that the script gave no title keeps its expression.
    ///
    /// ```
    /// let script = "let n = 4\ncompare \"{n} or more\": d(die_size) >= n for die_size in [6, 8]";
    /// let answer = oddsmith::Session::new().run("dice", script).answers[0].without_code();
    /// assert_eq!((answer.title.as_deref(), &*answer.source), (Some("4 or more, by die size"), ""));
    /// ```
    pub fn without_code(&self) -> Answer {
        let mut answer = self.clone();
        let title = match &mut answer.body {
            Body::Group(Group { items, grouping: Grouping::Compare(_) }) => name_comparison(items),
            Body::Group(Group { items, grouping: Grouping::Sweep { axes, titles, .. } }) => {
                name_sweep(items, axes, titles)
            }
            Body::Explain(explanation) => name_choice(explanation),
            Body::Roll(roll) => {
                roll.table = roll.table.relabel(roll.table.outcomes().iter().map(spaced).collect());
                None
            }
            _ => None,
        };
        answer.title = answer.title.or(title);
        if answer.title.is_some() {
            answer.source.clear();
        }
        answer
    }

    /// For an `explain` whose first choice has only one situation: its best options, and what best play comes to.
    pub fn advice(&self) -> Option<(Vec<&Outcome>, Answer)> {
        let Body::Explain(Explanation { play, .. }) = &self.body else { return None };
        let ranking = play.strategies.first()?.ranking.as_ref().filter(|ranking| ranking.is_only)?;
        let best = ranking.options.iter().take_while(|ranked| ranked.cost == 0.0).map(|ranked| &ranked.option);
        let worth = play.worth.as_ref()?;
        let (body, unit) = match worth.stakes {
            Stakes::Chance => (Body::Chance(worth.value.clone()), None),
            _ => (Body::Number(worth.value.clone()), Some(Unit::Amount)),
        };
        let (exact, doubt, bound) = (worth.doubt == 0.0, worth.doubt, self.bound);
        Some((best.collect(), Answer { body, unit, exact, doubt, bound, ..Answer::of_words("", "") }))
    }

    /// The labels of the rows and of the columns, if it compares one number or chance over two `for` clauses.
    /// Its group's items are then the cells, row by row.
    pub fn grid(&self) -> Option<[Vec<String>; 2]> {
        let Body::Group(Group { items, grouping: Grouping::Sweep { axes, .. } }) = &self.body else { return None };
        let [rows, columns] = &axes[..] else { return None };
        let are_figures = items.iter().all(|item| matches!(item.body, Body::Number(_) | Body::Chance(_)));
        let is_whole = !items.is_empty() && items.len() == rows.values.len() * columns.values.len();
        (are_figures && is_whole).then(|| [rows, columns].map(|axis| Vec::from_iter(labels(axis))))
    }
}

fn labels(axis: &Axis) -> impl Iterator<Item = String> {
    axis.values.iter().map(Outcome::to_string)
}

/// `knocked_out` becomes `knocked out`.
fn spaced(outcome: &Outcome) -> Outcome {
    if let Outcome::Symbol(name) = outcome { Outcome::Symbol(name.replace('_', " ")) } else { outcome.clone() }
}

/// An adviser is named by its choice. The form shows what that choice knows.
fn name_choice(explanation: &mut Explanation) -> Option<String> {
    let strategies = &mut explanation.play.strategies;
    for Strategy { name, depends_on, .. } in strategies.iter_mut() {
        depends_on.iter_mut().chain([name]).for_each(|name| *name = name.replace('_', " "));
    }
    let Strategy { name, ranking, .. } = strategies.first_mut()?;
    let ranking = ranking.as_mut().filter(|ranking| ranking.is_only)?;
    ranking.known.clear();
    for option in ranking.options.iter_mut().map(|ranked| &mut ranked.option) {
        if let Outcome::List(items) = option {
            let words = items.iter().map(Outcome::to_string).reduce(|so_far, next| format!("{so_far}, {next}"));
            *option = Outcome::Symbol(words.unwrap_or_else(|| "none".to_owned()));
        }
    }
    let mut letters = name.chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}

/// `Slain: Axe` and `Slain: Sword` become `Axe` and `Sword`, under the title `Slain`.
fn name_comparison(items: &mut [Answer]) -> Option<String> {
    let titles: Vec<String> = items.iter().map(|item| item.title.clone()).collect::<Option<_>>()?;
    let shared = titles.first()?.split_once(": ").map(|(shared, _)| shared);
    let rest = |title: &String| Some(title.strip_prefix(shared?)?.strip_prefix(": ")?.to_owned());
    let Some(names) = titles.iter().map(rest).collect::<Option<Vec<_>>>() else { return Some(titles.join(" vs ")) };
    items.iter_mut().zip(names).for_each(|(item, name)| item.title = Some(name));
    shared.map(str::to_owned)
}

/// A sweep keeps each title as it was written, with its braces. The words that its items share take that place.
fn name_sweep(items: &mut [Answer], axes: &mut [Axis], titles: &mut [Option<String>]) -> Option<String> {
    axes.iter_mut().for_each(|axis| axis.name = axis.name.replace('_', " "));
    let series = titles.len();
    for (index, title) in titles.iter_mut().enumerate().filter(|(_, title)| title.is_some()) {
        *title = Some(shared_words(items.iter().skip(index).step_by(series)).unwrap_or("Result".into()));
    }
    let names: Vec<String> = titles.iter().cloned().collect::<Option<_>>()?;
    if let [only] = titles {
        // It becomes the answer's own title, and would stand twice.
        *only = None;
    }
    match (&*axes, &names[..]) {
        ([axis], [name]) if axis.values.iter().all(|value| matches!(value, Outcome::Symbol(_))) => {
            items.iter_mut().zip(labels(axis)).for_each(|(item, label)| item.title = Some(label));
            Some(name.clone())
        }
        ([axis], _) => Some(format!("{}, by {}", names.join(" vs "), axis.name)),
        _ => Some(names.join(" vs ")),
    }
}
