//! A desync names its tick and its fields.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Harness, Random};
use tickwell_online::{Desync, Machine, OnlineError, OnlineHarness};

use crate::tally::*;

#[derive(Clone, Serialize, Deserialize)]
struct World {
    tally: Tally,
    gold: u32,
    tiles: Vec<u32>,
    /// Each machine has these in another order, which is no difference.
    flags: HashSet<u8>,
}

/// In tick 100 it adds a number of its machine's to the gold, and in the next tick it mends that.
struct Drifting {
    world: World,
    error: u32,
}

impl Drifting {
    fn new(error: u32, tiles: usize) -> Self {
        let mut random = Random::new(0);
        let tiles = (0..tiles).map(|_| random.next_u32()).collect();
        Self {
            world: World { tally: Tally::new(3), gold: 5, tiles, flags: (0..9).collect() },
            error,
        }
    }

    fn save(&self) -> World {
        self.world.clone()
    }

    fn load(&mut self, world: World) -> Result<(), Failure> {
        self.world = world;
        Ok(())
    }
}

impl Game for Drifting {
    const STATE: State<Self> = State::pair(&(Self::save, Self::load));

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.world.tally.step(tick);
        self.world.gold = if tick.number() == 100 { 5 + self.error } else { 5 };
    }
}

/// The first three machines play, and any other watches.
fn play(seed: u64, errors: &[u32], tiles: usize, last_tick: u64) -> OnlineHarness<Drifting, Act> {
    let mut machines = OnlineHarness::new(rough_link(seed), errors.len(), |number, online| {
        let (error, online) = (errors[number], online.local_players(usize::from(number < 3)));
        online
            .ticks(last_tick)
            .play(move || Drifting::new(error, tiles), |it| &mut it.world.tally.players)
    });
    for _ in 0..80 {
        machines.iter_mut().for_each(|machine| machine.tap(Key::KeyA));
        machines.advance_past_failures(ms(75));
    }
    machines
}

fn desync_of<G: Game>(machine: &Machine<G, Act>) -> &Desync {
    let OnlineError::Desync(desync) = error_of(machine) else { panic!("{}", error_of(machine)) };
    desync
}

#[test]
fn every_machine_names_the_first_tick_and_both_values_even_if_the_next_tick_agrees_again() {
    for seed in 0..12 {
        let machines = play(seed, &[0, 0, 2, 0], 0, if seed % 2 == 0 { 100 } else { 1000 });
        for (machine, values) in machines.iter().zip([[5, 7], [5, 7], [7, 5], [5, 7]]) {
            let Desync { tick, differences, .. } = desync_of(machine);
            assert_eq!((*tick, differences.len()), (100, 1), "seed {seed}");
            let line =
                format!("after tick 100\n  gold is {} here and {} there\n", values[0], values[1]);
            assert!(error_of(machine).to_string().contains(&line), "{}", error_of(machine));
        }
    }
}

#[test]
fn the_recording_of_a_desync_replays_on_its_own_machine_and_parts_at_that_tick_on_the_other() {
    let machines = play(0, &[0, 0, 2], 0, 1000);
    let recording = desync_of(&machines[2]).recording.as_ref().unwrap();
    assert!(Harness::replay(Drifting::new(2, 0), recording).is_ok());
    let failure = Harness::replay(Drifting::new(0, 0), recording).err().unwrap();
    assert_eq!(failure.downcast_ref::<tickwell::Diverged>().unwrap().tick, 100);
}

#[test]
fn a_state_that_takes_hundreds_of_packets_is_compared_too() {
    let machines = play(0, &[1, 0, 0], 10_000, 1000);
    assert!(machines.iter().all(|it| desync_of(it).differences[0].path == "gold"));
}

#[test]
fn a_spectator_that_differs_ends_alone() {
    let machines = play(0, &[0, 0, 0, 1], 0, 1000);
    assert!(machines[..3].iter().all(|it| !it.has_ended()));
    assert_eq!(
        desync_of(&machines[3]).differences[0].to_string(),
        "gold is 6 in one and 5 in the other"
    );
}

#[test]
fn a_hook_outside_the_ticks_that_changes_the_state_is_found() {
    let mut machines = begun(slow_link(), 2);
    machines[0].tap(Key::KeyM);
    machines.advance_past_failures(ms(2000));
    assert!(error_of(&machines[1]).to_string().contains("left_at.3 is None here and 7 there"));
}
