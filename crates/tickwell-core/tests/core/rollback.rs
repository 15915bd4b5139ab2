//! Ticks that are run from outside, and going back to a snapshot.

use proptest::prelude::*;
use tickwell_core::*;

use crate::rig::*;

#[derive(Clone, Default)]
struct Duel {
    sum: u64,
    fuses: Timers<u32>,
    x: Interpolated<f64>,
}

impl Game for Duel {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        let input = tick.input();
        self.fuses.advance_to(tick.now());
        let fired: Vec<u32> =
            std::iter::from_fn(|| self.fuses.pop()).map(|it| it.payload).collect();
        if input.pressed(Key::KeyA) {
            self.fuses.add(Schedule::after(ms(70)), tick.random().next_u32());
            tick.post(&Note(5)).unwrap();
        }
        if input.released(Key::KeyB) {
            let hertz = tick.random().range(20..90) as u32;
            tick.set_tick_rate(Rate::hz(hertz));
        }
        if input.pressed(Key::KeyB) {
            let percent = tick.random().range(1..200) as u16;
            tick.set_speed(Speed::percent(percent));
            if tick.is_paused() { tick.resume() } else { tick.pause() }
        }
        let context = format!("{:?}", (tick.is_paused(), tick.speed(), tick.new_group()));
        let seen =
            (context, fired, tick.number(), tick.now(), input.all_held(), tick.receive::<Note>());
        self.sum = checksum(&(self.sum, seen)).unwrap();
        self.x.set(tick, self.x.get() + 10.0);
    }
}

fn held(bits: u8) -> impl Iterator<Item = Button> {
    (0..3).filter(move |bit| bits >> bit & 1 == 1).map(|bit| Key::ALL[bit].into())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn wrong_guesses_that_are_rolled_back_leave_no_trace(
        story in prop::collection::vec((0..8_u8, prop::collection::vec(0..8_u8, 0..9)), 1..60),
    ) {
        let start = || Simulation::start(Duel::default(), Settings::new().seed(3)).unwrap();
        let mut straight = start();
        let mut guessing = start();
        for (truth, guesses) in story {
            let snapshot = guessing.snapshot().unwrap();
            guesses.into_iter().for_each(|guess| guessing.tick(held(guess)).unwrap());
            guessing.restore(&snapshot);
            guessing.tick(held(truth)).unwrap();
            straight.tick(held(truth)).unwrap();
            prop_assert_eq!(guessing.game().sum, straight.game().sum);
        }
    }
}

#[test]
fn a_button_held_over_many_ticks_is_one_press_and_one_release() {
    let mut simulation = Simulation::start(Probe::default(), Settings::new()).unwrap();
    [0, 1, 1, 1, 0, 0].into_iter().for_each(|bits| simulation.tick(held(bits)).unwrap());
    assert_eq!(simulation.game().ticks_where(|input| input.pressed(Key::KeyA)), [2]);
    assert_eq!(simulation.game().ticks_where(|input| input.released(Key::KeyA)), [5]);
}

#[test]
fn a_timer_that_captures_a_value_fires_but_refuses_a_snapshot_and_does_not_outlive_a_restore() {
    #[derive(Clone)]
    struct Bomb(Vec<u64>);
    impl Game for Bomb {
        fn tick(&mut self, tick: &mut Tick<Self>) {
            if tick.input().pressed(Key::KeyA) {
                let lit = tick.number();
                tick.after(ms(40), move |bomb, _| bomb.0.push(lit + 3));
            }
        }
    }
    let mut simulation = Simulation::start(Bomb(vec![]), Settings::new()).unwrap();
    let start = simulation.snapshot().unwrap();
    [0, 0, 0, 0, 1].into_iter().for_each(|bits| simulation.tick(held(bits)).unwrap());
    assert!(simulation.snapshot().is_err());
    simulation.restore(&start);
    [1, 0, 0, 0, 0, 0, 0, 0, 0].into_iter().for_each(|bits| simulation.tick(held(bits)).unwrap());
    assert_eq!(simulation.game().0, [4]);
}

impl Draw<f64> for Duel {
    fn draw(&self, x: &mut f64, frame: &Frame) {
        *x = self.x.at(frame);
    }
}

#[test]
fn a_simulation_inside_a_game_is_drawn_between_its_own_last_two_ticks() {
    let mut simulation = Simulation::start(Duel::default(), Settings::new()).unwrap();
    (0..5).for_each(|_| simulation.tick([]).unwrap());
    let mut outer = Rig::new(uncapped());
    let mut x = 0.0;
    outer.clock.advance(ms(25));
    outer.game.frame(|_, frame| simulation.draw(&mut x, frame));
    assert!((x - 45.0).abs() < 0.001, "{x}");
}
