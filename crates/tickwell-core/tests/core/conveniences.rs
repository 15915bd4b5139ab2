//! The small things that every game reaches for.

use tickwell_core::*;

use crate::rig::*;

#[test]
fn vectors_do_arithmetic() {
    let mut vector = -(2.0 * Vec2::new(3.0, 4.0)) / 4.0;
    vector *= -2.0;
    assert_eq!((vector, vector.length()), (Vec2::new(3.0, 4.0), 5.0));
    vector -= vector;
    assert_eq!(vector, Vec2::ZERO);
}

#[test]
fn numbers_between_two_others_fill_the_span() {
    let mut random = Random::new(1);
    let numbers: Vec<f32> = (0..1000).map(|_| random.between(-3.0, 1.0)).collect();
    assert!(numbers.iter().all(|it| (-3.0..=1.0).contains(it)));
    assert!(numbers.iter().any(|it| *it < -2.9) && numbers.iter().any(|it| *it > 0.9));
}

#[test]
fn a_game_can_ask_how_long_a_timer_has_left() {
    let mut probe = Probe::starting(|probe, cx| probe.tasks.push(cx.after(ms(250), |_, _| {})));
    probe.on_tick = Some(|probe, tick| probe.note(format!("{:?}", tick.remaining(probe.tasks[0]))));
    let mut play = Harness::with_settings(probe, Settings::new().tick_rate(Rate::hz(10)));
    play.advance_ticks(3);
    assert_eq!(play.game().log, ["Some(150ms)", "Some(50ms)", "None"]);
}

#[test]
fn timers_and_states_count_in_a_checksum() {
    let timers = |delay, payload| {
        let mut timers = Timers::<u8>::new();
        timers.add(Schedule::after(ms(delay)), payload);
        checksum(&timers).unwrap()
    };
    assert_eq!(timers(1, 1), timers(1, 1));
    assert!(timers(1, 1) != timers(2, 1) && timers(1, 1) != timers(1, 2));

    Harness::new(Probe::starting(|_, cx| {
        let mut states = States::default();
        states.push(cx, 7_u8);
        assert_eq!(checksum(&states), checksum(&vec![7_u8]));
    }));
}
