//! Learns what counts as new in a game, from how the numbers of its state behave.
//!
//! - The player's position, rounded, is the *place*, and its *spot* is where that lies on a map. A [`study()`] finds the
//!   position by playing from one moment in several ways. A jump of it, as by a death or a door, is a *leap*.
//! - A speed or a spare jump is a *detail*, which counts only where the search is stuck.
//! - The number of a room or the flag of a key changes at few places, and stays changed. Such a value is a *milestone*,
//!   and those that a state has are its *context*. A change that may be one is a *lead*, until its [`audition()`].
//! - A clock, a particle and all else that changes often or anywhere is *noise*, and is ignored.

mod audition;
mod change;
mod evidence;
mod eye;
mod grid;
mod history;
mod lens;
mod marks;
mod series;
mod study;
mod values;

pub(crate) use self::audition::audition;
pub(crate) use self::change::{Change, Spot, is_leap};
pub(crate) use self::evidence::{Evidence, Grade, Lead, Sighting};
pub(crate) use self::eye::{Eye, Sight};
pub(crate) use self::grid::Grid;
pub(crate) use self::lens::Lens;
pub(crate) use self::series::Study;
pub(crate) use self::study::study;
pub(crate) use self::values::FLOAT;

/// A number above this is the hash of a text or a variant, and means nothing to a reader.
pub(crate) const LARGEST_PLAIN_VALUE: f64 = 1e15;
