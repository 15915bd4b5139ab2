//! The way in: an author describes a search, and then asks it a question.

use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tickwell_core::host::Edit;
use tickwell_core::{Binding, Bindings, Draw, Failure, Game, Settings, Vec2};

use crate::cause::Cause;
use crate::findings::{Bug, Effort, Findings, Route};
use crate::given;
use crate::picture::{Picture, Screenshot};
use crate::plan::{Plan, Start, Until};
use crate::session::conduct;
use crate::shared::Shared;
use crate::subject::{Drawing, Setup, Subject};

const WIN: &str = "win";
const LEAST_MEMORY: usize = 16 << 20;
const MAX_THREADS: usize = 1024;

/// Plays a game by itself, to finish it and to find what can go wrong in it.
///
/// It finds the controls by trying them. From the game's declared [`State`](tickwell_core::State) it learns
/// what counts as somewhere new, and goes on from the places that it has tried least. Each find is written
/// to a recording at once, and is then shrunk.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{Game, Key, State, Tick};
/// use tickwell_search::Search;
///
/// #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
/// struct Walker { x: f32 }
///
/// impl Game for Walker {
///     const STATE: State<Self> = State::whole();
///
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         self.x += tick.input().axis(Key::KeyA, Key::KeyD);
///     }
/// }
///
/// let minute = Duration::from_secs(60);
/// let route = Search::new(Walker::default).reach(|walker| walker.x > 500.0, minute)?;
/// assert_eq!(route.events(), 1);
///
/// let search = Search::new(Walker::default).invariant("stays on the screen", |walker| walker.x > -160.0);
/// let bug = search.run(minute).unwrap_err();
/// assert_eq!(bug.events(), 1);
/// # for file in [route.file(), bug.file()] { std::fs::remove_file(file.unwrap()).unwrap(); }
/// # Ok::<(), tickwell_search::Bug>(())
/// ```
///
/// The games run as on a [`Harness`](tickwell_core::Harness), so they save to memory. Give them no other
/// files of the player's. Each thread makes games of its own, so the game need not be `Send`. A game that
/// keeps its state in statics needs [`threads(1)`](Self::threads). Panics must unwind.
///
/// A panic on another thread, as in a Bevy system, is printed on every run, and so many times
/// during shrinking. Its place is found by its message.
#[must_use]
#[doc(alias("fuzz", "explore", "monkey"))]
pub struct Search<G> {
    setup: Setup<G>,
    plan: Plan,
}

/// Running a search. Each of these tells standard error how it goes. Shrinking may take what is left of
/// the `limit` of real time, and a quarter as much again.
impl<G: Game> Search<G> {
    /// A search among the games that `new_game` makes.
    pub fn new(new_game: impl FnMut() -> G + Send + 'static) -> Self {
        Self { setup: Setup::new(new_game), plan: Plan::default() }
    }

    /// Searches until the game panics, fails, hangs or breaks an invariant, or one of the
    /// [questions](Self::goal) has a bad answer. Otherwise it ends when its time is up.
    pub fn run(self, limit: Duration) -> Result<Effort, Bug> {
        let Findings { bugs, effort, .. } = self.conduct(Until::FirstBug, limit);
        bugs.into_iter().next().map_or(Ok(effort), Err)
    }

    /// Searches until `is_there` holds, and gives the way. It fails at a bug as [`run`](Self::run) does, and
    /// if its time is up first.
    pub fn reach(
        self,
        is_there: impl Fn(&G) -> bool + Send + Sync + 'static,
        limit: Duration,
    ) -> Result<Route, Bug> {
        const NAME: &str = "the place to reach";
        let until = Until::Goal(self.setup.goals.len());
        let Findings { bugs, routes, .. } = self.goal(NAME, is_there).conduct(until, limit);
        bugs.into_iter().next().map_or(Ok(()), Err)?;
        let route = routes.into_iter().find(|route| route.0.cause.is_like(&Cause::Goal(NAME)));
        Ok(route.expect("a goal that is not reached is a bug"))
    }

    /// Searches on past each find, and gives every bug and the way to every goal. A hang ends it early, and
    /// so does its 64th find. A long run that waits to be shrunk ends it after three quarters of its time.
    pub fn survey(self, limit: Duration) -> Findings {
        self.conduct(Until::TimeIsUp, limit)
    }

