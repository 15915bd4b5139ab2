//! Frames keep in step with a display, by its vblank times or behind a blocking present.

use std::time::Duration;

use tickwell_core::*;

use crate::rig::*;
use crate::simulated::*;

const NTSC: f64 = 60_000.0 / 1001.0;

#[test]
fn a_display_of_59_94_is_told_from_one_of_60() {
    for (way, hz) in WAYS.into_iter().flat_map(|way| [(way, NTSC), (way, 60.0)]) {
        let mut screen = Screen::new(way, hz, Some(60), Settings::new());
        screen.noise = 2000;
        screen.run(10);
        assert_near(screen.measured_hz(), hz, 0.005);
    }
}

#[test]
fn at_59_94_with_free_ticks_a_thing_at_600_pixels_a_second_moves_10_01_in_every_frame() {
    for way in WAYS {
        let probe = Probe::ticking(|probe, tick| probe.x.set(tick, tick.number() as f64 * 10.0));
        let mut screen =
            Screen::with(probe, way, NTSC, Some(60), Settings::new().tick_sync(TickSync::Free));
        screen.run(10);
        let seen = &screen.run(1002)[..60_000];
        assert_near(ticks(seen) as f64, 60_060.0, 1.0);
        assert_eq!(out_of_step(seen, 1), 0);
        seen.windows(2).for_each(|pair| assert_near(pair[1].x - pair[0].x, 10.01, 0.005));
    }
}

#[test]
fn a_millisecond_of_noise_either_way_gives_one_tick_a_frame_and_no_drift() {
    for way in WAYS {
        let mut screen =
            Screen::new(way, 60.0, Some(60), Settings::new().tick_sync(TickSync::Free));
        screen.noise = 2000;
        screen.run(3);
        let seen = screen.run(600);
        assert_eq!(seen.iter().filter(|frame| frame.report.ticks != 1).count(), 0);
        seen.iter().for_each(|frame| assert_near(frame.delta.as_secs_f64(), 1.0 / 60.0, 1e-4));
        let game_time: Duration = screen.game.game().deltas.iter().sum();
        assert!(game_time.abs_diff(screen.game.report().elapsed) < ms(3));
    }
}

#[test]
fn a_move_from_60_to_120_hz_is_followed_whether_or_not_the_host_says_so() {
    for way in WAYS {
        for (claimed, told) in [(Some(60), true), (Some(60), false), (None, false)] {
            let mut screen = Screen::new(way, 60.0, claimed, Settings::new());
            screen.run(5);
            screen.hz = 120.0;
            if told {
                screen.game.set_display(Some(Rate::hz(120)));
            }
            screen.run(5);
            assert_near(screen.game.report().ticks as f64, 600.0, 1.0);
            // Untold, it takes up to 0.6 s to be sure.
            assert_near(screen.game.report().frames as f64, 900.0, if told { 3.0 } else { 40.0 });
            assert_near(screen.measured_hz(), 120.0, 0.05);
            assert_eq!(out_of_step(&screen.run(5), 1), 0);
        }
    }
}

#[test]
fn a_display_that_claims_nothing_is_measured() {
    for (way, hz) in WAYS.into_iter().flat_map(|way| [50.0, 75.0, 144.0, 240.0].map(|hz| (way, hz)))
    {
        let mut screen = Screen::new(way, hz, None, Settings::new());
        screen.run(3);
        let seen = screen.run(10);
        assert_near(screen.measured_hz(), hz, 0.05);
        assert_near(seen.len() as f64, hz * 10.0, 1.0);
        assert_near(ticks(&seen) as f64, seen.len() as f64 * 60.0 / hz, 1.0);
        assert_eq!(out_of_step(&seen, 1), 0);
    }
}

#[test]
fn no_limiter_fights_a_blocking_present() {
    for settings in [at_fps(60), at_fps(200), uncapped()] {
        let mut screen = Screen::new(Way::Blocking, NTSC, Some(60), settings);
        screen.costs(1000, 14_000);
        screen.run(2);
        assert_eq!(out_of_step(&screen.run(60), 1), 0);
    }
}

#[test]
fn a_divisor_hits_every_second_or_third_vblank_with_quick_frames_or_slow() {
    for way in WAYS {
        for (divisor, least, most) in [
            (2, 10, 50),
            (2, 2000, 9000),
            (2, 20_000, 26_000),
            (3, 2000, 9000),
            (3, 36_000, 42_000),
        ] {
            let mut screen = Screen::new(way, NTSC, Some(60), divided(divisor));
            screen.costs(least, most);
            screen.run(5);
            assert_eq!(out_of_step(&screen.run(60), divisor.into()), 0, "{divisor}, {least} µs");
        }
    }
}

#[test]
fn a_divisor_keeps_its_rate_when_frames_cost_sometimes_less_than_a_refresh_and_sometimes_more() {
    for way in WAYS {
        let mut screen = Screen::new(way, 60.0, Some(60), divided(2));
        screen.costs(12_000, 20_000);
        screen.run(5);
        assert_near(screen.run(60).len() as f64, 1800.0, 2.0);
    }
}

