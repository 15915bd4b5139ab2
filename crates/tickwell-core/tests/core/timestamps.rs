//! Events with stamps from several sources, and presses that are made during slow frames.

use tickwell_core::*;

use crate::rig::*;

fn moments(rig: &Rig) -> Vec<(Event, u128)> {
    let events = rig.probe().frames.last().unwrap().events().iter();
    events.map(|timed| (timed.event.clone(), timed.at.as_millis())).collect()
}

#[test]
fn gamepads_and_keys_are_merged_by_time_and_neither_passes_a_change_of_focus() {
    let south = Pad(0).button(PadButton::South);
    let mut rig = Rig::new(Settings::new());
    rig.stamp(ms(0), Event::PadConnected(Pad(0)));
    rig.stamp(ms(50), Event::press(Key::Space));
    rig.stamp(ms(60), Event::release(Key::Space));
    rig.stamp(ms(10), Event::press(south));
    rig.stamp(ms(80), Event::release(south));
    rig.stamp(ms(70), Event::Focused(false));
    rig.frame_at(ms(100));
    let expected = [
        (Event::press(south), 10),
        (Event::press(Key::Space), 50),
        (Event::release(Key::Space), 60),
        (Event::release(south), 80),
        (Event::Focused(false), 80),
    ];
    assert_eq!(moments(&rig)[1..], expected);
}

#[test]
fn an_event_with_no_stamp_does_not_hold_back_a_later_one_that_has_one() {
    let moved = |x| Event::MouseMoved(Position::new(x, 0.0));
    let mut rig = Rig::new(Settings::new());
    rig.clock.advance(ms(100));
    rig.game.event(moved(1.0));
    rig.stamp(ms(20), Event::press(MouseButton::Left));
    rig.game.event(moved(2.0));
    rig.frame();
    assert_eq!(
        moments(&rig),
        [(moved(1.0), 20), (Event::press(MouseButton::Left), 20), (moved(2.0), 100)]
    );
}

#[test]
fn a_press_at_any_moment_of_a_slow_frame_reaches_a_tick_in_the_next() {
    for at in 1..105 {
        let slow = Probe::framing(|it, _| it.clock.advance(ms(105)));
        let mut rig = Rig::with(slow, Settings::new().tick_sync(TickSync::InPhase));
        rig.stamp(ms(at), Event::press(Key::Space));
        rig.run_until(ms(130));
        assert_eq!(
            (rig.reports.len(), rig.probe().ticks_where(|it| it.pressed(Key::Space)).len()),
            (2, 1),
            "{at}"
        );
    }
}
