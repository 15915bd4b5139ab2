//! Cuts time and moves from a run, for as long as it still shows its find.

use std::ops::Range;

use super::{OutOfTime, Shrinker};
use crate::timeline::{Timeline, is_ending};

/// Time is cut in pieces down to this part of the whole.
const FINEST_CUT_OF_TIME: usize = 128;
/// With at most this many presses left, the stretch between each two of them is tried as well.
const FEW_PRESSES: usize = 48;

impl Shrinker<'_> {
    /// Tries each kind of cut once, and says whether any has worked.
    pub(super) fn cut_once(&mut self) -> Result<bool, OutOfTime> {
        let before = self.best.length();
        let finest = self.original.timeline.end as usize / FINEST_CUT_OF_TIME;
        self.cut_in_pieces(
            |timeline| timeline.end as usize,
            finest,
            |timeline, cut| {
                (timeline.without_steps(cut.start as u32..cut.end as u32), cut.start as u32)
            },
        )?;
        // Without a press its release goes too, and without a release so does the next press.
        for of_endings in [false, true] {
            let places = move |timeline: &Timeline| -> Vec<usize> {
                (0..timeline.moves.len())
                    .filter(|place| is_ending(&timeline.moves[*place].1) == of_endings)
                    .collect()
            };
            self.cut_in_pieces(
                |timeline| places(timeline).len(),
                1,
                |timeline, cut| {
                    let (gone, mut place, mut rest) =
                        (&places(timeline)[cut], 0.., timeline.clone());
                    rest.moves
                        .retain(|_| place.next().is_none_or(|it| gone.binary_search(&it).is_err()));
                    (rest, timeline.moves[gone[0]].0)
                },
            )?;
        }
        Ok(self.best.length() < before)
    }

    /// Tries to cut all of `count` things, then each half, each quarter, and so on down to `finest`. It
    /// works from the end, so that the copies of the game on the way there stay of use.
    fn cut_in_pieces(
        &mut self,
        count: impl Fn(&Timeline) -> usize,
        finest: usize,
        cut: impl Fn(&Timeline, Range<usize>) -> (Timeline, u32),
    ) -> Result<(), OutOfTime> {
        let mut length = count(&self.original.timeline);
        while length >= finest.max(1) {
            let mut end = count(&self.original.timeline);
            while end > 0 {
                let start = end.saturating_sub(length);
                let (timeline, changed) = cut(&self.original.timeline, start..end);
                self.tries(&timeline, changed)?;
                end = start.min(count(&self.original.timeline));
            }
            length = if length > 1 { length.div_ceil(2) } else { 0 };
        }
        Ok(())
    }

    /// A detour can often go only as a whole, and even pieces seldom match it.
    pub(super) fn cut_between_presses(&mut self) -> Result<bool, OutOfTime> {
        let timeline = self.original.timeline.clone();
        let mut steps: Vec<u32> =
            timeline.moves.iter().filter(|(_, it)| !is_ending(it)).map(|(at, _)| *at).collect();
        steps.dedup();
        for skipped in (1..steps.len()).rev().filter(|_| steps.len() <= FEW_PRESSES) {
            for (from, to) in steps.iter().zip(&steps[skipped..]) {
                if self.tries(&timeline.without_steps(*from..*to), *from)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
