//! Turns a trail into a recording, by playing it from its start in a loop that leaves nothing out.

use std::sync::Arc;

use tickwell_core::host::Edit;

use crate::cause::{Cause, Stop, attempt};
use crate::play::Play;
use crate::subject::{Mode, Reached, SharedTape};
use crate::trail::Trail;

pub(crate) struct Recorded {
    pub bytes: Vec<u8>,
    pub tick: u64,
    /// What a replay of it shows, if that is like what was found. Its numbers may differ.
    pub cause: Option<Cause>,
}

/// Records the run of a find that is no hang, and replays that.
pub(crate) fn record(like: &Play, cause: &Cause, trail: &Trail) -> Recorded {
    let tape = SharedTape::default();
    let live = play_on(&tape, like, cause, trail);
    let is_goal = matches!(cause, Cause::Goal(_));
    let bytes = if is_goal { tape.to_bytes() } else { without_checksums(&tape) };
    let mut reached = Reached::default();
    let replayed =
        attempt(|| Arc::clone(like.subject()).replay(&bytes, like.pulse(), &mut reached)).err();
    let cause = match cause.shows_in_a_run() {
        true => if is_goal { live } else { replayed }.filter(|it| it.is_like(cause)),
        false => Some(cause.clone()),
    };
    Recorded { bytes, tick: reached.tick, cause }
}

/// Plays a trail onto a tape, and says what it has shown.
pub(crate) fn play_on(
    tape: &SharedTape,
    like: &Play,
    cause: &Cause,
    trail: &Trail,
) -> Option<Cause> {
    let mut play = like.another(Mode::Recorded(tape.clone()));
    play.stop_at(Some(cause));
    play.ignores_time = true;
    let outcome = attempt(|| play.go_to(trail));
    let finishes = matches!(outcome, Ok(()) | Err(Stop::Ended | Stop::Found(Cause::Goal(_))));
    let at_exit = finishes.then(|| attempt(|| play.finish()).err()).flatten();
    match outcome {
        Err(Stop::Found(cause)) => Some(cause),
        _ => at_exit,
    }
}

/// A recording of a bug must still replay once that is mended.
pub(crate) fn without_checksums(tape: &SharedTape) -> Vec<u8> {
    let bytes = tape.to_bytes();
    Edit::read(&bytes).map_or(bytes, |edit| edit.to_bytes())
}
