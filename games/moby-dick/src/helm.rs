//! Turns a player's actions and clicks into headings, so that no tap is lost and none counts twice.

use std::collections::VecDeque;
use std::time::Duration;

use tickwell::{Actions, Button, Control, Event, GameInstant, Input, Key, MouseButton, Position};

use crate::Steer;
use crate::layout::cell_at;
use crate::rules::{Cell, Heading};

/// Two arrows pressed within this time are one diagonal. Fingers that mean "together" land some
/// 30 ms apart, and a lone arrow that waits this long still feels immediate.
const CHORD: Duration = Duration::from_millis(50);
/// Taps beyond a second's sailing are dropped, or the ship would go on long after the player stops.
const MAX_ORDERS: usize = 5;

/// What the player has asked for, and the ship has not yet answered.
#[derive(Debug)]
pub(crate) struct Helm {
    pub actions: Actions<Steer>,
    orders: VecDeque<Order>,
    /// Oldest first, so that of two opposed actions the later wins.
    held: Vec<Steer>,
    /// The cell that was clicked.
    destination: Option<Cell>,
}

#[derive(Clone, Copy, Debug)]
struct Order {
    heading: Heading,
    given: GameInstant,
}

impl Default for Helm {
    fn default() -> Self {
        let actions = Actions::new(Steer::default_bindings());
        Self { actions, orders: VecDeque::new(), held: Vec::new(), destination: None }
    }
}

impl Helm {
    /// Forgets what was asked in the last voyage.
    pub fn clear(&mut self) {
        self.orders.clear();
        self.destination = None;
    }

    pub fn destination(&self) -> Option<Cell> {
        self.destination
    }

    /// Whether this tick has a fresh press of a steering key, or of an arrow however it is bound.
    pub fn is_taken(&self, input: &Input) -> bool {
        let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        Steer::ALL.into_iter().any(|steer| self.actions.pressed(steer))
            || arrows.into_iter().any(|arrow| input.pressed(arrow))
    }

    /// Notes the presses of the tick that began at `start`. The actions must have had its input.
    pub fn listen(&mut self, input: &Input, start: GameInstant) {
        // The actions count the presses, and the events give those of buttons their order and moment.
        let mut presses = Steer::ALL.map(|steer| self.actions.presses(steer));
        for timed in input.events() {
            let Event::Pressed(button) = timed.event else { continue };
            if button == Button::Mouse(MouseButton::Left) {
                self.make_for(timed.pointer);
            }
            for (steer, left) in Steer::ALL.into_iter().zip(&mut presses) {
                let bindings = self.actions.bindings.of(steer);
                if *left > 0 && bindings.iter().any(|it| it.control == Control::from(button)) {
                    *left -= 1;
                    self.order(steer, start + timed.at);
                }
            }
        }
        for (steer, left) in Steer::ALL.into_iter().zip(presses) {
            (0..left.min(MAX_ORDERS as u32)).for_each(|_| self.order(steer, start + input.span()));
            if self.actions.held(steer) && !self.held.contains(&steer) {
                self.held.push(steer);
            }
        }
        self.held.retain(|&steer| self.actions.held(steer));
        if input.held(MouseButton::Left) {
            self.make_for(input.pointer());
        }
    }

    /// The next move: the oldest tap, or else what is held, or else the way to the clicked cell.
    pub fn steer(&mut self, ship: Cell, now: GameInstant) -> Option<Heading> {
        let held = self.held.iter().map(|steer| steer.heading()).reduce(overlay);
        self.destination.take_if(|cell| *cell == ship);
        let Some(&Order { heading, given }) = self.orders.front() else {
            return held.or_else(|| ship.heading_to(self.destination?));
        };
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

    fn order(&mut self, steer: Steer, given: GameInstant) {
        self.destination = None;
        self.held.retain(|held| *held != steer);
        self.held.push(steer);
        let heading = steer.heading();
        if let Some(last) = self.orders.back_mut()
            && given - last.given <= CHORD
            && let Some(diagonal) = diagonal(last.heading, heading)
        {
            last.heading = diagonal;
        } else if self.orders.len() < MAX_ORDERS {
            self.orders.push_back(Order { heading, given });
        }
    }

    fn make_for(&mut self, pointer: Option<Position>) {
        let cell = pointer.map(|at| cell_at(at.canvas.x, at.canvas.y));
        self.destination = cell.filter(|cell| cell.is_on_chart()).or(self.destination);
    }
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
