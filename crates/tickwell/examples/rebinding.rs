//! The game reads actions, and the player chooses the key, chord or button for each.
//!
//! A and D walk and Space jumps, until F1, F2 or F3 rebinds one. A conflict shows in red.

use tickwell::Capture;
use tickwell::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Act {
    Left,
    Right,
    Jump,
}

const MENU: [(Key, Act); 3] = [(Key::F1, Act::Left), (Key::F2, Act::Right), (Key::F3, Act::Jump)];

struct Hopper {
    actions: Actions<Act>,
    asking: Option<(Act, Capture)>,
    /// From the middle of the floor, with `y` upward.
    place: Interpolated<Vec2>,
    climb: f32,
}

impl Game for Hopper {
    // What is claimed never reaches a tick, so choosing a key for Jump does not also jump.
    fn claim(&mut self, event: &Event, _: &mut Context<Self>) -> bool {
        if let Some((_, act)) = MENU.into_iter().find(|(key, _)| *event == Event::press(*key)) {
            self.asking = Some((act, Capture::default()));
            return true;
        }
        let Some((act, capture)) = &mut self.asking else { return false };
        let Some(binding) = capture.offer(event) else { return false };
        self.actions.bindings.set(*act, [binding]);
        self.asking = None;
        true
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.actions.update(tick.input());
        let jumps = self.actions.pressed(Act::Jump) && self.place.get().y == 0.0;
        self.climb = if jumps { 600.0 } else { self.climb - 1800.0 * tick.seconds() };
        let velocity = Vec2::new(300.0 * self.actions.axis(Act::Left, Act::Right), self.climb);
        let to = self.place.get() + velocity * tick.seconds();
        self.place.set(tick, Vec2::new(to.x.clamp(-270.0, 270.0), to.y.max(0.0)));
    }
}

impl Draw<Canvas> for Hopper {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        let bindings = &self.actions.bindings;
        for (row, (key, act)) in MENU.into_iter().enumerate() {
            let label = bindings.of(act)[0].label(frame.input()).to_string();
            let (label, color) = match self.asking {
                Some((asked, _)) if asked == act => ("press a key or a button".into(), 0xff_cc_66),
                _ if bindings.conflicts().any(|it| it.actions.contains(&act)) => {
                    (label, 0xff_7a_66)
                }
                _ => (label, 0xff_ff_ff),
            };
            let y = 40.0 + 44.0 * row as f32;
            let style = |rgb| TextStyle::new(20.0, Color::hex(rgb));
            canvas.text(&format!("{key}: rebind {act:?}"), 80.0, y + 8.0, style(0x9a_a5_b8));
            canvas.stroke_rect(280.0, y, 280.0, 36.0, 2.0, Color::hex(color));
            canvas.text(&label, 420.0, y + 8.0, style(color).align(Align::Center));
        }
        let place = self.place.at(frame);
        canvas.fill_circle(320.0 + place.x, 332.0 - place.y, 18.0, Color::hex(0x5c_c8_ff));
        canvas.fill_rect(32.0, 350.0, 576.0, 3.0, Color::hex(0x39_42_55));
    }
}

fn main() -> tickwell::Result<()> {
    let walking = Bindings::new().with(Act::Left, Key::KeyA).with(Act::Right, Key::KeyD);
    let actions = Actions::new(walking.with(Act::Jump, Key::Space));
    let hopper = Hopper { actions, asking: None, place: Interpolated::default(), climb: 0.0 };
    Window::new("Rebinding").canvas_size(640.0, 400.0).run(hopper)
}
