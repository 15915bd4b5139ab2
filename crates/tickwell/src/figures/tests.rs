//! The figures of a game with made-up costs, on a manual clock.

use std::cell::Cell;
use std::rc::Rc;

use tickwell_core::host::*;
use tickwell_core::*;

use super::*;

struct Empty;

impl Game for Empty {}

struct Chores {
    clock: ManualClock,
    cost: Rc<Cell<Duration>>,
}

impl Game for Chores {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_frame_rate(FrameRate::Fixed(Rate::hz(50)));
        cx.set_tick_rate(Rate::hz(100));
        cx.each_frame("physics", |game, _| game.clock.advance(game.cost.get()));
        for name in ["a", "b", "c", "d", "e", "f"] {
            cx.each_frame(name, |game, _| game.clock.advance(Duration::from_micros(500)));
        }
        let sparks = FrameTask::named("sparks").optional(0, Duration::from_secs(60));
        cx.each_frame(sparks, |game, _| game.clock.advance(ms(4)));
        Ok(())
    }
}

/// 50 frames and 100 ticks a second. Each frame has `physics`, 3 ms of chores, and 4 ms of sparks.
pub(crate) struct Rig {
    game: Loop<Chores>,
    clock: ManualClock,
    physics: Rc<Cell<Duration>>,
    figures: Figures,
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

impl Rig {
    pub fn new() -> Self {
        let clock = ManualClock::new();
        let physics = Rc::new(Cell::new(ms(5)));
        let game = Chores { clock: clock.clone(), cost: physics.clone() };
        let game = Loop::start(game, clock.clone(), Settings::default().overlay(true)).unwrap();
        Self { game, clock, physics, figures: Figures::new() }
    }

    pub fn press(&mut self, key: Key) {
        self.game.event(Event::press(key));
        self.game.event(Event::release(key));
    }

    pub fn frame(&mut self, draw: impl FnOnce(&Frame)) {
        if let Wake::At(due) = self.game.next_frame() {
            self.clock.set(due.max(self.clock.now()));
        }
        self.game.frame(|_, frame| {
            self.figures.update(frame);
            draw(frame);
        });
    }

    fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.frame(|_| {}));
    }

    fn task(&self, name: &str) -> TaskFigures {
        *self.figures.tasks().iter().find(|task| task.name == name).unwrap()
    }
}

#[test]
fn a_steady_game_shows_its_exact_costs() {
    let mut rig = Rig::new();
    rig.run(300);
    let figures = &rig.figures;
    assert_eq!(figures.budget(), Some(ms(20)));
    assert_eq!((figures.gaps().p50, figures.gaps().max), (ms(20), ms(20)));
    assert_eq!((figures.costs().p50, figures.costs().max), (ms(12), ms(12)));
    assert_eq!((figures.ticks_per_frame(), figures.most_ticks()), (2.0, 2));
    let costliest: Vec<_> = figures.tasks()[..2].iter().map(|it| (it.name, it.cost)).collect();
    assert_eq!(costliest, [("physics", ms(5)), ("sparks", ms(4))]);
}

#[test]
fn before_any_frame_has_ended_all_is_zero() {
    let mut figures = Figures::new();
    let mut game = Loop::start(Empty, ManualClock::new(), Settings::default()).unwrap();
    game.frame(|_, frame| figures.update(frame));
    assert_eq!((figures.frames().len(), figures.gaps()), (0, Percentiles::default()));
    assert!(figures.to_string().contains("ticks 0.00, most 0"));
}

#[test]
fn no_delay_is_given_until_a_press_has_been_shown() {
    let mut rig = Rig::new();
    rig.run(30);
    assert!(rig.figures.to_string().contains("press        -"), "{}", rig.figures);
    rig.press(Key::KeyA);
    rig.run(30);
    assert!(rig.figures.press_to_present().max > Duration::ZERO);
    assert!(!rig.figures.to_string().contains("  -"));
}

#[test]
fn a_stall_shows_in_the_maximum_for_a_while_and_in_the_dropped_time_for_good() {
    let mut rig = Rig::new();
    rig.run(200);
    rig.clock.advance(ms(2000));
    rig.run(20);
    assert_eq!((rig.figures.gaps().p95, rig.figures.gaps().max), (ms(20), ms(2012)));
    rig.run(300);
    assert_eq!(rig.figures.gaps().max, ms(20));
    assert!(rig.figures.dropped() > ms(1500));
}

