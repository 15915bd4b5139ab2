//! Puts a game's picture and its overlay on a renderer, and presents it.

use tickwell_core::host::Loop;
use tickwell_core::{Draw, Failure, Frame, FrameReport, Game, WindowId};

use super::renderer::{PictureTiming, Renderer};

/// Shows a game through a [`Renderer`]: draws it, adds the overlay, and presents. All of Tickwell's
/// hosts use one, and a host of your own can.
///
/// Where the renderer's present waits for the display, it gives spare-time work the time before
/// that wait, and tells the loop when the present has returned.
///
/// ```
/// use tickwell::host::{Loop, Presenter};
/// use tickwell::{Draw, Failure, Frame, Game, ManualClock, Renderer, Settings, Viewport};
///
/// struct Greeting;
///
/// impl Game for Greeting {}
///
/// impl Draw<String> for Greeting {
///     fn draw(&self, line: &mut String, _: &Frame) {
///         line.push_str("hello");
///     }
/// }
///
/// struct Printer(String);
///
/// impl Renderer for Printer {
///     type Target = String;
///
///     fn resize(&mut self, _: Viewport) -> Result<(), Failure> {
///         Ok(())
///     }
///
///     fn render(&mut self, draw: impl FnOnce(&mut String)) -> Result<(), Failure> {
///         self.0.clear();
///         Ok(draw(&mut self.0))
///     }
///
///     fn present(&mut self) -> Result<(), Failure> {
///         Ok(println!("{}", self.0))
///     }
/// }
///
/// let mut game = Loop::start(Greeting, ManualClock::new(), Settings::new())?;
/// let mut presenter = Presenter::new(Printer(String::new()));
/// presenter.frame(&mut game)?;
/// assert_eq!(presenter.renderer().0, "hello");
/// # Ok::<(), Failure>(())
/// ```
#[derive(Debug)]
pub struct Presenter<R> {
    renderer: R,
    /// Whether the window system says when to draw, so that a present never has to wait.
    is_told_when_to_draw: bool,
    /// Whether the renderer has said when a picture was shown.
    gives_vblanks: bool,
}

impl<R: Renderer> Presenter<R> {
    /// Takes a renderer. It must be told its [size](Renderer::resize) before the first picture.
    pub fn new(renderer: R) -> Self {
        Self { renderer, is_told_when_to_draw: false, gives_vblanks: false }
    }

    /// The renderer.
    pub fn renderer(&self) -> &R {
        &self.renderer
    }

    /// The renderer, to resize it or to change it.
    pub fn renderer_mut(&mut self) -> &mut R {
        &mut self.renderer
    }

    /// Runs one frame, and shows its picture.
    pub fn frame<G: Game + Draw<R::Target>>(
        &mut self,
        game: &mut Loop<G>,
    ) -> Result<FrameReport, Failure> {
        let (report, drawn) = self.frame_with(game, &mut || {});
        drawn.map(|_| report)
    }

    /// Shows the latest frame again, for a window that was uncovered or resized. No time passes.
    pub fn redraw<G: Game + Draw<R::Target>>(&mut self, game: &mut Loop<G>) -> Result<(), Failure> {
        self.redraw_with(game, WindowId::MAIN, &mut || {}).map(drop)
    }

    /// For a browser and for Wayland, which say when they want the next picture.
    #[cfg(feature = "window")]
    pub(super) fn told_when_to_draw(self, is_told_when_to_draw: bool) -> Self {
        Self { is_told_when_to_draw, ..self }
    }

    /// Whether a frame's present waits for the display.
    fn present_blocks(&self) -> bool {
        !self.is_told_when_to_draw && self.renderer.present_blocks()
    }

    /// Runs one frame, and says whether the renderer made a picture. If it did, `before_present` is
    /// called first, unless the present blocks.
    pub(super) fn frame_with<G: Game + Draw<R::Target>>(
        &mut self,
        game: &mut Loop<G>,
        before_present: &mut dyn FnMut(),
    ) -> (FrameReport, Result<bool, Failure>) {
        let blocks = self.present_blocks();
        let mut outcome = Ok(false);
        let report = game.frame(|game, frame| {
            outcome = self.paint(game, frame).and_then(|drawn| match blocks {
                true => Ok(drawn),
                false => self.present(drawn, before_present),
            });
        });
        // The wait for the display is not work, so it comes after the frame.
        if blocks && outcome.is_ok() {
            while game.run_slice() {}
            outcome = self.renderer.present().and(outcome);
            game.presented(game.now());
        }
        self.pass_on_timings(game);
        (report, outcome)
    }

    /// Whether the loop needs no vblanks from the window system.
    #[cfg(all(feature = "window", not(target_family = "wasm")))]
    pub(super) fn gives_vblanks(&self) -> bool {
        self.gives_vblanks
    }

