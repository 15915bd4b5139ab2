//! Four in a row. A frame runs only when something happens, as the counter shows. Without focus the
//! game is paused, but its opponent thinks on, and its move wakes the loop.
//!
//! Click a column to drop a disc. N starts a new game.

use tickwell::prelude::*;
use tickwell::{Random, TaskId};

use crate::board::Board;

mod board;

/// How many games the opponent imagines for each column.
const TRIALS: u32 = 50_000;
const CELL: f32 = 50.0;
const CORNER: Vec2 = Vec2::new(145.0, 52.0);
const PLAYERS: [Color; 2] = [Color::hex(0xff_cc_66), Color::hex(0xff_7a_66)];
const LABEL: TextStyle = TextStyle::new(18.0, Color::hex(0x9a_a5_b8)).align(Align::Center);

#[derive(Default)]
struct Match {
    board: Board,
    thinking: Option<TaskId>,
}

impl Match {
    fn think(&mut self, cx: &mut Context<Self>) {
        let board = self.board;
        let mut random = Random::new(cx.random().next_u64());
        let mut moves = Vec::from_iter(board.moves().map(|after| (0, after)));
        let mut trials = 0;
        let imagine = move || {
            moves.iter_mut().for_each(|(score, after)| *score += after.play_out(&mut random));
            trials += 1;
            match trials {
                TRIALS => Progress::Done(moves.iter().max().map_or(board, |(_, best)| *best)),
                _ => Progress::More(trials as f32 / TRIALS as f32),
            }
        };
        self.thinking = Some(cx.spawn("opponent", imagine, |game, frame, moved| match moved {
            Ok(board) => *game = Self { board, thinking: None },
            Err(error) => frame.fail(error),
        }));
    }
}

impl Game for Match {
    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        for timed in frame.input().events() {
            if timed.event == Event::press(Key::KeyN) {
                std::mem::take(self).thinking.map(|job| frame.cancel(job));
            } else if timed.event == Event::press(MouseButton::Left)
                && self.thinking.is_none()
                && let Some(pointer) = timed.pointer
                && let Some(board) =
                    self.board.play(((pointer.canvas.x - CORNER.x) / CELL).floor() as i32)
            {
                self.board = board;
                self.think(frame);
            }
        }
    }
}

impl Draw<Canvas> for Match {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        for (column, row, owner) in self.board.cells() {
            let at = CORNER + Vec2::new(column as f32 + 0.5, 5.5 - row as f32) * CELL;
            let color = owner.map_or(Color::hex(0x27_2e_3d), |player| PLAYERS[player]);
            canvas.fill_circle(at.x, at.y, 21.0, color);
        }
        let status = match self.board.winner() {
            Some(player) => ["You win", "You lose"][player],
            None if self.thinking.is_some() => "Thinking...",
            None if self.board.moves().count() == 0 => "A draw",
            None => "Your move",
        };
        canvas.text(&format!("{status}    frames: {}", frame.report().frames), 320.0, 20.0, LABEL);
        canvas.text("click: drop a disc    N: new game", 320.0, 364.0, LABEL);
    }
}

fn main() -> tickwell::Result<()> {
    let settings = Settings::new().frame_rate(FrameRate::OnDemand).unfocused(Inactive::Pause);
    Window::new("Turn based").canvas_size(640.0, 400.0).settings(settings).run(Match::default())
}
