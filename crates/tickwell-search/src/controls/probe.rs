//! Finds out which controls the game reacts to, by trying them from one moment and comparing what follows.
//!
//! That sees every way of reading input alike: a question to `Input`, actions, a match on events, or an
//! engine's own view of the keys. Controls that are not known yet are tried in a crowd, and only a crowd
//! that has an effect is taken apart.

use std::sync::{Arc, Mutex};

use tickwell_core::host::Numbers;
use tickwell_core::{Event, Key, MouseButton, Random, Vec2};

use super::player::{point, tap};
use super::{Controls, Lever};
use crate::cause::{Cause, Stop, attempt};
use crate::play::Play;
use crate::subject::Status;
use crate::trail::Trail;
use crate::util::{Map, Set, hash, lock, spread};

const STEPS_DOWN: u32 = 4;
const STEPS_UP: u32 = 2;
/// No keyboard has these. What they change is an echo of the input, such as a list of the held keys.
const NONSENSE: [Key; 2] = [Key::Other(u32::MAX), Key::Other(u32::MAX - 1)];
/// A chord of more controls than this is taken for a coincidence.
const LONGEST_CHORD: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// The unknown ones among the usual keys are tried in one crowd, which is cheap.
    Usual,
    /// The unknown controls are tried in one crowd.
    Crowd,
    /// The known ones are weighed as well, even if no new one is found.
    Known,
    /// Each unknown one is tried alone too.
    Everything,
}

#[derive(Clone, Copy, PartialEq)]
struct Outcome {
    state: u64,
    session: u64,
    /// It is `None` if the game has ended, has rewound or has gone wrong.
    status: Option<Status>,
}

struct Prober<'a> {
    play: &'a mut Play,
    from: Trail,
    /// It is pressed in every trial.
    beside: Option<&'a Lever>,
    numbers: Numbers,
    echoes: Set<u64>,
    /// What has gone wrong on the way.
    faults: &'a mut Vec<(Cause, Trail)>,
}

/// Tries controls at the end of a trail, and adds what it learns to `shared`. A control that makes the
/// game go wrong is added to `faults`, and does not keep the others from being tried.
pub(crate) fn probe(
    play: &mut Play,
    trail: &Trail,
    extent: Extent,
    shared: &Mutex<Arc<Controls>>,
    random: &mut Random,
    faults: &mut Vec<(Cause, Trail)>,
) -> Result<(), Stop> {
    play.go_to(trail)?;
    play.hold_only(&[]);
    play.wait(STEPS_UP)?;
    let status = play.running().status();
    // A key may only steer what another does, such as a dash.
    let before = Arc::clone(&lock(shared));
    let beside = random.pick(&before.known).filter(|it| it.chance > 0.5).map(|it| &it.lever);
    let beside = beside.filter(|_| extent == Extent::Usual && random.chance(0.5));
    let mut prober = Prober {
        from: play.trail(),
        beside,
        play,
        numbers: Numbers::default(),
        echoes: Set::default(),
        faults,
    };
    let is_quick = matches!(extent, Extent::Usual | Extent::Crowd);
    // Two controls may undo each other, so the crowd is another each time.
    let mut crowd: Vec<_> = match extent {
        Extent::Usual => {
            before.unknown.iter().filter(|it| it.is_usual() && random.chance(0.6)).collect()
        }
        _ => before.unknown.iter().filter(|_| random.chance(0.85)).collect(),
    };
    crowd.sort_by_key(|lever| !lever.is_modifier());
    let is_in_vain = status.wants_text
        || (is_quick && {
            let idle = prober.idle()?;
            crowd.is_empty() || !prober.has_effect(&crowd, idle)?
        });
    if is_in_vain || !prober.find_echoes()? {
        return Ok(());
    }
    let idle = prober.idle()?;
    let mut found = Vec::new();
    if extent == Extent::Everything {
        for lever in &before.unknown {
            if prober.outcome_of(|play| lever.press(play))? != idle {
                found.push(lever.clone());
            }
        }
    } else if !crowd.is_empty() && prober.has_effect(&crowd, idle)? {
        found.extend(prober.cause_among(crowd, idle)?);
        // Where a game reads one of the usual keys, it often reads more.
        for lever in before.unknown.iter().filter(|it| it.is_usual()) {
            if prober.has_effect(&[lever], idle)? {
                found.push(lever.clone());
            }
        }
    }
    // A game that keeps something outside its state may differ from one run to the next by itself.
    if (is_quick && found.is_empty()) || prober.idle()? != idle {
        return Ok(());
    }
    let clicks = if extent == Extent::Everything { 128 } else { 4 };
    let reach = if before.discovers { prober.reach_of_pointer(clicks, random)? } else { None };

    let known = change(shared, |controls| {
        found.into_iter().for_each(|lever| controls.learn(lever));
        if let Some(reach) = reach {
            let area = controls.pointer_area.unwrap_or(reach);
            controls.pointer_area = Some(Vec2::new(area.x.max(reach.x), area.y.max(reach.y)));
        }
    });
    if !status.is_paused {
        let mut outcomes = Vec::new();
        for it in known.known.iter().filter(|it| Some(&it.lever) != beside) {
            outcomes.push((&it.lever, prober.outcome_of(|play| it.lever.press(play))?));
        }
        change(shared, |controls| weigh(controls, &outcomes, idle));
    }
    Ok(())
}

fn change(shared: &Mutex<Arc<Controls>>, change: impl FnOnce(&mut Controls)) -> Arc<Controls> {
    let controls = &mut *lock(shared);
    change(Arc::make_mut(controls));
    Arc::clone(controls)
}

