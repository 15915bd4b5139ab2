//! The part of the random game that is saved and rewound, and its rules.
//!
//! The stored files hold checksums of these types, so their fields and the rules must not change.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Curve, Ease, Job, Message, Script, States, TaskId, Timers};

use super::RandomGame;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Act {
    Left,
    Right,
    Jump,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    Play,
    Menu,
}

#[derive(Serialize, Deserialize)]
pub struct Gift(pub u32);

impl Message for Gift {
    const NAME: &'static str = "gift";
}

#[derive(Serialize, Deserialize)]
enum Role {
    Guard,
    Arrow { power: u32 },
}

impl Message for Role {
    const NAME: &'static str = "role";
}

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    /// Everything that happens is mixed into this, so the order of events counts too.
    pub hash: u64,
    pub actions: Actions<Act>,
    #[serde(with = "tickwell::saved")]
    pub fuses: Timers<u32>,
    #[serde(with = "tickwell::saved")]
    pub screens: States<Screen>,
    player: Interpolated<f32>,
    guard: Interpolated<Vec2>,
    /// How many ticks the bow has been drawn for. It shoots when its key is released.
    bow: u32,
    trail: Vec<u8>,
    rain: Option<TaskId>,
    arrow: Option<TaskId>,
    job: Option<TaskId>,
}

/// The bindings, with the jump on one of two keys.
pub fn bindings(is_rebound: bool) -> Bindings<Act> {
    Bindings::new()
        .with(Act::Left, Key::ArrowLeft)
        .with(Act::Right, Key::ArrowRight)
        .with(Act::Jump, if is_rebound { Key::ArrowUp } else { Key::Space })
}

impl World {
    pub fn new() -> Self {
        Self {
            hash: 0,
            actions: Actions::new(bindings(false)),
            fuses: Timers::new(),
            screens: States::default(),
            player: Interpolated::default(),
            guard: Interpolated::default(),
            bow: 0,
            trail: Vec::new(),
            rain: None,
            arrow: None,
            job: None,
        }
    }

