//! One thread of a search: it shares its time among the kinds of runs, and reports what they find.
//!
//! The shares are counted in steps and not in real time, so that a search on one thread repeats exactly.

use std::ops::Range;
use std::sync::Arc;

use tickwell_core::Random;

use crate::archive::Source;
use crate::cause::{Cause, Stop, attempt};
use crate::cells::{Eye, Grade, audition, study};
use crate::checks::{self, Flaw};
use crate::controls::{Controls, Extent, Player, Style, probe};
use crate::dead_ends::DeadEnds;
use crate::explorer::Explorer;
use crate::near::vary;
use crate::plan::Start;
use crate::play::Play;
use crate::pulse::Pulse;
use crate::shared::Shared;
use crate::subject::Mode;
use crate::timeline::Original;
use crate::trail::{Origin, Trail};
use crate::util::{hash, lock, spread};

/// While trails from a folder wait, this share of the runs plays those.
const SHARE_OF_STORED_RUNS: f32 = 0.5;
const STEPS_OF_A_STORED_RUN: u64 = 512;
const SHARE_OF_WILD_RUNS: f32 = 0.05;
/// Until a thread has made this many steps, it spends more of its time on learning about the game.
const EARLY_STEPS: u64 = 8000;
const RUNS_PER_GAME: u64 = 512;
/// A search that has found no new place for so many steps may not know of a key that it needs.
const STEPS_OF_DOUBT: Range<u64> = 8000..400_000;
/// A study that shows nothing, as in a cut scene, is made again from where it has ended.
const TRIES_OF_A_STUDY: u32 = 3;
/// One probe in this many also weighs the known controls.
const PROBES_PER_WEIGHING: u64 = 32;
/// One in this many tries all the unknown controls, and not only the usual keys.
const PROBES_PER_CROWD: u64 = 8;
/// A step with a history costs about this many plain ones, and check mode plays each step many times.
const COST_OF_WHOLE_STEP: u64 = 8;
const COST_OF_CHECKED_STEP: u64 = 40;
/// Starting a game counts as this many steps, and so does a run that has found nothing to do.
const COST_OF_START: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Chore {
    Explore,
    /// Gives a lead its audition, or a region its study.
    Learn,
    Probe,
    /// A run that keeps its history, so that it can rewind, and that runs the exit hook.
    Whole,
    Vary,
    SeekDeadEnds,
    CheckDeterminism,
    CheckSaves,
}

const CHORES: [Chore; 8] = [
    Chore::Explore,
    Chore::Learn,
    Chore::Probe,
    Chore::Whole,
    Chore::Vary,
    Chore::SeekDeadEnds,
    Chore::CheckDeterminism,
    Chore::CheckSaves,
];

