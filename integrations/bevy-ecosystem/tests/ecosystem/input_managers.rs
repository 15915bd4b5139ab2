use bevy::prelude::*;
use bevy_tickwell::tickwell::{self, Button, Key, Pad, PadButton};
use bevy_tickwell::{BevyGame, LeafwingPlugin};

use crate::{Count, app_at, count, input_plugins, ms};

/// Taps of 15 ms, 200 of them, each `period` milliseconds.
fn count_of_taps(app: App, button: Button, period: u64) -> u32 {
    let mut play = BevyGame::harness(app);
    play.advance(ms(100));
    for _ in 0..200 {
        play.press(button);
        play.advance(ms(15));
        play.release(button);
        play.advance(ms(period - 15));
    }
    play.advance(ms(200));
    count(&play)
}

#[test]
fn leafwing_counts_every_tap_in_the_steps() {
    use leafwing_input_manager::prelude::*;

    #[derive(Actionlike, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
    enum Act {
        Jump,
    }

    let app = |fps, has_plugin| {
        let mut app = app_at(fps, input_plugins());
        app.add_plugins(InputManagerPlugin::<Act>::default());
        if has_plugin {
            app.add_plugins(LeafwingPlugin::<Act>::default());
        }
        let map = InputMap::new([(Act::Jump, KeyCode::Space)]).with(Act::Jump, MouseButton::Left);
        app.world_mut().spawn(map.with(Act::Jump, GamepadButton::South));
        app.add_systems(FixedUpdate, |act: Single<&ActionState<Act>>, mut count: ResMut<Count>| {
            count.0 += u32::from(act.just_pressed(&Act::Jump));
        });
        app
    };
    assert!(count_of_taps(app(30, false), Key::Space.into(), 71) < 120);
    let (click, south) = (tickwell::MouseButton::Left.into(), Pad(0).button(PadButton::South));
    for (fps, button, period) in [
        (30, Key::Space.into(), 71),
        (30, Key::Space.into(), 33),
        (144, click, 33),
        (30, south, 71),
    ] {
        assert_eq!(count_of_taps(app(fps, true), button, period), 200, "{fps} {button:?} {period}");
    }
}

#[test]
fn enhanced_input_counts_every_tap_in_the_steps() {
    use bevy_enhanced_input::prelude::*;

    #[derive(Component)]
    struct Player;

    #[derive(InputAction)]
    #[action_output(bool)]
    struct Jump;

    for (fps, period) in [(30, 33), (144, 71)] {
        let mut app = app_at(fps, input_plugins());
        app.add_plugins(EnhancedInputPlugin)
            .add_input_context_to::<FixedPreUpdate, Player>()
            .add_observer(|_: On<Start<Jump>>, mut count: ResMut<Count>| count.0 += 1)
            .add_systems(Startup, |mut commands: Commands| {
                let player = commands.spawn(Player).id();
                let jump =
                    commands.spawn((Action::<Jump>::new(), ActionOf::<Player>::new(player))).id();
                commands.spawn((Binding::from(KeyCode::Space), BindingOf(jump)));
            });
        assert_eq!(count_of_taps(app, Key::Space.into(), period), 200, "{fps}");
    }
}
