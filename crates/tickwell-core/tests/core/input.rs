//! Every press made in play reaches exactly one tick and one frame.

use std::time::Duration;

use proptest::prelude::*;
use tickwell_core::host::*;
use tickwell_core::*;

use crate::player::*;
use crate::rig::*;

fn notches(turn: f32) -> Event {
    Event::Wheel(Scroll::Notches(Vec2::new(0.0, turn)))
}

fn moved(x: f32) -> Event {
    Event::MouseMoved(Position::new(x, 388.0))
}

#[test]
fn a_held_key_is_pressed_in_one_tick_and_one_frame_at_any_frame_rate() {
    for fps in [240, 20] {
        let mut rig = Rig::new(at_fps(fps));
        rig.send(ms(1), Event::press(Key::Space));
        rig.run_until(ms(1001));
        assert_eq!(rig.probe().ticks_where(|input| input.pressed(Key::Space)), [1]);
        assert_eq!(rig.probe().ticks_where(|input| input.held(Key::Space)).len(), 60);
        assert_eq!(total(&rig.probe().frames, |input| input.presses(Key::Space)), 1);
    }
}

#[test]
fn two_taps_in_one_tick_count_as_two_in_order_with_their_moments() {
    let mut rig = Rig::new(Settings::new());
    rig.tap(ms(1), Key::Space);
    rig.tap(ms(5), Key::Space);
    rig.run_until(ms(20));
    let down = Event::press(Key::Space);
    let up = Event::release(Key::Space);
    for input in [&rig.probe().ticks[0], &rig.probe().frames[1]] {
        assert_eq!((input.presses(Key::Space), input.releases(Key::Space)), (2, 2));
        assert_eq!(events(input), [down.clone(), up.clone(), down.clone(), up.clone()]);
        assert!(input.events().iter().map(|timed| timed.at).eq([1, 2, 5, 6].map(ms)));
        assert!(input.active(Key::Space) && !input.held(Key::Space));
    }
}

#[test]
fn all_of_200_taps_4_ms_apart_arrive_at_any_frame_rate_by_either_delivery() {
    for fps in [30, 60, 240] {
        for delivery in [Delivery::ByTimestamp, Delivery::NextTick] {
            let mut rig = Rig::new(at_fps(fps).delivery(delivery));
            (0..200).for_each(|tap| rig.tap(ms(4 * tap), Key::Space));
            rig.run_until(secs(1));
            for inputs in [&rig.probe().ticks, &rig.probe().frames] {
                assert_eq!(total(inputs, |input| input.presses(Key::Space)), 200);
            }
        }
    }
}

#[test]
fn an_event_goes_to_the_tick_of_its_timestamp_or_if_asked_to_the_next() {
    for (delivery, tick) in [(Delivery::ByTimestamp, 5), (Delivery::NextTick, 1)] {
        let mut rig = Rig::new(at_fps(10).delivery(delivery));
        rig.tap(ms(70), Key::Space);
        rig.run_until(ms(200));
        assert_eq!(rig.probe().ticks_where(|input| input.pressed(Key::Space)), [tick]);
    }
}

#[test]
fn losing_focus_releases_a_held_key_once() {
    for policy in [Inactive::Run, Inactive::Throttle, Inactive::Pause] {
        let mut rig = Rig::new(Settings::new().unfocused(policy));
        rig.send(ms(1), Event::press(Key::KeyD));
        rig.send(ms(105), Event::Focused(false));
        rig.send(ms(500), Event::Focused(true));
        rig.send(ms(600), Event::release(Key::KeyD));
        rig.run_until(secs(1));
        assert_eq!(rig.probe().ticks_where(|input| input.released(Key::KeyD)), [7], "{policy:?}");
        assert_eq!(total(&rig.probe().frames, |input| input.releases(Key::KeyD)), 1);
    }
}

