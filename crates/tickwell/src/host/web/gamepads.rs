//! Gamepads, through the browser's Gamepad API. It has no events for buttons, so the pads are polled.

use std::collections::BTreeMap;
use std::time::Duration;

use js_sys::{Array, Function};
use tickwell_core::{Event, Pad, PadAxis, PadButton, RealInstant, Rumble};
use wasm_bindgen::{JsCast, JsValue};

use super::js;
use super::signals::{Signal, Signals};
use crate::host::pad_seats::{Device, Seats};
use crate::os;

/// Pads are read before each frame, and also this often, so that a slow or resting game loses no tap.
const POLL_MILLIS: i32 = 8;
/// An older timestamp is not believed.
const OLDEST_STAMP: Duration = Duration::from_millis(250);

/// What a place in the API's standard layout is.
#[derive(Clone, Copy)]
enum Control {
    Button(PadButton),
    /// The core makes a trigger's button from its axis.
    Trigger(PadAxis),
}

const BUTTONS: [Control; 17] = {
    use Control::{Button, Trigger};
    use PadButton::*;
    [
        Button(South),
        Button(East),
        Button(West),
        Button(North),
        Button(LeftShoulder),
        Button(RightShoulder),
        Trigger(PadAxis::LeftTrigger),
        Trigger(PadAxis::RightTrigger),
        Button(Select),
        Button(Start),
        Button(LeftStick),
        Button(RightStick),
        Button(DpadUp),
        Button(DpadDown),
        Button(DpadLeft),
        Button(DpadRight),
        Button(Guide),
    ]
};
const AXES: [PadAxis; 4] = [PadAxis::LeftX, PadAxis::LeftY, PadAxis::RightX, PadAxis::RightY];

pub(super) struct Gamepads {
    window: web_sys::Window,
    on_poll: Function,
    interval: Option<i32>,
    seats: Seats,
    /// By the browser's index.
    connected: BTreeMap<u32, Connected>,
}

struct Connected {
    pad: Pad,
    id: String,
    /// The browser's latest object for it.
    device: JsValue,
    buttons: [f32; BUTTONS.len()],
    axes: [f32; AXES.len()],
}

impl Gamepads {
    pub fn new(window: web_sys::Window, signals: &Signals) -> Self {
        let on_poll = signals.callback(|_: JsValue| Signal::Gamepads);
        Self {
            window,
            on_poll,
            interval: None,
            seats: Seats::default(),
            connected: BTreeMap::new(),
        }
    }

    pub fn any_connected(&self) -> bool {
        !self.connected.is_empty()
    }

    /// Passes on all that has changed. It goes on being called for as long as there is a pad, and the
    /// page `is_visible`.
    pub fn poll(
        &mut self,
        now: RealInstant,
        is_visible: bool,
        emit: &mut impl FnMut(RealInstant, Event),
    ) {
        // This throws in a frame whose page has not allowed gamepads, and is missing without HTTPS.
        let found = js::call(&js::get(&self.window, "navigator"), "getGamepads", &[]);
        let found = found.map_or_else(|_| Array::new(), |list| Array::from(&list));
        let id_at = |index| {
            let device = found.get(index);
            js::get(&device, "id").as_string().filter(|_| js::get(&device, "connected").is_truthy())
        };
        for (_, gone) in
            self.connected.extract_if(.., |index, it| id_at(*index).as_ref() != Some(&it.id))
        {
            emit(now, self.seats.disconnect(gone.pad));
        }
        for index in 0..found.length() {
            if !self.connected.contains_key(&index)
                && let Some(id) = id_at(index)
            {
                self.connect(index, id, &mut |event| emit(now, event));
            }
            self.connected
                .get_mut(&index)
                .into_iter()
                .for_each(|it| it.read(found.get(index), now, emit));
        }
        self.keep_polling(is_visible && self.any_connected());
    }

    fn connect(&mut self, index: u32, id: String, emit: &mut impl FnMut(Event)) {
        let device =
            Device { name: id.clone(), model: id.clone(), serial: None, place: index.to_string() };
        let Some((pad, events)) = self.seats.connect(device) else { return };
        events.into_iter().for_each(emit);
        let (device, buttons, axes) = Default::default();
        self.connected.insert(index, Connected { pad, id, device, buttons, axes });
    }

    fn keep_polling(&mut self, on: bool) {
        match (self.interval, on) {
            (None, true) => {
                let interval = self.window.set_interval_with_callback_and_timeout_and_arguments_0(
                    &self.on_poll,
                    POLL_MILLIS,
                );
                self.interval = interval.ok();
            }
            (Some(interval), false) => {
                self.window.clear_interval_with_handle(interval);
                self.interval = None;
            }
            _ => {}
        }
    }

    pub fn rumble(&self, pad: Pad, rumble: Rumble) {
        let Some(found) = self.connected.values().find(|it| it.pad == pad) else { return };
        let effect = js::object([
            ("duration", (rumble.length.as_secs_f64() * 1e3).into()),
            ("strongMagnitude", rumble.strong.into()),
            ("weakMagnitude", rumble.weak.into()),
        ]);
        let motors = js::get(&found.device, "vibrationActuator");
        js::order(&motors, "playEffect", &["dual-rumble".into(), effect]);
    }
}

impl Drop for Gamepads {
    fn drop(&mut self) {
        self.keep_polling(false);
    }
}

impl Connected {
    fn read(
        &mut self,
        device: JsValue,
        now: RealInstant,
        emit: &mut impl FnMut(RealInstant, Event),
    ) {
        let stamp = js::get(&device, "timestamp").as_f64().map(os::page_instant);
        let at = stamp.filter(|at| *at <= now && now - *at <= OLDEST_STAMP).unwrap_or(now);
        // In a layout that the browser does not know, only the first few places are much the same on all pads.
        let is_standard = js::get(&device, "mapping") == "standard";
        let list = |name, known_anywhere| {
            let all = js::get(&device, name).dyn_into::<Array>().unwrap_or_default();
            all.into_iter().take(if is_standard { usize::MAX } else { known_anywhere })
        };
        let number =
            |value: JsValue| value.as_f64().filter(|it| it.is_finite()).unwrap_or(0.0) as f32;
        for ((control, before), button) in
            BUTTONS.into_iter().zip(&mut self.buttons).zip(list("buttons", 6))
        {
            let (value, event) = match control {
                Control::Trigger(axis) => {
                    let value = number(js::get(&button, "value"));
                    (value, Event::PadMoved(self.pad, axis, value))
                }
                Control::Button(it) if js::get(&button, "pressed").is_truthy() => {
                    (1.0, Event::Pressed(self.pad.button(it)))
                }
                Control::Button(it) => (0.0, Event::Released(self.pad.button(it))),
            };
            if std::mem::replace(before, value) != value {
                emit(at, event);
            }
        }
        for ((axis, before), value) in AXES.into_iter().zip(&mut self.axes).zip(list("axes", 2)) {
            let value = number(value);
            if std::mem::replace(before, value) != value {
                emit(at, Event::PadMoved(self.pad, axis, value));
            }
        }
        self.device = device;
    }
}
