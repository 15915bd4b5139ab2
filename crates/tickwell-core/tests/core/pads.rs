//! Gamepads, from their events inward.

use tickwell_core::*;

use crate::player::*;
use crate::rig::*;

const SOUTH: Button = ONE.button(PadButton::South);
const TRIGGER: Button = ONE.button(PadButton::RightTrigger);

#[test]
fn pads_plugged_in_late_work_and_are_kept_apart() {
    let other = TWO.button(PadButton::South);
    let ticks = play([(105, Event::PadConnected(TWO)), (115, down(other)), (125, stick(1.0))]);
    assert_eq!([9, 10, 12].map(|n| ticks[n].pads()), [&[][..], &[TWO], &[ONE, TWO]]);
    assert!(ticks[11].pressed(other) && !ticks[11].pressed(SOUTH));
    assert_eq!([ONE, TWO].map(|pad| ticks[12].stick(pad, Stick::Left).x), [1.0, 0.0]);
}

#[test]
fn a_pad_unplugged_while_pushed_lets_go_once_and_returns_at_rest() {
    let gone = Event::PadDisconnected(ONE);
    let back = Event::PadConnected(ONE);
    let ticks = one_a_tick([
        down(Key::KeyW),
        stick(1.0),
        down(SOUTH),
        gone.clone(),
        back,
        up(SOUTH),
        Event::Focused(false),
        Event::Focused(true),
    ]);
    assert_eq!(events(&ticks[3]), [up(SOUTH), stick(0.0), gone]);
    assert_eq!(ticks[4].all_held(), [Key::KeyW.into()]);
    assert_eq!(total(&ticks, |tick| tick.releases(SOUTH)), 1);
    assert!(ticks[3..].iter().all(|tick| tick.raw_stick(ONE, Stick::Left) == Vec2::ZERO));
    assert!(acts(&ticks)[3].released(Act::Right));
}

#[test]
fn a_dead_zone_is_round_and_hides_no_last_small_step() {
    let ticks = one_a_tick([0.55, 0.105, 0.095].map(stick));
    let [half, little, none] =
        [0, 1, 2].map(|n| DeadZone(0.10).apply(ticks[n].raw_stick(ONE, Stick::Left)).x);
    assert_near(half, 0.5);
    assert!(little > 0.0 && little < 0.01 && none == 0.0);
    let slanted = DeadZone(0.10).apply(Vec2::new(0.06, 0.9));
    assert_near(slanted.y / slanted.x, 15.0);
    assert_near(DeadZone(0.10).apply(Vec2::new(1.0, 1.0)).length(), 1.0);
}

#[test]
fn a_trigger_is_an_axis_and_a_button_that_does_not_chatter() {
    let ticks = one_a_tick([0.3, 0.5, 0.45, 0.55, 0.39].map(trigger));
    assert_eq!([0, 1, 2, 3, 4].map(|n| ticks[n].held(TRIGGER)), [false, true, true, true, false]);
    assert_eq!(total(&ticks, |tick| tick.presses(TRIGGER)), 1);
    assert_eq!(ticks[2].pad_axis(ONE, PadAxis::RightTrigger), 0.45);
}

#[test]
fn axes_stay_in_their_range_whatever_is_sent() {
    let ticks = one_a_tick([stick(-7.0), stick(f32::NAN), trigger(-1.0)]);
    assert_eq!(ticks[2].pad_axis(ONE, PadAxis::LeftX), -1.0);
    assert_eq!(ticks[2].pad_axis(ONE, PadAxis::RightTrigger), 0.0);
}

#[test]
fn without_focus_a_pad_is_at_rest_and_on_return_its_axes_are_back_with_no_press() {
    let ticks = one_a_tick([
        stick(1.0),
        trigger(1.0),
        Event::Focused(false),
        down(SOUTH),
        stick(0.8),
        Event::Focused(true),
        trigger(0.9),
    ]);
    assert_eq!(ticks[4].all_held(), []);
    assert_eq!([4, 5].map(|n| ticks[n].pad_axis(ONE, PadAxis::LeftX)), [0.0, 0.8]);
    assert_eq!(fired(&acts(&ticks)), [Act::Right, Act::Fire]);
    assert!(acts(&ticks)[5].held(Act::Right));
}