#[test]
fn a_divisor_of_an_unknown_display_is_a_divisor_of_its_true_rate() {
    for way in WAYS {
        let mut screen = Screen::new(way, 144.0, None, divided(2));
        screen.run(5);
        assert_eq!(out_of_step(&screen.run(10), 2), 0);
    }
}

#[test]
fn the_rhythm_is_back_two_frames_after_a_stall() {
    for way in WAYS {
        let mut screen = Screen::new(way, 60.0, Some(60), Settings::new());
        screen.run(3);
        for stall in [23, 58, 104] {
            screen.clock.advance(ms(stall));
            let seen = screen.run(2);
            assert_eq!(out_of_step(&seen[2..], 1), 0, "{stall} ms");
        }
        assert_eq!(screen.game.report().dropped, Duration::ZERO);
    }
}

#[test]
fn a_variable_refresh_display_gets_raw_deltas() {
    for way in WAYS {
        let mut screen = Screen::new(way, 144.0, Some(144), Settings::new());
        screen.variable = true;
        screen.costs(9000, 14_000);
        screen.run(2);
        let seen = screen.run(30);
        assert_eq!(seen.iter().filter(|frame| frame.delta != frame.report.gap).count(), 0);
        assert_near(seen.len() as f64, 30.0 / 0.0115, 40.0);
    }
}

#[test]
fn a_variable_refresh_display_is_not_slowed_by_following_it() {
    for (way, low_latency) in WAYS.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let mut screen =
            Screen::new(way, 144.0, Some(144), Settings::new().low_latency(low_latency));
        screen.variable = true;
        screen.costs(10_000, 10_200);
        let slow = screen.run(20).len();
        assert!(slow > 1940, "{slow} frames, low latency {low_latency}");
        screen.costs(3000, 4000);
        screen.run(2);
        // With no vblank times, nothing tells it from a fixed display at its top rate.
        let rate = if way == Way::Vblanks { 138.24 } else { 144.0 };
        assert_near(screen.run(60).len() as f64 / 60.0, rate, 3.0);
    }
}

#[test]
fn frames_stay_just_under_the_top_rate_of_a_display_for_as_long_as_it_is_variable() {
    for (top, cap) in [(60, 59.0), (144, 138.24), (240, 224.0)] {
        for way in WAYS {
            let mut screen =
                Screen::new(way, top.into(), Some(top), Settings::new().tick_sync(TickSync::Free));
            (screen.variable, screen.also_reports_vblanks) = (true, true);
            screen.run(2);
            let seen = screen.run(20);
            assert_near(seen.len() as f64 / 20.0, cap, 0.1);
            assert!(seen.iter().all(|frame| frame.age < us(2100)), "a picture waited");
            screen.variable = false;
            screen.run(20);
            let seen = screen.run(10);
            assert_near(seen.len() as f64 / 10.0, top.into(), 0.11);
            assert_eq!(out_of_step(&seen, 1), 0);
        }
    }
}

#[test]
fn the_cap_is_not_kept_where_it_would_cost_the_phase_or_where_vblanks_stop() {
    for (top, stops) in [(120, false), (144, true)] {
        let mut screen = Screen::new(Way::Vblanks, top.into(), Some(top), Settings::new());
        (screen.variable, screen.covered) = (true, stops);
        screen.game.vblank(screen.clock.now(), None);
        screen.run(2);
        assert_near(screen.run(10).len() as f64 / 10.0, top.into(), 0.2);
    }
}

#[test]
fn low_latency_and_an_adaptive_rate_allow_for_what_the_gpu_takes() {
    let range = RateRange::new(Rate::hz(20), Rate::hz(60));
    for (settings, gpu, frames, age) in [
        (Settings::new().low_latency(true), ms(5), 600.0, ms(7)..ms(8)),
        (Settings::new().frame_rate(FrameRate::Adaptive(range)), ms(20), 300.0, ms(0)..ms(50)),
    ] {
        let mut screen = Screen::new(Way::Vblanks, 60.0, Some(60), settings);
        screen.compositor_lead = gpu;
        (0..50).for_each(|_| screen.game.gpu_took(gpu));
        screen.run(if gpu < ms(10) { 1 } else { 3 });
        let seen = screen.run(10);
        assert_near(seen.len() as f64, frames, 1.0);
        assert!(seen.iter().all(|frame| age.contains(&frame.age)), "{:?}", seen[0]);
    }
}

#[test]
fn a_present_that_stops_blocking_does_not_spin_and_is_followed_again_later() {
    for (way, claimed) in WAYS.into_iter().flat_map(|way| [(way, Some(60)), (way, None)]) {
        for settings in [Settings::new(), Settings::new().low_latency(true)] {
            let mut screen = Screen::new(way, 60.0, claimed, settings);
            screen.run(3);
            screen.covered = true;
            let seen = screen.run(10);
            assert_near(seen.len() as f64, 600.0, 10.0);
            assert_near(ticks(&seen) as f64, 600.0, 2.0);
            screen.covered = false;
            screen.run(5);
            assert_eq!(out_of_step(&screen.run(5), 1), 0);
        }
    }
}

