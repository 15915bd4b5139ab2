//! Frames keep in step with what real systems add: queues, compositors, rough rates and long sleeps.

use std::time::Duration;

use tickwell_core::*;

use crate::rig::*;
use crate::simulated::*;

const NTSC: f64 = 60_000.0 / 1001.0;

fn queued(queue: usize, hz: f64, settings: Settings) -> Screen {
    println!("a queue of {queue}");
    let mut screen = Screen::new(Way::Blocking, hz, Some(hz.round() as u32), settings);
    screen.queue = queue;
    screen
}

fn low_latency() -> Settings {
    Settings::new().low_latency(true)
}

fn mean_age_ms(seen: &[Seen]) -> f64 {
    let mean = seen.iter().map(|it| it.age.as_secs_f64() * 1e3).sum::<f64>() / seen.len() as f64;
    println!("pictures are {mean:.2} ms old, and {} out of step", out_of_step(seen, 1));
    mean
}

#[track_caller]
fn assert_lengths(seen: &[Seen], hz: f64) {
    seen.iter().for_each(|frame| assert_near(frame.delta.as_secs_f64(), 1.0 / hz, 2e-5));
}

#[test]
fn at_120_hz_divided_by_2_queued_frames_come_at_60_a_second_each_of_the_right_length() {
    for queue in 1..=3 {
        for also_reports_vblanks in [false, true] {
            let mut screen = queued(queue, 120.0, divided(2));
            screen.also_reports_vblanks = also_reports_vblanks;
            screen.run(5);
            let seen = screen.run(60);
            assert_near(seen.len() as f64, 3600.0, 1.0);
            assert_lengths(&seen, 60.0);
            assert_eq!(out_of_step(&seen, 2), 0);
        }
    }
}

#[test]
fn spare_time_work_before_a_queued_present_is_not_taken_for_its_wait() {
    for queue in 1..=3 {
        let probe = Probe::starting(|_, cx| {
            let work = |probe: &mut Probe| {
                probe.clock.advance(us(200));
                Progress::<()>::More(0.0)
            };
            cx.spare_time("endless", work, |_, _, ()| {});
        });
        let mut screen = Screen::with(probe, Way::Blocking, 2.0 * NTSC, Some(120), divided(2));
        (screen.queue, screen.also_reports_vblanks) = (queue, true);
        screen.run(5);
        let uneven = out_of_step(&screen.run(60), 2);
        println!("queue {queue}: {uneven} uneven, {:?}", screen.game.report().refresh);
        assert_eq!(uneven, 0);
        assert_near(screen.measured_hz(), 2.0 * NTSC, 0.01);
    }
}

#[test]
fn behind_a_queue_the_window_systems_vblanks_keep_a_divisor_in_step() {
    for queue in 2..=3 {
        let mut screen = queued(queue, 2.0 * NTSC, divided(2));
        screen.also_reports_vblanks = true;
        screen.costs(1000, 4000);
        screen.run(5);
        assert_eq!(out_of_step(&screen.run(60), 2), 0);
        assert_near(screen.measured_hz(), 2.0 * NTSC, 0.01);
    }
}

#[test]
fn a_divisor_stays_in_step_when_frames_cost_up_to_nearly_a_refresh() {
    for (queue, most) in [1, 2].into_iter().flat_map(|it| [5000, 6000, 7000].map(|us| (it, us))) {
        let mut screen = queued(queue, 120.0, divided(2));
        screen.also_reports_vblanks = true;
        screen.costs(1000, most);
        screen.run(5);
        let uneven = out_of_step(&screen.run(60), 2);
        assert!(uneven <= 18, "{uneven} of 3,600 frames, at up to {most} µs, with {queue} queued");
    }
}

#[test]
fn our_own_frames_are_not_taken_for_the_displays_rate() {
    let mut screen = queued(2, 144.0, at_fps(50));
    screen.run(10);
    assert_eq!(screen.game.report().refresh, None);
}

#[test]
fn at_the_displays_own_rate_a_queue_shows_every_frame_once() {
    for queue in 1..=3 {
        for (least, most) in [(100, 300), (1000, 14_000), (12_000, 13_000)] {
            let mut screen = queued(queue, NTSC, Settings::new());
            screen.also_reports_vblanks = true;
            screen.costs(least, most);
            screen.run(5);
            assert_eq!(out_of_step(&screen.run(60), 1), 0, "{least} µs");
            assert_near(screen.measured_hz(), NTSC, 0.01);
        }
    }
}

