//! Game time follows real time: rates, stalls, pauses, speeds and drawing between ticks.

use std::cell::Cell;
use std::time::Duration;

use tickwell_core::host::*;
use tickwell_core::*;

use crate::rig::*;

fn moving_at_600() -> Probe {
    Probe::ticking(|probe, tick| probe.x.set(tick, probe.x.get() + 10.0))
}

#[test]
fn ten_seconds_are_600_ticks_at_any_frame_rate() {
    for fps in [1, 2, 30, 60, 144] {
        let mut rig = Rig::new(at_fps(fps));
        rig.run_until(ms(10_001));
        let report = rig.report();
        assert_eq!((report.ticks, report.frames), (600, u64::from(fps) * 10 + 1), "at {fps}");
        assert_eq!(report.dropped, Duration::ZERO);
    }
}

#[test]
fn uncapped_frames_of_100_microseconds_make_60_ticks_a_second() {
    let probe = Probe::framing(|probe, _| probe.clock.advance(Duration::from_micros(100)));
    let mut rig = Rig::with(probe, uncapped());
    rig.run_until(secs(1));
    assert_eq!((rig.report().ticks, rig.report().frames), (60, 10_001));
}

#[test]
fn slow_ticks_drop_time_keep_frames_coming_and_leave_no_debt() {
    let probe = Probe::ticking(|probe, _| {
        probe.clock.advance(if probe.clock.now().since_start() < secs(5) { ms(25) } else { ms(1) });
    });
    let mut rig = Rig::with(probe, Settings::new());
    rig.run_until(secs(5));
    let slow_ticks = rig.report().ticks;
    rig.run_until(secs(6));
    let report = rig.report();
    assert!(report.gaps.max() <= ms(100));
    assert!(report.ticks - slow_ticks <= 66, "{} ticks after", report.ticks - slow_ticks);
    assert!(report.dropped > ms(1500));
    let accounted = Rate::hz(60).span_of(report.ticks) + report.dropped;
    assert!(accounted.abs_diff(report.elapsed) < ms(17));
    assert!(report.accounts().iter().any(|it| it.name == "tick" && it.overruns > 0));
}

#[test]
fn one_slow_tick_is_made_up_for_and_nothing_is_dropped() {
    let probe = Probe::ticking(|probe, tick| {
        probe.clock.advance(ms(if tick.number() == 1 { 80 } else { 0 }));
    });
    let mut rig = Rig::with(probe, at_fps(20));
    rig.run_until(ms(1001));
    assert_eq!((rig.report().ticks, rig.report().dropped), (60, Duration::ZERO));
}

#[test]
fn motion_is_even_when_frames_and_ticks_do_not_match() {
    let ntsc = Rate::new(60_000, 1001).unwrap();
    for (rate, frames, ticks, step) in
        [(ntsc, 60_000, 60_060, 10.01), (Rate::hz(144), 1440, 600, 600.0 / 144.0)]
    {
        let mut rig =
            Rig::with(moving_at_600(), Settings::new().frame_rate(rate).tick_sync(TickSync::Free));
        rig.run_until(rate.span_of(frames));
        assert_eq!((rig.report().frames, rig.report().ticks), (frames + 1, ticks));
        for pair in rig.drawn[3..].windows(2) {
            assert!((pair[1] - pair[0] - step).abs() < 0.001, "{pair:?} at {rate}");
        }
    }
}

#[test]
fn a_millisecond_of_noise_still_gives_one_tick_in_every_frame() {
    let mut rig = Rig::new(Settings::new());
    let mut random = Random::new(1);
    for number in 1..=6000 {
        let noise = Duration::from_micros(random.range(0..=2000) as u64);
        assert_eq!(rig.frame_at(Rate::hz(60).span_of(number) + noise - ms(1)).ticks, 1);
    }
    assert!(rig.probe().deltas.iter().sum::<Duration>().abs_diff(secs(100)).as_nanos() < 1000);
}

