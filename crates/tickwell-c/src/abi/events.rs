//! Takes the events of the program's window.

use std::ffi::c_int;

use tickwell::{Button, Clock, Event, Position, Rate, Scroll, SystemClock, Vec2, Viewport};

use super::input::{pad, source};
use super::{seconds, tw_loop, with};
use crate::buttons::{Source, code_of_glfw_key};
use crate::engine::Arrival;
use crate::error::{Error, Result};

const TW_EVENT_PRESS: i32 = 1;
const TW_EVENT_RELEASE: i32 = 2;
const TW_EVENT_REPEAT: i32 = 3;
const TW_EVENT_AXIS: i32 = 4;
const TW_EVENT_PAD_CONNECTED: i32 = 5;
const TW_EVENT_PAD_DISCONNECTED: i32 = 6;
const TW_EVENT_POINTER: i32 = 7;
const TW_EVENT_POINTER_LEFT: i32 = 8;
const TW_EVENT_MOTION: i32 = 9;
const TW_EVENT_WHEEL: i32 = 10;
const TW_EVENT_TEXT: i32 = 11;
const TW_EVENT_TYPING: i32 = 12;
const TW_EVENT_FOCUS: i32 = 13;
const TW_EVENT_VISIBLE: i32 = 14;
const TW_EVENT_RESIZE: i32 = 15;
const TW_EVENT_DISPLAY: i32 = 16;
const TW_EVENT_CLOSE: i32 = 17;

const MAX_PIXELS: f32 = 32768.0;

#[repr(C)]
pub struct tw_event {
    r#type: i32,
    code: i32,
    x: f32,
    y: f32,
    pixel_x: f32,
    pixel_y: f32,
    age: f64,
}

impl tw_event {
    fn arrival(&self) -> Result<Arrival> {
        let Self { code, x, .. } = *self;
        let (amount, pixels) = (Vec2::new(x, self.y), Vec2::new(self.pixel_x, self.pixel_y));
        let button = || source(code)?.button().ok_or(Error::NoSuchButton(code));
        let event = match self.r#type {
            TW_EVENT_PRESS => Event::Pressed(button()?),
            TW_EVENT_RELEASE => Event::Released(button()?),
            TW_EVENT_REPEAT => match button()? {
                Button::Key(key) => Event::Repeated(key),
                _ => return Err(Error::NoSuchButton(code)),
            },
            TW_EVENT_AXIS => match source(code)? {
                Source::Axis(pad, axis) => Event::PadMoved(pad, axis, x),
                _ => return Err(Error::NoSuchButton(code)),
            },
            TW_EVENT_PAD_CONNECTED => Event::PadConnected(pad(code)?),
            TW_EVENT_PAD_DISCONNECTED => Event::PadDisconnected(pad(code)?),
            TW_EVENT_POINTER => Event::MouseMoved(Position { window: pixels, canvas: amount }),
            TW_EVENT_POINTER_LEFT => Event::MouseExited,
            TW_EVENT_MOTION => Event::MouseMotion(amount),
            TW_EVENT_WHEEL => Event::Wheel(Scroll::Notches(amount)),
            TW_EVENT_TEXT => Event::Text(char::from_u32(code as u32).ok_or(Error::Range {
                name: "code",
                given: code.into(),
                expected: "a Unicode code point",
            })?),
            TW_EVENT_FOCUS => Event::Focused(code != 0),
            TW_EVENT_VISIBLE => Event::Visible(code != 0),
            TW_EVENT_RESIZE => {
                let [width, height] =
                    [pixels.x, pixels.y].map(|it| it.clamp(0.0, MAX_PIXELS) as u32);
                let scale = if x > 0.0 { x.clamp(0.25, 16.0) } else { 1.0 };
                Event::Resized(Viewport { width, height, scale })
            }
            TW_EVENT_DISPLAY => {
                return Ok(Arrival::Display(
                    Rate::new((f64::from(x) * 1e3).round() as u32, 1000).ok(),
                ));
            }
            TW_EVENT_CLOSE => Event::CloseRequested,
            other => return Err(Error::NoSuchEvent(other)),
        };
        Ok(Arrival::Event(SystemClock::new().now() - seconds("age", self.age)?, event))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_send(handle: *mut tw_loop, event: *const tw_event) -> bool {
    let sent = with("tw_send", handle, |session| {
        // SAFETY: it is NULL or valid.
        let event = unsafe { event.as_ref() }.ok_or(Error::Null("event"))?;
        match event.r#type {
            TW_EVENT_TYPING => session.set_typing_in_host(event.code != 0),
            _ => session.send(event.arrival()?),
        }
        Ok(())
    });
    sent.is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_key_from_glfw(key: c_int) -> i32 {
    code_of_glfw_key(key).unwrap_or_default()
}
