//! Hears of keys and clicks from a Wayland compositor, with a keyboard and a pointer of our own.

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use tickwell_core::RealInstant;
use wayland_client::backend::Backend;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_pointer::{self, WlPointer};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, WlSeat};
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle, WEnum};

use super::stamps::Stamps;
use super::{ButtonChange, Listener};

struct Wayland<D> {
    seat: WlSeat,
    queue: EventQueue<Seat>,
    heard: Seat,
    /// Keeps the connection open. Being last, it is dropped last.
    _display: D,
}

#[derive(Default)]
struct Seat {
    keyboard: Option<WlKeyboard>,
    pointer: Option<WlPointer>,
    stamps: Stamps,
}

pub fn open(display: impl HasDisplayHandle + Send + Sync + 'static) -> Option<Box<dyn Listener>> {
    let RawDisplayHandle::Wayland(handle) = display.display_handle().ok()?.as_raw() else {
        return None;
    };
    // SAFETY: this is a live `wl_display`. It lasts as long as `display`, which is kept.
    let backend = unsafe { Backend::from_foreign_display(handle.display.as_ptr().cast()) };
    let (globals, mut queue) = registry_queue_init(&Connection::from_backend(backend)).ok()?;
    let seat = globals.bind(&queue.handle(), 5..=5, ()).ok()?;
    let mut heard = Seat::default();
    queue.roundtrip(&mut heard).ok()?;
    Some(Box::new(Wayland { seat, queue, heard, _display: display }))
}

/// The window's owner reads the socket, and sorts our events into our queue as it does.
impl<D: Send + Sync> Listener for Wayland<D> {
    fn made_at(&mut self, change: ButtonChange, now: RealInstant) -> Option<RealInstant> {
        self.queue.dispatch_pending(&mut self.heard).ok()?;
        self.heard.stamps.take(change, now)
    }

    fn end_batch(&mut self) {
        let _ = self.queue.dispatch_pending(&mut self.heard);
        self.heard.stamps.end_batch();
    }
}

/// The connection can outlive this, and the compositor would go on sending.
impl<D> Drop for Wayland<D> {
    fn drop(&mut self) {
        self.heard.keyboard.iter().for_each(WlKeyboard::release);
        self.heard.pointer.iter().for_each(WlPointer::release);
        self.seat.release();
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
            if has.contains(wl_seat::Capability::Pointer) {
                heard.pointer.get_or_insert_with(|| seat.get_pointer(queue, ()));
            } else if let Some(gone) = heard.pointer.take() {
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
        if let wl_keyboard::Event::Key { key: code, state, time, .. } = event {
            let is_down = state == WEnum::Value(wl_keyboard::KeyState::Pressed);
            heard.stamps.hear(ButtonChange::Key { code, is_down }, time);
        }
    }
}

impl Dispatch<WlPointer, ()> for Seat {
    fn event(
        heard: &mut Self,
        _: &WlPointer,
        event: wl_pointer::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_pointer::Event::Button { state, time, .. } = event {
            let is_down = state == WEnum::Value(wl_pointer::ButtonState::Pressed);
            heard.stamps.hear(ButtonChange::Mouse { is_down }, time);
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
