//! Visits the parts of a resolved program.

use smallvec::SmallVec;

use super::program::{
    Change, Choice, Clause, DistributionLiteral, Expr, Fused, Loop, NamedDie, Node, Pattern, Rest, Slot, Step, Target,
    Test,
};
use crate::budget::with_stack;

/// Every pass over a program asks each node for its parts, so that should take no allocation.
type Few<T> = SmallVec<[T; 6]>;

/// One text for both kinds of reference, so that they cannot come to differ.
macro_rules! children {
    ($node:expr, $iter:ident $(, $mut:tt)?) => {{
        let mut all = Few::<&$($mut)? Expr>::new();
        match $node {
            Node::Constant(_) | Node::Local(_) | Node::Global(_) | Node::Dice(_) | Node::Function(_) => {}
            Node::Negate(inner)
            | Node::Not(inner)
            | Node::Rolled(inner)
            | Node::Approximate(inner)
            | Node::Field(inner, _)
            | Node::Default(_, inner)
            | Node::Memoised { inner, .. } => all.push(inner),
            Node::Group(_, items)
            | Node::Logic(_, items)
            | Node::Chain(items)
            | Node::Rows(items)
            | Node::Chart(items, _) => all.extend(items),
            Node::Power { base: left, exponent: right, .. } | Node::Index(left, right) => {
                all.extend([&$($mut)? **left, right])
            }
            Node::Range(low, high) => all.extend(low.$iter().chain(high).map(|end| &$($mut)? **end)),
            Node::Compare(test) => {
                let Test { left, right, .. } = &$($mut)? **test;
                all.extend([left, right]);
            }
            Node::Arithmetic(first, rest) => {
                all.push(first);
                all.extend(rest.$iter().map(|(_, operand)| operand));
            }
            Node::With(whole, changes) => {
                all.push(whole);
                all.extend(changes.$iter().flat_map(|Change { place, value, .. }| place.$iter().chain([value])));
            }
            Node::If(branches, otherwise) => {
                all.extend(branches.$iter().flat_map(|(condition, branch)| [condition, branch]));
                all.push(otherwise);
            }
            Node::Comprehension(item, clauses) => {
                all.extend(clauses.$iter().map(|clause| match clause {
                    Clause::For(each) => &$($mut)? each.items,
                    Clause::If(condition) => condition,
                }));
                all.push(item);
            }
            Node::Builtin(_, arguments) => all.extend(&$($mut)? arguments.values),
            Node::Call(function, arguments) => {
                all.push(function);
                all.extend(&$($mut)? arguments.values);
            }
            Node::Fused(fused) => {
                let Fused { arguments, uses, .. } = &$($mut)? **fused;
                all.extend(&$($mut)? arguments.values);
                for used in uses {
                    all.extend(used.bindings.$iter().map(|(_, _, source)| source));
                    all.extend(used.accesses.$iter().flat_map(|(_, argument)| argument));
                }
            }
            Node::Gathered(gathered) => {
                for NamedDie { source, terms, .. } in &$($mut)? gathered.dice {
                    all.push(source);
                    all.extend(terms.$iter().map(|(_, term)| term));
                }
            }
            Node::Block(block) => {
                all.extend(block.opening.$iter().map(|(_, value)| value));
                for stage in &$($mut)? block.stages {
                    all.extend(stage.roll.$iter().map(|(_, source)| source));
                    if let Some(choice) = &$($mut)? stage.choice {
                        let Choice { each, condition, sources, .. } = &$($mut)? **choice;
                        all.extend(sources);
                        all.push(&$($mut)? each.items);
                        all.extend(condition);
                    }
                    all.extend(stage.steps.$iter().map(|(Step::Define(_, value) | Step::Given(value, _))| value));
                }
                all.push(&$($mut)? block.result);
            }
            Node::Loop(repeated) => {
                let Loop { start, rounds, until, body, goal, .. } = &$($mut)? **repeated;
                all.push(start);
                all.extend(rounds.$iter().chain(until).chain([body]));
                all.extend(goal.$iter().flat_map(|goal| &$($mut)? goal.value));
            }
            Node::DistributionLiteral(written) => {
                let DistributionLiteral { listed, rest, .. } = &$($mut)? **written;
                all.extend(listed.$iter().flat_map(|(outcome, chance)| [outcome, chance]));
                match rest {
                    Rest::To(outcome) => all.push(outcome),
                    Rest::None | Rest::ToZero => {}
                }
            }
        }
        all
    }};
}

