//! The numbers that say where the player is and how the player moves, and their choice from a study.

use super::marks::Marks;
use super::series::{Series, Study};

/// The first two make a place. The others count as details.
pub(super) const MAX_AXES: usize = 5;
pub(super) const MAX_DETAILS: usize = 8;
const LEAST_MERIT: f64 = 0.03;
const SURE_MERIT: f64 = 0.1;
const SURE_RESPONSE: f64 = 0.4;
/// An axis is kept for as long as it has this share of the best one's merit.
const MERIT_TO_STAY: f64 = 0.2;
/// A cell is about this many times as long as a walk between two looks.
const STEPS_PER_CELL: f64 = 1.3;
const MAX_CANDIDATES: usize = 256;
/// The player's details lie within this many numbers of the position.
const REACH_OF_DETAILS: usize = 128;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Grid {
    pub axes: Vec<Axis>,
    pub(super) details: Vec<Detail>,
    pub(super) marks: Marks,
    /// Whether the first two axes lie side by side in the state, which leaves little doubt of them.
    is_pair: bool,
    /// Whether its cells have been halved, which is done only once.
    is_refined: bool,
    /// Whether one of them has clearly followed the controls.
    pub is_sure: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Axis {
    pub path: u64,
    /// The size of a cell.
    pub size: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Detail {
    pub path: u64,
    /// Its value when the player stands still.
    pub usual: f64,
    /// Whether it is used up and comes back, as a double jump or the footing does.
    pub runs_out: bool,
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    series: &'a Series,
    response: f64,
    merit: f64,
}

impl Candidate<'_> {
    fn is_sure(&self) -> bool {
        self.response > SURE_RESPONSE && self.merit > SURE_MERIT && self.series.goes_both_ways()
    }
}

impl Axis {
    fn of(series: &Series) -> Self {
        let step = series.usual_step();
        let is_by_tiles = series.is_whole() && step <= 2.0;
        let size = if is_by_tiles { 1.0 } else { (STEPS_PER_CELL * step).log2().round().exp2() };
        Self { path: series.path, size }
    }
}

impl Grid {
    /// A hash of the sizes of a place.
    pub(super) fn scale(&self) -> u64 {
        self.axes.iter().take(2).fold(0, |sum, axis| sum.rotate_left(13) ^ axis.size.to_bits())
    }

    pub fn has_place_of(&self, other: &Self) -> bool {
        let is_one_player =
            !self.marks.is_empty() && !other.marks.is_empty() && self.scale() == other.scale();
        is_one_player || self.axes.iter().take(2).eq(other.axes.iter().take(2))
    }

    /// This grid, mended by what a study has shown. It is `None` if the player has moved nothing, as in a
    /// cut scene. A change of the first two axes has the places explored again, so those stay if they can.
    /// Their cells get smaller only if the grid `is_coarse`.
    pub fn after(&self, study: &Study, is_coarse: bool) -> Option<Self> {
        let mut candidates = candidates(study);
        let best = *candidates.first().filter(|it| it.merit > LEAST_MERIT)?;
        let is_own = |it: &&Series| self.axes.iter().take(2).any(|axis| axis.path == it.path);
        let own = candidates.iter().find(|it| is_own(&it.series)).copied();
        candidates.truncate(MAX_CANDIDATES);
        let kept = own.filter(|own| {
            own.is_sure() || (own.merit >= MERIT_TO_STAY * best.merit && !best.is_sure())
        });
        let is_alive =
            |it: &Series| it.follows(best.series) || it.response(study.pairs) > SURE_RESPONSE / 3.0;
        if self.is_sure
            && kept.is_none()
            && (!best.is_sure() || study.series.iter().filter(is_own).any(is_alive))
        {
            return Some(self.clone()).filter(|_| best.is_sure());
        }
        let first = kept.filter(|_| self.is_sure).unwrap_or_else(|| leader(&candidates));
        let kept = kept.filter(|it| it.series.path == first.series.path);
        let is_settled = self.is_pair && self.is_sure;
        let mut grid = match (kept, partner(first.series, &candidates)) {
            (Some(own), _) if is_settled => {
                self.refined(own).filter(|_| is_coarse).unwrap_or_else(|| self.clone())
            }
            (_, Some(second)) => Self::of_pair(first.series, second),
            (Some(_), None) => self.clone(),
            (None, None) => Self { axes: vec![Axis::of(first.series)], ..Self::default() },
        };
        grid.is_sure |= first.is_sure()
            || (kept.is_none() && best.is_sure())
            || (kept.is_some() && self.is_sure);
        if grid.is_sure && grid.is_pair && !(kept.is_some() && is_settled) {
            grid.marks = Marks::around(first.series, study);
            // The player has only moved in memory.
            let old = self
                .axes
                .first()
                .filter(|it| is_settled && (0.4..4.5).contains(&(it.size / grid.axes[0].size)));
            old.into_iter().for_each(|old| grid.axes.iter_mut().for_each(|it| it.size = old.size));
        }
        grid.add_axes(study, &candidates);
        grid.add_details(study, first.series);
        Some(grid)
    }

    /// The same with cells of half the size, if a walk along this axis has turned out to be slower than was thought.
    fn refined(&self, axis: Candidate) -> Option<Self> {
        let mut grid = Self { is_refined: true, ..self.clone() };
        grid.axes.iter_mut().take(2).for_each(|it| it.size /= 2.0);
        (!self.is_refined && axis.is_sure() && Axis::of(axis.series).size <= grid.axes[0].size)
            .then_some(grid)
    }

    fn of_pair(one: &Series, other: &Series) -> Self {
        let mut pair = [one, other];
        pair.sort_by_key(|it| it.order);
        // A fall is quicker than a walk, but the world has one scale.
        let size = Axis::of(pair[0]).size;
        let axes = pair.map(|it| Axis { path: it.path, size }).into();
        Self { axes, is_pair: true, ..Self::default() }
    }

    fn add_axes(&mut self, study: &Study, candidates: &[Candidate]) {
        let best = candidates[0].merit;
        for Candidate { series, merit, .. } in candidates {
            let fits = match self.axes.len() {
                1 => *merit > best / 40.0 && series.goes_both_ways(),
                count => {
                    count < MAX_AXES
                        && *merit > best / 8.0
                        && series.stillness() > 0.7
                        && series.ends() >= 3
                }
            };
            let is_axis = |it: &&Series| self.axes.iter().any(|axis| axis.path == it.path);
            if fits
                && !study
                    .series
                    .iter()
                    .filter(is_axis)
                    .any(|axis| series.follows(axis) || series.is_part_of(axis))
            {
                self.axes.push(Axis::of(series));
            }
        }
    }

    fn add_details(&mut self, study: &Study, position: &Series) {
        let distance = |it: &Series| it.distance_to(position);
        let near = study
            .series
            .iter()
            .filter(|it| distance(it) < REACH_OF_DETAILS && it.absences <= position.absences);
        let mut found: Vec<_> = near.filter_map(|it| Some((it, it.rest_as_detail()?))).collect();
        found.sort_by_key(|(it, _)| (!it.has_few_values(), distance(it)));
        let mut taken: Vec<&Series> = Vec::new();
        for (series, usual) in found {
            let is_known = self.details.iter().any(|it| it.path == series.path);
            let is_needless = self.axes.iter().any(|it| it.path == series.path)
                || study.series.iter().any(|float| series.is_part_of(float))
                || taken.iter().any(|it| series.follows(it));
            let detail = Detail {
                path: series.path,
                usual,
                runs_out: series.has_few_values() && series.comes_back(usual),
            };
            if let Some(known) = self.details.iter_mut().find(|it| it.path == series.path) {
                known.runs_out |= detail.runs_out && known.usual == usual;
            } else if !is_needless {
                self.details.push(detail);
            }
            taken.extend((is_known || !is_needless).then_some(series));
        }
        self.details.sort_by_key(|it| !it.runs_out);
        self.details.truncate(MAX_DETAILS);
    }
}

/// The numbers that may be axes, with the best first.
fn candidates(study: &Study) -> Vec<Candidate<'_>> {
    let likely = study.series.iter().map(|it| (it, it.merit_as_axis())).filter(|it| it.1 > 0.01);
    let weighed = likely.map(|(series, merit)| {
        let response = series.response(study.pairs);
        Candidate {
            series,
            response: if study.has_opposites { response } else { 0.0 },
            merit: merit * (0.03 + 2.0 * response.powi(3)),
        }
    });
    let mut candidates: Vec<_> = weighed.collect();
    candidates.sort_by(|a, b| b.is_sure().cmp(&a.is_sure()).then(b.merit.total_cmp(&a.merit)));
    let floats: Vec<_> =
        candidates.iter().filter(|it| it.series.is_float_in_bytes).copied().collect();
    candidates.retain(|it| {
        !floats
            .iter()
            .any(|float| it.series.is_part_of(float.series) && float.merit > it.merit / 4.0)
    });
    candidates
}

/// The best candidate, or one that moves with it and is more likely the position itself than a copy: it
/// has a partner, and comes earlier in the state.
fn leader<'a>(candidates: &[Candidate<'a>]) -> Candidate<'a> {
    let best = candidates[0];
    let alike = candidates.iter().filter(|it| {
        (it.merit > best.merit / 3.0 || it.response > best.response / 2.0 && best.is_sure())
            && it.series.follows(best.series)
    });
    let leader = alike.min_by_key(|it| (partner(it.series, candidates).is_none(), it.series.order));
    leader.copied().unwrap_or(best)
}

/// The other axis of the same position. In a list of positions, that is rather the next number than the one before.
fn partner<'a>(first: &Series, candidates: &[Candidate<'a>]) -> Option<&'a Series> {
    let beside = candidates.iter().map(|it| it.series).filter(|it| it.is_beside(first));
    let fitting = beside
        .filter(|it| it.goes_both_ways() && !it.follows(first) && it.range() >= first.usual_step());
    fitting.min_by_key(|it| (it.order.abs_diff(first.order), it.order < first.order))
}
