//! How the machines keep in step.

use tickwell::Command;
use tickwell::prelude::*;
use tickwell_online::{Link, OnlineHarness};

use crate::tally::*;

#[test]
fn a_clock_that_is_half_a_percent_fast_causes_no_wait() {
    let mut machines = begun(slow_link().jitter(ms(20)).loss(0.05), 2);
    machines[0].set_clock_speed(1.005);
    machines.advance(ms(120_000));
    for machine in machines.iter() {
        let network = machine.report().network.unwrap();
        assert!(network.waits < 5 && network.ahead.abs() < 1.5, "{network:?}");
        assert!(network.ping.abs_diff(ms(100)) < ms(25) && network.input_delay == 2, "{network:?}");
    }
    assert!(machines[0].report().ticks.abs_diff(machines[1].report().ticks) < 6);
}

#[test]
fn after_a_stall_the_machines_come_back_into_step() {
    let mut machines = begun(slow_link(), 3);
    machines[2].stall(ms(900));
    machines.advance(ms(1200));
    let waits = machines[0].report().network.unwrap().waits;
    machines.advance(ms(5000));
    assert!(waits > 30 && machines[0].report().network.unwrap().waits == waits);
    assert!(machines.iter().all(|it| it.report().network.unwrap().ahead.abs() < 1.0));
}

#[test]
fn a_delay_that_is_set_stays_and_a_perfect_link_gets_none() {
    for (link, chosen, expected) in
        [(slow_link(), Some(5), 5), (slow_link(), Some(0), 0), (Link::new(), None, 0)]
    {
        let mut machines = OnlineHarness::new(link, 2, |_, online| {
            tally(chosen.into_iter().fold(online, tickwell_online::Online::input_delay), 2)
        });
        machines.advance(ms(3000));
        machines[0].tap(Key::KeyA);
        let mut ticks = 0;
        while machines[0].game().taps[0] == 0 {
            machines.advance(Rate::hz(60).period());
            ticks += 1;
        }
        assert_eq!(machines[0].report().network.unwrap().input_delay, expected);
        assert!((expected + 1..=expected + 2).contains(&ticks), "{ticks} ticks");
    }
}

#[test]
fn nothing_that_one_machine_does_to_its_own_loop_holds_up_the_other() {
    let resting = Settings::new().unfocused(Inactive::Pause).hidden(Inactive::Pause).overlay(true);
    let settings =
        [resting.frame_rate(FrameRate::OnDemand), Settings::new().frame_rate(Rate::hz(144))];
    let mut machines =
        OnlineHarness::with_settings(slow_link(), &settings, |_, online| tally(online, 2));
    machines.advance(ms(1000));
    let before = machines[1].report().ticks;
    machines[0].tap(Key::F6);
    machines[0].tap(Key::F8);
    machines[0].command(Command::SetSpeed(Speed::ZERO));
    machines[0].event(Event::Focused(false));
    machines[0].event(Event::Visible(false));
    machines.advance(ms(5000));
    assert_eq!(machines[1].report().network.unwrap().waits, 0);
    assert!((machines[1].report().ticks - before).abs_diff(300) <= 4);
}

#[test]
fn the_same_seed_gives_the_same_match() {
    let [one, again, other] = [1, 1, 2].map(|seed| {
        let mut machines = begun(rough_link(seed), 3);
        tap_at_random(&mut machines, &[0, 1, 2], 0, ms(3000));
        (machines[0].recording(), machines[0].report().network)
    });
    assert!(one == again && one != other);
}

impl Draw<tickwell::Figures> for Tally {
    fn draw(&self, figures: &mut tickwell::Figures, frame: &Frame) {
        figures.update(frame);
    }
}

#[test]
fn the_overlay_shows_the_ping_the_rollbacks_and_the_lead() {
    let mut machines = begun(slow_link(), 2);
    machines[1].tap(Key::KeyA);
    machines.advance(ms(500));
    let mut figures = tickwell::Figures::new();
    machines[0].draw(&mut figures);
    let text = figures.to_string();
    assert!(
        ["\nping ", " ms   ahead ", "\nrollbacks 1,"].iter().all(|it| text.contains(it)),
        "{text}"
    );
}
