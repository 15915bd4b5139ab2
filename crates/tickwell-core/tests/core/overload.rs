//! What the loop does when work is overdue: it goes on drawing, obeys a pause, and keeps its steps.

use std::time::Duration;

use tickwell_core::*;

use crate::rig::*;

/// Runs for three seconds, is told to exit, and checks that it does so within a frame.
#[track_caller]
fn assert_stays_responsive(probe: Probe) -> Finished<Probe> {
    let mut rig = Rig::with(probe, at_fps(60));
    rig.run_until(secs(3));
    assert!(rig.report().gaps.max() <= ms(100), "{:?} between frames", rig.report().gaps.max());
    rig.game.command(Command::Exit);
    assert!(rig.frame().cost <= ms(100));
    assert_eq!(rig.game.next_frame(), Wake::Never);
    let finished = rig.game.finish();
    assert!(finished.report.timer_backlog > Duration::ZERO);
    assert!(finished.report.to_string().contains("Timers fell behind"));
    finished
}

fn repeat(period: Duration) -> Schedule {
    Schedule::every(period).unwrap()
}

#[test]
fn a_real_time_repeat_that_takes_longer_than_its_period_leaves_room_for_frames_and_other_timers() {
    let finished = assert_stays_responsive(Probe::starting(|_, cx| {
        cx.schedule_real(repeat(ms(10)), |probe, _, due| {
            probe.clock.advance(ms(15));
            (0..due.count).for_each(|_| probe.note("slow"));
        });
        cx.schedule_real(Schedule::after(secs(2)), |probe, frame, due| {
            assert!(frame.real_now() - due.at < ms(200));
            probe.note("other");
        });
    }));
    let count = |name| finished.game.log.iter().filter(|it| *it == name).count();
    assert!((290..=310).contains(&count("slow")), "every firing counts: {}", count("slow"));
    assert_eq!((count("other"), finished.report.dropped), (1, Duration::ZERO));
}

#[test]
fn a_pause_by_a_timer_ends_a_step_even_if_its_tick_is_split() {
    let probe = Probe::starting(|_, cx| {
        cx.pause();
        cx.schedule(repeat(ms(1)), |probe, _, _| probe.clock.advance(ms(20)));
        cx.after(ms(2), |_, tick| tick.pause());
    });
    let mut rig = Rig::with(probe, at_fps(60));
    rig.game.command(Command::StepTicks(5));
    for _ in 0..60 {
        rig.frame_at(rig.game.now() - RealInstant::ZERO + ms(17));
    }
    assert_eq!(rig.report().ticks, 1);
}

#[test]
fn many_slow_real_time_repeats_take_turns() {
    let finished = assert_stays_responsive(Probe::starting(|_, cx| {
        for number in 0..20 {
            cx.schedule_real(repeat(Duration::from_nanos(1)), move |probe, _, _| {
                probe.clock.advance(ms(15));
                probe.note(number);
            });
        }
    }));
    for number in 0..20 {
        assert!(finished.game.log.iter().filter(|it| **it == number.to_string()).count() >= 5);
    }
}

#[test]
fn a_game_time_repeat_of_a_nanosecond_leaves_room_for_frames() {
    assert_stays_responsive(Probe::starting(|_, cx| {
        cx.schedule(repeat(Duration::from_nanos(1)), |probe, _, _| probe.clock.advance(ms(1)));
    }));
}

fn busy_ticks(is_slow: bool) -> Probe {
    let mut probe = Probe::starting(|_, cx| {
        cx.schedule(repeat(ms(1)), |probe, tick, due| {
            probe.clock.advance(ms(if probe.tasks.is_empty() { 0 } else { 9 }));
            probe.note(format!("{} {:?}", tick.number(), due.at));
        });
    });
    probe.on_tick = Some(|probe, tick| probe.note(format!("tick {}", tick.number())));
    if is_slow {
        probe.on_frame = Some(|probe, frame| probe.tasks.push(frame.after(secs(99), |_, _| {})));
    }
    probe
}

