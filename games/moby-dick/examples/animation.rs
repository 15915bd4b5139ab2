//! Turns a recording of Moby Dick into an animated GIF: `animation RECORDING GIF`.

use std::fs::File;
use std::time::Duration;

use moby_dick::MobyDick;
use moby_dick::draw::{HEIGHT, WIDTH};
use tickwell::host::{Door, Loop, Wake, open_replay};
use tickwell::{Canvas, Command, Draw, Failure, ManualClock, Speed};

const SIZE: [u16; 2] = [720, 480];
/// How long each frame is shown, in hundredths of a second, which is a GIF's unit.
const DELAY: u16 = 6;
const LAST_DELAY: u16 = 200;

fn main() -> Result<(), Failure> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [recording, animation] = &arguments[..] else {
        return Err("give a recording, and the GIF file to write".into());
    };
    let clock = ManualClock::new();
    let door = Door::new().replay(open_replay(recording)?);
    let mut replay =
        Loop::start_with(MobyDick::for_player(), clock.clone(), MobyDick::settings(), door)?;
    replay.command(Command::SetSpeed(Speed::NORMAL));

    let [width, height] = SIZE;
    let mut canvas = Canvas::new(width.into(), height.into());
    canvas.set_logical_size(Some([WIDTH, HEIGHT]));
    let mut gif = gif::Encoder::new(File::create(animation)?, width, height, &[])?;
    gif.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = vec![None; canvas.pixels().len()];
    while replay.next_frame() != Wake::Never {
        replay.frame(|game, frame| game.draw(&mut canvas, frame));
        let mut rgba: Vec<u8> = canvas.pixels().iter().zip(&mut shown).flat_map(change).collect();
        let picture = gif::Frame::from_rgba_speed(width, height, &mut rgba, 10);
        let delay = if replay.next_frame() == Wake::Never { LAST_DELAY } else { DELAY };
        gif.write_frame(&gif::Frame { delay, ..picture })?;
        clock.advance(Duration::from_millis(10) * DELAY.into());
    }
    replay.finish().failure.map_or(Ok(()), Err)
}

/// A pixel as RGBA. One that has not changed is left transparent, which compresses to almost
/// nothing.
fn change((&pixel, shown): (&u32, &mut Option<u32>)) -> [u8; 4] {
    let [_, red, green, blue] = pixel.to_be_bytes();
    if shown.replace(pixel) == Some(pixel) { [0; 4] } else { [red, green, blue, 255] }
}
