//! What the studies of one part of a game have shown of all its numbers, and the roles that follow.

use std::cmp::Reverse;

use super::FLOAT;
use super::lens::{Detail, Grid, MAX_AXES, MAX_DETAILS};
use super::study::Study;
use super::variable::{Phase, Variable};
use crate::util::{Map, hash};

const NEAR_BYTES: u64 = 256;
const MAX_VARIABLES: usize = 1 << 18;
/// A number has no role until it has been seen this often.
const LEAST_LOOKS: u32 = 24;
/// A third axis multiplies the places, so it must have rested at this many values.
const RESTS_OF_A_THIRD_AXIS: usize = 10;

#[derive(Default)]
pub(super) struct Table {
    variables: Vec<Variable>,
    places: Map<u64, usize>,
    /// The path at each place of the latest look, with the place of its variable.
    latest: Vec<(u64, usize)>,
    looks: u32,
    pub studies: u32,
}

impl Table {
    pub fn add(&mut self, study: &Study) {
        self.studies += 1;
        let mut spell_began = 0;
        for (phase, numbers) in &study.looks {
            self.looks += 1;
            spell_began = if *phase == Phase::Settled { self.looks } else { spell_began };
            self.add_look(*phase, numbers, spell_began);
        }
        let count = |wanted: fn(Phase) -> bool| {
            study.looks.iter().filter(|(phase, _)| wanted(*phase)).count() as u32
        };
        let counts = [
            count(|it| it == Phase::Playing),
            count(|it| matches!(it, Phase::Idle | Phase::Rested)),
        ];
        for &(path, value) in &study.constants {
            let place = self.place_of(path, value);
            self.variables.get_mut(place).into_iter().for_each(|it| it.see_constant(value, counts));
        }
        if let Some((twin, nth)) = &study.twin
            && let Some((_, numbers)) = study.looks.get(*nth)
        {
            let twin: Map<u64, f64> = twin.iter().copied().collect();
            for (path, value) in numbers {
                if let Some((place, other)) = self.places.get(path).zip(twin.get(path)) {
                    self.variables[*place].steered.add(value != other);
                }
            }
        }
    }

    fn add_look(&mut self, phase: Phase, numbers: &[(u64, f64)], spell_began: u32) {
        let mut displaced = self.latest.split_off(numbers.len().min(self.latest.len()));
        for (nth, &(path, value)) in numbers.iter().enumerate() {
            if self.latest.get(nth).is_none_or(|(earlier, _)| *earlier != path) {
                let entry = (path, self.place_of(path, value));
                match self.latest.get_mut(nth) {
                    Some(earlier) => displaced.push(std::mem::replace(earlier, entry)),
                    None => self.latest.push(entry),
                }
            }
            if let Some(variable) = self.variables.get_mut(self.latest[nth].1) {
                variable.see(value, phase, self.looks, spell_began);
            }
        }
        for (_, place) in
            displaced.into_iter().filter(|_| !matches!(phase, Phase::Arrived | Phase::Settled))
        {
            let gone = self.variables.get_mut(place).filter(|it| it.seen_at != self.looks);
            gone.into_iter().for_each(|it| it.vanishings += 1);
        }
    }

    /// Beyond the limit, it gives a place that has no variable.
    fn place_of(&mut self, path: u64, value: f64) -> usize {
        if self.variables.len() == MAX_VARIABLES {
            return self.places.get(&path).copied().unwrap_or(usize::MAX);
        }
        *self.places.entry(path).or_insert_with(|| {
            self.variables.push(Variable::new(path, value));
            self.variables.len() - 1
        })
    }

    pub fn len(&self) -> usize {
        self.variables.len()
    }

