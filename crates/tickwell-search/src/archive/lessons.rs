//! The auditions and the studies that the archive asks for, and what it takes from them.

use std::sync::Arc;

use tickwell_core::Random;

use super::{Archive, Region};
use crate::cells::{Evidence, Grid, Lead, Study};
use crate::trail::Trail;
use crate::util::Map;

const PLACES_OF_A_FINE_GRID: u32 = 100;
/// A region has stalled after this many steps with no new place.
const STEPS_OF_A_STALL: u64 = 1500;
/// A doubtful lead is followed after each so many steps in which no place has been found.
const STEPS_BEFORE_DOUBTFUL_LEAD: u64 = 10_000;

impl Archive {
    /// Whether a lead waits for its audition, or a region for its study.
    pub fn has_lessons(&self) -> bool {
        let has_lead = |it: &Evidence| {
            it.has_lead(|id| is_stalled(&self.regions, &self.indices, id))
                || self.is_time_to_doubt()
        };
        !self.unstudied.is_empty() || self.evidence.as_ref().is_some_and(has_lead)
    }

    fn is_time_to_doubt(&self) -> bool {
        self.stale.min(self.steps - self.doubted_at) > STEPS_BEFORE_DOUBTFUL_LEAD
    }

    pub fn take_lead(&mut self) -> Option<Lead> {
        let is_stuck = self.is_time_to_doubt();
        let evidence = self.evidence.as_mut()?;
        evidence.take_lead(|id| is_stalled(&self.regions, &self.indices, id)).or_else(|| {
            self.doubted_at = if is_stuck { self.steps } else { return None };
            evidence.take_doubtful_lead()
        })
    }

    /// The region that has last asked for a study, with a moment of it.
    pub fn take_unstudied(&mut self, random: &mut Random) -> Option<(u64, Trail)> {
        let region = self.unstudied.pop().and_then(|id| self.region(id))?;
        Some((region.id, region.moment_to_study(random)?))
    }

    /// Says whether the study has shown anything.
    pub fn note_study(&mut self, id: u64, study: &Study) -> bool {
        let Some(&index) = self.indices.get(&id) else { return true };
        let region = &self.regions[index];
        let old = region.grid.clone().unwrap_or_default();
        let Some(grid) = Grid::after(&old, study, region.places < PLACES_OF_A_FINE_GRID) else {
            return false;
        };
        self.evidence.iter_mut().for_each(|evidence| evidence.note_study(study, &grid));
        let has_moved =
            !grid.has_place_of(&old) && !self.evidence.as_ref().is_some_and(Evidence::has_cells);
        self.epoch = self.epoch.wrapping_add(has_moved.into());
        let (grid, area) = (Arc::new(grid), region.area);
        // The regions that have taken the old grid over from this one get the new one too.
        let heirs = self.regions.iter_mut().filter(|it| it.area == area && it.id >= id);
        for region in heirs.filter(|it| it.grid.as_ref().is_none_or(|it| Arc::ptr_eq(it, &old))) {
            region.grid = Some(Arc::clone(&grid));
            if has_moved {
                region.outdate_places();
            }
        }
        true
    }
}

fn is_stalled(regions: &[Region], indices: &Map<u64, usize>, id: u64) -> bool {
    indices.get(&id).is_none_or(|index| regions[*index].stale >= STEPS_OF_A_STALL)
}
