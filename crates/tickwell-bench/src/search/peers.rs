//! Plain random play and a plain search by cells, on the platformer's bare ticks with no frames.
//! Its rules need a `Tick`, so a `Simulation` is the least that can play it.
//!
//! They play the game with no bugs in it, and are credited with each planted bug whose condition they meet.
//! That is generous: they need not notice a hang or a dead end, and no crash ever stops them.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use platformer::{Platformer, Tile};
use tickwell::{Failure, Key, Random, Settings, Simulation, Snapshot};

use super::planted::BUGS;

const KEYS: [Key; 3] = [Key::ArrowLeft, Key::ArrowRight, Key::Space];
const TICKS_FROM_A_CELL: u32 = 120;
/// Five minutes of play.
const TICKS_OF_RANDOM_PLAY: u32 = 18_000;

/// How far into the game a state is: the level, and how many keys and doors have gone.
pub type Phase = (usize, isize);

/// The cells that were chosen by hand.
pub fn cell(game: &Platformer) -> (Phase, Tile) {
    let stage = game.stage();
    ((stage.index, -((stage.keys.len() + stage.doors.len()) as isize)), game.hero_tile())
}

/// When each bug was met, and when the game was won.
#[derive(Default)]
pub struct Times {
    pub bugs: [Option<Duration>; BUGS.len()],
    pub win: Option<Duration>,
}

struct Peer {
    game: Simulation<Platformer>,
    random: Random,
    began: Instant,
    times: Times,
    /// A bit for each key that is held.
    held: i32,
}

impl Peer {
    fn start(seed: u64) -> Result<Self, Failure> {
        let game = Simulation::start(Platformer::default(), Settings::new())?;
        Ok(Self {
            game,
            random: Random::new(seed),
            began: Instant::now(),
            times: Times::default(),
            held: 0,
        })
    }

    /// Plays one tick, in which the held keys change with this chance.
    fn tick(&mut self, chance: f32) -> Result<(), Failure> {
        let before = self.held;
        if self.random.chance(chance) {
            self.held = self.random.range(0..3) | self.random.range(0..2) << 2;
        }
        let held = KEYS.into_iter().enumerate().filter(|(bit, _)| self.held >> bit & 1 == 1);
        self.game.tick(held.map(|(_, key)| key.into()))?;
        let (game, jumps) = (self.game.game(), self.held & !before & 4 != 0);
        for (bug, time) in BUGS.iter().zip(&mut self.times.bugs) {
            if time.is_none() && (bug.strikes)(game.stage(), jumps) {
                *time = Some(self.began.elapsed());
            }
        }
        if game.is_won() {
            self.times.win.get_or_insert_with(|| self.began.elapsed());
        }
        Ok(())
    }

    fn goes_on(&self, limit: Duration) -> bool {
        self.began.elapsed() < limit
            && (self.times.win.is_none() || self.times.bugs.contains(&None))
    }
}

pub fn play_at_random(seed: u64, limit: Duration) -> Result<Times, Failure> {
    let mut peer = Peer::start(seed)?;
    let start = peer.game.snapshot()?;
    while peer.goes_on(limit) {
        peer.game.restore(&start);
        (0..TICKS_OF_RANDOM_PLAY).try_for_each(|_| peer.tick(0.08))?;
    }
    Ok(peer.times)
}

/// Goes on from a cell that has been tried little, mostly in the furthest phase, and stops a run at a tumble.
pub fn search_by_cells(seed: u64, limit: Duration) -> Result<Times, Failure> {
    let mut peer = Peer::start(seed)?;
    let first = cell(peer.game.game());
    let mut seen = HashSet::from([first]);
    let mut phases: BTreeMap<Phase, Vec<(Snapshot<Platformer>, u32)>> = BTreeMap::new();
    phases.insert(first.0, vec![(peer.game.snapshot()?, 0)]);
    while peer.goes_on(limit) {
        let back =
            if peer.random.chance(0.7) { 0 } else { peer.random.range(0..phases.len() as i32) };
        let cells = phases.values_mut().nth_back(back as usize).ok_or("there is a first phase")?;
        let picks = [(); 8].map(|()| peer.random.range(0..cells.len() as i32) as usize);
        let pick = picks.into_iter().min_by_key(|pick| cells[*pick].1).unwrap_or(0);
        cells[pick].1 += 1;
        peer.game.restore(&cells[pick].0);
        let (tumbles, chance) = (peer.game.game().stage().tumbles, peer.random.between(0.01, 0.15));
        let mut left = TICKS_FROM_A_CELL * if peer.random.chance(0.2) { 4 } else { 1 };
        while left > 0 && !peer.game.game().is_won() {
            peer.tick(chance)?;
            let now = cell(peer.game.game());
            let has_tumbled = peer.game.game().stage().tumbles > tumbles;
            if !has_tumbled && seen.insert(now) {
                phases.entry(now.0).or_default().push((peer.game.snapshot()?, 0));
            }
            left = if has_tumbled { 0 } else { left - 1 };
        }
    }
    Ok(peer.times)
}
