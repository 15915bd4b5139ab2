//! The machine in the loop: one of its frames in each tick.

use std::hash::{BuildHasher, BuildHasherDefault};
use std::iter::repeat_n;
use std::time::Duration;

use siphasher::sip::SipHasher13;
use tickwell::prelude::*;
use tickwell::{AudioQueue, WindowId};

use crate::chip8::Chip8;

pub const DEBUGGER: WindowId = WindowId(1);
/// The keys for 0 to F, which lie in a square as the machine's own do.
const KEYPAD: [Key; 16] = {
    use Key::*;
    [
        KeyX, Digit1, Digit2, Digit3, KeyQ, KeyW, KeyE, KeyA, KeyS, KeyD, KeyZ, KeyC, Digit4, KeyR,
        KeyF, KeyV,
    ]
};
const BEEP_HZ: f64 = 440.0;
const SAVE_STATE: &str = "save state";

pub fn settings(run_ahead: u32) -> Result<Settings, Failure> {
    Ok(Settings::new().tick_rate("60.0988".parse()?).run_ahead(run_ahead))
}

/// Only the machine is its state. The rest stays as it is at a rewind or a load.
pub struct Emulator {
    pub machine: Chip8,
    sound: AudioQueue,
    /// How far the beep is through its wave. It depends on the sound card, so it is not the machine's.
    phase: f64,
    opens_debugger: bool,
}

impl Emulator {
    pub fn new(machine: Chip8, sound: AudioQueue, opens_debugger: bool) -> Self {
        Self { machine, sound, phase: 0.0, opens_debugger }
    }

    fn save(&self) -> Vec<u8> {
        self.machine.dump()
    }

    fn load(&mut self, bytes: Vec<u8>) -> Result<(), Failure> {
        self.machine = Chip8::from_dump(&bytes).ok_or("it is not the state of a CHIP-8")?;
        Ok(())
    }

    /// The queue says how many samples it needs, and a tick's waves are spread over those.
    fn play_sound(&mut self, span: Duration) {
        let count = self.sound.samples_for(span);
        let step = BEEP_HZ * span.as_secs_f64() / count as f64;
        let volume = if self.machine.sound > 0 { 0.1 } else { 0.0 };
        self.sound.push((0..count).flat_map(|_| {
            self.phase = (self.phase + step).fract();
            repeat_n(if self.phase < 0.5 { volume } else { -volume }, self.sound.channels())
        }));
    }
}

impl Game for Emulator {
    /// A recording in which a rewind has reached the end of the history depends on its length.
    const STATE: State<Self> =
        State::pair(&(Self::save, Self::load)).history(Duration::from_secs(30));

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let opens_debugger = cx.recorded(|| self.opens_debugger)?;
        cx.set_window_open(DEBUGGER, opens_debugger);
        Ok(())
    }

    /// These keys must work while no ticks run.
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        let Event::Pressed(Button::Key(key)) = *event else { return false };
        match key {
            Key::KeyP if cx.is_paused() => cx.resume(),
            Key::KeyP => cx.pause(),
            Key::KeyN => {
                cx.pause();
                cx.step_ticks(1);
            }
            Key::F2 => _ = cx.snapshot(SAVE_STATE),
            Key::F4 => _ = cx.restore(SAVE_STATE),
            Key::F12 => cx.set_window_open(DEBUGGER, !cx.is_window_open(DEBUGGER)),
            Key::Escape => cx.exit(),
            _ => return false,
        }
        true
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_speed(if input.held(Key::Tab) { Speed::percent(400) } else { Speed::NORMAL });
        if input.held(Key::Backspace) {
            cx.rewind();
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let keys = KEYPAD.map(|key| tick.input().active(key));
        self.machine.run_frame(keys, || tick.random().next_u32() as u8);
        if tick.counts() {
            self.play_sound(tick.delta());
        }
    }

    /// It does not use `DefaultHasher`, whose algorithm may change with Rust.
    fn checksum(&self) -> Option<u64> {
        Some(BuildHasherDefault::<SipHasher13>::default().hash_one(&self.machine))
    }
}

#[cfg(test)]
mod tests;
