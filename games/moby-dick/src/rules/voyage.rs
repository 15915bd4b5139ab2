//! One hunt, from setting sail to its outcome.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{GameInstant, Random};

use super::{Cell, CellMap, Cloud, Heading, Motion, Outcome, ROWS};
use crate::checksum::Checksum;

/// The least time between two moves of the ship.
pub const SHIP_STEP: Duration = Duration::from_millis(200);
/// The time between two moves of the whale.
pub const WHALE_STEP: Duration = Duration::from_millis(500);
/// How long the whale stays visible when it blows.
pub const BLOW: Duration = Duration::from_millis(1200);
/// How long a voyage may last.
pub const TIME_LIMIT: Duration = Duration::from_secs(60);

const SHIP_START: Cell = Cell::new(2, ROWS / 2);
/// The whale starts at least this many moves from the ship.
const HEAD_START: u32 = 7;
/// The first blow comes early, to give the hunt a direction.
const FIRST_BLOW: Duration = Duration::from_millis(1500);

/// The whole state of one hunt. A quick-save holds it, so its fields keep their names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Voyage {
    began: GameInstant,
    now: GameInstant,
    ship: Motion,
    moves: u32,
    ship_ready: GameInstant,
    wake: CellMap<Option<GameInstant>>,
    whale: Motion,
    whale_due: GameInstant,
    blew: Option<GameInstant>,
    blow_due: GameInstant,
    near_miss: Option<GameInstant>,
    cloud: Cloud,
    /// Only a voyage that is under way is saved.
    #[serde(skip)]
    outcome: Option<Outcome>,
}

/// What a player can see of a voyage. The autopilot is given no more than this.
#[derive(Clone, Copy, Debug)]
pub struct Observation<'a> {
    /// The time at sea so far.
    pub elapsed: Duration,
    /// Where the ship is.
    pub ship: Cell,
    /// For each marked cell, when the ship left it.
    pub wake: &'a CellMap<Option<GameInstant>>,
    /// Where the whale is, if it is in sight.
    pub whale: Option<Cell>,
}

impl Voyage {
    /// Sets sail, with the whale somewhere far off.
    pub fn new(now: GameInstant, random: &mut Random) -> Self {
        let far: Vec<Cell> = Cell::all().filter(|c| c.moves_to(SHIP_START) >= HEAD_START).collect();
        let whale = *random.pick(&far).expect("the chart is wider than the head start");
        Self::between(SHIP_START, whale, now, random)
    }

    /// Sets sail with the ship and the whale in these cells, or the nearest on the chart.
    pub fn between(ship: Cell, whale: Cell, now: GameInstant, random: &mut Random) -> Self {
        Self {
            began: now,
            now,
            ship: Motion::at_rest(ship.nearest_on_chart(), now),
            moves: 0,
            ship_ready: now,
            wake: CellMap::filled(None),
            whale: Motion::at_rest(whale.nearest_on_chart(), now),
            whale_due: now + WHALE_STEP,
            blew: None,
            blow_due: now + FIRST_BLOW,
            near_miss: None,
            cloud: Cloud::spawn(now, random),
            outcome: None,
        }
    }

    /// Plays the tick that ends at `now`. `steer` is asked only if the ship can move in it.
    pub fn tick(
        &mut self,
        now: GameInstant,
        random: &mut Random,
        steer: impl FnOnce(Observation) -> Option<Heading>,
    ) {
        if self.outcome.is_some() {
            return;
        }
        // The ship and the whale never move in the same tick. The ship goes first, but the whale
        // waits for one tick at most. Otherwise it would never move when ticks are so long that the
        // ship can move in each.
        let whale_has_waited = self.whale_due <= self.now;
        self.now = now;
        if self.elapsed() == TIME_LIMIT {
            return self.end(false);
        }
        if now >= self.blow_due {
            self.blew = Some(now);
            self.blow_due = now + Duration::from_millis(random.range(4000..=7000) as u64);
        }
        let may_sail = now >= self.ship_ready && !whale_has_waited;
        let heading = if may_sail { steer(self.observation()) } else { None };
        // A diagonal into the chart's edge slides along it.
        match heading.map(|heading| (self.ship.cell + heading).nearest_on_chart()) {
            Some(cell) if cell != self.ship.cell => self.sail_to(cell),
            _ if now >= self.whale_due => self.swim(random),
            _ => {}
        }
    }

