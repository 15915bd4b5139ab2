//! A game with more than one window.

use tickwell_core::*;

use crate::rig::{Probe, ms};

const MAIN: WindowId = WindowId::MAIN;
const MAP: WindowId = WindowId(1);

/// M opens the map, and a held K keeps it from closing.
#[derive(Default)]
struct Atlas {
    presses: Vec<(WindowId, Option<Vec2>)>,
    open_ticks: u32,
}

impl Game for Atlas {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        *event == Event::WindowCloseRequested(MAP) && cx.event_input().held(Key::KeyK)
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.input().pressed(Key::KeyM) {
            tick.set_window_open(MAP, true);
        }
        self.open_ticks += u32::from(tick.is_window_open(MAP));
        let presses =
            tick.input().events().iter().filter(|it| matches!(it.event, Event::Pressed(_)));
        self.presses.extend(presses.map(|it| (it.window, it.pointer.map(|it| it.canvas))));
    }

    fn checksum(&self) -> Option<u64> {
        checksum(&(&self.presses, self.open_ticks))
    }
}

impl Draw<Vec<WindowId>> for Atlas {
    fn draw(&self, drawn: &mut Vec<WindowId>, frame: &Frame) {
        drawn.push(frame.window());
    }
}

#[test]
fn windows_open_and_close_events_say_whose_they_are_and_it_all_replays() {
    let mut play = Harness::new(Atlas::default());
    play.tap(Key::KeyM);
    play.advance(ms(50));
    assert!(play.is_window_open(MAP));
    let mut drawn = Vec::new();
    play.draw(&mut drawn);
    play.draw_window(MAP, &mut drawn);
    assert_eq!(drawn, [MAIN, MAP]);

    play.event(Event::FromWindow(MAP));
    play.event(Event::WindowResized(MAP, Viewport { width: 9, height: 9, scale: 1.0 }));
    play.click(5.0, 6.0);
    play.event(Event::FromWindow(MAIN));
    play.event(Event::CanvasScale(Vec2::new(0.5, 0.5)));
    play.press(Key::KeyK);
    play.event(Event::WindowCloseRequested(MAP));
    play.advance(ms(50));
    assert!(play.is_window_open(MAP));
    play.release(Key::KeyK);
    play.event(Event::WindowCloseRequested(MAP));
    play.advance(ms(50));
    assert!(!play.is_window_open(MAP) && !play.has_ended());

    let (game, recording) = play.finish();
    assert_eq!(game.presses, [(MAIN, None), (MAP, Some(Vec2::new(5.0, 6.0))), (MAIN, None)]);
    let replayed = Harness::replay(Atlas::default(), &recording).unwrap();
    assert_eq!(replayed.checksum(), game.checksum());
}

#[test]
fn the_sample_with_the_events_of_windows_replays() {
    let game =
        Harness::replay(Atlas::default(), include_bytes!("../samples/version-2-windows.replay"));
    assert_eq!(game.unwrap().presses[1], (MAP, Some(Vec2::new(5.0, 6.0))));
}

#[test]
fn the_pointer_is_in_one_window_and_going_to_another_is_no_motion() {
    for is_paused in [false, true] {
        let mut play = Harness::new(Probe::default());
        play.command(if is_paused { Command::Pause } else { Command::Resume });
        for _ in 0..3000 {
            play.event(Event::FromWindow(MAIN));
            play.move_mouse(100.0, 100.0);
            play.event(Event::FromWindow(MAP));
            play.move_mouse(1.0, 2.0);
        }
        // The system may tell of leaving one window after entering the next.
        play.event(Event::FromWindow(MAIN));
        play.event(Event::MouseExited);
        play.advance(ms(50));
        play.command(Command::Resume);
        play.advance(ms(50));
        let ticks = &play.game().ticks;
        assert!(ticks.iter().all(|it| it.motion() == Vec2::ZERO));
        let last = ticks.last().unwrap();
        assert_eq!((last.pointer(), last.pointer_in(MAP)), (None, Some(Position::new(1.0, 2.0))));
    }
}

#[test]
fn a_game_that_fails_to_start_is_given_back() {
    struct Broken(u32);
    impl Game for Broken {
        fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
            Err("no level".into())
        }
    }
    let door = host::Door::new();
    let started = host::Loop::start_returning(Broken(7), ManualClock::new(), Settings::new(), door);
    let (failure, game) = started.err().unwrap();
    assert_eq!((failure.to_string(), game.0), ("no level".into(), 7));
}
