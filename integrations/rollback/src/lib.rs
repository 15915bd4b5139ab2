//! Rollback with GGRS: GGRS says when to save, go back and tick, and a [`Simulation`] does it.
//!
//! The same [`serve`] works for each of GGRS's sessions. Networking is GGRS's job.

mod duel;

use std::marker::PhantomData;
use std::net::SocketAddr;

use ggrs::{Config, GgrsRequest, PredictRepeatLast};
use tickwell::{Button, Failure, Game, Pad, PadButton, Simulation, Snapshot};

pub use crate::duel::Duel;

/// What a player can hold. GGRS carries a bit for each, in this order.
pub const BUTTONS: [PadButton; 3] = [PadButton::West, PadButton::East, PadButton::South];

/// GGRS's types, for the game `G`.
pub struct Rollback<G>(PhantomData<G>);

impl<G: Game> Config for Rollback<G> {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot<G>;
    type Address = SocketAddr;
}

/// Does what a session's `advance_frame` has asked for.
pub fn serve<G: Game + Clone>(
    simulation: &mut Simulation<G>,
    requests: Vec<GgrsRequest<Rollback<G>>>,
) -> Result<(), Failure> {
    for request in requests {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let checksum = simulation.checksum().map(u128::from);
                cell.save(frame, Some(simulation.snapshot()?), checksum);
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                simulation.restore(&*cell.data().ok_or("GGRS asked for a state that it lacks")?);
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                simulation.tick(held(inputs.iter().map(|(bits, _status)| *bits)))?;
            }
        }
    }
    Ok(())
}

/// The buttons that each player's bits stand for. Player 0 has `Pad(0)`, and so on.
pub fn held(players: impl IntoIterator<Item = u8>) -> impl Iterator<Item = Button> {
    players.into_iter().zip(0..).flat_map(|(bits, player)| {
        let places = (0..BUTTONS.len()).filter(move |place| bits >> place & 1 == 1);
        places.map(move |place| Pad(player).button(BUTTONS[place]))
    })
}
