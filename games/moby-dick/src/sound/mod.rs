//! The sound effects. They never affect the game, so a run is the same with and without them.

#[cfg(not(any(windows, target_os = "macos", all(unix, feature = "sound"))))]
mod silence;
#[cfg(any(windows, target_os = "macos", all(unix, feature = "sound")))]
mod speaker;
mod synthesis;

use tickwell::GameInstant;

#[cfg(not(any(windows, target_os = "macos", all(unix, feature = "sound"))))]
pub use self::silence::open_speaker;
#[cfg(any(windows, target_os = "macos", all(unix, feature = "sound")))]
pub use self::speaker::open_speaker;
pub use self::synthesis::SAMPLE_RATE;
use crate::rules::Voyage;

/// A sound effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The ship's bell, as a voyage begins.
    Bell,
    /// The ship has sailed a cell.
    Wash,
    /// The whale blows.
    Blow,
    /// The ship has run over the whale outside its wake.
    NearMiss,
    /// The whale is caught.
    Win,
    /// The whale has got away.
    Loss,
}

impl Cue {
    /// Every cue.
    pub const ALL: [Self; 6] =
        [Self::Bell, Self::Wash, Self::Blow, Self::NearMiss, Self::Win, Self::Loss];

    /// The cues of the tick that `voyage` has just played, which ended at `now`.
    pub(crate) fn of(voyage: &Voyage, now: GameInstant) -> impl Iterator<Item = Self> {
        let won = voyage.outcome().map(|outcome| outcome.won);
        let happened = [
            (Self::Wash, voyage.last_move() == Some(now)),
            (Self::Blow, voyage.last_blow() == Some(now)),
            (Self::NearMiss, voyage.near_miss() == Some(now)),
            (Self::Win, won == Some(true)),
            (Self::Loss, won == Some(false)),
        ];
        happened.into_iter().filter_map(|(cue, happened)| happened.then_some(cue))
    }
}
