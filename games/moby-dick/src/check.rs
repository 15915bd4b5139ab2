//! `--check`: whether the game is deterministic on the input of a recording, or of a script.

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
