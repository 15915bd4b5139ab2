//! Ticks in phase with a display that has their rate, and ticks that are locked to one.

use std::time::Duration;

use tickwell_core::*;

use crate::rig::*;
use crate::simulated::*;

/// Its `x` is the tick's number.
fn counter() -> Probe {
    Probe::ticking(|it, tick| {
        it.x.set(tick, tick.number() as f64);
        it.log = tick.lock_ratio().iter().map(f64::to_string).collect();
    })
}

fn screen(way: Way, hz: f64, sync: TickSync) -> Screen {
    let mut screen =
        Screen::with(counter(), way, hz, Some(hz.round() as u32), Settings::new().tick_sync(sync));
    screen.run(10);
    screen
}

/// How far the picture moves from each frame to the next, in ticks, at the least and at the most.
fn steps(seen: &[Seen]) -> (f64, f64) {
    let steps = seen.windows(2).map(|pair| pair[1].x - pair[0].x);
    steps.fold((f64::MAX, f64::MIN), |(least, most), step| (least.min(step), most.max(step)))
}

/// How far game time lies ahead of real time, in ticks.
fn gain(screen: &Screen) -> f64 {
    let game: std::time::Duration = screen.game.game().deltas.iter().sum();
    (game.as_secs_f64() - screen.game.report().elapsed.as_secs_f64()) * 60.0
}

#[test]
fn at_the_tick_rate_or_a_multiple_each_tick_is_drawn_in_full_as_soon_as_it_can_be() {
    for (way, hz) in WAYS.into_iter().flat_map(|way| [30.0, 60.0, 120.0, 240.0].map(|hz| (way, hz)))
    {
        let mut screen = screen(way, hz, TickSync::InPhase);
        let before = screen.game.report().ticks as f64;
        let seen = screen.run(10);
        let (least, most) = steps(&seen);
        assert_near(least, 60.0 / hz, 0.002);
        assert_near(most, 60.0 / hz, 0.002);
        let ticked = seen.iter().find(|frame| frame.report.ticks > 0).unwrap();
        assert_near(ticked.x, before + 60.0 / hz, 0.002);
    }
}

#[test]
fn a_display_that_drifts_costs_no_time_and_no_visible_jump() {
    for (way, hz) in WAYS.into_iter().flat_map(|way| [59.98, 60.02].map(|hz| (way, hz))) {
        let mut screen = screen(way, hz, TickSync::InPhase);
        let mut seen = vec![];
        for _ in 0..200 {
            seen.append(&mut screen.run(1));
            assert_near(gain(&screen), 0.0, 1.0);
        }
        let (least, most) = steps(&seen);
        assert!(least > 0.94 && most < 1.06, "{least} to {most}");
        let whole = seen.iter().filter(|frame| (frame.x - frame.x.round()).abs() < 0.01).count();
        assert!(whole > seen.len() * 95 / 100, "{whole} of {}", seen.len());
    }
}

#[test]
fn other_rates_and_a_game_that_nudges_its_ticks_are_interpolated_as_ever() {
    for hz in [59.8, 75.0, 144.0] {
        let [free, hosted] =
            [TickSync::Free, TickSync::InPhase].map(|sync| screen(Way::Blocking, hz, sync).run(20));
        assert_near(steps(&hosted).0, steps(&free).0, 0.002);
        assert_near(steps(&hosted).1, steps(&free).1, 0.002);
    }
    let nudger = Probe { on_start: Some(|_, cx| cx.nudge_ahead(ms(5))), ..counter() };
    let mut screen = Screen::with(
        nudger,
        Way::Blocking,
        60.0,
        Some(60),
        Settings::new().tick_sync(TickSync::InPhase),
    );
    screen.run(10);
    assert_near(gain(&screen), 0.3, 0.05);
}

#[test]
fn locked_ticks_come_one_a_refresh_within_half_a_percent_and_the_game_is_told_the_ratio() {
    for (way, hz) in WAYS.into_iter().flat_map(|way| [59.73, 59.94, 60.25].map(|hz| (way, hz))) {
        let mut screen = screen(way, hz, TickSync::Locked);
        assert!(screen.run(60).iter().all(|frame| frame.report.ticks == 1));
        let told = screen.game.game().log.clone();
        assert_near(told[0].parse().unwrap(), hz / 60.0, 5e-5);
        screen.game.finish();
        assert_eq!(Harness::replay(counter(), &screen.journal.to_bytes()).unwrap().log, told);
    }
    let screen = screen(Way::Blocking, 59.5, TickSync::Locked);
    assert!(screen.game.game().log.is_empty() && gain(&screen).abs() < 1.0);
}

#[test]
fn the_picture_never_goes_back_through_pauses_speeds_and_slow_frames() {
    for way in WAYS {
        let mut screen = screen(way, 60.0, TickSync::InPhase);
        screen.cost = Box::new(|random| ms(if random.chance(0.02) { 30 } else { 2 }));
        let mut seen = vec![];
        for percent in [30, 100, 250, 100] {
            screen.game.command(Command::Pause);
            seen.append(&mut screen.run(1));
            screen.game.command(Command::Resume);
            screen.game.command(Command::SetSpeed(Speed::percent(percent)));
            seen.append(&mut screen.run(5));
        }
        assert!(steps(&seen).0 > -1e-4, "{:?}", steps(&seen));
    }
}

#[test]
fn thousands_of_pauses_while_ticks_come_into_phase_lose_no_time() {
    let clock = ManualClock::new();
    let settings = Settings::new().frame_rate("59.94".parse::<Rate>().unwrap());
    let mut game = Loop::start(counter(), clock.clone(), settings).unwrap();
    let (mut random, mut played) = (Random::new(1), Duration::ZERO);
    game.frame(|_, _| {});
    for _ in 0..3000 {
        for command in [Command::Pause, Command::Resume] {
            let span = us(random.range(20_000..200_000) as u64);
            let end = clock.now() + span;
            while let Wake::At(deadline) = game.next_frame()
                && deadline <= end
            {
                clock.set(deadline.max(clock.now()));
                game.frame(|_, _| {});
            }
            clock.set(end);
            played += if matches!(command, Command::Pause) { span } else { Duration::ZERO };
            game.command(command);
        }
        assert_near(game.report().ticks as f64, played.as_secs_f64() * 60.0 - 0.5, 1.5);
    }
}

#[test]
fn the_report_has_the_time_from_a_press_to_the_present_of_its_picture() {
    for (sync, expected) in [(TickSync::InPhase, 15), (TickSync::Free, 35)] {
        let mut rig = Rig::with(counter(), at_fps(50).tick_rate(Rate::hz(50)).tick_sync(sync));
        (1..=3).for_each(|nth| rig.tap(ms(100 * nth + 5), Key::Space));
        rig.run_until(secs(1));
        let delays = &rig.report().press_to_present;
        assert_eq!(delays.count(), 3);
        assert!(delays.mean().abs_diff(ms(expected)) < us(10), "{delays:?}");
    }
}
