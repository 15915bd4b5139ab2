//! Draws the game in a terminal of 80 by 24, from back to front.

mod hud;
mod menus;
mod sea;
mod settings;
mod view;

use tickwell::{Draw, Frame};
use tickwell_terminal::Grid;

use self::view::View;
pub use self::view::{COLUMNS, ROWS};
use crate::MobyDick;

impl Draw<Grid> for MobyDick {
    fn draw(&self, grid: &mut Grid, frame: &Frame) {
        let view = &mut View::centred_in(grid);
        hud::draw(view, self, frame.now());
        sea::draw(view, self);
        menus::draw(view, self, frame);
        hud::notices(view, self.notices());
        if frame.is_paused() {
            hud::paused(view);
        }
    }
}