    /// Shrinks a recording that goes wrong, such as a player's crash, for up to `limit` of real time.
    /// It is an error if the recording cannot be read, or nothing goes wrong in it.
    pub fn shrink(self, recording: &[u8], limit: Duration) -> Result<Bug, Failure> {
        given::shrink(Arc::new(self.setup), &self.plan, recording, limit)
    }

    /// Plays a recording's input, and fails if the game panics, fails, hangs or breaks an invariant. This
    /// is the test that keeps a bug mended. Checksums are ignored.
    pub fn check(self, recording: &[u8]) -> Result<(), Failure> {
        let subject: Arc<dyn Subject> = Arc::new(self.setup);
        match given::fault_in(&subject, &self.plan, recording)? {
            Some((cause, reached)) => Err(format!("{cause}, after tick {}", reached.tick).into()),
            None => Ok(()),
        }
    }

    fn conduct(self, until: Until, limit: Duration) -> Findings {
        conduct(Shared::new(Arc::new(self.setup), self.plan, until), limit)
    }
}

/// Questions about the game.
impl<G: Game> Search<G> {
    /// Adds something that must hold after every frame.
    pub fn invariant(
        mut self,
        name: &'static str,
        holds: impl Fn(&G) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.setup.invariants.push((name, Box::new(holds)));
        self
    }

    /// Adds something that must be within reach. It replaces an earlier goal of the same name. A goal is
    /// no hint: the search only notices when it is there.
    pub fn goal(
        mut self,
        name: &'static str,
        is_there: impl Fn(&G) -> bool + Send + Sync + 'static,
    ) -> Self {
        match self.setup.goals.iter_mut().find(|(its, _)| *its == name) {
            Some(goal) => goal.1 = Box::new(is_there),
            None => self.setup.goals.push((name, Box::new(is_there))),
        }
        self
    }

    /// Adds the goal `"win"`, which must also stay within reach whatever the player does.
    ///
    /// Once it has won, the search tries to win from each place that it has been. It uses no control that
    /// pauses, rewinds or loads for that. If much effort finds no win, it reports the move that led there. That
    /// is no proof. A game that can be lost on purpose should have a plain [`goal`](Self::goal).
    pub fn winnable(self, is_won: impl Fn(&G) -> bool + Send + Sync + 'static) -> Self {
        let mut this = self.goal(WIN, is_won);
        this.plan.winnable = this.setup.goals.iter().position(|(name, _)| *name == WIN);
        this
    }

    /// Gives some of its runs to [`check_determinism`](tickwell_core::check_determinism).
    pub fn deterministic(mut self) -> Self {
        self.plan.checks_determinism = true;
        self
    }

    /// Saves at moments all over the game, unless it is paused. Each save must load in a new game, which
    /// must then play as the old one does. That finds what is missing from the declared state.
    pub fn saves_anywhere(mut self) -> Self {
        self.plan.checks_saves = true;
        self
    }

    /// Draws each frame on `target`, so that a panic in drawing is found too. That slows the search,
    /// and only one thread can draw at a time.
    pub fn drawing<Target: Send + 'static>(mut self, mut target: Target) -> Self
    where
        G: Draw<Target>,
    {
        self.setup.drawing =
            Some(Drawing::new(move |game: &G, frame| game.draw(&mut target, frame)));
        self
    }

    /// Searches near a recorded run: it varies the timing of the presses, and explores from all along it.
    ///
    /// Only the run's input is used, with each event at the start of a tick. It is an error if the
    /// recording cannot be read, or is of another game.
    pub fn near(mut self, recording: &[u8]) -> Result<Self, Failure> {
        given::expect_own(&self.setup, recording)?;
        self.plan.start = Start::near(Edit::read(recording)?);
        Ok(self)
    }

    /// Begins every run at this save, which is the bytes of a file. One that does not load is a bug.
    pub fn from_save(mut self, save: impl Into<Vec<u8>>) -> Self {
        self.plan.start = Start::Save(save.into());
        self
    }

    /// Sets how long a frame may take before the game counts as hung. The default is two seconds.
    ///
    /// A thread cannot be killed. A hang is met up to four times, to record it and to shrink its run, and those
    /// threads run on until the process ends.
    pub fn hangs_after(mut self, time: Duration) -> Self {
        self.plan.patience = time.min(Duration::from_secs(24 * 60 * 60));
        self
    }
}

