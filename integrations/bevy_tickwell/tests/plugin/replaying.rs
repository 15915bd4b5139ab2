use std::sync::atomic::{AtomicU32, Ordering};

use bevy_app::prelude::*;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_input::keyboard::KeyboardInput;
use bevy_input::prelude::*;
use bevy_input::touch::TouchPhase;
use bevy_tickwell::tickwell::{self, Game, Harness, Key, Search};
use bevy_tickwell::{BevyGame, TickwellAppExt, TickwellPlugin, check_determinism};
use bevy_time::prelude::*;
use bevy_window::{
    CursorMoved, Window, WindowEvent, WindowFocused, WindowResized, WindowScaleFactorChanged,
};

use crate::catch::{self, Score};
use crate::{Count, app_at, count, key_message, live_app, ms, run_to_end};

fn catch() -> App {
    let mut app = app_at(60);
    app.add_plugins(catch::plugin);
    app
}

fn recording(app: App) -> (BevyGame, Vec<u8>) {
    let mut play = BevyGame::harness(app);
    for key in [Key::ArrowLeft, Key::ArrowRight].repeat(8) {
        play.press(key);
        play.advance(ms(310));
        play.tap(Key::Space);
        play.advance(ms(200));
        play.release(key);
    }
    play.finish()
}

fn error_with(change: fn(&mut App)) -> String {
    let app = || {
        let mut app = catch();
        change(&mut app);
        app
    };
    check_determinism(app, &recording(app()).1).unwrap_err().to_string()
}

#[test]
fn a_game_in_ordinary_style_replays_and_passes_check_mode() {
    let (played, recording) = recording(catch());
    let replayed = Harness::replay(BevyGame::new(catch()), &recording).unwrap();
    let [played, replayed] = [played, replayed].map(|it| it.world().resource::<Score>().0);
    assert!(played > 0 && played == replayed);
    assert!(check_determinism(catch, &recording).unwrap() > 500);
}

#[test]
fn check_mode_names_two_systems_that_have_no_order() {
    fn double(mut score: ResMut<Score>) {
        score.0 = score.0.wrapping_mul(2);
    }
    let error = error_with(|app| _ = app.add_systems(FixedUpdate, double));
    assert!(["`double`", "`catch`", "`Score`"].iter().all(|it| error.contains(it)), "{error}");
}

#[test]
fn check_mode_names_the_field_that_chance_or_the_frame_rate_changes() {
    static COUNTER: AtomicU32 = AtomicU32::new(0);
    let by_chance = error_with(|app| {
        app.add_systems(FixedLast, |mut it: ResMut<Score>| {
            it.0 = COUNTER.fetch_add(1, Ordering::Relaxed)
        });
    });
    assert!(by_chance.contains("two runs") && by_chance.contains("Score"), "{by_chance}");
    let by_rate = error_with(|app| _ = app.add_systems(Update, |mut it: ResMut<Score>| it.0 += 1));
    assert!(by_rate.contains("frames a second") && by_rate.contains("Score"), "{by_rate}");
    for advice in [by_chance, by_rate] {
        assert!(
            ["`claim`", "`tick`", "`post`", "cx."].iter().all(|it| !advice.contains(it)),
            "{advice}"
        );
    }
}

#[test]
fn check_mode_names_the_entity_and_its_field() {
    #[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
    struct Ship {
        hull: u32,
        fuel: u32,
    }
    let error = error_with(|app| {
        app.declare_component::<Ship>();
        app.world_mut().spawn(Ship { hull: 0, fuel: 0 });
        app.world_mut().spawn((Ship { hull: 1, fuel: 0 }, Name::new("Pequod")));
        app.add_systems(Update, |mut ships: Query<&mut Ship>| {
            ships.iter_mut().for_each(|mut ship| ship.fuel += ship.hull);
        });
    });
    assert!(error.contains("Ship[1].fuel") && error.contains("\"Pequod\""), "{error}");
}

#[test]
fn a_replay_that_goes_another_way_names_the_component() {
    let mut changed = catch();
    changed.add_systems(FixedLast, |mut it: Single<&mut catch::Position, With<catch::Basket>>| {
        it.0[1] += 1.0
    });
    let error = Harness::replay(BevyGame::new(changed), &recording(catch()).1).err().unwrap();
    assert!(error.to_string().contains("tick 1, where `plugin::catch::Position`"), "{error}");
}

/// It has a gamepad, a pause, a change of speed, a stall, and a time in which the window was hidden.
#[test]
fn a_recording_of_format_2_replays_to_its_checksum() {
    let mut app = catch();
    app.add_systems(Update, |keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<Time<Virtual>>| {
        time.set_relative_speed(if keys.pressed(KeyCode::KeyS) { 0.3 } else { 1.0 });
    });
    let game = Harness::replay(BevyGame::new(app), include_bytes!("../samples/version-2.replay"));
    assert_eq!(game.unwrap().checksum(), Some(0xa903_c9e0_12c8_8ec2));
}