    pub fn mix(&mut self, value: u64) {
        self.hash = (self.hash.rotate_left(5) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    pub fn start(&mut self, cx: &mut Context<RandomGame>) {
        let play = self.screens.push(cx, Screen::Play);
        cx.schedule(Schedule::every_millis(410).named("step").group(play), |game, tick, _| {
            game.world.trail.push(tick.random().range(0..10) as u8);
        });
        cx.schedule_real(Schedule::every_millis(730).named("clock"), |game, frame, _| {
            game.world.mix(frame.random().next_u64());
        });
        cx.each_frame(FrameTask::named("birds").every(17), |game, frame| {
            game.world.mix(frame.now().as_nanos());
        });
        cx.declare(start_rain);
        cx.declare(start_bomb);
        cx.start_script(&Role::Guard);
    }

    pub fn toggle_menu(&mut self, cx: &mut Context<RandomGame>) {
        match self.screens.top() {
            Some(Screen::Menu) => _ = self.screens.pop(cx),
            _ => _ = self.screens.push(cx, Screen::Menu),
        }
    }

    pub fn tick(&mut self, tick: &mut Tick<RandomGame>) {
        self.steer(tick);
        self.start_tasks(tick);
        while let Some(Gift(worth)) = tick.receive() {
            self.mix(worth.into());
        }
        self.fuses.advance_to(tick.now());
        while let Some(fuse) = self.fuses.pop() {
            self.mix(fuse.payload.into());
            tick.post(&Gift(fuse.payload + 1)).unwrap();
        }
        tick.run_scripts(|role, script| match role {
            Role::Guard => self.patrol(script),
            Role::Arrow { power } => {
                script.wait(ms(300 + 20 * u64::from(power.min(40))));
                script.once(|tick| tick.hit_stop(power % 5));
                script.once(|_| self.mix(power.into()));
            }
        });
        for task in [self.rain, self.arrow, self.job].into_iter().flatten() {
            self.mix(tick.is_alive(task).into());
        }
        self.mix(tick.number() ^ tick.now().as_nanos());
    }

    fn steer(&mut self, tick: &mut Tick<RandomGame>) {
        let input = tick.input();
        self.actions.update(input);
        let speed = 90.0 * self.actions.axis(Act::Left, Act::Right);
        self.player.set(tick, self.player.get() + speed * tick.seconds());
        if tick.number().is_multiple_of(4) && self.actions.consume(Act::Jump, ms(100)) {
            self.mix(tick.random().next_u64());
        }
        self.mix(self.actions.released(Act::Jump).into());
        self.bow += u32::from(input.held(Key::KeyB));
        if input.released(Key::KeyB) {
            let power = std::mem::take(&mut self.bow);
            self.arrow = Some(tick.start_script(&Role::Arrow { power }));
        }
    }

    fn start_tasks(&mut self, tick: &mut Tick<RandomGame>) {
        let input = tick.input();
        if input.pressed(Key::KeyF) {
            let length = tick.random().range(100..2500) as u32;
            self.fuses.add(Schedule::every_millis(length.into()).times(2), length);
        }
        if input.pressed(Key::KeyT) && !self.rain.is_some_and(|rain| tick.cancel(rain)) {
            self.rain = Some(start_rain(tick));
        }
        if input.pressed(Key::KeyH) {
            tick.hit_stop(6);
        }
        if input.pressed(Key::KeyW) {
            tick.slow_motion(Speed::ratio(1, 3).unwrap(), ms(400));
        }
        if input.pressed(Key::KeyJ) {
            self.start_job(tick);
        }
        if input.pressed(Key::KeyK) {
            start_bomb(tick);
        }
    }

    /// Half of the jobs belong to the screen on top, and so end with it or at a jump in time.
    fn start_job(&mut self, cx: &mut Context<RandomGame>) {
        let group = self.screens.group().filter(|_| cx.random().chance(0.5));
        let job = group.into_iter().fold(Job::named("survey"), Job::group);
        let slices = cx.random().range(5..400) as u32;
        let mut done = 0;
        let slice = move || {
            done += 1;
            match done < slices {
                true => Progress::More(done as f32 / slices as f32),
                false => Progress::Done(slices),
            }
        };
        self.job = Some(cx.spawn(job, slice, |_, frame, found| {
            frame.post(&Gift(found.unwrap())).unwrap();
        }));
    }

    fn patrol(&mut self, script: &mut Script<RandomGame>) {
        script.forever(|script| {
            script.with(
                |tick| Vec2::new(tick.random().between(-200.0, 200.0), 40.0),
                |script, to| script.glide(&mut self.guard, to, ms(700), Ease::InOut(Curve::Cubic)),
            );
            script.repeat(3, |script| {
                script.once(|tick| self.mix(tick.random().next_u64()));
                script.wait(ms(130));
            });
            let is_near = (self.player.get() - self.guard.get().x).abs() < 60.0;
            script.timeout(ms(600), |script| script.until(|_| is_near));
        });
    }
}

fn start_rain(cx: &mut Context<RandomGame>) -> TaskId {
    cx.schedule(Schedule::every_millis(90).times(40).named("rain"), |game, tick, _| {
        game.world.mix(tick.random().next_u64());
    })
}

/// Starts the timer that crashes the game. Its message says when, and in what state.
fn start_bomb(cx: &mut Context<RandomGame>) {
    cx.schedule(Schedule::after(ms(250)).named("bomb"), |game, tick, _| {
        // A tick that look-ahead predicts is in no recording, so only the real one may panic.
        if tick.counts() {
            panic!("{}", last_words(tick.number(), game.checksum().unwrap()));
        }
    });
}

/// The message of the game's panic.
pub fn last_words(tick: u64, checksum: u64) -> String {
    format!("the bomb went off in tick {tick}, at checksum {checksum}")
}
