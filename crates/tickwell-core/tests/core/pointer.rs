//! The mouse and fingers.

use tickwell_core::TouchPhase::{Cancelled, Ended, Moved, Started};
use tickwell_core::*;

use crate::player::*;
use crate::rig::*;

const LEFT: MouseButton = MouseButton::Left;

/// The count of each click, made at its millisecond and place.
fn counts(scale: f32, clicks: &[(u64, f32, MouseButton)]) -> Vec<u8> {
    let clicks =
        clicks.iter().flat_map(|&(at, x, it)| [(at, to(x, 9.0)), (at, down(it)), (at + 1, up(it))]);
    let ticks = play([(0, window(scale))].into_iter().chain(clicks));
    let counts = ticks.iter().map(|tick| tick.clicks(LEFT).max(tick.clicks(MouseButton::Back)));
    counts.filter(|count| *count > 0).collect()
}

#[test]
fn quick_clicks_of_one_button_in_one_place_count_up() {
    let run = [(0, 9.0, LEFT), (200, 11.0, LEFT), (700, 9.0, LEFT), (1201, 9.0, LEFT)];
    assert_eq!(counts(1.0, &run), [1, 2, 3, 1]);
    let mixed = [(0, 9.0, LEFT), (50, 9.0, MouseButton::Back), (100, 9.0, LEFT)];
    assert_eq!(counts(1.0, &mixed), [1, 1, 1]);
}

#[test]
fn six_pixels_break_a_double_click_except_on_a_dense_screen() {
    let clicks = [(0, 10.0, LEFT), (100, 16.0, LEFT)];
    assert_eq!([counts(1.0, &clicks), counts(2.0, &clicks)], [[1, 1], [1, 2]]);
}

#[test]
fn motion_is_merged_but_not_across_a_click_which_keeps_its_place_or_across_a_tick() {
    let place = Position { window: Vec2::new(20.0, 8.0), canvas: Vec2::new(5.0, 2.0) };
    let ticks = play([
        (1, to(10.0, 8.0)),
        (2, Event::MouseMoved(place)),
        (3, down(LEFT)),
        (4, to(30.0, 8.0)),
        (9, to(40.0, 8.0)),
        (10, to(50.0, 8.0)),
    ]);
    assert_eq!(events(&ticks[0]), [Event::MouseMoved(place), down(LEFT), to(40.0, 8.0)]);
    assert_eq!(ticks[0].events()[1].pointer, Some(place));
    assert_eq!(events(&ticks[1]), [to(50.0, 8.0)]);
}

#[test]
fn neither_the_first_position_nor_a_warp_is_motion() {
    let back = Position::new(120.0, 80.0);
    let raw = Event::MouseMotion(Vec2::new(3.0, 0.0));
    let ticks = one_a_tick([to(538.0, 388.0), to(540.0, 388.0), Event::MouseWarped(back), raw]);
    assert_eq!([0, 1, 2, 3].map(|n| ticks[n].motion().x), [0.0, 2.0, 0.0, 3.0]);
    assert_eq!(ticks[3].pointer(), Some(back));
}

#[test]
fn raw_motion_over_frames_of_0_1_and_3_ticks_adds_up_by_either_delivery() {
    for delivery in [Delivery::ByTimestamp, Delivery::NextTick] {
        let mut rig = Rig::new(uncapped().tick_rate(Rate::hz(100)).delivery(delivery));
        for (from, until, ticks) in [(0, 4, 0), (4, 12, 1), (12, 40, 3)] {
            (from..until).for_each(|at| rig.stamp(ms(at), Event::MouseMotion(Vec2::new(3.0, 0.0))));
            assert_eq!(rig.frame_at(ms(until)).ticks, ticks);
        }
        assert_eq!(rig.probe().ticks.iter().map(|tick| tick.motion().x).sum::<f32>(), 120.0);
    }
}

