//! What a game does to its `ButtonInput`s counts in the steps, and the other way round.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_input::InputSystems;
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwell::BevyGame;
use bevy_tickwell::tickwell::{Harness, Key};
use bevy_time::prelude::*;

use crate::{Count, app_at, count, ms};

type Keys<'w> = ResMut<'w, ButtonInput<KeyCode>>;

fn count_presses(keys: Res<ButtonInput<KeyCode>>, mut count: ResMut<Count>) {
    count.0 += u64::from(keys.just_pressed(KeyCode::Space));
}

fn count_held(keys: Res<ButtonInput<KeyCode>>, mut count: ResMut<Count>) {
    count.0 += u64::from(keys.pressed(KeyCode::Space));
}

fn count_of_taps(app: App) -> u64 {
    count_after_taps(BevyGame::harness(app))
}

fn count_after_taps(mut play: Harness<BevyGame>) -> u64 {
    for _ in 0..50 {
        play.press(Key::Space);
        play.advance(ms(60));
        play.release(Key::Space);
        play.advance(ms(143));
    }
    count(play.game().world())
}

#[test]
fn a_press_that_an_interface_takes_before_the_steps_reaches_none() {
    let takers: [fn(Keys); 2] =
        [|mut keys| keys.reset(KeyCode::Space), |mut keys| keys.reset_all()];
    for (fps, take) in [20, 60, 240].into_iter().flat_map(|fps| takers.map(|it| (fps, it))) {
        let mut app = app_at(fps);
        app.add_systems(PreUpdate, take.after(InputSystems));
        app.add_systems(FixedUpdate, (count_presses, count_held));
        assert_eq!(count_of_taps(app), 0, "{fps}");
    }
}

#[test]
fn a_press_that_is_only_cleared_leaves_its_key_held() {
    for (system, expected) in
        [(count_presses as fn(Res<_>, ResMut<_>), 0..1), (count_held, 150..250)]
    {
        let mut app = app_at(144);
        let clear = |mut keys: Keys| _ = keys.clear_just_pressed(KeyCode::Space);
        app.add_systems(PreUpdate, clear.after(InputSystems)).add_systems(FixedUpdate, system);
        assert!(expected.contains(&count_of_taps(app)));
    }
}

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Menu,
    Play,
}

#[test]
fn the_key_that_leaves_a_menu_does_not_jump_whether_it_is_reset_or_changes_a_state() {
    fn leave_on_release(keys: Keys, mut next: ResMut<NextState<Screen>>) {
        if keys.just_released(KeyCode::Space) {
            next.set(Screen::Menu);
        }
    }
    for resets in [false, true] {
        let start = move |mut keys: Keys, mut next: ResMut<NextState<Screen>>| {
            if keys.just_pressed(KeyCode::Space) {
                if resets { keys.reset(KeyCode::Space) } else { next.set(Screen::Play) }
            }
        };
        // Without states, the game is in play from the frame after the press.
        let is_playing = move |keys: Res<ButtonInput<KeyCode>>,
                               state: Res<State<Screen>>,
                               mut it: ResMut<InPlay>| {
            it.0 = if resets { !keys.just_pressed(KeyCode::Space) } else { *state == Screen::Play };
        };
        #[derive(Resource, Default)]
        struct InPlay(bool);
        let mut app = app_at(144);
        app.init_state::<Screen>().init_resource::<InPlay>();
        app.add_systems(
            RunFixedMainLoop,
            is_playing.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(Update, (start, leave_on_release).chain())
        .add_systems(FixedUpdate, count_presses.run_if(|it: Res<InPlay>| it.0));
        assert_eq!(count_of_taps(app), 0, "{resets}");
    }
}

#[test]
fn a_key_that_changes_a_state_before_the_steps_reaches_no_step_of_a_later_frame() {
    #[derive(Resource, Default)]
    struct IsPressFrame(bool);
    fn switch(
        keys: Keys,
        state: Res<State<Screen>>,
        mut next: ResMut<NextState<Screen>>,
        mut it: ResMut<IsPressFrame>,
    ) {
        it.0 = keys.just_pressed(KeyCode::Space);
        if it.0 {
            next.set(if *state == Screen::Menu { Screen::Play } else { Screen::Menu });
        }
    }
    let mut app = app_at(144);
    app.init_state::<Screen>().init_resource::<IsPressFrame>();
    app.add_systems(PreUpdate, switch.after(InputSystems));
    app.add_systems(FixedUpdate, count_presses.run_if(|it: Res<IsPressFrame>| !it.0));
    assert_eq!(count_of_taps(app), 0);
}

#[derive(Resource, Clone, Default)]
struct Dialogue(Option<String>);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Sets {
    Outer,
    Inner,
}

/// Space ends each kind of pause, and its release begins them again.
fn follow_space(keys: Res<ButtonInput<KeyCode>>, mut commands: Commands) {
    if keys.just_pressed(KeyCode::Space) {
        commands.insert_resource(Dialogue(None));
        commands.remove_resource::<Menu>();
    } else if keys.just_released(KeyCode::Space) {
        commands.insert_resource(Dialogue(Some("Ahoy".into())));
        commands.insert_resource(Menu);
    }
}

#[derive(Resource)]
struct Menu;

#[test]
fn the_key_that_ends_a_pause_does_not_jump_if_that_is_only_a_resource() {
    fn is_silent(dialogue: Res<Dialogue>) -> bool {
        dialogue.0.is_none()
    }
    let games: [fn(&mut App) -> &mut App; 4] = [
        |app| app.add_systems(FixedUpdate, count_presses.run_if(is_silent)),
        |app| app.add_systems(FixedPreUpdate, count_presses.run_if(not(resource_exists::<Menu>))),
        |app| {
            app.configure_sets(FixedUpdate, Sets::Inner.in_set(Sets::Outer))
                .configure_sets(FixedUpdate, Sets::Outer.run_if(is_silent))
                .add_systems(FixedUpdate, count_presses.in_set(Sets::Inner))
        },
        |app| {
            let type_on =
                |mut dialogue: ResMut<Dialogue>| dialogue.0.iter_mut().for_each(|it| it.push('!'));
            app.add_systems(PreUpdate, type_on)
                .add_systems(FixedUpdate, count_presses.run_if(is_silent))
        },
    ];
    for (index, game) in games.into_iter().enumerate() {
        let mut app = app_at(144);
        app.insert_resource(Dialogue(Some("Ahoy".into())));
        game(app.insert_resource(Menu).add_systems(Update, follow_space));
        let mut play = BevyGame::harness(app);
        play.advance(ms(100));
        assert_eq!(count_after_taps(play), 0, "{index}");
    }
}

#[test]
fn no_press_is_lost_while_anything_in_the_steps_reads_the_buttons() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Physics;
    let games: [fn(&mut App) -> &mut App; 4] = [
        |app| app.add_systems(FixedPostUpdate, count_presses),
        |app| app.add_systems(FixedUpdate, count_presses.run_if(resource_exists::<Dialogue>)),
        |app| {
            let is_pressed = bevy_input::common_conditions::input_just_pressed(KeyCode::Space);
            app.add_systems(
                FixedUpdate,
                (|mut count: ResMut<Count>| count.0 += 1).run_if(is_pressed),
            )
        },
        |app| {
            app.add_systems(FixedUpdate, |world: &mut World| world.run_schedule(Physics))
                .add_systems(Physics, count_presses)
        },
    ];
    for (index, game) in games.into_iter().enumerate() {
        let mut app = app_at(240);
        app.init_resource::<Dialogue>().add_systems(Update, follow_space);
        game(app.add_systems(FixedUpdate, count_held.run_if(|| false)));
        assert_eq!(count_of_taps(app), 50, "{index}");
    }
}