#[test]
fn a_tick_whose_timers_are_spread_over_frames_does_just_what_a_quick_one_does_and_replays() {
    let mut quick = Rig::with(busy_ticks(false), at_fps(60));
    quick.run_until(secs(1));

    let probe = busy_ticks(true);
    let clock = probe.clock.clone();
    let (game, journal) = recording(probe, &clock, at_fps(60));
    let mut slow = Rig::of(game);
    slow.run_until(secs(3));
    assert!(slow.report().ticks >= 10 && slow.report().dropped > secs(2));
    let log = slow.game.finish().game.log;
    assert_eq!(log, quick.probe().log[..log.len()]);
    assert_eq!(Harness::replay(busy_ticks(true), &journal.to_bytes()).unwrap().log, log);
}

fn slow_ticks(cost: fn(&mut Probe, &mut Tick<Probe>)) -> Probe {
    let claim = Probe::claiming(|_, event, cx| {
        match event {
            Event::Pressed(Button::Key(Key::KeyP)) => cx.pause(),
            Event::Pressed(Button::Key(Key::KeyZ)) => cx.set_speed(Speed::ZERO),
            _ => {}
        }
        false
    });
    Probe { on_tick: Some(cost), ..claim }
}

#[test]
fn no_tick_follows_a_pause_of_any_kind_however_many_were_owed() {
    let stops: [fn(&mut Loop<Probe>); 4] = [
        |game| game.event(Event::press(Key::KeyP)),
        |game| game.event(Event::press(Key::KeyZ)),
        |game| game.event(Event::Visible(false)),
        |game| game.command(Command::Pause),
    ];
    for stop in stops {
        let mut rig = Rig::with(slow_ticks(|probe, _| probe.clock.advance(ms(4))), at_fps(60));
        rig.game.command(Command::SetSpeed(Speed::percent(6400)));
        rig.run_until(secs(1));
        let before = rig.report().ticks;
        stop(&mut rig.game);
        rig.run_until(secs(5));
        assert_eq!(rig.report().ticks, before);
    }
}

#[test]
fn ticks_that_are_due_before_a_pause_run_before_it_is_claimed() {
    let mut rig = Rig::with(slow_ticks(|_, tick| assert!(!tick.is_paused())), at_fps(10));
    rig.send(ms(60), Event::press(Key::KeyP));
    rig.run_until(secs(1));
    assert_eq!(rig.report().ticks, 3);
}

#[test]
fn a_step_that_is_made_while_running_is_never_dropped() {
    for step in [Command::StepTicks(3600), Command::Step(secs(60))] {
        let mut rig = Rig::with(slow_ticks(|probe, _| probe.clock.advance(ms(1))), at_fps(60));
        rig.game.command(step);
        rig.run_until(secs(10));
        assert_eq!(rig.report().dropped, Duration::ZERO);
        assert!(rig.report().ticks.abs_diff(3600 + 600) <= 2, "{}", rig.report().ticks);
    }
}

#[test]
fn a_step_is_completed_by_ticks_that_cannot_keep_up_and_through_a_pause() {
    let mut rig = Rig::with(slow_ticks(|probe, _| probe.clock.advance(ms(30))), at_fps(60));
    rig.game.command(Command::StepTicks(100));
    rig.command(secs(1), Command::Pause);
    rig.run_until(secs(60));
    assert!((100..=130).contains(&rig.report().ticks), "{}", rig.report().ticks);
}

#[test]
fn a_run_to_a_tick_ends_just_there_although_ticks_are_overdue() {
    for ahead in [5, 500] {
        let mut rig = Rig::with(slow_ticks(|probe, _| probe.clock.advance(ms(4))), at_fps(60));
        rig.game.command(Command::SetSpeed(Speed::percent(6400)));
        rig.run_until(secs(1));
        let target = rig.report().ticks + ahead;
        rig.game.command(Command::RunToTick(target));
        rig.run_until(secs(9));
        assert_eq!(rig.report().ticks, target);
    }
}

