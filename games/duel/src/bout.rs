//! The state of the game, and its rules: rounds of one hit each, until a player has won five.

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell_online::Players;

use crate::arena::Arena;
use crate::controls::{self, Act, Intent};
use crate::disc::{self, Disc};
use crate::duellist::{self, Duellist};

pub const ROUNDS_TO_WIN: u32 = 5;

/// All that the two machines of a match have in common.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bout {
    /// What the two players do.
    pub players: Players<Act>,
    /// The rounds that each has won.
    pub score: [u32; 2],
    /// What is going on.
    pub stage: Stage,
    /// The discs that each has thrown since the game began.
    pub throws: [u32; 2],
    pub(crate) duellists: [Duellist; 2],
    pub(crate) discs: Vec<Disc>,
    pub(crate) arena: Arena,
    pub(crate) is_computer: [bool; 2],
}

/// What is going on. The numbers are the ticks that are left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// A round is about to begin.
    Countdown(u32),
    /// The round is on.
    Fighting,
    /// Someone has been hit.
    Decided(u32),
}

/// Something to show at once, even if it turns out not to have happened.
#[derive(Clone, Copy, PartialEq)]
pub enum Flash {
    /// A disc has bounced near this place. It is rounded, so that a small correction leaves it the same.
    Bounce([i32; 2]),
    Catch(usize),
    Hit(usize),
}

/// This player has won a bout, for certain.
#[derive(Clone, Copy, PartialEq)]
pub struct Victory(pub usize);

impl Bout {
    pub(crate) fn new() -> Self {
        Self {
            players: controls::players(),
            score: [0; 2],
            stage: Stage::Countdown(0),
            throws: [0; 2],
            duellists: [0, 1].map(Duellist::new),
            discs: Vec::new(),
            arena: Arena::default(),
            is_computer: [false; 2],
        }
    }

    /// The player who has won the bout, while that is being shown.
    pub fn winner(&self) -> Option<usize> {
        (0..2).find(|it| self.score[*it] >= ROUNDS_TO_WIN && self.score[*it] > self.score[1 - it])
    }

    pub(crate) fn begin_round<G>(&mut self, cx: &mut Context<G>) {
        if self.winner().is_some() {
            self.score = [0; 2];
        }
        self.duellists = [0, 1].map(Duellist::new);
        self.discs.clear();
        self.arena = Arena::new(cx.random());
        self.stage = Stage::Countdown(60);
    }

    pub(crate) fn advance<G>(&mut self, intents: [Intent; 2], tick: &mut Tick<G>) {
        match self.stage {
            Stage::Countdown(0) => self.stage = Stage::Fighting,
            Stage::Countdown(left) => self.stage = Stage::Countdown(left - 1),
            Stage::Decided(0) => self.begin_round(tick),
            Stage::Decided(left) => {
                self.stage = Stage::Decided(left - 1);
                self.move_all(intents, tick);
            }
            Stage::Fighting => {
                self.arena.advance();
                self.move_all(intents, tick);
                (0..2).for_each(|player| self.meet_discs(player, tick));
                self.decide(tick);
            }
        }
    }

    fn move_all<G>(&mut self, intents: [Intent; 2], tick: &mut Tick<G>) {
        let places = self.duellists.each_ref().map(|it| it.place.get());
        for (player, duellist) in
            self.duellists.iter_mut().enumerate().filter(|(_, it)| !it.is_down)
        {
            let intent = intents[player];
            duellist.run(intent, &self.arena, tick);
            if intent.throws && duellist.discs > 0 {
                duellist.discs -= 1;
                duellist.facing = duellist.aim(intent.target, places[1 - player]);
                self.discs.push(Disc::thrown(player, duellist.place.get(), duellist.facing));
                self.throws[player] += 1;
            }
        }
        for disc in &mut self.discs {
            if disc.fly(&self.arena, tick) {
                let Vec2 { x, y } = disc.place.get();
                tick.emit(Flash::Bounce([x, y].map(|it| (it / 10.0).round() as i32 * 10)));
            }
        }
    }

    fn meet_discs<G>(&mut self, player: usize, tick: &mut Tick<G>) {
        let duellist = &mut self.duellists[player];
        self.discs.retain(|disc| {
            let gap = (disc.place.get() - duellist.place.get()).length()
                - duellist::RADIUS
                - disc::RADIUS;
            let is_caught = disc.threatens(player) && duellist.is_dashing() && gap < 8.0;
            if is_caught {
                tick.emit(Flash::Catch(player));
            }
            let is_taken = is_caught || (!disc.is_deadly() && gap < 6.0);
            duellist.discs += u32::from(is_taken);
            duellist.is_down |= !is_taken && disc.threatens(player) && gap < 0.0;
            !is_taken
        });
    }

    fn decide<G>(&mut self, tick: &mut Tick<G>) {
        for player in (0..2).filter(|it| self.duellists[*it].is_down) {
            self.score[1 - player] += 1;
            self.stage = Stage::Decided(70);
            tick.emit(Flash::Hit(player));
            tick.hit_stop(8);
        }
        if let Some(winner) = self.winner() {
            self.stage = Stage::Decided(200);
            tick.emit_confirmed(Victory(winner));
        }
    }
}
