//! Gives the ticks a button or a finger that went down under a menu, once that menu has closed.
//!
//! Only `Game::claim` knows whether a menu is open. So it is asked again about each press that it has
//! taken, for as long as that stays down, with an event which says no more than "this is down".

use core::time::Duration;

use super::input::{Control, Withheld};
use super::{Game, World};
use crate::input::{Button, Event, TouchPhase};
use crate::time::GameInstant;

/// A control that the game lets through within this time stays away from the ticks. The time begins at
/// its press, which may itself have closed the menu. It begins again at each move of its pointer, which
/// may only have been dragged off a widget.
const AFTERMATH: Duration = Duration::from_millis(250);

impl<G: Game> World<G> {
    /// Runs after the game has `claimed` an event or not. `at` is that event's time in the frame.
    pub(super) fn follow_claim(
        &mut self,
        event: &Event,
        claimed: bool,
        at: Duration,
        game_time: GameInstant,
    ) {
        let withheld = &mut self.input.withheld;
        let (control, aftermath) = match *event {
            Event::Pressed(button) => (Some(Control::Button(button)), AFTERMATH),
            Event::Touch(TouchPhase::Started, touch) => {
                (Some(Control::Finger(touch.id)), AFTERMATH)
            }
            Event::Held(button) => (Some(Control::Button(button)), Duration::ZERO),
            Event::MouseMoved(_) | Event::Touch(TouchPhase::Moved, _) => {
                let has_moved = |it: &&mut Withheld| match (it.control, event) {
                    (Control::Finger(id), Event::Touch(_, touch)) => id == touch.id,
                    (Control::Button(Button::Mouse(_)), Event::MouseMoved(_)) => true,
                    _ => false,
                };
                return withheld
                    .iter_mut()
                    .filter(has_moved)
                    .for_each(|it| it.aftermath = AFTERMATH);
            }
            // A tap on the menu may close it as it ends, however the other fingers tremble.
            Event::Touch(TouchPhase::Ended, _) if claimed => {
                withheld.iter_mut().for_each(|it| it.aftermath = Duration::ZERO);
                (None, Duration::ZERO)
            }
            _ if event.is_motion() => return,
            _ => (None, Duration::ZERO),
        };
        if !aftermath.is_zero() {
            withheld.iter_mut().for_each(|it| it.aftermath = Duration::ZERO);
        }
        withheld.extend(control.filter(|_| claimed).map(|control| Withheld { control, aftermath }));
        self.offer_withheld(at, game_time);
    }

    /// Runs when a tick is due, since the menu may have closed in a tick or in a frame.
    #[cold]
    pub(super) fn offer_withheld_to_tick(&mut self) {
        let state = &self.cx.state;
        let is_first_time =
            self.input.offered_at_tick.replace(state.ticks_begun) != Some(state.ticks_begun);
        if is_first_time && state.unfinished_tick.is_none() {
            let period = state.steps.rate().period();
            self.offer_withheld(Duration::ZERO, state.steps.last_end());
            self.input.age_withheld(period);
        }
    }

    fn offer_withheld(&mut self, at: Duration, mut game_time: GameInstant) {
        for withheld in core::mem::take(&mut self.input.withheld) {
            let frame = &self.input.frame;
            let (reminder, start) = match withheld.control {
                Control::Button(button) if frame.held(button) => (Event::Held(button), None),
                Control::Finger(id) => match frame.touches().iter().find(|it| it.id == id) {
                    Some(&it) => (
                        Event::Touch(TouchPhase::Moved, it),
                        Some(Event::Touch(TouchPhase::Started, it)),
                    ),
                    None => continue,
                },
                Control::Button(_) => continue,
            };
            self.enter_claim(game_time);
            let claimed = self.claim(&reminder);
            game_time = self.follow_jump().map_or(game_time, |shift| shift.apply(game_time));
            let (rules, game_time) =
                (self.cx.state.rules, self.cx.state.is_in_play().then_some(game_time));
            match start {
                _ if claimed => self.input.withheld.push(withheld),
                _ if !withheld.aftermath.is_zero() => {}
                Some(start) => self.input.route_quietly(&start, game_time, rules),
                None => self.input.route(&reminder, false, at, game_time, rules),
            }
        }
    }
}
