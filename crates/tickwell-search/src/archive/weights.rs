//! How likely each region is to be the start of the next run.

use std::cmp::Reverse;

use super::region::{Novelty, Region};

/// The shares of the runs that go where places have lately been found, to the regions that lie
/// furthest into the game, and to those that have had the fewest.
const FRESH: f32 = 0.4;
const FURTHEST: f32 = 0.5;
const NEGLECTED: f32 = 0.1;
/// A region is a quarter as fresh after this many steps with no new place.
const FRESH_STEPS: f32 = 1500.0;
/// Where the freshness of all regions adds up to less than this, their share goes to the others.
const LEAST_FRESHNESS: f32 = 0.3;

const STRAYS_OF_AN_OUTDATED_REGION: u32 = 24;
const FEW_PLACES: f32 = 8.0;

/// The running sums of the regions' weights.
pub(super) fn running_sums(regions: &[Region]) -> Vec<f32> {
    let worth = |region: &Region| match region.novelty {
        _ if region.places == 0 => 0.0,
        _ if region.strays >= STRAYS_OF_AN_OUTDATED_REGION => 0.005,
        _ if region.is_paused => 0.02,
        Novelty::Value => 1.0,
        Novelty::Pair => 0.4,
        Novelty::Mixture => 0.03,
    };
    // A context with hardly any places is a cut scene or a death, as a rule.
    let worth =
        |region: &Region| worth(region) * (region.places as f32 / FEW_PLACES).clamp(0.1, 1.0);
    let fresh = regions.iter().map(|it| worth(it) / (1.0 + it.stale as f32 / FRESH_STEPS).powi(2));
    let neglected =
        regions.iter().map(|it| worth(it).sqrt() / (1.0 + it.spent as f32 / FRESH_STEPS));

    let mut order: Vec<usize> = (0..regions.len()).collect();
    order.sort_unstable_by_key(|&index| {
        (Reverse((regions[index].progress, regions[index].distance)), index)
    });
    let (mut furthest, mut ahead) = (vec![0.0; regions.len()], 0.0_f32);
    for index in order {
        furthest[index] = worth(&regions[index]) / (1.0 + ahead).powi(2);
        ahead += worth(&regions[index]);
    }

    let mut weights = vec![0.0; regions.len()];
    let parts = [
        (FRESH, LEAST_FRESHNESS, fresh.collect()),
        (FURTHEST, 0.0, furthest),
        (NEGLECTED, 0.0, neglected.collect()),
    ];
    for (share, least_total, part) in parts {
        let total = part.iter().sum::<f32>().max(least_total).max(f32::MIN_POSITIVE);
        weights.iter_mut().zip(part).for_each(|(weight, own)| *weight += share * own / total);
    }
    let mut sum = 0.0;
    for weight in &mut weights {
        sum += *weight;
        *weight = sum;
    }
    weights
}
