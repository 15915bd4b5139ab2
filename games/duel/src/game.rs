//! The game's hooks. They are the same on the couch and online.

use tickwell::prelude::*;
use tickwell_online::Connection;

use crate::autopilot;
use crate::bout::Bout;
use crate::controls::{Act, Intent};
use crate::scenery::Scenery;

/// The game.
#[derive(Clone)]
pub struct Duel {
    /// Its state.
    pub bout: Bout,
    pub(crate) scenery: Scenery,
    /// Whether the terminal has been told that a player has timed out.
    has_warned: bool,
}

impl Default for Duel {
    fn default() -> Self {
        Self { bout: Bout::new(), scenery: Scenery::default(), has_warned: false }
    }
}

impl Duel {
    /// A game on the couch, in which the computer plays for the sides that are marked.
    pub fn with_computer(is_computer: [bool; 2]) -> Self {
        let mut duel = Self::default();
        duel.bout.is_computer = is_computer;
        duel
    }

    /// The actions that the computer would now hold for a player.
    pub fn autopilot(&self, player: usize) -> Vec<Act> {
        autopilot::intent(&self.bout, player).to_actions()
    }

    /// How many bouts each player has won at this machine.
    pub fn victories(&self) -> [u32; 2] {
        self.scenery.victories
    }
}

impl Game for Duel {
    const STATE: State<Self> = State::<Self>::part(&|duel| &mut duel.bout)
        .session(&|duel| &mut duel.scenery)
        .history(std::time::Duration::ZERO);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.bout.is_computer = cx.recorded(|| self.bout.is_computer)?;
        self.bout.begin_round(cx);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        match event {
            Event::Pressed(Button::Key(Key::KeyP)) if cx.is_paused() => cx.resume(),
            Event::Pressed(Button::Key(Key::KeyP)) => cx.pause(),
            Event::Pressed(Button::Key(Key::Escape)) => cx.exit(),
            _ => return false,
        }
        true
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let bout = &mut self.bout;
        bout.players.update(tick);
        let intents = [0, 1].map(|player| match &bout.players[player] {
            it if it.has_left() || bout.is_computer[player] => autopilot::intent(bout, player),
            it => Intent::of(it),
        });
        bout.advance(intents, tick);
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.scenery.update(&self.bout, frame);
        let lost = (0..2).find(|it| self.bout.players.connection(*it) == Connection::TimedOut);
        if let Some(player) = lost.filter(|_| !self.has_warned) {
            self.has_warned = true;
            eprintln!("warning: player {player} has timed out, and the computer plays that side");
        }
    }

    fn version(&self) -> Option<&str> {
        Some(env!("CARGO_PKG_VERSION"))
    }
}
