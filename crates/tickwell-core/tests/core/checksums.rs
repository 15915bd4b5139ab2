//! A replay that has gone wrong says so, and says where.

use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::ledger::Table;
use crate::rig::*;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Ship {
    speed: f32,
    hull: u8,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sea {
    wind: u32,
    ship: Ship,
    log: Vec<u64>,
}

/// `change` is what a later build does differently in tick 40.
#[derive(Clone)]
struct Voyage {
    sea: Sea,
    change: fn(&mut Sea),
}

impl Game for Voyage {
    const STATE: State<Self> = State::part(&|voyage: &mut Self| &mut voyage.sea);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.sea.wind = tick.random().next_u32();
        if tick.number() == 40 {
            (self.change)(&mut self.sea);
        }
    }
}

fn recording_of<G: Game>(game: G, ticks: u64) -> Vec<u8> {
    let mut play = Harness::new(game);
    play.advance_ticks(ticks);
    play.finish().1
}

/// Replays to the end, and returns the failure and the number of ticks that were compared.
fn replayed<G: Game>(game: G, recording: &[u8]) -> (Option<Diverged>, u64) {
    let door = Door::new().replay(Replay::from_bytes(Vec::from(recording)).unwrap());
    let mut table = Table::start(game, Settings::new(), door);
    table.run_for(secs(1));
    let finished = table.game.finish();
    (finished.failure.map(|it| *it.downcast().unwrap()), finished.report.compared_ticks)
}

#[test]
fn a_replay_of_a_declared_state_names_the_tick_and_the_field_that_differ() {
    let voyage = |change| Voyage { sea: Sea::default(), change };
    let recording = recording_of(voyage(|_| {}), 60);
    assert_eq!(replayed(voyage(|_| {}), &recording), (None, 60));
    let changes: [(fn(&mut Sea), _); 4] = [
        (|sea| sea.wind ^= 1, "wind"),
        (|sea| sea.ship.speed = 0.5, "ship.speed"),
        (|sea| sea.ship.hull = 1, "ship.hull"),
        (|sea| sea.log.push(0), "log"),
    ];
    for (change, field) in changes {
        let diverged = replayed(voyage(change), &recording).0.unwrap();
        assert_eq!((diverged.tick, diverged.field.as_deref()), (40, Some(field)));
        assert!(diverged.to_string().contains(&format!("`{field}` differs")));
    }
}

#[test]
fn a_game_with_no_checksum_that_draws_other_random_numbers_diverges() {
    let hooks: [fn(&mut Probe, &mut Tick<Probe>); 3] =
        [|_, _| {}, |_, tick| _ = tick.random().next_u32(), |_, tick| _ = tick.random().next_u64()];
    for (recorded, replaying) in (0..3).flat_map(|one| (0..3).map(move |other| (one, other))) {
        let recording = recording_of(Probe::ticking(hooks[recorded]), 9);
        let (diverged, compared) = replayed(Probe::ticking(hooks[replaying]), &recording);
        assert_eq!((diverged.is_some(), compared), (recorded != replaying, 0));
    }
    let late = Probe::ticking(|_, tick| _ = (tick.number() == 8).then(|| tick.random().next_u32()));
    assert!(replayed(late, &recording_of(Probe::default(), 9)).0.is_some());
}

#[test]
fn a_recording_outlasts_a_change_of_how_its_game_is_checked() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Dice<const WAY: u8>(u32);
    impl<const WAY: u8> Game for Dice<WAY> {
        const STATE: State<Self> = if WAY == 1 { State::whole() } else { State::NONE };

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0 = tick.random().next_u32();
        }

        fn checksum(&self) -> Option<u64> {
            (WAY == 2).then_some(self.0.into())
        }
    }
    let recordings = [
        recording_of(Dice::<0>(0), 9),
        recording_of(Dice::<1>(0), 9),
        recording_of(Dice::<2>(0), 9),
    ];
    for (way, recording) in recordings.iter().enumerate() {
        let compared = |its_way| (None, if way == its_way { 9 } else { 0 });
        assert_eq!(replayed(Dice::<0>(0), recording), (None, 0));
        assert_eq!(replayed(Dice::<1>(0), recording), compared(1));
        assert_eq!(replayed(Dice::<2>(0), recording), compared(2));
    }
}

#[test]
fn a_large_state_is_summed_only_every_few_ticks() {
    let voyage = |change| Voyage { sea: Sea { log: vec![0; 600_000], ..Sea::default() }, change };
    let recording = recording_of(voyage(|_| {}), 50);
    assert_eq!(replayed(voyage(|_| {}), &recording), (None, 10));
    assert_eq!(replayed(voyage(|sea| sea.log[9] = 1), &recording).0.unwrap().tick, 41);
}

#[test]
fn a_games_own_checksum_is_not_asked_for_before_its_start_hook() {
    #[derive(Default)]
    struct Crew(Vec<u64>);
    impl Game for Crew {
        fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
            self.0.push(7);
            Ok(())
        }

        fn checksum(&self) -> Option<u64> {
            Some(self.0[0])
        }
    }
    assert_eq!(replayed(Crew::default(), &recording_of(Crew::default(), 9)), (None, 9));
}
