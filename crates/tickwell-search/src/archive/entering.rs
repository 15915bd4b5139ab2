//! Which region a context belongs to.

use std::sync::Arc;

use super::region::{self, Depth, Region};
use super::{Archive, Source};
use crate::cells::{Change, Evidence, Sight};
use crate::util::{Map, hash};

/// This many mixtures at one depth of an area get regions of their own.
const REGIONS_OF_A_LAYER: u32 = 3;

/// How a run has come into a context.
pub(crate) enum Passage<'a> {
    /// It has begun there.
    Start(Source),
    /// It has used menus, loads and the like, in this region.
    Wild(u64),
    Play {
        from: u64,
        changes: &'a [Change],
        has_leapt: bool,
    },
}

impl Passage<'_> {
    /// What has changed in plain play, and whether that was with a leap.
    fn changes(&self) -> (&[Change], bool) {
        match self {
            Self::Play { changes, has_leapt, .. } => (changes, *has_leapt),
            _ => (&[], false),
        }
    }
}

impl Archive {
    /// The region that a sight lies in.
    pub fn enter(&mut self, sight: &Sight, passage: &Passage) -> &Region {
        let from = match *passage {
            Passage::Start(Source::Node { region, .. } | Source::Counter { region, .. })
            | Passage::Wild(region)
            | Passage::Play { from: region, .. } => self.region(region),
            Passage::Start(_) => None,
        };
        let (changes, has_leapt) = passage.changes();
        let gains =
            changes.iter().any(|it| self.lens().counts(it) && !self.is_backward(it, has_leapt));
        let is_plain =
            matches!(passage, Passage::Play { .. }) && from.is_some_and(|it| !it.is_aside());
        let known = self.region_of(sight.context).filter(|it| {
            // A moment that had a milestone before that counted may have bound its context to the region before.
            let is_misplaced = gains
                && self.renamed.contains(&sight.context)
                && from.is_some_and(|from| from.id == it.id);
            let is_no_longer_aside = it.is_aside() && is_plain && !sight.is_paused;
            !is_misplaced && !is_no_longer_aside
        });
        let alike = from.filter(|it| {
            (it.depth.progress, it.is_paused) == (sight.hints.progress, sight.is_paused)
        });
        // A run that has left a milestone for a value which is none as yet stays in its region.
        if let (Passage::Play { .. }, Some(alike)) = (passage, alike)
            && (known.is_none() || !changes.iter().any(|it| self.is_backward(it, has_leapt)))
            && !changes.iter().any(|it| self.lens().counts(it))
        {
            return &self.regions[self.indices[&alike.id]];
        }
        // A moment whose context is unknown was kept under another lens.
        let renamed = alike.filter(|_| matches!(passage, Passage::Start(_)));
        let id = match (known.map(|it| it.id), renamed.map(|it| it.id), from.map(|it| it.id)) {
            (Some(known), ..) => known,
            (None, Some(renamed), _) => {
                self.renamed.insert(sight.context);
                renamed
            }
            (None, None, from) => {
                self.renamed.remove(&sight.context);
                self.open(sight, from, passage)
            }
        };
        if self.region_of_context.insert(sight.context, id).is_none() {
            self.room = self.room.saturating_sub(1);
        }
        &self.regions[self.indices[&id]]
    }