#[test]
fn matched_rates_give_one_tick_a_frame_after_a_pause_at_any_phase() {
    for phase in 0..34 {
        let mut rig = Rig::new(Settings::new());
        rig.command(ms(100 + phase), Command::Pause);
        rig.command(ms(503), Command::Resume);
        rig.run_until(ms(560));
        rig.reports.clear();
        rig.run_until(secs(2));
        assert!(rig.reports.iter().all(|frame| frame.ticks == 1), "paused at 100 + {phase} ms");
    }
}

#[test]
fn matched_rates_give_one_tick_a_frame_after_a_pause_inside_any_tick() {
    for last in 1..=6 {
        let probe = Probe {
            on_frame: Some(|_, frame| {
                if frame.input().pressed(Key::Enter) {
                    frame.resume();
                }
            }),
            ..Probe::ticking(|_, tick| {
                if tick.input().pressed(Key::Escape) {
                    tick.pause();
                }
            })
        };
        let mut rig = Rig::with(probe, Settings::new());
        rig.tap(Rate::hz(60).span_of(last) - ms(5), Key::Escape);
        rig.tap(ms(500), Key::Enter);
        rig.reports.clear();
        rig.run_until(secs(2));
        assert!(rig.reports.iter().all(|frame| frame.ticks == 1), "paused in tick {last}");
    }
}

#[test]
fn matched_rates_give_a_tick_in_every_frame_after_a_stall_of_any_length() {
    for (paused_at, stall) in (0..17).flat_map(|at| (240..290).map(move |stall| (at, stall))) {
        let mut rig = Rig::new(Settings::new().stall_limit(ms(250 + paused_at)));
        rig.frame_at(ms(stall));
        rig.reports.clear();
        rig.run_until(ms(500));
        let ticks: Vec<_> = rig.reports.iter().map(|frame| frame.ticks).collect();
        assert!((1..=2).contains(&ticks[0]), "{ticks:?} after {stall} ms");
        assert!(ticks[1..].iter().all(|&ticks| ticks == 1), "{ticks:?} after {stall} ms");
    }
}

#[test]
fn at_speed_zero_frames_and_input_go_on_without_ticks() {
    let mut rig = Rig::new(Settings::new());
    rig.command(secs(1), Command::SetSpeed(Speed::ZERO));
    rig.tap(secs(2), Key::Space);
    rig.command(secs(3), Command::SetSpeed(Speed::NORMAL));
    assert_eq!((rig.report().ticks, rig.report().frames), (60, 181));
    assert!(rig.probe().frames.iter().any(|input| input.pressed(Key::Space)));
    rig.run_until(ms(4001));
    assert_eq!((rig.report().ticks, rig.most_ticks_in_a_frame()), (120, 1));
}

#[test]
fn speeds_and_rates_that_make_no_sense_are_refused() {
    for factor in [f64::NAN, -1.0, f64::INFINITY] {
        assert!(Speed::new(factor).is_err(), "{factor}");
    }
    for text in ["0", "", "-60", "60/0", "NaN", "2000000000", "6.0.0"] {
        assert!(text.parse::<Rate>().is_err(), "{text:?}");
    }
}

#[test]
fn a_third_of_the_speed_loses_nothing_to_rounding() {
    let mut rig = Rig::new(at_fps(144));
    rig.game.command(Command::SetSpeed(Speed::ratio(1, 3).unwrap()));
    rig.run_until(secs(30));
    assert_eq!(rig.probe().deltas.iter().sum::<Duration>(), secs(10));
    assert_eq!(rig.report().ticks, 600);
}

#[test]
fn at_speed_2000_ticks_fill_the_time_and_frames_keep_coming() {
    let probe = Probe::ticking(|probe, _| probe.clock.advance(Duration::from_micros(100)));
    let mut rig = Rig::with(probe, Settings::new());
    rig.game.command(Command::SetSpeed(Speed::new(2000.0).unwrap()));
    rig.run_until(secs(2));
    assert!(rig.report().ticks >= 19_500, "{}", rig.report());
    assert!(rig.report().gaps.max() <= ms(51));
}

