//! What a test does to its game: keys, text, the mouse, focus, messages and commands.

use super::Harness;
use crate::input::{Button, Event, MouseButton, Position, Scroll, Vec2};
use crate::message::{Envelope, Message};
use crate::replay::Command;
use crate::time::Clock;
use crate::world::Game;

/// Input. It happens now, takes no time, and reaches the game when you next advance.
impl<G: Game> Harness<G> {
    /// Puts a key or a button down, and keeps it there.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.event(Event::press(button));
    }

    /// Lets a key or a button go.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.event(Event::release(button));
    }

    /// Presses and at once releases. One tick counts the press.
    pub fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.press(button);
        self.release(button);
    }

    /// Types text, without pressing any keys.
    ///
    /// # Panics
    ///
    /// If it would be ignored: text entry is off, or there is a control character in it.
    #[track_caller]
    pub fn type_text(&mut self, text: &str) {
        assert!(
            self.wishes().text_entry,
            "cannot type {text:?}, since text entry is off: advance until the game has called \
             `set_text_entry(true)`"
        );
        assert!(
            !text.contains(char::is_control),
            "cannot type {text:?}, since it holds a control character: tap Enter, Tab or Backspace"
        );
        text.chars().for_each(|character| self.event(Event::Text(character)));
    }

    /// Moves the pointer to a place, in the units that the game draws in.
    pub fn move_mouse(&mut self, x: f32, y: f32) {
        self.event(Event::MouseMoved(Position::new(x, y)));
    }

    /// Moves the pointer to a place, and taps the left button.
    pub fn click(&mut self, x: f32, y: f32) {
        self.move_mouse(x, y);
        self.tap(MouseButton::Left);
    }

    /// Turns the wheel. A positive number is away from the player.
    pub fn scroll(&mut self, notches: f32) {
        self.event(Event::Wheel(Scroll::Notches(Vec2::new(0.0, notches))));
    }

    /// Takes the focus away, which lets go of all that is held, or gives it back.
    pub fn set_focus(&mut self, focused: bool) {
        self.event(Event::Focused(focused));
    }

    /// Passes on any event, as a host would.
    pub fn event(&mut self, event: Event) {
        self.running.event(event);
    }

    /// Sends a message, as another thread would.
    ///
    /// # Panics
    ///
    /// With the [`SendError`](crate::SendError), if there is one.
    #[track_caller]
    pub fn send<M: Message>(&mut self, message: &M) {
        let now = self.clock.now();
        if let Err(error) = Envelope::new(message).and_then(|it| self.running.message_at(now, it)) {
            panic!("cannot send a {:?} message: {error}", M::NAME);
        }
    }

    /// Gives the loop an order, such as to pause.
    pub fn command(&mut self, command: Command) {
        self.running.command(command);
    }
}
