//! Ten deep bugs for the platformer. The last five were planted after the search had been tuned.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use platformer::{ExtraRule, Hero, Lift, Stage};
use tickwell::{Bug, Vec2};

/// Ends the threads that hang, which would otherwise last as long as the benchmark.
pub static HANGS_END: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
enum Effect {
    Panic,
    Hang,
    /// The key is gone, so the door stays shut for ever.
    WasteKey,
    /// The hero is put into a wall, which breaks an invariant.
    Clip,
}

pub struct Planted {
    pub name: &'static str,
    effect: Effect,
    /// It is also told whether the jump has just been pressed.
    pub strikes: fn(&Stage, bool) -> bool,
}

/// Whether a lift passes this height in this very tick.
fn passes(stage: &Stage, lift: usize, height: f32) -> bool {
    (height..height + 0.05).contains(&stage.lifts[lift].corner().y)
}

/// Whether the hero stands at the height of a lift, and over it.
fn rides(stage: &Stage, lift: usize) -> bool {
    let gap = stage.hero.feet() - stage.lifts[lift].corner();
    stage.hero.is_standing() && (0.0..Lift::WIDTH).contains(&gap.x) && gap.y.abs() < 0.01
}

/// Whether the hero carries a key, and none is left to pick up.
fn has_last_key(stage: &Stage) -> bool {
    stage.keys.is_empty() && stage.keys_held > 0
}

pub const BUGS: [Planted; 10] = [
    Planted {
        name: "top_floor",
        effect: Effect::Panic,
        strikes: |it, _| it.index == 2 && it.hero.tile() == (19, 4),
    },
    Planted {
        name: "wasted_key",
        effect: Effect::WasteKey,
        strikes: |it, _| {
            it.index == 2 && it.keys.is_empty() && it.keys_held > 0 && it.hero.tile() == (22, 4)
        },
    },
    Planted {
        name: "clip_from_lift",
        effect: Effect::Clip,
        strikes: |it, jumps| {
            it.index == 2
                && jumps
                && it.hero.tile().0 >= 26
                && it.hero.tile().1 == 7
                && passes(it, 0, 8.0)
        },
    },
    Planted {
        name: "endless_loop",
        effect: Effect::Hang,
        strikes: |it, _| it.index == 2 && it.hero.tile() == (29, 2),
    },
    Planted {
        name: "pit_with_key",
        effect: Effect::Panic,
        strikes: |it, _| {
            it.index == 2 && it.doors.len() == 1 && it.keys_held > 0 && it.hero.tile().1 == 13
        },
    },
    // The hero opens the gorge's door, turns back, and rides the ferry to its near end.
    Planted {
        name: "ferry_ride_home",
        effect: Effect::Panic,
        strikes: |it, _| {
            it.index == 1
                && it.doors.is_empty()
                && it.tumbles == 0
                && rides(it, 0)
                && it.lifts[0].corner().x < 5.5
        },
    },
    // The lift comes down on a hero who has dropped into its well with the upper key.
    Planted {
        name: "crushed_in_the_well",
        effect: Effect::Hang,
        strikes: |it, _| {
            it.index == 2
                && has_last_key(it)
                && matches!(it.hero.tile(), (26 | 27, 12))
                && it.hero.is_standing()
                && it.lifts[0].corner().y > 11.9
        },
    },
    // The upper beetle bites a hero who has already opened the last door.
    Planted {
        name: "bitten_at_the_open_door",
        effect: Effect::Panic,
        strikes: |it, _| {
            it.index == 2 && it.doors.is_empty() && {
                let gap = it.hero.feet() - it.beetles[0].place();
                gap.x.abs() < 0.65 && gap.y.abs() < 0.5
            }
        },
    },
    // The hero jumps in the last doorway in the very tick in which the far lift passes a height.
    Planted {
        name: "clip_in_the_doorway",
        effect: Effect::Clip,
        strikes: |it, jumps| {
            it.index == 2 && jumps && it.hero.tile() == (9, 4) && passes(it, 0, 9.0)
        },
    },
    // The hero tumbles, and brings the upper key to the ledge on which the lower key lay.
    Planted {
        name: "key_on_the_empty_ledge",
        effect: Effect::Panic,
        strikes: |it, _| {
            it.index == 2
                && has_last_key(it)
                && it.tumbles > 0
                && it.hero.tile() == (13, 9)
                && it.hero.is_standing()
        },
    },
];

pub const RULES: [ExtraRule; 10] = [
    rule::<0>, rule::<1>, rule::<2>, rule::<3>, rule::<4>, rule::<5>, rule::<6>, rule::<7>,
    rule::<8>, rule::<9>,
];

fn rule<const BUG: usize>(stage: &mut Stage, jumps: bool) {
    let Planted { name, effect, strikes } = BUGS[BUG];
    match effect {
        _ if !strikes(stage, jumps) => {}
        Effect::Panic => panic!("the planted bug {name}"),
        Effect::Hang => {
            while !HANGS_END.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(50));
            }
        }
        Effect::WasteKey => stage.keys_held = 0,
        Effect::Clip => stage.hero = Hero::at(Vec2::new(24.5, 6.0)),
    }
}

impl Planted {
    pub fn is_dead_end(&self) -> bool {
        matches!(self.effect, Effect::WasteKey)
    }

    /// Whether a search has found this bug, and no other.
    pub fn is(&self, found: &Bug) -> bool {
        found.to_string().contains(match self.effect {
            Effect::Panic => self.name,
            Effect::Hang => "the game hung",
            Effect::WasteKey => "unwinnable",
            Effect::Clip => "is in no wall",
        })
    }
}
