//! Refuses a game or choices that allow no match, before any port is opened.

use crate::controls::{MAX_PLAYERS, check_action_count};
use crate::online::{Choices, LocalPlayers};
use crate::packet::{Role, Seats};
use crate::play::MOST_DELAY_TICKS;

/// The role that these choices ask for, in a game of so many players and actions.
pub(super) fn role(choices: &Choices, players: usize, actions: usize) -> Result<Role, String> {
    if !(2..=MAX_PLAYERS).contains(&players) {
        return Err(format!("a match has two to four players, and this game has {players}"));
    }
    check_action_count(actions)?;
    if let Some(delay) = choices.input_delay.filter(|it| *it > MOST_DELAY_TICKS) {
        return Err(format!(
            "the input delay can be up to {MOST_DELAY_TICKS} ticks, and is {delay}"
        ));
    }
    match &choices.players {
        LocalPlayers::Any(0) => Ok(Role::Spectator),
        LocalPlayers::Any(count) if *count <= players => Ok(Role::Any(*count as u8)),
        LocalPlayers::Any(count) => Err(format!("the game has {players} players, and not {count}")),
        LocalPlayers::These(numbers) => match numbers.iter().find(|it| **it >= players) {
            Some(number) => {
                Err(format!("there is no player {number}: choose from 0 to {}", players - 1))
            }
            None => Ok(Role::These(
                numbers.iter().map(|it| Seats::one(*it)).fold(Seats::NONE, Seats::with),
            )),
        },
    }
}