#[test]
fn a_manual_step_of_600_ms_is_not_clamped() {
    let mut rig = Rig::new(Settings::new());
    rig.game.command(Command::Pause);
    rig.command(secs(1), Command::Step(ms(600)));
    rig.run_until(secs(2));
    assert_eq!((rig.report().ticks, rig.report().dropped), (36, Duration::ZERO));
    assert_eq!(rig.probe().deltas.iter().sum::<Duration>(), ms(600));
}

#[test]
fn a_clock_that_starts_at_400_days_gives_the_same_deltas() {
    let [from_zero, six_days, over_a_year] = [0, 6, 400].map(|days| {
        let probe = Probe::default();
        probe.clock.advance(secs(days * 86_400));
        let mut rig = Rig::with(probe, at_fps(144));
        rig.run_until(secs(1));
        rig.probe().deltas.clone()
    });
    assert_eq!(from_zero.len(), 145);
    assert_eq!((&six_days, &over_a_year), (&from_zero, &from_zero));
}

#[test]
fn a_32_bit_counter_wraps_smoothly_and_never_runs_backwards() {
    let millis = Cell::new(u32::MAX - 9);
    let clock = WrappingClock::new(32, Rate::hz(1000), || millis.get().into());
    let readings = [u32::MAX, 6, 2, 7].map(|count| {
        millis.set(count);
        clock.now().since_start()
    });
    assert_eq!(readings, [ms(9), ms(16), ms(16), ms(21)]);
}

#[test]
fn a_clock_that_steps_back_between_frames_is_reported_and_time_goes_on() {
    let probe = Probe::default();
    probe.clock.advance(secs(3600));
    let mut rig = Rig::with(probe, Settings::new());
    rig.run_until(secs(1));
    rig.clock.set(RealInstant::ZERO);
    assert_eq!(ticks_in_the_first_second_of_the_clock(&mut rig), 60);
    assert_eq!(rig.report().clock_steps_back, 1);
}

#[test]
fn a_clock_that_steps_back_inside_a_tick_does_not_freeze_the_game() {
    let probe = Probe::ticking(|probe, tick| {
        if tick.number() == 1 {
            probe.clock.set(RealInstant::ZERO);
        }
    });
    probe.clock.advance(secs(3600));
    let mut rig = Rig::with(probe, Settings::new());
    rig.frame_at(Rate::hz(60).period());
    assert_eq!(ticks_in_the_first_second_of_the_clock(&mut rig), 60);
    assert_eq!(rig.report().clock_steps_back, 1);
}

fn ticks_in_the_first_second_of_the_clock(rig: &mut Rig) -> u64 {
    let before = rig.report().ticks;
    while let Wake::At(deadline) = rig.game.next_frame()
        && deadline.since_start() <= ms(1001)
    {
        rig.clock.set(deadline);
        rig.frame();
    }
    rig.report().ticks - before
}

#[test]
fn moving_to_a_faster_display_changes_the_frames_and_not_the_ticks() {
    let mut rig = Rig::new(Settings::new());
    rig.game.set_display(Some(Rate::hz(60)));
    rig.run_until(secs(5));
    rig.game.set_display(Some(Rate::hz(120)));
    rig.run_until(ms(10_001));
    assert_eq!((rig.report().ticks, rig.report().frames), (600, 901));
}

#[test]
fn a_short_stall_is_caught_up_and_a_long_one_is_dropped_and_reported() {
    let mut rig = Rig::new(Settings::new().tick_rate(Rate::hz(30)));
    let short = rig.frame_at(ms(100));
    assert_eq!((short.ticks, short.dropped), (3, Duration::ZERO));
    let long = rig.frame_at(ms(10_100));
    assert_eq!((long.ticks, long.dropped), (7, ms(9750)));
}

#[test]
fn the_stall_limit_applies_before_the_speed() {
    let mut rig = Rig::new(Settings::new());
    rig.game.command(Command::SetSpeed(Speed::new(4.0).unwrap()));
    let stall = rig.frame_at(secs(1));
    assert_eq!((stall.ticks, stall.dropped), (60, secs(3)));
}

