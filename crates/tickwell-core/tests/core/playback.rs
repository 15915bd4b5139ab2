//! Steering a replay: its pace, pausing, stepping, and taking over.

use std::time::Duration;

use tickwell_core::host::*;
use tickwell_core::*;

use crate::rig::*;

/// Records what `play` does to a game.
fn recorded(settings: Settings, play: impl FnOnce(&mut Rig)) -> Journal {
    let probe = Probe::default();
    let clock = probe.clock.clone();
    let (game, journal) = recording(probe, &clock, settings);
    let mut rig = Rig::of(game);
    play(&mut rig);
    rig.game.finish();
    journal
}

/// Ten seconds at 20 frames a second, so three ticks a frame. D goes down after one second.
fn ten_seconds() -> Journal {
    recorded(at_fps(20), |rig| {
        rig.send(ms(1005), Event::press(Key::KeyD));
        rig.run_until(ms(10_001));
    })
}

fn watching(journal: &Journal) -> Rig {
    let probe = Probe::default();
    let clock = probe.clock.clone();
    let mut game = replaying(probe, &clock, journal);
    game.command(Command::SetSpeed(Speed::NORMAL));
    Rig::of(game)
}

fn ticks(rig: &Rig) -> usize {
    rig.probe().ticks.len()
}

#[test]
fn a_watched_replay_shows_each_frame_at_its_recorded_moment_stutter_included() {
    let moments = [16, 33, 190, 200, 217].map(ms);
    let journal = recorded(uncapped(), |rig| moments.iter().for_each(|at| _ = rig.frame_at(*at)));
    let mut rig = watching(&journal);
    rig.run_until(secs(1));
    let gaps: Vec<Duration> = rig.reports.iter().map(|frame| frame.gap).collect();
    assert_eq!(gaps, [0, 16, 17, 157, 10, 17].map(ms));
    assert_eq!(rig.game.next_frame(), Wake::Never);
}

#[test]
fn a_replay_runs_at_the_speed_that_is_set_and_draws_no_faster_than_the_display() {
    for (speed, expected) in [(0.5, 30), (1.0, 60), (8.0, 480)] {
        let mut rig = watching(&ten_seconds());
        rig.game.command(Command::SetSpeed(Speed::new(speed).unwrap()));
        rig.run_until(ms(1001));
        assert!(ticks(&rig).abs_diff(expected) <= 6, "{} ticks at {speed}", ticks(&rig));
        assert!(rig.drawn.len() <= 62);
    }
}

#[test]
fn a_paused_replay_sleeps_and_owes_nothing_afterwards() {
    let mut rig = watching(&ten_seconds());
    rig.command(ms(501), Command::Pause);
    rig.run_until(secs(60));
    assert_eq!((ticks(&rig), rig.game.next_frame()), (30, Wake::OnArrival));
    rig.command(secs(60), Command::Resume);
    rig.run_until(ms(60_501));
    assert_eq!(ticks(&rig), 60);
}

#[test]
fn a_replay_stops_at_the_very_tick_even_inside_a_frame_and_still_ends_as_recorded() {
    let mut rig = watching(&ten_seconds());
    rig.command(ms(1), Command::RunToTick(400));
    rig.run_until(ms(2));
    assert_eq!(ticks(&rig), 400);
    for expected in 401..=405 {
        rig.game.event(Event::press(Key::ArrowRight));
        rig.run_until(secs(expected as u64));
        assert_eq!(ticks(&rig), expected);
    }
    rig.game.event(Event::press(Key::Space));
    rig.run_until(secs(500));
    let ended = rig.game.finish();
    assert!(ended.failure.is_none());
    assert_eq!((ended.report.ticks, ended.replayed), (600, Some(Ending::Finished)));
}