    fn pass_on_timings<G: Game>(&mut self, game: &mut Loop<G>) {
        while let Some(timing) = self.renderer.next_timing() {
            match timing {
                PictureTiming::Shown { presented, at, refreshes } => {
                    self.gives_vblanks = true;
                    game.vblank(at, refreshes);
                    game.picture_shown(presented, at);
                }
                PictureTiming::GpuTook(cost) => game.gpu_took(cost),
            }
        }
    }

    pub(super) fn redraw_with<G: Game + Draw<R::Target>>(
        &mut self,
        game: &mut Loop<G>,
        window: WindowId,
        before_present: &mut dyn FnMut(),
    ) -> Result<bool, Failure> {
        let mut painted = Ok(false);
        game.redraw_window(window, |game, frame| painted = self.paint(game, frame));
        self.present(painted?, before_present)
    }

    fn paint(&mut self, game: &impl Draw<R::Target>, frame: &Frame) -> Result<bool, Failure> {
        let mut drawn = false;
        self.renderer.before_render(frame);
        self.renderer.render(|target| {
            drawn = true;
            game.draw(target, frame);
        })?;
        if drawn && frame.window() == WindowId::MAIN {
            self.renderer.overlay(frame)?;
        }
        Ok(drawn)
    }

    fn present(&mut self, drawn: bool, before_present: &mut dyn FnMut()) -> Result<bool, Failure> {
        if drawn {
            before_present();
        }
        self.renderer.present().map(|()| drawn)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tickwell_core::{ManualClock, Settings, Viewport};

    use super::*;

    struct Dot;

    impl Game for Dot {}

    impl Draw<Vec<&'static str>> for Dot {
        fn draw(&self, calls: &mut Vec<&'static str>, _: &Frame) {
            calls.push("draw");
        }
    }

    /// Its present takes 10 ms.
    #[derive(Default)]
    struct Slow {
        clock: ManualClock,
        calls: Vec<&'static str>,
        blocks: bool,
        skips: bool,
        timings: Vec<PictureTiming>,
    }

    impl Renderer for Slow {
        type Target = Vec<&'static str>;

        fn resize(&mut self, _: Viewport) -> Result<(), Failure> {
            Ok(())
        }

        fn render(&mut self, draw: impl FnOnce(&mut Self::Target)) -> Result<(), Failure> {
            if !self.skips {
                draw(&mut self.calls);
            }
            Ok(())
        }

        fn overlay(&mut self, _: &Frame) -> Result<(), Failure> {
            self.calls.push("overlay");
            Ok(())
        }

        fn present(&mut self) -> Result<(), Failure> {
            self.calls.push("present");
            self.clock.advance(Duration::from_millis(10));
            Ok(())
        }

        fn present_blocks(&self) -> bool {
            self.blocks
        }

        fn next_timing(&mut self) -> Option<PictureTiming> {
            self.timings.pop()
        }
    }

    /// Whether one frame was drawn, the renderer's calls, and the milliseconds charged to drawing.
    fn one_frame(renderer: Slow) -> (bool, Vec<&'static str>, u128) {
        let mut game = Loop::start(Dot, renderer.clock.clone(), Settings::new()).unwrap();
        let mut presenter = Presenter::new(renderer);
        let drawn = presenter.frame_with(&mut game, &mut || {}).1.unwrap();
        let draw = game.report().accounts().iter().find(|it| it.name == "draw").unwrap();
        (drawn, presenter.renderer.calls, draw.cost.total().as_millis())
    }

    #[test]
    fn a_present_counts_as_work_unless_it_waits_for_the_display() {
        let calls = vec!["draw", "overlay", "present"];
        assert_eq!(one_frame(Slow::default()), (true, calls.clone(), 10));
        assert_eq!(one_frame(Slow { blocks: true, ..Slow::default() }), (true, calls, 0));
    }

    #[test]
    fn what_the_renderer_knows_of_its_pictures_reaches_the_loop() {
        let mut presenter = Presenter::new(Slow::default());
        let clock = presenter.renderer.clock.clone();
        let mut game = Loop::start(Dot, clock, Settings::new()).unwrap();
        let cost = Duration::from_millis(3);
        for count in 0..200 {
            let (presented, at) = (game.now() - cost, game.now());
            let shown = PictureTiming::Shown { presented, at, refreshes: Some(count) };
            presenter.renderer.timings = vec![shown, PictureTiming::GpuTook(cost)];
            presenter.frame(&mut game).unwrap();
        }
        assert_eq!((game.report().gpu.count(), game.report().gpu.mean()), (200, cost));
        assert_eq!(game.report().refresh.map(|rate| rate.as_hz().round()), Some(100.0));
    }

    #[test]
    fn a_picture_that_was_skipped_gets_no_overlay() {
        assert_eq!(
            one_frame(Slow { skips: true, ..Slow::default() }),
            (false, vec!["present"], 10)
        );
    }
}
