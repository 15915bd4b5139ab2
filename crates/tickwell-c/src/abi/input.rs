//! Reading the input of a tick or a frame.

use std::ffi::{c_char, c_int};

use tickwell::Pad;

use super::{tw_loop, with};
use crate::buttons::{PADS, Source};
use crate::error::{Error, Result, c_string};
use crate::session::Stage;
use crate::view::Reading;

#[derive(Default)]
#[repr(C)]
pub struct tw_mouse {
    x: f32,
    y: f32,
    dx: f32,
    dy: f32,
    wheel_x: f32,
    wheel_y: f32,
}

pub fn source(code: i32) -> Result<Source> {
    Source::of_code(code).ok_or(Error::NoSuchButton(code))
}

pub fn pad(number: c_int) -> Result<Pad> {
    let pad = u8::try_from(number).ok().filter(|it| *it < PADS).map(Pad);
    pad.ok_or(Error::Range { name: "pad", given: number.into(), expected: "from 0 to 7" })
}

fn read(name: &str, handle: *mut tw_loop, code: i32) -> Reading {
    let reading = with(name, handle, |session| match source(code)? {
        Source::Action(action) if session.action_names.borrow().iter().all(|it| it.0 != action) => {
            Err(Error::UnboundAction(action))
        }
        source => Ok(session.view().input.reading(source)),
    });
    reading.unwrap_or_default()
}

pub fn count(count: impl TryInto<c_int>) -> c_int {
    count.try_into().unwrap_or(c_int::MAX)
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_down(handle: *mut tw_loop, button: i32) -> bool {
    read("tw_down", handle, button).is_down
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_pressed(handle: *mut tw_loop, button: i32) -> c_int {
    count(read("tw_pressed", handle, button).presses)
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_released(handle: *mut tw_loop, button: i32) -> c_int {
    count(read("tw_released", handle, button).releases)
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_repeated(handle: *mut tw_loop, key: i32) -> c_int {
    count(read("tw_repeated", handle, key).repeats)
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_value(handle: *mut tw_loop, button: i32) -> f32 {
    read("tw_value", handle, button).value
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_next_press(handle: *mut tw_loop) -> i32 {
    let press = with("tw_next_press", handle, |session| {
        let presses = &mut session.link.turn.borrow_mut().view.input.presses;
        Ok(std::iter::from_fn(|| presses.pop_front()).find_map(Source::code))
    });
    press.flatten().unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_get_mouse(handle: *mut tw_loop) -> tw_mouse {
    let mouse = with("tw_get_mouse", handle, |session| {
        let input = &session.view().input;
        let (place, motion, wheel) = (input.pointer, input.motion, input.wheel);
        Ok(tw_mouse {
            x: place.x,
            y: place.y,
            dx: motion.x,
            dy: motion.y,
            wheel_x: wheel.x,
            wheel_y: wheel.y,
        })
    });
    mouse.unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_has_pad(handle: *mut tw_loop, number: c_int) -> bool {
    with("tw_has_pad", handle, |session| Ok(session.view().input.pads.contains(&pad(number)?)))
        .unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_next_char(handle: *mut tw_loop) -> u32 {
    let character = with("tw_next_char", handle, |session| {
        let mut turn = session.link.turn.borrow_mut();
        match session.stage.get() {
            Stage::Tick => turn.wants_text = true,
            _ => session.reads_text_outside.set(true),
        }
        Ok(turn.view.input.text.pop_front())
    });
    character.flatten().unwrap_or_default().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_button_name(handle: *mut tw_loop, button: i32) -> *const c_char {
    let name = with("tw_button_name", handle, |session| {
        let button = source(button)?.button().ok_or(Error::NoSuchButton(button))?;
        session.button_name.replace(c_string(&button.to_string()));
        Ok(session.button_name.borrow().as_ptr())
    });
    name.unwrap_or(c"".as_ptr())
}
