//! The outbox for what a tick does outside the game, such as sounds, so that it happens once.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::any::Any;

use super::{Context, Phase};

/// Beyond this many effects of one type that nobody has taken, the oldest go.
const MAX_WAITING: usize = 4096;
/// A simulation remembers the effects of this many ticks. Going back further is a fresh start.
const MAX_ROLLBACK: u64 = 256;

/// In a match, a correction may move an effect by this many seconds, and it is still the same effect.
const MAX_SHIFT: f64 = 0.25;
/// At a low tick rate, a match predicts this many ticks all the same.
const MIN_SHIFT_TICKS: u64 = 8;

/// The effects of one type.
struct Outbox<E> {
    waiting: VecDeque<E>,
    /// How many of those the running tick has emitted.
    of_this_tick: usize,
    /// In a simulation, those of each recent tick, and whether its latest run has emitted each.
    delivered: BTreeMap<u64, Vec<(E, bool)>>,
    /// In a match, those that wait for their ticks to be confirmed, in order.
    unconfirmed: VecDeque<(u64, E)>,
}

impl<E: Clone + PartialEq> Outbox<E> {
    /// Notes that `tick` has emitted `effect`, and says whether an earlier run has delivered it. That run
    /// may have had it up to `reach` ticks away.
    fn is_repeat(&mut self, effect: &E, tick: u64, reach: u64) -> bool {
        let mut take_from = |ticks| {
            self.delivered.range_mut(ticks).find_map(|(_, list)| {
                let place = list.iter().position(|(it, is_emitted)| !is_emitted && it == effect)?;
                Some(list.swap_remove(place).0)
            })
        };
        let earlier =
            take_from(tick..=tick).or_else(|| take_from(tick.saturating_sub(reach)..=tick + reach));
        let is_repeat = earlier.is_some();
        let effect = earlier.unwrap_or_else(|| effect.clone());
        self.delivered.entry(tick).or_default().push((effect, true));
        is_repeat
    }
}

impl<E> Outbox<E> {
    fn deliver(&mut self, effect: E) {
        if self.waiting.len() == MAX_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(effect);
    }
}

trait AnyOutbox: Any {
    /// Gets ready for a run of `tick`, and forgets the ticks that lie outside `oldest..=newest`.
    fn begin_tick(&mut self, tick: u64, oldest: u64, newest: u64);

    /// Ends a tick. Its effects are dropped unless it `counts`.
    fn settle_tick(&mut self, counts: bool);

    /// Hears that the ticks of a match after this one will run again.
    fn undo_after(&mut self, tick: u64);

    /// Delivers the effects that have waited for this tick to be confirmed.
    fn confirm(&mut self, tick: u64);
}

impl<E: 'static> AnyOutbox for Outbox<E> {
    fn begin_tick(&mut self, tick: u64, oldest: u64, newest: u64) {
        while self.delivered.first_key_value().is_some_and(|(first, _)| *first < oldest) {
            self.delivered.pop_first();
        }
        while self.delivered.last_key_value().is_some_and(|(last, _)| *last > newest) {
            self.delivered.pop_last();
        }
        let earlier = self.delivered.get_mut(&tick).into_iter().flatten();
        earlier.for_each(|(_, is_emitted)| *is_emitted = false);
    }

    fn settle_tick(&mut self, counts: bool) {
        let emitted = core::mem::take(&mut self.of_this_tick);
        self.waiting.truncate(self.waiting.len().saturating_sub(if counts { 0 } else { emitted }));
    }

    fn undo_after(&mut self, tick: u64) {
        let undone = self.delivered.range_mut(tick + 1..).flat_map(|(_, list)| list);
        undone.for_each(|(_, is_emitted)| *is_emitted = false);
        self.unconfirmed.retain(|(of_tick, _)| *of_tick <= tick);
    }

    fn confirm(&mut self, tick: u64) {
        while self.unconfirmed.front().is_some_and(|(of_tick, _)| *of_tick <= tick)
            && let Some((_, effect)) = self.unconfirmed.pop_front()
        {
            self.deliver(effect);
        }
    }
}

