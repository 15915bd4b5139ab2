//! A game whose ticks run ahead on predicted input, go back when that was wrong, and are confirmed later.

mod corrections;
mod hooks;
mod kept;
mod transcript;

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

use self::corrections::Corrections;
use self::kept::Kept;
use self::transcript::Transcript;
use crate::failure::Failure;
use crate::message::{Envelope, Origin, SendError};
use crate::replay::About;
use crate::settings::Settings;
use crate::state::{Encoded, Fields, SaveError, ValueForm};
use crate::stats::{Meter, NetworkReport};
use crate::time::ManualClock;
use crate::world::{Context, Game, Lifecycle, World};

/// The game in an online match. It lives inside an outer game that [is online](Game::IS_ONLINE), which
/// talks to the other machines. The crate `tickwell-online` has such a game, so few programs need this.
///
/// Ticks get their input as one message each, and see no events. Ticks are counted from 1, and those
/// of hit-stop count too. The game's other hooks are the local player's: they get the outer game's
/// events, messages and frames, and their requests reach its host.
///
/// Going back restores the declared state, and the tasks and messages of the ticks. The confirmed ticks are recorded in place
/// of the outer game's run, as a recording of the game alone.
pub struct Rollback<G: Game> {
    world: World<G>,
    meter: Meter,
    /// The game after each recent tick, up to the latest.
    kept: VecDeque<Kept<G>>,
    /// Those that are no longer needed, for their memory.
    spare: Vec<Kept<G>>,
    confirmed: u64,
    buffer: Encoded,
    transcript: Transcript,
    corrections: Corrections<G>,
    /// Whether the player has paused, which no tick may see.
    is_paused: bool,
    /// Whether the last tick that was due has had to wait.
    is_waiting: bool,
    last_warning: Option<&'static str>,
    /// Only its figures of rollbacks are used.
    counts: NetworkReport,
}

impl<G: Game> Rollback<G> {
    /// The [version](crate::State::version) of the game's state, which all machines should have.
    pub const STATE_VERSION: u32 = G::STATE.version;

    /// Runs the start hook of a game that has declared its state. Of the settings, only the tick rate
    /// and the seed count.
    pub fn start<O>(game: G, settings: &Settings, outer: &mut Context<O>) -> Result<Self, Failure> {
        G::STATE.declared(&game)?;
        let about = About::new(game.name(), game.version(), settings.header());
        let mut world = World::without_frames(game, settings);
        hooks::start(&mut world, outer)?;
        world.cx.set_match(true);
        let mut this = Self {
            transcript: Transcript::new(about, &mut world.cx.values),
            world,
            meter: Meter::new(Box::new(ManualClock::new())),
            kept: VecDeque::new(),
            spare: Vec::new(),
            confirmed: 0,
            buffer: Encoded::default(),
            corrections: Corrections::default(),
            is_paused: false,
            is_waiting: false,
            last_warning: None,
            counts: NetworkReport::default(),
        };
        this.keep(None)?;
        Ok(this)
    }

    /// Begins to record, where the outer game's host would have. Call it before the first tick.
    pub fn record<O>(&mut self, outer: &mut Context<O>) -> Result<(), Failure> {
        let door = outer.online.as_mut().map(|it| core::mem::take(&mut it.door));
        self.transcript.begin(door.unwrap_or_default())
    }

    /// The confirmed ticks as a recording, whether or not the host records. It is `None` once they take
    /// over 32 MiB, which is some hours of play.
    pub fn recording(&self) -> Option<Vec<u8>> {
        self.transcript.so_far()
    }

    /// The game after its latest tick, which may be a predicted one. A game that is not `Clone` holds its
    /// blended picture between a frame that is drawn and the next hook.
    pub fn game(&self) -> &G {
        &self.world.game
    }

    /// The same, to change what is [local](crate::saved::local) in it.
    pub fn game_mut(&mut self) -> &mut G {
        self.corrections.put_back(&mut self.world);
        &mut self.world.game
    }

    /// How many ticks have run, the predicted ones included.
    pub fn ticks(&self) -> u64 {
        self.world.cx.state.ticks()
    }

    /// How many of them have been confirmed.
    pub fn confirmed_ticks(&self) -> u64 {
        self.confirmed
    }

    /// Whether the latest tick has called [`exit`](Context::exit).
    pub fn has_exited(&self) -> bool {
        self.world.cx.state.lifecycle == Lifecycle::Exiting
    }

