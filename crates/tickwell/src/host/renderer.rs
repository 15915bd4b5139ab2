//! What a renderer must do.

use std::time::Duration;

use tickwell_core::{Failure, Frame, RealInstant, Vec2, Viewport};

/// What a [`Renderer`] has learnt of one of its earlier pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureTiming {
    /// The picture has reached the display, as Vulkan's present timing, DXGI's frame statistics and
    /// Metal's presented time tell. Both moments are on the [`SystemClock`](crate::SystemClock).
    ///
    /// The loop takes this for a vblank, and from then on leaves out those of the window system.
    Shown {
        /// When the renderer presented it.
        presented: RealInstant,
        /// When it first appeared.
        at: RealInstant,
        /// The display's own count of its refreshes, if it keeps one.
        refreshes: Option<u64>,
    },
    /// The GPU worked on the picture for this long. Low latency leaves room for that, an adaptive
    /// frame rate allows for it, and the report shows it.
    GpuTook(Duration),
}

/// Puts a game's picture in a window. An error from any method ends the loop.
///
/// A renderer that calls `draw` must then present. Otherwise a Wayland compositor never answers,
/// and the window counts as hidden.
pub trait Renderer: 'static {
    /// What the game [draws](tickwell_core::Draw) on. It may be the renderer itself.
    type Target: ?Sized;

    /// Hears of the window's size, before the first picture and after each change. It is never 0.
    fn resize(&mut self, viewport: Viewport) -> Result<(), Failure>;

    /// Hears which frame is drawn next. In a replay, the frame's input has the size that the player's
    /// window had, and the built-in canvas takes that size here.
    fn before_render(&mut self, _frame: &Frame) {}

    /// Makes a picture, by calling `draw` with the target. It may skip one, as for a lost surface.
    fn render(&mut self, draw: impl FnOnce(&mut Self::Target)) -> Result<(), Failure>;

    /// Adds to the picture that the game has just drawn, before it is presented. The built-in canvas
    /// shows its [`Figures`](crate::Figures) and the replay banner here.
    ///
    /// It is called for each picture: [`Frame::shows_overlay`] and [`Frame::playback`] say what is
    /// wanted.
    fn overlay(&mut self, _frame: &Frame) -> Result<(), Failure> {
        Ok(())
    }

    /// Shows the picture that [`render`](Self::render) made.
    fn present(&mut self) -> Result<(), Failure>;

    /// Whether [`present`](Self::present) waits for the display, as it does with vsync. The loop
    /// then lets it set the pace, treats each return after a wait as a vblank, and does not count
    /// it as work. Ask your graphics library to queue only one frame, for the least delay.
    ///
    /// Where the wait is in getting the next buffer, as in wgpu, do that at the end of `present`.
    /// In a browser and on Wayland this is not asked, since those say when to draw.
    fn present_blocks(&self) -> bool {
        false
    }

    /// Gives the next thing that has become known of earlier pictures, the oldest first. It is asked
    /// after each frame's present, until it has no more.
    fn next_timing(&mut self) -> Option<PictureTiming> {
        None
    }

    /// Turns a place in the window's physical pixels into the units that the game draws in.
    fn locate(&self, window: Vec2) -> Vec2 {
        window
    }

    /// Sees each of winit's events before the game does, for an interface such as egui. Return true
    /// to take it.
    ///
    /// A press, text, a turn of the wheel, a new touch or a file that is taken never reaches the game
    /// or its recording. Releases, the pointer's place, focus, size and closing always do, so no key sticks.
    /// To act on the game, [post](Frame::post) a message from drawing. To be drawn while the loop
    /// rests, call [`Surface::redraw_within`](crate::Surface::redraw_within).
    ///
    /// It cannot keep a key that is found down when focus comes from the game. On X11, outside the
    /// relative modes, it may see only the last of a batch of the mouse's moves.
    #[cfg(all(feature = "winit-0-30", not(target_family = "wasm")))]
    fn winit_0_30_event(&mut self, _event: &winit::event::WindowEvent) -> bool {
        false
    }

    /// Hears that the system has taken the window's surface away. Nothing is drawn until `resume`.
    fn suspend(&mut self) {}

    /// Hears that the surface is back.
    fn resume(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}
