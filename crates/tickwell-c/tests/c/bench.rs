//! Measurements, which `cargo xtask c --bench` prints.

use std::fs;

use desktop::Desktop;

use crate::rig::{Home, source, succeed};

#[test]
#[ignore = "run by `cargo xtask c --bench`"]
fn pacing_beside_sdl() {
    let (home, desktop) = (Home::linux(), Desktop::start());
    let program =
        home.build("pacing", &source("tests/programs/pacing.c"), "tickwell-static sdl3", "-O2");
    for rate in ["60", "240"] {
        // There is no GPU here, and drawing through OpenGL would hide the cost of waiting.
        let software = [("SDL_RENDER_DRIVER", "software"), ("SDL_FRAMEBUFFER_ACCELERATION", "0")];
        print!("\n{}", succeed(desktop.command(&program).envs(software).arg(rate)));
    }
}

#[test]
#[ignore = "run by `cargo xtask c --bench`"]
fn size_of_stripped_programs() {
    let home = Home::linux();
    for (file, packages) in [
        ("examples/square.c", "tickwell sdl3"),
        ("examples/square.c", "tickwell-static sdl3"),
        ("tests/programs/scripted.c", "tickwell-static"),
    ] {
        let program = home.build("sized", &source(file), packages, "-O2 -s");
        print!("\n{file} with {packages}: {} bytes", fs::metadata(program).unwrap().len());
    }
}