#[test]
fn a_pixel_a_frame_at_50_fps_matches_50_pixels_a_second_at_any_rate() {
    let mut fixed = Rig::new(at_fps(50));
    fixed.run_until(secs(10));
    let mut variable = Rig::new(uncapped());
    let mut random = Random::new(2);
    let mut now = ms(0);
    while now < secs(10) {
        now = secs(10).min(now + ms(random.range(1..90) as u64));
        variable.frame_at(now);
    }
    let pixels = variable.probe().deltas.iter().sum::<Duration>().as_secs_f64() * 50.0;
    assert_eq!((fixed.report().frames - 1, pixels), (500, 500.0));
}

#[test]
fn frames_of_15_ms_move_3_pixels_at_200_a_second() {
    let probe =
        Probe::framing(|probe, frame| probe.note(format!("{:.4}", 200.0 * frame.seconds())));
    let mut rig = Rig::with(probe, Settings::new().frame_rate(Rate::new(1000, 15).unwrap()));
    rig.run_until(ms(1500));
    assert_eq!(rig.probe().log[1..], ["3.0000"; 100]);
}

fn pausing_in_tick_3() -> Probe {
    Probe::ticking(|_, tick| {
        if tick.number() == 3 {
            tick.pause();
        }
    })
}

#[test]
fn a_tick_that_pauses_is_the_last_however_late_its_frame() {
    let mut rig = Rig::with(pausing_in_tick_3(), Settings::new());
    assert_eq!(rig.frame_at(ms(200)).ticks, 3);
    assert_eq!(rig.probe().deltas[1], ms(50));
    assert_eq!(rig.game.next_frame(), Wake::OnArrival);
}

#[test]
fn a_tick_that_pauses_is_the_last_even_if_the_window_was_hidden_in_that_frame() {
    let mut rig = Rig::with(pausing_in_tick_3(), Settings::new());
    rig.stamp(ms(190), Event::Visible(false));
    assert_eq!(rig.frame_at(ms(200)).ticks, 3);
}

#[test]
fn a_tick_that_pauses_cuts_a_manual_step_short() {
    let mut rig = Rig::with(pausing_in_tick_3(), Settings::new());
    rig.game.command(Command::Pause);
    rig.game.command(Command::StepTicks(10));
    rig.run_until(secs(1));
    assert_eq!(rig.report().ticks, 3);
}

#[test]
fn an_interpolated_value_glides_once_rests_and_teleports() {
    let probe = Probe::ticking(|probe, tick| match tick.number() {
        1 => {
            probe.x.set(tick, 3.0);
            probe.x.set(tick, 10.0);
        }
        3 => {
            probe.x.set(tick, 20.0);
            probe.x.teleport(500.0);
        }
        _ => {}
    });
    let mut rig = Rig::with(probe, uncapped().tick_rate(Rate::hz(10)));
    for moment in [100, 150, 200, 250, 350] {
        rig.frame_at(ms(moment));
    }
    assert_eq!(rig.drawn, [0.0, 0.0, 5.0, 10.0, 10.0, 500.0]);
}

#[test]
fn a_single_step_draws_its_own_result() {
    let mut rig = Rig::with(moving_at_600(), Settings::new());
    rig.game.command(Command::Pause);
    rig.command(ms(100), Command::StepTicks(1));
    rig.run_until(secs(1));
    assert_eq!((rig.report().ticks, rig.drawn.last()), (1, Some(&10.0)));
}

#[test]
fn a_percentage_is_the_same_speed_as_its_ratio() {
    for percent in [0, 1, 25, 100, 150, u16::MAX] {
        assert_eq!(Ok(Speed::percent(percent)), Speed::ratio(percent.into(), 100));
    }
}

#[test]
fn the_start_of_a_tick_and_the_offset_of_a_press_add_up_to_its_moment() {
    let probe = Probe::ticking(|probe, tick| {
        if let Some(offset) = tick.input().pressed_at(Key::Space) {
            probe.note((tick.started_at() + offset).as_nanos());
        }
    });
    let mut rig = Rig::with(probe, Settings::new());
    rig.tap(ms(123), Key::Space);
    rig.run_until(ms(200));
    assert_eq!(rig.probe().log, ["123000000"]);
}
