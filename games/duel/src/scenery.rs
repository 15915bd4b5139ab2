//! What each machine has for itself: sparks, and the count of bouts that were won.

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

use crate::bout::{Bout, Flash, Victory};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scenery {
    pub sparks: Vec<Spark>,
    pub victories: [u32; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Spark {
    pub place: Vec2,
    velocity: Vec2,
    /// In seconds.
    pub life: f32,
    /// The player whose colour it has.
    pub of: Option<usize>,
}

impl Scenery {
    pub fn update<G>(&mut self, bout: &Bout, frame: &mut FrameContext<G>) {
        while let Some(flash) = frame.take_effect() {
            let place_of = |player: usize| bout.duellists[player].place.get();
            let (place, count, speed, of) = match flash {
                Flash::Bounce([x, y]) => (Vec2::new(x as f32, y as f32), 5, 130.0, None),
                Flash::Catch(player) => (place_of(player), 14, 200.0, None),
                Flash::Hit(player) => (place_of(player), 46, 330.0, Some(player)),
            };
            let random = frame.random();
            for _ in 0..count {
                let way = tickwell::Angle::from_degrees(random.between(0.0, 360.0)).direction();
                let velocity = way * (speed * random.between(0.3, 1.0));
                self.sparks.push(Spark { place, velocity, life: random.between(0.2, 0.55), of });
            }
        }
        while let Some(Victory(player)) = frame.take_effect() {
            self.victories[player] += 1;
        }
        self.sparks.retain_mut(|spark| {
            spark.place += spark.velocity * frame.seconds();
            spark.life -= frame.seconds();
            spark.life > 0.0
        });
    }
}
