use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_tickwell::tickwell::Key;
use bevy_tickwell::{BevyGame, TickwellAppExt, check_determinism};

use crate::{app_at, input_plugins, ms};

#[derive(Resource, Default)]
struct Path(Vec<Vec2>);

#[derive(Component)]
struct Ball;

fn plugins() -> bevy::app::PluginGroupBuilder {
    input_plugins().add(TransformPlugin)
}

fn bouncing(mut app: App) -> App {
    fn kick(
        keys: Res<ButtonInput<KeyCode>>,
        mut ball: Single<(&Position, &mut LinearVelocity), With<Ball>>,
        mut path: ResMut<Path>,
    ) {
        ball.1.y += 5.0 * f32::from(keys.just_pressed(KeyCode::Space));
        path.0.push(ball.0.0);
    }
    app.add_plugins(PhysicsPlugins::default())
        .init_resource::<Path>()
        .add_systems(FixedUpdate, kick);
    app.add_systems(Startup, |mut commands: Commands| {
        commands.spawn((RigidBody::Static, Collider::rectangle(100.0, 1.0), Transform::default()));
        let ball = (Ball, RigidBody::Dynamic, Collider::circle(0.5), Restitution::new(0.9));
        commands.spawn((ball, Transform::from_xyz(0.0, 3.0, 0.0), LinearVelocity(Vec2::X)));
    });
    app
}

#[test]
fn a_ball_takes_the_path_that_it_takes_in_bevy_alone() {
    let mut stock = App::new();
    stock.add_plugins(plugins());
    let mut stock = bouncing(stock);
    stock.insert_resource(TimeUpdateStrategy::ManualDuration(ms(40)));
    stock.finish();
    stock.cleanup();
    (0..=50).for_each(|_| stock.update());
    let mut play = BevyGame::harness(bouncing(app_at(25, plugins())));
    play.advance(ms(2000));
    let path = &play.game().world().resource::<Path>().0;
    assert_eq!(*path, stock.world().resource::<Path>().0);
    assert!(path.len() == 128 && path.windows(2).any(|it| it[1].y > it[0].y + 0.01));
}

#[test]
fn a_game_with_physics_replays_and_is_the_same_at_any_frame_rate() {
    let app = || {
        let mut app = bouncing(app_at(60, plugins()));
        app.declare_component::<Position>().declare_component::<LinearVelocity>();
        app
    };
    let mut play = BevyGame::harness(app());
    play.advance(ms(900));
    play.tap(Key::Space);
    play.advance(ms(350));
    assert_eq!(check_determinism(app, &play.finish().1).unwrap(), 80);
}
