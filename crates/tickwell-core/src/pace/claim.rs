//! Corrects the refresh rate that a system claims for a display.

use crate::time::Rate;

/// Windows says 0 or 1 for "the hardware's default", and no display is this slow.
const MIN_RATE: Rate = Rate::hz(20);
/// Television's rates are 1000/1001 of these. Windows and macOS cut them down to whole hertz.
const TELEVISION_HZ: [u32; 7] = [24, 30, 48, 60, 120, 144, 240];

/// The rate that a claim stands for, if any.
pub(super) fn corrected(claimed: Rate) -> Option<Rate> {
    match TELEVISION_HZ.into_iter().find(|hz| claimed == Rate::hz(hz - 1)) {
        Some(hz) => Rate::new(hz * 1000, 1001).ok(),
        None => (claimed >= MIN_RATE).then_some(claimed),
    }
}
