//! A panic leaves a recording that meets it again, and that holds nothing that was typed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_input::keyboard::KeyboardInput;
use bevy_input::prelude::*;
use bevy_input_focus::InputFocus;
use bevy_tickwell::tickwell::CrashRecording;
use bevy_tickwell::{TextEntry, TickwellPlugin};
use bevy_window::{Window, WindowEvent};

use crate::{Count, count, key_message, live_app, run_to_end};

fn crashing_app(folder: &Path, replay: Option<PathBuf>) -> App {
    let plugin = TickwellPlugin::default().crash_recording(CrashRecording::in_folder(folder));
    live_app(plugin, |options| options.replay = replay)
}

fn tap(app: &mut App, key: KeyCode, text: &str) {
    for is_down in [true, false] {
        app.world_mut().write_message(key_message(key, text, is_down));
        (0..4).for_each(|_| app.update());
    }
}

#[test]
fn a_panic_in_any_schedule_leaves_a_recording_that_meets_it_again() {
    fn fall(keys: Res<ButtonInput<KeyCode>>, mut count: ResMut<Count>) {
        count.0 += u64::from(keys.just_pressed(KeyCode::KeyJ));
        assert!(count.0 < 3, "three jumps");
    }
    for schedule in [FixedUpdate.intern(), Update.intern(), Last.intern()] {
        let folder = tempfile::tempdir().unwrap();
        let crash = |replay, play: fn(&mut App)| {
            let mut app = crashing_app(folder.path(), replay);
            app.add_systems(schedule, fall);
            assert!(catch_unwind(AssertUnwindSafe(move || play(&mut app))).is_err());
        };
        crash(None, |app| {
            app.update();
            (0..3).for_each(|_| tap(app, KeyCode::KeyJ, "j"));
        });
        crash(Some(folder.path().join("crash-1.replay")), |app| _ = run_to_end(app));
    }
}

#[derive(Clone, Copy, Debug)]
enum TextBox {
    /// A system of the game's reads the keys' messages whenever there are any, so all counts as typing.
    Homemade,
    /// The same, with all of the window's messages.
    OnWindowEvents,
    WithFocus,
    /// As Bevy's own does, it turns the input method on.
    WithInputMethod,
    Declared,
}

#[test]
fn keys_that_are_typed_into_a_text_box_of_any_kind_are_left_out_and_those_of_play_are_kept() {
    #[derive(Resource, Default)]
    struct IsOpen(bool);
    fn play(
        keys: Res<ButtonInput<KeyCode>>,
        mut is_open: ResMut<IsOpen>,
        mut count: ResMut<Count>,
    ) {
        is_open.0 ^= keys.just_pressed(KeyCode::Enter);
        count.0 += 100 * u64::from(keys.just_pressed(KeyCode::KeyW))
            + u64::from(keys.just_pressed(KeyCode::KeyQ));
    }
    use TextBox::*;
    for text_box in [Homemade, OnWindowEvents, WithFocus, WithInputMethod, Declared] {
        let folder = tempfile::tempdir().unwrap();
        let app_with = |replay| {
            let mut app = crashing_app(folder.path(), replay);
            app.init_resource::<IsOpen>().add_systems(Update, play);
            let read = |mut keys: MessageReader<KeyboardInput>| keys.clear();
            match text_box {
                Homemade => app.add_systems(PostUpdate, read.run_if(on_message::<KeyboardInput>)),
                OnWindowEvents => {
                    app.add_systems(Update, |mut all: MessageReader<WindowEvent>| all.clear())
                }
                WithFocus => {
                    let entity = app.world_mut().spawn_empty().id();
                    app.add_systems(PostUpdate, move |it: Res<IsOpen>, mut commands: Commands| {
                        let focus = it.0.then(|| InputFocus::from_entity(entity));
                        commands.insert_resource(focus.unwrap_or_default());
                    })
                }
                WithInputMethod => app.add_systems(
                    PostUpdate,
                    |it: Res<IsOpen>, mut window: Single<&mut Window>| {
                        window.ime_enabled = it.0;
                    },
                ),
                Declared => app.add_systems(
                    PostUpdate,
                    (read, |it: Res<IsOpen>, mut commands: Commands| {
                        commands.insert_resource(TextEntry(it.0));
                    }),
                ),
            };
            app
        };
        let mut app = app_with(None);
        let crashed = catch_unwind(AssertUnwindSafe(move || {
            (0..4).for_each(|_| app.update());
            for (key, text) in [(KeyCode::KeyW, "w"), (KeyCode::Enter, "\r")].repeat(2) {
                tap(&mut app, key, text);
                if app.world().resource::<IsOpen>().0 {
                    tap(&mut app, KeyCode::KeyQ, "𝔷");
                }
            }
            tap(&mut app, KeyCode::KeyW, "w");
            assert_eq!(count(app.world()), 0, "this is the crash");
        }));
        assert!(crashed.is_err());
        let file = folder.path().join("crash-1.replay");
        assert!(!String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains('𝔷'));
        let mut replay = app_with(Some(file));
        run_to_end(&mut replay);
        let expected = if matches!(text_box, Homemade | OnWindowEvents) { 0 } else { 200 };
        assert_eq!(count(replay.world()), expected, "{text_box:?}");
    }
}

#[test]
fn a_keys_repeats_are_recorded_while_nobody_types() {
    fn shift(mut keys: MessageReader<KeyboardInput>, mut count: ResMut<Count>) {
        count.0 += keys.read().map(|it| if it.repeat { 100 } else { 1 }).sum::<u64>();
    }
    let folder = tempfile::tempdir().unwrap();
    let app_with = |replay| {
        let mut app = crashing_app(folder.path(), replay);
        app.insert_resource(TextEntry(false)).add_systems(Update, shift);
        app
    };
    let mut app = app_with(None);
    let crashed = catch_unwind(AssertUnwindSafe(move || {
        (0..4).for_each(|_| app.update());
        for (is_down, repeat) in [(true, false), (true, true), (true, true), (false, false)] {
            let message = KeyboardInput { repeat, ..key_message(KeyCode::KeyA, "a", is_down) };
            app.world_mut().write_message(message);
            app.update();
        }
        panic!("the count is {}", count(app.world()));
    }));
    assert_eq!(crashed.unwrap_err().downcast_ref::<String>().unwrap(), "the count is 202");
    let mut replay = app_with(Some(folder.path().join("crash-1.replay")));
    run_to_end(&mut replay);
    assert_eq!(count(replay.world()), 202);
}
