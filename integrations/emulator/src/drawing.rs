//! The two windows: the machine's screen, and its registers.

use tickwell::prelude::*;

use crate::chip8::{Chip8, WIDTH};
use crate::emulator::{DEBUGGER, Emulator};

const TEXT: TextStyle = TextStyle::new(16.0, Color::hex(0x9a_a5_b8));
const HELP: &str = "Q, E: move    Tab: fast-forward    Backspace: rewind
P: pause    N: next frame    F2, F4: save, load    F12: debugger";

impl Draw<Canvas> for Emulator {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        if frame.window() == DEBUGGER {
            return canvas.text(&describe(&self.machine, frame.ticks()), 12.0, 12.0, TEXT);
        }
        let (width, height) = (canvas.width(), canvas.height() - 56.0);
        canvas
            .with_clip(0.0, 0.0, width, height, |it| it.frame_buffer(&self.machine.screen, WIDTH));
        canvas.text(HELP, width / 2.0, height + 8.0, TEXT.align(Align::Center));
    }
}

fn describe(machine: &Chip8, frame: u64) -> String {
    let Chip8 { v, i, pc, delay, sound, .. } = machine;
    let mut text = format!("frame {frame}\nI {i:03X}   delay {delay:02X}   sound {sound:02X}\n\n");
    for (index, value) in v.iter().enumerate() {
        text += &format!("V{index:X} {value:02X}{}", if index % 4 == 3 { "\n" } else { "   " });
    }
    for at in (*pc..).step_by(2).take(8) {
        text +=
            &format!("\n{} {at:03X}  {:04X}", if at == *pc { '>' } else { ' ' }, machine.word(at));
    }
    text
}
