//! The keys and the drag with which a developer steers the loop itself. The game never sees them.

use super::Loop;
use super::source::Source;
use crate::input::{Button, Event, Key, MouseButton};
use crate::replay::{Arrival, Command, Timeline};
use crate::time::{RealInstant, Speed, SpeedLayer};
use crate::world::Game;

/// The keys halve and double the speed within these factors.
const SLOWEST: f64 = 1.0 / 64.0;
const FASTEST: f64 = 64.0;
/// How far Page Up and Page Down go.
const SECONDS_IN_A_PAGE: f64 = 5.0;

impl<G: Game> Loop<G> {
    /// Acts on an event if it is the press of such a key, and says whether it was.
    #[inline]
    pub(super) fn take_debug_key(&mut self, at: RealInstant, event: &Event) -> bool {
        let playback = self.playback();
        let key = match *event {
            _ if playback.is_none() && !self.settings.overlay => return false,
            Event::Pressed(Button::Key(key))
            | Event::Repeated(
                key @ (Key::F7 | Key::ArrowRight | Key::ArrowLeft | Key::PageUp | Key::PageDown),
            ) => key,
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
            _ => match self.seek_for(key) {
                Some(command) => command,
                None => return false,
            },
        };
        match (command, playback) {
            (Command::SetSpeed(speed), None) => {
                self.source.push(at, Arrival::OverlaySpeed(speed));
            }
            _ => self.command_at(at, command),
        }
        true
    }

    /// The command of a key that takes a replay elsewhere.
    fn seek_for(&mut self, key: Key) -> Option<Command> {
        let Source::Replay(player) = &mut self.source else { return None };
        let state = &self.world.cx.state;
        let here = player.course.heading_for(state.ticks());
        let page = (state.steps.rate().as_hz() * SECONDS_IN_A_PAGE + 0.5) as u64;
        Some(match key {
            Key::ArrowLeft => Command::SeekTick(here.saturating_sub(1)),
            Key::PageUp => Command::SeekTick(here.saturating_sub(page)),
            Key::PageDown => Command::SeekTick(here.saturating_add(page)),
            Key::Home => Command::SeekFrame(1),
            Key::End => Command::SeekFrame(u64::MAX),
            Key::KeyI => {
                player.course.in_point = here;
                Command::RepeatTicks(0, 0)
            }
            Key::KeyO => Command::RepeatTicks(player.course.in_point, here),
            _ => return None,
        })
    }

    /// Seeks while the left button is down that was pressed on the timeline.
    #[inline]
    pub(super) fn drag_timeline(&mut self, event: &Event) {
        let Source::Replay(player) = &mut self.source else { return };
        let feed = &self.devices.feed;
        let Some((timeline, window)) = player.timeline.as_ref().zip(feed.viewport()) else {
            return;
        };
        let pointer = match *event {
            Event::Pressed(Button::Mouse(MouseButton::Left)) => {
                let top = window.height as f32 - Timeline::height_in(window);
                let on_timeline = feed.pointer().filter(|pointer| pointer.window.y >= top);
                player.is_dragged = on_timeline.is_some();
                on_timeline
            }
            Event::MouseMoved(pointer) if player.is_dragged => Some(pointer),
            Event::Released(Button::Mouse(MouseButton::Left)) | Event::Focused(false) => {
                player.is_dragged = false;
                None
            }
            _ => None,
        };
        if let Some(pointer) = pointer {
            let last_column = window.width.saturating_sub(1).max(1) as f32;
            let frame = timeline.frame_at(pointer.window.x / last_column);
            self.command(Command::SeekFrame(frame));
        }
    }
}