#[test]
fn a_drag_goes_on_outside_the_window_until_the_button_or_the_focus_is_lost() {
    for end in [up(LEFT), Event::Focused(false)] {
        let outside = to(700.0, 9.0);
        let ticks =
            one_a_tick([window(1.0), to(600.0, 9.0), down(LEFT), Event::MouseExited, outside, end]);
        assert!(ticks[4].held(LEFT) && ticks[4].motion().x == 100.0);
        assert_eq!(events(&ticks[5])[..2], [up(LEFT), Event::MouseExited]);
        assert_eq!(ticks[5].events()[0].pointer, Some(Position::new(700.0, 9.0)));
    }
}

#[test]
fn each_axis_of_the_wheel_carries_its_own_fraction_and_a_reversal_starts_afresh() {
    let ticks = one_a_tick([wheel(-0.5, 0.75), wheel(-0.5, 0.0), wheel(0.0, -1.0)]);
    assert_eq!([0, 1, 2].map(|n| ticks[n].wheel_notches()), [[0, 0], [-1, 0], [0, -1]]);
    assert_eq!(ticks[0].wheel(), Vec2::new(-0.5, 0.75));
}

fn fingers(input: &Input) -> Vec<(u64, f32)> {
    input.touches().iter().map(|touch| (touch.id, touch.position.window.x)).collect()
}

#[test]
fn two_fingers_keep_their_ids_and_one_that_never_came_down_is_ignored() {
    let ticks = one_a_tick([
        finger(Started, 7, 1.0),
        finger(Started, 3, 2.0),
        finger(Moved, 7, 5.0),
        finger(Moved, 9, 5.0),
        finger(Ended, 7, 5.0),
    ]);
    assert_eq!((fingers(&ticks[3]), events(&ticks[3])), (vec![(7, 5.0), (3, 2.0)], vec![]));
    assert_eq!(fingers(&ticks[4]), [(3, 2.0)]);
}

#[test]
fn losing_focus_cancels_a_touch_once() {
    let ticks = one_a_tick([finger(Started, 1, 4.0), Event::Focused(false), finger(Ended, 1, 4.0)]);
    assert_eq!(events(&ticks[1]), [finger(Cancelled, 1, 4.0), Event::Focused(false)]);
    assert_eq!(events(&ticks[2]), []);
}

#[test]
fn a_finger_lifted_at_no_real_place_is_lifted_where_it_was() {
    let ticks = one_a_tick([finger(Started, 1, 4.0), finger(Ended, 1, f32::NAN)]);
    assert_eq!(events(&ticks[1]), [finger(Ended, 1, 4.0)]);
}

#[test]
fn after_a_pause_ticks_hear_of_lifted_fingers_and_find_new_ones_in_place() {
    let ticks = one_a_tick([
        finger(Started, 1, 1.0),
        PAUSE,
        finger(Ended, 1, 1.0),
        finger(Started, 2, 2.0),
        finger(Ended, 2, 2.0),
        finger(Started, 1, 3.0),
        finger(Moved, 1, 4.0),
        RESUME,
    ]);
    assert_eq!(events(&ticks[1]), [finger(Ended, 1, 1.0)]);
    assert_eq!(fingers(&ticks[1]), [(1, 4.0)]);
}

#[test]
fn a_touch_whose_start_was_claimed_never_reaches_a_tick() {
    let moved = finger(Moved, 1, 2.0);
    let ended = finger(Ended, 1, 2.0);
    let ticks = one_a_tick([CLAIM, finger(Started, 1, 1.0), STOP_CLAIMING, moved, ended]);
    assert!(ticks.iter().all(|tick| tick.events().is_empty() && tick.touches().is_empty()));
}

#[test]
fn claimed_motion_moves_the_pointer_but_is_not_motion_for_ticks() {
    let ticks = one_a_tick([to(0.0, 0.0), CLAIM, to(90.0, 0.0), STOP_CLAIMING, to(92.0, 0.0)]);
    assert_eq!(ticks[2].pointer(), Some(Position::new(90.0, 0.0)));
    assert_eq!(ticks.iter().map(|tick| tick.motion().x).sum::<f32>(), 2.0);
}