    fn well_seen(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|it| it.looks() >= LEAST_LOOKS)
    }

    /// The numbers of the context, each with its usual value.
    pub fn context(&self) -> impl Iterator<Item = (u64, f64)> {
        self.well_seen()
            .filter(|it| !it.comes_and_goes() && it.is_lasting())
            .map(|it| (it.path, it.first))
    }

    pub fn grid(&self, old: &Grid) -> Grid {
        let is_lively = |it: &&Variable| it.goes_both_ways() && !it.is_lasting();
        let mut lively: Vec<_> = self.well_seen().filter(is_lively).collect();
        let axes = choose_axes(&lively, old);
        // A detail is nearly always at one value when the player stands still.
        lively.retain(|it| {
            !it.runs_by_itself()
                && it.lingerings > 0
                && (1..=2).contains(&it.rests().len())
                && !axes.iter().any(|axis| axis.0 == it.path)
        });
        lively.sort_by_key(|it| {
            (
                !old.details.iter().any(|detail| detail.path == it.path),
                !it.has_few_values(),
                Reverse(it.steered.hits),
            )
        });
        // In raw memory, the player's other numbers lie near the position.
        let is_near = |path: u64, axis: u64| {
            [path, path ^ FLOAT]
                .iter()
                .any(|it| it.abs_diff(axis) < NEAR_BYTES || it.abs_diff(axis ^ FLOAT) < NEAR_BYTES)
        };
        let is_near_an_axis = |it: &&Variable| axes.iter().any(|axis| is_near(it.path, axis.0));
        if lively.iter().filter(|it| is_near_an_axis(it)).count() >= MAX_DETAILS / 2 {
            lively.retain(is_near_an_axis);
        }
        let mut details: Vec<&Variable> = Vec::new();
        for candidate in lively.into_iter().take(8 * MAX_DETAILS) {
            if details.len() < MAX_DETAILS && !details.iter().any(|it| candidate.follows(it)) {
                details.push(candidate);
            }
        }
        details.sort_by_key(|it| it.path);
        Grid {
            scale: hash(axes.iter().map(|(_, size)| size.to_bits()).collect::<Vec<_>>()),
            axes,
            details: details
                .into_iter()
                .map(|it| Detail {
                    path: it.path,
                    usual: it.usual_rest(),
                    runs_out: it.has_few_values() && it.rests().len() == 1,
                })
                .collect(),
        }
    }
}

/// The axes that the `old` grid has keep their ranks and their sizes, for as long as they fit nearly as
/// well as any. Each change makes the search explore its places again.
fn choose_axes(lively: &[&Variable], old: &Grid) -> Vec<(u64, f64)> {
    // A snake or a ship never stands still, but it goes where it is steered.
    let is_steered =
        |it: &Variable| it.steered.hits >= 4 && it.steered.rate() > 0.3 && it.runs_by_itself();
    let fitting = |fits: &dyn Fn(&Variable) -> bool| -> Vec<(&Variable, f64)> {
        lively.iter().filter(|it| fits(it)).filter_map(|it| Some((*it, it.cell_size()?))).collect()
    };
    let mut candidates = Some(fitting(&|it| {
        !it.runs_by_itself() && !it.rests().is_empty() && it.in_play.rate() > 0.05
    }))
    .filter(|it| !it.is_empty())
    .unwrap_or_else(|| fitting(&is_steered));
    let old_rank = |it: &Variable| old.axes.iter().position(|(path, _)| *path == it.path);
    let merit = |it: &Variable| it.merit_as_axis() * if old_rank(it).is_some() { 2.0 } else { 1.0 };
    candidates.sort_by_cached_key(|(it, _)| Reverse((4.0 * merit(it).log2()) as i32));

    let mut axes: Vec<(&Variable, f64)> = Vec::new();
    for (candidate, size) in candidates.into_iter().take(16 * MAX_AXES) {
        let has_room = axes.len() < 2
            || (axes.len() < MAX_AXES
                && candidate.rests().len() >= RESTS_OF_A_THIRD_AXIS
                && merit(candidate) > merit(axes[1].0) / 3.0);
        if has_room && !axes.iter().any(|(axis, _)| candidate.follows(axis)) {
            let kept = old_rank(candidate).map(|rank| old.axes[rank].1);
            let kept = kept.filter(|kept| (0.35..2.9).contains(&(kept / size)));
            axes.push((candidate, kept.unwrap_or_else(|| size.log2().round().exp2())));
        }
    }
    // In the order of the state, the first axis is usually the one that runs across.
    let first_like =
        |axis: &Variable| lively.iter().position(|it| std::ptr::eq(*it, axis) || it.follows(axis));
    let first = axes.len().min(2);
    axes[..first].sort_by_cached_key(|(axis, _)| first_like(axis));
    axes.into_iter().map(|(it, size)| (it.path, size)).collect()
}
