//! The game that both subjects play: two players push bodies about, and their taps are counted.

use std::hash::{BuildHasher, Hasher};

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell_online::{Match, Online, Players};

pub const KEY: Key = Key::Space;

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    pub taps: [u32; 2],
    /// The place and the velocity of each.
    bodies: Vec<[f32; 4]>,
}

impl World {
    pub fn new(bodies: usize) -> Self {
        let bodies = (0..bodies).map(|it| [it as f32 % 640.0, it as f32 % 480.0, 1.0, 0.5]);
        Self { taps: [0; 2], bodies: bodies.collect() }
    }

    pub fn step(&mut self, taps: [u32; 2]) {
        self.taps = [0, 1].map(|player| self.taps[player] + taps[player]);
        for [x, y, across, down] in &mut self.bodies {
            *across = (*across + taps[0] as f32 - taps[1] as f32) * 0.99;
            *down += 0.1;
            (*x, *y) = (*x + *across, *y + *down);
            if !(0.0..640.0).contains(x) {
                (*x, *across) = (x.clamp(0.0, 639.0), -*across);
            }
            if *y > 480.0 {
                (*y, *down) = (480.0, *down * -0.9);
            }
        }
    }

    /// A quick checksum, written by hand as a user of GGRS would.
    pub fn checksum(&self) -> u64 {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        self.taps.iter().for_each(|it| hasher.write_u32(*it));
        for body in &self.bodies {
            hasher.write_u128(body.iter().fold(0, |all, it| all << 32 | u128::from(it.to_bits())));
        }
        hasher.finish()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shove {
    players: Players<()>,
    pub world: World,
}

impl Shove {
    pub fn online(online: Online, bodies: usize) -> Match<Self, ()> {
        let players = || Players::new([0, 1].map(|_| Bindings::new().with((), KEY)));
        online.play(
            move || Self { players: players(), world: World::new(bodies) },
            |it| &mut it.players,
        )
    }
}

impl Game for Shove {
    const STATE: State<Self> = State::whole();

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.players.update(tick);
        self.world.step([0, 1].map(|player| self.players[player].presses(())));
    }
}
