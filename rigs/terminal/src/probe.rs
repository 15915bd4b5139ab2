//! A game that shows what it hears, and misbehaves on request.
//!
//! With an argument, it writes that file once it has run 60 ticks of noise, or else when it ends.

use std::path::PathBuf;

use tickwell::Report;
use tickwell::prelude::*;
use tickwell_terminal::{Color, Grid, Style, Terminal};

#[derive(Default)]
struct Probe {
    heard: Vec<String>,
    typed: String,
    is_typing: bool,
    noisy_ticks: Option<u32>,
    marker: Option<PathBuf>,
}

impl Probe {
    fn handle_key(&mut self, key: Key, cx: &mut Context<Self>) {
        match key {
            Key::Tab => {
                self.is_typing ^= true;
                cx.set_text_entry(self.is_typing);
            }
            _ if self.is_typing => {}
            Key::KeyQ => cx.exit(),
            Key::KeyF => cx.fail("the mast broke"),
            Key::KeyP => panic!("the hull broke"),
            Key::KeyT => _ = std::thread::spawn(|| panic!("an oar broke")).join(),
            Key::KeyL => eprintln!("a line for the log"),
            Key::KeyE => {
                eprintln!("the rudder broke");
                std::process::exit(3);
            }
            Key::KeyN => self.noisy_ticks = Some(0),
            Key::KeyS => loop {
                std::thread::park();
            },
            _ => {}
        }
    }

    fn write_marker(&self) -> std::io::Result<()> {
        self.marker.iter().try_for_each(|path| std::fs::write(path, ""))
    }
}

impl Game for Probe {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        match *event {
            Event::Pressed(button) => self.heard.push(format!("+{button}")),
            Event::Released(button) => self.heard.push(format!("-{button}")),
            Event::Focused(is_on) => self.heard.push(format!("focus={is_on}")),
            Event::MouseMoved(to) => self.heard.push(format!("@{},{}", to.window.x, to.window.y)),
            Event::Text(character) => self.typed.push(character),
            _ => {}
        }
        if let Event::Pressed(Button::Key(key)) = *event {
            self.handle_key(key, cx);
        }
        false
    }

    fn tick(&mut self, _: &mut Tick<Self>) {
        self.noisy_ticks = self.noisy_ticks.map(|ticks| ticks + 1);
        if self.noisy_ticks == Some(60) {
            self.write_marker().unwrap();
        }
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        Ok(self.write_marker()?)
    }
}

impl Draw<Grid> for Probe {
    fn draw(&self, grid: &mut Grid, frame: &Frame) {
        if let Some(ticks @ ..60) = self.noisy_ticks {
            for cell in 0..grid.width() * grid.height() {
                let color = Color::hex((cell as u32 + ticks).wrapping_mul(0x9e37_79b1));
                grid.fill(cell % grid.width(), cell / grid.width(), 1, 1, color);
            }
        }
        let lines = [
            format!("probe {}x{}", grid.width(), grid.height()),
            self.heard[self.heard.len().saturating_sub(6)..].join(" ") + ";",
            format!("typing={} <{}>", self.is_typing, self.typed),
            format!("noise={:?}", self.noisy_ticks.map(|ticks| ticks.min(60))),
            format!("dropped {} s", frame.report().dropped.as_secs()),
        ];
        for (line, y) in lines.iter().zip(0..) {
            grid.text(line, 0, y, Style::new().color(Color::WHITE).on(Color::hex(0x123650)));
        }
    }
}

fn main() -> Result<(), tickwell_terminal::Error> {
    let marker = std::env::args_os().nth(1).map(PathBuf::from);
    Terminal::new().min_size(40, 10).run(Probe { marker, ..Probe::default() })
}
