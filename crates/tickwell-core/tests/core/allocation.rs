//! A steady frame allocates nothing.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tickwell_core::*;

use crate::rig::*;

thread_local! {
    /// For each thread, because other tests run beside these.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system's allocator unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller has made the same promises to us.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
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
