//! A game that does random things with all that its loop offers, and hashes all that it observes.
//!
//! The stored samples were recorded with this very game, so what it does must never change. To
//! cover a newer feature, write another game.

use serde::Serialize;
use tickwell_core::*;

use crate::rig::{Note, ms};

/// Beyond this many tasks the oldest is cancelled, since tasks start other tasks.
const MOST_TASKS: usize = 14;

pub struct RandomGame {
    /// The clock that slow work spends time on. In a replay it is not the loop's.
    pub clock: ManualClock,
    pub hash: u64,
    dice: Random,
    tasks: Vec<TaskId>,
    groups: Vec<Group>,
    screens: States<u8>,
}

impl Default for RandomGame {
    fn default() -> Self {
        Self {
            clock: ManualClock::new(),
            hash: 0,
            dice: Random::new(0),
            tasks: Vec::new(),
            groups: Vec::new(),
            screens: States::default(),
        }
    }
}

impl RandomGame {
    fn see(&mut self, what: impl Serialize) {
        self.hash = checksum(&(self.hash, what)).unwrap();
    }

    fn see_input(&mut self, input: &Input) {
        for timed in input.events() {
            self.see((&timed.event, timed.at, timed.pointer));
        }
        self.see((input.all_held(), input.span(), input.text(), input.pointer(), input.touches()));
        self.see((input.is_focused(), input.held_for(Key::KeyA), input.wheel(), input.motion()));
        self.see(input.pad_axis(Pad(0), PadAxis::LeftX));
    }

    fn see_context(&mut self, cx: &mut Context<Self>) {
        self.see((cx.now(), cx.is_paused(), cx.is_running(), cx.speed(), cx.tick_rate()));
        self.see((cx.load(), cx.is_fullscreen(), cx.random().next_u32()));
    }

