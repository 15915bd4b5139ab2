//! The rules of one try. The drones and the shots are in a hecs world that the caller passes in.

use std::time::Duration;

use glam::Vec2;
use hecs::{Entity, With, World};
use serde::{Deserialize, Serialize};
use tickwell::{
    Angle, Camera, Curve, Ease, GameInstant, Interpolated, Key, MouseButton, Script, Tick,
};

use crate::SCREEN;
use crate::entities::{Body, Drone, Shot};

/// The floor reaches this far from the origin.
pub const FLOOR: Vec2 = Vec2::new(1200.0, 900.0);
pub const BOSS_RADIUS: f32 = 40.0;
const DRONES: usize = 300;

#[derive(Clone, Serialize, Deserialize)]
pub struct Level {
    pub player: Interpolated<Vec2>,
    pub aim: Interpolated<Angle>,
    pub camera: Interpolated<Camera>,
    pub boss: Interpolated<Vec2>,
    pub lives: u32,
    pub score: u32,
    /// Ticks until the player can fire again.
    reload: u32,
    /// Ticks until the player can be hurt again.
    pub shield: u32,
    /// When this try began or was loaded. The kill-cam goes back no further.
    #[serde(default)]
    pub began_at: GameInstant,
    pub died_at: Option<GameInstant>,
}

impl Level {
    pub fn new(began_at: GameInstant) -> Self {
        Self {
            player: Interpolated::default(),
            aim: Interpolated::default(),
            camera: Interpolated::new(Camera::centered(SCREEN.x, SCREEN.y)),
            boss: Interpolated::new(Vec2::new(0.0, -400.0)),
            lives: 3,
            score: 0,
            reload: 0,
            shield: 0,
            began_at,
            died_at: None,
        }
    }

    pub fn tick<G>(&mut self, world: &mut World, tick: &mut Tick<G>) {
        self.steer(world, tick);
        self.spawn_drones(world, tick);
        let player = self.player.get();
        for (body, drone) in world.query_mut::<(&mut Body, &Drone)>() {
            let wanted = (player - body.place.get()).normalize_or_zero() * drone.speed;
            body.velocity = body.velocity.lerp(wanted, 0.02);
        }
        for body in world.query_mut::<&mut Body>() {
            body.place.set(tick, body.place.get() + body.velocity * tick.seconds());
        }
        self.land_shots(world);
        self.hurt_player(world, tick);
    }

    /// The boss closes in, fires three rings, and rests.
    pub fn boss<G>(&mut self, world: &mut World, script: &mut Script<G>) {
        let ms = Duration::from_millis;
        let player = self.player.get();
        script.forever(|script| {
            let beside_player = |tick: &mut Tick<G>| player + any_direction(tick) * 220.0;
            script.with(beside_player, |script, to| {
                script.named("approach").glide(
                    &mut self.boss,
                    to,
                    ms(1500),
                    Ease::InOut(Curve::Cubic),
                );
            });
            script.repeat(3, |script| {
                script.once(|tick| self.fire_ring(world, tick));
                script.named("reload").wait(ms(400));
            });
            script.named("rest").wait(ms(1500));
        });
    }

    /// The camera moves here, in a tick, because the aim goes through it.
    fn steer<G>(&mut self, world: &mut World, tick: &mut Tick<G>) {
        let input = tick.input();
        let heading = Vec2::new(input.axis(Key::KeyA, Key::KeyD), input.axis(Key::KeyW, Key::KeyS));
        let player = self.player.get() + heading.normalize_or_zero() * 260.0 * tick.seconds();
        let player = player.clamp(-FLOOR, FLOOR);
        self.player.set(tick, player);
        let camera = self.camera.get();
        self.camera.set(tick, camera.looking_at(Vec2::from(camera.target).lerp(player, 0.1)));
        if let Some(pointer) = input.pointer() {
            self.aim.set(tick, Angle::of(Vec2::from(camera.to_world(pointer.canvas)) - player));
        }
        self.reload = self.reload.saturating_sub(1);
        if input.active(MouseButton::Left) && self.reload == 0 {
            self.reload = 4;
            let velocity = Vec2::from(self.aim.get().direction()) * 700.0;
            world.spawn((Body::new(player, velocity), Shot { is_hostile: false }));
        }
    }

    fn spawn_drones<G>(&self, world: &mut World, tick: &mut Tick<G>) {
        for _ in world.query_mut::<&Drone>().into_iter().len()..DRONES {
            let away = any_direction(tick) * tick.random().between(350.0, 1400.0);
            let drone = Drone { speed: tick.random().between(20.0, 90.0) };
            world.spawn((Body::new(self.player.get() + away, Vec2::ZERO), drone));
        }
    }

    fn fire_ring<G>(&self, world: &mut World, tick: &mut Tick<G>) {
        let first = tick.random().between(0.0, 15.0);
        for index in 0..24 {
            let way = Vec2::from(Angle::from_degrees(first + index as f32 * 15.0).direction());
            world.spawn((Body::new(self.boss.get(), way * 170.0), Shot { is_hostile: true }));
        }
    }

    fn land_shots(&mut self, world: &mut World) {
        let mut spent = Vec::new();
        for (entity, body, shot) in &mut world.query::<(Entity, &Body, &Shot)>() {
            if !body.is_near(self.player.get(), 900.0) {
                spent.push(entity);
            } else if !shot.is_hostile {
                let mut drones = world.query::<With<(Entity, &Body), &Drone>>();
                let hit = drones.iter().find(|(_, drone)| drone.is_near(body.place.get(), 14.0));
                if hit.is_some() || body.is_near(self.boss.get(), BOSS_RADIUS) {
                    self.score += 1;
                    spent.extend(hit.map(|(drone, _)| drone).into_iter().chain([entity]));
                }
            }
        }
        // Two shots can hit the same drone.
        spent.into_iter().for_each(|entity| _ = world.despawn(entity));
    }

    fn hurt_player<G>(&mut self, world: &mut World, tick: &mut Tick<G>) {
        self.shield = self.shield.saturating_sub(1);
        let mut all = world.query_mut::<(&Body, Option<&Shot>)>().into_iter();
        let is_hit = all.any(|(body, shot)| {
            shot.is_none_or(|it| it.is_hostile) && body.is_near(self.player.get(), 16.0)
        });
        if is_hit && self.shield == 0 {
            self.lives = self.lives.saturating_sub(1);
            self.shield = 60;
            self.died_at = (self.lives == 0).then(|| tick.now());
            tick.hit_stop(8);
        }
    }
}

fn any_direction<G>(tick: &mut Tick<G>) -> Vec2 {
    Angle::from_degrees(tick.random().between(0.0, 360.0)).direction().into()
}
