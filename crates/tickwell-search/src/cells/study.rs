//! Plays from one moment in several ways, which shows the numbers that the player steers.

use tickwell_core::Random;

use super::eye::{Eye, LOOKS_A_SECOND, steps_between_looks};
use super::series::{LOOKS, LOOKS_IN_PLAY, PAIRS, RUNS, Series, Study, TO_AND_FRO};
use super::values::{FLOAT, float_of};
use crate::cause::Stop;
use crate::controls::{Controls, Player, Style};
use crate::play::Play;
use crate::trail::Trail;
use crate::util::Map;

/// Of a state in which more numbers than this change, the rest is not studied.
const MAX_SERIES: usize = 1 << 13;

/// Studies the game from the end of a trail. It is `None` if a run has paused the game or loaded another.
pub(crate) fn study(
    play: &mut Play,
    trail: &Trail,
    eye: &mut Eye,
    controls: &Controls,
    random: &mut Random,
) -> Result<Option<Study>, Stop> {
    let mut changing: Map<usize, Series> = Map::default();
    let pairs = controls.pairs(PAIRS, random);
    for run in 0..RUNS {
        play.go_to(trail)?;
        let interval = steps_between_looks(LOOKS_A_SECOND, play);
        let ticks_undone = play.ticks_undone();
        let pair = run.checked_sub(1).and_then(|it| pairs.get(it / 2));
        let mut player = Player::new(controls, Style::Busy, play, random);
        for look in 0..LOOKS {
            let is_in_play = run > 0 && (1..=LOOKS_IN_PLAY).contains(&look);
            if let Some(pair) = pair.filter(|_| is_in_play) {
                // A game of tiles may move only at each new press.
                play.hold_only(&[]);
                pair[usize::from(TO_AND_FRO[look - 1] == (run % 2 == 0))].press(play);
                play.wait(interval)?;
            } else if is_in_play {
                (0..interval).try_for_each(|_| player.step(play, random))?;
            } else if look > 0 {
                play.hold_only(&[]);
                play.wait(interval)?;
            }
            let sight = eye.look(play);
            if sight.is_paused || ticks_undone != sight.ticks_undone {
                return Ok(None);
            }
            let values = &eye.values;
            for &(slot, before) in values.changed.iter().filter(|_| (run, look) != (0, 0)) {
                if changing.len() < MAX_SERIES {
                    let new = || Series::new(values.slots[slot].path, slot, before);
                    changing.entry(slot).or_insert_with(new);
                }
            }
            for (slot, series) in &mut changing {
                let now = values.slots.get(*slot);
                series.values[run][look] = now.map_or(0.0, |it| it.value);
                series.absences += u32::from(now.is_none_or(|it| !it.is_listed));
            }
        }
    }
    let mut all: Vec<Series> =
        changing.values().filter_map(|it| float_around(it, &changing, eye)).collect();
    all.extend(changing.into_values());
    all.sort_by_key(|it| (it.order, !it.is_float_in_bytes));
    let has_opposites = pairs.iter().any(|[one, other]| one.is_opposite_of(other));
    Ok(Some(Study {
        series: all,
        pairs: pairs.len(),
        has_opposites,
        last: eye.values.listed().into(),
    }))
}

/// The float whose third byte this would be. That byte changes with any move that matters.
fn float_around(third: &Series, changing: &Map<usize, Series>, eye: &Eye) -> Option<Series> {
    let first = third.path.wrapping_sub(2);
    let slot = |nth: u64| eye.values.find(first.wrapping_add(nth));
    let slots = [slot(0)?, slot(1)?, slot(2)?, slot(3)?];
    let bytes = slots.map(|slot| (changing.get(&slot), eye.values.slots[slot].value));
    let mut float = Series::new(first ^ FLOAT, slots[0], 0.0);
    float.is_float_in_bytes = true;
    for (run, values) in float.values.iter_mut().enumerate() {
        for (look, value) in values.iter_mut().enumerate() {
            *value = float_of(
                bytes.map(|(series, constant)| series.map_or(constant, |it| it.values[run][look])),
            )?;
        }
    }
    Some(float)
}
