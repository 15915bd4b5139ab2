//! A steady frame allocates nothing.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use tickwell_core::host::*;
use tickwell_core::*;

use crate::player::*;
use crate::rig::*;
use crate::simulated::us;
use crate::stage::*;

thread_local! {
    /// For each thread, because other tests run beside these.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static BYTES: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system's allocator unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get().wrapping_add(layout.size() as u64));
        // SAFETY: the caller has made the same promises to us.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get().wrapping_sub(layout.size() as u64));
        // SAFETY: the block came from `alloc` above, and so from the system's allocator.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[derive(Default)]
struct Busy {
    runs: u64,
    presses: u32,
}

impl Game for Busy {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        for period in (1..100).chain([1000, 20_000]) {
            cx.every(ms(period), |busy, _| busy.runs += 1)?;
        }
        cx.schedule_real(Schedule::every(ms(40))?, |busy, _, _| busy.runs += 1);
        cx.each_frame("camera", |busy, _| busy.runs += 1);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.presses += tick.input().presses(Key::Space);
    }
}

#[test]
fn a_steady_frame_with_input_timers_and_tasks_allocates_nothing() {
    let clock = ManualClock::new();
    let mut game = Loop::start(Busy::default(), clock.clone(), at_fps(120)).unwrap();
    let mut allocations_in = |frames: u16| {
        let before = ALLOCATIONS.get();
        for frame in 0..frames {
            game.event(Event::press(Key::Space));
            game.event(Event::MouseMoved(Position::new(frame.into(), 0.0)));
            game.event(Event::release(Key::Space));
            let Wake::At(deadline) = game.next_frame() else { panic!("the loop stopped") };
            clock.set(deadline);
            game.frame(|_, _| {});
        }
        ALLOCATIONS.get() - before
    };
    assert!(allocations_in(6001) > 0, "the counter sees the buffers grow at first");
    assert_eq!(allocations_in(6000), 0);
    assert_eq!(game.game().presses, 12_001);
    assert!(game.game().runs > 500_000);
}

#[test]
fn a_steady_frame_that_sheds_tasks_and_runs_slices_allocates_nothing() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        for priority in 0..8 {
            costing(cx, FrameTask::named("extra").optional(priority, ms(100)), ms(2));
        }
        endless(cx, "search", us(100));
    });
    stage.run(secs(5));
    let before = ALLOCATIONS.get();
    stage.run(secs(5));
    assert_eq!(ALLOCATIONS.get() - before, 0);
    assert!(stage.account("extra").skips > 3000 && stage.runs("search") > 1000);
}

#[test]
fn a_million_cancelled_timers_do_not_pile_up() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        cx.each_frame("churn", |_, frame| {
            for n in 0..1000 {
                let timer = frame.after(secs(3600 + n), |_, _| panic!("it was cancelled"));
                assert!(frame.cancel(timer));
            }
        });
    });
    stage.run(ms(100));
    let before = BYTES.get();
    stage.run(secs(10));
    let grown = BYTES.get().wrapping_sub(before) as i64;
    assert!(grown < 100_000, "{grown} bytes more");
}

struct Steered {
    actions: Actions<Act>,
    helm: Backlog,
    jumps: u32,
}

impl Game for Steered {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.actions.update(tick.input());
        self.jumps += u32::from(self.actions.consume(Act::Jump, ms(100)));
        self.actions.vector(Act::Left, Act::Right, Act::Up, Act::Down);
        self.helm.add(tick.input());
        if tick.number().is_multiple_of(12) {
            self.helm.look();
        }
    }

    fn claim(&mut self, _: &Event, cx: &mut Context<Self>) -> bool {
        cx.is_paused()
    }
}

/// A loop, and a way to run its frames of 10 ms, each with a little of every device.
fn steered() -> (ManualClock, Loop<Steered>, impl FnMut(&ManualClock, &mut Loop<Steered>)) {
    let clock = ManualClock::new();
    let game = Steered { actions: Actions::new(bindings()), helm: Backlog::default(), jumps: 0 };
    let mut game = Loop::start(game, clock.clone(), tens()).unwrap();
    game.event(Event::Label(Key::KeyW, Label::Character('z')));
    game.event(down(Key::KeyW));
    game.frame(|_, _| {});
    let mut id = 0;
    (clock, game, move |clock: &ManualClock, game: &mut Loop<Steered>| {
        id += 1;
        let touch = [TouchPhase::Started, TouchPhase::Ended].map(|phase| finger(phase, id, 0.0));
        let rest = [down(Key::Space), up(Key::Space), stick(1.0), stick(0.1), wheel(0.0, 1.0)];
        touch.into_iter().chain(rest).for_each(|event| game.event(event));
        clock.advance(ms(10));
        game.frame(|_, _| {});
    })
}

#[test]
fn a_steady_frame_with_actions_a_backlog_a_pad_and_touch_allocates_nothing() {
    let (clock, mut game, mut frame) = steered();
    (0..1000).for_each(|_| frame(&clock, &mut game));
    let before = ALLOCATIONS.get();
    (0..1000).for_each(|_| frame(&clock, &mut game));
    assert_eq!((ALLOCATIONS.get() - before, game.game().jumps), (0, 2000));
}

