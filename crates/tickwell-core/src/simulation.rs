//! A game's ticks, run from outside with no clock, and snapshots to go back to.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

use crate::draw::{Draw, Frame};
use crate::failure::Failure;
use crate::input::{Button, Event};
use crate::message::{Message, SendError};
use crate::settings::Settings;
use crate::state::{Cloner, Encoded, EncodedGame, SaveError};
use crate::stats::Meter;
use crate::time::ManualClock;
use crate::world::{
    ClosureId, Extent, Game, InputViews, Lifecycle, LoopState, Moment, Provenance, World,
};

/// A game whose ticks you run yourself, with the input that you give: for rollback, lockstep, or
/// looking ahead.
///
/// It has no clock and no frames, so only [`Game::start`], the hooks of ticks, timers on game time and
/// scripts run. Keep it inside a game that a host runs, which gives it its pace and the player's input.
///
/// Its [`Context`](crate::Context) leads nowhere else. A pause or a speed is only a value to read back, wishes reach
/// no host, and [`recorded`](crate::Context::recorded) records nothing: read such values in the outer game.
/// It keeps no history to rewind, and saves only to memory.
///
/// ```
/// use tickwell_core::{Game, Key, Settings, Simulation, Tick};
///
/// #[derive(Clone, Default)]
/// struct Dice(i32);
///
/// impl Game for Dice {
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         if tick.input().pressed(Key::Space) {
///             self.0 = tick.random().range(1..=1000);
///         }
///     }
/// }
///
/// let mut simulation = Simulation::start(Dice::default(), Settings::new().seed(7))?;
/// let before = simulation.snapshot()?;
/// simulation.tick([Key::Space.into()])?;
/// let first = simulation.game().0;
///
/// simulation.restore(&before);
/// simulation.tick([Key::Space.into()])?;
/// assert_eq!((simulation.game().0, simulation.ticks()), (first, 1));
/// # Ok::<(), tickwell_core::Failure>(())
/// ```
pub struct Simulation<G> {
    world: World<G>,
    /// Room for `tick` to compare what is held, kept so that it allocates nothing.
    held: Vec<Button>,
    meter: Meter,
}

/// A [`Simulation`] between two ticks: the game, game time, its timers and scripts, the random numbers,
/// what is held, the pause and the speed.
pub struct Snapshot<G> {
    game: SavedGame<G>,
    moment: Moment<ClosureId>,
    rest: Box<(LoopState, InputViews)>,
}

enum SavedGame<G> {
    Cloned(G, Cloner<G>),
    Encoded(EncodedGame),
}

impl<G> Clone for Snapshot<G> {
    fn clone(&self) -> Self {
        let game = match &self.game {
            SavedGame::Cloned(game, cloner) => SavedGame::Cloned((cloner.clone)(game), *cloner),
            SavedGame::Encoded(all) => SavedGame::Encoded(all.clone()),
        };
        Self { game, moment: self.moment.clone(), rest: self.rest.clone() }
    }
}

impl<G: Game> Simulation<G> {
    /// Runs the game's start hook. Of the settings, only the tick rate and the seed count.
    pub fn start(game: G, settings: Settings) -> Result<Self, Failure> {
        let mut world = World::without_frames(game, &settings);
        world.start()?;
        Ok(Self { world, held: Vec::new(), meter: Meter::new(Box::new(ManualClock::new())) })
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.world.game
    }

    /// The game's own [checksum](Game::checksum), or else that of its declared state.
    pub fn checksum(&mut self) -> Option<u64> {
        self.world.checksum()
    }

    /// How many ticks have run, those of hit-stop included.
    pub fn ticks(&self) -> u64 {
        self.world.cx.state.ticks()
    }

    /// Takes the oldest waiting [effect](crate::Context::emit) of one type.
    pub fn take_effect<E: 'static>(&mut self) -> Option<E> {
        self.world.cx.take_effect()
    }

    /// Whether the game has called [`exit`](crate::Context::exit). Nothing stops you from ticking on.
    pub fn has_exited(&self) -> bool {
        self.world.cx.state.lifecycle == Lifecycle::Exiting
    }

    /// Leaves a message for the next tick: the way in for input that is not a button.
    pub fn post<M: Message>(&mut self, message: &M) -> Result<(), SendError> {
        self.world.cx.post(message)
    }

    /// Runs one tick in which just these buttons are held. Those that differ from the last tick's
    /// are pressed or released at its start. Give each player a [`Pad`](crate::Pad) of their own.
    pub fn tick(&mut self, held: impl IntoIterator<Item = Button>) -> Result<(), Failure> {
        let mut buttons = core::mem::take(&mut self.held);
        buttons.extend(held);
        let count = buttons.len();
        buttons.extend_from_slice(self.world.input.tick.all_held());
        let (now, before) = buttons.split_at(count);
        let released = before.iter().filter(|it| !now.contains(it)).map(|it| Event::Released(*it));
        let ticked = self.tick_with(released.chain(now.iter().map(|it| Event::Pressed(*it))));
        buttons.clear();
        self.held = buttons;
        ticked
    }

    /// Runs one tick, at whose start these events happen. It fails if the game does.
    pub fn tick_with(&mut self, events: impl IntoIterator<Item = Event>) -> Result<(), Failure> {
        let World { cx, input, .. } = &mut self.world;
        let next = cx.state.steps.peek();
        // The events of a hit-stop gather for the tick that follows it.
        if !core::mem::replace(&mut input.is_gathering, cx.state.flow.hit_stop > 0) {
            input.tick.begin(next.end - next.start);
        }
        for event in events.into_iter().filter(Event::is_well_formed) {
            input.tick.apply(Duration::ZERO, event);
        }
        self.world.run_lone_tick(&mut self.meter)
    }

    /// Copies the simulation by cloning the game. It is refused while a timer holds a closure that
    /// captures a value.
    pub fn snapshot(&self) -> Result<Snapshot<G>, SaveError>
    where
        G: Clone,
    {
        self.snapshot_with(SavedGame::Cloned(self.world.game.clone(), Cloner::new()))
    }

    /// As [`snapshot`](Self::snapshot), through the declared [`State`](crate::State) of a game that is
    /// not `Clone`.
    pub fn snapshot_state(&mut self) -> Result<Snapshot<G>, SaveError> {
        let mut game = EncodedGame::default();
        G::STATE.encode_all(&mut self.world.game, &mut Encoded::default(), &mut game)?;
        self.snapshot_with(SavedGame::Encoded(game))
    }

    /// Goes back, or forward, to a snapshot. If that is another simulation's, and has a timer whose
    /// closure this one has never started, the next tick fails.
    pub fn restore(&mut self, snapshot: &Snapshot<G>) {
        self.try_restore(snapshot).unwrap_or_else(|error| self.world.cx.fail(error));
    }

    fn snapshot_with(&self, game: SavedGame<G>) -> Result<Snapshot<G>, SaveError> {
        let World { cx, input, .. } = &self.world;
        let moment = cx.detach(cx.moment(Extent::Ticks, None))?;
        Ok(Snapshot { game, moment, rest: Box::new((cx.state.clone(), input.clone())) })
    }

    fn try_restore(&mut self, snapshot: &Snapshot<G>) -> Result<(), SaveError> {
        let World { game, cx, input, .. } = &mut self.world;
        let destination = cx.prepare_jump(cx.attach(snapshot.moment.clone())?)?;
        match &snapshot.game {
            SavedGame::Cloned(copy, cloner) => (cloner.clone_from)(game, copy),
            SavedGame::Encoded(all) => G::STATE.decode_all(game, all)?,
        }
        let seed = cx.state.randoms.seed;
        cx.jump_to(destination, Provenance::ThisRun);
        cx.state.clone_from(&snapshot.rest.0);
        input.clone_from(&snapshot.rest.1);
        cx.state.randoms.seed = seed;
        Ok(())
    }
}

/// Draws the game with the outer frame's blend, so that its `Interpolated` values glide as usual.
impl<G: Game + Draw<Target>, Target: ?Sized> Draw<Target> for Simulation<G> {
    fn draw(&self, target: &mut Target, frame: &Frame) {
        let state = &self.world.cx.state;
        let blend = state.flow.picture.blend(frame.blend);
        self.world.game.draw(target, &Frame { ticks: state.tick_number(), blend, ..*frame });
    }
}