fn weigh(controls: &mut Controls, outcomes: &[(&Lever, Outcome)], idle: Outcome) {
    // Where nothing has an effect, as in a cut scene, nothing can be learnt.
    if outcomes.iter().all(|(_, outcome)| outcome.state == idle.state) {
        return;
    }
    let mut states = vec![idle.state];
    for (lever, outcome) in outcomes {
        let Some(known) = controls.known.iter_mut().find(|it| it.lever == **lever) else {
            continue;
        };
        known.trials += 1;
        let escapes = outcome.status.zip(idle.status).is_none_or(|(its, idle)| {
            its.is_paused
                || its.tick_number.abs_diff(idle.tick_number) > u64::from(STEPS_DOWN + STEPS_UP)
        });
        if escapes {
            known.escapes += u32::from(outcome.status != idle.status);
        } else if !states.contains(&outcome.state) {
            known.effects += 1;
            states.push(outcome.state);
        } else {
            known.repeats += u32::from(*outcome != idle);
        }
    }
    controls.update_chances();
}

impl Prober<'_> {
    /// Returns false if the game has nothing to compare.
    fn find_echoes(&mut self) -> Result<bool, Stop> {
        let mut runs: [Vec<(u64, f64)>; 2] = Default::default();
        for (keys, values) in [&NONSENSE[..1], &NONSENSE[..]].into_iter().zip(&mut runs) {
            self.play.go_to(&self.from)?;
            keys.iter().rev().for_each(|key| self.play.event(Event::press(*key)));
            self.play.wait(STEPS_DOWN)?;
            self.play.read_numbers(&mut self.numbers);
            values.extend_from_slice(self.numbers.all());
        }
        if runs[0] == runs[1] {
            return Ok(!runs[0].is_empty());
        }
        let runs: [Map<u64, f64>; 2] = runs.map(Map::from_iter);
        let differing =
            runs.iter().flat_map(Map::keys).filter(|path| runs[0].get(path) != runs[1].get(path));
        self.echoes.extend(differing);
        Ok(!runs[0].is_empty())
    }

    fn outcome_of(&mut self, press: impl FnOnce(&mut Play)) -> Result<Outcome, Stop> {
        self.play.go_to(&self.from)?;
        press(self.play);
        self.beside.iter().for_each(|lever| lever.press(self.play));
        let mut outcome = Outcome { state: 0, session: 0, status: None };
        for steps in [STEPS_DOWN, STEPS_UP] {
            if let Err(stop) = attempt(|| self.play.wait(steps)) {
                match stop {
                    Stop::Halted => return Err(stop),
                    Stop::Found(cause) => self.faults.push((cause, self.play.trail())),
                    Stop::Ended | Stop::NeedsHistory => {}
                }
                return Ok(Outcome { status: None, ..outcome });
            }
            self.play.read_numbers(&mut self.numbers);
            let (state, session) = self.numbers.all().split_at(self.numbers.of_state().len());
            outcome.state = self.sum(outcome.state, state);
            outcome.session = self.sum(outcome.session, session);
            outcome.status = Some(self.play.running().status());
            self.play.hold_only(&[]);
        }
        Ok(outcome)
    }

    /// The order does not count, since that of a `HashMap` differs from one copy to the next. Nor do
    /// zeros, since those of raw memory may or may not be listed.
    fn sum(&self, earlier: u64, numbers: &[(u64, f64)]) -> u64 {
        let own = numbers.iter().filter(|(path, value)| {
            *value != 0.0 && (self.echoes.is_empty() || !self.echoes.contains(path))
        });
        own.fold(hash(earlier), |sum, (path, value)| {
            sum.wrapping_add(hash((path, value.to_bits())))
        })
    }

    /// What follows from a key that means nothing.
    fn idle(&mut self) -> Result<Outcome, Stop> {
        self.outcome_of(|play| play.event(Event::press(NONSENSE[0])))
    }

    fn has_effect(&mut self, crowd: &[&Lever], idle: Outcome) -> Result<bool, Stop> {
        Ok(self.outcome_of(|play| crowd.iter().for_each(|lever| lever.press(play)))? != idle)
    }

    /// Leaves out as much of a crowd as it can, while that still has an effect.
    fn cause_among(
        &mut self,
        mut crowd: Vec<&Lever>,
        idle: Outcome,
    ) -> Result<Option<Lever>, Stop> {
        let mut size = crowd.len();
        while size > 1 {
            size = size.div_ceil(2);
            let mut end = crowd.len();
            while end > 0 {
                let start = end.saturating_sub(size);
                let rest = [&crowd[..start], &crowd[end..]].concat();
                if !rest.is_empty() && self.has_effect(&rest, idle)? {
                    crowd = rest;
                }
                end = start;
            }
        }
        let events = crowd.iter().flat_map(|lever| lever.0.iter().cloned());
        Ok((crowd.len() <= LONGEST_CHORD).then(|| Lever(events.collect())))
    }

    /// A little beyond the furthest of some clicks that had an effect because of their place.
    fn reach_of_pointer(&mut self, clicks: u32, random: &mut Random) -> Result<Option<Vec2>, Stop> {
        let click = Event::press(MouseButton::Left);
        let nowhere = self.outcome_of(|play| tap(click.clone(), play))?;
        let mut reach: Option<Vec2> = None;
        for _ in 0..clicks {
            let (size, mut place) = (spread(64.0, 5.0, random), Vec2::ZERO);
            let outcome = self.outcome_of(|play| {
                place = point(Vec2::new(size, size), play, random) * 1.25;
                tap(click.clone(), play);
            })?;
            if outcome != nowhere {
                let far = reach.unwrap_or(place);
                reach = Some(Vec2::new(far.x.max(place.x), far.y.max(place.y)));
            }
        }
        Ok(reach)
    }
}