#[test]
fn a_host_sees_the_latest_rumble_for_each_pad_after_one_frame_only() {
    fn rumble(strong: f32) -> Rumble {
        Rumble { strong, weak: 0.0, length: ms(80) }
    }
    let probe = Probe::ticking(|_, tick| {
        if tick.number() == 2 {
            [(ONE, 0.2), (TWO, 0.5), (ONE, 1.0)]
                .into_iter()
                .for_each(|(pad, strong)| tick.rumble(pad, rumble(strong)));
        }
    });
    let mut rig = Rig::with(probe, tens());
    rig.run_until(ms(20));
    assert_eq!(rig.game.wishes().rumbles, [(TWO, rumble(0.5)), (ONE, rumble(1.0))]);
    rig.run_until(ms(30));
    assert_eq!(rig.game.wishes().rumbles, []);
}

#[test]
fn a_flood_of_mixed_motion_is_merged_and_leaves_no_stick_or_trigger_pushed() {
    let mut rig = Rig::new(tens());
    for x in 0..=100_000 {
        [stick(1.0 - (x % 2) as f32 / 8.0), to(x as f32, 0.0), trigger(1.0)]
            .into_iter()
            .for_each(|event| rig.game.event(event));
    }
    [stick(0.02), trigger(0.02)].into_iter().for_each(|event| rig.game.event(event));
    rig.run_until(ms(10));
    let tick = &rig.probe().ticks[0];
    assert!(tick.events().len() < 65_550 && tick.released(TRIGGER));
    assert_eq!((tick.stick(ONE, Stick::Left), tick.motion().x), (Vec2::ZERO, 100_000.0));
}

fn identified(pad: Pad, name: &str) -> Event {
    Event::PadIdentified(pad, PadInfo { name: name.into(), id: 7 })
}

#[test]
fn a_pad_has_its_name_when_it_comes_and_still_when_it_has_gone() {
    let [came, went] = [Event::PadConnected(ONE), Event::PadDisconnected(ONE)];
    let ticks = play([(5, identified(ONE, "Wheel")), (5, came.clone()), (15, went.clone())]);
    assert_eq!([events(&ticks[0]), events(&ticks[1])], [[came], [went]]);
    assert!(ticks[..2].iter().all(|tick| tick.pad_info(ONE).unwrap().name == "Wheel"));
    assert_eq!(ticks[1].pad_info(TWO), None);
}

/// Notes the names of the pads in its latest tick.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Lobby(Vec<String>);

impl Game for Lobby {
    const STATE: State<Self> = State::whole().history(core::time::Duration::ZERO);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let infos = tick.input().pads().iter().filter_map(|pad| tick.input().pad_info(*pad));
        self.0 = infos.map(|info| info.name.clone()).collect();
    }
}

#[test]
fn a_recording_that_begins_long_after_the_pads_came_knows_them() {
    let journal = host::RollingJournal::new(secs(1));
    let clock = ManualClock::new();
    let door = host::Door::new().record_rolling(journal.clone());
    let mut game =
        host::Loop::start_with(Lobby::default(), clock.clone(), Settings::new(), door).unwrap();
    for (pad, name) in [(ONE, "Wheel"), (TWO, "Stick")] {
        game.event(identified(pad, name));
        game.event(Event::PadConnected(pad));
    }
    for _ in 0..1000 {
        clock.advance(ms(20));
        game.frame(|_, _| {});
    }
    let recording = journal.excerpt().unwrap();
    let summary = Replay::from_bytes(recording.clone()).unwrap().summarize().unwrap();
    assert_eq!((summary.events, summary.ending), (0, Ending::Excerpt));
    assert_eq!(Harness::replay(Lobby::default(), &recording).unwrap().0, ["Wheel", "Stick"]);
}
