use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy_input::keyboard::{Key as LogicalKey, KeyboardInput};
use bevy_input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy_input::prelude::*;
use bevy_tickwell::tickwell::{self, Event, Key, Pad, PadAxis, PadButton};
use bevy_tickwell::{BevyGame, StepInput, TickwellPlugin};
use bevy_time::prelude::*;
use bevy_window::Window;

use crate::{Count, app_at, count, live_app, ms, run_to_end};

/// What `FixedUpdate` has seen if `FIXED`, and otherwise `Update`.
#[derive(Resource, Default, Debug, PartialEq, Clone)]
struct Seen<const FIXED: bool> {
    /// Of Space, its meaning, the left button and South.
    presses: [u32; 4],
    releases: u32,
    is_held: bool,
    counted: usize,
    motion: f32,
    notches: f32,
    stick_y: f32,
    cursor_x: Option<f32>,
}

#[derive(bevy_ecs::system::SystemParam)]
struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    meanings: Res<'w, ButtonInput<LogicalKey>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    motion: Res<'w, AccumulatedMouseMotion>,
    scroll: Res<'w, AccumulatedMouseScroll>,
    pads: Query<'w, 's, &'static Gamepad>,
    window: Query<'w, 's, &'static Window>,
}

fn look<const FIXED: bool>(it: Devices, step: Res<StepInput>, mut seen: ResMut<Seen<FIXED>>) {
    let presses = [
        it.keys.just_pressed(KeyCode::Space),
        it.meanings.just_pressed(LogicalKey::Space),
        it.mouse.just_pressed(MouseButton::Left),
        it.pads.iter().any(|pad| pad.just_pressed(GamepadButton::South)),
    ];
    seen.presses.iter_mut().zip(presses).for_each(|(count, it)| *count += u32::from(it));
    seen.releases += u32::from(it.keys.just_released(KeyCode::Space));
    seen.is_held = it.keys.pressed(KeyCode::Space);
    seen.counted += step.presses(KeyCode::Space);
    seen.motion += it.motion.delta.x;
    seen.notches += it.scroll.delta.y;
    seen.stick_y = it.pads.iter().map(|pad| pad.left_stick().y).sum();
    seen.cursor_x = it.window.iter().find_map(|window| Some(window.cursor_position()?.x));
}

fn looking(mut app: App) -> App {
    app.init_resource::<Seen<true>>().init_resource::<Seen<false>>();
    app.add_systems(FixedUpdate, look::<true>).add_systems(Update, look::<false>);
    app
}

fn seen<const FIXED: bool>(play: &tickwell::Harness<BevyGame>) -> Seen<FIXED> {
    play.game().world().resource::<Seen<FIXED>>().clone()
}

#[test]
fn steps_and_frames_each_see_all_input_once_at_any_frame_rate() {
    for fps in [20, 60, 64, 240] {
        let mut play = BevyGame::harness(looking(app_at(fps)));
        play.event(Event::PadMoved(Pad(0), PadAxis::LeftY, -1.0));
        for _ in 0..50 {
            play.tap(Key::Space);
            play.click(7.0, 9.0);
            play.tap(Pad(0).button(PadButton::South));
            play.event(Event::MouseMotion(tickwell::Vec2::new(2.0, 0.0)));
            play.scroll(1.0);
            play.advance(ms(103));
        }
        let (steps, frames) = (seen::<true>(&play), seen::<false>(&play));
        let expected = Seen {
            presses: [50; 4],
            releases: 50,
            is_held: false,
            counted: 50,
            motion: 100.0,
            notches: 50.0,
            stick_y: 1.0,
            cursor_x: Some(7.0),
        };
        assert_eq!(steps, expected, "{fps}");
        assert_eq!(
            format!("{frames:?}"),
            format!("{:?}", Seen { counted: 0, ..expected }),
            "{fps}"
        );
    }
}

#[test]
fn presses_in_one_step_are_counted() {
    let mut play = BevyGame::harness(looking(app_at(60)));
    (0..3).for_each(|_| play.tap(Key::Space));
    play.advance(ms(100));
    assert_eq!((seen::<true>(&play).presses[0], seen::<true>(&play).counted), (1, 3));
}

#[test]
fn a_key_from_a_pause_is_held_with_no_press_and_does_not_stick() {
    let mut play = BevyGame::harness(looking(app_at(60)));
    for is_held in [true, false] {
        play.game_mut().world_mut().resource_mut::<Time<Virtual>>().pause();
        play.advance(ms(50));
        play.click(1.0, 1.0);
        if is_held {
            play.press(Key::Space)
        } else {
            play.release(Key::Space)
        }
        play.advance(ms(50));
        play.game_mut().world_mut().resource_mut::<Time<Virtual>>().unpause();
        play.advance(ms(100));
        assert_eq!((seen::<true>(&play).presses, seen::<true>(&play).is_held), ([0; 4], is_held));
    }
    assert_eq!(seen::<false>(&play).presses, [1, 1, 2, 0]);
}