    /// Finds or makes a region for a context that is new.
    fn open(&mut self, sight: &Sight, from: Option<u64>, passage: &Passage) -> u64 {
        let (changes, has_leapt) = passage.changes();
        let counts = |change: &&Change| self.lens().counts(change);
        let changes: Vec<&Change> = changes.iter().filter(counts).collect();
        let is_backward = |change: &&Change| self.is_backward(change, has_leapt);
        let gain = if changes.is_empty() {
            0
        } else if changes.iter().all(is_backward) {
            -1
        } else {
            1
        };
        let values = changes.iter().map(|it| hash((it.path, it.to.to_bits())));
        let values = values.chain([hash(sight.hints.progress)]);
        // The column of a room repeats in each row of a map, so this door counts together with the last.
        let door = changes
            .iter()
            .filter(|it| has_leapt && it.is_step_up())
            .max_by(|a, b| a.to.total_cmp(&b.to));
        let door = door.map(|it| hash((it.path, it.to.to_bits())));
        let last_door = from.and_then(|id| self.region(id)).map_or(0, |it| it.door);
        let values = values.chain(door.map(|door| hash((door, last_door))));
        let is_novel = values.filter(|it| self.entered.insert(*it)).count() > 0;

        let (parent, from) = (from, from.and_then(|id| self.region(id)));
        // A game may begin in a menu, so what first follows from that is no aside.
        let has_begun = self.regions.last().is_some_and(|it| !it.is_aside());
        let is_by_menu = matches!(passage, Passage::Wild(_))
            || (from.is_some_and(|it| it.is_aside()) && !is_novel);
        let is_aside = sight.is_paused || (is_by_menu && has_begun);
        let events = from.map_or(0, |it| it.depth.events).saturating_add_signed(gain);
        let depth = Depth { is_main: !is_aside, progress: sight.hints.progress, events };
        let (area, grid) = from.map_or((0, None), |it| (it.area, it.grid.clone()));
        let is_twin =
            if door.is_some() { !is_novel } else { from.is_some_and(|it| it.is_twin && !is_novel) };
        let is_elsewhere = has_leapt && gain > 0;

        self.made += 1;
        let area = if is_elsewhere { self.made } else { area };
        let layer = door.filter(|_| is_twin).unwrap_or(area);
        let (latest, count) = self.layers.entry(hash((layer, depth, sight.is_paused))).or_default();
        if !is_novel && *count >= REGIONS_OF_A_LAYER && self.indices.contains_key(latest) {
            return *latest;
        }
        (*latest, *count) = (self.made, *count + 1);
        let mut region = Region::new(self.made, depth, sight.is_paused);
        (region.area, region.grid, region.is_novel) = (area, grid, is_novel);
        (region.is_twin, region.door) = (is_twin, door.unwrap_or(last_door));
        (region.parent, region.gain) = (parent, gain);
        region.changes = changes.into_iter().copied().take(region::MAX_CHANGES).collect();
        if is_elsewhere && !is_aside && !self.evidence.as_ref().is_some_and(Evidence::has_cells) {
            region.study_at = 0;
        }
        let index = self.regions.partition_point(|it| it.depth <= depth);
        self.regions.insert(index, region);
        self.renumber(index);
        self.made
    }

    fn is_backward(&self, change: &Change, has_leapt: bool) -> bool {
        self.evidence.as_ref().is_none_or(|it| it.is_backward(change, has_leapt))
    }

    /// Joins each region to its parent that was entered by nothing but what has turned out to be noise, and
    /// works out the depths anew.
    pub(super) fn revise(&mut self) {
        let (lens, mut regions) = (Arc::clone(self.lens()), std::mem::take(&mut self.regions));
        let has_cells = self.evidence.as_ref().is_some_and(Evidence::has_cells);
        regions.sort_by_key(|it| it.id);
        // A region that is joined to another has that one's index here.
        let mut indices: Map<u64, usize> = Map::default();
        for mut region in regions {
            let is_void =
                !region.changes.is_empty() && !region.changes.iter().any(|it| lens.counts(it));
            if let Some(&index) = region.parent.and_then(|id| indices.get(&id)) {
                let parent = &mut self.regions[index];
                if is_void && parent.could_hold(&region, has_cells) {
                    parent.absorb(&region);
                    indices.insert(region.id, index);
                    continue;
                }
                let gain = if is_void { 0 } else { region.gain };
                region.depth.events = parent.depth.events.saturating_add_signed(gain);
                region.parent = Some(parent.id);
            }
            indices.insert(region.id, self.regions.len());
            self.regions.push(region);
        }
        self.region_of_context
            .retain(|_, id| indices.get(id).map(|it| *id = self.regions[*it].id).is_some());
        self.regions.sort_by_key(|it| it.depth);
        (self.indices, self.layers) = Default::default();
        self.renumber(0);
        self.epoch = self.epoch.wrapping_add(1);
    }
}
