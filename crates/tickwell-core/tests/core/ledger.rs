//! A game that can be cloned and saved, and that hashes all that it observes. It has timers, messages,
//! pauses, hit-stop and typing.
//!
//! A stored sample was recorded with this very game, so what it does must never change.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::rig::*;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub hash: u64,
    pub ticks: u64,
    pub typed: String,
    /// From this tick on, it differs from other ledgers.
    #[serde(skip)]
    pub strays_at: Option<u64>,
    #[serde(skip)]
    pub outside: Rc<RefCell<Outside>>,
}

/// What all clones of a ledger have done.
#[derive(Default)]
pub struct Outside {
    pub ticks_run: u64,
    /// The tick of each effect that was delivered, and each tick that counted.
    pub heard: Vec<u64>,
    pub counted: Vec<u64>,
}

impl Ledger {
    pub fn straying_at(tick: u64) -> Self {
        Self { strays_at: Some(tick), ..Self::default() }
    }

    fn see(&mut self, what: impl Serialize) {
        self.hash = checksum(&(self.hash, what)).unwrap();
    }

    fn start_timer(cx: &mut Context<Self>) {
        let schedule = Schedule::every(ms(230)).unwrap().named("toll");
        cx.schedule(schedule, |game, tick, due| {
            game.see(due.at);
            tick.post(&Note(1)).unwrap();
        });
    }
}

impl Game for Ledger {
    const STATE: State<Self> = State::<Self>::whole().history(ms(500)).upgrade(|ledger, old| {
        *ledger = postcard::from_bytes(old.bytes())?;
        Ok(())
    });

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        Self::start_timer(cx);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        if *event == Event::press(Key::KeyP) {
            if cx.is_paused() { cx.resume() } else { cx.pause() }
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let input = tick.input();
        self.ticks += 1;
        self.outside.borrow_mut().ticks_run += 1;
        if tick.counts() {
            self.outside.borrow_mut().counted.push(self.ticks);
        }
        tick.emit(self.ticks);
        self.typed.push_str(input.text());
        for timed in input.events() {
            self.see((&timed.event, timed.at));
        }
        self.see((tick.now(), input.all_held(), input.held_for(Key::KeyA), input.pointer()));
        self.see((tick.random().next_u32(), tick.receive::<Note>(), tick.number()));
        if self.strays_at.is_some_and(|tick| self.ticks >= tick) {
            self.see("astray");
        }
        if input.pressed(Key::KeyH) {
            tick.hit_stop(3);
        }
        if input.pressed(Key::Enter) {
            tick.set_text_entry(!input.is_typing());
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.see((frame.number(), frame.delta(), frame.real_now(), frame.input().all_held()));
        while let Some(tick) = frame.take_effect() {
            self.outside.borrow_mut().heard.push(tick);
        }
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.hash)
    }

    fn name(&self) -> &str {
        "Ledger"
    }
}

/// A loop on a manual clock.
pub struct Table<G> {
    pub game: Loop<G>,
    pub clock: ManualClock,
}

impl<G: Game> Table<G> {
    pub fn start(game: G, settings: Settings, door: Door) -> Self {
        let clock = ManualClock::new();
        Self { game: Loop::start_with(game, clock.clone(), settings, door).unwrap(), clock }
    }

    /// A replay as a window has it, paused before its first tick.
    pub fn watching(game: G, recording: &[u8], door: Door) -> Self {
        let door = door.replay(Replay::from_bytes(Vec::from(recording)).unwrap()).seekable();
        let mut table = Self::start(game, Settings::new(), door);
        table.game.event(Event::Resized(Viewport { width: 1001, height: 600, scale: 1.0 }));
        table.game.command(Command::SetSpeed(Speed::NORMAL));
        table.order(Command::Pause);
        table
    }

    pub fn run_for(&mut self, span: std::time::Duration) {
        let end = self.clock.now() + span;
        while let Wake::At(deadline) = self.game.next_frame()
            && deadline <= end
        {
            self.clock.set(deadline.max(self.clock.now()));
            self.game.frame(|_, _| {});
        }
        self.clock.set(end);
    }

    pub fn order(&mut self, command: Command) {
        self.game.command(command);
        self.run_for(ms(0));
    }

    pub fn tap(&mut self, button: impl Into<Button> + Copy) {
        self.game.event(Event::press(button));
        self.game.event(Event::release(button));
        self.run_for(ms(0));
    }

    pub fn playback(&self) -> Playback {
        self.game.playback().unwrap()
    }

    /// Presses keys, points, sends messages and stalls, `moves` times. It ends unpaused.
    pub fn play_at_random(&mut self, dice: &mut Random, moves: u32) {
        for _ in 0..moves {
            self.run_for(ms(dice.range(1..120) as u64));
            let key = *dice.pick(&[Key::KeyA, Key::KeyB, Key::KeyH]).unwrap();
            match dice.range(0..20) {
                0 => self.clock.advance(ms(dice.range(30..400) as u64)),
                1 => {
                    self.tap(Key::KeyP);
                    self.run_for(ms(100));
                    self.tap(Key::KeyP);
                }
                2 => self.game.event(crate::player::to(dice.between(0.0, 99.0), 9.0)),
                3 => {
                    let note = Envelope::new(&Note(dice.next_u32())).unwrap();
                    self.game.message_at(self.clock.now(), note).unwrap();
                }
                4..=10 => self.game.event(Event::press(key)),
                _ => self.game.event(Event::release(key)),
            }
        }
        self.run_for(ms(100));
    }
}

/// A recording of what `play` does to a ledger, at so many frames a second.
pub fn ledger_recording(frames: u32, play: impl FnOnce(&mut Table<Ledger>)) -> Vec<u8> {
    let journal = Journal::new();
    let door = Door::new().record(journal.clone());
    let mut table = Table::start(Ledger::default(), at_fps(frames), door);
    play(&mut table);
    table.game.finish();
    journal.to_bytes()
}

/// Twenty seconds, with no input.
pub fn quiet_recording() -> Vec<u8> {
    ledger_recording(60, |table| table.run_for(ms(20_001)))
}
