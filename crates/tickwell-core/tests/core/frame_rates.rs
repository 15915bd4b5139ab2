//! What a tick or a claim asks of the loop comes out the same at any frame rate.

use proptest::prelude::*;
use tickwell_core::*;

use crate::rig::*;
use crate::simulated::us;

/// Writes down the tick of each press and each note. S changes the speed, and N posts a note.
#[derive(Default)]
struct Diary(Vec<(u64, u32)>);

impl Game for Diary {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        *event == Event::press(Key::KeyN) && cx.post(&Note(0)).is_ok()
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        while let Some(Note(number)) = tick.receive() {
            self.0.push((tick.number(), number));
        }
        if tick.input().pressed(Key::KeyS) {
            self.0.push((tick.number(), 1));
            let percent = tick.random().range(20..400) as u16;
            tick.set_speed(Speed::percent(percent));
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn changes_of_speed_in_ticks_and_notes_from_claims_reach_the_same_ticks(
        story in prop::collection::vec((1..90_000_u64, 0..3), 1..40),
    ) {
        let [slow, usual, fast] = [11, 60, 240].map(|fps| {
            let mut play = Harness::with_settings(Diary::default(), at_fps(fps));
            for &(pause, what) in &story {
                play.advance(us(pause));
                match what {
                    0 => play.tap(Key::KeyS),
                    1 => play.tap(Key::KeyN),
                    _ => play.send(&Note(2)),
                }
            }
            play.advance(secs(1));
            play.finish().0.0
        });
        prop_assert!(!usual.is_empty());
        prop_assert_eq!(&slow, &usual);
        prop_assert_eq!(&fast, &usual);
    }
}

#[test]
fn pauses_that_come_just_after_a_frames_deadline_lose_no_game_time() {
    let by_policy: fn(&mut Loop<Probe>, bool) = |game, on| game.event(Event::Visible(on));
    let by_command = |game: &mut Loop<Probe>, on| {
        game.command(if on { Command::Resume } else { Command::Pause })
    };
    for set_running in [by_policy, by_command] {
        let mut rig = Rig::new(at_fps(50));
        let mut paused = ms(0);
        for _ in 0..100 {
            let Wake::At(deadline) = rig.game.next_frame() else { panic!("the loop rests") };
            rig.clock.set(deadline + ms(3));
            set_running(&mut rig.game, false);
            rig.frame();
            rig.clock.advance(secs(1));
            paused += secs(1);
            set_running(&mut rig.game, true);
            rig.frame();
        }
        let played: std::time::Duration = rig.probe().deltas.iter().sum();
        assert_eq!(played, rig.report().elapsed - paused);
    }
}
