//! The browser's mouse, pen, finger and wheel events as ours.

use tickwell_core::{Event, MouseButton, Position, Scroll, Touch, TouchPhase, Vec2};
use web_sys::{PointerEvent, WheelEvent};

use super::{js, surface};

/// What one notch adds to `wheelDelta`.
const NOTCH: f32 = 120.0;
/// What most desktops scroll for one notch.
const LINES_A_NOTCH: f32 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Down,
    Move,
    Up,
    Cancel,
    Leave,
}

#[derive(Default)]
pub(super) struct Pointer {
    held: u16,
    /// The last event that told where the pointer is, unless it has left since.
    last: Option<PointerEvent>,
}

impl Pointer {
    /// A pen counts as a mouse. A click that `takes_lock` presses nothing.
    pub fn event(
        &mut self,
        phase: Phase,
        event: &PointerEvent,
        position: Position,
        is_locked: bool,
        takes_lock: bool,
        emit: &mut impl FnMut(Event),
    ) {
        if event.pointer_type() == "touch" {
            let touch = Touch { id: event.pointer_id().cast_unsigned().into(), position };
            touch_phase(phase).into_iter().for_each(|phase| emit(Event::Touch(phase, touch)));
            return;
        }
        let motion = vector(event, ["movementX", "movementY"]);
        match phase {
            Phase::Move if is_locked && motion != Vec2::ZERO => emit(Event::MouseMotion(motion)),
            _ if is_locked => {}
            Phase::Down | Phase::Move | Phase::Up => {
                self.last = Some(event.clone());
                emit(Event::MouseMoved(position));
            }
            Phase::Cancel | Phase::Leave => {
                self.last = None;
                emit(Event::MouseExited);
            }
        }
        // A second button comes as a move. So does a drag that began elsewhere, but with no `button`.
        let may_press =
            !takes_lock && event.button() >= 0 && matches!(phase, Phase::Down | Phase::Move);
        let held = event.buttons() & if may_press { u16::MAX } else { self.held };
        let changed = std::mem::replace(&mut self.held, held) ^ held;
        // The bits of `buttons` are in the same order.
        for (bit, &button) in (0..u16::BITS).zip(MouseButton::ALL) {
            match (changed >> bit & 1 == 1, held >> bit & 1 == 1) {
                (true, true) => emit(Event::press(button)),
                (true, false) => emit(Event::release(button)),
                // The loop ignores this, unless it has released the button at a loss of focus.
                (false, true) => emit(Event::Held(button.into())),
                (false, false) => {}
            }
        }
    }

    pub fn last_event(&self) -> Option<&PointerEvent> {
        self.last.as_ref()
    }
}

fn touch_phase(phase: Phase) -> Option<TouchPhase> {
    match phase {
        Phase::Down => Some(TouchPhase::Started),
        Phase::Move => Some(TouchPhase::Moved),
        Phase::Up => Some(TouchPhase::Ended),
        Phase::Cancel => Some(TouchPhase::Cancelled),
        Phase::Leave => None,
    }
}

/// With Ctrl, and in a pinch, the wheel zooms the page. That is left to the browser.
pub(super) fn wheel(event: &WheelEvent, is_locked: bool, emit: &mut impl FnMut(Event)) {
    if event.ctrl_key() && !is_locked {
        return;
    }
    event.prevent_default();
    // Firefox gives lines only to those who read the mode first.
    let mode = event.delta_mode();
    let delta = Vec2::new(event.delta_x() as f32, 0.0 - event.delta_y() as f32);
    emit(Event::Wheel(match mode {
        WheelEvent::DOM_DELTA_LINE => Scroll::Notches(delta * (1.0 / LINES_A_NOTCH)),
        WheelEvent::DOM_DELTA_PAGE => Scroll::Notches(delta),
        _ => notches(event, delta)
            .map_or(Scroll::Pixels(delta * surface::scale() as f32), Scroll::Notches),
    }));
}

/// Other browsers give pixels for a wheel too. Only the old `wheelDelta` tells it from a touchpad,
/// for which it is three times the pixels. Chromium may have divided it by the scale.
fn notches(event: &WheelEvent, pixels: Vec2) -> Option<Vec2> {
    let old = vector(event, ["wheelDeltaX", "wheelDeltaY"]);
    let old = Vec2::new(0.0 - old.x, old.y);
    let whole = |scale: f32| {
        let turn = old * (scale / NOTCH);
        let rounded = Vec2::new(turn.x.round(), turn.y.round());
        (rounded != Vec2::ZERO && (turn - rounded).length() < scale / NOTCH).then_some(rounded)
    };
    whole(surface::scale() as f32).or_else(|| whole(1.0)).filter(|_| old != pixels * 3.0)
}

fn vector(event: &web_sys::Event, names: [&str; 2]) -> Vec2 {
    let [x, y] = names.map(|name| js::get(event, name).as_f64().unwrap_or_default() as f32);
    Vec2::new(x, y)
}