    /// Runs the next tick, which can [receive](Context::receive) `input`. It fails if the game does.
    pub fn tick(&mut self, input: Option<Envelope>) -> Result<(), Failure> {
        self.corrections.put_back(&mut self.world);
        self.is_waiting = false;
        let state = &mut self.world.cx.state;
        if let Some(input) = &input {
            if state.messages.len() >= Envelope::MAX_WAITING {
                return Err(SendError::Full.into());
            }
            let origin = Origin::Game(ValueForm::Untyped);
            state.messages.push(state.steps.last_end(), origin, input.clone());
        }
        let under_way = TickUnderWay { rollback: self, input, has_ended: false };
        let Self { world, meter, .. } = &mut *under_way.rollback;
        world.run_lone_tick(meter)?;
        let input = under_way.end();
        self.corrections.note_tick(&mut self.world);
        Ok(self.keep(input)?)
    }

    /// Holds the picture still, since a tick is due and cannot run.
    pub fn wait(&mut self) {
        self.is_waiting = true;
    }

    /// Undoes the predicted ticks after this one. The picture glides from where it was to where the
    /// ticks that run in their place put it.
    pub fn roll_back(&mut self, tick: u64) -> Result<(), Failure> {
        // A tick that has failed has not been kept.
        let latest = self.kept.back().map_or(0, |it| it.tick);
        let undone = latest.saturating_sub(tick.max(self.confirmed));
        if undone == 0 {
            return Ok(());
        }
        self.counts.rollbacks += 1;
        self.counts.undone_ticks += undone;
        self.counts.longest_rollback = self.counts.longest_rollback.max(undone);
        self.corrections.put_back(&mut self.world);
        self.corrections.note_rollback(&mut self.world);
        self.spare.extend(self.kept.drain(self.kept.len() - undone as usize..));
        self.kept.back().ok_or(SaveError::Missing)?.restore(&mut self.world)?;
        self.world.cx.effects.undo_after(self.ticks());
        Ok(())
    }

    /// Confirms the oldest predicted tick, and returns the game's checksum after it. That records the
    /// tick, and delivers the effects that have [waited](Context::emit_confirmed) for it.
    pub fn confirm(&mut self) -> Result<u64, Failure> {
        let tick = self.confirmed + 1;
        let place = self.place_of(tick).ok_or("a tick cannot be confirmed before it has run")?;
        let kept = &mut self.kept[place];
        let (checksum, sum) = kept.sum()?;
        self.transcript.add_tick(kept.input.take(), kept.rate, Some((checksum, sum)));
        self.world.cx.effects.confirm(tick);
        self.confirmed = tick;
        Ok(checksum)
    }

    /// The game's checksum after a tick that has not been [forgotten](Self::forget_before). Tick 0 is
    /// its start.
    pub fn checksum_after(&mut self, tick: u64) -> Result<u64, Failure> {
        let place = self.place_of(tick).ok_or(SaveError::Missing)?;
        Ok(self.kept[place].sum()?.0)
    }

    /// The checksum of the declared state as it is now, even if the game has a checksum of its own.
    pub fn state_checksum(&mut self) -> Option<u64> {
        self.corrections.put_back(&mut self.world);
        G::STATE.form?.sum(&mut self.world.game).ok().map(|sum| sum.total)
    }

    /// The game's state after a tick that has not been forgotten, field by field.
    pub fn fields_after(&mut self, tick: u64) -> Option<Fields> {
        self.corrections.put_back(&mut self.world);
        let place = self.place_of(tick)?;
        self.kept[place].fields(&mut self.world.game, &mut self.buffer)
    }

    /// Lets go of the states after the confirmed ticks before this one.
    pub fn forget_before(&mut self, tick: u64) {
        let count = self.place_of(tick.min(self.confirmed)).unwrap_or(0);
        self.spare.extend(self.kept.drain(..count));
    }

    fn place_of(&self, tick: u64) -> Option<usize> {
        let place = usize::try_from(tick.checked_sub(self.kept.front()?.tick)?).ok()?;
        (place < self.kept.len()).then_some(place)
    }

    fn keep(&mut self, input: Option<Envelope>) -> Result<(), SaveError> {
        let kept = Kept::of(&mut self.world, input, self.spare.pop(), &mut self.buffer)?;
        self.kept.push_back(kept);
        Ok(())
    }
}

/// If a tick panics or fails, this records it and the predicted ones before it, so that a replay meets the
/// same fault.
struct TickUnderWay<'a, G: Game> {
    rollback: &'a mut Rollback<G>,
    input: Option<Envelope>,
    has_ended: bool,
}

impl<G: Game> TickUnderWay<'_, G> {
    fn end(mut self) -> Option<Envelope> {
        self.has_ended = true;
        self.input.take()
    }
}

impl<G: Game> Drop for TickUnderWay<'_, G> {
    #[inline]
    fn drop(&mut self) {
        if self.has_ended {
            return;
        }
        let Rollback { kept, transcript, confirmed, world, .. } = self.rollback;
        for kept in kept.iter_mut().filter(|it| it.tick > *confirmed) {
            transcript.add_tick(kept.input.take(), kept.rate, None);
        }
        transcript.add_tick(self.input.take(), world.cx.tick_rate(), None);
    }
}
