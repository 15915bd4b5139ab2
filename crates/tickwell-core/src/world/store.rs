//! What the loop keeps of a game's state, and how it goes from the present state to a kept one.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use core::time::Duration;

use super::context::{Closure, Extent, Moment, Provenance, Room};

use super::{Game, World};
use crate::saves::Saves;
use crate::slab_map::SlabMap;
use crate::state::{Encoded, History, SaveError, Spacing, TypedText};

/// The closures that the tasks of a kept state run.
pub(super) type KeptClosures<G> = Rc<[Closure<G>]>;

/// A state with the loop's part, in memory.
pub(super) struct Kept<G> {
    pub state: Vec<u8>,
    pub moment: Moment<Closure<G>>,
}

pub(crate) struct Store<G> {
    pub history: History<KeptClosures<G>>,
    pub(super) backwards: Backwards,
    pub(super) snapshots: SlabMap<String, Rc<Kept<G>>>,
    pub saves: Saves,
    /// What the player has typed, in this run or in those whose saves it has loaded.
    pub typed: TypedText,
    pub gaps: HistoryGaps,
    /// When the next checksum of the state is due in a recording.
    pub(super) sums: Spacing,
    /// Room to encode the state in.
    pub(super) buffer: Encoded,
    /// Room to take the loop's part in, and to encode that.
    pub(super) room: Option<Room<G>>,
    pub(super) loop_part: Vec<u8>,
}

/// A rewind that was asked for outside the ticks.
#[derive(Clone, Copy, Default)]
pub(super) struct Backwards {
    /// Whether the next tick is to go backwards.
    pub next_tick: bool,
    /// The frame in which it was last asked for. All ticks of the frame after it go backwards.
    pub asked_in_frame: Option<u64>,
    /// In a pause, the real time that has not made up a whole tick yet.
    pub remainder: Duration,
}

impl Backwards {
    /// Whether none is under way, now that this frame has ended.
    pub fn is_over(self, frame: u64) -> bool {
        !self.next_tick && self.asked_in_frame != Some(frame)
    }
}

/// What a replay that seeks has left out of the history. Its copies of the game leave out a large one,
/// and until the game is seen to use its history, so do the ticks on the way to a place.
#[derive(Clone, Default)]
pub(crate) struct HistoryGaps {
    /// Whether the ticks that now run add nothing to it, and whether any such have run.
    pub is_skipping: bool,
    pub has_skipped: bool,
    /// Whether the game has rewound, or has drawn its past.
    pub is_used: Cell<bool>,
    was_missed: Cell<bool>,
}

impl HistoryGaps {
    /// Whether the game has needed what was left out, so that it must be played again from further back.
    #[inline]
    pub fn was_missed(&self) -> bool {
        self.was_missed.get()
    }

    /// Hears that the game has used its history, and whether that lacked a state that it needed.
    pub(super) fn note_use(&self, has_run_out_early: bool) {
        self.is_used.set(true);
        self.was_missed.set(self.was_missed() || self.has_skipped || has_run_out_early);
    }
}

impl<G: Game> Store<G> {
    pub fn new(saves: Saves) -> Self {
        Self {
            history: History::new(
                G::STATE.form.map_or_else(Default::default, |_| G::STATE.history),
            ),
            backwards: Backwards::default(),
            snapshots: SlabMap::default(),
            saves,
            typed: TypedText::default(),
            gaps: HistoryGaps::default(),
            sums: Spacing::default(),
            buffer: Encoded::default(),
            room: None,
            loop_part: Vec::new(),
        }
    }

    /// A copy, which has no history unless that is asked for.
    pub(super) fn copy(&self, with_history: bool) -> Self {
        let mut copy = Self::new(self.saves.clone());
        copy.snapshots.clone_from(&self.snapshots);
        copy.backwards = self.backwards;
        copy.history =
            if with_history { self.history.clone() } else { self.history.without_states() };
        copy.gaps.has_skipped = self.gaps.has_skipped;
        copy
    }

    /// For a replay that goes live. Returns whether anything had been left out of the history.
    pub fn close_gaps(&mut self) -> bool {
        core::mem::take(&mut self.gaps).has_skipped
            | core::mem::take(&mut self.history.is_incomplete)
    }

    /// About how much memory its snapshots and saves take.
    pub(super) fn bytes(&self) -> usize {
        let snapshots = self.snapshots.values().map(|it| it.state.len() + it.moment.bytes());
        snapshots.chain(self.saves.in_memory.values().map(|save| save.len())).sum()
    }
}

impl<G: Game> World<G> {
    /// Encodes the state into the store's buffer, and returns the loop's part.
    pub(super) fn capture(&mut self) -> Result<Moment<Closure<G>>, SaveError> {
        G::STATE.declared(&self.game)?.encode(&mut self.game, &mut self.store.buffer)?;
        let mut moment = self.cx.moment(Extent::TicksAndFrames, self.store.room.take());
        moment.set_endings(&self.input.endings);
        Ok(moment)
    }

    /// Goes to a moment, and has `put_state` give the game its state. If either fails, nothing changes.
    pub(super) fn go_to(
        &mut self,
        mut moment: Moment<Closure<G>>,
        from: Provenance,
        put_state: impl FnOnce(&mut G, &mut Store<G>) -> Result<(), SaveError>,
    ) -> Result<(), SaveError> {
        let endings = moment.take_endings();
        let destination = self.cx.prepare_jump(moment)?;
        put_state(&mut self.game, &mut self.store)?;
        self.cx.jump_to(destination, from);
        if self.cx.state.rules.keeps_players_side_across_jumps() {
            self.input.endings = endings;
            self.input.has_jumped = true;
        }
        Ok(())
    }

    /// Whether the player's settings within the state are to outlast a jump.
    pub(super) fn keeps_settings(&self) -> bool {
        self.cx.state.rules.keeps_players_side_across_jumps()
    }
}

/// Puts an encoded state in the game. With a `buffer` to work in, the player's settings stay.
pub(super) fn put_state<G: Game>(
    game: &mut G,
    state: &[u8],
    buffer: Option<&mut Encoded>,
) -> Result<(), SaveError> {
    let form = G::STATE.declared(game)?;
    let present = buffer.and_then(|buffer| form.encode(game, buffer).ok().map(|()| &*buffer));
    form.decode(game, state, present)
}
