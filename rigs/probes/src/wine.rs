//! A window for the Wine tests to hold, which prints each frame and event that it gets.
//!
//! F1 makes it exit two seconds later, and F2 makes it panic then. 1, 2 and 3 pick the mouse's
//! mode, 4 turns text entry on, 5 switches fullscreen, 6 makes frames very slow, and 7 opens a
//! second window.

use std::time::{Duration, Instant};

use clap::Parser;
use tickwell::prelude::*;
use tickwell::{Host, LoopOptions, MouseMode, Report, Window, WindowId};

const SECOND: WindowId = WindowId(1);

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: LoopOptions,
}

#[derive(Default)]
struct Probe {
    ticks: u64,
    is_slow: bool,
    pressed_at: tickwell::GameInstant,
    ending: Option<(Key, Instant)>,
}

impl Game for Probe {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        match *event {
            Event::Pressed(Button::Key(Key::Digit1)) => cx.set_mouse_mode(MouseMode::Pointer),
            Event::Pressed(Button::Key(Key::Digit2)) => cx.set_mouse_mode(MouseMode::Raw),
            Event::Pressed(Button::Key(Key::Digit3)) => cx.set_mouse_mode(MouseMode::Accelerated),
            Event::Pressed(Button::Key(Key::Digit4)) => cx.set_text_entry(true),
            Event::Pressed(Button::Key(Key::Digit5)) => cx.set_fullscreen(!cx.is_fullscreen()),
            Event::Pressed(Button::Key(Key::Digit6)) => self.is_slow = true,
            Event::Pressed(Button::Key(Key::Digit7)) => cx.set_window_open(SECOND, true),
            Event::Pressed(_) => self.pressed_at = cx.now(),
            Event::Released(_) if self.is_slow => {
                println!("held for {}", (cx.now() - self.pressed_at).as_millis())
            }
            _ => {}
        }
        if let Event::Pressed(Button::Key(key @ (Key::F1 | Key::F2))) = *event {
            self.ending = Some((key, Instant::now() + Duration::from_secs(2)));
        }
        if !matches!(event, Event::Label(..)) {
            println!("{event:?}");
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.ticks += 1;
        match self.ending.filter(|(_, due)| Instant::now() >= *due) {
            Some((Key::F1, _)) => tick.exit(),
            Some(_) => panic!("asked to"),
            None => {}
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        let [gap, dropped] = [frame.raw_delta(), frame.dropped()].map(|span| span.as_micros());
        println!("frame {gap} {dropped} {}", self.ticks);
        if self.is_slow {
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        println!("exit hook");
        Ok(())
    }
}

impl Draw<Canvas> for Probe {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(Color::rgb(0x12, 0x34, 0x56));
        canvas.fill_rect(10.0 + (self.ticks % 280) as f32, 200.0, 20.0, 20.0, Color::WHITE);
    }
}

fn main() -> tickwell::Result<()> {
    let window = Window::new("Probe")
        .size(320.0, 240.0)
        .also(SECOND, Window::new("Second").size(100.0, 80.0));
    window.options(&Arguments::parse().options).run(Probe::default())
}