/// Hints. None is needed, but they can make a search quicker.
impl<G: Game> Search<G> {
    /// Plays with all that these actions are bound to.
    pub fn actions<A: Clone + PartialEq>(self, bindings: &Bindings<A>) -> Self {
        self.controls(bindings.iter().flat_map(|(_, list)| list).copied())
    }

    /// Plays with these keys, buttons or chords. Once any controls are given, the search tries no others.
    /// Whenever the game asks for text, it types as well.
    pub fn controls(mut self, controls: impl IntoIterator<Item: Into<Binding>>) -> Self {
        self.plan.controls.bindings.extend(controls.into_iter().map(Into::into));
        self
    }

    /// Points and clicks anywhere within this size, in the units that the game draws in. The search then
    /// tries no keys but those that it is given.
    pub fn pointer(mut self, width: f32, height: f32) -> Self {
        self.plan.controls.pointer_area = Some(Vec2::new(width, height));
        self
    }

    /// Says which states count as the same, such as by the room, the keys and the player's tile. The
    /// search then keeps one moment for each value, and does not read the state.
    pub fn cells<C: Hash>(mut self, cell: impl Fn(&G) -> C + Send + Sync + 'static) -> Self {
        self.setup.cells = Some(Box::new(move |game, fields| cell(game).hash(fields)));
        self
    }

    /// Of two moments in one cell, keeps the one with more of this, such as health or ammunition.
    pub fn prefer<N: Into<i64>>(
        mut self,
        measure: impl Fn(&G) -> N + Send + Sync + 'static,
    ) -> Self {
        self.setup.preference = Some(Box::new(move |game| measure(game).into()));
        self
    }

    /// Says how far a game has come, as by its level. The search then favours the furthest values.
    ///
    /// A game that has declared no state needs this or [`cells`](Self::cells) to be searched deeply. The way
    /// to each moment is then played again each time.
    pub fn progress<N: Into<i64>>(
        mut self,
        measure: impl Fn(&G) -> N + Send + Sync + 'static,
    ) -> Self {
        self.setup.progress = Some(Box::new(move |game| measure(game).into()));
        self
    }
}

/// How it runs, and what it writes.
impl<G: Game> Search<G> {
    /// Sets the games' rates and policies. Unless these have a seed, most runs share one that follows
    /// from the search's, and some get their own.
    pub fn settings(mut self, settings: Settings) -> Self {
        self.setup.settings = settings;
        self
    }

    /// The seed of the search. On one thread, the same seed plays the same runs. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Uses this many threads, from 1 to 1,024, and not one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.plan.threads = threads.clamp(1, MAX_THREADS);
        self
    }

    /// Ends the search after about this many ticks. On one thread it then repeats exactly, however fast
    /// the machine is, provided that its time does not run out.
    pub fn max_ticks(mut self, ticks: u64) -> Self {
        self.plan.max_ticks = ticks;
        self
    }

    /// Shrinks the finds for no longer than this, however much time is left.
    pub fn shrinks_for(mut self, limit: Duration) -> Self {
        self.plan.most_shrinking = limit;
        self
    }

    /// Keeps the archive and the copies of the game within this many bytes, and not within 1 GiB. The least
    /// is 16 MiB. Each thread also needs its game, and about 4 MiB.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.plan.memory = bytes.max(LEAST_MEMORY);
        self
    }

    /// Where to write the recordings. The default is the system's folder for temporary files.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.plan.folder = folder.into();
        self
    }

    /// Goes on from all the archives in this folder, and in the end replaces them with one. To merge the
    /// work of several machines, copy their files into one folder.
    ///
    /// An archive holds input and no states, so it is still of use after the game has changed. A search uses
    /// only the runs that began as its own do: with a new game, or at the same save or recording.
    pub fn archive(mut self, folder: impl Into<PathBuf>) -> Self {
        self.plan.archive_folder = Some(folder.into());
        self
    }

    /// Writes a web page to this file, with the finds, the progress over time, and maps of where the
    /// search has been.
    pub fn page(mut self, file: impl Into<PathBuf>) -> Self {
        self.plan.page = Some(file.into());
        self
    }

    /// Draws each find on `target` for the [page](Self::page).
    pub fn pictures<Target: Screenshot + Send + 'static>(mut self, mut target: Target) -> Self
    where
        G: Draw<Target>,
    {
        self.setup.picturing = Some(Drawing::new(move |game: &G, frame| {
            game.draw(&mut target, frame);
            Picture::of(&target)
        }));
        self
    }
}
