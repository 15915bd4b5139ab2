//! Plays a given run again and again, with the timing of its presses changed a little each time.

use std::sync::Mutex;
use std::time::Duration;

use tickwell_core::host::Edit;
use tickwell_core::{Event, Random};

use crate::archive::Archive;
use crate::cause::Stop;
use crate::explorer::Explorer;
use crate::play::Play;
use crate::timeline::{Original, Timeline, is_ending};
use crate::trail::Move;
use crate::util::{index_below, spread};

/// A variation is played for this many steps after its change.
const STEPS_AFTER_CHANGE: u32 = 240;
/// An event that is no further than this from the start of a tick was made just then.
const SAME_MOMENT: Duration = Duration::from_micros(2);

/// The input of a recording after its first frame, with each event at the start of its tick.
pub(crate) fn timeline_of(recording: &Edit) -> Timeline {
    let ticks_in = |time: Duration| time.as_secs_f64() * recording.about().tick_rate.as_hz();
    let mut timeline = Timeline::default();
    for (_, at, event) in recording.events() {
        // The loop makes these by itself.
        if matches!(event, Event::TextEntry(_) | Event::MultiClick(..) | Event::CloseRequested) {
            continue;
        }
        let next = Move::Event(event.clone());
        let step = match is_ending(&next) {
            true => ticks_in(at.saturating_sub(SAME_MOMENT)).ceil(),
            false => ticks_in(at.saturating_add(SAME_MOMENT)).floor(),
        };
        timeline.moves.push((step as u32, next));
    }
    timeline.moves.sort_by_key(|(at, _)| *at);
    timeline.end =
        timeline.moves.last().map_or(0, |(at, _)| *at).saturating_add(STEPS_AFTER_CHANGE);
    timeline
}

/// Moves one event, one whole hold or a few events in a row, and plays what follows.
pub(crate) fn vary(
    original: &Original,
    play: &mut Play,
    explorer: &mut Explorer,
    archive: &Mutex<Archive>,
    random: &mut Random,
) -> Result<(), Stop> {
    let count = original.timeline.moves.len();
    if count == 0 {
        return Ok(());
    }
    let first = index_below(count, random);
    let moved: Vec<usize> = match random.range(0..3) {
        0 => vec![first],
        1 => [first].into_iter().chain(original.timeline.ending_of(first)).collect(),
        _ => (first..count).take(spread(2.0, 5.0, random) as usize).collect(),
    };
    let shift = spread(1.0, 5.0, random) as i32 * if random.chance(0.5) { 1 } else { -1 };
    let at = original.timeline.moves[first].0;
    let mut varied = original.timeline.clone();
    moved.iter().for_each(|&place| {
        varied.moves[place].0 = varied.moves[place].0.saturating_add_signed(shift)
    });
    varied.moves.sort_by_key(|(at, _)| *at);
    let from = original.go_before(at.min(at.saturating_add_signed(shift)), play)?;
    explorer.follow(play, archive, &varied.between(from..at.saturating_add(STEPS_AFTER_CHANGE)))
}