#[test]
fn a_present_that_never_blocks_does_not_spin() {
    for claimed in [Some(60), None] {
        let mut screen = Screen::new(Way::Blocking, 60.0, claimed, uncapped());
        screen.covered = true;
        screen.costs(10, 300);
        assert_near(screen.run(10).len() as f64, 600.0, 10.0);
    }
}

#[test]
fn a_hidden_window_rests_and_comes_back_in_step() {
    for way in WAYS {
        let mut screen = Screen::new(way, NTSC, Some(60), Settings::new());
        screen.run(3);
        screen.game.event(Event::Visible(false));
        assert!(screen.run(3600).len() <= 1);
        screen.game.event(Event::Visible(true));
        assert_near(ticks(&screen.run(2)) as f64, 120.0, 2.0);
        assert_eq!(out_of_step(&screen.run(5), 1), 0);
    }
}

#[test]
fn after_the_systems_sleep_nothing_is_made_up_for_and_frames_are_back_in_step() {
    // Linux's and macOS's clocks stand still in a sleep, and Windows's goes on.
    for (way, counted) in WAYS.into_iter().flat_map(|way| [(way, ms(0)), (way, secs(8 * 3600))]) {
        let mut screen = Screen::new(way, NTSC, Some(60), Settings::new());
        screen.run(5);
        screen.sleep(counted);
        let woken = ticks(&screen.run(2));
        assert!((119..=137).contains(&woken), "{woken} ticks in two seconds");
        let seen = screen.run(10);
        assert_eq!(out_of_step(&seen, 1), 0);
        assert_near(screen.measured_hz(), NTSC, 0.01);
        let ages = seen.iter().map(|frame| frame.age);
        assert!(ages.clone().max().unwrap() - ages.min().unwrap() < ms(1), "frames drift");
    }
}

/// The mean and the greatest age of input in frames that made their vblank, in milliseconds, and the
/// share of frames that missed it.
fn low_latency(way: Way, cost: fn(&mut Random) -> Duration) -> (f64, f64, f64) {
    let mut screen = Screen::new(way, 60.0, Some(60), Settings::new().low_latency(true));
    screen.cost = Box::new(cost);
    screen.run(3);
    let seen = screen.run(300);
    let in_time = seen.iter().filter(|frame| frame.age < ms(16));
    let ages: Vec<f64> = in_time.map(|frame| frame.age.as_secs_f64() * 1e3).collect();
    let mean = ages.iter().sum::<f64>() / ages.len() as f64;
    let oldest = ages.iter().copied().fold(0.0, f64::max);
    let missed = 1.0 - ages.len() as f64 / 18_000.0;
    println!("mean {mean:.2} ms, oldest {oldest:.2} ms, missed {:.2}%", missed * 100.0);
    (mean, oldest, missed)
}

#[test]
fn low_latency_shows_input_at_most_7_ms_old_when_frames_cost_3_to_5_ms() {
    for way in WAYS {
        let (_, oldest, missed) = low_latency(way, |random| us(random.range(3000..=5000) as u64));
        assert!(oldest <= 7.0 && missed < 0.01);
    }
}

#[test]
fn low_latency_shows_input_7_ms_old_on_average_when_costs_are_normally_spread() {
    for way in WAYS {
        // Twelve uniform milliseconds add up to a bell with a deviation of one.
        let (mean, _, missed) = low_latency(way, |random| {
            us(((0..12).map(|_| random.range(0..=1000)).sum::<i32>() - 2000).max(0) as u64)
        });
        assert!(mean <= 7.0 && missed < 0.01);
    }
}

#[test]
fn a_millisecond_of_noise_either_way_does_not_hide_a_display_of_144_hz() {
    for way in WAYS {
        let mut screen = Screen::new(way, 144.0, Some(144), Settings::new());
        screen.noise = 2000;
        screen.run(10);
        assert_near(screen.measured_hz(), 144.0, 0.05);
    }
}

#[test]
fn rare_long_sleeps_do_not_lose_the_display() {
    for way in WAYS {
        let mut screen = Screen::new(way, NTSC, Some(60), divided(2));
        screen.waiter = Machine::waiter(&screen.clock, spiky);
        screen.run(5);
        assert_eq!(out_of_step(&screen.run(120), 2), 0);
    }
}

#[test]
fn a_coarse_timer_does_not_disturb_frames_behind_a_blocking_present() {
    let mut screen = Screen::new(Way::Blocking, 144.0, Some(144), Settings::new());
    screen.waiter = Machine::waiter(&screen.clock, coarse).precision(Precision::NeverSpin);
    screen.run(5);
    assert_eq!(out_of_step(&screen.run(20), 1), 0);
}