    fn roll(&mut self, sides: u32) -> u32 {
        self.dice.next_u32() % sides
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.roll(items.len() as u32) as usize]
    }

    fn millis(&mut self, least: u32, most: u32) -> std::time::Duration {
        ms((least + self.roll(most - least + 1)).into())
    }

    /// Looks around, and in one call of `odds` does something.
    fn visit(&mut self, cx: &mut Context<Self>, odds: u32) {
        self.see_context(cx);
        if self.roll(odds) == 0 {
            match self.roll(12) {
                0..=2 => self.change_time(cx),
                3..=6 => self.start_task(cx),
                7 | 8 => self.change_task(cx),
                9 => self.change_groups(cx),
                _ => self.talk_to_host(cx),
            }
        }
    }

    fn change_time(&mut self, cx: &mut Context<Self>) {
        match self.roll(16) {
            0 | 1 => cx.pause(),
            2..=5 => cx.resume(),
            6 | 7 => {
                let (top, bottom) = self.pick(&[(0, 1), (1, 3), (7, 3), (8, 1)]);
                cx.set_speed(Speed::ratio(top, bottom).unwrap());
            }
            8 | 9 => cx.set_speed(Speed::NORMAL),
            10 => cx.step_ticks(self.roll(6)),
            11 => cx.step(self.millis(0, 90)),
            12 => cx.set_tick_rate(Rate::hz(self.pick(&[20, 60, 60, 128]))),
            13 => cx.nudge_ahead(self.millis(0, 30)),
            14 => cx.nudge_behind(self.millis(0, 30)),
            _ => {
                let [slow, usual, fast] = [13, 60, 144].map(|hz| FrameRate::Fixed(Rate::hz(hz)));
                let others = [FrameRate::Display, FrameRate::Uncapped, FrameRate::OnDemand];
                cx.set_frame_rate(self.pick(&[[slow, usual, fast], others].concat()));
            }
        }
    }

    fn start_task(&mut self, cx: &mut Context<Self>) {
        let spare_group = self.pick(&self.groups.clone());
        let task = match self.screens.group() {
            Some(group) if self.roll(2) == 0 => cx.in_group(group, |cx| self.new_task(cx)),
            _ if self.roll(3) == 0 => cx.in_group(spare_group, |cx| self.new_task(cx)),
            _ => self.new_task(cx),
        };
        self.tasks.push(task);
        if self.tasks.len() > MOST_TASKS {
            let oldest = self.tasks.remove(0);
            self.see(cx.cancel(oldest));
        }
    }

    fn new_task(&mut self, cx: &mut Context<Self>) -> TaskId {
        match self.roll(10) {
            0 => cx.after(self.millis(0, 200), |game, tick| game.visit(tick, 2)),
            1 => cx.every(self.millis(5, 150), |game, tick| game.visit(tick, 12)).unwrap(),
            2 | 3 => cx.schedule(self.schedule(), |game, tick, due| {
                game.see((due.at, due.count));
                game.timer_fired(tick, due.task);
            }),
            4 => cx.schedule_real(self.schedule(), |game, frame, due| {
                game.see((due.at, due.count));
                game.timer_fired(frame, due.task);
            }),
            5 | 6 => {
                let order = self.roll(3) as i32;
                let mut task = FrameTask::named("task").order(order).every(1 + self.roll(4));
                let mut cost = ms(0);
                if self.roll(3) > 0 {
                    task = task.optional(self.roll(3) as i32, self.millis(20, 300));
                    cost = self.millis(0, 12);
                }
                cx.each_frame(task, move |game, frame| {
                    game.clock.advance(cost);
                    game.see((frame.number(), frame.delta()));
                    game.visit(frame, 30);
                })
            }
            kind => self.new_job(cx, kind - 7),
        }
    }

    fn schedule(&mut self) -> Schedule {
        let repeat = Schedule::every(self.millis(5, 120)).unwrap();
        match self.roll(6) {
            0 | 1 => Schedule::after(self.millis(0, 150)),
            2 => repeat.times(self.roll(5)),
            3 => repeat.missed(Missed::Merge).first_after(self.millis(0, 50)),
            4 => repeat.missed(Missed::Skip),
            _ => repeat.lasting(self.millis(0, 600)),
        }
    }

    fn timer_fired(&mut self, cx: &mut Context<Self>, task: TaskId) {
        if self.roll(6) == 0 {
            self.act_on(cx, task);
        }
        self.visit(cx, 8);
    }

    fn new_job(&mut self, cx: &mut Context<Self>, kind: u32) -> TaskId {
        let job = self.pick(&[Job::named("job"), Job::named("held job").pause_with_game()]);
        let slices = 1 + self.roll(9);
        let mut done = 0;
        let mut slice = move || {
            done += 1;
            if done < slices { Progress::More(done as f32 / 10.0) } else { Progress::Done(done) }
        };
        let deliver =
            |game: &mut Self, frame: &mut FrameContext<Self>, result: Result<u32, WorkerError>| {
                game.see(result);
                game.visit(frame, 2);
            };
        match kind {
            0 => cx.spawn(job, slice, deliver),
            1 => cx.spawn_recorded(job, slice, deliver),
            _ => {
                let lent = move |game: &mut Self| {
                    game.clock.advance(ms(2));
                    game.see("slice");
                    slice().map(Ok)
                };
                cx.spare_time(job, lent, deliver)
            }
        }
    }

    fn change_task(&mut self, cx: &mut Context<Self>) {
        if !self.tasks.is_empty() {
            let task = self.pick(&self.tasks.clone());
            self.act_on(cx, task);
        }
    }

    fn act_on(&mut self, cx: &mut Context<Self>, task: TaskId) {
        let is_live = match self.roll(6) {
            0 => cx.cancel(task),
            1 | 2 => cx.pause_task(task),
            3 => cx.resume_task(task),
            _ => cx.reschedule(task, self.millis(0, 100)),
        };
        self.see((is_live, cx.remaining(task), cx.progress(task)));
    }

    fn change_groups(&mut self, cx: &mut Context<Self>) {
        let group = self.pick(&self.groups.clone());
        let screen = self.roll(3) as u8;
        match self.roll(10) {
            0 | 1 => _ = self.screens.push(cx, screen),
            2 => _ = self.screens.overlay(cx, screen),
            3 => _ = self.screens.replace(cx, screen),
            4..=6 => _ = self.screens.pop(cx),
            7 => cx.pause_group(group),
            8 => cx.resume_group(group),
            _ => cx.cancel_group(group),
        }
    }

    fn talk_to_host(&mut self, cx: &mut Context<Self>) {
        match self.roll(10) {
            0..=2 => cx.post(&Note(self.roll(1000))).unwrap(),
            3 => {
                let now = self.clock.now();
                self.see(cx.recorded(|| now).unwrap());
            }
            4 => cx.request_frame(),
            5 => cx.set_text_entry(self.roll(3) == 0),
            6 => cx.set_fullscreen(self.roll(2) == 0),
            7 => cx.hint_complexity(self.roll(100)),
            8 => cx.set_low_latency(self.roll(2) == 0),
            _ => self.clock.clone().advance(self.millis(0, 70)),
        }
    }
}

impl Game for RandomGame {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.dice = Random::new(!cx.seed());
        self.groups = vec![cx.new_group(), cx.new_group()];
        self.screens.push(cx, 0);
        (0..6).for_each(|_| self.start_task(cx));
        self.visit(cx, 1);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        self.see(event);
        let is_taken = States::route(
            self,
            |game| &game.screens,
            event,
            |game, screen| {
                game.visit(cx, 5);
                let is_press = matches!(event, Event::Pressed(_));
                if is_press {
                    [Flow::Play, Flow::Pass, Flow::Take][screen as usize]
                } else {
                    Flow::Play
                }
            },
        );
        is_taken || self.roll(8) == 0
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.see((tick.number(), tick.started_at(), tick.delta()));
        self.see_input(tick.input());
        self.see(tick.receive::<Note>());
        if tick.input().held(Key::KeyS) {
            // Such ticks cannot keep up with real time.
            self.clock.advance(ms(22));
        }
        self.visit(tick, 6);
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.see((frame.number(), frame.delta(), frame.predicted_delta(), frame.dropped()));
        self.see((frame.real_now(), frame.raw_delta(), frame.smoothed_delta()));
        self.see_input(frame.input());
        self.see_input(frame.unclaimed_input());
        if self.roll(4) == 0 {
            self.see(frame.receive::<Note>());
        }
        self.visit(frame, 6);
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.hash)
    }
}