#[test]
fn a_pause_is_not_a_slow_frame() {
    let mut rig = Rig::new();
    rig.run(50);
    for key in [Key::F6, Key::F7, Key::F6] {
        rig.press(key);
        rig.run(1);
        if rig.game.next_frame() == Wake::OnArrival {
            rig.clock.advance(ms(9000));
        }
    }
    rig.run(50);
    assert!(rig.game.report().gaps.max() > ms(8000));
    assert!(rig.figures.gaps().max < ms(40), "{}", rig.figures);
}

#[test]
fn a_task_is_shown_as_it_has_been_in_the_last_second_and_holds_still_in_between() {
    let mut rig = Rig::new();
    rig.run(500);
    rig.physics.set(ms(8));
    let mut shown = Vec::new();
    for _ in 0..75 {
        rig.run(1);
        shown.push(rig.task("physics").cost);
    }
    shown.dedup();
    assert!(shown.len() <= 7 && shown.last() == Some(&ms(8)), "{shown:?}");
}

#[test]
fn a_task_that_is_shed_keeps_its_row_though_it_costs_nothing() {
    let mut rig = Rig::new();
    rig.run(50);
    rig.physics.set(ms(15));
    rig.run(100);
    let sparks = rig.task("sparks");
    assert_eq!((sparks.cost, sparks.skips), (Duration::ZERO, 52));
    let rows: Vec<_> = rig.figures.notable_tasks().map(|task| task.name).collect();
    assert_eq!(rows, ["physics", "a", "b", "c", "d", "sparks"]);
    rig.physics.set(ms(5));
    rig.run(100);
    assert!(rig.task("sparks").skips == 0 && rig.task("sparks").total_skips >= 99);
}

#[test]
fn redraws_count_no_frame_twice() {
    let mut rig = Rig::new();
    for _ in 0..100 {
        rig.run(1);
        (0..3).for_each(|_| rig.game.redraw(|_, frame| rig.figures.update(frame)));
    }
    assert!(rig.figures.frames().eq(rig.game.report().recent()));
    assert_eq!(rig.task("physics").cost, ms(5));
}

#[test]
fn ten_minutes_take_no_more_memory_than_the_first_frames() {
    let mut rig = Rig::new();
    rig.run(2);
    let memory = |figures: &Figures| (figures.frames.capacity(), figures.tasks().as_ptr_range());
    let before = memory(&rig.figures);
    rig.run(30_000);
    assert_eq!(memory(&rig.figures), before);
    assert_eq!(rig.figures.frames().len(), 256);
}

/// Starts a task in each frame, under the next of these names, and ends the one before.
struct Names<I>(I, Option<TaskId>);

impl<I: Iterator<Item = &'static str> + 'static> Game for Names<I> {
    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        if let Some(name) = self.0.next() {
            let earlier = self.1.replace(frame.each_frame(name, |_, _| {}));
            earlier.into_iter().for_each(|task| _ = frame.cancel(task));
        }
    }
}

fn after_names(names: impl Iterator<Item = &'static str> + 'static, frames: u32) -> Figures {
    let clock = ManualClock::new();
    let mut figures = Figures::new();
    let mut game = Loop::start(Names(names, None), clock.clone(), Settings::default()).unwrap();
    for _ in 0..frames {
        clock.advance(ms(20));
        game.frame(|_, frame| figures.update(frame));
    }
    assert_eq!(game.report().accounts().len(), figures.tasks().len());
    figures
}

#[test]
fn names_that_come_and_go_for_ever_end_up_in_one_row() {
    for frames in [2000, 6000] {
        let figures = after_names((0..).map(|n| &*format!("ship {n}").leak()), frames);
        assert_eq!(figures.tasks().len(), 1025);
        assert!(figures.tasks().iter().any(|task| task.name == "(others)"));
    }
}

#[test]
fn a_name_neither_breaks_the_table_nor_steers_a_terminal() {
    let table = after_names(["a\n\x1b[2J and a great deal more"].into_iter(), 50).to_string();
    assert!(table.contains("\na??[2J and a great    0.00      0       0"), "{table}");
}
