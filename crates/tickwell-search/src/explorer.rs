//! Plays one run from a moment of the archive, and gives the archive what is new in it.

use std::cmp::Reverse;
use std::sync::Mutex;

use tickwell_core::Random;

use crate::archive::{Archive, Node, Passage, Rank, Source};
use crate::cause::Stop;
use crate::cells::{Eye, Lead, Sighting, Spot, is_leap};
use crate::controls::{Controls, Player, Style};
use crate::play::Play;
use crate::trail::Move;
use crate::util::{hash, index_below, lock, spread};

/// A run ends after this many seconds with nothing new, or up to four times as many.
const LEAST_PATIENCE: f32 = 0.6;
const PATIENCE_DOUBLINGS: f32 = 2.0;
/// A few runs are far more patient, for what takes a long hold or a long wait.
const SHARE_OF_PATIENT_RUNS: f32 = 0.04;
const DOUBLINGS_OF_PATIENT_RUN: f32 = 5.0;
const MAX_LOOKS: u32 = 96;
/// Where the search is stuck, the time counts as a detail, in this many phases for each level of detail.
/// A place then has moments at which a lift is near, and others at which it is far.
const PHASES_PER_LEVEL: u32 = 3;
const LOOKS_PER_PHASE: u32 = 8;
const MEMO_SIZE: usize = 1 << 16;
/// The archive hears of the visits to a place at each power of two, and then in batches of this size.
const VISITS_PER_BATCH: u32 = 64;

/// What a thread remembers of a key, so that it seldom has to lock the archive.
#[derive(Clone, Copy, Default)]
struct Memo {
    key: u64,
    rank: Rank,
    visits: u32,
}

pub(crate) struct Explorer {
    pub eye: Eye,
    memos: Vec<Memo>,
    /// The context of the latest look, unless a run has only just begun.
    context: Option<u64>,
    /// The region in which the latest run began.
    pub first_region: Option<u64>,
    source: Source,
    /// Whether the moves are given, and not made up.
    is_given: bool,
    /// Whether the run has leapt to somewhere that has no region as yet.
    is_lost: bool,
    was_paused: bool,
    ticks_undone: u64,
    has_leapt: bool,
    place: u64,
    spot: Spot,
    is_wild: bool,
    pub region: u64,
    level: u8,
    /// Mixed into each key, so that the memos of another region or epoch do not match.
    salt: u64,
    new_keys: Vec<u64>,
}

impl Explorer {
    pub fn new(eye: Eye) -> Self {
        let memos = vec![Memo::default(); MEMO_SIZE];
        Self {
            eye,
            memos,
            context: None,
            first_region: None,
            source: Source::Nothing,
            is_given: false,
            is_lost: false,
            was_paused: false,
            ticks_undone: 0,
            has_leapt: false,
            place: 0,
            spot: None,
            is_wild: false,
            region: 0,
            level: 0,
            salt: 0,
            new_keys: Vec::new(),
        }
    }

    /// Plays at random from where `play` is, for as long as that finds something new. It returns true
    /// as soon as `is_wanted` says so of a look.
    pub fn run(
        &mut self,
        play: &mut Play,
        (archive, source): (&Mutex<Archive>, Source),
        (controls, style): (&Controls, Style),
        random: &mut Random,
        mut is_wanted: impl FnMut(&Eye) -> bool,
    ) -> Result<bool, Stop> {
        (self.context, self.source, self.is_wild) = (None, source, style == Style::Wild);
        (self.is_given, self.is_lost) = (false, false);
        self.look(play, archive);
        self.first_region = Some(self.region);
        let interval = self.eye.interval(play);
        let is_patient = random.chance(SHARE_OF_PATIENT_RUNS);
        let doublings = if is_patient { DOUBLINGS_OF_PATIENT_RUN } else { PATIENCE_DOUBLINGS };
        let patience = (spread(LEAST_PATIENCE, doublings, random) * play.running().ticks_a_second()
            / interval as f32)
            .ceil() as u32;
        let mut player = Player::new(controls, style, play, random);
        let (mut steps, mut left) = (1 + index_below(interval as usize, random) as u32, patience);
        for _ in 0..MAX_LOOKS {
            (0..std::mem::replace(&mut steps, interval))
                .try_for_each(|_| player.step(play, random))?;
            let is_new = play.has_focus() && self.look(play, archive);
            left = match is_new {
                true => patience,
                // It has been sent back to a known place, as after a death.
                false if self.has_leapt && !is_patient => 0,
                false => left - 1,
            };
            if is_wanted(&self.eye) {
                return Ok(true);
            }
            if left == 0 || self.is_lost {
                break;
            }
        }
        Ok(false)
    }

