//! The builder of a window, which is the same on a desktop and in a browser.

#[cfg(not(target_family = "wasm"))]
mod returning;

use tickwell_core::{Draw, Failure, Game, WindowId};

use super::Setup;
use super::window_attributes::{Icon, WindowAttributes};
use crate::{Host, Renderer, Result, Surface};

/// Runs a game in a window.
///
/// With no settings it is paced to the display, idle when hidden and safe across stalls. Presses
/// have the system's own timestamps, however long a frame takes.
///
/// A process can run a game in a window once in its life, and should do so on its main thread.
///
/// If the display goes away, as when the player logs out, the exit hook runs. `run` then gives an
/// error, unless the system ends the process first.
///
/// In a browser it is a canvas in the page. There `run` returns at once, the game goes on without
/// it, and a later error is shown in the page and in the console.
///
/// # On Windows
///
/// The game goes on while the window is moved or sized, or shows its menu. A key that is let go
/// meanwhile is released, and an exit or a panic ends the gesture. A caption button that is held is
/// not drawn as pressed. A remote desktop or a tablet sends positions in place of motion, so there
/// raw motion ends at the screen's edge.
///
/// # In a browser
///
/// A page can hold one game, which gives the page its title and icon. With `resizable(false)` the
/// game keeps the size that it asked for. `println!` prints nothing, priorities are refused, and
/// `run_returning` and `Surface::redraw_within` do not exist.
///
/// - Frames at the display's rate come from `requestAnimationFrame`, and so do uncapped ones. A
///   divisor applies only once the rate has been measured. Frames at any other rate are started by
///   a timer, and `Precision` has no effect.
/// - A hidden tab follows the `hidden` policy. A game that runs on is woken by a small worker,
///   which a content security policy must allow with `worker-src blob:`. A tab that the browser
///   freezes, or an iframe that is scrolled out of sight, has a stall.
/// - Leaving the page ends the game and runs `Game::exit`. The Back button then starts it anew.
/// - The game has the focus at the start, unless something else in the page has it.
/// - A relative mouse mode is a pointer lock, which the host asks for again at each click. Esc ends
///   it until the next click. Only Firefox tells a wheel from a touchpad, so elsewhere that is a
///   guess.
/// - Gamepads need no feature. A browser shows them only once one of their buttons has been pressed.
///   They are read before each frame and every 8 ms. Of a pad whose layout the browser does not know, only
///   the first stick and the first six buttons are read. Not every browser has rumble.
/// - Gamepads, copying text and keeping the screen on need a page from HTTPS or localhost.
/// - A recording of up to 256 MiB that is dropped on the game ends the present run, and plays. The game
///   gets no `Event::FileDropped`.
///
/// | keys | when the browser acts on them too |
/// |---|---|
/// | F5, F11, F12, Esc, media keys, and the chords that open or close a tab | always |
/// | F6 | unless the game has the overlay |
/// | Tab, and chords with Ctrl, Alt or Command | unless the pointer is locked, or the chord scrolls |
/// | all others, the wheel and the mouse's buttons | never, except that Ctrl with the wheel zooms |
#[must_use]
pub struct Window {
    attributes: WindowAttributes,
    #[cfg(feature = "canvas")]
    canvas_size: Option<[f32; 2]>,
    setup: Setup,
    others: Vec<(WindowId, Window)>,
}