#[test]
fn what_the_window_has_said_replays_in_another_window_and_the_games_own_messages_come_once() {
    fn look(
        window: Single<&Window>,
        touches: Res<Touches>,
        mut keys: ResMut<Messages<KeyboardInput>>,
        mut read: Local<MessageCursor<KeyboardInput>>,
        held: Res<ButtonInput<KeyCode>>,
        mut count: ResMut<Count>,
    ) {
        let fingers: Vec<_> = touches.iter().map(|it| it.position().to_array()).collect();
        let cursor = window.cursor_position().map(|it| it.to_array());
        let (messages, is_held) = (read.read(&keys).count(), held.pressed(KeyCode::KeyW));
        let seen = (window.size().to_array(), window.focused, cursor, fingers, messages, is_held);
        count.0 = tickwell::checksum(&(count.0, seen)).unwrap();
        keys.write(key_message(KeyCode::KeyB, "b", count.0.is_multiple_of(2)));
    }
    let folder = tempfile::tempdir().unwrap();
    let file = Some(folder.path().join("run"));
    let app_with = |record, replay, width| {
        let mut app =
            live_app(TickwellPlugin::default(), |it| (it.record, it.replay) = (record, replay));
        let world = app.add_systems(Update, look).world_mut();
        let (entity, mut window) =
            world.query::<(Entity, &mut Window)>().single_mut(world).unwrap();
        window.resolution.set_physical_resolution(width, 600);
        (app, entity)
    };
    let (mut app, window) = app_with(file.clone(), None, 800);
    let mut happen = |change: &dyn Fn(&mut Window), message: WindowEvent| {
        let world = app.world_mut();
        change(&mut world.get_mut(window).unwrap());
        match message.clone() {
            WindowEvent::TouchInput(it) => _ = world.write_message(it),
            WindowEvent::KeyboardInput(it) => _ = world.write_message(it),
            _ => {}
        }
        world.write_message(message);
        (0..3).for_each(|_| app.update());
    };
    let position = bevy_math::Vec2::new(700.0, 20.5);
    happen(&|_| {}, key_message(KeyCode::KeyW, "w", true).into());
    happen(&|_| {}, key_message(KeyCode::KeyW, "w", false).into());
    happen(
        &|it| it.set_cursor_position(Some(position)),
        CursorMoved { window, position, delta: None }.into(),
    );
    happen(
        &|_| {},
        TouchInput { phase: TouchPhase::Started, position, window, force: None, id: 4 }.into(),
    );
    let resized = WindowResized { window, width: 900.0, height: 500.0 };
    happen(&|it| it.resolution.set_physical_resolution(900, 500), resized.into());
    let scaled = WindowScaleFactorChanged { window, scale_factor: 1.25 };
    happen(&|it| it.resolution.set_scale_factor(1.25), scaled.into());
    for focused in [false, true] {
        happen(&|it| it.focused = focused, WindowFocused { window, focused }.into());
    }
    app.world_mut().write_message(AppExit::Success);
    app.update();
    let (mut replay, _) = app_with(None, file, 1280);
    assert!(run_to_end(&mut replay));
    assert_eq!(count(replay.world()), count(app.world()));
}

#[test]
fn a_search_finds_a_panic_in_a_system_and_its_recording_meets_it_again() {
    fn walk(keys: Res<ButtonInput<KeyCode>>, mut place: ResMut<Count>) {
        place.0 += u64::from(keys.pressed(KeyCode::ArrowRight));
    }
    fn fall_off(place: Res<Count>) {
        assert!(place.0 < 20, "the walker fell off");
    }
    let folder = tempfile::tempdir().unwrap();
    let search = |is_mended: bool| {
        let game = move || {
            let mut app = app_at(60);
            app.add_systems(FixedUpdate, (walk, fall_off.run_if(move || !is_mended)).chain());
            app.declare_resource::<Count>();
            BevyGame::new(app)
        };
        let keys = [Key::ArrowLeft, Key::ArrowRight, Key::Space];
        Search::new(game).controls(keys).folder(folder.path())
    };
    let bug = search(false).run(ms(100_000)).unwrap_err();
    assert!(bug.to_string().contains("the walker fell off") && bug.events() <= 10, "{bug}");
    assert!(search(false).check(bug.recording()).is_err());
    search(true).check(bug.recording()).unwrap();
}

#[test]
fn an_app_exit_ends_the_game() {
    let mut play = BevyGame::harness(catch());
    play.tap(Key::Escape);
    play.advance(ms(50));
    assert!(play.has_ended());
}