#[test]
fn low_latency_empties_the_queue_and_keeps_it_empty_after_a_slow_frame() {
    for queue in 1..=3 {
        let mut screen = queued(queue, NTSC, low_latency());
        screen.also_reports_vblanks = true;
        for stall in [0, 3, 9, 40] {
            screen.clock.advance(ms(stall));
            screen.costs(6000, 6000);
            screen.run(1);
            screen.costs(2000, 2500);
            screen.run(5);
            let seen = screen.run(20);
            assert!(mean_age_ms(&seen) < 3.5 && out_of_step(&seen, 1) == 0);
        }
    }
}

#[test]
fn low_latency_learns_how_early_the_compositor_takes_the_picture() {
    let cases = [(Way::Vblanks, 2), (Way::Vblanks, 7), (Way::Vblanks, 17), (Way::Blocking, 7)];
    for (way, lead) in cases {
        let mut screen = Screen::new(way, NTSC, Some(60), low_latency());
        screen.compositor_lead = ms(lead);
        screen.costs(2000, 3000);
        screen.run(5);
        let seen = screen.run(300);
        assert!(mean_age_ms(&seen) < lead as f64 + 4.5, "a lead of {lead} ms");
        assert!(seen.len() > 17_950 && out_of_step(&seen, 1) < 40, "{} frames", seen.len());
    }
}

#[test]
fn a_queue_in_front_of_a_compositor_does_not_make_low_latency_stutter() {
    for (queue, oldest_ms) in [(2, 12.0), (3, 20.5)] {
        let mut screen = queued(queue, NTSC, low_latency());
        screen.also_reports_vblanks = true;
        screen.compositor_lead = ms(7);
        screen.costs(2000, 3000);
        screen.run(10);
        let seen = screen.run(60);
        assert!(mean_age_ms(&seen) < oldest_ms && out_of_step(&seen, 1) < 10);
    }
}

#[test]
fn low_latency_takes_back_its_margin_when_the_compositor_gets_quicker() {
    let mut screen = Screen::new(Way::Vblanks, 60.0, Some(60), low_latency());
    screen.compositor_lead = ms(7);
    screen.run(5);
    screen.compositor_lead = ms(1);
    screen.run(90);
    assert!(mean_age_ms(&screen.run(20)) < 4.5);
}

#[test]
fn a_rate_told_as_0_or_1_is_measured() {
    for way in WAYS {
        for claimed in [0, 1] {
            let mut screen = Screen::new(way, 75.0, Some(claimed), Settings::new());
            assert!(screen.run(3).len() > 180);
            assert_near(screen.run(10).len() as f64, 750.0, 1.0);
        }
    }
}

#[test]
fn a_rate_told_as_59_is_59_94_even_with_no_vblanks_to_measure() {
    for claimed in [29, 59, 119] {
        let hz = f64::from(claimed + 1) / 1.001;
        let mut screen = Screen::new(Way::Vblanks, hz, Some(claimed), Settings::new());
        screen.covered = true;
        assert_near(screen.run(100).len() as f64, hz * 100.0, 1.5);
    }
}

#[test]
fn sleeps_that_end_a_quarter_late_still_start_frames_on_time_for_little_spinning() {
    for oversleep in [a_quarter_late, up_to_a_quarter_late] {
        let mut screen = Screen::new(Way::Vblanks, 60.0, Some(60), low_latency());
        screen.waiter = Machine::stretching_waiter(&screen.clock, oversleep);
        screen.run(5);
        let seen = screen.run(10);
        let late = seen.iter().filter(|frame| frame.report.lateness > Some(us(20))).count();
        assert!(late <= 6, "{late} of {} frames started late", seen.len());
        assert_eq!(out_of_step(&seen, 1), 0);
        let machine = screen.waiter.sleeper();
        println!("{} sleeps and {:?} of spinning", machine.sleeps, machine.spun.get());
        assert!(machine.spun.get() < us(100) * 900 && machine.sleeps < 7 * 900);
    }
}

#[test]
fn where_sleeps_are_not_stretched_the_long_part_of_a_wait_is_one_sleep() {
    let clock = ManualClock::new();
    let mut waiter =
        Machine::waiter(&clock, |_, _, _| Duration::ZERO).precision(Precision::NeverSpin);
    let before = waiter.sleeper().sleeps;
    waiter.wait_until(clock.now() + ms(16));
    assert_eq!(waiter.sleeper().sleeps - before, 1);
}
