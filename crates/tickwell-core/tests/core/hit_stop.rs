//! Hit-stop, slow motion beside the other speeds, and effects that happen once.

use tickwell_core::*;

use crate::rig::*;

/// H stops the game for six ticks, and S slows it down.
fn fighter() -> Probe {
    Probe::ticking(|it, tick| {
        it.x.set(tick, tick.number() as f64);
        if tick.input().pressed(Key::KeyH) {
            tick.hit_stop(6);
            tick.hit_stop(2);
        }
        if tick.input().pressed(Key::KeyS) {
            tick.slow_motion(Speed::percent(25), ms(500));
        }
    })
}

#[test]
fn hit_stop_holds_game_time_for_its_ticks_and_keeps_presses_at_any_frame_rate() {
    for rate in [9, 60, 144] {
        let mut rig = Rig::with(fighter(), at_fps(rate));
        rig.tap(ms(105), Key::KeyH);
        [130, 150, 200, 225, 240].into_iter().for_each(|at| rig.tap(ms(at), Key::Space));
        rig.run_until(ms(1000));
        rig.frame_at(ms(1001));
        let probe = rig.probe();
        assert_eq!((probe.ticks.len(), rig.report().ticks), (54, 60));
        assert_eq!([7, 8].map(|index| probe.ticks[index].presses(Key::Space)), [4, 1]);
        assert!(probe.deltas.iter().sum::<std::time::Duration>().abs_diff(ms(900)) < ms(1));
    }
}

#[test]
fn the_picture_reaches_the_hit_stands_still_and_goes_on_without_a_step_back() {
    let mut rig = Rig::with(fighter(), at_fps(240));
    rig.tap(ms(105), Key::KeyH);
    rig.run_until(ms(400));
    assert!(rig.drawn.windows(2).all(|pair| (0.0..0.251).contains(&(pair[1] - pair[0]))));
    assert_eq!(rig.drawn.iter().filter(|x| (**x - 7.0).abs() < 0.001).count(), 6 * 4 + 1);
}

#[test]
fn frames_keep_one_tick_each_through_a_hit_stop() {
    let mut rig = Rig::with(fighter(), at_fps(60));
    (0..9).for_each(|nth| rig.tap(ms(105 + 217 * nth), Key::KeyH));
    rig.run_until(secs(3));
    assert!(rig.reports[1..].iter().all(|frame| frame.ticks == 1));
}

#[test]
fn a_step_through_a_hit_stop_runs_all_its_ticks() {
    for before in 1..=3 {
        let mut rig = Rig::with(fighter(), at_fps(60));
        rig.tap(ms(17 * before - 10), Key::KeyH);
        rig.command(ms(17 * before + 1), Command::Pause);
        rig.command(ms(200), Command::StepTicks(10));
        rig.run_until(secs(1));
        assert_eq!((rig.report().ticks, rig.probe().ticks.len() as u64), (before + 10, before + 4));
    }
}

#[test]
fn a_simulation_keeps_the_presses_of_a_hit_stop_too() {
    let mut simulation = Simulation::start(fighter(), Settings::new()).unwrap();
    let held: [&[Key]; 9] =
        [&[Key::KeyH], &[Key::Space], &[], &[Key::Space], &[], &[], &[], &[], &[]];
    held.iter().for_each(|keys| simulation.tick(keys.iter().map(|it| (*it).into())).unwrap());
    let presses: Vec<u32> =
        simulation.game().ticks.iter().map(|it| it.presses(Key::Space)).collect();
    assert_eq!((presses, simulation.ticks()), (vec![0, 2, 0], 9));
}

#[test]
fn slow_motion_the_players_speed_and_the_overlays_multiply_and_each_keeps_its_own() {
    let mut probe = fighter();
    probe.on_frame = Some(|it, frame| it.log = vec![frame.speed().factor().to_string()]);
    let mut rig = Rig::with(probe, at_fps(60).overlay(true));
    let speed_at = |rig: &mut Rig, moment| {
        rig.run_until(ms(moment));
        let mut drawn = 0.0;
        rig.game.redraw(|_, frame| drawn = frame.speed().factor());
        (drawn, rig.probe().log[0].clone())
    };
    rig.command(ms(1), Command::SetSpeed(Speed::percent(300)));
    rig.tap(ms(2), Key::F8);
    assert_eq!(speed_at(&mut rig, 100), (1.5, "3".into()));
    rig.tap(ms(100), Key::KeyS);
    assert_eq!(speed_at(&mut rig, 1400), (0.375, "3".into()));
    assert_eq!(speed_at(&mut rig, 1500), (1.5, "3".into()));
}

