//! The timing figures and the replay banner, as text on top of the game.

use std::fmt::Write;

use tickwell::{Figures, Frame, Playback, Speed};

use crate::{Color, Grid, Style};

const PAPER: Color = Color::hex(0x0b_0e_14);
const AMBER: Color = Color::hex(0xff_c8_57);
const KEYS: &str = "F3 hide  F6 pause  F7 step  F8 F9 speed";
const REPLAY_KEYS: &str = "Space pause  ←→ step  ↑↓ speed  Enter take over  Esc quit";

#[derive(Default)]
pub struct Overlay {
    /// From when they were first shown.
    figures: Option<Figures>,
    /// Kept for its memory. Writing to it cannot fail.
    text: String,
}

impl Overlay {
    pub fn draw(&mut self, grid: &mut Grid, frame: &Frame) {
        if frame.shows_overlay() {
            self.figures.get_or_insert_default();
        }
        if let Some(figures) = &mut self.figures {
            figures.update(frame);
            if frame.shows_overlay() {
                panel(grid, &mut self.text, figures, frame);
            }
        }
        if let Some(playback) = frame.playback() {
            banner(grid, &mut self.text, playback);
        }
    }
}

fn panel(grid: &mut Grid, text: &mut String, figures: &Figures, frame: &Frame) {
    text.clear();
    let _ = match figures.budget() {
        Some(budget) => write!(text, "budget {:.1} ms", budget.as_secs_f64() * 1e3),
        None => write!(text, "uncapped"),
    };
    let paused = if frame.is_paused() { "  PAUSED" } else { "" };
    let _ = write!(text, "  speed {}{paused}\n{figures}\n{KEYS}", rounded(frame.speed()));
    let width = text.lines().map(Grid::text_width).max().unwrap_or(0);
    for (line, y) in text.lines().zip(0..) {
        grid.fill(0, y, width + 2, 1, PAPER);
        grid.text(line, 1, y, Style::new().color(Color::WHITE));
    }
}

fn banner(grid: &mut Grid, text: &mut String, playback: Playback) {
    let tick = playback.tick;
    text.clear();
    let _ = match playback.speed {
        _ if playback.paused => write!(text, "REPLAY {tick} PAUSED"),
        Some(speed) => write!(text, "REPLAY {tick} {}×", rounded(speed)),
        None => write!(text, "REPLAY {tick}"),
    };
    let y = grid.height() - 1;
    let style = Style::new().color(Color::BLACK);
    grid.fill(0, y, grid.width(), 1, AMBER);
    let end = grid.text(text, 1, y, style.bold());
    let mut note = REPLAY_KEYS;
    if playback.cannot_go_back {
        note = "To go back, the game needs Game::seeking.";
    } else if let Some(first) = playback.diverged_at.filter(|first| tick >= *first) {
        text.clear();
        let _ = write!(text, "Diverged at tick {first}. Enter takes over, Esc quits.");
        note = text;
    }
    let note_x = grid.width() - Grid::text_width(note) - 1;
    grid.text(note, note_x.max(end + 2), y, style);
}

fn rounded(speed: Speed) -> f64 {
    (speed.factor() * 1e3).round() / 1e3
}

#[cfg(test)]
mod tests {
    use tickwell::host::Loop;
    use tickwell::{Event, Game, Key, ManualClock, Settings};

    use super::*;

    struct Empty;

    impl Game for Empty {}

    #[test]
    fn the_figures_show_the_speed_and_the_pause_until_f3_hides_them() {
        let settings = Settings::default().overlay(true);
        let mut game = Loop::start(Empty, ManualClock::new(), settings).unwrap();
        let mut overlay = Overlay::default();
        let mut after = |key| {
            let mut grid = Grid::new(80, 24);
            game.event(Event::press(key));
            game.frame(|_, frame| overlay.draw(&mut grid, frame));
            grid.to_string()
        };
        assert!(after(Key::F8).contains("speed 0.5"));
        let paused = after(Key::F6);
        assert!(["PAUSED", "p99", "draw", KEYS].iter().all(|it| paused.contains(it)), "{paused}");
        assert_eq!(after(Key::F3).trim(), "");
    }

    #[test]
    fn the_banner_and_its_keys_fit_the_last_of_eighty_columns() {
        let mut grid = Grid::new(80, 2);
        let mut playback = Playback::default();
        playback.paused = true;
        playback.tick = 216_000;
        banner(&mut grid, &mut String::new(), playback);
        assert_eq!(grid.to_string().trim(), format!("REPLAY 216000 PAUSED  {REPLAY_KEYS}"));
    }
}
