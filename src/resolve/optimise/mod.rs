//! The optimiser: every rewrite of the resolved tree that is only made for speed.
//!
//! It changes rolls, and never the code that reads them. Where that code cannot tell two outcomes apart, the roll gives
//! one of them with the weight of both. What the code can see is learned from a normal form of it, which is thrown
//! away afterwards. So a branch that is not taken stays untaken, and an error keeps its place and its words.

mod frame;
mod normal;
mod throws;
mod totals;
mod trace;

use std::rc::Rc;

pub use throws::sorted_pools;

use self::frame::{Callees, Frame};
use super::program::{Action, Block, Clause, Closure, Expr, Node, Program, Statement, Target, TitlePart, Titled};
use super::stages;
use crate::budget::{Budget, Stop, with_stack};
use crate::diagnostic::Problem;

pub fn optimise(statements: &mut [Statement], program: &mut Program, budget: &Budget) -> Result<(), Problem> {
    for Statement { action, span, slots } in statements {
        for expr in expressions(action) {
            let mut frame = Frame { callees: Callees::of(expr), program, budget, slots: *slots };
            frame.functions_in(expr).and_then(|()| frame.rewrite(expr)).map_err(|stop| stop.at(*span))?;
            *slots = frame.slots;
        }
        match action {
            Action::For { body, .. } => with_stack(|| optimise(body, program, budget))?,
            Action::Define(pattern, value) if let Target::Global(index) = pattern.target => {
                program.definitions.insert(index, (value.clone(), *slots));
            }
            _ => {}
        }
    }
    Ok(())
}

fn expressions(action: &mut Action) -> Vec<&mut Expr> {
    fn titled(Titled { title, value }: &mut Titled) -> impl Iterator<Item = &mut Expr> {
        let parts = title.iter_mut().flatten();
        parts.filter_map(|part| if let TitlePart::Value(value) = part { Some(value) } else { None }).chain([value])
    }
    match action {
        Action::Define(_, value) => vec![Rc::make_mut(value)],
        Action::Show { item, .. } => titled(item).collect(),
        Action::Compare { items, sweeps, .. } => {
            let clauses = sweeps.iter_mut().map(|clause| match clause {
                Clause::For(each) => &mut each.items,
                Clause::If(condition) => condition,
            });
            items.iter_mut().flat_map(titled).chain(clauses).collect()
        }
        Action::Explain { value, .. } | Action::Assert(value) => vec![value],
        Action::Sample { count, roll } => count.iter_mut().chain([roll]).collect(),
        Action::For { each, .. } => vec![&mut each.items],
    }
}

/// A quick test that spares most code any copy.
fn may_gain(node: &Node) -> bool {
    let Node::Block(block) = node else { return throws::is_sorted(node) };
    let rolled = || block.stages.iter().filter_map(|stage| Some(&stage.roll.as_ref()?.1));
    rolled().count() >= totals::FEWEST_ROLLS || rolled().any(|source| sorted_pools(source) > 0)
}

impl Frame<'_> {
    /// Optimises the body of each function that the expression makes.
    fn functions_in(&mut self, expr: &Expr) -> Result<(), Stop> {
        let mut closures = Vec::new();
        expr.walk(&mut |part| {
            if let Node::Function(closure) | Node::Chart(_, closure) = &part.node {
                closures.push(closure);
            }
        });
        closures.into_iter().try_for_each(|closure| with_stack(|| self.function(closure)))
    }

    fn function(&mut self, closure: &Closure) -> Result<(), Stop> {
        let mut code = self.program.functions[closure.code].clone();
        if !code.body.holds(&|node| may_gain(node) || matches!(node, Node::Function(_) | Node::Chart(..))) {
            return Ok(());
        }
        let callees = self.callees.inside(closure, &code);
        let mut frame = Frame { callees, program: self.program, budget: self.budget, slots: code.slots };
        frame.functions_in(&code.body)?;
        if code.body.holds(&may_gain) {
            let changed = Rc::make_mut(&mut code);
            frame.rewrite(&mut changed.body)?;
            changed.slots = frame.slots;
            self.program.functions[closure.code] = code;
        }
        Ok(())
    }

    /// Outer blocks go first, so that they see the inner ones as they were written.
    fn rewrite(&mut self, expr: &mut Expr) -> Result<(), Stop> {
        let may_gain = may_gain(&expr.node);
        match &mut expr.node {
            Node::Block(block) if may_gain => self.block(block)?,
            other => self.fuse_single_use(other)?,
        }
        let parts = match &mut expr.node {
            // Their other children are copies.
            Node::Fused(fused) => fused.arguments.values.iter_mut().collect(),
            Node::Gathered(gathered) => gathered.dice.iter_mut().map(|die| &mut die.source).collect(),
            other => other.children_mut(),
        };
        parts.into_iter().try_for_each(|part| with_stack(|| self.rewrite(part)))
    }

    fn block(&mut self, block: &mut Block) -> Result<(), Stop> {
        // A strategy shows the outcomes that a choice knows, and so must have them all.
        if frame::has_own_play(block) {
            return Ok(());
        }
        let mut lines = stages::lines_of(block);
        let may_choose = |line: &stages::Line| matches!(line, stages::Line::Roll(_, source) if self.may_choose(source));
        let mut later = lines.split_off(lines.iter().rposition(may_choose).map_or(0, |last| last + 1));
        self.gather(&mut later, &block.result)?;
        self.fuse_throws(&mut later, &block.result)?;
        lines.extend(later);
        *block = stages::cut(lines, block.result.clone(), self.budget)?;
        Ok(())
    }
}
