//! A game that counts all that its players do, and the links that the tests play it on.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Control, Direction, PadButton, Stick};
use tickwell_online::{Link, Match, Online, OnlineError, OnlineHarness, Players};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    Tap,
    Push,
    Freeze,
}

pub const TAP_KEYS: [Key; 4] = [Key::KeyA, Key::KeyB, Key::KeyC, Key::KeyD];

pub fn players(count: usize) -> Players<Act> {
    Players::new(TAP_KEYS[..count].iter().map(|key| {
        (Bindings::new().with(Act::Tap, *key).with(Act::Tap, PadButton::South))
            .with(Act::Push, Key::ArrowRight)
            .with(Act::Push, Control::Stick(Stick::Left, Direction::Right))
            .with(Act::Freeze, Key::KeyF)
    }))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tally {
    pub players: Players<Act>,
    pub taps: [u32; 4],
    pub releases: [u32; 4],
    pub places: [Interpolated<f32>; 4],
    pub left_at: [Option<u64>; 4],
    /// It depends on the tick of every tap, on the seed and on a timer.
    pub story: u64,
}

impl Tally {
    pub fn new(count: usize) -> Self {
        let (taps, releases, places, left_at, story) = Default::default();
        Self { players: players(count), taps, releases, places, left_at, story }
    }

    pub fn step<G>(&mut self, tick: &mut Tick<G>) {
        self.players.update(tick);
        for (number, player) in self.players.iter().enumerate() {
            self.taps[number] += player.presses(Act::Tap);
            self.releases[number] += u32::from(player.released(Act::Tap));
            let place = &mut self.places[number];
            place.set(tick, place.get() + player.value(Act::Push));
            if player.pressed(Act::Tap) {
                self.story = (self.story ^ tick.number() ^ tick.random().next_u64()).rotate_left(7);
            }
            if player.pressed(Act::Freeze) {
                tick.hit_stop(6);
            }
            if player.has_left() {
                self.left_at[number].get_or_insert(tick.number());
            }
        }
    }
}

impl Game for Tally {
    const STATE: State<Self> = State::whole();

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.schedule(Schedule::every_millis(70), |tally, _, _| {
            tally.story = tally.story.wrapping_mul(3) ^ 1
        });
        Ok(())
    }

    /// The key M breaks the rule that only ticks may change the state.
    fn claim(&mut self, event: &Event, _: &mut Context<Self>) -> bool {
        self.left_at[3] = self.left_at[3].or((*event == Event::press(Key::KeyM)).then_some(7));
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.step(tick);
    }
}

pub fn tally(online: Online, players: usize) -> Match<Tally, Act> {
    online.play(move || Tally::new(players), |it| &mut it.players)
}

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub fn slow_link() -> Link {
    Link::new().round_trip(ms(100))
}

pub fn rough_link(seed: u64) -> Link {
    slow_link().seed(seed).jitter(ms(20)).loss(0.05).duplication(0.05).reordering(0.05).damage(0.02)
}

/// A match with one player at each machine, which has been running for a second or so.
pub fn begun(link: Link, players: usize) -> OnlineHarness<Tally, Act> {
    let mut machines = OnlineHarness::new(link, players, |_, online| tally(online, players));
    machines.advance(ms(1500));
    machines
}

/// Taps at random on these machines for a while, and returns how often on each.
pub fn tap_at_random<G: Game>(
    machines: &mut OnlineHarness<G, Act>,
    on: &[usize],
    seed: u64,
    length: Duration,
) -> [u32; 4] {
    let (mut random, mut taps) = (tickwell::Random::new(seed), [0; 4]);
    for _ in 0..length.as_millis() / 7 {
        for &machine in on {
            if random.chance(0.1) {
                machines[machine].tap(Key::KeyA);
                taps[machine] += 1;
            }
        }
        machines.advance(ms(7));
    }
    taps
}

pub fn error_of<G: Game>(machine: &tickwell_online::Machine<G, Act>) -> &OnlineError {
    machine.failure().expect("a failure").downcast_ref().expect("an error of the match")
}
