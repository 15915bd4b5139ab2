//! When frames come: resting, the window's policies, and waiting on a simulated system.

use std::time::Duration;

use tickwell_core::host::*;
use tickwell_core::*;

use crate::rig::*;
use crate::simulated::*;

#[test]
fn on_demand_one_timer_is_one_wake_up_and_then_none() {
    let probe = Probe::starting(|_, cx| _ = cx.after(ms(100), |probe, _| probe.note("fired")));
    let mut rig = Rig::with(probe, on_demand());
    rig.run_until(secs(10));
    assert_eq!(rig.probe().log, ["fired"]);
    assert_eq!((rig.report().frames, rig.report().elapsed), (2, ms(100)));
    assert_eq!(rig.game.next_frame(), Wake::OnArrival);
}

#[test]
fn idling_advances_game_time_owes_no_ticks_and_drops_nothing() {
    let mut rig = Rig::new(on_demand());
    rig.tap(secs(10), Key::Space);
    rig.run_until(secs(20));
    assert_eq!(rig.probe().deltas[1], secs(10));
    assert_eq!(rig.probe().ticks_where(|input| input.pressed(Key::Space)), [1]);
    assert_eq!(rig.probe().ticks_where(|input| input.released(Key::Space)), [2]);
    assert_eq!((rig.report().ticks, rig.report().dropped), (2, Duration::ZERO));
}

#[test]
fn idling_that_ends_in_a_pause_owes_no_ticks_either() {
    let mut rig = Rig::new(on_demand());
    rig.send(secs(10), Event::Visible(false));
    rig.run_until(secs(20));
    assert_eq!(rig.report().ticks, 1);
}

#[test]
fn a_timer_started_by_a_claim_after_idling_counts_from_the_event() {
    let probe = Probe::claiming(|_, _, cx| {
        cx.after(secs(1), |probe, tick| probe.note(tick.now().since_start().as_millis()));
        false
    });
    let mut rig = Rig::with(probe, on_demand());
    rig.send(secs(10), Event::press(Key::Space));
    rig.run_until(secs(20));
    assert_eq!(rig.probe().log, ["11000"]);
}

#[test]
fn a_timer_paused_and_resumed_by_claims_while_idling_keeps_the_time_that_it_had_left() {
    let probe = Probe {
        on_claim: Some(|probe, event, cx| match event {
            Event::Focused(true) => cx.resume_task(probe.tasks[0]),
            _ => cx.pause_task(probe.tasks[0]),
        }),
        ..Probe::starting(|probe, cx| probe.tasks.push(cx.after(secs(5), |_, tick| tick.exit())))
    };
    let mut rig = Rig::with(probe, on_demand());
    rig.send(secs(3), Event::Focused(false));
    rig.send(secs(10), Event::Focused(true));
    rig.run_until(secs(20));
    assert_eq!((rig.game.next_frame(), rig.report().elapsed), (Wake::Never, secs(12)));
}

#[test]
fn a_hidden_window_blocks_and_comes_back_without_a_burst() {
    let mut rig = Rig::new(Settings::new());
    rig.send(ms(1005), Event::Visible(false));
    rig.run_until(secs(3600));
    assert_eq!((rig.report().frames, rig.game.next_frame()), (62, Wake::OnArrival));
    rig.send(secs(3600), Event::Visible(true));
    rig.run_until(secs(3601));
    assert_eq!((rig.report().ticks, rig.most_ticks_in_a_frame()), (120, 1));
    assert_eq!(rig.report().dropped, Duration::ZERO);
}

#[test]
fn a_throttled_window_keeps_game_time_at_ten_frames_a_second() {
    let mut rig = Rig::new(Settings::new().unfocused(Inactive::Throttle));
    rig.game.event(Event::Focused(false));
    rig.send(ms(10_001), Event::Focused(true));
    assert_eq!((rig.report().frames, rig.report().ticks), (101, 600));
    rig.reports.clear();
    rig.run_until(ms(11_001));
    assert_eq!((rig.reports.len(), rig.most_ticks_in_a_frame()), (60, 1));
}

#[test]
fn the_return_of_focus_does_not_undo_the_players_pause() {
    let mut rig = Rig::new(Settings::new().unfocused(Inactive::Pause));
    rig.command(ms(105), Command::Pause);
    rig.send(secs(1), Event::Focused(false));
    rig.send(secs(2), Event::Focused(true));
    rig.run_until(secs(3));
    assert_eq!(rig.report().ticks, 6);
}

#[test]
fn the_time_limit_ends_a_paused_loop() {
    let probe = Probe::starting(|_, cx| cx.pause());
    let mut rig = Rig::with(probe, Settings::new().time_limit(secs(5)));
    rig.run_until(secs(60));
    assert_eq!((rig.report().frames, rig.report().elapsed), (2, secs(5)));
    assert_eq!(rig.game.next_frame(), Wake::Never);
}