#[test]
fn auto_repeat_is_one_press_and_reaches_only_text_entry() {
    let typing = Probe::starting(|_, cx| cx.set_text_entry(true));
    for (probe, typed) in [(Probe::default(), 0), (typing, 15)] {
        let mut rig = Rig::with(probe, Settings::new());
        rig.send(ms(1), Event::press(Key::KeyA));
        for repeat in 0..15 {
            for event in [Event::press(Key::KeyA), Event::Repeated(Key::KeyA), Event::Text('a')] {
                rig.send(ms(500 + 33 * repeat), event);
            }
        }
        rig.run_until(secs(1));
        let ticks = &rig.probe().ticks;
        assert_eq!(total(ticks, |input| input.presses(Key::KeyA)), 1);
        assert_eq!(ticks.iter().map(Input::text).collect::<String>(), "a".repeat(typed));
        let repeats = ticks.iter().flat_map(events).filter(|it| matches!(it, Event::Repeated(_)));
        assert_eq!(repeats.count(), typed);
    }
}

#[test]
fn shift_between_a_press_and_its_release_leaves_nothing_held() {
    let mut rig = Rig::new(Settings::new());
    rig.send(ms(10), Event::press(Key::KeyW));
    rig.send(ms(30), Event::press(Key::ShiftLeft));
    rig.send(ms(55), Event::release(Key::KeyW));
    rig.send(ms(70), Event::release(Key::ShiftLeft));
    rig.run_until(ms(100));
    assert_eq!(rig.probe().ticks_where(|input| !input.all_held().is_empty()), [1, 2, 3, 4]);
}

#[test]
fn sixteen_eighths_of_a_notch_are_two_notches_in_one_frame_or_sixteen() {
    for apart in [0, 17] {
        let mut rig = Rig::new(Settings::new());
        (0..16).for_each(|event| rig.send(ms(1 + apart * event), notches(0.125)));
        rig.run_until(secs(1));
        for inputs in [&rig.probe().ticks, &rig.probe().frames] {
            assert_eq!(inputs.iter().map(|input| input.wheel().y).sum::<f32>(), 2.0);
            assert_eq!(inputs.iter().map(|input| input.wheel_notches()[1]).sum::<i32>(), 2);
        }
    }
}

#[test]
fn one_wheel_event_counts_all_its_notches_and_pixels_are_kept_apart() {
    for turn in [1, 3, -3, 20_000] {
        let mut input = Input::default();
        input.apply(ms(0), notches(turn as f32));
        input.apply(ms(0), Event::Wheel(Scroll::Pixels(Vec2::new(0.0, 100.0))));
        assert_eq!((input.wheel().y, input.wheel_notches()), (turn as f32, [0, turn]));
        assert_eq!(input.wheel_pixels().y, 100.0);
    }
}

#[test]
fn the_first_position_is_no_motion_and_the_ticks_add_up_to_the_rest() {
    let mut rig = Rig::new(uncapped());
    for (moment, x) in [(5, 538.0), (20, 540.0), (70, 547.0), (75, 545.0), (90, 545.0)] {
        rig.stamp(ms(moment - 1), moved(x));
        rig.frame_at(ms(moment));
    }
    let motion = |inputs: &[Input]| inputs.iter().map(|it| it.motion().x).collect::<Vec<_>>();
    assert_eq!(motion(&rig.probe().frames), [0.0, 0.0, 2.0, 7.0, -2.0, 0.0]);
    assert_eq!(motion(&rig.probe().ticks), [0.0, 2.0, 0.0, 0.0, 5.0]);
}

#[test]
fn presses_made_while_paused_reach_frames_only_and_resuming_updates_what_is_held() {
    let mut rig = Rig::new(Settings::new());
    rig.send(ms(1), Event::press(Key::KeyA));
    rig.command(ms(105), Command::Pause);
    rig.tap(ms(200), Key::Space);
    rig.send(ms(300), Event::release(Key::KeyA));
    rig.send(ms(400), Event::press(Key::KeyD));
    rig.command(ms(500), Command::Resume);
    rig.run_until(ms(600));
    let first = &rig.probe().ticks[6];
    assert_eq!(events(first), [Event::release(Key::KeyA)]);
    assert_eq!(first.all_held(), [Key::KeyD.into()]);
    assert_eq!(total(&rig.probe().ticks, |input| input.presses(Key::Space)), 0);
    assert_eq!(total(&rig.probe().frames, |input| input.presses(Key::Space)), 1);
}

