//! The game: players walk along a line. It learns of the network only through messages.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwell::{Game, Message, Tick};

/// Something that a player did. All actions share one message type, because order is kept only
/// within a type.
#[derive(Serialize, Deserialize)]
pub struct PlayerEvent {
    pub player: u64,
    pub action: Action,
}

#[derive(Serialize, Deserialize)]
pub enum Action {
    Joined,
    /// The player now walks this many steps in each tick.
    Walks(i8),
    Left,
}

impl Message for PlayerEvent {
    const NAME: &'static str = "news";
}

#[derive(Default, Serialize)]
pub struct Arena {
    players: BTreeMap<u64, Player>,
    /// The steps of all players. It depends on the exact tick in which each message arrived, so the
    /// checksum shows any difference in a replay.
    steps: u64,
}

#[derive(Default, Serialize)]
struct Player {
    position: i64,
    velocity: i8,
}

impl Game for Arena {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        while let Some(PlayerEvent { player, action }) = tick.receive() {
            let number = tick.number();
            let Player { position, velocity } = self.players.entry(player).or_default();
            match action {
                Action::Joined => println!("tick {number}: player {player} joins"),
                Action::Walks(new) => {
                    *velocity = new;
                    println!("tick {number}: player {player} walks by {new}");
                }
                Action::Left => {
                    println!("tick {number}: player {player} leaves from {position}");
                    self.players.remove(&player);
                    if self.players.is_empty() {
                        tick.exit();
                    }
                }
            }
        }
        for player in self.players.values_mut() {
            player.position += i64::from(player.velocity);
            self.steps += u64::from(player.velocity.unsigned_abs());
        }
    }

    fn checksum(&self) -> Option<u64> {
        tickwell::checksum(self)
    }
}
