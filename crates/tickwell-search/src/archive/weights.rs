//! Which region the next run begins in.

use tickwell_core::Random;

use super::region::Region;
use crate::util::index_below;

/// The shares of the runs that go to the regions which lie deepest in the game, and to those in which
/// places have lately been found. The rest go to those that have had the fewest.
const DEEPEST: f32 = 0.8;
const FRESH: f32 = 0.1;
/// Only this many regions count as the deepest.
const DEEP_REGIONS: usize = 32;
/// Each step back in depth makes a region this much less likely.
const PER_DEPTH: f32 = 0.3;
const PER_DEPTH_OF_A_TWIN: f32 = 0.7;
const WORTH_OF_A_TWIN: f32 = 0.15;
/// A region is half as likely after this many steps with no new place.
const FRESH_STEPS: f32 = 1000.0;
const STRAYS_OF_AN_OUTDATED_REGION: u32 = 8;
const REGIONS_PER_DRAW: usize = 6;
/// A context with fewer places than this is a cut scene or a death, as a rule.
const FEW_PLACES: f32 = 8.0;

/// The index of a region in the list, which has the deepest last.
pub(super) fn choose(regions: &[Region], random: &mut Random) -> Option<usize> {
    let point = random.fraction();
    if point < DEEPEST {
        return among_the_deepest(regions, random);
    }
    let appeal = |region: &Region| match point < DEEPEST + FRESH {
        true => vigour(region),
        false => worth(region).sqrt() / (FRESH_STEPS + region.spent as f32),
    };
    let drawn =
        (0..REGIONS_PER_DRAW.min(regions.len())).map(|_| index_below(regions.len(), random));
    drawn.max_by(|a, b| appeal(&regions[*a]).total_cmp(&appeal(&regions[*b])))
}

fn among_the_deepest(regions: &[Region], random: &mut Random) -> Option<usize> {
    let (mut chosen, mut sum, mut prior) = (None, 0.0, 1.0);
    let mut above = regions.last()?;
    for (index, region) in regions.iter().enumerate().rev().take(DEEP_REGIONS) {
        if above.depth != region.depth && sum > 0.0 {
            prior *= if !above.is_twin { PER_DEPTH } else { PER_DEPTH_OF_A_TWIN };
        }
        above = if above.depth != region.depth || !region.is_twin { region } else { above };
        let weight = prior * vigour(region);
        sum += weight;
        if weight > 0.0 && random.fraction() * sum <= weight {
            chosen = Some(index);
        }
    }
    chosen
}

fn vigour(region: &Region) -> f32 {
    let size = (region.places as f32 / FEW_PLACES).clamp(0.1, 1.0);
    worth(region) / (1.0 + region.stale as f32 / (size * FRESH_STEPS))
}

fn worth(region: &Region) -> f32 {
    match region {
        Region { places: 0, .. } => 0.0,
        _ if region.is_aside() || region.strays >= STRAYS_OF_AN_OUTDATED_REGION => 0.02,
        Region { is_twin: true, .. } => WORTH_OF_A_TWIN,
        _ => 1.0,
    }
}