    /// Plays given moves from where `play` is, and gives the archive what is new in them.
    pub fn follow(
        &mut self,
        play: &mut Play,
        archive: &Mutex<Archive>,
        moves: &[Move],
    ) -> Result<(), Stop> {
        (self.context, self.source, self.is_wild) = (None, Source::Nothing, false);
        (self.is_given, self.is_lost) = (true, false);
        let interval = self.eye.interval(play);
        play_and_look(play, moves, interval, |play| _ = self.look(play, archive))
    }

    /// Enters the context that a lead has come to, now that its changes count.
    pub fn arrive(
        &mut self,
        lead: &Lead,
        play: &mut Play,
        archive: &Mutex<Archive>,
    ) -> Result<(), Stop> {
        play.go_to(&lead.trail)?;
        self.eye.look(play);
        let (sight, mut locked) = (&self.eye.sight, lock(archive));
        let before = locked.region_of(self.eye.context_before(&lead.changes));
        let deepest =
            before.into_iter().chain(locked.region(lead.region)).max_by_key(|it| it.depth);
        let from = deepest.map_or(lead.region, |region| region.id);
        locked.enter(
            sight,
            &Passage::Play { from, changes: &lead.changes, has_leapt: lead.has_leapt },
        );
        drop(locked);
        self.follow(play, archive, &[])
    }

    /// Tells the archive what has changed, and learns from it which region the latest look lies in. That is not
    /// known as yet after a leap that has made a lead, and this then returns false.
    fn find_region(&mut self, play: &mut Play, archive: &Mutex<Archive>) -> bool {
        let sight = &self.eye.sight;
        let (from, changes, has_leapt) = (self.region, &sight.changes[..], self.has_leapt);
        let is_by_menu =
            std::mem::replace(&mut self.was_paused, sight.is_paused) || sight.is_paused;
        // A load changes many things, and anywhere.
        let has_loaded =
            std::mem::replace(&mut self.ticks_undone, sight.ticks_undone) != sight.ticks_undone;
        self.is_wild |= has_loaded && self.context.is_some();
        let is_telling = self.context.is_some() && !has_loaded && (is_by_menu || !self.is_wild);
        if is_telling && !changes.is_empty() {
            let given_steps = if self.is_given { play.length().steps.into() } else { 0 };
            let seen = Sighting {
                changes,
                region: from,
                spot: self.spot,
                has_leapt,
                is_by_menu,
                given_steps,
            };
            self.is_lost |=
                lock(archive).note(&seen, || play.trail()) && has_leapt && !self.is_given;
        }
        if self.is_lost {
            return false;
        }
        let passage = match self.context.replace(sight.context) {
            Some(context) if context == sight.context => return true,
            Some(_) if self.is_wild || is_by_menu => Passage::Wild(from),
            Some(_) => Passage::Play { from, changes, has_leapt },
            None => Passage::Start(self.source),
        };
        let mut archive = lock(archive);
        let epoch = archive.epoch;
        let region = archive.enter(sight, &passage);
        (self.region, self.level, self.salt) = (region.id, region.level, hash((region.id, epoch)));
        region.grid.iter().for_each(|grid| self.eye.set_grid(grid));
        true
    }

    /// Says whether the present moment is new.
    fn look(&mut self, play: &mut Play, archive: &Mutex<Archive>) -> bool {
        self.has_leapt = is_leap(self.spot, self.eye.look(play).spot());
        if !self.find_region(play, archive) {
            return false;
        }
        let sight = &self.eye.sight;
        let place = sight.place(1.0);
        self.spot = sight.spot();
        let has_moved = std::mem::replace(&mut self.place, place) != place;
        let rank = Rank {
            preference: Reverse(sight.hints.preference),
            used_up: sight.used_up,
            cost: play.length().cost(),
        };
        let is_new_place = self.offer_place(play, archive, rank, has_moved);
        (self.level > 0 && self.offer_details(play, archive, rank)) | is_new_place
    }

