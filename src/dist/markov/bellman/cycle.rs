//! Solves a component that has a cycle: by Gauss-Seidel sweeps with Aitken's extrapolation, and by modified policy
//! iteration if those are slow.
//!
//! Each sweep also pushes every interval outwards by a small margin. Once they have nearly come to rest, a sweep without
//! it brings each strictly inside itself, which is the proof: each side, by playing for its own ends, gains on every
//! cycle. So play ends, and no strategy gets outside the intervals.

use super::formula::{UNDERFLOW, each, higher};
use super::iteration::{Poll, Solver, System};
use super::policy::Policy;
use super::{Interval, Unsettled};
use crate::budget::Stop;
use crate::dist::markov::rounded::power_of_two;

/// A component that is slower than this is left to a solver that factors it. That needs the whole graph and few
/// members, so the second number is for a game with more words so far, or a component with more members, than these.
const MOST_SWEEPS: [usize; 2] = [100, 20_000];
const SMALL_GAME: usize = 2_000_000;
const FEW_MEMBERS: usize = 3_000;
/// After this many sweeps, each is followed by some under the best policy alone. Against an opponent that may go in
/// circles, so it is given up at the second number.
const SWEEPS_WITH_POLICIES: std::ops::Range<usize> = 8..100;
/// A policy is followed for the work of so many whole sweeps, or until its steps have shrunk by this factor.
const WORK_PER_POLICY: usize = 4;
const ENOUGH_SHRINKING: f64 = 100.0;
/// Small steps get as many sweeps to come to rest as the large ones took, and this many more.
const SPARE_SWEEPS: usize = 8;
/// The first margin and the widest, as shares of the values.
const MARGINS: [f64; 2] = [power_of_two(-48), power_of_two(-28)];

#[derive(Clone, Copy)]
struct Margin {
    share: f64,
    least: f64,
}

/// What a sweep did.
#[derive(Default)]
struct Steps {
    /// The sums of their squares, of those of the sweep before, and of the products of the two.
    latest: f64,
    earlier: f64,
    both: f64,
    /// The greatest value, and the most by which a step passed what the proof has room for.
    size: f64,
    excess: f64,
}

impl Solver {
    /// `work` is that of one sweep.
    pub(super) fn settle(&mut self, system: System, work: usize, poll: Poll) -> Result<(), Unsettled> {
        // A small component costs little however slow it is.
        let is_large = self.words > SMALL_GAME || system.members.len() > FEW_MEMBERS;
        let most_sweeps = MOST_SWEEPS[usize::from(is_large)].max(SMALL_GAME / work).min(MOST_SWEEPS[1]);
        // At first each margin is as narrow as its own value is small, which keeps the digits of tiny chances.
        let mut margin = Margin { share: MARGINS[0], least: 1024.0 * UNDERFLOW };
        let (mut small_sweeps, mut large_sweeps, mut has_options) = (0, 0, true);
        self.steps.clear();
        self.steps.resize(system.members.len(), [0.0; 2]);
        for sweeps in 1..most_sweeps {
            let mut policy = (has_options && SWEEPS_WITH_POLICIES.contains(&sweeps)).then(Policy::default);
            let steps = match &mut policy {
                Some(policy) => {
                    self.step(system, margin, poll, |state, words, values| policy.add(state, words, values))
                }
                None => self.step(system, margin, poll, |_, _, _| {}),
            }?;
            if steps.are_at_rest() && self.prove(system, poll)? {
                return Ok(());
            }
            match steps.are_small(margin, system) {
                true => small_sweeps += 1,
                false => large_sweeps += 1,
            }
            // What keeps small steps from coming to rest is rounding, or play that never ends.
            if steps.are_at_rest() || small_sweeps > large_sweeps + SPARE_SWEEPS {
                margin = Margin { share: 8.0 * margin.share, least: margin.least.max(margin.share * steps.size) };
                small_sweeps = 0;
            }
            if margin.share > MARGINS[1] || !steps.latest.is_finite() {
                break;
            }
            if let Some(policy) = policy {
                let saving = work as f64 / self.work_of(policy.system()) as f64;
                has_options = saving > 1.5;
                self.follow(policy.system(), (WORK_PER_POLICY as f64 * saving) as usize, margin, poll)?;
            }
        }
        Err(Unsettled::Unproven)
    }