#[test]
fn a_single_step_gets_the_presses_made_since_the_pause() {
    let mut rig = Rig::new(Settings::new());
    rig.command(ms(105), Command::Pause);
    rig.tap(ms(200), Key::Space);
    rig.command(ms(300), Command::StepTicks(1));
    rig.command(ms(400), Command::StepTicks(1));
    rig.run_until(secs(1));
    assert_eq!(rig.report().ticks, 8);
    assert_eq!(rig.probe().ticks_where(|input| input.pressed(Key::Space)), [7]);
}

#[test]
fn a_claimed_press_reaches_no_tick_but_a_release_cannot_be_kept_back() {
    let probe = Probe::claiming(|_, event, _| *event != Event::press(Key::KeyA));
    let mut rig = Rig::with(probe, Settings::new());
    rig.tap(ms(1), Key::Enter);
    rig.tap(ms(5), Key::KeyA);
    rig.run_until(ms(20));
    let tick = &rig.probe().ticks[0];
    assert_eq!(events(tick), [Event::press(Key::KeyA), Event::release(Key::KeyA)]);
    assert!(rig.probe().frames[1].pressed(Key::Enter));
}

#[test]
fn a_pause_made_by_a_claim_starts_at_the_moment_of_the_press() {
    let probe = Probe::claiming(|_, _, cx| {
        cx.pause();
        true
    });
    let mut rig = Rig::with(probe, Settings::new());
    rig.stamp(ms(60), Event::press(Key::Escape));
    assert_eq!(rig.frame_at(ms(200)).ticks, 3);
}

#[test]
fn a_request_to_close_ends_the_loop_unless_it_is_claimed() {
    for (probe, ends) in [(Probe::default(), true), (Probe::claiming(|_, _, _| true), false)] {
        let mut rig = Rig::with(probe, Settings::new());
        rig.send(ms(1), Event::CloseRequested);
        rig.run_until(ms(100));
        assert_eq!(rig.game.next_frame() == Wake::Never, ends);
    }
}

#[test]
fn events_in_dropped_time_go_to_the_next_tick() {
    let mut rig = Rig::new(Settings::new());
    rig.stamp(secs(3), Event::press(Key::Space));
    assert_eq!(rig.frame_at(secs(5)).ticks, 15);
    rig.run_until(secs(6));
    assert_eq!(rig.probe().ticks_where(|input| input.pressed(Key::Space)), [16]);
}

#[test]
fn no_tap_is_lost_when_slow_ticks_drop_time() {
    let mut rig = Rig::with(Probe::ticking(|probe, _| probe.clock.advance(ms(40))), at_fps(60));
    (0..50).for_each(|tap| rig.tap(ms(37 * tap), Key::Space));
    rig.run_until(secs(3));
    assert!(rig.report().dropped > secs(1));
    assert_eq!(total(&rig.probe().ticks, |input| input.presses(Key::Space)), 50);
}

#[test]
fn a_flood_of_input_is_bounded_and_reported_and_leaves_no_key_stuck() {
    let mut rig = Rig::new(Settings::new());
    rig.game.event(Event::press(Key::KeyD));
    (0..70_000).for_each(|_| rig.game.event(notches(1.0)));
    rig.game.event(Event::release(Key::KeyD));
    rig.run_until(ms(20));
    assert_eq!(rig.report().input_overflows, 70_001 - 65_536);
    assert!(rig.probe().ticks[0].released(Key::KeyD));
}

#[test]
fn a_position_that_is_not_a_number_is_ignored_even_in_a_flood() {
    let mut rig = Rig::new(Settings::new());
    (0..=70_000).for_each(|x| rig.game.event(moved(x as f32)));
    rig.game.event(moved(f32::NAN));
    rig.run_until(ms(20));
    assert_eq!(rig.probe().ticks[0].motion().x, 70_000.0);
}

