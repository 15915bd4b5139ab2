//! Running on a desktop, where `run` blocks and so can give the game back.

use tickwell_core::{Draw, Failure, Game, Report, WindowId};

use super::Window;
use crate::host::window_attributes::Icon;
use crate::host::window_system;
use crate::{Error, Headless, Renderer, Result, Stopped, Surface};

/// These do not exist in a browser, where a game outlives the call that starts it.
impl Window {
    /// As [`run`](Self::run), but gives the game back: with the timing of the run, or with the error.
    ///
    /// On macOS, quitting from the menu ends the process after the game's exit hook, so this does not
    /// return then.
    ///
    /// ```no_run
    /// # use tickwell::prelude::*;
    /// # use tickwell::{Error, Stopped};
    /// # struct Life;
    /// # impl Game for Life {}
    /// # impl Draw<Canvas> for Life { fn draw(&self, _: &mut Canvas, _: &Frame) {} }
    /// let (life, report) = match Window::new("Life").run_returning(Life) {
    ///     Err(Stopped { error: Error::NoDisplay(_), game, .. }) => Headless::new().run(game)?,
    ///     ended => ended?,
    /// };
    /// # Ok::<(), Error>(())
    /// ```
    #[cfg(feature = "canvas")]
    pub fn run_returning<G: Game + Draw<crate::Canvas>>(
        self,
        game: G,
    ) -> Result<(G, Report), Stopped<G>> {
        let sizes: Vec<_> = self.all().map(|(id, window)| (id, window.canvas_size)).collect();
        self.run_returning_with(game, move |surface| {
            let size = sizes.iter().find(|it| it.0 == surface.window_id()).and_then(|it| it.1);
            std::future::ready(window_system::CanvasRenderer::new(surface, size))
        })
    }

    /// As [`run_with`](Self::run_with), but gives the game back. `make` is called each time that one
    /// of its [windows](Self::also) opens.
    pub fn run_returning_with<G, R, Making>(
        self,
        game: G,
        mut make: impl FnMut(Surface) -> Making + 'static,
    ) -> Result<(G, Report), Stopped<G>>
    where
        G: Game + Draw<R::Target>,
        R: Renderer,
        Making: Future<Output = Result<R, Failure>>,
    {
        if let Err(error) = self.check() {
            return Err(error.with(game));
        }
        if self.setup.is_headless() {
            return Headless::from(self.setup).run_returning(game);
        }
        let mut windows = vec![(WindowId::MAIN, self.attributes)];
        windows.extend(self.others.into_iter().map(|(id, window)| (id, window.attributes)));
        let make = move |surface| pollster::block_on(make(surface));
        window_system::run(windows, self.setup, game, Box::new(make))
    }

    /// [`run_with`](Self::run_with) on a desktop. Its `make` can be called only once.
    pub(super) fn run_with_one_renderer<G, R, Making>(
        self,
        game: G,
        make: impl FnOnce(Surface) -> Making + 'static,
    ) -> Result<()>
    where
        G: Game + Draw<R::Target>,
        R: Renderer,
        Making: Future<Output = Result<R, Failure>>,
    {
        const ONLY_ONE: &str =
            "`run_with` makes one renderer: for more windows, use `run_returning_with`";
        if !self.others.is_empty() {
            return Err(Error::Window(ONLY_ONE.into()));
        }
        let mut make = Some(make);
        self.run_returning_with(game, move |surface| {
            let making = make.take().map(|make| make(surface));
            async { making.ok_or(ONLY_ONE)?.await }
        })?;
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = (WindowId, &Self)> {
        let others = self.others.iter().map(|(id, window)| (*id, window));
        std::iter::once((WindowId::MAIN, self)).chain(others)
    }

    fn check(&self) -> Result<()> {
        for (index, (id, window)) in self.all().enumerate() {
            window.attributes.icon.iter().try_for_each(Icon::check)?;
            if self.all().take(index).any(|(earlier, _)| earlier == id) {
                let cause = format!("two windows have the id {}, and the main one's is 0", id.0);
                return Err(Error::Window(cause.into()));
            }
        }
        Ok(())
    }
}

#[cfg(all(test, feature = "canvas"))]
mod tests {
    use tickwell_core::{Context, Frame, Tick};

    use super::*;
    use crate::{Canvas, Host};

    /// Fails in its start hook or ends in its first tick.
    #[derive(Default)]
    struct Diary {
        fails: bool,
        notes: Vec<&'static str>,
    }

    impl Game for Diary {
        fn start(&mut self, _: &mut Context<Self>) -> Result<(), Failure> {
            self.notes.push("start");
            if self.fails { Err("no ink".into()) } else { Ok(()) }
        }

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.notes.push("tick");
            tick.exit();
        }
    }

    impl Draw<Canvas> for Diary {
        fn draw(&self, _: &mut Canvas, _: &Frame) {}
    }

    fn headless() -> Window {
        let mut window = Window::new("").leave_signals();
        window.setup.plan.is_headless = true;
        window
    }

    fn stopped(window: Window, fails: bool) -> (String, Vec<&'static str>) {
        let stopped = window.run_returning(Diary { fails, notes: vec![] }).map(drop).unwrap_err();
        (stopped.to_string(), stopped.game.notes)
    }

    #[test]
    fn the_game_comes_back_however_it_ends() {
        assert_eq!(headless().run_returning(Diary::default()).unwrap().0.notes, ["start", "tick"]);
        assert_eq!(stopped(headless(), true), ("no ink".into(), vec!["start"]));
        let (error, notes) = stopped(headless().replay("no such file"), false);
        assert!(error.starts_with("cannot read the recording") && notes.is_empty());
    }

    #[test]
    fn two_windows_with_one_id_are_refused() {
        for id in [0, 1].map(WindowId) {
            let window = headless().also(WindowId(1), Window::new("")).also(id, Window::new(""));
            assert!(
                stopped(window, false).0.contains(&format!("two windows have the id {}", id.0))
            );
        }
    }
}