    fn follow(&mut self, policy: System, most_sweeps: usize, margin: Margin, poll: Poll) -> Result<(), Stop> {
        let mut enough = None;
        for _ in 0..most_sweeps {
            let steps = self.step(policy, margin, poll, |_, _, _| {})?;
            if steps.are_at_rest() || steps.latest <= *enough.get_or_insert(steps.latest / ENOUGH_SHRINKING.powi(2)) {
                break;
            }
        }
        Ok(())
    }

    /// One sweep, with a leap after it if there is one to make. `watch` sees each state, its equation and all values.
    fn step(
        &mut self,
        system: System,
        margin: Margin,
        poll: Poll,
        mut watch: impl FnMut(usize, &[u32], &[Interval]),
    ) -> Result<Steps, Stop> {
        let (mut each_step, mut place) = (std::mem::take(&mut self.steps), 0);
        let [mut latest, mut earlier, mut both, mut size, mut excess] = [[0.0; 2]; 5];
        let add = |a, b| a + b;
        self.sweep(system, poll, |equation, values, state, value| {
            watch(state, equation, values);
            let room = value.map(|end| margin.share * end.abs() + margin.least);
            let value = each(value, [-room[0], room[1]], add);
            let step = each(value, std::mem::replace(&mut values[state], value), |a, b| a - b);
            let before = std::mem::replace(&mut each_step[place], step);
            latest = each(latest, step, |sum, step| sum + step * step);
            earlier = each(earlier, before, |sum, step| sum + step * step);
            both = each(both, each(step, before, |a, b| a * b), add);
            size = each(size, value.map(f64::abs), higher);
            excess = each(excess, each(step, room, |step, room| step.abs() - 0.75 * room), higher);
            place += 1;
        })?;
        let [latest, earlier, both] = [latest, earlier, both].map(|[low, high]| low + high);
        let steps =
            Steps { latest, earlier, both, size: higher(size[0], size[1]), excess: higher(excess[0], excess[1]) };
        if let Some(ratio) = steps.ratio() {
            let rest = ratio / (1.0 - ratio);
            for ((state, _), step) in system.members.iter().zip(&mut each_step) {
                let value = &mut self.values[*state as usize];
                *value = each(*value, std::mem::take(step), |end, step| end + step * rest);
            }
        }
        self.steps = each_step;
        Ok(steps)
    }

    fn prove(&mut self, system: System, poll: Poll) -> Result<bool, Stop> {
        let mut holds = true;
        self.sweep(system, poll, |_, values, state, value| {
            let [low, high] = std::mem::replace(&mut values[state], value);
            holds &= low < value[0] && value[1] < high;
        })?;
        Ok(holds)
    }
}

impl Steps {
    fn are_at_rest(&self) -> bool {
        self.excess <= 0.0
    }

    /// Whether they are not far above the widest margin that any member has.
    fn are_small(&self, margin: Margin, system: System) -> bool {
        self.latest <= (64.0 * (margin.share * self.size + margin.least)).powi(2) * system.members.len() as f64
    }

    /// Where each step is nearly the same share of the one before, the rest of that series is known.
    fn ratio(&self) -> Option<f64> {
        let ratio = self.both / self.earlier;
        let is_geometric = self.latest - ratio * self.both <= 0.01 * (1.0 - ratio) * (1.0 - ratio) * self.latest;
        (is_geometric && 0.0 < ratio && ratio < 1.0 - MARGINS[1] && !self.are_at_rest()).then_some(ratio)
    }
}
