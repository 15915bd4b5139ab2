//! The levels, as ASCII maps.

use tickwell::prelude::*;

/// The width of every level, in tiles.
pub const COLUMNS: i32 = 30;
/// The height of every level, in tiles.
pub const ROWS: i32 = 14;

/// A column and a row, counted from the top left.
pub type Tile = (i32, i32);

/// A level as it begins.
///
/// | mark | meaning |
/// |---|---|
/// | `#`, `^` | a wall, and spikes |
/// | `@`, `F` | the start, and the flag that ends the level |
/// | `k`, `D` | a key, and a door that uses one up |
/// | `==` | a lift, whose track is the `-` to its right or the bars above its left half |
/// | `B` | a beetle, which patrols the `~` to its right |
pub struct Level {
    /// The name that the player sees.
    pub name: &'static str,
    /// The rows, from the top.
    pub map: [&'static str; ROWS as usize],
}

/// The levels, in the order in which they are played.
pub static LEVELS: [Level; 3] = [
    Level {
        name: "The meadow",
        map: [
            "........................#.....",
            "........................#.....",
            "........................#.....",
            "........................#.....",
            "........................#.....",
            "........................#.....",
            "........................#.....",
            "....................k...#.....",
            "...................###..#.....",
            "........................#.....",
            "...............###......#.....",
            ".@...^..................D...F.",
            "#########..###################",
            "#########..###################",
        ],
    },
    Level {
        name: "The gorge",
        map: [
            ".........................#....",
            ".........................#....",
            ".........................#....",
            ".........................#....",
            "......................k..#....",
            "..................|.###..#....",
            "..................|......#....",
            "..................|......#....",
            "..................|......#....",
            "..................|......#....",
            "..................|......#....",
            ".@................|..^^..D..F.",
            "#####==-------####==##########",
            "#####.........################",
        ],
    },
    Level {
        name: "The beetles' keep",
        map: [
            ".........#....................",
            ".........#....................",
            ".........#....................",
            ".........#....................",
            ".F.......D..B~~~~~....^......k",
            "##########################|.##",
            ".....................#....|...",
            ".....................#....|...",
            ".....................#....|...",
            ".............k.......#....|...",
            "............##.......#....|...",
            ".@...B~~~~...........D....|...",
            "################...#######==##",
            "################...###########",
        ],
    },
];

impl Level {
    /// The mark on a tile. Beyond the sides there is wall, and above and below there is air.
    pub fn mark(&self, (column, row): Tile) -> u8 {
        if !(0..COLUMNS).contains(&column) {
            b'#'
        } else if !(0..ROWS).contains(&row) {
            b'.'
        } else {
            self.map[row as usize].as_bytes()[column as usize]
        }
    }

    /// Every tile that has this mark, row by row.
    pub fn find(&self, mark: u8) -> impl Iterator<Item = Tile> {
        (0..ROWS)
            .flat_map(|row| (0..COLUMNS).map(move |column| (column, row)))
            .filter(move |&tile| self.mark(tile) == mark)
    }

    /// How many tiles in a line have this mark, beginning one step away from a tile.
    pub(crate) fn track(&self, from: Tile, step: Tile, mark: u8) -> f32 {
        let along = (1..).map(|count| (from.0 + count * step.0, from.1 + count * step.1));
        along.take_while(|&tile| self.mark(tile) == mark).count() as f32
    }

    /// Where the hero begins.
    pub(crate) fn start(&self) -> Vec2 {
        floor_of(self.find(b'@').next().expect("every map has a start"))
    }
}

/// The middle of a tile's bottom edge.
pub(crate) fn floor_of((column, row): Tile) -> Vec2 {
    Vec2::new(column as f32 + 0.5, row as f32 + 1.0)
}
