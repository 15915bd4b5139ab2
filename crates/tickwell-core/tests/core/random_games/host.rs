//! A host with a random player, on a machine that stalls, whose threads are imitated.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use tickwell_core::*;

use super::game::RandomGame;
use crate::player::*;
use crate::rig::*;

struct Thread {
    work: Work,
    is_paused: bool,
    share: f32,
    result: Option<Result<Output, WorkerError>>,
}

impl Thread {
    fn run_slice(&mut self) {
        if self.result.is_none() {
            match (self.work)() {
                Progress::More(share) => self.share = share,
                Progress::Done(output) => self.result = Some(Ok(output)),
            }
        }
    }
}

struct Handle(Rc<RefCell<Thread>>);

impl Worker for Handle {
    fn progress(&self) -> Progress<()> {
        let thread = self.0.borrow();
        if thread.result.is_some() { Progress::Done(()) } else { Progress::More(thread.share) }
    }

    fn set_paused(&mut self, paused: bool) {
        self.0.borrow_mut().is_paused = paused;
    }

    fn join(self: Box<Self>) -> Result<Output, WorkerError> {
        let mut thread = self.0.borrow_mut();
        loop {
            thread.run_slice();
            if let Some(result) = thread.result.take() {
                return result;
            }
        }
    }
}

/// Two threads, which make progress only when the host says so.
#[derive(Clone, Default)]
struct TwoThreads(Rc<RefCell<Vec<Weak<RefCell<Thread>>>>>);

impl Threads for TwoThreads {
    fn start(&mut self, work: Work) -> Result<Box<dyn Worker>, Work> {
        let mut threads = self.0.borrow_mut();
        threads.retain(|thread| thread.strong_count() > 0);
        if threads.len() == 2 {
            return Err(work);
        }
        let thread = Thread { work, is_paused: false, share: 0.0, result: None };
        let thread = Rc::new(RefCell::new(thread));
        threads.push(Rc::downgrade(&thread));
        Ok(Box::new(Handle(thread)))
    }
}

pub struct RandomHost {
    pub game: Loop<RandomGame>,
    pub clock: ManualClock,
    pub journal: Journal,
    pub dice: Random,
    /// If this is set, the phases of each frame are called one by one, and it counts the ticks.
    pub phased_ticks: Option<u64>,
    threads: TwoThreads,
}

impl RandomHost {
    /// Starts a game with random settings. The run is recorded, also if `door` replays one.
    pub fn start(seed: u64, door: Door) -> Self {
        let mut dice = Random::new(seed);
        let policies = [Inactive::Run, Inactive::Throttle, Inactive::Pause];
        let settings = [at_fps(60), at_fps(24), at_fps(144), uncapped(), on_demand()];
        let settings = (dice.pick(&settings).unwrap().clone().seed(seed))
            .delivery(*dice.pick(&[Delivery::ByTimestamp, Delivery::NextTick]).unwrap())
            .unfocused(*dice.pick(&policies).unwrap())
            .hidden(*dice.pick(&policies).unwrap());
        let game = RandomGame::default();
        let clock = game.clock.clone();
        let journal = Journal::new();
        let door = door.record(journal.clone());
        let mut game = Loop::start_with(game, clock.clone(), settings, door).unwrap();
        let threads = TwoThreads::default();
        game.lend_threads(threads.clone());
        Self { game, clock, journal, dice, phased_ticks: None, threads }
    }

    /// Lets `count` random things happen.
    pub fn play(&mut self, count: u32) {
        for _ in 0..count {
            match self.dice.range(0..20) {
                0..=7 => (0..self.dice.range(1..5)).for_each(|_| self.frame()),
                8..=14 => {
                    self.wait(8);
                    let event = self.event();
                    self.game.event(event);
                }
                15 => {
                    let command = self.command();
                    self.game.command(command);
                }
                16 => {
                    let note = Envelope::new(&Note(self.dice.next_u32())).unwrap();
                    self.game.message_at(self.clock.now(), note).unwrap();
                }
                17 if self.dice.chance(0.3) => self.wait(900),
                _ => self.run_threads(),
            }
        }
    }

    /// Waits for the next frame, if one is planned, and runs it and the slices that follow.
    pub fn frame(&mut self) {
        let Wake::At(deadline) = self.game.next_frame() else { return self.wait(300) };
        self.clock.set(deadline.max(self.clock.now()));
        let posts = self.dice.chance(0.05);
        let asks_for_more = self.dice.chance(0.1);
        let cost = ms(self.dice.range(0..4) as u64);
        if let Some(ticks) = &mut self.phased_ticks {
            self.game.begin_frame();
            while self.game.run_tick() {
                *ticks += 1;
            }
            self.game.run_tasks();
        }
        self.game.frame(|_, frame| {
            self.clock.advance(cost);
            if posts {
                frame.post(&Note(0)).unwrap();
            }
            if asks_for_more {
                frame.request_frame();
            }
        });
        while self.game.run_slice() {
            self.clock.advance(ms(1));
        }
    }

    /// The game as it ended, and the recording.
    pub fn finish(self) -> (Finished<RandomGame>, Vec<u8>) {
        (self.game.finish(), self.journal.to_bytes())
    }

    pub fn wait(&mut self, most_millis: i32) {
        let micros = self.dice.range(0..most_millis * 1000);
        self.clock.advance(std::time::Duration::from_micros(micros as u64));
    }

    fn run_threads(&mut self) {
        for thread in self.threads.0.borrow().iter().filter_map(Weak::upgrade) {
            let mut thread = thread.borrow_mut();
            if self.game.playback().is_none() && self.dice.chance(0.05) {
                thread.result.get_or_insert(Err(WorkerError::Panicked("bad luck".into())));
            } else if !thread.is_paused {
                (0..3).for_each(|_| thread.run_slice());
            }
        }
    }

    pub fn event(&mut self) -> Event {
        let dice = &mut self.dice;
        let keys = [Key::KeyA, Key::KeyB, Key::KeyS, Key::ShiftLeft].map(Button::from);
        let others = [MouseButton::Left.into(), ONE.button(PadButton::South)];
        let button = *dice.pick(&[&keys[..], &others].concat()).unwrap();
        let x = dice.range(-2..=8) as f32;
        match dice.range(0..24) {
            0..=5 => down(button),
            6..=13 => up(button),
            14 | 15 => to(x * 90.0, 9.0),
            16 => wheel(0.0, x),
            17 => stick(x / 8.0),
            18 => {
                let phases = [TouchPhase::Started, TouchPhase::Moved, TouchPhase::Ended];
                finger(*dice.pick(&phases).unwrap(), 0, x)
            }
            19 => Event::Text('é'),
            20 => Event::Focused(dice.chance(0.75)),
            21 => Event::Visible(dice.chance(0.75)),
            22 => Event::MouseMotion(Vec2::new(x, 1.0)),
            _ => dice.pick(&[window(1.0), Event::Fullscreen(true)]).unwrap().clone(),
        }
    }

    fn command(&mut self) -> Command {
        match self.dice.range(0..10) {
            0 => Command::Pause,
            1 => Command::StepTicks(self.dice.range(1..40) as u32),
            2 => Command::Step(ms(self.dice.range(1..400) as u64)),
            3 => Command::RunToTick(self.game.report().ticks + 5),
            4 => Command::SetSpeed(Speed::ratio(self.dice.range(0..9) as u32, 2).unwrap()),
            5 | 6 => Command::SetSpeed(Speed::NORMAL),
            _ => Command::Resume,
        }
    }
}