pub(crate) struct Worker<'a> {
    shared: &'a Shared,
    number: usize,
    play: Play,
    explorer: Explorer,
    controls: Arc<Controls>,
    random: Random,
    /// For each chore, its work so far divided by its share. The one that is furthest behind goes next.
    clocks: [f64; CHORES.len()],
    probes: u64,
    runs: u64,
    /// The steps and the work of the runs that were not made on `play`.
    other_steps: u64,
    other_work: u64,
    /// Whether the game has nothing to tell one moment from another by.
    is_blind: bool,
    may_lack_a_control: bool,
    has_lessons: bool,
    /// A quick run that had to stop, since the game ended or rewound.
    unfinished: Option<Trail>,
    near: Option<Original>,
    dead_ends: Option<DeadEnds>,
    faults: Vec<(Cause, Trail)>,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared, number: usize, pulse: &Arc<Pulse>) -> Self {
        let near = match &shared.plan.start {
            Start::Recording(_, timeline) => Some(Original::new(&shared.root, timeline.clone())),
            _ => None,
        };
        Self {
            shared,
            number,
            play: Play::new(&shared.subject, Mode::Quick, pulse, shared.plan.memory_for_copies()),
            explorer: Explorer::new(Eye::new(&Arc::default(), shared.subject.has_cells())),
            controls: Arc::clone(&lock(&shared.controls)),
            random: Random::new(hash((shared.plan.seed, number as u64))),
            clocks: Default::default(),
            probes: 0,
            runs: 0,
            other_steps: 0,
            other_work: 0,
            is_blind: false,
            may_lack_a_control: false,
            has_lessons: false,
            unfinished: None,
            near,
            dead_ends: None,
            faults: Vec::new(),
        }
    }

    pub fn work(&mut self) {
        self.run(Self::get_acquainted);
        self.run(Self::study_the_start);
        self.run(Self::follow_given_run);
        while !self.shared.is_done() && !self.play.pulse().must_stop() {
            let clock_of = |chore: &&Chore| self.clocks[**chore as usize];
            let open = CHORES.iter().filter(|chore| self.share(**chore) > 0.0);
            let chore =
                *open.min_by(|a, b| clock_of(a).total_cmp(&clock_of(b))).unwrap_or(&Chore::Explore);
            // A chore that has only now become possible is owed nothing for the past.
            let clock = self.clocks[chore as usize]
                .max(self.clocks[Chore::Explore as usize] - EARLY_STEPS as f64);
            let share = self.share(chore);
            self.clocks[chore as usize] =
                clock + self.run(|this| this.do_chore(chore)) as f64 / share;
        }
    }

    fn share(&self, chore: Chore) -> f64 {
        let (plan, is_early) = (&self.shared.plan, self.play.steps < EARLY_STEPS);
        let only_if = |is_wanted: bool, share: f64| if is_wanted { share } else { 0.0 };
        match chore {
            Chore::Explore => 1.0,
            Chore::Learn => only_if(self.has_lessons, 1.0),
            Chore::Probe if !self.is_blind && self.may_lack_a_control => 0.4,
            Chore::Probe => only_if(!self.is_blind, if is_early { 0.3 } else { 0.03 }),
            Chore::Whole => {
                if self.is_blind && !self.shared.subject.has_progress() {
                    16.0
                } else {
                    0.04
                }
            }
            Chore::Vary => only_if(self.near.is_some(), 2.0),
            Chore::SeekDeadEnds => only_if(self.number == 0 && plan.winnable.is_some(), 1.0),
            Chore::CheckDeterminism => only_if(plan.checks_determinism, 0.1),
            Chore::CheckSaves => only_if(plan.checks_saves, 0.1),
        }
    }

    /// Makes one run with what has been learnt so far, reports its finds, and returns its work.
    fn run(&mut self, run: impl FnOnce(&mut Self) -> Result<(), Stop>) -> u64 {
        if self.shared.is_done() {
            return 0;
        }
        let totals =
            |this: &Self| [this.play.steps + this.other_steps, this.play.work() + this.other_work];
        let [steps, work] = totals(self);
        let outcome = attempt(|| run(self));
        self.play.stop_at(None);
        let trail = outcome.is_err().then(|| self.play.pulse().trail()).flatten();
        self.shared.count_run((totals(self)[0] - steps).max(1));
        self.runs += 1;
        if self.runs.is_multiple_of(RUNS_PER_GAME) || matches!(outcome, Err(Stop::Found(_))) {
            self.play.renew();
        }
        match (outcome, trail) {
            (Err(Stop::Found(cause)), Some(trail)) => self.faults.push((cause, trail)),
            (Err(Stop::Ended | Stop::NeedsHistory), trail) => self.unfinished = trail,
            _ => {}
        }
        self.faults.extend(self.play.take_arrivals());
        for (cause, trail) in self.faults.drain(..) {
            self.shared.report(&self.play, cause, &trail);
        }
        (totals(self)[1] - work).max(COST_OF_START)
    }

    fn do_chore(&mut self, chore: Chore) -> Result<(), Stop> {
        match chore {
            Chore::Explore => self.explore(),
            Chore::Learn => self.learn(),
            Chore::Probe => {
                self.probes += 1;
                let extent = match self.probes {
                    count if count.is_multiple_of(PROBES_PER_WEIGHING) => Extent::Known,
                    count if count.is_multiple_of(PROBES_PER_CROWD) => Extent::Crowd,
                    _ => Extent::Usual,
                };
                let trail = lock(&self.shared.archive).next_to_probe(&mut self.random);
                let trail = trail.unwrap_or_else(|| self.shared.root.clone());
                self.probe(&trail, extent)
            }
            Chore::Whole => self.play_whole(),
            Chore::Vary => self.near.as_ref().map_or(Ok(()), |original| {
                vary(
                    original,
                    &mut self.play,
                    &mut self.explorer,
                    &self.shared.archive,
                    &mut self.random,
                )
            }),
            Chore::SeekDeadEnds => self.seek_dead_ends(),
            Chore::CheckDeterminism => {
                let trail = self.sample();
                self.other_work +=
                    COST_OF_CHECKED_STEP * (COST_OF_START + u64::from(trail.length().steps));
                checks::check_determinism(&self.play, &trail).map(|flaw| self.note(flaw))
            }
            Chore::CheckSaves => {
                let trail = self.sample();
                self.other_work += 4 * COST_OF_START;
                checks::check_save(&mut self.play, &trail, &self.controls, &mut self.random)
                    .map(|flaw| self.note(flaw))
            }
        }
    }

    fn note(&mut self, flaw: Flaw) {
        self.faults.extend(flaw);
    }

    fn sample(&mut self) -> Trail {
        lock(&self.shared.archive)
            .sample(&mut self.random)
            .unwrap_or_else(|| self.shared.root.clone())
    }

    fn get_acquainted(&mut self) -> Result<(), Stop> {
        self.play.go_to(&self.shared.root)?;
        self.explorer.follow(&mut self.play, &self.shared.archive, &[])?;
        self.is_blind = self.explorer.eye.is_blind();
        self.probe(&self.shared.root, Extent::Everything)
    }

    fn follow_given_run(&mut self) -> Result<(), Stop> {
        let Some(Original { timeline, .. }) = &self.near else { return Ok(()) };
        self.play.go_to(&self.shared.root)?;
        self.explorer.follow(
            &mut self.play,
            &self.shared.archive,
            &timeline.between(0..timeline.end),
        )
    }

    fn probe(&mut self, trail: &Trail, extent: Extent) -> Result<(), Stop> {
        let outcome = probe(
            &mut self.play,
            trail,
            extent,
            &self.shared.controls,
            &mut self.random,
            &mut self.faults,
        );
        self.controls = Arc::clone(&lock(&self.shared.controls));
        outcome
    }

    fn study_the_start(&mut self) -> Result<(), Stop> {
        self.study(self.explorer.region, &self.shared.root)
    }

    fn study(&mut self, region: u64, trail: &Trail) -> Result<(), Stop> {
        let Self { play, explorer, controls, shared, random, .. } = self;
        let mut from = trail.clone();
        for _ in (0..TRIES_OF_A_STUDY).filter(|_| !self.is_blind) {
            let Some(study) = study(play, &from, &mut explorer.eye, controls, random)? else {
                break;
            };
            if lock(&shared.archive).note_study(region, &study) {
                break;
            }
            from = play.trail();
        }
        Ok(())
    }

    fn learn(&mut self) -> Result<(), Stop> {
        let Self { play, explorer, controls, shared, random, .. } = self;
        let mut archive = lock(&shared.archive);
        let unstudied = archive.take_unstudied(random);
        let lead = unstudied.is_none().then(|| archive.take_lead()).flatten();
        self.has_lessons = archive.has_lessons();
        explorer.eye.set_lens(archive.lens());
        let is_on_trial =
            archive.evidence().zip(lead.as_ref()).is_some_and(|(it, lead)| it.needs_audition(lead));
        let grid = lead.as_ref().and_then(|lead| archive.region(lead.region)?.grid.as_ref());
        grid.into_iter().for_each(|grid| explorer.eye.set_grid(grid));
        let entrance = lead.as_ref().and_then(|lead| archive.entrance_of(lead.region));
        drop(archive);
        let Some(mut lead) = lead else {
            return unstudied.map_or(Ok(()), |(region, trail)| self.study(region, &trail));
        };
        let grades = match is_on_trial {
            true => audition((&mut lead, entrance), play, &mut explorer.eye, controls, random)
                .inspect_err(|_| {
                    lock(&shared.archive)
                        .evidence()
                        .into_iter()
                        .for_each(|it| it.allow_again(&lead.changes))
                })?,
            false => vec![Grade::Lasting; lead.changes.len()],
        };
        let mut archive = lock(&shared.archive);
        archive.evidence().into_iter().for_each(|it| it.judge(&mut lead, &grades));
        explorer.eye.set_lens(archive.lens());
        drop(archive);
        if lead.changes.is_empty() { Ok(()) } else { explorer.arrive(&lead, play, &shared.archive) }
    }

    fn explore(&mut self) -> Result<(), Stop> {
        let Self { play, explorer, controls, shared, random, .. } = self;
        if shared.plan.archive_folder.is_some() && random.chance(SHARE_OF_STORED_RUNS) {
            let before = play.steps;
            while play.steps - before < STEPS_OF_A_STORED_RUN
                && let Some(trail) = shared.take_stored()
            {
                play.go_to(trail.parent().unwrap_or(&trail))?;
                explorer.follow(play, &shared.archive, trail.last_moves())?;
                play.keep_as(&trail);
            }
            if play.steps > before {
                return Ok(());
            }
        }
        let (trail, source) = {
            let mut archive = lock(&shared.archive);
            let choice = archive.choose(random);
            explorer.eye.set_lens(archive.lens());
            choice.unwrap_or_else(|| (shared.root.clone(), Source::Nothing))
        };
        let style = if random.chance(SHARE_OF_WILD_RUNS) { Style::Wild } else { Style::Plain };
        let before = play.steps;
        let outcome = attempt(|| {
            play.go_to(&trail)?;
            explorer.run(play, (&shared.archive, source), (controls, style), random, |_| false)
        });
        let mut archive = lock(&shared.archive);
        archive.charge(source, play.steps - before, explorer.first_region.take());
        self.may_lack_a_control = controls.discovers() && STEPS_OF_DOUBT.contains(&archive.stale);
        self.has_lessons = archive.has_lessons();
        outcome.map(drop)
    }

    /// Plays wildly, in a new game with a new seed, from a moment of the archive, or on from a quick run.
    fn play_whole(&mut self) -> Result<(), Stop> {
        let may_begin_anew = matches!(self.shared.plan.start, Start::NewGame);
        let is_new = may_begin_anew && self.random.chance(if self.is_blind { 0.9 } else { 0.3 });
        let trail = match (is_new, self.unfinished.take_if(|_| self.random.chance(0.5))) {
            (true, _) => Trail::new(Origin::NewGame { seed: self.random.next_u64() }),
            (false, unfinished) => unfinished.unwrap_or_else(|| self.sample()),
        };
        let mut play = self.play.another(Mode::Whole);
        let outcome = attempt(|| {
            play.go_to(&trail)?;
            let doublings = if is_new && self.is_blind { 10.0 } else { 6.0 };
            let steps = spread(play.running().ticks_a_second() / 2.0, doublings, &mut self.random);
            let mut player = Player::new(&self.controls, Style::Wild, &mut play, &mut self.random);
            (0..steps as u32).try_for_each(|_| player.step(&mut play, &mut self.random))
        });
        self.other_steps += play.steps;
        self.other_work += COST_OF_WHOLE_STEP * (COST_OF_START + play.steps);
        self.faults.extend(play.take_arrivals());
        match outcome {
            Err(Stop::Ended) => Ok(play.finish()?),
            other => other,
        }
    }

    fn seek_dead_ends(&mut self) -> Result<(), Stop> {
        let Self { play, controls, shared, random, .. } = self;
        let is_known =
            lock(&shared.entries).iter().any(|it| matches!(it.cause, Cause::DeadEnd { .. }));
        let goal = shared.plan.winnable.filter(|_| !is_known).map(|goal| play.goals()[goal]);
        let Some((goal, (win, effort))) = goal.zip(goal.and_then(|goal| shared.way_to(goal)))
        else {
            self.other_work += 16 * COST_OF_START;
            return Ok(());
        };
        let new = || {
            DeadEnds::new(
                goal,
                effort.ticks,
                shared.subject.has_cells(),
                shared.plan.memory_for_inquiry(),
            )
        };
        let flaw = self.dead_ends.get_or_insert_with(new).advance(
            play,
            (&shared.archive, &win),
            controls,
            random,
        )?;
        if flaw.is_some() {
            *lock(&shared.dead_ends) = self.dead_ends.take();
        }
        self.note(flaw);
        Ok(())
    }
}
