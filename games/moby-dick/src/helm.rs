//! Turns a player's keys into headings, so that no tap is lost and none counts twice.

use std::collections::VecDeque;
use std::time::Duration;

use tickwell::{Button, Event, GameInstant, Input, Key};

use crate::rules::Heading;

/// Two arrows pressed within this time are one diagonal. Fingers that mean "together" land some
/// 30 ms apart, and a lone arrow that waits this long still feels immediate.
const CHORD: Duration = Duration::from_millis(50);
/// Taps beyond a second's sailing are dropped, or the ship would go on long after the player stops.
const MAX_ORDERS: usize = 5;

/// The taps that the ship has not yet answered.
#[derive(Debug, Default)]
pub(crate) struct Helm {
    orders: VecDeque<Order>,
}

#[derive(Clone, Copy, Debug)]
struct Order {
    heading: Heading,
    given: GameInstant,
}

impl Helm {
    /// Notes the presses of the tick that began at `start`.
    pub fn listen(&mut self, input: &Input, start: GameInstant) {
        for timed in input.events() {
            let Some(heading) = pressed_heading(&timed.event) else { continue };
            let given = start + timed.at;
            if let Some(last) = self.orders.back_mut()
                && given - last.given <= CHORD
                && let Some(diagonal) = diagonal(last.heading, heading)
            {
                last.heading = diagonal;
            } else if self.orders.len() < MAX_ORDERS {
                self.orders.push_back(Order { heading, given });
            }
        }
    }

    /// The next move: the oldest tap, or else the keys that are held.
    pub fn steer(&mut self, input: &Input, now: GameInstant) -> Option<Heading> {
        let held = held_heading(input);
        let Some(&Order { heading, given }) = self.orders.front() else { return held };
        let is_straight = heading.east() == 0 || heading.south() == 0;
        if is_straight && now - given < CHORD {
            return None;
        }
        self.orders.pop_front();
        // A tap across a held arrow bends the course. Keys with an order waiting get their own move.
        match held {
            Some(held) if self.orders.is_empty() => Some(overlay(held, heading)),
            _ => Some(heading),
        }
    }
}

/// The heading that this event asks for, if it is the press of a steering key.
pub(crate) fn pressed_heading(event: &Event) -> Option<Heading> {
    match event {
        Event::Pressed(button) => heading_of(*button),
        _ => None,
    }
}

fn heading_of(button: Button) -> Option<Heading> {
    let Button::Key(key) = button else { return None };
    match key {
        Key::ArrowUp | Key::Numpad8 => Heading::new(0, -1),
        Key::ArrowDown | Key::Numpad2 => Heading::new(0, 1),
        Key::ArrowLeft | Key::Numpad4 => Heading::new(-1, 0),
        Key::ArrowRight | Key::Numpad6 => Heading::new(1, 0),
        Key::Numpad7 => Heading::new(-1, -1),
        Key::Numpad9 => Heading::new(1, -1),
        Key::Numpad1 => Heading::new(-1, 1),
        Key::Numpad3 => Heading::new(1, 1),
        _ => None,
    }
}

/// Of two opposed keys, the later wins.
fn held_heading(input: &Input) -> Option<Heading> {
    input.all_held().iter().filter_map(|&button| heading_of(button)).reduce(overlay)
}

/// `over`, with `under` on the axis that it leaves free.
fn overlay(under: Heading, over: Heading) -> Heading {
    let pick = |under: i32, over: i32| if over == 0 { under } else { over };
    Heading::new(pick(under.east(), over.east()), pick(under.south(), over.south())).unwrap_or(over)
}

/// The diagonal between two headings that share no axis.
fn diagonal(first: Heading, second: Heading) -> Option<Heading> {
    let share_an_axis = first.east() * second.east() != 0 || first.south() * second.south() != 0;
    (!share_an_axis).then(|| overlay(first, second))
}
