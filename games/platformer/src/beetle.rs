//! The enemy, and the script that it follows.

use crate::Level;
use crate::levels::floor_of;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tickwell::prelude::*;
use tickwell::{Curve, Ease, Message};

/// The script of the beetle with this index.
#[derive(Serialize, Deserialize)]
pub(crate) struct Patrol(pub usize);

impl Message for Patrol {
    const NAME: &'static str = "patrol";
}

/// An enemy that strolls away from its home, turns red, and charges back.
#[derive(Clone, Serialize, Deserialize)]
pub struct Beetle {
    pub(crate) x: Interpolated<f32>,
    pub(crate) home: Vec2,
    pub(crate) is_angry: bool,
    range: f32,
}

impl Beetle {
    pub(crate) fn all_in(level: &Level) -> Vec<Self> {
        let beetle = |tile| {
            let (home, range) = (floor_of(tile), level.track(tile, (1, 0), b'~'));
            Self { x: Interpolated::new(home.x), home, is_angry: false, range }
        };
        level.find(b'B').map(beetle).collect()
    }

    /// The middle of its feet.
    pub fn place(&self) -> Vec2 {
        Vec2::new(self.x.get(), self.home.y)
    }

    pub(crate) fn bites(&self, feet: Vec2) -> bool {
        let gap = feet - self.place();
        gap.x.abs() < 0.65 && gap.y.abs() < 0.5
    }
}

/// Runs the script of each beetle.
pub(crate) fn patrol<G: Game>(beetles: &mut [Beetle], tick: &mut Tick<G>) {
    let (second, ease) = (Duration::from_secs(1), Ease::InOut(Curve::Cubic));
    tick.run_scripts(|Patrol(index), script| {
        let Some(beetle) = beetles.get_mut(index) else { return };
        script.forever(|script| {
            let (home, far) = (beetle.home.x, beetle.home.x + beetle.range);
            script.named("rest").wait(second);
            script.named("stroll").glide(&mut beetle.x, far, 3 * second, ease);
            script.once(|_| beetle.is_angry = true);
            script.named("glare").wait(second);
            script.named("charge").glide(&mut beetle.x, home, second, ease);
            script.once(|_| beetle.is_angry = false);
        });
    });
}
