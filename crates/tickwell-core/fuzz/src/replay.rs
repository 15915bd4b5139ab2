//! No file may make the reader, or the loop behind it, panic, hang or take much memory.

#![no_main]

use std::time::Duration;

use tickwell_core::host::*;
use tickwell_core::*;

/// Has one of everything that a record can refer to.
struct Ledger;

impl Game for Ledger {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let _ = cx.recorded(String::new);
        cx.each_frame(FrameTask::named("extra").optional(0, Duration::from_secs(1)), |_, _| {});
        let mut slices = 0;
        let slice = move |_: &mut Self| {
            slices += 1;
            if slices < 20 { Progress::More(0.5) } else { Progress::Done(()) }
        };
        cx.spare_time("spare", slice, |_, _, ()| {});
        cx.spawn("worker", || Progress::Done(3), |_, _, _| {});
        cx.spawn_recorded("recorded", || Progress::Done(4), |_, _, _| {});
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        std::hint::black_box((tick.input().held_for(Key::KeyA), tick.recorded(|| 0_u64).ok()));
    }
}

fn read(file: Vec<u8>) {
    let _ = Replay::from_bytes(file.clone()).and_then(Replay::summarize);
    let Ok(replay) = Replay::from_bytes(file) else { return };
    let door = Door::new().replay(replay);
    if let Ok(mut game) = Loop::start_with(Ledger, ManualClock::new(), Settings::new(), door) {
        // A forged frame may claim centuries of ticks.
        for _ in 0..40 {
            if game.next_frame() != Wake::Never {
                game.frame(|_, _| {});
            }
        }
        game.finish();
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(bytes.to_vec());
    // Random bytes never pass a checksum, so they are also tried as the records of a sound block.
    let mut tape = Tape::default();
    let mut file = Vec::new();
    let _ = tape.append(bytes.get(22..).unwrap_or_default());
    tape.take(&mut file);
    read(file);
});
