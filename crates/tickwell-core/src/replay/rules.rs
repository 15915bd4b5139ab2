//! The rules by which the world turns a frame's record into ticks.
//!
//! Mending the world's behaviour changes what a recording does. So a recording names its rules and
//! is replayed by them, while a new run or a take-over uses today's. Every difference is listed here.

use serde::{Deserialize, Serialize};

use crate::input::ReleaseRule;

/// Stored by its place: add new rules at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Rules {
    /// Those of every recording in version 1 of the format.
    V1,
    /// Those of version 2.
    V2,
    /// The first of version 3.
    V3,
    V4,
}

impl Rules {
    pub const CURRENT: Self = Self::V4;

    /// Ticks and arrivals are taken in the order of their moments. Before, all of a frame's
    /// arrivals came before its first tick.
    pub fn interleaves_ticks(self) -> bool {
        self >= Self::V2
    }

    /// A pause cancels real time that is overdue, and overload never drops a manual step. Before,
    /// both kinds were kept while paused, and both were dropped while running.
    pub fn tells_steps_from_real_time(self) -> bool {
        self >= Self::V2
    }

    /// Input at speed 0 waits for the next tick. Before, it counted as made during a pause.
    pub fn keeps_input_at_speed_zero(self) -> bool {
        self >= Self::V2
    }

    /// A full queue of a pause's events gives up its oldest. Before, it gave up all.
    pub fn keeps_last_events_of_pause(self) -> bool {
        self >= Self::V2
    }

    /// Text entry that a tick turns on counts from the next tick. Before, from the next frame.
    pub fn starts_typing_at_next_tick(self) -> bool {
        self >= Self::V2
    }

    /// A task's own pause is apart from its group's. Before, resuming either undid both.
    pub fn keeps_pauses_apart(self) -> bool {
        self >= Self::V2
    }

    /// A timer can move itself in its last firing. Before, it had ended by then.
    pub fn timer_outlives_last_firing(self) -> bool {
        self >= Self::V2
    }

    /// After a load or a rewind, bindings stay the player's, missed releases arrive, and only the jobs
    /// of that moment go on. Before, bindings went back, and only jobs in a group were cancelled.
    pub fn keeps_players_side_across_jumps(self) -> bool {
        self >= Self::V3
    }

    /// A snapshot can hold any closure, and a save one from `after`. Before, those were refused.
    pub fn copies_any_closure(self) -> bool {
        self >= Self::V3
    }

    /// A large state is added to the history only every few ticks. Before, it was in each.
    pub fn spaces_large_states(self) -> bool {
        self >= Self::V3
    }

    /// A save's outcome can arrive later, and a save of another build is fitted to this one or refused.
    /// Before, the outcome came at once, and tasks and steps were taken by their order.
    pub fn saves_across_updates(self) -> bool {
        self >= Self::V3
    }

    /// What is still down after a menu or after text entry is held. Before, it had to be pressed again.
    pub fn holds_after_any_interruption(self) -> bool {
        self >= Self::V3
    }

    /// A save that is loaded has a place of its own in the record. Before, it was among the recorded
    /// values, in parts.
    pub fn records_whole_saves(self) -> bool {
        self >= Self::V3
    }

    /// How long a late release waits.
    pub fn release_rule(self) -> ReleaseRule {
        if self >= Self::V4 { ReleaseRule::NextTick } else { ReleaseRule::UpToTwoTicks }
    }
}
