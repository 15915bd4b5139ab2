//! A small game in ordinary Bevy style: move a basket under falling stars. R rewinds.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::common_conditions::input_pressed;
use bevy_input::prelude::*;
use bevy_tickwell::tickwell::Random;
use bevy_tickwell::{LoopStatus, TickwellAppExt, rewind};
use bevy_time::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Position(pub [f32; 2]);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Basket;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Star;

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Score(pub u32);

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Sky {
    random: Random,
    timer: Timer,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Score>()
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (steer, drop_stars, fall, catch).chain())
        .add_systems(Update, (pause_and_quit, rewind.run_if(input_pressed(KeyCode::KeyR))))
        .declare_component::<Position>()
        .declare_component::<Basket>()
        .declare_component::<Star>()
        .declare_resource::<Score>()
        .declare_resource::<Sky>()
        // Recordings of format 2 were compared by these two.
        .checksum_component::<Position>()
        .checksum_resource::<Score>();
}

fn set_up(mut commands: Commands, status: Res<LoopStatus>) {
    commands.spawn((Basket, Position([0.0, -250.0])));
    let timer = Timer::from_seconds(0.2, TimerMode::Repeating);
    commands.insert_resource(Sky { random: Random::new(status.seed), timer });
}

/// The arrows or a stick move the basket, and Space makes it dash.
fn steer(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    mut basket: Single<&mut Position, With<Basket>>,
) {
    let arrows =
        f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    let push = arrows + gamepads.iter().map(|pad| pad.left_stick().x).sum::<f32>();
    let dash = if keys.just_pressed(KeyCode::Space) { 80.0 } else { 0.0 };
    basket.0[0] = (basket.0[0] + push * (400.0 * time.delta_secs() + dash)).clamp(-400.0, 400.0);
}

fn drop_stars(mut commands: Commands, time: Res<Time>, mut sky: ResMut<Sky>) {
    if sky.timer.tick(time.delta()).just_finished() {
        commands.spawn((Star, Position([sky.random.between(-400.0, 400.0), 300.0])));
    }
}

fn fall(time: Res<Time>, mut stars: Query<&mut Position, With<Star>>) {
    for mut star in &mut stars {
        star.0[1] -= 400.0 * time.delta_secs();
    }
}

fn catch(
    mut commands: Commands,
    basket: Single<&Position, With<Basket>>,
    stars: Query<(Entity, &Position), With<Star>>,
    mut score: ResMut<Score>,
) {
    for (entity, star) in stars.iter().filter(|(_, star)| star.0[1] < basket.0[1]) {
        score.0 += u32::from((star.0[0] - basket.0[0]).abs() < 60.0);
        commands.entity(entity).despawn();
    }
}

fn pause_and_quit(
    keys: Res<ButtonInput<KeyCode>>,
    mut time: ResMut<Time<Virtual>>,
    mut exit: MessageWriter<AppExit>,
) {
    if keys.just_pressed(KeyCode::KeyP) {
        time.toggle();
    }
    if keys.just_pressed(KeyCode::Escape) {
        exit.write(AppExit::Success);
    }
}
