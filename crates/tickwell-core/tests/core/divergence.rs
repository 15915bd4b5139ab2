//! What a replay does when the game differs from the recorded one.

use tickwell_core::*;

use crate::ledger::*;
use crate::rig::*;

fn straying(on_divergence: OnDivergence, door: Door) -> Table<Ledger> {
    let recording = ledger_recording(20, |table| table.run_for(ms(5001)));
    let mut table =
        Table::watching(Ledger::straying_at(101), &recording, door.on_divergence(on_divergence));
    table.order(Command::Resume);
    table.run_for(secs(10));
    table
}

#[test]
fn a_divergence_pauses_on_its_tick_and_is_the_failure_if_the_viewer_quits() {
    let mut table = straying(OnDivergence::Pause, Door::new());
    let Playback { tick, paused, diverged_at, .. } = table.playback();
    assert_eq!((tick, paused, diverged_at), (101, true, Some(101)));
    table.tap(Key::ArrowLeft);
    assert_eq!(table.playback().tick, 100);
    table.tap(Key::Escape);
    let failure = table.game.finish().failure.unwrap();
    assert_eq!(failure.downcast_ref::<Diverged>().unwrap().tick, 101);
}

#[test]
fn the_viewer_can_play_on_beyond_a_divergence() {
    let mut table = straying(OnDivergence::Pause, Door::new());
    table.tap(Key::Space);
    table.run_for(secs(1));
    assert!(table.playback().tick > 150);
}

#[test]
fn a_take_over_at_a_divergence_is_no_failure_and_its_recording_replays() {
    let journal = Journal::new();
    let mut table = straying(OnDivergence::Pause, Door::new().record(journal.clone()));
    table.tap(Key::Enter);
    table.run_for(secs(1));
    let Finished { game, failure, .. } = table.game.finish();
    assert!(failure.is_none() && game.ticks > 150);
    let again = Harness::replay(Ledger::straying_at(101), &journal.to_bytes()).unwrap();
    assert_eq!(again.hash, game.hash);
}

#[test]
fn with_checksums_ignored_a_changed_game_gets_all_the_old_input() {
    let journal = Journal::new();
    let table = straying(OnDivergence::Ignore, Door::new().record(journal.clone()));
    let Finished { game, failure, .. } = table.game.finish();
    assert_eq!((game.ticks, failure.is_none()), (300, true));
    assert_eq!(Harness::replay(Ledger::straying_at(101), &journal.to_bytes()).unwrap().ticks, 300);
}

#[test]
#[should_panic = "tick 101"]
fn on_the_harness_the_step_that_diverges_fails_the_test() {
    let mut replay = Harness::open_replay(|| Ledger::straying_at(101), &quiet_recording()).unwrap();
    replay.seek(100);
    replay.step_tick();
}
