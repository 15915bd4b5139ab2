//! GGRS's sync test: after each tick it goes back seven, runs them again, and compares checksums.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use ggrs::{GgrsError, SessionBuilder};
use rollback::{BUTTONS, Duel, Rollback, held, serve};
use serde::{Deserialize, Serialize};
use tickwell::{Context, Ease, Failure, Game, Message, Pad, Random, Settings, Simulation, Tick};

const TICKS: usize = 2000;

/// What two restless players hold, tick by tick.
fn inputs() -> impl Iterator<Item = [u8; 2]> {
    let mut random = Random::new(1);
    (0..TICKS).map(move |_| [(); 2].map(|()| random.range(0..8) as u8))
}

fn sync_test<G: Game + Clone>(game: G) -> Result<Simulation<G>, Failure> {
    let builder = SessionBuilder::<Rollback<G>>::new().with_num_players(2)?;
    let mut session = builder.with_check_distance(7).start_synctest_session()?;
    let mut simulation = Simulation::start(game, Settings::new().seed(7))?;
    for players in inputs() {
        for (player, bits) in players.into_iter().enumerate() {
            session.add_local_input(player, bits)?;
        }
        serve(&mut simulation, session.advance_frame()?)?;
    }
    Ok(simulation)
}

#[test]
fn a_game_with_timers_passes_and_ends_as_if_it_had_never_gone_back() -> Result<(), Failure> {
    let mut rolled_back = sync_test(Duel::default())?;
    let mut straight = Simulation::start(Duel::default(), Settings::new().seed(7))?;
    inputs().try_for_each(|players| straight.tick(held(players)))?;

    assert_eq!(rolled_back.ticks(), TICKS as u64);
    assert!(rolled_back.game().blasts > 500 && rolled_back.game().wounds != [0, 0]);
    assert!(straight.checksum().is_some());
    assert_eq!(rolled_back.checksum(), straight.checksum());
    Ok(())
}

const BEES: usize = 1000;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Bee(usize);

impl Message for Bee {
    const NAME: &'static str = "bee";
}

/// Each bee has a script that waits for a random time, flies, and then waits for a player.
#[derive(Clone)]
struct Swarm {
    heights: Vec<f32>,
    stings: u32,
}

impl Game for Swarm {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        (0..BEES).for_each(|bee| _ = cx.start_script(&Bee(bee)));
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let ms = Duration::from_millis;
        tick.run_scripts(|Bee(bee), script| {
            script.forever(|script| {
                script.with(
                    |tick| tick.random().range(1000..9000),
                    |script, rest| {
                        script.wait(ms(rest as u64));
                        script.tween(&mut self.heights[bee], rest as f32, ms(70), Ease::Linear);
                    },
                );
                let button = Pad(bee as u8 % 2).button(BUTTONS[bee % 3]);
                script.timeout(ms(50), |script| script.until(|tick| tick.input().pressed(button)));
                script.once(|tick| {
                    self.stings += 1;
                    tick.hit_stop(u32::from(self.stings.is_multiple_of(100)) * 3);
                    tick.emit(Bee(bee));
                });
            });
        });
    }

    fn checksum(&self) -> Option<u64> {
        tickwell::checksum(&(&self.heights, self.stings))
    }
}

#[test]
fn a_thousand_live_scripts_pass_and_each_effect_comes_once() -> Result<(), Failure> {
    let swarm = Swarm { heights: vec![0.0; BEES], stings: 0 };
    let mut rolled_back = sync_test(swarm.clone())?;
    let mut straight = Simulation::start(swarm, Settings::new().seed(7))?;
    inputs().try_for_each(|players| straight.tick(held(players)))?;

    assert!(straight.game().stings > 4 * BEES as u32);
    assert_eq!(rolled_back.checksum(), straight.checksum());
    let [once, again] = [&mut straight, &mut rolled_back]
        .map(|it| std::iter::from_fn(|| it.take_effect()).collect::<Vec<Bee>>());
    assert!(once.len() > 4 * BEES && once == again);
    Ok(())
}

/// Its clones share their count, so going back does not undo it.
#[derive(Clone, Default)]
struct Leaky(Rc<Cell<u64>>);

impl Game for Leaky {
    fn tick(&mut self, _: &mut Tick<Self>) {
        self.0.set(self.0.get() + 1);
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.0.get())
    }
}

#[test]
fn a_game_with_state_outside_its_snapshot_fails() {
    let error = sync_test(Leaky::default()).err().expect("a mismatch");
    assert!(matches!(error.downcast_ref(), Some(GgrsError::MismatchedChecksum { .. })), "{error}");
}