/// The ticks of a simulation, which may run more than once.
#[derive(Clone, Copy)]
struct Rerun {
    tick: u64,
    /// The latest tick that had run before this run of `tick`.
    newest: u64,
}

/// How far a replay has come. One that has gone back does nothing again up to there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Played {
    pub ticks: u64,
    pub frames_begun: u64,
    pub frames_ended: u64,
}

#[derive(Default)]
pub(crate) struct Effects {
    outboxes: Vec<Box<dyn AnyOutbox>>,
    rollback: Option<Rerun>,
    /// Whether the ticks are only a guess, for drawing.
    pub is_guess: bool,
    /// Whether a replay is only passing through, on its way to another place.
    pub is_seeking: bool,
    /// The furthest place from which a replay has gone back.
    pub played: Option<Played>,
    /// Whether the running tick has asked for a rewind, which will undo it.
    is_taken_back: bool,
}

impl Effects {
    pub fn of_guess() -> Self {
        Self { is_guess: true, ..Self::default() }
    }

    /// Hears that a replay leaves this place, for an earlier one.
    pub fn note_played(&mut self, now: Played) {
        let before = self.played.unwrap_or_default();
        self.played = Some(Played {
            ticks: before.ticks.max(now.ticks),
            frames_begun: before.frames_begun.max(now.frames_begun),
            frames_ended: before.frames_ended.max(now.frames_ended),
        });
    }

    /// Hears that a simulation begins a tick, for the first time or again.
    pub fn begin_simulated_tick(&mut self, tick: u64) {
        let newest = self.rollback.map_or(0, |last| last.newest.max(last.tick));
        let newest = if newest.saturating_sub(tick) < MAX_ROLLBACK { newest } else { tick - 1 };
        self.rollback = Some(Rerun { tick, newest });
        let oldest = newest.saturating_sub(MAX_ROLLBACK);
        self.outboxes.iter_mut().for_each(|outbox| outbox.begin_tick(tick, oldest, newest));
    }

    /// Hears that a tick begins, or has ended. Its effects are counted in between.
    #[inline]
    pub fn settle_tick(&mut self) {
        let counts = !core::mem::take(&mut self.is_taken_back);
        self.outboxes.iter_mut().for_each(|outbox| outbox.settle_tick(counts));
    }

    pub(super) fn take_back_tick(&mut self) {
        self.is_taken_back = true;
    }

    pub fn take<E: 'static>(&mut self) -> Option<E> {
        self.outbox::<E>()?.waiting.pop_front()
    }

    fn outbox<E: 'static>(&mut self) -> Option<&mut Outbox<E>> {
        self.outboxes.iter_mut().find_map(|it| (&mut **it as &mut dyn Any).downcast_mut())
    }

    pub fn undo_after(&mut self, tick: u64) {
        self.outboxes.iter_mut().for_each(|outbox| outbox.undo_after(tick));
    }

    pub fn confirm(&mut self, tick: u64) {
        self.outboxes.iter_mut().for_each(|outbox| outbox.confirm(tick));
    }

    /// Lends `act` the outbox of one type, which is made when it is first needed.
    fn with_outbox<E: 'static>(&mut self, act: impl FnOnce(&mut Outbox<E>)) {
        if self.outbox::<E>().is_none() {
            let (waiting, delivered, unconfirmed) = Default::default();
            let new = Outbox::<E> { waiting, of_this_tick: 0, delivered, unconfirmed };
            self.outboxes.push(Box::new(new));
        }
        if let Some(outbox) = self.outbox() {
            act(outbox);
        }
    }
}

