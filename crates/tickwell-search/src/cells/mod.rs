//! Learns what counts as new in a game, from how the numbers of its state behave.
//!
//! A *study* plays at random and then stands still, in turns. That sorts the numbers into four roles:
//!
//! - A clock or a particle changes whether or not the player does anything, and is ignored.
//! - A room or a key changes seldom, and stays changed. Such numbers together are the *context*.
//! - A position changes often, and comes to rest at many values. Such numbers, rounded, are the *place*.
//! - A speed changes often, and returns to one value. It is a *detail*, which counts only in a context
//!   where the search is stuck.

mod eye;
mod floats;
mod learner;
mod lens;
mod study;
mod table;
mod variable;

pub(crate) use self::eye::{Eye, Sight, is_leap};
pub(crate) use self::floats::FLOAT;
pub(crate) use self::learner::Learner;
pub(crate) use self::lens::{Atom, Lens};
pub(crate) use self::study::study;

/// A number above this is the hash of a text or a variant, and means nothing to a reader.
pub(crate) const LARGEST_PLAIN_VALUE: f64 = 1e15;