/// The slots that a node reads itself, and the patterns that it binds.
macro_rules! names {
    ($node:expr, $iter:ident $(, $mut:tt)?) => {{
        let (mut reads, mut patterns) = (Few::<&$($mut)? Slot>::new(), Few::<&$($mut)? Pattern>::new());
        match $node {
            Node::Local(slot) | Node::Default(slot, _) => reads.push(slot),
            Node::Function(closure) | Node::Chart(_, closure) => reads.extend(&$($mut)? closure.captured),
            Node::Memoised { reads: key, .. } => reads.extend(key),
            Node::Loop(repeated) => patterns.push(&$($mut)? repeated.pattern),
            Node::Comprehension(_, clauses) => patterns.extend(clauses.$iter().filter_map(|clause| match clause {
                Clause::For(each) => Some(&$($mut)? each.pattern),
                Clause::If(_) => None,
            })),
            Node::Gathered(gathered) => patterns.extend(gathered.dice.$iter().map(|die| &$($mut)? die.pattern)),
            Node::Fused(fused) => {
                patterns.extend(fused.uses.$iter().flat_map(|used| &$($mut)? used.bindings).map(|(_, bound, _)| bound))
            }
            Node::Block(block) => {
                patterns.extend(block.opening.$iter().map(|(pattern, _)| pattern));
                for stage in &$($mut)? block.stages {
                    patterns.extend(stage.roll.$iter().map(|(pattern, _)| pattern));
                    patterns.extend(stage.choice.$iter().map(|choice| &$($mut)? choice.each.pattern));
                    patterns.extend(stage.steps.$iter().filter_map(|step| match step {
                        Step::Define(pattern, _) => Some(pattern),
                        Step::Given(..) => None,
                    }));
                }
            }
            Node::Constant(_)
            | Node::Global(_)
            | Node::Dice(_)
            | Node::Group(..)
            | Node::Range(..)
            | Node::Negate(_)
            | Node::Not(_)
            | Node::Arithmetic(..)
            | Node::Power { .. }
            | Node::Compare(_)
            | Node::Logic(..)
            | Node::Chain(_)
            | Node::If(..)
            | Node::Builtin(..)
            | Node::Call(..)
            | Node::Index(..)
            | Node::Field(..)
            | Node::With(..)
            | Node::DistributionLiteral(_)
            | Node::Rolled(_)
            | Node::Approximate(_)
            | Node::Rows(_) => {}
        }
        (reads, patterns)
    }};
}

impl Node {
    /// The expressions directly inside it, in the order in which they are worked out. A function's body is not among
    /// them, since it has a frame of its own.
    pub fn children(&self) -> Few<&Expr> {
        children!(self, iter)
    }

    pub fn children_mut(&mut self) -> Few<&mut Expr> {
        children!(self, iter_mut, mut)
    }

    /// The slots that it reads itself, and the patterns that it binds. Those of its children are not among them.
    pub fn names(&self) -> (Few<&Slot>, Few<&Pattern>) {
        names!(self, iter)
    }

    pub fn names_mut(&mut self) -> (Few<&mut Slot>, Few<&mut Pattern>) {
        names!(self, iter_mut, mut)
    }
}

impl Expr {
    /// Visits it and every expression inside it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        with_stack(|| self.node.children().into_iter().for_each(|child| child.walk(visit)));
    }

    /// Whether it, or any expression inside it, passes a test.
    pub fn holds(&self, test: &dyn Fn(&Node) -> bool) -> bool {
        test(&self.node) || with_stack(|| self.node.children().into_iter().any(|child| child.holds(test)))
    }

    /// The slots from outside it that it reads, in rising order.
    pub fn inputs(&self) -> Vec<Slot> {
        let (mut reads, mut bound, mut waiting) = (Vec::new(), Vec::new(), vec![self]);
        while let Some(Expr { node, .. }) = waiting.pop() {
            let (own, patterns) = node.names();
            reads.extend(own);
            bound.extend(patterns.into_iter().flat_map(Pattern::slots));
            // A memo table's key is all that is read inside it.
            if !matches!(node, Node::Memoised { .. }) {
                waiting.extend(node.children());
            }
        }
        // No slot is used for two names, so one that is bound anywhere inside is no input.
        bound.sort_unstable();
        reads.retain(|slot| bound.binary_search(slot).is_err());
        reads.sort_unstable();
        reads.dedup();
        reads
    }
}

impl Pattern {
    pub fn slots(&self) -> Vec<Slot> {
        match &self.target {
            Target::Local(slot) => vec![*slot],
            Target::Parts(_, parts) => parts.iter().flat_map(Pattern::slots).collect(),
            Target::Global(_) | Target::Ignore => Vec::new(),
        }
    }
}
