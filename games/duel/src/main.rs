//! Opens the duel in a window, on the couch or online.

use clap::Parser;
use duel::{Duel, HEIGHT, WIDTH};
use tickwell::prelude::*;
use tickwell::{CrashRecording, LoopOptions};
use tickwell_online::OnlineOptions;

/// A duel with discs that bounce, for two players on one keyboard or on two machines.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Let the computer play for this machine's players
    #[arg(long)]
    autopilot: bool,
    /// Play against the computer
    #[arg(long, conflicts_with_all = ["online", "autopilot"])]
    solo: bool,
    #[command(flatten)]
    online: OnlineOptions,
    #[command(flatten)]
    options: LoopOptions,
}

fn main() -> tickwell::Result<()> {
    let Some(Arguments { autopilot, solo, online, options }) = arguments() else { return Ok(()) };
    let window = Window::new("Duel")
        .canvas_size(WIDTH, HEIGHT)
        .crash_recording(CrashRecording::in_folder("crashes"))
        .options(&options);
    let Some(online) = online.to_online() else {
        return window.run(Duel::with_computer([autopilot, autopilot || solo]));
    };
    let game = online.play(Duel::default, |duel| &mut duel.bout.players);
    window.run(if autopilot { game.autopilot(Duel::autopilot) } else { game })
}

#[cfg(not(target_family = "wasm"))]
fn arguments() -> Option<Arguments> {
    Some(Arguments::parse())
}

/// A page takes its options from its address, as in `?room=ws://127.0.0.1:3536/ours&autopilot`. It shows
/// what is wrong with them in place of the game.
#[cfg(target_family = "wasm")]
fn arguments() -> Option<Arguments> {
    let window = web_sys::window()?;
    let query = web_sys::UrlSearchParams::new_with_str(&window.location().search().ok()?).ok()?;
    let options = query.entries().into_iter().flatten().filter_map(|entry| {
        let [name, value] = [0, 1].map(|part| js_sys::Array::from(&entry).get(part).as_string());
        let (name, value) = name.zip(value)?;
        Some(if value.is_empty() { format!("--{name}") } else { format!("--{name}={value}") })
    });
    let body = window.document()?.body()?;
    let show = |error: &clap::Error| {
        body.set_inner_text(&error.to_string());
        let _ =
            body.set_attribute("style", "color: white; background: black; font-family: monospace");
    };
    Arguments::try_parse_from(["duel".into()].into_iter().chain(options)).inspect_err(show).ok()
}
