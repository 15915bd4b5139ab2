//! A game that prints the input of each of its ticks, in a process of its own.
//!
//! T turns text entry on, F1 takes the mouse raw and F3 accelerated, F2 pauses, F4 copies, F5 hides
//! the cursor, and F6 turns text entry off.

use std::time::Duration;

use tickwell::prelude::*;
use tickwell::{Binding, MouseMode};

pub struct Reporter {
    actions: Actions<&'static str>,
    /// How long each frame takes.
    pub frame_cost: Duration,
    text: String,
}

impl Reporter {
    pub fn new() -> Self {
        let bindings = Bindings::new()
            .with("walk", Key::KeyW)
            .with("back", Key::KeyS)
            .with("save", Binding::from(Key::KeyS).ctrl());
        Self { actions: Actions::new(bindings), frame_cost: Duration::ZERO, text: String::new() }
    }

    pub fn window() -> Window {
        Window::new("Reporter").canvas_size(320.0, 256.0)
    }
}

impl Game for Reporter {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        match event {
            Event::Pressed(Button::Key(Key::F1)) => cx.set_mouse_mode(MouseMode::Raw),
            Event::Pressed(Button::Key(Key::F2)) => cx.pause(),
            Event::Pressed(Button::Key(Key::F3)) => cx.set_mouse_mode(MouseMode::Accelerated),
            Event::Pressed(Button::Key(Key::F4)) => cx.copy_text("Call me Ishmaël"),
            Event::Pressed(Button::Key(Key::F5)) => cx.set_cursor_visible(false),
            Event::Pressed(Button::Key(Key::F6)) => cx.set_text_entry(false),
            _ => {}
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let input = tick.input();
        self.actions.update(input);
        self.text += input.text();
        for timed in input.events() {
            let place = timed.pointer.map(|it| [it.canvas.x, it.canvas.y]);
            println!("{:?} at {place:?}", timed.event);
        }
        for action in ["walk", "back", "save"].into_iter().filter(|it| self.actions.pressed(it)) {
            println!("fired {action}");
        }
        println!(
            "tick with {:?}, walking {}, W is {}, typing {}, typed {:?}",
            input.all_held(),
            self.actions.held("walk"),
            input.label(Key::KeyW),
            input.is_typing(),
            self.text,
        );
        if input.pressed(Key::KeyT) {
            tick.set_text_entry(true);
        }
    }

    fn frame(&mut self, _: &mut FrameContext<Self>) {
        std::thread::sleep(self.frame_cost);
    }
}

impl Draw<Canvas> for Reporter {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(Color::WHITE);
    }
}
