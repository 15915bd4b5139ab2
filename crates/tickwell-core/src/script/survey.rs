//! Finds the place of a script from another build's save in this build's code.
//!
//! The code is walked with no step running. Each walk lists the steps within those that have been
//! matched so far, so it takes one walk for each level of nesting.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::failure::Failure;
use crate::state::{Legend, NameHash};
use crate::tasks::{Cursor, Node, Shape, StepKind};

/// A step as the code gives it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub kind: StepKind,
    pub name: Option<NameHash>,
    pub length: u64,
}

/// The steps that the code has within one of the cursor's nodes.
struct Block {
    steps: Vec<Step>,
    /// The place of the node that stands for each step, if one does.
    nodes: Vec<Option<usize>>,
}

/// Why a cursor does not fit the code.
pub(super) enum Misfit {
    /// The step at which it stands has gone, or cannot be told from others.
    Step(Option<NameHash>),
    Value(Failure),
}

impl Misfit {
    pub fn describe(&self, legend: &Legend) -> String {
        match self {
            Self::Value(cause) => format!("keeps a value that its type no longer has: {cause}"),
            Self::Step(name) => match name.and_then(|name| legend.step_name(name)) {
                Some(name) => format!("is at its step {name:?}, which has gone or moved"),
                None => "has other steps now, and is at one that has no name".into(),
            },
        }
    }
}

#[derive(Default)]
pub(super) struct Survey {
    /// The blocks that have been matched with the cursor, by the places of their nodes.
    matched: BTreeMap<usize, Block>,
    /// The blocks that the walk is in, each with its place and its steps so far.
    open: Vec<(usize, Vec<Step>)>,
    /// The blocks that this walk has listed for the first time.
    listed: Vec<(usize, Vec<Step>)>,
    pub misfit: Option<Misfit>,
}

impl Survey {
    pub fn open_block(&mut self, place: usize) {
        self.open.push((place, Vec::new()));
    }

    /// A block that gives no steps ends by itself, as when its entity is gone, and needs no match.
    pub fn close_block(&mut self) {
        let is_new = |(place, steps): &(usize, Vec<Step>)| {
            !steps.is_empty() && !self.matched.contains_key(place)
        };
        self.listed.extend(self.open.pop().filter(is_new));
    }

    /// Lists a step. Returns the place of its node, if the walk is to go inside it.
    pub fn meet(&mut self, step: Step, cursor: &Cursor) -> Option<usize> {
        let (parent, steps) = self.open.last_mut()?;
        steps.push(step);
        let place = (*self.matched.get(parent)?.nodes.get(steps.len() - 1)?)?;
        (cursor.nodes[place].kind == step.kind && cursor.end_of(place) > place + 1).then_some(place)
    }

    /// Matches what a walk has listed, and says whether there was anything, so that another is needed.
    pub fn end_walk(&mut self, cursor: &Cursor) -> Result<bool, Misfit> {
        self.misfit.take().map_or(Ok(()), Err)?;
        let goes_on = !self.listed.is_empty();
        for (place, steps) in self.listed.drain(..) {
            self.matched.insert(place, Block::matching(cursor, place, steps)?);
        }
        Ok(goes_on)
    }

    /// Moves the cursor to its place in the code, and says whether a step begins that had not.
    /// Such a step begins `now`.
    pub fn move_cursor(&self, cursor: &mut Cursor, now: u64) -> bool {
        let mut nodes = Vec::new();
        let has_new_step = self.copy(cursor, 0, now, &mut nodes);
        cursor.nodes = nodes.into();
        has_new_step
    }

    fn copy(&self, cursor: &Cursor, place: usize, now: u64, to: &mut Vec<Node>) -> bool {
        let Some(block) = self.matched.get(&place) else {
            to.extend((place..cursor.end_of(place)).map(|it| cursor.nodes[it].clone()));
            return false;
        };
        let mut node = Node { shape: shape_of(&block.steps), ..cursor.nodes[place].clone() };
        let (depth, mut steps) = (node.depth + 1, 0..block.steps.len());
        if !has_branches(&node) {
            let present = block.nodes.iter().position(Option::is_some);
            steps = present.map_or(0..0, |index| index..index + 1);
            node.steps_done = steps.start as u32;
        }
        to.push(node);
        let mut has_new_step = false;
        for (step, child) in steps.map(|index| (block.steps[index], block.nodes[index])) {
            let first = to.len();
            match child.filter(|it| cursor.nodes[*it].kind == step.kind) {
                Some(child) => has_new_step |= self.copy(cursor, child, now, to),
                None => {
                    let has_ended = child.is_some_and(|it| cursor.nodes[it].has_ended);
                    let length = if has_ended { 0 } else { step.length };
                    to.push(Node { has_ended, ..Node::new(step.kind, depth, now, length) });
                    has_new_step = true;
                }
            }
            (to[first].name, to[first].depth) = (step.name, depth);
        }
        has_new_step
    }
}

impl Block {
    fn matching(cursor: &Cursor, place: usize, steps: Vec<Step>) -> Result<Self, Misfit> {
        let parent = &cursor.nodes[place];
        let has_same_shape = [Shape::UNKNOWN, shape_of(&steps)].contains(&parent.shape);
        let mut by_name: BTreeMap<NameHash, Vec<usize>> = BTreeMap::new();
        for (index, step) in steps.iter().enumerate() {
            step.name.into_iter().for_each(|name| by_name.entry(name).or_default().push(index));
        }
        let first = if has_branches(parent) { 0 } else { parent.steps_done as usize };
        let mut nodes = alloc::vec![None; steps.len()];
        for (old_index, child) in (first..).zip(cursor.children_of(place)) {
            let node = &cursor.nodes[child];
            let has_children = cursor.end_of(child) > child + 1;
            let namesakes = node.name.and_then(|name| by_name.get(&name)).map_or(&[][..], |it| it);
            let in_old_place = steps.get(old_index).is_some_and(|step| {
                step.kind == node.kind && node.name.is_none_or(|name| step.name == Some(name))
            });
            let index = match namesakes {
                [index] => Some(*index).filter(|it| !has_children || steps[*it].kind == node.kind),
                [] if node.name.is_some() && node.has_ended => continue,
                _ if has_same_shape && in_old_place => Some(old_index),
                // The steps within it will show whether it is the right one.
                [] if node.name.is_none() && has_children => only_one_of(node.kind, &steps),
                _ => None,
            };
            let index = index.filter(|it| nodes[*it].is_none());
            let leaf_name = || (child..cursor.end_of(child)).find_map(|it| cursor.nodes[it].name);
            nodes[index.ok_or_else(|| Misfit::Step(leaf_name()))?] = Some(child);
        }
        Ok(Self { steps, nodes })
    }
}

fn has_branches(node: &Node) -> bool {
    matches!(node.kind, StepKind::Together | StepKind::Race)
}

fn shape_of(steps: &[Step]) -> Shape {
    steps.iter().fold(Shape::UNKNOWN, |shape, step| shape.then(step.kind))
}

fn only_one_of(kind: StepKind, steps: &[Step]) -> Option<usize> {
    let mut alike = (0..steps.len()).filter(|index| steps[*index].kind == kind);
    alike.next().filter(|_| alike.next().is_none())
}