#[test]
fn slow_motion_that_could_never_end_is_an_error() {
    let probe = Probe::ticking(|_, tick| tick.slow_motion(Speed::ZERO, ms(100)));
    let mut rig = Rig::with(probe, at_fps(60));
    rig.run_until(ms(100));
    assert!(rig.game.finish().failure.unwrap().to_string().contains("hit_stop"));
}

#[test]
fn a_replay_tells_the_tick_that_its_commands_count_by() {
    let clock = ManualClock::new();
    let (mut live, journal) =
        recording(Probe::starting(|_, cx| cx.hit_stop(3)), &clock, at_fps(60));
    for _ in 0..20 {
        live.frame(|_, _| {});
        clock.advance(ms(17));
    }
    live.finish();
    let mut replay = replaying(Probe::starting(|_, cx| cx.hit_stop(3)), &clock, &journal);
    replay.command(Command::RunToTick(10));
    (0..20).for_each(|_| _ = replay.frame(|_, _| {}));
    replay.redraw(|_, frame| assert_eq!((frame.playback().unwrap().tick, frame.ticks()), (10, 7)));
}

/// Takes a snapshot in the first frame of a hit-stop, and goes back to it before a tick.
#[derive(Clone, Default)]
struct Boxer((), bool);

impl Game for Boxer {
    const STATE: State<Self> = State::part(&|boxer: &mut Self| &mut boxer.0);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.hit_stop(5);
        cx.snapshot("stopped");
        Ok(())
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        if input.pressed(Key::KeyL) {
            cx.restore("stopped");
            self.1 = false;
        }
        Ok(())
    }

    fn tick(&mut self, _: &mut Tick<Self>) {
        self.1 = true;
    }
}

#[test]
fn a_snapshot_from_within_a_hit_stop_goes_on_with_the_rest_of_that() {
    let mut play = Harness::new(Boxer::default());
    for _ in 0..2 {
        play.advance_ticks(5);
        assert!(!play.game().1);
        play.advance_ticks(1);
        assert!(play.game().1);
        play.tap(Key::KeyL);
    }
}

#[derive(Clone, Default)]
struct Gunner;

impl Game for Gunner {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        for button in tick.input().all_held() {
            tick.emit(*button);
            tick.emit(*button);
        }
        if tick.counts() {
            let number = tick.number();
            tick.emit(number);
        }
    }
}

fn heard<E: 'static>(simulation: &mut Simulation<Gunner>) -> Vec<E> {
    std::iter::from_fn(|| simulation.take_effect()).collect()
}

#[test]
fn a_tick_that_runs_again_does_not_count_and_delivers_only_its_new_effects() {
    let [a, b] = [Key::KeyA, Key::KeyB].map(Button::from);
    let mut simulation = Simulation::start(Gunner, Settings::new()).unwrap();
    let start = simulation.snapshot().unwrap();
    let mut run = |ticks: &[&[Button]]| {
        simulation.restore(&start);
        ticks.iter().for_each(|held| simulation.tick(held.iter().copied()).unwrap());
        (heard::<Button>(&mut simulation), heard::<u64>(&mut simulation))
    };
    assert_eq!(run(&[&[a], &[]]), (vec![a, a], vec![1, 2]));
    assert_eq!(run(&[&[a], &[]]), (vec![], vec![]));
    assert_eq!(run(&[&[a, b], &[], &[a]]), (vec![b, b, a, a], vec![3]));
}

#[test]
fn going_back_further_than_any_rollback_is_a_fresh_start_and_untaken_effects_are_bounded() {
    let mut simulation = Simulation::start(Gunner, Settings::new()).unwrap();
    let start = simulation.snapshot().unwrap();
    (0..5000).for_each(|_| simulation.tick([]).unwrap());
    assert_eq!(heard::<u64>(&mut simulation), (905..=5000).collect::<Vec<_>>());
    simulation.restore(&start);
    (0..2).for_each(|_| simulation.tick([]).unwrap());
    assert_eq!(heard::<u64>(&mut simulation), [1, 2]);
}