impl Window {
    /// A resizable window of 800 by 600 points.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            attributes: WindowAttributes {
                title: title.into().replace('\0', " "),
                size: None,
                resizable: true,
                app_id: None,
                icon: None,
            },
            #[cfg(feature = "canvas")]
            canvas_size: None,
            setup: Setup::default(),
            others: Vec::new(),
        }
    }

    /// The size at which it opens, in the desktop's points, kept within 1 to 8,192.
    pub fn size(mut self, width: f32, height: f32) -> Self {
        self.attributes.size = Some([width, height].map(|side| (side as u32).clamp(1, 8192)));
        self
    }

    /// Whether the player can resize it.
    pub fn resizable(mut self, resizable: bool) -> Self {
        self.attributes.resizable = resizable;
        self
    }

    /// The icon in its title bar and the taskbar, or in a browser's tab. `rgba` has four bytes for
    /// each pixel, row by row from the top, with straight alpha. Running fails if it has any other
    /// length, or if a side is not within 1 to 1,024.
    ///
    /// Wayland takes the icon from the desktop entry that [`app_id`](Self::app_id) names, and macOS
    /// from the application's bundle.
    pub fn icon(mut self, width: u32, height: u32, rgba: &[u8]) -> Self {
        self.attributes.icon = Some(Icon { width, height, rgba: rgba.to_vec() });
        self
    }

    /// The id by which the desktop groups the game's windows and finds its launcher, such as
    /// `org.example.MobyDick`. On Linux it should be the name of the game's `.desktop` file.
    ///
    /// It is `WM_CLASS` on X11, the `app_id` on Wayland, and the process's AppUserModelID on Windows.
    pub fn app_id(mut self, id: impl Into<String>) -> Self {
        self.attributes.app_id = Some(id.into().replace('\0', ""));
        self
    }

    /// Gives the canvas a size of its own, which is scaled to fit the window and is also the size
    /// at which that opens, unless another is set. Otherwise a canvas unit is a desktop point.
    #[cfg(feature = "canvas")]
    pub fn canvas_size(mut self, width: f32, height: f32) -> Self {
        self.canvas_size = Some([width, height]);
        if self.attributes.size.is_none() { self.size(width, height) } else { self }
    }

    /// Adds a window that the game can [open and close](crate::Context::set_window_open) while it
    /// runs. Only the title, the sizes and the like are taken from `window`. A browser shows none.
    ///
    /// The game draws each window in turn, and [`Frame::window`](crate::Frame::window) says which. The
    /// main one sets the pace, and has the overlay, fullscreen and the mouse mode. Running fails if
    /// two have the same id.
    ///
    /// ```no_run
    /// use tickwell::WindowId;
    /// use tickwell::prelude::*;
    ///
    /// const MAP: WindowId = WindowId(1);
    ///
    /// struct Voyage;
    ///
    /// impl Game for Voyage {
    ///     fn tick(&mut self, tick: &mut Tick<Self>) {
    ///         if tick.input().pressed(Key::KeyM) {
    ///             tick.set_window_open(MAP, true);
    ///         }
    ///     }
    /// }
    ///
    /// # #[cfg(feature = "canvas")]
    /// impl Draw<Canvas> for Voyage {
    ///     fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
    ///         canvas.clear(if frame.window() == MAP { Color::WHITE } else { Color::BLACK });
    ///     }
    /// }
    ///
    /// # #[cfg(feature = "canvas")]
    /// Window::new("Voyage").also(MAP, Window::new("Map")).run(Voyage)?;
    /// # Ok::<(), tickwell::Error>(())
    /// ```
    ///
    /// Each event says which window it came from. Moving between the windows is no loss of focus,
    /// so with two open, a real loss comes 200 ms late. The game is hidden only when all its
    /// windows are. Closing the main one ends the game. A replay opens and closes the same windows,
    /// and its viewer cannot close them.
    pub fn also(mut self, id: WindowId, window: Window) -> Self {
        self.others.push((id, window));
        self
    }

    /// Runs the game until it ends, drawing it on the built-in canvas.
    #[cfg(feature = "canvas")]
    pub fn run<G: Game + Draw<crate::Canvas>>(self, game: G) -> Result<()> {
        #[cfg(not(target_family = "wasm"))]
        return self.run_returning(game).map(drop).map_err(Into::into);
        #[cfg(target_family = "wasm")]
        {
            let size = self.canvas_size;
            self.run_with(game, async move |it| super::window_system::CanvasRenderer::new(it, size))
        }
    }

    /// Runs the game until it ends, drawing it with the renderer that `make` builds for the window.
    ///
    /// For [more windows](Self::also) than one, use `run_returning_with`.
    pub fn run_with<G, R, Making>(
        self,
        game: G,
        make: impl FnOnce(Surface) -> Making + 'static,
    ) -> Result<()>
    where
        G: Game + Draw<R::Target>,
        R: Renderer,
        Making: Future<Output = Result<R, Failure>> + 'static,
    {
        #[cfg(not(target_family = "wasm"))]
        return self.run_with_one_renderer(game, make);
        #[cfg(target_family = "wasm")]
        {
            self.attributes.icon.iter().try_for_each(Icon::check)?;
            if self.setup.is_headless() {
                return crate::Headless::from(self.setup).run(game).map(drop);
            }
            super::window_system::run(self.attributes, self.setup, game, make)
        }
    }
}

impl Host for Window {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn setup_mut(&mut self) -> &mut Setup {
        &mut self.setup
    }
}
