//! Paints the game on the built-in canvas, from back to front.

mod art;
mod chart;
mod figures;
mod ink;
mod layout;
mod lettering;

use tickwell::{Canvas, Draw, Frame};

pub use art::{HULL, WHALE_SKIN};
pub use layout::{HEIGHT, WIDTH, cell_at};

use crate::MobyDick;

impl Draw<Canvas> for MobyDick {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let now = frame.now();
        chart::sheet(canvas);
        chart::sea(canvas, now);
        match self.voyage() {
            Some(voyage) => {
                chart::wake(canvas, voyage, now);
                chart::compass(canvas);
                figures::hunt(canvas, voyage, now);
                lettering::voyage(canvas, voyage, self.logbook(), now);
            }
            None => {
                chart::compass(canvas);
                figures::chase(canvas, now);
                lettering::title(canvas);
            }
        }
        if frame.is_paused() {
            lettering::paused(canvas);
        }
    }
}