#[test]
fn typed_text_reaches_a_step_that_reads_messages() {
    #[derive(Resource, Default)]
    struct Typed(String);
    let mut app = app_at(240);
    app.init_resource::<Typed>().add_systems(
        FixedUpdate,
        |mut keys: MessageReader<KeyboardInput>, mut typed: ResMut<Typed>| {
            typed.0.extend(keys.read().filter_map(|it| it.text.as_deref()));
        },
    );
    let mut play = BevyGame::harness(app);
    play.advance(ms(50));
    play.type_text("añ");
    play.advance(ms(50));
    assert_eq!(play.game().world().resource::<Typed>().0, "añ");
}

/// This one runs live, since it is Bevy's own messages that a gamepad's backend writes.
#[test]
fn a_recorded_gamepad_reaches_the_step_of_its_own_frame_and_replays() {
    fn count_presses(pads: Query<&Gamepad>, mut count: ResMut<Count>) {
        count.0 += pads.iter().filter(|pad| pad.just_pressed(GamepadButton::Z)).count() as u64;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = Some(folder.path().join("run"));
    let app_with = |record, replay| {
        let mut app =
            live_app(TickwellPlugin::default(), |it| (it.record, it.replay) = (record, replay));
        app.insert_resource(Time::<Fixed>::from_duration(ms(10)))
            .add_systems(FixedUpdate, count_presses);
        app
    };
    let mut app = app_with(file.clone(), None);
    let pad = app.world_mut().spawn_empty().id();
    let connection =
        GamepadConnection::Connected { name: "Pad".into(), vendor_id: None, product_id: None };
    let connection = GamepadConnectionEvent::new(pad, connection);
    app.world_mut().write_message(connection.clone());
    app.world_mut().write_message(RawGamepadEvent::from(connection));
    app.update();
    for (value, presses) in [(1.0, 1), (0.0, 1), (1.0, 2), (0.0, 2), (1.0, 3)] {
        let change = RawGamepadButtonChangedEvent::new(pad, GamepadButton::Z, value);
        app.world_mut().write_message(RawGamepadEvent::from(change));
        app.update();
        assert_eq!(count(app.world()), presses);
    }
    app.world_mut().write_message(AppExit::Success);
    app.update();
    let mut replay = app_with(None, file);
    assert!(run_to_end(&mut replay));
    assert_eq!(count(replay.world()), 3);
}

#[test]
fn a_press_goes_to_the_step_in_which_it_was_made_but_never_waits_for_another_frame() {
    #[derive(Resource, Default)]
    struct Moments(Vec<u128>);
    let mut app = app_at(10);
    app.insert_resource(Time::<Fixed>::from_duration(ms(30))).init_resource::<Moments>();
    app.add_systems(
        FixedUpdate,
        |time: Res<Time>, step: Res<StepInput>, mut all: ResMut<Moments>| {
            let start = time.elapsed() - time.delta();
            all.0.extend(step.iter().map(|(_, at)| ((start + at).as_micros() + 500) / 1000));
        },
    );
    let mut play = BevyGame::harness(app);
    for (wait, key) in [(7, Key::KeyA), (38, Key::KeyB), (50, Key::KeyC)] {
        play.advance(ms(wait));
        play.press(key);
    }
    play.advance_frames(1);
    assert_eq!(play.game().world().resource::<Moments>().0, [7, 45, 90]);
}

#[test]
fn a_tap_is_held_for_one_step_and_the_gap_after_it_lasts_one_too() {
    for fps in [20, 30, 144] {
        let mut app = app_at(fps);
        let count_edges =
            |keys: Res<ButtonInput<KeyCode>>, mut was: Local<bool>, mut count: ResMut<Count>| {
                let is = keys.pressed(KeyCode::Space);
                count.0 += u64::from(is && !std::mem::replace(&mut *was, is));
                *was = is;
            };
        app.add_systems(FixedUpdate, count_edges);
        let mut play = BevyGame::harness(app);
        for _ in 0..200 {
            play.tap(Key::Space);
            play.advance(ms(35));
        }
        play.advance(ms(200));
        assert_eq!(count(play.game().world()), 200, "{fps}");
    }
}

#[test]
fn a_key_message_that_the_game_writes_reaches_one_step_of_an_app_that_is_updated_by_hand() {
    let mut app = looking(live_app(TickwellPlugin::default(), |_| {}));
    app.update();
    app.world_mut().write_message(KeyboardInput {
        key_code: KeyCode::Space,
        logical_key: LogicalKey::Space,
        state: bevy_input::ButtonState::Pressed,
        text: None,
        repeat: false,
        window: Entity::PLACEHOLDER,
    });
    (0..3).for_each(|_| app.update());
    let seen = app.world().resource::<Seen<true>>();
    assert_eq!((seen.presses, seen.counted), ([1, 1, 0, 0], 1));
    let world = app.world();
    assert!(
        world.resource::<Time<Fixed>>().elapsed() <= world.resource::<Time<Virtual>>().elapsed()
    );
}
