//! A game that tells the browser tests what it hears. It writes lines to the page's `heard`, and
//! keeps its counts in `frames_run` and `ticks_run`. Keys make it call the API.

use std::path::Path;
use std::time::Duration;

use js_sys::{Array, Reflect, global};
use tickwell::prelude::*;
use tickwell::{
    CrashRecording, GameInstant, MouseMode, Pad, Periodic, ProcessClass, Report, Rumble, Starvation,
};

const FAREWELL: &str = "probe/farewell.txt";

#[derive(Clone)]
struct Probe {
    heard: Array,
    typing: bool,
    pressed_at: Option<GameInstant>,
    coins: u32,
}

struct Server;

impl Game for Server {}

impl Probe {
    fn say(&self, line: String) {
        self.heard.push(&line.into());
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context<Self>) {
        match key {
            Key::KeyA => self.pressed_at = Some(cx.now()),
            Key::KeyB => cx.rumble(
                Pad(0),
                Rumble { strong: 1.0, weak: 0.5, length: Duration::from_millis(250) },
            ),
            Key::KeyC => cx.copy_text("Ishmael"),
            Key::KeyD => cx.set_frame_rate(FrameRate::OnDemand),
            Key::KeyF => cx.set_fullscreen(!cx.is_fullscreen()),
            Key::KeyL => cx.set_mouse_mode(MouseMode::Raw),
            Key::KeyM => cx.set_mouse_mode(MouseMode::Pointer),
            Key::KeyO => cx.load_save("quick").then(|probe, _, outcome| {
                probe.say(format!("loaded {:?}", outcome.map(|()| probe.coins)));
            }),
            Key::KeyP => panic!("<b>on purpose</b>"),
            Key::KeyQ => cx.exit(),
            Key::KeyR => cx.set_frame_rate(Rate::hz(7)),
            Key::KeyS => {
                self.coins = 7;
                cx.save("quick").then(|probe, _, outcome| probe.say(format!("saved {outcome:?}")));
            }
            Key::KeyT => self.typing = true,
            Key::KeyW => count_in_a_worker(cx),
            Key::KeyX => self.try_what_a_browser_lacks(),
            _ => {}
        }
    }

    fn try_what_a_browser_lacks(&self) {
        self.say(format!("periodic {:?}", Periodic::start("beat", Rate::hz(1), drop).err()));
        self.say(format!("priority {:?}", ProcessClass::High.set(Starvation::Prevent).err()));
        self.say(format!("headless {:?}", Headless::new().run(Server).err()));
    }
}

fn count_in_a_worker(cx: &mut Context<Probe>) {
    let mut count = 0;
    let slice = move || {
        count += 1;
        if count < 5000 { Progress::More(0.0) } else { Progress::Done(count) }
    };
    cx.spawn("count", slice, |probe, _, count| probe.say(format!("counted {count:?}")));
}

impl Game for Probe {
    const STATE: State<Self> = State::part(&|probe: &mut Self| &mut probe.coins);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        // Only their order tells these two apart, so no other build loads a save.
        cx.after(Duration::from_secs(3600), |probe, _| probe.coins += 1);
        cx.after(Duration::from_secs(3600), |probe, _| probe.coins *= 2);
        self.say(format!("farewell {:?}", tickwell::read_text(Path::new(FAREWELL))?));
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        self.say(format!("{event:?}"));
        match *event {
            Event::Pressed(Button::Key(Key::Enter)) => self.typing = false,
            Event::Pressed(Button::Key(key)) if !self.typing => self.handle_key(key, cx),
            _ => {}
        }
        cx.set_text_entry(self.typing);
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.counts() {
            publish("ticks_run", tick.number());
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        publish("frames_run", frame.number());
        if let Some(at) = self.pressed_at.take() {
            publish("age_of_a", (frame.now() - at).as_millis() as u64);
        }
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        Ok(tickwell::write_atomically(Path::new(FAREWELL), "goodbye")?)
    }
}

impl Draw<Canvas> for Probe {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(Color::hex(0x204080));
    }
}

fn publish(name: &str, number: u64) {
    Reflect::set(&global(), &name.into(), &(number as f64).into()).unwrap();
}

fn main() -> tickwell::Result<()> {
    let heard = Array::new();
    Reflect::set(&global(), &"heard".into(), &heard).unwrap();
    let runs_hidden = Reflect::has(&global(), &"runs_hidden".into()).unwrap();
    let hidden = if runs_hidden { Inactive::Run } else { Inactive::Pause };
    let window = Window::new("Probe")
        .settings(Settings::new().hidden(hidden))
        .crash_recording(CrashRecording::in_folder("crashes"));
    window.run(Probe { heard, typing: false, pressed_at: None, coins: 0 })
}
