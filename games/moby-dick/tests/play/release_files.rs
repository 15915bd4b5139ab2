//! Files that an earlier release wrote still open to the same voyages.
//!
//! Commit b77c378 made `samples/release-2`. The files must never be made again, since that would
//! hide a break.

use moby_dick::rules::Cell;
use moby_dick::{MobyDick, Screen};

use tickwell::{Game, Harness, Key};

use crate::session::Session;

/// The player taps F4 with nothing saved, at the title and at sea. Then come three saves and two
/// loads: one with an arrow key held, and one of a save that was made with an arrow key held.
const FIRST_RUN: &[u8] = include_bytes!("../samples/release-2/first-run.replay");
/// The last save of the first run.
const QUICK_SAVE: &[u8] = include_bytes!("../samples/release-2/quick.save");
/// The player loads that save at the title and again at sea, and then saves and loads once more.
const LATER_RUN: &[u8] = include_bytes!("../samples/release-2/later-run.replay");

/// Each recording with its ticks, the ship's last cell, and the last checksum.
const RUNS: [(&[u8], u64, Cell, u64); 2] = [
    (FIRST_RUN, 496, Cell::new(1, 5), 421_707_247_785_702_468),
    (LATER_RUN, 426, Cell::new(4, 6), 5_982_441_953_459_959_441),
];

#[test]
fn recordings_with_saves_and_loads_replay_to_the_same_checksums() {
    for (recording, _, cell, checksum) in RUNS {
        let game = Harness::replay(MobyDick::for_player(), recording).unwrap();
        assert_eq!(game.voyage().map(|voyage| voyage.ship().cell), Some(cell));
        assert_eq!(game.checksum(), Some(checksum));
    }
}

#[test]
fn recordings_can_be_sought_back_and_forth_across_their_loads() {
    for (recording, ticks, _, last_checksum) in RUNS {
        let mut replay = Harness::open_replay(MobyDick::for_player, recording).unwrap();
        let mut checksums = vec![replay.game().checksum()];
        while replay.step_tick() {
            checksums.push(replay.game().checksum());
        }
        assert_eq!((replay.ticks(), replay.game().checksum()), (ticks, Some(last_checksum)));
        for tick in (1..ticks).step_by(29).flat_map(|tick| [tick, ticks - tick]) {
            replay.seek(tick);
            assert_eq!(replay.game().checksum(), checksums[tick as usize], "tick {tick}");
        }
    }
}

#[test]
fn a_recorded_load_with_nothing_saved_is_still_reported() {
    let mut replay = Harness::open_replay(MobyDick::for_player, FIRST_RUN).unwrap();
    for (tick, screen) in [(18, Screen::Title), (84, Screen::Play)] {
        replay.seek(tick);
        let notices = replay.game().notices().join("\n");
        assert_eq!(replay.game().screen(), screen);
        assert!(notices.contains("nothing has been saved"), "tick {tick}: {notices}");
    }
}

#[test]
fn the_quick_save_loads_to_the_same_voyage_and_goes_on_in_the_same_way() {
    let mut play = Session::with_quick_save(QUICK_SAVE);
    play.game.tap(Key::F4);
    play.game.advance_ticks(1);
    assert_eq!((play.screen(), play.ship(), play.notices()), (Screen::Play, (3, 5), String::new()));
    assert_eq!(play.game.game().checksum(), Some(16_701_027_199_782_523_741));
    play.game.advance_ticks(600);
    assert_eq!(play.game.game().checksum(), Some(16_033_660_392_864_919_449));
}
