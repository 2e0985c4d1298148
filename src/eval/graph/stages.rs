//! The positions of a block: one for each roll and choice, merged on the names that are still needed.

use super::Explorer;
use super::sequel::Sequel;
use crate::advice::values::loops as hints;
use crate::dist::Mixer;
use crate::dist::markov::Position;
use crate::eval::{Evaluator, Frame};
use crate::resolve::codes::CHOICE_WITHOUT_GOAL;
use crate::resolve::program::{Block, BlockGoal, Expr, Pattern, Stage, Step, Target};
use crate::value::{Result, Value};

/// A block with up to this many rolls gets positions for them. With more, they would take too much memory.
const MOST_ROLLS_AS_POSITIONS: usize = 2;

/// What a block's stages lead to.
#[derive(Clone, Copy)]
pub enum Ending<'g> {
    /// Its result, which goes to the sequel.
    Result,
    /// Its own goal. The states are the values that the rest of the block needs, and then the goal's.
    Goal(&'g BlockGoal),
}

/// A stage of a block that is being walked.
#[derive(Clone, Copy)]
struct Place<'b> {
    block: &'b Block,
    index: usize,
    ending: Ending<'b>,
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(in crate::eval) fn block_position(
        &mut self,
        explorer: &mut Explorer<'a>,
        block: &Block,
        ending: Ending,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        for (pattern, value) in &block.opening {
            self.define(pattern, value, frame)?;
        }
        // Whatever comes before the first choice can be run forwards, and must be if a `given` rescales it.
        let before_goal = &block.stages[..block.goal.as_ref().map_or(block.stages.len(), |goal| goal.stages - 1)];
        let mut before_choice = before_goal.split(|stage| stage.choice.is_some()).next().unwrap_or_default();
        loop {
            let has_given =
                before_choice.iter().flat_map(|stage| &stage.steps).any(|step| matches!(step, Step::Given(..)));
            if !has_given
                && before_choice.iter().filter(|stage| stage.roll.is_some()).count() <= MOST_ROLLS_AS_POSITIONS
            {
                return self.stage_position(explorer, Place { block, index: 0, ending }, frame, sequel);
            }
            let (last, earlier) = before_choice.split_last().expect("it has a roll or a given");
            let (mut onward, mut is_past, budget) = (Mixer::default(), false, self.budget);
            // A `given` rescales the doubt about this block alone.
            let result = self.with_own_notes(|evaluator| {
                let states = evaluator.stages(earlier, None, frame)?;
                evaluator.stage(last, &states, frame, |evaluator, share, frame| {
                    is_past = true;
                    let position = evaluator.stage_position(
                        explorer,
                        Place { block, index: before_choice.len(), ending },
                        frame,
                        sequel,
                    )?;
                    is_past = false;
                    Ok(onward.add_part(position, &share.yes, &share.total, budget)?)
                })
            });
            match result {
                // The first choice comes earlier than it seemed, in a helper.
                Err(problem) if problem.code == CHOICE_WITHOUT_GOAL && !is_past && explorer.context.you.is_some() => {
                    before_choice = earlier
                }
                Err(problem) => return Err(problem),
                Ok(_) => {
                    let onward = onward.finish();
                    return explorer.branch(onward.weights(), |_, index| Ok(onward.outcomes()[index]));
                }
            }
        }
    }

    fn stage_position(
        &mut self,
        explorer: &mut Explorer<'a>,
        place: Place,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        let Place { block, index, ending } = place;
        if let Ending::Goal(goal) = ending
            && index == goal.stages
        {
            let key = explorer.key(block.stages[index - 1].kept.iter().chain([&goal.slot]).map(|&slot| &frame[slot]));
            return explorer.state_at(&key);
        }
        let stage = block.stages.get(index);
        if stage.is_some_and(Stage::is_blank) {
            return self.stage_position(explorer, Place { index: index + 1, ..place }, frame, sequel);
        }
        let mut build = |evaluator: &mut Self, explorer: &mut Explorer<'a>, frame: &mut Frame| match stage {
            None => evaluator.position(explorer, &block.result, frame, sequel),
            Some(stage) => evaluator
                .deeper(block.result.span, |evaluator| evaluator.branches_of(explorer, place, stage, frame, sequel)),
        };
        match stage.map_or(&block.result_needs, |stage| &stage.needs) {
            // The block as a whole has been merged already, if that is worth it.
            Some(needs) if index > 0 => {
                self.merged(explorer, needs, frame, |explorer, frame| explorer.key_of_slots(needs, frame), build)
            }
            _ => build(self, explorer, frame),
        }
    }

    fn branches_of(
        &mut self,
        explorer: &mut Explorer<'a>,
        place: Place,
        stage: &Stage,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        let mut go_on = |evaluator: &mut Self, explorer: &mut Explorer<'a>, frame: &mut Frame| {
            evaluator.steps_of(explorer, place, stage, frame, sequel)
        };
        let (pattern, source) = match (&stage.roll, &stage.choice) {
            (Some(roll), _) => roll,
            (_, Some(choice)) => return self.choice_position(explorer, choice, frame, &mut go_on),
            _ => return go_on(self, explorer, frame),
        };
        let Some(value) = self.unless_choosing(explorer, source, frame)? else {
            let needed = self.survey.reads(&stage.steps, || place.block.inputs_after(place.index));
            return self.rolling_a_helper(explorer, (pattern, source), &needed, frame, &mut go_on);
        };
        self.go_through(&value);
        let roll = value.to_roll(self.budget).map_err(|problem| problem.placed(source.span))?;
        let table = roll.table(self.budget).map_err(|problem| problem.placed(source.span))?;
        explorer.branch(table.weights(), |explorer, index| {
            self.budget.spend(20)?;
            self.bind_from(pattern, &table.outcomes()[index], source, frame)?;
            go_on(self, explorer, frame)
        })
    }

    /// What follows a stage's roll or choice.
    fn steps_of(
        &mut self,
        explorer: &mut Explorer<'a>,
        place: Place,
        stage: &Stage,
        frame: &mut Frame,
        sequel: &mut Sequel<'_, 'a>,
    ) -> Result<Position> {
        let next = Place { index: place.index + 1, ..place };
        let goal = place.block.goal.as_ref().filter(|goal| goal.stages == next.index);
        for step in &stage.steps {
            match step {
                Step::Define(pattern, value)
                    if let Some(goal) =
                        goal.filter(|goal| matches!(pattern.target, Target::Local(slot) if slot == goal.slot)) =>
                {
                    if matches!(place.ending, Ending::Result) {
                        return self.position(explorer, value, frame, sequel);
                    }
                    let Some(known) = self.unless_choosing(explorer, value, frame)? else {
                        let kept: Vec<_> = stage.kept.iter().copied().filter(|&slot| slot != goal.slot).collect();
                        return self.rolling_a_helper(
                            explorer,
                            (pattern, value),
                            &kept,
                            frame,
                            &mut |evaluator, explorer, frame| evaluator.stage_position(explorer, next, frame, sequel),
                        );
                    };
                    frame[goal.slot] = known;
                }
                Step::Define(pattern, value) => self.define(pattern, value, frame)?,
                // Any above the first choice has been run forwards.
                Step::Given(_, span) => return Err(hints::given_below_helper(*span)),
            }
        }
        self.stage_position(explorer, next, frame, sequel)
    }

    /// Rolls something that holds choices. `needed` is all that the rest reads from before it.
    #[inline(never)]
    fn rolling_a_helper(
        &mut self,
        explorer: &mut Explorer<'a>,
        (pattern, source): (&Pattern, &Expr),
        needed: &[usize],
        frame: &mut Frame,
        next: Onward<'_, 'a>,
    ) -> Result<Position> {
        let ((values, names), mut later) = (self.still_needed(source.span, needed, frame), frame.to_vec());
        let mut resume = |evaluator: &mut Self, explorer: &mut Explorer<'a>, outcome: &Value| {
            evaluator.bind_from(pattern, outcome, source, &mut later)?;
            next(evaluator, explorer, &mut later)
        };
        self.with_sequel(explorer, (pattern, &values, names), &mut resume, |evaluator, explorer, sequel| {
            evaluator.rolled_position(explorer, source, frame, sequel)
        })
    }
}

/// Gives the position that follows, once a roll's outcome or a choice's option is bound.
pub type Onward<'f, 'a> = &'f mut dyn FnMut(&mut Evaluator<'a>, &mut Explorer<'a>, &mut Frame) -> Result<Position>;
