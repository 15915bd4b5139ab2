//! A small game for the keyboard, in which one of five bugs is planted.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

/// `b` is the bow, `k` the key of the door `D`, `l` the lever of the gate `G`, and `p` a potion.
const MAP: [&[u8]; 9] = [
    b"################################",
    b"#.......#......k#......#.......#",
    b"#.......#.#####.#..l...#.......#",
    b"#..@....#.#.....#......#...p...#",
    b"#.......#.#.###.#......G........",
    b"#.........#.#.#.D......#.......#",
    b"#.......#.#.#.#.#......#.....>.#",
    b"#b......#.....#.#......#.......#",
    b"################################",
];
const START: [i32; 2] = [3, 3];
const TICKS_A_STEP: u32 = 8;
const TICKS_TO_CHARGE: u32 = 45;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Planted {
    /// The last room has a gap in its wall.
    OffTheMap,
    /// A charged shot takes three arrows, however many are left.
    ArrowsUnderflow,
    /// A dash looks only at where it ends, and only for walls.
    DashThroughDoor,
    /// The potion's timer outlives the floor whose monsters it has frozen.
    StaleTimer,
    /// Losing focus clears the charge, which the shot then divides by.
    FocusWhileCharging,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Act {
    Left,
    Right,
    Up,
    Down,
    Fire,
    Dash,
}

pub fn bindings() -> Bindings<Act> {
    Bindings::new()
        .with(Act::Left, Key::ArrowLeft)
        .with(Act::Right, Key::ArrowRight)
        .with(Act::Up, Key::ArrowUp)
        .with(Act::Down, Key::ArrowDown)
        .with(Act::Fire, Key::Space)
        .with(Act::Dash, Key::KeyX)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Dungeon {
    planted: Planted,
    actions: Actions<Act>,
    at: [i32; 2],
    wait: u32,
    /// `None` until the bow is found.
    arrows: Option<u32>,
    charge: Option<u32>,
    spread: u32,
    has_key: bool,
    is_gate_open: bool,
    has_drunk: bool,
    /// Whether each monster of this floor is frozen.
    monsters: Vec<bool>,
}

impl Dungeon {
    pub fn new(planted: Planted) -> Self {
        Self {
            planted,
            actions: Actions::new(bindings()),
            at: START,
            wait: 0,
            arrows: None,
            charge: None,
            spread: 0,
            has_key: false,
            is_gate_open: false,
            has_drunk: false,
            monsters: vec![false; 3],
        }
    }

    /// What has been found, and then how far east the hero is.
    pub fn progress(&self) -> i32 {
        let found = [self.arrows.is_some(), self.has_key, self.is_gate_open, self.has_drunk];
        100 * found.into_iter().map(i32::from).sum::<i32>() + self.at[0]
    }

    pub fn is_where_it_may_be(&self) -> bool {
        self.has_key || self.at[0] < 16
    }

    fn cell(&self, [x, y]: [i32; 2]) -> u8 {
        let row = MAP.get(y as usize).copied().unwrap_or_default();
        match self.planted {
            Planted::OffTheMap if y == 4 && x > 0 => row[x as usize],
            _ => row.get(x as usize).copied().unwrap_or(b'#'),
        }
    }

    fn is_open(&self, at: [i32; 2]) -> bool {
        match self.cell(at) {
            b'#' => false,
            b'D' => self.has_key,
            b'G' => self.is_gate_open,
            _ => true,
        }
    }

    fn walk(&mut self, way: [i32; 2], tick: &mut Tick<Self>) {
        let ahead = |steps: i32| [self.at[0] + steps * way[0], self.at[1] + steps * way[1]];
        let is_careless = self.planted == Planted::DashThroughDoor;
        let can_dash = self.is_open(ahead(1)) || (is_careless && self.cell(ahead(1)) != b'#');
        let dashes = self.actions.held(Act::Dash) && can_dash && self.is_open(ahead(2));
        let to = ahead(if dashes { 2 } else { 1 });
        if !self.is_open(to) {
            return;
        }
        self.at = to;
        self.wait = TICKS_A_STEP;
        match self.cell(to) {
            b'b' => _ = self.arrows.get_or_insert(5),
            b'k' => self.has_key = true,
            b'l' => self.is_gate_open = true,
            b'p' if !self.has_drunk => self.drink(tick),
            b'>' => {
                self.at = START;
                self.monsters = vec![false; 2];
            }
            _ => {}
        }
    }

    fn drink(&mut self, tick: &mut Tick<Self>) {
        self.has_drunk = true;
        self.monsters.fill(true);
        tick.schedule(Schedule::after(Duration::from_millis(1500)), |game, _, _| {
            let count = if game.planted == Planted::StaleTimer { 3 } else { game.monsters.len() };
            (0..count).for_each(|monster| game.monsters[monster] = false);
        });
    }

    fn shoot(&mut self, charge: u32) {
        let Some(arrows) = self.arrows.filter(|arrows| *arrows > 0) else { return };
        let cost = if charge >= TICKS_TO_CHARGE { 3 } else { 1 };
        self.spread = 90 / charge;
        self.arrows = Some(match self.planted {
            Planted::ArrowsUnderflow => arrows.strict_sub(cost),
            _ => arrows.saturating_sub(cost),
        });
    }
}

impl Game for Dungeon {
    /// Nothing rewinds here, so it needs no history.
    const STATE: State<Self> = State::whole().history(Duration::ZERO);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.actions.update(tick.input());
        let axis = |less, more| self.actions.held(more) as i32 - self.actions.held(less) as i32;
        let way = match axis(Act::Left, Act::Right) {
            0 => [0, axis(Act::Up, Act::Down)],
            east => [east, 0],
        };
        self.wait = self.wait.saturating_sub(1);
        if self.wait == 0 && way != [0, 0] {
            self.walk(way, tick);
        }
        if self.planted == Planted::FocusWhileCharging && !tick.input().is_focused() {
            self.charge = self.charge.map(|_| 0);
        }
        if self.actions.held(Act::Fire) {
            self.charge = Some(self.charge.unwrap_or(0) + 1);
        } else if let Some(charge) = self.charge.take() {
            self.shoot(charge);
        }
    }
}
