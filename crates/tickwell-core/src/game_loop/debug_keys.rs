//! The keys with which a developer steers the loop itself. The game never sees them.

use super::Loop;
use super::source::Source;
use crate::input::{Button, Event, Key};
use crate::replay::{Arrival, Command};
use crate::time::{RealInstant, Speed, SpeedLayer};
use crate::world::Game;

/// The keys halve and double the speed within these factors.
const SLOWEST: f64 = 1.0 / 64.0;
const FASTEST: f64 = 64.0;

impl<G: Game> Loop<G> {
    /// Acts on an event if it is the press of such a key, and says whether it was.
    #[inline]
    pub(super) fn take_debug_key(&mut self, at: RealInstant, event: &Event) -> bool {
        let playback = self.playback();
        let key = match *event {
            _ if playback.is_none() && !self.settings.overlay => return false,
            Event::Pressed(Button::Key(key))
            | Event::Repeated(key @ (Key::F7 | Key::ArrowRight)) => key,
            _ => return false,
        };
        let cx = &self.world.cx;
        let (is_paused, speed) = match playback {
            Some(playback) => (playback.paused, playback.speed.unwrap_or_default()),
            None => (cx.is_paused(), cx.state.clock.speed_of(SpeedLayer::Overlay)),
        };
        let times = |factor: f64| {
            let changed = Speed::new((speed.factor() * factor).clamp(SLOWEST, FASTEST));
            Command::SetSpeed(changed.unwrap_or(speed))
        };
        // A replay has no use for the keyboard, so easier keys serve too.
        let command = match (key, playback.is_some()) {
            (Key::F3, _) => {
                self.shows_overlay ^= true;
                match &mut self.source {
                    Source::Live(_) => self.planner.set_alarm(at),
                    Source::Replay(player) => player.ask_for_picture(),
                }
                return true;
            }
            (Key::F6, _) | (Key::Space, true) if is_paused => Command::Resume,
            (Key::F6, _) | (Key::Space, true) => Command::Pause,
            (Key::F7, false) => {
                self.command_at(at, Command::Pause);
                Command::StepTicks(1)
            }
            (Key::F7 | Key::ArrowRight, true) => Command::StepTicks(1),
            (Key::F8, _) | (Key::ArrowDown, true) => times(0.5),
            (Key::F9, _) | (Key::ArrowUp, true) => times(2.0),
            (Key::Enter, true) => Command::TakeOver,
            (Key::Escape, true) => Command::Exit,
            _ => return false,
        };
        match (command, playback) {
            (Command::SetSpeed(speed), None) => {
                self.source.push(at, Arrival::OverlaySpeed(speed));
            }
            _ => self.command_at(at, command),
        }
        true
    }
}
