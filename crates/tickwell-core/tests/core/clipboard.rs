//! Copying text, live and in a replay.

use tickwell_core::*;

/// Copies in the frame in which C is pressed.
struct Copier;

impl Game for Copier {
    fn tick(&mut self, _: &mut Tick<Self>) {}

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        if frame.input().pressed(Key::KeyC) {
            frame.copy_text("whale");
        }
    }
}

#[test]
fn text_is_copied_after_one_frame_only_and_never_by_a_replay() {
    let mut live = Harness::new(Copier);
    live.advance_ticks(3);
    live.tap(Key::KeyC);
    live.advance_frames(1);
    assert_eq!(live.wishes().copied_text.as_deref(), Some("whale"));
    let last_tick = live.report().ticks;
    live.advance_frames(1);
    assert_eq!(live.wishes().copied_text, None);

    let recording = live.finish().1;
    let taken_over = Harness::take_over(Copier, Settings::new(), &recording, last_tick).unwrap();
    assert_eq!(taken_over.wishes().copied_text, None);
}