#[test]
fn motion_that_waits_long_for_a_tick_is_merged_and_none_is_lost() {
    let mut rig = Rig::new(Settings::new());
    rig.game.command(Command::SetSpeed(Speed::ratio(1, 6000).unwrap()));
    (0..=90_000).for_each(|x| rig.send(ms(x), moved(x as f32)));
    rig.run_until(secs(101));
    assert_eq!(rig.probe().ticks[0].motion().x, 90_000.0);
}

#[test]
fn ten_thousand_taps_in_a_pause_leave_only_the_held_state() {
    let mut rig = Rig::new(Settings::new());
    rig.game.command(Command::Pause);
    rig.send(ms(1), Event::press(Key::KeyD));
    (1..=10_000).for_each(|tap| rig.tap(ms(2 * tap), Key::Space));
    rig.command(secs(21), Command::Resume);
    rig.run_until(secs(22));
    let first = &rig.probe().ticks[0];
    assert_eq!((events(first), first.all_held()), (vec![], &[Key::KeyD.into()][..]));
}

fn typist(typing: bool) -> Probe {
    if typing { Probe::starting(|_, cx| cx.set_text_entry(true)) } else { Probe::default() }
}

/// The input of the first 60 ticks, with frames that come after the given gaps, over and over.
fn ticks_of(typing: bool, stream: &[(u64, Event)], gaps: &[u64]) -> Vec<Input> {
    let mut rig = Rig::with(typist(typing), uncapped().hidden(Inactive::Run));
    let mut stream = stream.iter().peekable();
    let mut now = Duration::ZERO;
    for gap in gaps.iter().cycle() {
        now += Duration::from_micros(*gap);
        while let Some((at, event)) = stream.next_if(|(at, _)| Duration::from_micros(*at) <= now) {
            rig.stamp(Duration::from_micros(*at), event.clone());
        }
        if rig.frame_at(now).ticks > 0 && rig.report().ticks >= 60 {
            break;
        }
    }
    rig.probe().ticks[..60].to_vec()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_events_cut_into_any_frames_give_every_tick_the_same_input_and_actions(
        mut stream in prop::collection::vec((0..1_000_000_u64, any_event()), 0..300),
        typing in prop::bool::weighted(0.3),
        gaps in prop::collection::vec(prop_oneof![500..20_000_u64, 500..240_000_u64], 1..20),
    ) {
        stream.sort_by_key(|(at, _)| *at);
        let expected = ticks_of(typing, &stream, &[10_000]);
        let cut = ticks_of(typing, &stream, &gaps);
        prop_assert_eq!(&cut, &expected);
        prop_assert_eq!(acts(&cut), acts(&expected));
        for fps in [7, 60, 144] {
            let mut rig = Rig::with(typist(typing), at_fps(fps).hidden(Inactive::Run));
            for (at, event) in &stream {
                rig.send(Duration::from_micros(*at), event.clone());
            }
            rig.run_until(ms(1200));
            prop_assert_eq!(&rig.probe().ticks[..60], &expected[..], "at {} fps", fps);
        }
    }

    #[test]
    fn after_any_events_pauses_and_claims_losing_focus_leaves_nothing_held(
        story in prop::collection::vec(
            prop_oneof![
                8 => any_event().prop_map(|event| vec![event]),
                1 => prop::sample::select(vec![Key::F1, Key::F2, Key::F3, Key::F4])
                    .prop_map(|key| vec![down(key), up(key)]),
                1 => prop::sample::select(vec![vec![CLAIM], vec![STOP_CLAIMING]]),
            ],
            0..200,
        ),
    ) {
        let end = [Event::Focused(true), Event::Focused(false), Event::Visible(true), RESUME];
        let ticks = play((0..).step_by(3).zip(story.concat().into_iter().chain(end)));
        let input = ticks.last().unwrap();
        let actions = acts(&ticks).pop().unwrap();
        prop_assert!(input.all_held().is_empty() && input.touches().is_empty());
        prop_assert!(Act::ALL.iter().all(|&act| !actions.held(act) && actions.value(act) == 0.0));
    }
}
