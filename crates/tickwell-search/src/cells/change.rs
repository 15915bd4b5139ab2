//! What can happen between two looks at a state.

const CELLS_OF_A_LEAP: u32 = 6;

/// Where a place lies on a map. It is `None` while the state has no position.
pub(crate) type Spot = Option<[i32; 2]>;

/// How a number has changed between two looks.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub path: u64,
    pub from: f64,
    pub to: f64,
    /// At how many looks in a row it has changed.
    pub streak: u32,
    /// Whether the next or the last number of its list has changed too, as the bytes of a float do.
    pub is_wide: bool,
}

impl Change {
    /// Whether it has gone up by one, as the number of a room does.
    pub fn is_step_up(&self) -> bool {
        self.to == self.from + 1.0
    }

    pub fn is_small_step(&self) -> bool {
        [1.0, 2.0, 3.0, 4.0].contains(&(self.to - self.from))
    }
}

/// Whether the player has been put somewhere else between two looks, as by a death or a door.
pub(crate) fn is_leap(from: Spot, to: Spot) -> bool {
    from.zip(to).map_or(from != to, |(from, to)| {
        from.iter().zip(to).any(|(from, to)| from.abs_diff(to) >= CELLS_OF_A_LEAP)
    })
}