#[test]
fn a_hitch_does_not_spread_a_tick_of_quick_repeats_over_frames() {
    let probe = Probe::starting(|_, cx| {
        cx.schedule(repeat(ms(5)), |probe, _, _| probe.clock.advance(ms(2)));
    });
    let mut rig = Rig::with(probe, at_fps(60));
    rig.frame_at(ms(240));
    rig.run_until(secs(1));
    assert_eq!(rig.report().timer_backlog, Duration::ZERO);
}

#[test]
fn a_tap_while_time_stands_still_reaches_a_tick_and_drawing_can_tell_that_from_a_pause() {
    let mut rig = Rig::new(at_fps(60));
    let seen = |rig: &mut Rig| {
        let mut seen = (false, false);
        rig.game.redraw(|_, frame| seen = (frame.is_paused(), frame.speed() == Speed::ZERO));
        seen
    };
    rig.command(ms(100), Command::SetSpeed(Speed::ZERO));
    rig.tap(ms(200), Key::Space);
    assert_eq!(seen(&mut rig), (false, true));
    rig.command(ms(300), Command::Pause);
    rig.tap(ms(400), Key::Space);
    assert_eq!(seen(&mut rig), (true, true));
    rig.command(ms(500), Command::Resume);
    rig.command(ms(600), Command::SetSpeed(Speed::NORMAL));
    rig.run_until(secs(1));
    assert_eq!(crate::player::total(&rig.probe().ticks, |input| input.presses(Key::Space)), 1);
}

#[test]
fn a_rest_that_ends_by_a_request_from_a_redraw_is_not_a_stall() {
    let mut rig = Rig::new(on_demand());
    rig.run_until(secs(600));
    let frames = rig.report().frames;
    rig.game.redraw(|_, frame| frame.request_frame());
    rig.run_until(secs(601));
    assert_eq!((rig.report().frames, rig.report().dropped), (frames + 1, Duration::ZERO));
}

#[test]
fn a_step_gets_the_last_4096_events_of_a_pause() {
    for count in [4096, 4098, 5000, 8194] {
        let mut rig = Rig::new(at_fps(60));
        rig.game.command(Command::Pause);
        for _ in 0..count / 2 {
            rig.game.event(Event::press(Key::Space));
            rig.game.event(Event::release(Key::Space));
        }
        rig.game.command(Command::StepTicks(1));
        rig.run_until(secs(1));
        assert_eq!(rig.probe().ticks[0].presses(Key::Space), 2048, "of {count} events");
    }
}

#[test]
fn a_costly_checksum_and_costly_claims_have_rows_of_their_own() {
    struct Heavy(ManualClock);

    impl Game for Heavy {
        fn claim(&mut self, _: &Event, _: &mut Context<Self>) -> bool {
            self.0.advance(ms(2));
            false
        }

        fn checksum(&self) -> Option<u64> {
            self.0.advance(ms(3));
            Some(0)
        }
    }

    let clock = ManualClock::new();
    let (mut game, _) = recording(Heavy(clock.clone()), &clock, at_fps(60));
    game.event(Event::press(Key::Space));
    for _ in 0..11 {
        let Wake::At(deadline) = game.next_frame() else { panic!("it has stopped") };
        clock.set(deadline);
        game.frame(|_, _| {});
    }
    let totals = game.report().accounts().iter().map(|it| (it.name, it.cost.total().as_millis()));
    let totals: Vec<_> = totals.filter(|(_, millis)| *millis > 0).collect();
    assert_eq!(totals, [("claim", 2), ("checksum", 30)]);
}

#[test]
fn a_redraw_is_charged_to_draw_and_the_wait_before_it_is_not() {
    let mut rig = Rig::new(at_fps(60));
    rig.clock.advance(ms(5));
    rig.game.redraw(|probe, _| probe.clock.advance(ms(4)));
    let draw = rig.report().accounts().iter().find(|it| it.name == "draw").unwrap();
    assert_eq!(draw.cost.total(), ms(4));
}
