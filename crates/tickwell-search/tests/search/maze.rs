//! Three rooms with keys and doors, and all that misleads a search: a clock, sparks, a count of deaths,
//! a lever with a key of its own, and keys that pause, save, load and rewind.

use serde::{Deserialize, Serialize};
use tickwell_core::*;

/// `k` is a key, `D` a door, `L` a lever that opens `G`, `^` a pit and `>` the way out.
const ROOMS: [[&str; 7]; 3] = [
    [
        "###########",
        "#...#...#k#",
        "#.#.#.#.#.#",
        "#.#...#...#",
        "#.#########",
        "#..^...D.>#",
        "###########",
    ],
    [
        "###########",
        "#.......#>#",
        "#.#####.#.#",
        "#.#k..#.#G#",
        "#.###.#.#.#",
        "#^L.....D.#",
        "###########",
    ],
    [
        "###########",
        "#.#...#..k#",
        "#.#.#.#.#.#",
        "#...#...#^#",
        "#.###D#####",
        "#.###....>#",
        "###########",
    ],
];

pub type Rule = fn(&mut Maze, &mut Tick<Maze>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Maze {
    pub room: usize,
    pub x: f32,
    pub y: f32,
    pub keys: u8,
    pub has_key_gone: bool,
    is_door_open: bool,
    is_gate_open: bool,
    deaths: u32,
    clock: u32,
    sparks: Vec<(f32, u8)>,
    #[serde(skip)]
    rule: Option<Rule>,
}

impl Default for Maze {
    fn default() -> Self {
        let (keys, has_key_gone, is_door_open, is_gate_open, deaths, clock, sparks, rule) =
            Default::default();
        Self {
            room: 0,
            x: 1.5,
            y: 1.5,
            keys,
            has_key_gone,
            is_door_open,
            is_gate_open,
            deaths,
            clock,
            sparks,
            rule,
        }
    }
}

impl Maze {
    pub fn with(rule: Rule) -> Self {
        Self { rule: Some(rule), ..Self::default() }
    }

    pub fn is_won(&self) -> bool {
        self.room == ROOMS.len()
    }

    pub fn tile(&self) -> (usize, usize) {
        (self.x as usize, self.y as usize)
    }

    pub fn is_gate_open(&self) -> bool {
        self.is_gate_open
    }

    pub fn clock(&self) -> u32 {
        self.clock
    }

    pub fn forget_sparks(&mut self) {
        self.sparks.clear();
    }

    fn mark(&self, x: f32, y: f32) -> u8 {
        ROOMS[self.room][y as usize].as_bytes()[x as usize]
    }

    pub fn play(&mut self, input: &Input) {
        self.clock += 1;
        self.sparks.retain_mut(|(height, life)| {
            (*height, *life) = (*height * 0.9 + 0.3, *life - 1);
            *life > 0
        });
        let across = input.axis(Key::ArrowLeft, Key::ArrowRight);
        for (x, y) in [(across, 0.0), (0.0, input.axis(Key::ArrowUp, Key::ArrowDown))] {
            if !self.is_won() {
                self.walk(self.x + x / 8.0, self.y + y / 8.0, input.pressed(Key::KeyQ));
            }
        }
        if across != 0.0 && self.clock.is_multiple_of(7) {
            self.sparks.push((self.y, 20));
        }
    }

    fn walk(&mut self, x: f32, y: f32, pulls: bool) {
        match self.mark(x, y) {
            b'#' => return,
            b'G' if !self.is_gate_open => return,
            b'D' if !self.is_door_open && self.keys == 0 => return,
            b'D' if !self.is_door_open => (self.is_door_open, self.keys) = (true, self.keys - 1),
            b'k' if !self.has_key_gone => (self.has_key_gone, self.keys) = (true, self.keys + 1),
            b'L' => self.is_gate_open |= pulls,
            b'^' if y.fract() > 0.5 => {
                return (self.x, self.y, self.deaths) = (1.5, 1.5, self.deaths + 1);
            }
            b'>' => {
                (self.has_key_gone, self.is_door_open, self.is_gate_open) = Default::default();
                return (self.room, self.x, self.y) = (self.room + 1, 1.5, 1.5);
            }
            _ => {}
        }
        (self.x, self.y) = (x, y);
    }
}

impl Game for Maze {
    const STATE: State<Self> = State::whole();

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        if *event == Event::press(Key::Escape) {
            if cx.is_paused() { cx.resume() } else { cx.pause() }
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        // A load or a rewind would lose the rule, which is in no save.
        match self.rule {
            None if tick.input().held(Key::KeyR) => return tick.rewind(),
            None if tick.input().pressed(Key::F2) => _ = tick.save("quick"),
            None if tick.input().pressed(Key::F4) => tick.load_save("quick").then(|_, _, _| {}),
            _ => {}
        }
        self.play(tick.input());
        self.rule.into_iter().for_each(|rule| rule(self, tick));
    }
}