    /// Moves the cloud to the next cell of its course, and wipes the marks under it.
    pub fn drift_cloud(&mut self, to: Cell, now: GameInstant) {
        if self.outcome.is_none() {
            self.cloud.drift(to, now);
            self.cloud.covered_cells().for_each(|cell| self.wake[cell] = None);
        }
    }

    fn sail_to(&mut self, cell: Cell) {
        if self.cloud.covered_cells().all(|under| under != self.ship.cell) {
            self.wake[self.ship.cell] = Some(self.now);
        }
        self.ship.move_to(cell, self.now);
        self.ship_ready = self.now + SHIP_STEP;
        self.moves += 1;
        if cell == self.whale.cell {
            if self.is_marked(cell) {
                self.end(true);
            } else if self.is_blowing() {
                self.near_miss = Some(self.now);
            }
        }
    }

    fn swim(&mut self, random: &mut Random) {
        let open: Vec<Cell> =
            self.whale.cell.neighbours().filter(|&cell| cell != self.ship.cell).collect();
        if let Some(&cell) = random.pick(&open) {
            self.whale.move_to(cell, self.now);
        }
        // The next move is counted from when this one was due, so that waiting for the ship does
        // not slow the whale down.
        self.whale_due += WHALE_STEP;
        if self.whale_due <= self.now {
            self.whale_due = self.now + WHALE_STEP;
        }
    }

    fn end(&mut self, won: bool) {
        self.outcome = Some(Outcome { won, time: self.elapsed(), moves: self.moves });
    }

    /// What a player can see.
    pub fn observation(&self) -> Observation<'_> {
        let whale = Some(self.whale.cell).filter(|&cell| self.shows_whale_in(cell));
        Observation { elapsed: self.elapsed(), ship: self.ship.cell, wake: &self.wake, whale }
    }

    /// Whether the whale would be in sight, if it were in this cell.
    pub fn shows_whale_in(&self, cell: Cell) -> bool {
        self.is_marked(cell) || self.is_blowing()
    }

    /// Whether the cell bears the ship's wake.
    pub fn is_marked(&self, cell: Cell) -> bool {
        cell.is_on_chart() && self.wake[cell].is_some()
    }

    /// Whether the whale is blowing.
    pub fn is_blowing(&self) -> bool {
        self.blew.is_some_and(|blew| self.now - blew < BLOW)
    }

    /// When the ship last moved.
    pub fn last_move(&self) -> Option<GameInstant> {
        (self.moves > 0).then(|| self.ship_ready - SHIP_STEP)
    }

    /// When the whale's latest blow began.
    pub fn last_blow(&self) -> Option<GameInstant> {
        self.blew
    }

    /// When the ship last ran over the whale in plain sight, but outside the wake.
    pub fn near_miss(&self) -> Option<GameInstant> {
        self.near_miss
    }

    /// The ship.
    pub fn ship(&self) -> Motion {
        self.ship
    }

    /// The whale, seen or not.
    pub fn whale(&self) -> Motion {
        self.whale
    }

    /// The cloud.
    pub fn cloud(&self) -> Cloud {
        self.cloud
    }

    /// The time at sea so far.
    pub fn elapsed(&self) -> Duration {
        (self.now - self.began).min(TIME_LIMIT)
    }

    /// How it ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// When it ended, if it has.
    pub fn ended(&self) -> Option<GameInstant> {
        self.outcome.map(|_| self.now)
    }

    /// Whether the rules can go on from it. One that has been read from a file must pass this.
    pub(crate) fn is_possible(&self) -> bool {
        let cloud = self.cloud.motion();
        [self.ship, self.whale].iter().all(|it| it.cell.is_on_chart() && it.from.is_on_chart())
            && cloud.cell.is_near_chart()
            && cloud.from.is_near_chart()
            && self.moves < u32::MAX / 2
    }

    pub(crate) fn add_to(&self, sum: &mut Checksum) {
        [self.ship, self.whale, self.cloud.motion()].iter().for_each(|motion| motion.add_to(sum));
        for moment in [self.began, self.now, self.ship_ready, self.whale_due, self.blow_due] {
            sum.add_moment(moment);
        }
        sum.add_moment(self.blew);
        sum.add(self.moves.into());
        sum.add(self.outcome.map_or(0, |outcome| 1 + u64::from(outcome.won)));
        for cell in Cell::all().filter(|&cell| self.is_marked(cell)) {
            sum.add_pair(cell.column, cell.row);
        }
    }
}
