//! Tries whether the changes of a lead are the player's doing, and whether they last.

use tickwell_core::Random;

use super::change::{Spot, is_leap};
use super::evidence::{Grade, Kind, Lead};
use super::eye::{Eye, LOOKS_A_SECOND, steps_between_looks};
use crate::cause::Stop;
use crate::controls::{Controls, Player, Style};
use crate::play::Play;
use crate::trail::Trail;
use crate::util::Set;

const LOOKS: u32 = 20;
const RUNS: u32 = 4;
/// The run that tries whether a change comes by itself begins at least this many looks before it.
const LOOKS_BEFORE: u32 = 20;
/// Two areas are the same if the same input takes the same way through them in so many runs.
const RUNS_TO_COMPARE: u32 = 6;
/// What moves by itself is elsewhere at another time, so a few may differ.
const MOST_DIFFERING_RUNS: u32 = 1;
const LEAST_SPOTS_TO_COMPARE: usize = 6;

/// What one run has done with one change.
#[derive(Clone, Copy, Default)]
struct Fate {
    has_changed: bool,
    has_changed_but_for_a_reset: bool,
    has_gone_back: bool,
    has_come: bool,
}

struct Run {
    fates: Vec<Fate>,
    spots: Vec<Spot>,
    has_leapt: bool,
    end: Trail,
}

struct Stage<'a> {
    lead: &'a Lead,
    play: &'a mut Play,
    eye: &'a mut Eye,
    controls: &'a Controls,
}

/// Gives a grade to each change of the lead, and notes in it if a leap always follows. `entrance` is where
/// the area that it was seen in begins.
pub(crate) fn audition(
    (lead, entrance): (&mut Lead, Option<Trail>),
    play: &mut Play,
    eye: &mut Eye,
    controls: &Controls,
    random: &mut Random,
) -> Result<Vec<Grade>, Stop> {
    let mut stage = Stage { lead, play, eye, controls };
    let mut runs = Vec::new();
    for run in 0..RUNS {
        runs.push(stage.run(&lead.trail, LOOKS, (run > 0).then_some(Style::Busy), random)?);
    }
    let grade = |nth: usize| {
        let fates = || runs.iter().map(|run| run.fates[nth]);
        if fates().all(|it| it.has_gone_back) {
            Grade::Undone
        } else if fates().all(|it| it.has_changed) {
            Grade::Fleeting
        } else if fates().any(|it| it.has_changed_but_for_a_reset) {
            Grade::Doubtful
        } else {
            Grade::Lasting
        }
    };
    let mut grades: Vec<Grade> = (0..lead.changes.len()).map(grade).collect();
    let has_leapt = lead.has_leapt || runs.iter().all(|run| run.has_leapt);
    if has_leapt
        && grades.iter().any(|it| matches!(it, Grade::Lasting | Grade::Doubtful))
        && let Some(entrance) = entrance
        && stage.is_same_area(&entrance, &runs[0], random)?
    {
        grades.iter_mut().filter(|it| **it != Grade::Undone).for_each(|it| *it = Grade::ByDeath);
    }
    if (!has_leapt && grades.contains(&Grade::Lasting)) || lead.kind == Kind::Score {
        let fates = grades.iter_mut().zip(stage.run_from_before(random)?);
        let is_bound = |grade: Grade, fate: &Fate| match lead.kind {
            Kind::Score => fate.has_come,
            _ => grade == Grade::Lasting && fate.has_changed,
        };
        fates
            .filter(|(grade, fate)| is_bound(**grade, fate))
            .for_each(|(grade, _)| *grade = Grade::Bound);
    }
    lead.has_leapt = has_leapt;
    Ok(grades)
}

impl Stage<'_> {
    /// Plays in another way through the moment of the lead.
    fn run_from_before(&mut self, random: &mut Random) -> Result<Vec<Fate>, Stop> {
        let (lead, interval) = (self.lead, steps_between_looks(LOOKS_A_SECOND, self.play));
        let looks_since = |it: &Trail| (lead.trail.length().steps - it.length().steps) / interval;
        let Some(before) = lead.trail.ancestry().find(|it| looks_since(it) >= LOOKS_BEFORE) else {
            return Ok(Vec::new());
        };
        let looks = (looks_since(before) + 2).min(4 * LOOKS_BEFORE);
        Ok(self.run(before, looks, Some(Style::Sparing), random)?.fates)
    }

    fn is_same_area(
        &mut self,
        entrance: &Trail,
        idle: &Run,
        random: &mut Random,
    ) -> Result<bool, Stop> {
        let known = self.run(entrance, LOOKS, None, random)?;
        if known.spots.last() != idle.spots.last() {
            return Ok(false);
        }
        let (mut spots, mut differences) = (Set::default(), 0);
        for _ in 0..RUNS_TO_COMPARE {
            let one = self.run(&known.end, LOOKS, Some(Style::Busy), &mut random.clone())?;
            let other = self.run(&idle.end, LOOKS, Some(Style::Busy), random)?;
            differences += u32::from(one.spots != other.spots);
            if differences > MOST_DIFFERING_RUNS {
                return Ok(false);
            }
            spots.extend(one.spots);
        }
        // In raw memory, the position may lie elsewhere by now.
        Ok(spots.len() >= LEAST_SPOTS_TO_COMPARE)
    }

    /// With no style, nothing is pressed.
    fn run(
        &mut self,
        from: &Trail,
        looks: u32,
        style: Option<Style>,
        random: &mut Random,
    ) -> Result<Run, Stop> {
        let Self { lead, play, eye, controls } = self;
        play.go_to(from)?;
        let interval = steps_between_looks(LOOKS_A_SECOND, play);
        let mut player = style.map(|style| Player::new(controls, style, play, random));
        let (mut spots, mut has_leapt) = (vec![eye.look(play).spot()], false);
        let mut fates = vec![Fate::default(); lead.changes.len()];
        for _ in 0..looks {
            let outcome = match &mut player {
                Some(player) => (0..interval).try_for_each(|_| player.step(play, random)),
                None => {
                    play.hold_only(&[]);
                    play.wait(interval)
                }
            };
            match outcome {
                Err(Stop::Ended) => break,
                other => other?,
            }
            let sight = eye.look(play);
            has_leapt |= is_leap(spots[spots.len() - 1], sight.spot());
            spots.push(sight.spot());
            for change in &sight.changes {
                if let Ok(nth) = lead.changes.binary_search_by_key(&change.path, |it| it.path) {
                    let goes_back = change.to == lead.changes[nth].from;
                    fates[nth].has_changed = true;
                    fates[nth].has_changed_but_for_a_reset |= !(has_leapt && goes_back);
                    fates[nth].has_gone_back |= goes_back && !has_leapt;
                    fates[nth].has_come |= change.to == lead.changes[nth].to;
                }
            }
        }
        Ok(Run { fates, spots, has_leapt, end: play.trail() })
    }
}