/// Ten seconds of frames: their report, the gaps between them, and the time spent spinning.
fn paced(
    fps: u32,
    precision: Precision,
    oversleep: Oversleep,
) -> (Report, Vec<Duration>, Duration) {
    let probe = Probe::default();
    let mut waiter = Machine::waiter(&probe.clock, oversleep).precision(precision);
    let mut rig = Rig::with(probe, at_fps(fps).time_limit(secs(10)));
    while let Wake::At(deadline) = rig.game.next_frame() {
        assert!(waiter.wait_until(deadline) >= deadline);
        rig.frame();
    }
    let gaps = rig.reports[1..].iter().map(|frame| frame.gap).collect();
    (rig.report().clone(), gaps, waiter.sleeper().spun.get())
}

#[test]
fn noisy_sleeps_still_start_frames_on_time_for_little_spinning() {
    let (report, _, spun) = paced(60, Precision::Balanced, noisy);
    assert_eq!((report.frames, report.ticks), (601, 600));
    assert!(report.lateness.percentile(95.0) <= us(2), "{report}");
    assert!(spun < us(40) * 600, "spun for {spun:?}");
}

#[test]
fn rare_spikes_do_not_turn_waiting_into_spinning() {
    let (report, _, spun) = paced(144, Precision::Balanced, spiky);
    assert!(report.late_wakes > 0 && report.ticks == 600, "{report}");
    assert!(report.lateness.percentile(95.0) <= us(2), "{report}");
    assert!(spun < us(40) * 1440, "spun for {spun:?}");
}

#[test]
fn on_a_busy_machine_a_wait_risks_one_sleep_and_spins_for_a_fiftieth_of_the_frame_at_most() {
    let (report, _, spun) = paced(60, Precision::Balanced, busy);
    // One sleep is on time in 87% of the waits, and two in 77%.
    assert!(report.lateness.percentile(83.0) <= us(2), "{report}");
    assert!(spun < secs(10) / 50, "spun for {spun:?}");
}

#[test]
fn on_a_15_ms_timer_the_most_exact_waiter_spaces_frames_evenly() {
    for fps in [60, 144] {
        let (report, gaps, _) = paced(fps, Precision::MostExact, coarse);
        assert_eq!((gaps.len(), report.ticks), (fps as usize * 10, 600));
        assert!(gaps.iter().all(|gap| gap.abs_diff(Rate::hz(fps).period()) <= us(2)), "{report}");
    }
}

#[test]
fn on_a_15_ms_timer_never_spinning_makes_no_bursts_and_says_why_it_is_late() {
    for fps in [60, 144] {
        let (report, gaps, spun) = paced(fps, Precision::NeverSpin, coarse);
        assert_eq!((report.ticks, spun), (600, Duration::ZERO));
        assert!(gaps.iter().all(|gap| *gap >= us(15_625)), "{report}");
        assert!(report.to_string().contains("timer is coarse"), "{report}");
    }
}

#[test]
fn a_wait_ends_when_the_clock_steps_back() {
    struct Rewinding(ManualClock);
    impl Clock for Rewinding {
        fn now(&self) -> RealInstant {
            self.0.now()
        }
    }
    impl Sleeper for Rewinding {
        fn sleep(&mut self, span: Duration) {
            self.0.set(if span > ms(1) { RealInstant::ZERO } else { self.now() + span });
        }
    }
    let clock = ManualClock::new();
    clock.advance(secs(3600));
    let mut waiter = Waiter::new(Rewinding(clock.clone()));
    assert_eq!(waiter.wait_until(clock.now() + ms(16)), RealInstant::ZERO);
}

#[test]
fn a_request_to_end_does_not_wait_for_a_slow_frame_rate() {
    let ways: [fn(&mut Rig); 2] =
        [|rig| rig.command(ms(100), Command::Exit), |rig| rig.send(ms(100), Event::CloseRequested)];
    for ask in ways {
        let mut rig = Rig::new(at_fps(1));
        ask(&mut rig);
        rig.run_until(ms(100));
        assert_eq!((rig.game.next_frame(), rig.report().ticks), (Wake::Never, 6));
    }
}

#[test]
fn ticks_that_fit_in_a_long_frame_are_never_dropped() {
    for fps in [1, 5, 10] {
        let mut rig =
            Rig::with(Probe::ticking(|probe, _| probe.clock.advance(ms(12))), at_fps(fps));
        rig.run_until(secs(10));
        assert_eq!((rig.report().ticks, rig.report().dropped), (600, ms(0)), "at {fps}");
    }
}