#[test]
fn taps_and_touches_that_a_pause_menu_claims_do_not_pile_up() {
    let (clock, mut game, mut frame) = steered();
    game.command(Command::Pause);
    (0..3000).for_each(|_| frame(&clock, &mut game));
    let before = BYTES.get();
    (0..20_000).for_each(|_| frame(&clock, &mut game));
    let grown = BYTES.get().wrapping_sub(before) as i64;
    assert!(grown < 10_000, "{grown} bytes more");
}

#[test]
fn a_steady_frame_with_scripts_effects_and_hit_stop_allocates_nothing() {
    struct Swarm(f32, u64);
    impl Game for Swarm {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            (0..50).for_each(|number| _ = cx.start_script(&Note(number)));
            Ok(())
        }

        fn tick(&mut self, tick: &mut Tick<Self>) {
            tick.run_scripts(|Note(number), script| {
                script.forever(|script| {
                    script.together(|script| {
                        script.tween(&mut self.0, 1.0, ms(70), Ease::Linear);
                        script.with(|_| number, |script, it| script.wait(ms(9 * u64::from(it))));
                    });
                    script.once(|tick| tick.emit(number));
                    script.once(|tick| tick.hit_stop((number == 40).into()));
                });
            });
        }

        fn frame(&mut self, frame: &mut FrameContext<Self>) {
            while frame.take_effect::<u32>().is_some() {
                self.1 += 1;
            }
        }
    }
    let clock = ManualClock::new();
    let mut game = Loop::start(Swarm(0.0, 0), clock.clone(), Settings::new()).unwrap();
    let mut allocations_in = |frames| {
        let before = ALLOCATIONS.get();
        for _ in 0..frames {
            clock.advance(ms(17));
            game.frame(|_, _| {});
        }
        ALLOCATIONS.get() - before
    };
    assert!(allocations_in(3000) > 0);
    assert_eq!(allocations_in(1000), 0);
    assert!(game.game().1 > 10_000);
}

/// It has a task of every kind that a copy holds.
#[derive(Clone, Default)]
struct Town {
    rounds: u64,
    takes_snapshots: bool,
}

impl Game for Town {
    const STATE: State<Self> =
        State::part(&|town: &mut Self| &mut town.rounds).history(Duration::ZERO);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let group = cx.new_group();
        for number in 0..100 {
            let schedule = Schedule::every(ms(100 + u64::from(number)))?.group(group);
            cx.schedule(schedule, move |town, _, _| town.rounds += u64::from(number));
            cx.start_script(&Note(number));
        }
        cx.schedule_real(Schedule::every(ms(40))?, |_, _, _| {});
        let camera = cx.each_frame("camera", |_, _| {});
        cx.pause_task(camera);
        cx.set_run_ahead(if self.takes_snapshots { 0 } else { 2 });
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        tick.run_scripts(|Note(number), script| {
            script.forever(|script| {
                script.wait(ms(50 + u64::from(number)));
                script.once(|_| self.rounds += 1);
            });
        });
        if self.takes_snapshots {
            tick.snapshot("now");
        }
    }
}

#[test]
fn a_guess_or_a_snapshot_in_every_tick_allocates_nothing() {
    for takes_snapshots in [false, true] {
        let clock = ManualClock::new();
        let town = Town { takes_snapshots, ..Town::default() };
        let mut game = Loop::start(town, clock.clone(), tens()).unwrap();
        game.event(Event::Label(Key::KeyW, Label::Character('z')));
        game.event(down(Key::KeyW));
        let mut guesses = 0;
        let mut allocations_in = |frames| {
            let before = ALLOCATIONS.get();
            for _ in 0..frames {
                for event in [down(Key::Space), up(Key::Space), stick(1.0)] {
                    game.event(event);
                }
                clock.advance(ms(10));
                let mut shown = 0;
                game.frame(|town, _| shown = town.rounds);
                guesses += u32::from(shown > game.game().rounds);
            }
            ALLOCATIONS.get() - before
        };
        assert!(allocations_in(4000) > 0);
        assert_eq!(allocations_in(500), 0, "with snapshots: {takes_snapshots}");
        assert_eq!(guesses > 4000, !takes_snapshots);
    }
}

#[test]
fn the_memory_that_snapshots_reuse_keeps_no_closure_alive() {
    #[derive(Clone)]
    struct Holder(u8, Rc<()>);
    impl Game for Holder {
        const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.0).history(Duration::ZERO);

        fn tick(&mut self, tick: &mut Tick<Self>) {
            if tick.number() == 1 {
                let held = Rc::clone(&self.1);
                tick.after(ms(1), move |_, _| drop(held));
            }
            if tick.number() <= 2 {
                tick.snapshot("now");
            }
        }
    }
    let clock = ManualClock::new();
    let mut game = Loop::start(Holder(0, Rc::default()), clock.clone(), tens()).unwrap();
    let holders = [(); 5].map(|()| {
        game.frame(|_, _| {});
        clock.advance(ms(10));
        Rc::strong_count(&game.game().1)
    });
    assert!(holders.contains(&2) && holders[4] == 1, "{holders:?}");
}
