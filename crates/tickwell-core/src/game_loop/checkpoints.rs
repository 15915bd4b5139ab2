//! The copies of a world from which a replay seeks, and which of them are worth their memory.
//!
//! The recording is cut into equal *sections*, as short as the memory allows. The first copy in each
//! is always kept, which bounds any seek. What memory is left holds closer copies around the present
//! place, which make a step back quick.

use alloc::vec::Vec;

use super::course::Target;
use crate::replay::{Bookmark, FrameRecord};
use crate::state::Rest;
use crate::world::{Game, World, WorldCopy};

/// The memory of all the copies and of the running game's history. With an hour's recording and the
/// process's own needs, that stays under 64 MiB.
const MAX_BYTES: usize = 52 << 20;
/// The copies get this much even beside the largest history.
const MIN_BYTES: usize = 8 << 20;
/// A larger history is left out of the copies. A seek that needs it plays from further back.
const SMALL_HISTORY: usize = 256 << 10;
/// More copies than this would make no seek noticeably quicker.
const MAX_COPIES: usize = 1024;
/// What a game holds besides its declared state cannot be measured, so fewer of its clones are kept.
const MAX_UNMEASURED_COPIES: usize = 256;
/// So many are kept for the present place: enough to fill the sections before it and after it.
const NEARBY_COPIES: usize = 40;
const COPIES_IN_A_SECTION: u64 = 16;
/// In frames.
const SHORTEST_SPACING: u64 = 8;
/// A world at the end of a frame.
pub(super) struct Checkpoint<G> {
    pub world: WorldCopy<G>,
    pub frame: u64,
    pub record: FrameRecord,
    pub bookmark: Bookmark,
    bytes: usize,
}

pub(super) struct Checkpoints<G> {
    /// In the order of their frames.
    list: Vec<Checkpoint<G>>,
    /// The length of the recording, and of a section.
    frames: u64,
    section: u64,
    /// A world that could not be copied is left alone within these frames.
    refused: core::ops::Range<u64>,
}

impl<G: Game> Checkpoints<G> {
    pub fn new(frames: u64) -> Self {
        let section = SHORTEST_SPACING * COPIES_IN_A_SECTION;
        Self { list: Vec::new(), frames, section, refused: 0..0 }
    }

    /// The frames between two copies near the present place.
    pub fn spacing(&self) -> u64 {
        self.section.div_ceil(COPIES_IN_A_SECTION)
    }

    /// Whether a copy at the end of `frame` would be of use.
    #[inline]
    pub fn wants(&self, frame: u64) -> bool {
        let before = self.list[..self.list.partition_point(|it| it.frame <= frame)].last();
        let is_near = |it: &Checkpoint<G>| {
            frame - it.frame < self.spacing() && frame / self.section == it.frame / self.section
        };
        !before.is_some_and(is_near) && !self.refused.contains(&frame)
    }

    /// Adds a copy of `world` if it can be made, and lets go of those that are of least use.
    pub fn add(
        &mut self,
        world: &mut World<G>,
        with_history: bool,
        frame: u64,
        record: &FrameRecord,
        bookmark: Bookmark,
    ) {
        let max_copies =
            if G::STATE.rest == Rest::Unknown { MAX_UNMEASURED_COPIES } else { MAX_COPIES };
        let history = world.store.history.bytes();
        let max_bytes = MAX_BYTES.saturating_sub(history).max(MIN_BYTES);
        let copy = world.copy(with_history && history <= SMALL_HISTORY);
        let copy =
            copy.map(|mut copy| (world.bytes_of(&mut copy) + size_of::<Checkpoint<G>>(), copy));
        let Some((bytes, world)) = copy.filter(|(bytes, _)| *bytes <= max_bytes) else {
            self.make_room(max_copies, max_bytes, frame);
            self.refused = frame..frame + self.spacing();
            return;
        };
        let room = (max_bytes / bytes).min(max_copies);
        let sections = room - NEARBY_COPIES.min(room / 3);
        self.section = self.section.max((self.frames + 1).div_ceil(sections as u64));
        self.make_room(max_copies - 1, max_bytes - bytes, frame);
        let place = self.list.partition_point(|it| it.frame < frame);
        self.list
            .insert(place, Checkpoint { world, frame, record: record.clone(), bookmark, bytes });
    }

    /// Lets go of the copies that come from seeks which added nothing to the history.
    pub fn forget_skipped(&mut self) {
        self.list.retain(|it| !it.world.has_skipped_history());
    }

    fn make_room(&mut self, max_copies: usize, max_bytes: usize, frame: u64) {
        let mut total = self.list.iter().map(|it| it.bytes).sum::<usize>();
        while self.list.len() > max_copies || total > max_bytes {
            total -= self.list.remove(self.least_useful(frame)).bytes;
        }
    }

    /// The latest copy from which playing on reaches `target`, and ends just as it would have from the start.
    pub fn before(&self, target: Target) -> Option<&Checkpoint<G>> {
        self.all_before(target).last()
    }

    /// The frames between the two copies that lie nearest before `target` and are not close together,
    /// and how far the later one is from it. A gap that no copy could be made in is passed over.
    pub fn gap_before(&self, target: Target) -> Option<(core::ops::Range<u64>, u64)> {
        let mut pairs = self.all_before(target).windows(2).rev().take(COPIES_IN_A_SECTION as usize);
        let [from, to] = pairs.find(|pair| pair[1].frame - pair[0].frame > self.spacing())? else {
            return None;
        };
        let distance = match target {
            Target::Tick(tick) => tick - to.world.ticks(),
            Target::Frame(frame) => frame - to.frame,
        };
        (to.frame - from.frame <= 2 * self.section).then_some((from.frame..to.frame, distance))
    }

    fn all_before(&self, target: Target) -> &[Checkpoint<G>] {
        let count = self.list.partition_point(|it| match target {
            Target::Tick(tick) => it.world.ticks() < tick || it.frame == 0,
            Target::Frame(frame) => it.frame < frame,
        });
        &self.list[..count]
    }

    /// The furthest copy from `frame` that is not the first in its section, or else the furthest of all.
    fn least_useful(&self, frame: u64) -> usize {
        let section_of = |place: usize| self.list[place].frame / self.section;
        let is_spare = |place: usize| place > 0 && section_of(place) == section_of(place - 1);
        let uselessness =
            |place: &usize| (is_spare(*place), self.list[*place].frame.abs_diff(frame));
        (0..self.list.len()).max_by_key(uselessness).unwrap_or(0)
    }
}
