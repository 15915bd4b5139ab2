//! The phases of a frame, called one by one by an engine that owns the loop.

use tickwell_core::*;

use crate::rig::*;

fn logging() -> Probe {
    Probe {
        on_tick: Some(|probe, tick| probe.note(format!("tick {}", tick.number()))),
        on_frame: Some(|probe, frame| probe.note(format!("frame {}", frame.number()))),
        ..Probe::default()
    }
}

#[test]
fn a_phase_runs_those_before_it_and_none_runs_twice() {
    let mut rig = Rig::with(logging(), at_fps(20));
    rig.clock.advance(ms(50));
    assert!(rig.game.run_tick() && rig.game.begin_frame());
    assert_eq!(rig.probe().log, ["frame 1", "tick 1"]);
    assert!(rig.game.run_tasks() && rig.game.run_tasks() && !rig.game.run_tick());
    assert_eq!(rig.frame().ticks, 3);
    assert_eq!(rig.probe().log, ["frame 1", "tick 1", "tick 2", "tick 3", "frame 2"]);
}

#[test]
fn the_engines_own_time_counts_towards_the_frame_and_its_limit_but_no_account() {
    let mut rig = Rig::new(at_fps(60));
    rig.clock.advance(ms(200));
    while rig.game.run_tick() {
        rig.clock.advance(ms(20));
    }
    let frame = rig.frame();
    assert_eq!((frame.ticks, frame.cost), (3, ms(60)));
    assert!(rig.report().accounts().iter().all(|it| it.cost.max().is_zero()));
}

#[test]
fn an_event_that_comes_between_two_phases_reaches_the_next_frame() {
    let mut rig = Rig::new(at_fps(60));
    rig.clock.advance(ms(17));
    rig.game.begin_frame();
    rig.game.event(Event::press(Key::Space));
    assert_eq!(rig.game.next_frame(), Wake::At(rig.clock.now()));
    rig.run_until(ms(60));
    assert_eq!(rig.probe().ticks_where(|input| input.pressed(Key::Space)), [2]);
}

#[test]
fn a_loop_that_is_finished_within_a_frame_completes_it_and_replays() {
    let clock = ManualClock::new();
    let (mut game, journal) = recording(logging(), &clock, at_fps(20));
    game.frame(|_, _| {});
    clock.advance(ms(50));
    game.run_tick();
    let log = game.finish().game.log;
    assert_eq!(log.last().unwrap(), "frame 2");
    assert_eq!(Harness::replay(logging(), &journal.to_bytes()).unwrap().log, log);
}

#[test]
fn a_fast_replay_keeps_its_speed_also_if_frames_with_nothing_to_play_are_not_ended() {
    let clock = ManualClock::new();
    let (mut live, journal) = recording(Probe::default(), &clock, at_fps(60).time_limit(secs(4)));
    while let Wake::At(deadline) = live.next_frame() {
        clock.set(deadline);
        live.frame(|_, _| {});
    }
    live.finish();

    let began = clock.now();
    let mut game = replaying(Probe::default(), &clock, &journal);
    game.command(Command::SetSpeed(Speed::percent(400)));
    while let Wake::At(deadline) = game.next_frame() {
        assert!(clock.now() - began < secs(2), "it is too slow");
        if game.begin_frame() {
            game.frame(|_, _| {});
        } else {
            clock.set(deadline);
        }
    }
    assert_eq!(game.report().ticks, 240);
    assert!((clock.now() - began).abs_diff(secs(1)) < ms(1));
}

/// It counts its own steps: one for each 10 ms that it is given.
#[derive(Default)]
struct Engine {
    owed: std::time::Duration,
    steps: u64,
    events: u32,
    readings: Vec<u64>,
}

impl Game for Engine {
    fn run_phases(phases: &mut dyn host::Phases<Self>) {
        if !phases.begin_frame() {
            return;
        }
        let time = phases.take_time();
        phases.game_mut().owed += time.min(ms(100));
        phases.note_dropped(time.saturating_sub(ms(100)));
        phases.run_hook(&mut |it, cx| it.readings.push(cx.recorded(|| it.steps).unwrap()));
        while phases.game_mut().owed >= ms(10) && phases.force_tick() == host::TickOutcome::Ran {
            phases.game_mut().owed -= ms(10);
        }
    }

    fn claim(&mut self, _: &Event, _: &mut Context<Self>) -> bool {
        self.events += 1;
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        assert!(tick.input().events().is_empty());
        self.steps += 1;
    }
}

#[test]
fn an_engine_that_takes_the_time_gets_just_the_ticks_that_it_forces_and_replays() {
    let mut play = Harness::with_settings(Engine::default(), at_fps(5));
    play.tap(Key::Space);
    play.advance_frames(5);
    assert_eq!((play.report().ticks, play.report().dropped), (50, ms(500)));
    let (played, recording) = play.finish();
    assert_eq!((played.steps, played.events), (50, 2));
    assert_eq!(Harness::replay(Engine::default(), &recording).unwrap().readings, played.readings);
}
