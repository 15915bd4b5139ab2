//! Draws the settings screen: its headings, the conflicts of bindings, and the graph of the cloud's
//! thread.

use tickwell::Input;

use super::view::{FADED, PLAIN, RED, Rect, View, shorten};
use crate::screens::CloudPreview;
use crate::{Choice, MobyDick, Screen, ui_text};

pub const PANEL: Rect = Rect::centred(4, 78, 19);
/// The first line of each of the two columns.
const STEERING: Rect = Rect::new(PANEL.x + 2, PANEL.y + 3, 38, 1);
const PRIORITY: Rect = Rect::new(PANEL.x + 41, PANEL.y + 3, 35, 1);
const BOTTOM_ROW: i32 = PANEL.y + PANEL.height - 2;
const BARS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

pub fn button_rect(choice: Choice) -> Rect {
    match choice {
        Choice::Open(Screen::Rebind(steer)) => Rect { y: STEERING.y + steer as i32, ..STEERING },
        Choice::Open(Screen::Levels(target)) => Rect { y: PRIORITY.y + target as i32, ..PRIORITY },
        Choice::ResetBindings => Rect::new(STEERING.x + 1, BOTTOM_ROW, 21, 1),
        _ => Rect::new(PRIORITY.x + PRIORITY.width - 15, BOTTOM_ROW, 14, 1),
    }
}

/// Draws everything but the buttons.
pub fn draw(view: &mut View, game: &MobyDick, input: &Input) {
    view.text("STEERING", STEERING.x + 1, PANEL.y + 1, PLAIN.bold());
    view.text("PRIORITY", PRIORITY.x + 1, PANEL.y + 1, PLAIN.bold());
    for (line, y) in ui_text::conflicts(game, input).iter().zip(BOTTOM_ROW - 3..) {
        view.text(&shorten(line, PANEL.width - 6), STEERING.x + 1, y, RED);
    }
    if let Some(preview) = &game.menus.preview {
        lateness_graph(view, preview);
    }
}

/// A bar for each recent beat's lateness, on a logarithmic scale from 10 µs to 1 s.
fn lateness_graph(view: &mut View, preview: &CloudPreview) {
    let x = PRIORITY.x + 1;
    let y = PRIORITY.y + 4;
    let width = PRIORITY.width - 2;
    view.text(ui_text::LATENESS_HEADING, x, y, FADED);
    let latest = preview.lateness.iter().rev().take(width as usize).rev();
    for (&late, x) in latest.zip(x..) {
        let bar = BARS[((CloudPreview::height_of(late) * 8.0) as usize).min(7)];
        view.text(bar, x, y + 1, if late >= CloudPreview::VISIBLY_LATE { RED } else { PLAIN });
    }
    for ((name, value), y) in ui_text::timing_stats(preview).iter().zip(y + 2..) {
        view.text(name, x, y, PLAIN);
        view.right(value, x + width, y, PLAIN);
    }
}
