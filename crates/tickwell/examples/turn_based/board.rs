//! The rules of four in a row. They know nothing of the loop.

use tickwell::Random;

const COLUMNS: i32 = 7;
const ROWS: i32 = 6;
/// A column's bits. The spare one on top keeps a line from running on into the next column.
const STRIDE: i32 = ROWS + 1;

/// A bit for each disc of player 0, who begins, and of player 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board([u64; 2]);

impl Board {
    /// The board after the next player's move, unless there is no such move.
    pub fn play(mut self, column: i32) -> Option<Self> {
        if !(0..COLUMNS).contains(&column) || self.winner().is_some() {
            return None;
        }
        let taken = self.0[0] | self.0[1];
        let row = (taken >> (column * STRIDE)).trailing_ones() as i32;
        self.0[taken.count_ones() as usize % 2] |= 1 << (column * STRIDE + row);
        (row < ROWS).then_some(self)
    }

    pub fn moves(self) -> impl Iterator<Item = Self> {
        (0..COLUMNS).filter_map(move |column| self.play(column))
    }

    pub fn winner(self) -> Option<usize> {
        self.0.into_iter().position(|discs| {
            [1, STRIDE - 1, STRIDE, STRIDE + 1].into_iter().any(|step| {
                let pairs = discs & (discs >> step);
                pairs & (pairs >> (2 * step)) != 0
            })
        })
    }

    /// Each cell's column, its row from the bottom, and whose disc is in it.
    pub fn cells(self) -> impl Iterator<Item = (i32, i32, Option<usize>)> {
        (0..COLUMNS * ROWS).map(move |cell| {
            let column = cell / ROWS;
            let row = cell % ROWS;
            (
                column,
                row,
                self.0.iter().position(|discs| (discs >> (column * STRIDE + row)) & 1 == 1),
            )
        })
    }

    /// Plays on at random to the end: 1 if player 1 wins, -1 if player 0 does, and 0 for a draw.
    pub fn play_out(mut self, random: &mut Random) -> i32 {
        loop {
            let first = random.range(0..COLUMNS);
            match (first..first + COLUMNS).find_map(|column| self.play(column % COLUMNS)) {
                Some(next) => self = next,
                None => return self.winner().map_or(0, |player| [-1, 1][player]),
            }
        }
    }
}