#[test]
fn a_game_with_states_that_stay_loses_no_press() {
    let mut app = app_at(240);
    app.init_state::<Screen>().add_systems(FixedUpdate, count_presses);
    assert_eq!(count_of_taps(app), 50);
}

#[test]
fn a_key_that_the_game_presses_in_any_schedule_is_pressed_once_and_held() {
    let schedules = [
        First.intern(),
        PreUpdate.intern(),
        FixedPreUpdate.intern(),
        Update.intern(),
        Last.intern(),
    ];
    for schedule in schedules {
        let after = |count_steps: fn(Res<_>, ResMut<_>)| {
            let mut app = app_at(144);
            let pad = |mut keys: Keys, time: Res<Time<Virtual>>| match time.elapsed().as_secs() {
                1..3 => keys.press(KeyCode::Space),
                _ => keys.release(KeyCode::Space),
            };
            app.add_systems(schedule, pad.after(InputSystems))
                .add_systems(FixedUpdate, count_steps);
            let mut play = BevyGame::harness(app);
            play.advance(ms(4000));
            count(play.game().world())
        };
        assert!((127..=129).contains(&after(count_held)), "{schedule:?}");
        // Bevy itself clears a press from `First` before any system can see it.
        assert_eq!(after(count_presses), u64::from(schedule != First.intern()), "{schedule:?}");
    }
}

#[test]
fn a_press_that_a_step_takes_does_not_reach_the_rest_of_its_frame() {
    let mut app = app_at(32);
    app.add_systems(FixedUpdate, |mut keys: Keys| keys.reset(KeyCode::Space));
    app.add_systems(Update, (count_presses, count_held));
    assert_eq!(count_of_taps(app), 0);
}

#[test]
fn a_press_at_speed_zero_is_dropped() {
    let mut app = app_at(60);
    app.add_systems(FixedUpdate, count_presses);
    let mut play = BevyGame::harness(app);
    let set_speed = |play: &mut Harness<BevyGame>, speed| {
        play.game_mut().world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(speed);
        play.advance(ms(100));
    };
    set_speed(&mut play, 0.0);
    play.tap(Key::Space);
    play.advance(ms(100));
    set_speed(&mut play, 1.0);
    assert_eq!(count(play.game().world()), 0);
}

#[test]
fn a_press_while_a_run_condition_holds_the_steps_back_reaches_none() {
    let mut app = app_at(60);
    let is_late = |time: Res<Time<Real>>| time.elapsed() > ms(5050);
    app.configure_sets(RunFixedMainLoop, RunFixedMainLoopSystems::FixedMainLoop.run_if(is_late));
    app.add_systems(
        FixedUpdate,
        |step: Res<bevy_tickwell::StepInput>, mut count: ResMut<Count>| {
            count.0 += step.presses(KeyCode::Space) as u64;
        },
    );
    assert_eq!(count_of_taps(app), 25);
}