#[test]
fn taking_over_lets_go_of_the_recorded_keys_and_takes_the_real_ones_with_no_jump_in_time() {
    let mut rig = watching(&ten_seconds());
    let size = Viewport { width: 640, height: 480, scale: 2.0 };
    rig.game.event(Event::Resized(size));
    rig.tap(ms(100), Key::KeyA);
    rig.command(ms(200), Command::RunToTick(100));
    rig.send(secs(30), Event::press(Key::Enter));
    rig.tap(ms(30_500), Key::KeyB);
    rig.run_until(secs(31));
    assert_eq!(rig.game.playback(), None);
    assert!(ticks(&rig).abs_diff(162) <= 1, "{}", ticks(&rig));
    let probe = rig.probe();
    assert_eq!(probe.ticks_where(|input| input.released(Key::KeyD)), [103]);
    assert_eq!(probe.ticks_where(|input| input.pressed(Key::KeyB)).len(), 1);
    assert!(probe.ticks_where(|it| it.pressed(Key::KeyA) || it.pressed(Key::Enter)).is_empty());
    assert_eq!(probe.ticks.last().unwrap().viewport(), Some(size));
    assert!(rig.game.finish().failure.is_none());
}

#[test]
fn a_replay_that_is_taken_over_can_be_recorded_as_one_run() {
    let probe = Probe::default();
    let joined = Journal::new();
    let replay = Replay::from_bytes(ten_seconds().to_bytes()).unwrap();
    let clock = probe.clock.clone();
    let door = Door::new().replay(replay).record(joined.clone());
    let mut game = Loop::start_with(probe, clock, Settings::new(), door).unwrap();
    game.command(Command::RunToTick(100));
    let mut rig = Rig::of(game);
    rig.command(secs(1), Command::TakeOver);
    rig.tap(ms(1500), Key::KeyB);
    rig.run_until(secs(2));
    let live = rig.game.finish().game;

    let mut rig = watching(&joined);
    rig.run_until(secs(10));
    let again = rig.game.finish();
    assert!(again.failure.is_none());
    assert_eq!(again.game.ticks, live.ticks);
}

#[test]
fn closing_the_window_or_a_time_limit_ends_a_replay_cleanly_even_while_it_is_paused() {
    let mut rig = watching(&ten_seconds());
    rig.command(secs(1), Command::Pause);
    rig.send(secs(2), Event::CloseRequested);
    assert_eq!(rig.game.next_frame(), Wake::Never);
    let ended = rig.game.finish();
    assert!(ended.failure.is_none() && ended.replayed.is_none());

    let probe = Probe::default();
    let door = Door::new().replay(Replay::from_bytes(ten_seconds().to_bytes()).unwrap());
    let clock = probe.clock.clone();
    let settings = Settings::new().time_limit(secs(3));
    let mut game = Loop::start_with(probe, clock, settings, door).unwrap();
    game.command(Command::Pause);
    let mut rig = Rig::of(game);
    rig.run_until(ms(2999));
    assert_ne!(rig.game.next_frame(), Wake::Never);
    rig.run_until(secs(3));
    assert_eq!(rig.game.next_frame(), Wake::Never);
}

#[test]
fn a_game_that_ends_before_its_recording_has_diverged_even_without_checksums() {
    let quitter = Probe::ticking(|_, tick| {
        if tick.number() == 77 {
            tick.exit();
        }
    });
    let mut game = replaying(quitter, &ManualClock::new(), &ten_seconds());
    while game.next_frame() != Wake::Never {
        game.frame(|_, _| {});
    }
    assert_eq!(game.finish().failure.unwrap().downcast::<Diverged>().unwrap().tick, 77);
}

#[test]
fn debug_keys_pause_step_and_speed_a_live_game_which_never_sees_them() {
    let mut rig = Rig::new(at_fps(60).overlay(true));
    rig.tap(ms(1005), Key::F6);
    rig.tap(secs(2), Key::F7);
    rig.run_until(secs(3));
    assert_eq!(ticks(&rig), 61);
    rig.tap(secs(3), Key::F9);
    rig.tap(secs(4), Key::F6);
    rig.run_until(secs(5));
    assert!(ticks(&rig).abs_diff(181) <= 2, "{}", ticks(&rig));
    assert!(rig.probe().frames.iter().all(|input| input.events().is_empty()));

    let mut plain = Rig::new(at_fps(60));
    plain.tap(ms(5), Key::F6);
    plain.run_until(ms(1001));
    assert_eq!((ticks(&plain), plain.probe().ticks_where(|it| it.pressed(Key::F6))), (60, vec![1]));
}

#[test]
fn a_live_game_runs_to_a_tick_and_pauses_there() {
    let mut rig = Rig::new(at_fps(60));
    rig.command(ms(105), Command::RunToTick(1000));
    rig.run_until(secs(5));
    assert_eq!(ticks(&rig), 1000);
}