/// Effects are what a game does outside itself: sounds, particles, achievements.
impl<G> Context<G> {
    /// Leaves an effect for [`take_effect`](Self::take_effect). It is no part of the game's state, so
    /// no rewind, load or seek repeats it.
    ///
    /// When a [`Simulation`](crate::Simulation) runs a tick again, only the effects that the earlier
    /// runs did not have are delivered. In an online match that also holds for an effect that has moved to a
    /// nearby tick. An effect with another value counts as another, so round a position that it carries.
    /// The last 4,096 of each type wait to be taken.
    ///
    /// ```
    /// # use tickwell_core::*;
    /// # fn play(_: Sound) {}
    /// #[derive(Clone, PartialEq)]
    /// enum Sound { Jump }
    ///
    /// struct Hopper;
    ///
    /// impl Game for Hopper {
    ///     fn tick(&mut self, tick: &mut Tick<Self>) {
    ///         if tick.input().pressed(Key::Space) {
    ///             tick.emit(Sound::Jump);
    ///         }
    ///     }
    ///
    ///     fn frame(&mut self, frame: &mut FrameContext<Self>) {
    ///         while let Some(sound) = frame.take_effect() {
    ///             play(sound);
    ///         }
    ///     }
    /// }
    /// ```
    pub fn emit<E: Clone + PartialEq + 'static>(&mut self, effect: E) {
        if self.is_muted() {
            return;
        }
        let rerun = self.effects.rollback.filter(|_| self.state.is_in_tick());
        let reach = match self.state.is_match {
            true => ((MAX_SHIFT * self.tick_rate().as_hz()) as u64).max(MIN_SHIFT_TICKS),
            false => 0,
        };
        self.effects.with_outbox(|outbox| {
            if rerun.is_none_or(|it| !outbox.is_repeat(&effect, it.tick, reach)) {
                outbox.deliver(effect);
                outbox.of_this_tick += 1;
            }
        });
    }

    /// As [`emit`](Self::emit), for what cannot be taken back, such as an achievement.
    ///
    /// In an online match a tick first runs on a prediction of the other players' input. `emit`
    /// delivers at once, which suits a sound, even if the prediction turns out wrong. This waits until
    /// the tick is confirmed. Anywhere else the two are the same.
    pub fn emit_confirmed<E: Clone + PartialEq + 'static>(&mut self, effect: E) {
        match self.effects.rollback.filter(|_| self.state.is_match && self.state.is_in_tick()) {
            Some(Rerun { tick, .. }) => {
                self.effects.with_outbox(|outbox| outbox.unconfirmed.push_back((tick, effect)));
            }
            None => self.emit(effect),
        }
    }

    /// Takes the oldest waiting effect of one type. Do that in [`Game::frame`](crate::Game::frame),
    /// and let it change nothing that ticks depend on.
    pub fn take_effect<E: 'static>(&mut self) -> Option<E> {
        self.effects.take()
    }

    /// Whether this run of the tick counts. It does not in a [guess](Self::set_look_ahead), nor if
    /// the tick has run before, as in a rollback or a replay that has gone back, nor while a replay
    /// seeks, nor once the tick has asked for a [rewind](Self::rewind). Ask before doing what must happen once for each
    /// tick, such as writing a log.
    ///
    /// For what depends on the input, use an [effect](Self::emit): a tick that runs again may do
    /// something that it did not do the first time.
    pub fn counts(&self) -> bool {
        let rerun = self.effects.rollback.filter(|_| self.state.is_in_tick());
        !self.is_muted() && rerun.is_none_or(|it| it.tick > it.newest)
    }

    pub(super) fn is_muted(&self) -> bool {
        let has_run = |played: Played| match self.state.phase {
            Phase::Start => true,
            Phase::BeforeTick { .. } | Phase::Tick { .. } => self.state.ticks_begun <= played.ticks,
            Phase::Claim { .. } => self.state.frame.number <= played.frames_begun,
            Phase::Frame => self.state.frame.number <= played.frames_ended,
            Phase::Exit => false,
        };
        let Effects { is_guess, is_seeking, is_taken_back, played, .. } = self.effects;
        is_guess || is_seeking || is_taken_back || played.is_some_and(has_run)
    }
}