    fn offer_place(
        &mut self,
        play: &mut Play,
        archive: &Mutex<Archive>,
        rank: Rank,
        has_moved: bool,
    ) -> bool {
        let (place, key) = (self.place, self.place ^ self.salt);
        let memo = &mut self.memos[key as usize % MEMO_SIZE];
        let mut visits = 1;
        if memo.key == key {
            memo.visits = memo.visits.wrapping_add(has_moved.into());
            let is_due = has_moved
                && (memo.visits.is_power_of_two() || memo.visits.is_multiple_of(VISITS_PER_BATCH));
            if !is_due && !rank.beats(memo.rank) {
                return false;
            }
            visits = if is_due { (memo.visits / 2).min(VISITS_PER_BATCH) } else { 0 };
        } else {
            *memo = Memo { key, rank, visits };
        }
        let mut archive = lock(archive);
        let Some(region) = archive.region_mut(self.region) else { return false };
        let known = region.revisit(place, visits, rank, || play.trail());
        memo.rank = known.unwrap_or(rank);
        if known.is_none() {
            let trail = play.trail();
            archive.add_place(self.region, Node::new(trail.clone(), rank, &self.eye.sight));
            drop(archive);
            play.keep_if_cheap(&trail);
        }
        known.is_none()
    }

    fn offer_details(&mut self, play: &mut Play, archive: &Mutex<Archive>, rank: Rank) -> bool {
        let (sight, place) = (&self.eye.sight, self.place);
        let phase = play.length().steps / (LOOKS_PER_PHASE * self.eye.interval(play))
            % (PHASES_PER_LEVEL * u32::from(self.level));
        // Of what has countless values, each level keeps more at one place.
        let few = |value: u64| {
            (value >> (64 - u32::from(self.level).pow(2))) ^ u64::from(self.level) << 60
        };
        let all_details =
            sight.details.iter().fold(0, |sum: u64, detail| sum.wrapping_add(*detail));
        let one_by_one = sight
            .details
            .iter()
            .copied()
            .filter(|it| *it != 0)
            .chain(
                [
                    phase.into(),
                    few(sight.beyond_the_place()),
                    few(sight.counts),
                    few(sight.context),
                ]
                .into_iter()
                .zip(1..)
                .map(hash),
            )
            .map(|detail| (1, place, detail));
        let finer = |level, fineness| if self.level >= level { sight.place(fineness) } else { 0 };
        let half = finer(2, 2.0);
        let together = [
            (2, half, 0),
            (2, place, all_details),
            (3, half, all_details),
            (4, finer(4, 4.0), all_details),
        ];

        self.new_keys.clear();
        for key in one_by_one.chain(together).filter(|(level, ..)| *level <= self.level).map(hash) {
            let memo = &mut self.memos[(key ^ self.salt) as usize % MEMO_SIZE];
            if std::mem::replace(&mut memo.key, key ^ self.salt) != key ^ self.salt {
                self.new_keys.push(key);
            }
        }
        let node = || Node::new(play.trail(), rank, sight);
        !self.new_keys.is_empty()
            && lock(archive)
                .region_mut(self.region)
                .is_some_and(|it| it.add_details(place, &self.new_keys, node))
    }
}

/// Plays moves, and calls `look` at the start, at the end, and after each `interval` of steps.
pub(crate) fn play_and_look(
    play: &mut Play,
    moves: &[Move],
    interval: u32,
    mut look: impl FnMut(&mut Play),
) -> Result<(), Stop> {
    look(play);
    for next in moves {
        let Move::Wait(steps) = next else {
            play.make(next)?;
            continue;
        };
        for _ in 0..*steps {
            play.step()?;
            if play.has_focus() && play.length().steps.is_multiple_of(interval) {
                look(play);
            }
        }
    }
    look(play);
    Ok(())
}
