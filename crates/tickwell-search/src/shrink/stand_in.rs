//! Shrinks the run of a find that no single replay shows, such as a dead end, or that cannot be shown twice on
//! one thread, such as a hang.
//!
//! The cell that the run ends in stands in for the find. The short way to that is then put to the real test.

use tickwell_core::Random;

use crate::cause::{Cause, Stop};
use crate::checks::{self, Flaw};
use crate::controls::{Controls, Player, Style};
use crate::play::Play;
use crate::shared::Shared;
use crate::timeline::Timeline;
use crate::trail::Trail;
use crate::util::lock;

/// The run of a hang is shrunk up to this many steps before it.
const STEPS_BEFORE_HANG: u32 = 30;
/// A save may go wrong, and a game may hang, only with some of the input that can follow.
const TRIES_OF_A_SAVE: u32 = 64;
const TRIES_OF_A_HANG: u32 = 2000;

/// The part of a find's run that is to be shrunk.
pub(crate) fn part_to_shrink(cause: &Cause, trail: &Trail) -> Trail {
    let Cause::Hang(_) = cause else { return trail.clone() };
    let timeline = Timeline::of(trail.moves());
    trail.root().then(&timeline.between(0..timeline.end.saturating_sub(STEPS_BEFORE_HANG)))
}

/// Gives the find as the `short` run shows it, if it does. At a hang this never returns, and the thread that
/// watches this one takes the run from its pulse.
pub(crate) fn test(
    shared: &Shared,
    (cause, long): (&Cause, &Trail),
    short: &Trail,
    play: &mut Play,
    controls: &Controls,
    random: &mut Random,
) -> Result<Flaw, Stop> {
    match cause {
        Cause::BadSave(_) => {
            let mut tries =
                (0..TRIES_OF_A_SAVE).map(|_| checks::check_save(play, short, controls, random));
            tries.find_map(Result::transpose).transpose()
        }
        Cause::Unrepeatable(_) => checks::check_determinism(play, short),
        Cause::DeadEnd { .. } => {
            let dead_ends = lock(&shared.dead_ends).take();
            dead_ends.map_or(Ok(None), |mut it| it.inquire(short, play, controls, random))
        }
        Cause::Hang(_) => {
            play_into_hang((cause, long), short, play, controls, random).map(|()| None)
        }
        _ => Ok(None),
    }
}

/// Makes the last moves of the long run after the short one, and then others.
fn play_into_hang(
    (cause, long): (&Cause, &Trail),
    short: &Trail,
    play: &mut Play,
    controls: &Controls,
    random: &mut Random,
) -> Result<(), Stop> {
    let (timeline, shrunk_part) = (Timeline::of(long.moves()), part_to_shrink(cause, long));
    let from = shrunk_part.length().steps;
    play.go_to(&shrunk_part)?;
    let held = play.held().to_vec();
    play.go_to(short)?;
    play.hold_only(&held);
    timeline
        .between(from..timeline.end + STEPS_BEFORE_HANG)
        .iter()
        .try_for_each(|next| play.make(next))?;
    for _ in 0..TRIES_OF_A_HANG {
        play.go_to(short)?;
        let mut player = Player::new(controls, Style::Sparing, play, random);
        (0..4 * STEPS_BEFORE_HANG).try_for_each(|_| player.step(play, random))?;
    }
    Ok(())
}
