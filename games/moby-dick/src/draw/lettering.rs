//! Paints the words: the heading, the clock, the line of help, and the notices over the chart.

use std::time::Duration;

use tickwell::{Align, Canvas, Color, GameInstant, TextStyle, Vec2};

use super::chart::outline;
use super::ink;
use super::layout::{BOTTOM, LEFT, RIGHT, TOP, WIDTH};
use crate::Logbook;
use crate::rules::{Outcome, ROWS, TIME_LIMIT, Voyage};

const HELP: &str =
    "Arrows or keypad steer  ·  Sail onto the whale while he is in your wake  ·  Esc quits";
const NEAR_MISS: &str = "He slips under the keel! He can only be caught in your wake.";
const NEAR_MISS_SHOWN: Duration = Duration::from_millis(2500);
/// With this little time left, the clock turns red.
const RUNNING_OUT: Duration = Duration::from_secs(10);
/// The ending waits for the ship to finish its last glide.
const ENDING_DELAY: Duration = Duration::from_millis(350);

const NOTICE_WIDTH: f32 = 560.0;
const LINE_HEIGHT: f32 = 24.0;

/// The words of the title screen.
pub fn title(canvas: &mut Canvas) {
    heading(canvas);
    clock(canvas, TIME_LIMIT);
    help(canvas, HELP, ink::INK);
    let story = [
        "The white whale swims unseen, until he blows",
        "or strays into the wake that your ship has left.",
        "Catch him there, before the rain washes it away.",
    ];
    notice(canvas, TOP + 220.0, "CALL ME ISHMAEL", &story, "Press an arrow key to set sail");
}

/// The words around a voyage, and over it once it has ended.
pub fn voyage(canvas: &mut Canvas, voyage: &Voyage, logbook: Logbook, now: GameInstant) {
    heading(canvas);
    clock(canvas, TIME_LIMIT - voyage.elapsed());
    score(canvas, logbook);
    let just_missed = voyage.near_miss().is_some_and(|missed| now - missed < NEAR_MISS_SHOWN);
    if just_missed && voyage.outcome().is_none() {
        help(canvas, NEAR_MISS, ink::RED_INK);
    } else {
        help(canvas, HELP, ink::INK);
    }
    if let Some((outcome, ended)) = voyage.outcome().zip(voyage.ended())
        && now - ended >= ENDING_DELAY
    {
        // In the half of the chart that the whale is not in.
        let top = if voyage.whale().cell.row < ROWS / 2 { BOTTOM - 196.0 } else { TOP + 40.0 };
        ending(canvas, top, outcome, logbook);
    }
}

/// The banner of a game that stands still.
pub fn paused(canvas: &mut Canvas) {
    let top = (TOP + BOTTOM) / 2.0 - 40.0;
    canvas.fill_rect(LEFT, top, RIGHT - LEFT, 80.0, ink::INK);
    canvas.text("PAUSED", WIDTH / 2.0, top + 12.0, centred(30.0, ink::PAPER));
    let hint = "Becalmed until you come back to this window";
    canvas.text(hint, WIDTH / 2.0, top + 51.0, centred(15.0, ink::BRASS));
}

fn heading(canvas: &mut Canvas) {
    canvas.text("MOBY DICK", LEFT - 12.0, 16.0, TextStyle::new(34.0, ink::INK));
    let subtitle = TextStyle::new(13.0, ink::FADED_INK);
    canvas.text("A chart of the Pequod's whaling grounds", LEFT - 11.0, 55.0, subtitle);
}

fn clock(canvas: &mut Canvas, left: Duration) {
    let color = if left <= RUNNING_OUT { ink::RED_INK } else { ink::INK };
    let seconds = left.as_millis().div_ceil(1000);
    let digits = format!("{}:{:02}", seconds / 60, seconds % 60);
    canvas.text(&digits, RIGHT + 12.0, 16.0, TextStyle::new(34.0, color).align(Align::Right));
    let (right, width) = (RIGHT + 12.0, 180.0);
    let full = width * left.div_duration_f32(TIME_LIMIT);
    canvas.fill_rect(right - width, 60.0, width, 7.0, ink::OLD_PAPER);
    canvas.fill_rect(right - full, 60.0, full, 7.0, color);
}

fn score(canvas: &mut Canvas, Logbook { voyages, wins, best }: Logbook) {
    if let Some(best) = best {
        let score = format!("Won {wins} of {voyages}  ·  Best {:.1} s", best.as_secs_f32());
        canvas.text(&score, WIDTH / 2.0 + 60.0, 30.0, centred(16.0, ink::FADED_INK));
    }
}

fn help(canvas: &mut Canvas, line: &str, color: Color) {
    canvas.text(line, WIDTH / 2.0, BOTTOM + 28.0, centred(15.0, color));
}

fn ending(canvas: &mut Canvas, top: f32, outcome: Outcome, logbook: Logbook) {
    let is_record = logbook.wins > 1 && logbook.best == Some(outcome.time);
    let (headline, line) = if outcome.won {
        let record = if is_record { " Your best yet!" } else { "" };
        let seconds = outcome.time.as_secs_f32();
        ("THE WHITE WHALE IS YOURS", format!("Caught in {seconds:.1} seconds.{record}"))
    } else {
        ("THE WHALE GOT AWAY", "Next time, ring his spout with your wake.".to_owned())
    };
    notice(canvas, top, headline, &[&line], "Space or an arrow key sails again");
}

/// A slip of paper on the chart: a headline, some lines, and what to do next.
fn notice(canvas: &mut Canvas, top: f32, headline: &str, lines: &[&str], prompt: &str) {
    let at = Vec2::new((WIDTH - NOTICE_WIDTH) / 2.0, top);
    let size = Vec2::new(NOTICE_WIDTH, 132.0 + LINE_HEIGHT * lines.len() as f32);
    canvas.fill_rect(at.x + 6.0, at.y + size.y, size.x, 6.0, ink::SHADOW);
    canvas.fill_rect(at.x + size.x, at.y + 6.0, 6.0, size.y - 6.0, ink::SHADOW);
    canvas.fill_rect(at.x, at.y, size.x, size.y, ink::PAPER);
    for (inset, width) in [(6.0, 2.0), (11.0, 1.0)] {
        let inset = Vec2::new(inset, inset);
        outline(canvas, at + inset, size - inset * 2.0, width, ink::INK);
    }
    canvas.text(headline, WIDTH / 2.0, top + 26.0, centred(28.0, ink::INK));
    for (index, line) in lines.iter().enumerate() {
        let y = top + 72.0 + LINE_HEIGHT * index as f32;
        canvas.text(line, WIDTH / 2.0, y, centred(16.0, ink::INK));
    }
    canvas.text(prompt, WIDTH / 2.0, top + size.y - 46.0, centred(17.0, ink::RED_INK));
}

fn centred(size: f32, color: Color) -> TextStyle<'static> {
    TextStyle::new(size, color).align(Align::Center)
}
