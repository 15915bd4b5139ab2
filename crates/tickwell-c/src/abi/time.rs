//! Time, the pause, the speed, and the state of the run.

use tickwell::Speed;

use super::{ask, check_size, tw_loop, with};
use crate::error::Error;
use crate::request::Request;
use crate::session::Stage;

#[repr(C)]
pub struct tw_status {
    size: usize,
    tick: u64,
    frames: u64,
    late_frames: u64,
    seed: u64,
    speed: f64,
    dropped: f64,
    in_tick: bool,
    replaying: bool,
    headless: bool,
    failed: bool,
    wants_text: bool,
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_dt(handle: *mut tw_loop) -> f64 {
    with("tw_dt", handle, |session| Ok(session.view().tick_length.as_secs_f64()))
        .unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_time(handle: *mut tw_loop) -> f64 {
    with("tw_time", handle, |session| Ok(session.view().time.as_secs_f64())).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_blend(handle: *mut tw_loop) -> f32 {
    with("tw_blend", handle, |session| Ok(session.view().blend)).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_set_paused(handle: *mut tw_loop, paused: bool) -> bool {
    ask("tw_set_paused", handle, || Ok(Request::SetPaused(paused)))
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_paused(handle: *mut tw_loop) -> bool {
    with("tw_paused", handle, |session| Ok(session.view().is_paused)).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_set_speed(handle: *mut tw_loop, speed: f64) -> bool {
    ask("tw_set_speed", handle, || match Speed::new(speed) {
        Ok(_) => Ok(Request::SetSpeed(speed)),
        Err(_) => Err(Error::Range { name: "speed", given: speed, expected: "from 0 to 1000000" }),
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_get_status(handle: *mut tw_loop, status: *mut tw_status) -> bool {
    let filled = with("tw_get_status", handle, |session| {
        // SAFETY: the struct begins with its size.
        unsafe { check_size("status", status) }?;
        let (view, progress) = (session.view(), session.link.progress.get());
        let arguments = &session.options.arguments;
        let value = tw_status {
            size: size_of::<tw_status>(),
            tick: view.tick,
            frames: progress.frames,
            late_frames: progress.late_frames,
            seed: session.options.seed,
            speed: view.speed,
            dropped: progress.dropped.as_secs_f64(),
            in_tick: session.stage.get() == Stage::Tick,
            replaying: progress.is_replaying
                || (progress.frames == 0 && arguments.options.replay.is_some()),
            headless: arguments.options.headless || arguments.search.is_some(),
            failed: session.has_failed.get(),
            wants_text: progress.wants_text,
        };
        // SAFETY: it is not NULL, and has our size.
        unsafe { status.write(value) };
        Ok(())
    });
    filled.is_some()
}
