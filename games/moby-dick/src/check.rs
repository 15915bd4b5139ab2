//! `--check` and `--explore`: whether the game is deterministic, and whether it can be made to fail.

use std::path::Path;
use std::time::Duration;

use moby_dick::MobyDick;
use tickwell::host::open_replay;
use tickwell::{Failure, Harness, Key, Random, check_determinism};

const ARROWS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
/// About five minutes of play, which is at least four voyages.
const PRESSES: u32 = 1000;

pub fn run(file: Option<&Path>, seed: u64) -> Result<(), Failure> {
    let recording = match file {
        Some(path) => {
            // This rejects a missing file or one that is not a recording, with its name in the
            // error, before the whole file is read.
            open_replay(path)?;
            std::fs::read(path)?
        }
        None => steer_at_random(seed),
    };
    let ticks = check_determinism(MobyDick::for_player, &recording)?;
    crate::print_line(format_args!(
        "Deterministic: {ticks} ticks are the same in a second run, and at other frame rates."
    ));
    Ok(())
}

#[cfg(not(target_family = "wasm"))]
pub fn explore(limit: Duration, seed: u64) -> Result<(), Failure> {
    let [playing, drawing] = MobyDick::explore(limit, seed)?;
    crate::print_line(format_args!("No failure found.\nPlayed {playing}.\nDrew {drawing}."));
    Ok(())
}

#[cfg(target_family = "wasm")]
pub fn explore(_: Duration, _: u64) -> Result<(), Failure> {
    Err("a browser cannot search for failures".into())
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let span = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    span.filter(|span| !span.is_zero()).ok_or("give a number of seconds above 0, such as 60")
}

fn steer_at_random(seed: u64) -> Vec<u8> {
    let mut play = Harness::with_settings(MobyDick::for_player(), MobyDick::settings().seed(seed));
    let mut random = Random::new(seed);
    play.advance(Duration::from_millis(510));
    play.tap(Key::Space);
    for _ in 0..PRESSES {
        let key = ARROWS[random.range(0..4) as usize];
        play.advance(Duration::from_micros(random.range(1..200_000) as u64));
        play.press(key);
        play.advance(Duration::from_micros(random.range(1..400_000) as u64));
        play.release(key);
    }
    play.finish().1
}
