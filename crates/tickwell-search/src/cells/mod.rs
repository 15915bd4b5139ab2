//! Learns what counts as new in a game, from how the numbers of its state behave.
//!
//! - The player's position, rounded, is the *place*. A [study] finds it by playing from one moment in several ways.
//! - A speed or a spare jump is a *detail*, which counts only where the search is stuck.
//! - A room or a key changes at few places, and stays changed. Such numbers together are the *context*. A number
//!   has to earn that role, by the [`Evidence`] of all runs and by an [audition].
//! - A clock, a particle and all else that changes often or anywhere is *noise*, and is ignored.

mod audition;
mod evidence;
mod eye;
mod grid;
mod history;
mod lens;
mod marks;
mod series;
mod study;
mod values;

pub(crate) use self::audition::{Grade, audition};
pub(crate) use self::evidence::{Evidence, Lead, Sighting};
pub(crate) use self::eye::{Change, Eye, Sight, Spot, is_leap};
pub(crate) use self::grid::Grid;
pub(crate) use self::lens::Lens;
pub(crate) use self::study::{Study, study};
pub(crate) use self::values::FLOAT;

/// A number above this is the hash of a text or a variant, and means nothing to a reader.
pub(crate) const LARGEST_PLAIN_VALUE: f64 = 1e15;
