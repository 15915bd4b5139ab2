//! The machine in the loop: one of its frames in each tick.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::iter::repeat_n;
use std::time::Duration;

use tickwell::prelude::*;
use tickwell::{AudioQueue, History, Snapshot, WindowId};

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

pub fn settings() -> Result<Settings, Failure> {
    Ok(Settings::new().tick_rate("60.0988".parse()?))
}

/// It is `Clone` for run-ahead.
#[derive(Clone)]
pub struct Emulator {
    pub machine: Chip8,
    history: History<Chip8>,
    save_state: Option<Snapshot<Chip8>>,
    sound: AudioQueue,
    /// How far the beep is through its wave. It depends on the sound card, so it is not the machine's.
    phase: f64,
    run_ahead: u32,
    opens_debugger: bool,
}

impl Emulator {
    pub fn new(machine: Chip8, sound: AudioQueue, run_ahead: u32, opens_debugger: bool) -> Self {
        let history = History::new(Duration::from_secs(30));
        Self { machine, history, save_state: None, sound, phase: 0.0, run_ahead, opens_debugger }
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
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_run_ahead(self.run_ahead);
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
            Key::F2 => match cx.snapshot(&self.machine) {
                Ok(state) => self.save_state = Some(state),
                Err(error) => cx.fail(error),
            },
            Key::F4 => match self.save_state.as_ref().map(|state| cx.restore(state)) {
                Some(Ok(machine)) => self.machine = machine,
                Some(Err(error)) => cx.fail(error),
                None => {}
            },
            Key::F12 => cx.set_window_open(DEBUGGER, !cx.is_window_open(DEBUGGER)),
            Key::Escape => cx.exit(),
            _ => return false,
        }
        true
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_speed(if input.held(Key::Tab) { Speed::percent(400) } else { Speed::NORMAL });
        match input.held(Key::Backspace) {
            true => self.history.rewind(&mut self.machine, cx)?,
            false => self.history.record(&self.machine, cx)?,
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

    fn checksum(&self) -> Option<u64> {
        Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.machine))
    }
}

#[cfg(test)]
mod tests;
