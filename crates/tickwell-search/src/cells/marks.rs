//! Follows the player through raw memory, in a game that moves its objects from one slot of a pool to another.

use super::series::{Series, Study};
use super::values::Values;

/// The marks lie within this many bytes of the position.
const REACH: i64 = 32;
const LEAST_MARKS: usize = 5;

/// The bytes around the player's position that say what it is, such as its kind and its size. Each is an
/// offset with a value, and the greatest value is first.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Marks {
    address: u64,
    bytes: Vec<(i64, f64)>,
}

impl Marks {
    /// There are none in a state that is not raw memory.
    pub fn around(position: &Series, study: &Study) -> Self {
        let address = position.address();
        let steady = |offset: i64| {
            let path = address.wrapping_add_signed(offset);
            let series = study.series.iter().find(|it| it.path == path);
            series
                .map_or_else(|| study.constant(path), Series::steady_beginning)
                .map(|it| (offset, it))
        };
        let mut bytes: Vec<_> =
            (-REACH..REACH).filter_map(steady).filter(|it| it.1 != 0.0).collect();
        bytes.sort_by(|a, b| b.1.total_cmp(&a.1));
        if bytes.len() < LEAST_MARKS { Self::default() } else { Self { address, bytes } }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// How far the player now lies from where it was studied, given how far it lay at the last look.
    pub fn shift(&self, values: &Values, last: u64) -> u64 {
        if self.is_empty() {
            return 0;
        }
        let matches = |shift: u64| {
            let at = |offset: i64| self.address.wrapping_add(shift).wrapping_add_signed(offset);
            self.bytes
                .iter()
                .filter(|(offset, value)| values.get(at(*offset)) == Some(*value))
                .count()
        };
        let (at_last, at_home) = (matches(last), matches(0));
        let mut best = if at_home > at_last { (0, at_home) } else { (last, at_last) };
        let Some(&(offset, value)) = self.bytes.first().filter(|_| best.1 < self.bytes.len())
        else {
            return best.0;
        };
        for (path, _) in values.listed().iter().filter(|it| it.1 == value) {
            let shift = path.wrapping_add_signed(-offset).wrapping_sub(self.address);
            let count = matches(shift);
            if count > best.1 && 4 * count >= 3 * self.bytes.len() {
                best = (shift, count);
            }
        }
        best.0
    }
}
