//! Asks a Wayland compositor, on a queue of our own. A second keyboard hears what winit's does not
//! pass on: the keymap, and the keys that are down when focus comes.

use std::sync::Arc;

use tickwell_core::{Label, RealInstant};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, WlSeat};
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle, WEnum, delegate_noop};
use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibit_manager_v1::ZwpIdleInhibitManagerV1;
use wayland_protocols::wp::idle_inhibit::zv1::client::zwp_idle_inhibitor_v1::ZwpIdleInhibitorV1;
use winit::event::WindowEvent;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::window::Window;

use super::interface::Services;
use super::{timing, wayland_keymap};
use crate::os::timestamps::Timestamps;
use crate::os::wayland::WaylandWindow;

struct Wayland {
    seat: Option<WlSeat>,
    inhibitors: Option<ZwpIdleInhibitManagerV1>,
    inhibitor: Option<ZwpIdleInhibitorV1>,
    queue: EventQueue<Seat>,
    heard: Seat,
    timestamps: Timestamps,
    window: WaylandWindow,
}

/// The seat's keyboard, and what it has told.
#[derive(Default)]
struct Seat {
    keyboard: Option<WlKeyboard>,
    keymap: Vec<u8>,
    /// Which of the keymap's layouts is in use.
    group: u32,
    layout_has_changed: bool,
    /// The kernel's codes of the keys that were down when focus came, and still are.
    found_down: Vec<u32>,
}

pub fn open(window: &Arc<Window>) -> Option<Box<dyn Services>> {
    let (window, owner) = (WaylandWindow::of(Arc::clone(window))?, window);
    let timestamps = Timestamps::new(Arc::clone(owner), owner);
    let (globals, mut queue) = registry_queue_init(&window.connection).ok()?;
    let seat = globals.bind(&queue.handle(), 5..=5, ()).ok();
    let inhibitors = globals.bind(&queue.handle(), 1..=1, ()).ok();
    let mut heard = Seat::default();
    // The first answer says whether there is a keyboard, and the second brings its keymap.
    for _ in 0..2 {
        queue.roundtrip(&mut heard).ok()?;
    }
    Some(Box::new(Wayland { seat, inhibitors, inhibitor: None, queue, heard, timestamps, window }))
}

impl Wayland {
    /// winit reads the socket, and sorts our events into our queue as it does.
    fn take_events(&mut self) {
        let _ = self.queue.dispatch_pending(&mut self.heard);
    }
}

impl Services for Wayland {
    fn layout(&mut self) -> Vec<(PhysicalKey, Option<Label>)> {
        self.take_events();
        self.heard.layout_has_changed = false;
        wayland_keymap::labels(&self.heard.keymap, self.heard.group).unwrap_or_default()
    }

    fn layout_has_changed(&mut self) -> bool {
        self.heard.layout_has_changed
    }

    fn dispatch(&mut self) {
        self.take_events();
        self.timestamps.end_batch();
    }

    fn made_at(&mut self, event: &WindowEvent, now: RealInstant) -> Option<RealInstant> {
        timing::made_at(&mut self.timestamps, event, now)
    }

    fn take_keys_found_down(&mut self) -> Vec<PhysicalKey> {
        self.heard.found_down.drain(..).map(PhysicalKey::from_scancode).collect()
    }

    fn keep_screen_on(&mut self, on: bool) {
        if let Some(inhibitor) = self.inhibitor.take_if(|_| !on) {
            inhibitor.destroy();
        }
        if let (true, None, Some(inhibitors)) = (on, &self.inhibitor, &self.inhibitors) {
            self.inhibitor =
                Some(inhibitors.create_inhibitor(&self.window.surface, &self.queue.handle(), ()));
        }
    }
}

/// An application's own event loop can outlive this, and the compositor would go on sending.
impl Drop for Wayland {
    fn drop(&mut self) {
        self.keep_screen_on(false);
        self.inhibitors.iter().for_each(ZwpIdleInhibitManagerV1::destroy);
        self.heard.keyboard.iter().for_each(WlKeyboard::release);
        self.seat.iter().for_each(WlSeat::release);
    }
}

impl Dispatch<WlSeat, ()> for Seat {
    fn event(
        heard: &mut Self,
        seat: &WlSeat,
        event: wl_seat::Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event {
            if has.contains(wl_seat::Capability::Keyboard) {
                heard.keyboard.get_or_insert_with(|| seat.get_keyboard(queue, ()));
            } else if let Some(gone) = heard.keyboard.take() {
                gone.release();
            }
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Seat {
    fn event(
        heard: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            wl_keyboard::Event::Keymap { fd, size, .. } => {
                heard.keymap = wayland_keymap::read(fd, size);
                heard.layout_has_changed = true;
            }
            wl_keyboard::Event::Modifiers { group, .. } if group != heard.group => {
                heard.group = group;
                heard.layout_has_changed = true;
            }
            wl_keyboard::Event::Enter { keys, .. } => {
                let codes = keys.as_chunks().0.iter().copied().map(u32::from_ne_bytes);
                heard.found_down = codes.collect();
            }
            wl_keyboard::Event::Key { key, .. } => heard.found_down.retain(|it| *it != key),
            wl_keyboard::Event::Leave { .. } => heard.found_down.clear(),
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Seat {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

delegate_noop!(Seat: ZwpIdleInhibitManagerV1);
delegate_noop!(Seat: ZwpIdleInhibitorV1);
