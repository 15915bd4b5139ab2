//! The way to a moment of the game: where it began, and every move since.
//!
//! A trail is plain data, so any thread can play it, and a folder can keep it. Trails that have
//! branched from one another share the part that they have in common.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell_core::Event;

/// An event counts as much as this many steps, where the search chooses between two ways to a place.
const STEPS_PER_EVENT: u32 = 16;

/// This is stored data: add new variants at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Move {
    Event(Event),
    /// Lets this many steps pass. A step is one tick, or as long as one while the game is paused.
    Wait(u32),
    Stall(Duration),
}

/// This is stored data: add new variants at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Origin {
    NewGame {
        seed: u64,
    },
    Save {
        seed: u64,
        save: Vec<u8>,
    },
    /// The game is taken over after the first frame of this recording.
    Recording(Vec<u8>),
}

impl Origin {
    /// Whether they differ at most in their seeds.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::NewGame { .. }, Self::NewGame { .. }) => true,
            (Self::Save { save, .. }, Self::Save { save: its, .. }) => save == its,
            _ => self == other,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Length {
    pub events: u32,
    pub steps: u32,
}

impl Length {
    pub fn add(&mut self, next: &Move) {
        match next {
            Move::Wait(steps) => self.steps = self.steps.saturating_add(*steps),
            Move::Event(_) | Move::Stall(_) => self.events = self.events.saturating_add(1),
        }
    }

    pub fn cost(self) -> u32 {
        self.events.saturating_mul(STEPS_PER_EVENT).saturating_add(self.steps)
    }
}

#[derive(Clone)]
pub(crate) struct Trail(Arc<Link>);

struct Link {
    origin: Arc<Origin>,
    parent: Option<Trail>,
    moves: Box<[Move]>,
    length: Length,
}

impl Trail {
    pub fn new(origin: Origin) -> Self {
        let (origin, moves) = (Arc::new(origin), Box::default());
        Self(Arc::new(Link { origin, parent: None, moves, length: Length::default() }))
    }

    /// This trail, followed by more moves.
    pub fn then(&self, moves: &[Move]) -> Self {
        if moves.is_empty() {
            return self.clone();
        }
        let mut length = self.length();
        moves.iter().for_each(|next| length.add(next));
        let (origin, parent) = (Arc::clone(&self.0.origin), Some(self.clone()));
        Self(Arc::new(Link { origin, parent, moves: moves.into(), length }))
    }

    /// Tells this trail from any other that exists at the same time.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub fn parent(&self) -> Option<&Self> {
        self.0.parent.as_ref()
    }

    /// The moves since its parent.
    pub fn last_moves(&self) -> &[Move] {
        &self.0.moves
    }

    pub fn length(&self) -> Length {
        self.0.length
    }

    /// This trail, its parent, and so on back to the origin.
    pub fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |trail| trail.parent())
    }

    pub fn root(&self) -> &Self {
        self.ancestry().last().unwrap_or(self)
    }

    pub fn moves(&self) -> Vec<Move> {
        self.moves_since(self.root())
    }

    pub fn moves_since(&self, ancestor: &Self) -> Vec<Move> {
        let links: Vec<_> = self.ancestry().take_while(|link| link.id() != ancestor.id()).collect();
        links.iter().rev().flat_map(|link| link.last_moves()).cloned().collect()
    }

    /// The memory that it adds to its parent's.
    pub fn own_bytes(&self) -> usize {
        size_of::<Link>() + size_of_val(self.last_moves()) + 4 * size_of::<usize>()
    }
}

/// A long trail would overflow the stack if each link dropped its parent.
impl Drop for Link {
    fn drop(&mut self) {
        let mut next = self.parent.take();
        while let Some(trail) = next {
            next = Arc::into_inner(trail.0).and_then(|mut link| link.parent.take());
        }
    }
}

/// Adds a move to a list, in which two waits in a row are one.
pub(crate) fn append(moves: &mut Vec<Move>, next: Move) {
    match (moves.last_mut(), next) {
        (_, Move::Wait(0)) => {}
        (Some(Move::Wait(steps)), Move::Wait(more)) => *steps = steps.saturating_add(more),
        (_, next) => moves.push(next),
    }
}
