//! Makes a window's pixels from the game's canvas and the overlay.
//!
//! A live game's canvas has the size of the window. In a replay it has the size that the player's
//! window had, and its picture is scaled into the room that the banner and the timeline leave.

use tickwell_core::{Frame, Vec2, Viewport};

use super::Canvas;
use super::overlay::{Overlay, cover};
use super::target::clamped;

pub(crate) struct Screen {
    /// What the game draws on.
    pub canvas: Canvas,
    has_own_units: bool,
    window: Viewport,
    overlay: Overlay,
    /// In a replay, the scaled picture. It has the size of the window.
    fitted: Option<Canvas>,
}

impl Screen {
    pub fn new(logical_size: Option<[f32; 2]>) -> Self {
        let mut canvas = Canvas::new(0, 0);
        canvas.set_logical_size(logical_size);
        let window = Viewport { width: 0, height: 0, scale: 1.0 };
        let has_own_units = logical_size.is_some();
        Self { canvas, has_own_units, window, overlay: Overlay::default(), fitted: None }
    }

    /// The width and height of what [`show`](Self::show) fills.
    pub fn pixel_size(&self) -> [u32; 2] {
        [self.window.width, self.window.height]
    }

    pub fn resize(&mut self, window: Viewport) {
        self.window = clamped(window);
        self.overlay.fit(self.window);
        self.fitted.as_mut().unwrap_or(&mut self.canvas).resize(self.window);
    }

    /// Gives the canvas its size for this frame.
    pub fn prepare(&mut self, frame: &Frame) {
        let is_replay = frame.playback().is_some();
        // A run that was recorded with no window has no size. A game with units of its own needs none,
        // and may have been recorded in a terminal, whose size is in cells.
        let needs_size = is_replay && !self.has_own_units;
        let recorded = frame.input().viewport_in(frame.window()).filter(|_| needs_size);
        self.canvas.resize(recorded.unwrap_or(self.window));
        if is_replay != self.fitted.is_some() {
            self.fitted = is_replay.then(|| Canvas::new(self.window.width, self.window.height));
        }
    }

    pub fn draw_overlay(&mut self, frame: &Frame) {
        self.overlay.draw(frame);
    }

    /// Fills the window's pixels with `0x00RRGGBB` values.
    pub fn show(&mut self, pixels: &mut [u32]) {
        if let Some(fitted) = &mut self.fitted {
            let rows = self.overlay.rows_above_banner().unwrap_or(self.window.height as usize);
            fitted.show_fitted(&self.canvas, rows);
        }
        let picture = self.fitted.as_ref().unwrap_or(&self.canvas).pixels();
        let length = pixels.len().min(picture.len());
        pixels[..length].copy_from_slice(&picture[..length]);
        cover(&self.overlay, pixels, self.window.width as usize);
    }

    /// Turns a place in the window into the units of a live game's canvas. The viewer's pointer reaches
    /// a replayed game only when that is taken over, and so has become live.
    pub fn locate(&self, place: Vec2) -> Vec2 {
        self.canvas.locate_in(self.window, place)
    }
}

#[cfg(test)]
mod tests {
    use tickwell_core::host::{Door, Loop};
    use tickwell_core::{Command, Event, Game, Harness, ManualClock, Replay, Settings, WindowId};

    use super::*;
    use crate::Color;

    const SKY: u32 = 0x20_40_80;
    const FLOOR: u32 = 0x10_c0_30;
    const MAP: WindowId = WindowId(1);

    struct Cave;

    impl Game for Cave {}

    fn sized(width: u32, height: u32) -> Viewport {
        Viewport { width, height, scale: 1.0 }
    }

    /// A replay that stands after the main window has grown from 480 by 320 to 900 by 600.
    fn replay() -> Loop<Cave> {
        let mut play = Harness::new(Cave);
        play.event(Event::WindowResized(MAP, sized(200, 100)));
        for size in [sized(480, 320), sized(900, 600)] {
            play.event(Event::Resized(size));
            play.advance_ticks(10);
        }
        let door = Door::new().replay(Replay::from_bytes(play.finish().1).unwrap()).seekable();
        let mut game = Loop::start_with(Cave, ManualClock::new(), Settings::new(), door).unwrap();
        game.command(Command::RunToTick(15));
        game.frame(|_, _| {});
        game
    }

    /// The window's pixels, for a sky with a floor in its last 30 units.
    fn picture(screen: &mut Screen, game: &mut Loop<Cave>, window: WindowId) -> Vec<u32> {
        game.redraw_window(window, |_, frame| {
            screen.prepare(frame);
            let canvas = &mut screen.canvas;
            canvas.clear(Color::hex(SKY));
            canvas.fill_rect(0.0, canvas.height() - 30.0, canvas.width(), 30.0, Color::hex(FLOOR));
            if window == WindowId::MAIN {
                screen.draw_overlay(frame);
            }
        });
        let mut pixels = vec![1; screen.pixel_size().iter().product::<u32>() as usize];
        screen.show(&mut pixels);
        pixels
    }

    fn screen(window: Viewport) -> Screen {
        let mut screen = Screen::new(None);
        screen.resize(window);
        screen
    }

    fn count(pixels: &[u32], color: u32) -> usize {
        pixels.iter().filter(|pixel| **pixel == color).count()
    }

    #[test]
    fn a_replay_shows_all_of_the_recorded_picture_above_its_banner() {
        // The banner and the timeline take 68 rows, which leaves half of the recorded height.
        let mut screen = screen(sized(480, 368));
        let pixels = picture(&mut screen, &mut replay(), WindowId::MAIN);
        assert_eq!([screen.canvas.width(), screen.canvas.height()], [900.0, 600.0]);
        assert_eq!([SKY, FLOOR].map(|color| count(&pixels, color)), [450 * 285, 450 * 15]);
        assert_eq!(pixels[299 * 480 + 14..][..2], [0, FLOOR]);
    }

    #[test]
    fn a_game_with_units_of_its_own_is_drawn_at_the_viewers_resolution() {
        let mut screen = Screen::new(Some([90.0, 60.0]));
        screen.resize(sized(480, 368));
        picture(&mut screen, &mut replay(), WindowId::MAIN);
        assert_eq!(screen.canvas.pixels().len(), 480 * 368);
    }

    #[test]
    fn a_second_window_shows_its_own_recorded_picture() {
        let pixels = picture(&mut screen(sized(400, 400)), &mut replay(), MAP);
        assert_eq!([SKY, FLOOR].map(|color| count(&pixels, color)), [400 * 140, 400 * 60]);
    }

    #[test]
    fn after_a_take_over_the_game_has_the_whole_window() {
        let (mut screen, mut game) = (screen(sized(480, 320)), replay());
        picture(&mut screen, &mut game, WindowId::MAIN);
        game.command(Command::TakeOver);
        game.frame(|_, _| {});
        let pixels = picture(&mut screen, &mut game, WindowId::MAIN);
        assert_eq!([SKY, FLOOR].map(|color| count(&pixels, color)), [480 * 290, 480 * 30]);
    }

    #[test]
    fn a_window_with_no_room_beside_the_banner_shows_only_that() {
        for (width, height) in [(1, 1), (300, 20), (0, 0)] {
            let pixels = picture(&mut screen(sized(width, height)), &mut replay(), WindowId::MAIN);
            assert_eq!(count(&pixels, SKY) + count(&pixels, 1), 0);
        }
    }
}
