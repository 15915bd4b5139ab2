//! The picture after a correction.

use serde::{Deserialize, Serialize};
use tickwell::Angle;
use tickwell::prelude::*;
use tickwell_online::OnlineHarness;

use crate::tally::*;

#[derive(Clone, Serialize, Deserialize)]
struct Track {
    tally: Tally,
    /// It turns by a degree for each step of player 1, and passes half a turn on the way.
    wheel: Interpolated<Angle>,
}

#[derive(Clone)]
struct Runner<const IS_CLONED: bool>(Track);

impl<const IS_CLONED: bool> Runner<IS_CLONED> {
    fn save(&self) -> Track {
        self.0.clone()
    }

    fn load(&mut self, track: Track) -> Result<(), Failure> {
        self.0 = track;
        Ok(())
    }
}

impl<const IS_CLONED: bool> Game for Runner<IS_CLONED> {
    const STATE: State<Self> = match IS_CLONED {
        true => State::part(&|it: &mut Self| &mut it.0),
        false => State::pair(&(Self::save, Self::load)),
    };

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.0.tally.step(tick);
        let turned = Angle::from_degrees(177.0) + Angle::from_degrees(self.0.tally.places[1].get());
        self.0.wheel.set(tick, turned);
    }
}

impl<const IS_CLONED: bool> Draw<Vec<[f32; 3]>> for Runner<IS_CLONED> {
    fn draw(&self, pictures: &mut Vec<[f32; 3]>, frame: &Frame) {
        let [own, other, ..] = self.0.tally.places.map(|it| it.at(frame));
        pictures.push([
            own,
            other,
            (self.0.wheel.at(frame) - Angle::from_degrees(177.0)).degrees(),
        ]);
    }
}

/// What machine 0 draws while its own player runs on, and the other runs for half a second.
fn pictures<const IS_CLONED: bool>() -> (Vec<[f32; 3]>, u64, f32) {
    let new_game =
        || Runner::<IS_CLONED>(Track { tally: Tally::new(2), wheel: Interpolated::default() });
    let mut machines = OnlineHarness::new(slow_link().round_trip(ms(250)), 2, |_, online| {
        online.input_delay(0).play(new_game, |it| &mut it.0.tally.players)
    });
    machines[0].press(Key::ArrowRight);
    machines.advance(ms(8000));
    let (mut pictures, mut frames) = (Vec::new(), 0);
    for millis in 0..1600 {
        match millis {
            100 => machines[1].press(Key::ArrowRight),
            600 => machines[1].release(Key::ArrowRight),
            _ => {}
        }
        machines.advance(ms(1));
        if std::mem::replace(&mut frames, machines[0].report().frames) != frames {
            machines[0].draw(&mut pictures);
        }
    }
    let truth = machines[1].game().0.tally.places[1].get();
    (pictures, machines[0].report().network.unwrap().longest_rollback, truth)
}

#[test]
fn a_correction_of_seven_steps_is_spread_over_frames_and_what_was_right_is_left_alone() {
    for (pictures, longest_rollback, truth) in [pictures::<true>(), pictures::<false>()] {
        assert!(longest_rollback >= 7);
        for pair in pictures.windows(2) {
            let [own, other, wheel] = [0, 1, 2].map(|part| pair[1][part] - pair[0][part]);
            assert!((own - 1.0).abs() < 0.06, "the own player moved by {own}");
            assert!(other.abs() < 2.8 && (wheel - other).abs() < 0.01, "{other} and {wheel}");
        }
        assert_eq!(pictures.last().unwrap()[1], truth);
    }
}
