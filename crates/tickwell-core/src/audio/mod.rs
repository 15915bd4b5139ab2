//! Keeps a game's sound in step with the sound card, whose clock runs at a slightly different rate.
//!
//! Ticks push samples into an [`AudioQueue`], and the sound card's callback takes them out.

mod keeper;
mod queue;

pub(crate) use keeper::{LevelKeeper, Production};
pub use queue::AudioQueue;

/// Whether the game's speed or its sound is adjusted when the two clocks drift apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AudioSync {
    /// Ticks follow the sound card, so the sound is never resampled at normal speed. Now and then a
    /// picture is shown twice, or not at all.
    FollowCard,
    /// Ticks are [locked](crate::TickSync::Locked) to a display that is within 0.5% of their rate, and
    /// the game stretches its sound by [`AudioQueue::ratio`].
    Resample,
}
