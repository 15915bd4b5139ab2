//! Keeps the archive within its memory.

use super::{Archive, Region};
use crate::cells::Evidence;
use crate::trail::Trail;
use crate::util::Set;

impl Archive {
    /// Drops the details, and then the least novel and the shallowest regions, until there is room again.
    #[cold]
    pub(super) fn fit_memory(&mut self) {
        /// A trail with its node and its region takes less than this, as a rule.
        const BYTES_PER_TRAIL: usize = 1024;
        let mut bytes = self.bytes();
        let limit = self.memory / 4 * 3;
        if bytes > limit {
            self.regions.iter_mut().for_each(Region::forget_details);
            self.evidence.iter_mut().for_each(Evidence::forget_histories);
            self.epoch = self.epoch.wrapping_add(1);
            bytes = self.bytes();
        }
        let is_full = bytes > limit;
        while is_full && bytes > self.memory / 2 && self.regions.iter().any(|it| it.places > 0) {
            self.regions.sort_by_key(|it| std::cmp::Reverse((it.is_novel, it.depth)));
            match &mut self.regions[..] {
                [last] => last.thin_out(),
                _ => self.regions.truncate(self.regions.len() * 2 / 3),
            }
            self.regions.sort_by_key(|it| (it.depth, it.id));
            self.regions.shrink_to_fit();
            // The contexts are learnt again from the runs that begin in them.
            (self.indices, self.region_of_context, self.layers, self.entered) = Default::default();
            self.renamed = Set::default();
            self.renumber(0);
            self.epoch = self.epoch.wrapping_add(1);
            bytes = self.bytes();
        }
        self.room = 1 + self.memory.saturating_sub(bytes) / BYTES_PER_TRAIL;
    }

    /// A trail keeps all its ancestors, so those are counted too.
    fn bytes(&self) -> usize {
        let mut counted = Set::default();
        let nodes = self.regions.iter().flat_map(Region::nodes);
        let trails = nodes.map(|node| {
            let uncounted = node.trail.ancestry().take_while(|link| counted.insert(link.id()));
            uncounted.map(Trail::own_bytes).sum::<usize>()
        });
        let entries = self.region_of_context.capacity()
            + self.renamed.capacity()
            + self.layers.capacity()
            + self.entered.capacity();
        trails.chain(self.regions.iter().map(Region::bytes)).sum::<usize>()
            + 24 * entries
            + self.evidence.as_ref().map_or(0, Evidence::bytes)
    }
}
