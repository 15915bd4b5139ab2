//! Turns positions that a device sends as raw motion into motion.
//!
//! On Windows, remote desktops, virtual machines and tablets send positions from 0 to 65,535. winit
//! drops the flag that says so. They are known by their values: large, never negative, and reached
//! in a leap that no hand could make.

use tickwell_core::Vec2;

/// A report this large is either a position or a very fast flick of a mouse.
const LARGE: f32 = 4096.0;
/// A mouse does not speed up by this factor between two reports, so such a leap marks a position.
const LEAP: f32 = 16.0;
/// No flick of a mouse lasts for this many large reports in a row.
const LONGEST_FLING: u8 = 16;
/// Positions become pixels as if the screen were 2,048 pixels wide.
const PIXELS_A_UNIT: f32 = 1.0 / 32.0;

#[derive(Debug, Default)]
pub(super) struct AbsoluteMotion {
    last: Vec2,
    is_absolute: bool,
    large_in_a_row: u8,
}

impl AbsoluteMotion {
    /// The motion that a raw report stands for, if any.
    pub fn motion(&mut self, report: Vec2) -> Option<Vec2> {
        let last = std::mem::replace(&mut self.last, report);
        let could_be_position = report.x >= 0.0 && report.y >= 0.0;
        let is_large = could_be_position && report.length() >= LARGE;
        // A pen that is lifted and put down elsewhere must not count as motion.
        let has_jumped = (report - last).length() >= 2.0 * LARGE;
        self.large_in_a_row = if is_large { self.large_in_a_row.saturating_add(1) } else { 0 };
        if self.is_absolute && could_be_position && (is_large || !has_jumped) {
            return (!has_jumped).then(|| (report - last) * PIXELS_A_UNIT);
        }
        let has_leapt = report.length() > LEAP * last.length();
        self.is_absolute = is_large && (has_leapt || self.large_in_a_row >= LONGEST_FLING);
        (!self.is_absolute).then_some(report)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn motions(xs: impl IntoIterator<Item = i32>) -> Vec<i32> {
        let mut filter = AbsoluteMotion::default();
        let motions = xs.into_iter().filter_map(|x| filter.motion(Vec2::new(x as f32, 0.0)));
        motions.map(|motion| motion.x as i32).collect()
    }

    #[test]
    fn positions_become_their_differences_all_the_way_to_the_edge_and_a_jump_is_no_motion() {
        assert_eq!(motions([30_000, 30_064, 30_032, 60_000, 60_320]), [2, -1, 10]);
        assert_eq!(motions([6400, 3200, 0, 32]), [-100, -100, 1]);
    }

    #[test]
    fn a_mouse_is_left_alone_even_when_it_is_flung() {
        let fling = [3, 40, 500, 4500, 9000, 5000, 300, -7000, 2];
        assert_eq!(motions(fling), fling);
    }

    #[test]
    fn a_mouse_and_a_tablet_can_take_turns() {
        assert_eq!(motions([5, 40_000, 40_032, 7, -3, 41_000, 41_064]), [5, 1, 7, -3, 2]);
    }

    #[test]
    fn positions_that_begin_in_the_corner_are_known_after_a_while() {
        let motions = motions((1..200).map(|step| step * 64));
        assert!(motions[80..].iter().all(|motion| *motion == 2));
    }
}
