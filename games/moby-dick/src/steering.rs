//! Turns a player's actions and clicks into headings, so that no tap is lost and none counts twice.

use std::collections::VecDeque;
use std::time::Duration;

use tickwell::{Actions, Button, Control, Event, GameInstant, Input, Key, MouseButton, Position};

use crate::Steer;
use crate::layout::cell_at;
use crate::rules::{Cell, Heading};

/// Two arrows pressed within this time make one diagonal. Keys that a player means to press
/// together land some 30 ms apart, and a single arrow that waits this long still feels immediate.
const CHORD_WINDOW: Duration = Duration::from_millis(50);
/// The most taps that are queued, which is one second of sailing. With more, the ship would go on
/// long after the player stops.
const MAX_QUEUED_TAPS: usize = 5;

/// The player's steering input that the ship has not yet acted on.
#[derive(Clone, Debug)]
pub(crate) struct Steering {
    pub actions: Actions<Steer>,
    taps: VecDeque<Tap>,
    /// Oldest first, so that of two opposed actions the later wins.
    held: Vec<Steer>,
    /// The cell that was clicked.
    destination: Option<Cell>,
}

#[derive(Clone, Copy, Debug)]
struct Tap {
    heading: Heading,
    pressed_at: GameInstant,
}

impl Default for Steering {
    fn default() -> Self {
        let actions = Actions::new(Steer::default_bindings());
        Self { actions, taps: VecDeque::new(), held: Vec::new(), destination: None }
    }
}

impl Steering {
    /// Forgets the taps and the click of the last voyage.
    pub fn clear(&mut self) {
        self.taps.clear();
        self.destination = None;
    }

    pub fn destination(&self) -> Option<Cell> {
        self.destination
    }

    /// Whether this tick has a fresh press of a steering key, or of an arrow however it is bound.
    pub fn was_pressed(&self, input: &Input) -> bool {
        let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        Steer::ALL.into_iter().any(|steer| self.actions.pressed(steer))
            || arrows.into_iter().any(|arrow| input.pressed(arrow))
    }

    /// Queues the presses of the tick that began at `start`. `actions` must already have been
    /// updated with the same input.
    pub fn read_input(&mut self, input: &Input, start: GameInstant) {
        // The actions say how many presses there were. For buttons, the events add their order and
        // time. Presses with no such event, as from a stick, are queued at the tick's end.
        let mut presses = Steer::ALL.map(|steer| self.actions.presses(steer));
        for timed in input.events() {
            let Event::Pressed(button) = timed.event else { continue };
            if button == Button::Mouse(MouseButton::Left) {
                self.set_destination(timed.pointer);
            }
            for (steer, remaining) in Steer::ALL.into_iter().zip(&mut presses) {
                let bindings = self.actions.bindings.of(steer);
                if *remaining > 0 && bindings.iter().any(|it| it.control == Control::from(button)) {
                    *remaining -= 1;
                    self.queue_tap(steer, start + timed.at);
                }
            }
        }
        for (steer, remaining) in Steer::ALL.into_iter().zip(presses) {
            (0..remaining.min(MAX_QUEUED_TAPS as u32))
                .for_each(|_| self.queue_tap(steer, start + input.span()));
            if self.actions.held(steer) && !self.held.contains(&steer) {
                self.held.push(steer);
            }
        }
        self.held.retain(|&steer| self.actions.held(steer));
        if input.held(MouseButton::Left) {
            self.set_destination(input.pointer());
        }
    }

    /// The next move: the oldest tap, or else what is held, or else the way to the clicked cell.
    pub fn steer(&mut self, ship: Cell, now: GameInstant) -> Option<Heading> {
        let held = self.held.iter().map(|steer| steer.heading()).reduce(combine);
        self.destination.take_if(|cell| *cell == ship);
        let Some(&Tap { heading, pressed_at }) = self.taps.front() else {
            return held.or_else(|| ship.heading_to(self.destination?));
        };
        let is_straight = heading.east() == 0 || heading.south() == 0;
        if is_straight && now - pressed_at < CHORD_WINDOW {
            return None;
        }
        self.taps.pop_front();
        // A tap at right angles to a held arrow makes a diagonal. If more taps are queued, each
        // gets its own move instead.
        match held {
            Some(held) if self.taps.is_empty() => Some(combine(held, heading)),
            _ => Some(heading),
        }
    }

    fn queue_tap(&mut self, steer: Steer, pressed_at: GameInstant) {
        self.destination = None;
        self.held.retain(|held| *held != steer);
        self.held.push(steer);
        let heading = steer.heading();
        if let Some(last) = self.taps.back_mut()
            && pressed_at - last.pressed_at <= CHORD_WINDOW
            && let Some(diagonal) = diagonal(last.heading, heading)
        {
            last.heading = diagonal;
        } else if self.taps.len() < MAX_QUEUED_TAPS {
            self.taps.push_back(Tap { heading, pressed_at });
        }
    }

    fn set_destination(&mut self, pointer: Option<Position>) {
        let cell = pointer.map(|at| cell_at(at.canvas.x, at.canvas.y));
        self.destination = cell.filter(|cell| cell.is_on_chart()).or(self.destination);
    }
}

/// The heading `over`, with `under` filling in an axis on which `over` is zero.
fn combine(under: Heading, over: Heading) -> Heading {
    let pick = |under: i32, over: i32| if over == 0 { under } else { over };
    Heading::new(pick(under.east(), over.east()), pick(under.south(), over.south())).unwrap_or(over)
}

/// The diagonal between two headings that share no axis.
fn diagonal(first: Heading, second: Heading) -> Option<Heading> {
    let share_an_axis = first.east() * second.east() != 0 || first.south() * second.south() != 0;
    (!share_an_axis).then(|| combine(first, second))
}
