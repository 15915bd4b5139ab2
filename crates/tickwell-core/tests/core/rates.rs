//! Choosing a frame rate, foreseeing a frame's cost, and holding someone else's loop to a rate.

use std::time::Duration;

use tickwell_core::*;

use crate::rig::*;
use crate::simulated::*;

fn range(min: u32, max: u32) -> RateRange {
    RateRange::new(Rate::hz(min), Rate::hz(max))
}

fn calibrated(cost: Duration) -> Calibration {
    let clock = ManualClock::new();
    Calibration::measure(&clock, || clock.advance(cost))
}

fn adaptive(way: Way) -> Screen {
    Screen::new(way, 60.0, Some(60), Settings::new().frame_rate(FrameRate::Adaptive(range(20, 60))))
}

/// How often the rate moves between 30 frames a second and more, over so many seconds.
fn changes(screen: &mut Screen, seconds: usize) -> usize {
    let rates: Vec<usize> = (0..seconds).map(|_| screen.run(1).len()).collect();
    let fast: Vec<bool> = rates.iter().map(|rate| *rate > 35).collect();
    fast.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

#[test]
fn calibration_at_90_hz_picks_90_45_or_30() {
    for way in WAYS {
        for (cost, divisor) in [(5, 1), (15, 2), (25, 3)] {
            let calibration = calibrated(ms(cost));
            let chosen = calibration.choose(range(25, 90), Rate::hz(90));
            assert_eq!(chosen, Some(Rate::hz(90 / divisor)));
            let rate = FrameRate::Calibrated(range(25, 90), calibration);
            let mut screen = Screen::new(way, 90.0, Some(90), Settings::new().frame_rate(rate));
            screen.cost = Box::new(move |_| ms(cost));
            screen.run(3);
            assert_eq!(out_of_step(&screen.run(10), divisor.into()), 0);
            assert!(!screen.game.report().below_minimum);
        }
    }
}

#[test]
fn a_machine_that_cannot_reach_the_minimum_is_reported() {
    let calibration = calibrated(ms(50));
    assert_eq!(calibration.choose(range(25, 60), Rate::hz(90)), None);
    let rig =
        Rig::new(Settings::new().frame_rate(FrameRate::Calibrated(range(25, 60), calibration)));
    assert!(rig.report().below_minimum);
}

#[test]
fn calibration_overlooks_a_cold_start_and_one_hiccup() {
    let clock = ManualClock::new();
    let mut costs = [300, 5, 90].into_iter();
    let calibration = Calibration::measure(&clock, || clock.advance(ms(costs.next().unwrap_or(6))));
    assert_eq!(calibration.worst(), ms(6));
}

#[test]
fn a_limit_of_60_on_a_noisy_unknown_display_of_120_hz_is_every_second_vblank() {
    for way in WAYS {
        let rate = FrameRate::Calibrated(range(25, 60), calibrated(ms(2)));
        let mut screen = Screen::new(way, 120.0, None, Settings::new().frame_rate(rate));
        screen.noise = 1000;
        screen.run(10);
        assert_eq!(out_of_step(&screen.run(10), 2), 0);
    }
}

#[test]
fn an_adaptive_rate_settles_under_load_and_recovers_after_it() {
    for way in WAYS {
        let mut screen = adaptive(way);
        for (cost, divisor) in [(5000, 1), (22_000, 2), (40_000, 3), (5000, 1)] {
            screen.costs(cost, cost + 2000);
            screen.run(8);
            assert_eq!(out_of_step(&screen.run(10), divisor), 0, "{cost} µs");
        }
        screen.costs(70_000, 80_000);
        screen.run(4);
        assert!(screen.game.report().below_minimum);
    }
}

#[test]
fn an_adaptive_rate_does_not_flap_under_a_borderline_load() {
    for way in WAYS {
        let mut screen = adaptive(way);
        screen.costs(13_000, 17_500);
        assert!(changes(&mut screen, 120) <= 1);
    }
}

#[test]
fn an_adaptive_rate_stops_chasing_a_load_that_comes_in_bursts() {
    for way in WAYS {
        let mut screen = adaptive(way);
        let clock = screen.clock.clone();
        screen.cost = Box::new(move |_| {
            ms(if clock.now().as_nanos() / 1_000_000_000 % 8 < 2 { 22 } else { 5 })
        });
        screen.run(40);
        assert_eq!(changes(&mut screen, 120), 0);
    }
}

#[test]
fn a_hint_of_complexity_foresees_a_slow_frame() {
    // Every tenth frame draws 3,000 sprites instead of 500, at 10 µs each.
    let probe = Probe::framing(|probe, frame| {
        let sprites = |number: u64| if number.is_multiple_of(10) { 3000 } else { 500 };
        probe.clock.advance(us(10) * sprites(frame.number()));
        probe.note(frame.predicted_delta().as_secs_f64() * 1e3);
        let complexity = sprites(frame.number() + 1);
        frame.hint_complexity(complexity);
    });
    let mut rig = Rig::with(probe, uncapped());
    rig.run_until(secs(2));
    for (number, expected) in [(199, 5.0), (200, 30.0), (201, 5.0)] {
        assert_near(rig.probe().log[number - 1].parse().unwrap(), expected, 0.5);
    }
}

#[test]
fn predicted_deltas_never_drift_from_game_time() {
    for way in WAYS {
        let probe = Probe::framing(|probe, frame| probe.note(frame.predicted_delta().as_nanos()));
        let mut screen = Screen::with(probe, way, 60.0, Some(60), Settings::new());
        screen.costs(1000, 40_000);
        screen.run(300);
        let probe = screen.game.game();
        let predicted = probe.log.iter().map(|it| Duration::from_nanos(it.parse().unwrap()));
        let ahead = predicted.sum::<Duration>() - probe.deltas.iter().sum::<Duration>();
        assert!(ahead <= ms(51), "{ahead:?}");
    }
}

#[test]
fn a_limiter_does_not_drift_at_any_cap() {
    for cap in ["24", "60000/1001", "60", "144", "240", "333", "1000"] {
        let clock = ManualClock::new();
        let rate = cap.parse::<Rate>().unwrap();
        let mut limiter = Limiter::with_waiter(rate, Machine::waiter(&clock, noisy));
        let total: Duration = (0..10_000).map(|_| limiter.wait()).sum();
        assert!(total.abs_diff(rate.span_of(10_000)) < us(100), "{total:?} at {cap}");
    }
}

#[test]
fn a_limiter_on_a_coarse_timer_does_not_drift_either() {
    let clock = ManualClock::new();
    let waiter = Machine::waiter(&clock, coarse).precision(Precision::NeverSpin);
    let mut limiter = Limiter::with_waiter(Rate::hz(30), waiter);
    let total: Duration = (0..3000).map(|_| limiter.wait()).sum();
    assert!(total.abs_diff(secs(100)) < ms(16), "{total:?}");
}

#[test]
fn a_limiter_makes_no_burst_after_a_stall() {
    for stall in 17..120 {
        let clock = ManualClock::new();
        let mut limiter = Limiter::with_waiter(Rate::hz(60), Machine::waiter(&clock, noisy));
        clock.advance(ms(stall));
        assert_eq!(limiter.wait(), ms(stall));
        // One short frame gets back on the grid.
        assert!(limiter.wait() >= ms(4));
        (0..10).for_each(|_| assert!(limiter.wait() > ms(16)));
    }
}

#[test]
fn a_pixel_a_frame_at_50_ends_where_50_pixels_a_second_do_on_a_display() {
    let mut fixed = Rig::new(at_fps(50));
    fixed.run_until(secs(10));
    let speed = PerSecond::per_frame(1.0, Rate::hz(50));
    for way in WAYS {
        let mut screen = Screen::new(way, 144.0, Some(144), Settings::new());
        screen.costs(1000, 12_000);
        let x: f32 = screen.run(10).iter().map(|frame| speed.over(frame.delta)).sum();
        assert_near(x.into(), (fixed.report().frames - 1) as f64, 1.0);
    }
}
