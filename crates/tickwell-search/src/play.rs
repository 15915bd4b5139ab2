//! Plays moves on one game, knows the trail that they make, and can go to any other trail.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tickwell_core::host::Numbers;
use tickwell_core::{Button, Event};

use crate::branches::Branches;
use crate::cause::{Cause, Stop};
use crate::pulse::{Pulse, Whereabouts};
use crate::subject::{After, Mode, Running, Subject};
use crate::trail::{Length, Move, Trail, append};
use crate::util::lock;

/// On the way to a trail's end, a copy is kept each time that this many steps have been played.
const STEPS_BETWEEN_COPIES: u32 = 256;
/// Going to a copy counts as much work as this many steps.
const STEPS_PER_JUMP: u64 = 8;
/// Copying this many bytes counts as one more, and so does reading this many numbers.
const BYTES_PER_STEP: usize = 2048;
const NUMBERS_PER_STEP: usize = 128;
const BYTES_OF_A_CHEAP_COPY: usize = 32 << 10;
/// An event counts as a step for each so many controls that are held.
const HELD_PER_STEP: usize = 32;

/// It is asked after each step, and stops the run by giving a cause.
type Watcher = dyn FnMut(&mut Play) -> Option<Cause>;

pub(crate) struct Play {
    subject: Arc<dyn Subject>,
    mode: Mode,
    pulse: Arc<Pulse>,
    running: Option<Box<dyn Running>>,
    /// A panic may break more of a game than a copy puts back. Bevy, for one, loses the schedule that was running.
    has_panicked: bool,
    branches: Branches,
    length: Length,
    /// The presses and the moves of sticks that are still in effect.
    held: Vec<Event>,
    has_focus: bool,
    /// A find is written down even after the time is up.
    pub ignores_time: bool,
    goals: Vec<&'static str>,
    /// For each goal, the shortest trail that has reached it since this was last emptied.
    arrivals: Vec<Option<Trail>>,
    /// The goal at which a run stops.
    stops_at: Option<usize>,
    stops_when: Option<Box<Watcher>>,
    /// All the steps so far, those that were played again included.
    pub steps: u64,
    /// The work besides the steps.
    other_work: u64,
}

impl Play {
    /// Its copies of the game take up to `memory` bytes.
    pub fn new(subject: &Arc<dyn Subject>, mode: Mode, pulse: &Arc<Pulse>, memory: usize) -> Self {
        let goals = subject.goals();
        Self {
            subject: Arc::clone(subject),
            mode,
            pulse: Arc::clone(pulse),
            running: None,
            has_panicked: false,
            branches: Branches::within(memory),
            length: Length::default(),
            held: Vec::new(),
            has_focus: true,
            ignores_time: false,
            arrivals: vec![None; goals.len()],
            goals,
            stops_at: None,
            stops_when: None,
            steps: 0,
            other_work: 0,
        }
    }

    /// Another of the same game, on the same thread. It keeps no copies.
    pub fn another(&self, mode: Mode) -> Self {
        Self::new(&self.subject, mode, &self.pulse, 0)
    }

    /// From now on, reaching the goal of this cause stops a run, if it is a goal.
    pub fn stop_at(&mut self, cause: Option<&Cause>) {
        let is_its = |name: &&str| matches!(cause, Some(Cause::Goal(its)) if its == name);
        self.stops_at = self.goals.iter().position(is_its);
    }

    pub fn stop_when(&mut self, watcher: impl FnMut(&mut Self) -> Option<Cause> + 'static) {
        self.stops_when = Some(Box::new(watcher));
    }

    pub fn goals(&self) -> &[&'static str] {
        &self.goals
    }

    /// The goals that have been reached since the last call, each with its shortest trail.
    pub fn take_arrivals(&mut self) -> impl Iterator<Item = (Cause, Trail)> {
        self.goals
            .iter()
            .zip(&mut self.arrivals)
            .filter_map(|(name, trail)| Some((Cause::Goal(name), trail.take()?)))
    }

    pub fn subject(&self) -> &Arc<dyn Subject> {
        &self.subject
    }

    pub fn pulse(&self) -> &Arc<Pulse> {
        &self.pulse
    }

    /// The work so far, in steps.
    pub fn work(&self) -> u64 {
        self.steps + self.other_work
    }

    /// Goes to the nearest copy on a trail, or else starts a new game, and plays the rest.
    pub fn go_to(&mut self, trail: &Trail) -> Result<(), Stop> {
        self.other_work += STEPS_PER_JUMP + (self.branches.usual_bytes / BYTES_PER_STEP) as u64;
        let (mut rest, mut from) = (Vec::new(), trail);
        let kept = loop {
            match (self.branches.get(from), from.parent()) {
                (None, Some(parent)) => rest.push(std::mem::replace(&mut from, parent)),
                (kept, _) => break kept,
            }
        };
        self.arrive_at(from);
        self.held.clear();
        self.has_focus = true;
        if std::mem::take(&mut self.has_panicked) || kept.is_none() || self.running.is_none() {
            self.running = None;
            self.running =
                Some(Arc::clone(&self.subject).start(trail.origin(), &self.mode, &self.pulse)?);
        }
        match kept {
            Some(kept) => {
                self.running().go_to(&*kept.branch)?;
                self.held.clone_from(&kept.held);
            }
            None => self.keep_as(from),
        }
        let mut copied_at = self.length.steps;
        while let Some(link) = rest.pop() {
            link.last_moves().iter().try_for_each(|next| self.make(next))?;
            self.arrive_at(link);
            if rest.is_empty() || self.length.steps - copied_at >= STEPS_BETWEEN_COPIES {
                copied_at = self.length.steps;
                self.keep_as(link);
            }
        }
        Ok(())
    }

    /// Has the next run use a new game. A copy holds only what the game has declared, and the rest would
    /// otherwise be left over from all earlier runs.
    pub fn renew(&mut self) {
        self.running = None;
    }

    fn arrive_at(&mut self, at: &Trail) {
        let Whereabouts { trail, moves } = &mut *lock(&self.pulse.whereabouts);
        *trail = Some(at.clone());
        moves.clear();
        self.length = at.length();
    }

    /// Keeps the present moment as the end of a trail that has just been played.
    pub fn keep_as(&mut self, trail: &Trail) {
        if let Some(running) = self.running.as_deref_mut().filter(|_| self.has_focus) {
            self.branches.keep(trail, running, &self.held);
        }
    }

    /// The same, unless playing the way again would cost less than a copy that may never be needed.
    pub fn keep_if_cheap(&mut self, trail: &Trail) {
        if self.branches.usual_bytes < BYTES_OF_A_CHEAP_COPY {
            self.keep_as(trail);
        }
    }

    /// # Panics
    ///
    /// Before the first call of `go_to` that has succeeded.
    pub fn running(&mut self) -> &mut dyn Running {
        self.running.as_deref_mut().expect("a game is started before it is played")
    }

    /// This changes whenever the game rewinds or loads.
    pub fn ticks_undone(&mut self) -> u64 {
        self.running().ticks().wrapping_sub(self.running().status().tick_number)
    }

    pub fn read_numbers(&mut self, numbers: &mut Numbers) {
        self.running().read_numbers(numbers);
        self.other_work += 1 + (numbers.all().len() / NUMBERS_PER_STEP) as u64;
    }

    pub fn make(&mut self, next: &Move) -> Result<(), Stop> {
        match next {
            Move::Wait(steps) => return self.wait(*steps),
            Move::Event(event) => self.event(event.clone()),
            Move::Stall(span) => {
                self.note(next.clone());
                self.running().stall(*span);
            }
        }
        Ok(())
    }

    /// An event that would change nothing, such as the release of a key that is up, is left out.
    pub fn event(&mut self, event: Event) {
        let is_idle = match event {
            Event::Pressed(_) => self.holds(&event),
            Event::Released(_) => !self.held.iter().any(|held| ends(&event, held)),
            Event::PadMoved(.., 0.0) => !self.held.iter().any(|held| ends(&event, held)),
            Event::Focused(has_focus) => {
                std::mem::replace(&mut self.has_focus, has_focus) == has_focus
            }
            _ => false,
        };
        if is_idle {
            return;
        }
        self.other_work += (self.held.len() / HELD_PER_STEP) as u64;
        self.held.retain(|held| !ends(&event, held));
        if ending_of(&event).is_some() {
            self.held.push(event.clone());
        }
        self.note(Move::Event(event.clone()));
        self.running().event(event);
    }

    pub fn wait(&mut self, steps: u32) -> Result<(), Stop> {
        (0..steps).try_for_each(|_| self.step())
    }

    pub fn step(&mut self) -> Result<(), Stop> {
        if self.pulse.must_stop() && !self.ignores_time {
            return Err(Stop::Halted);
        }
        self.note(Move::Wait(1));
        self.steps += 1;
        let running = self.running.as_deref_mut().ok_or(Stop::Ended)?;
        self.pulse.tick.store(running.ticks(), Relaxed);
        self.has_panicked = true;
        let after = self.pulse.during(|| running.step(&self.pulse));
        self.has_panicked = matches!(after, Err(Cause::Panic(_)));
        match after? {
            After::GoesOn => {}
            After::Ended => return Err(Stop::Ended),
            After::NeedsHistory => return Err(Stop::NeedsHistory),
        }
        for goal in 0..self.goals.len() {
            if self.running().is_at_goal(goal) {
                if self.arrivals[goal]
                    .as_ref()
                    .is_none_or(|it| self.length.cost() < it.length().cost())
                {
                    self.arrivals[goal] = Some(self.trail());
                }
                if self.stops_at == Some(goal) {
                    return Err(Cause::Goal(self.goals[goal]).into());
                }
            }
        }
        let Some(mut watcher) = self.stops_when.take() else { return Ok(()) };
        let cause = watcher(self);
        self.stops_when = Some(watcher);
        cause.map_or(Ok(()), |cause| Err(cause.into()))
    }

    fn note(&mut self, next: Move) {
        self.length.add(&next);
        append(&mut lock(&self.pulse.whereabouts).moves, next);
    }

    /// The trail up to now.
    pub fn trail(&mut self) -> Trail {
        let trail = self.pulse.trail().expect("a game is started before it is played");
        self.arrive_at(&trail);
        trail
    }

    pub fn length(&self) -> Length {
        self.length
    }

    pub fn held(&self) -> &[Event] {
        &self.held
    }

    pub fn holds(&self, event: &Event) -> bool {
        self.held.contains(event)
    }

    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    /// Presses and releases, until just these are held.
    pub fn hold_only(&mut self, wanted: &[Event]) {
        while let Some(ending) =
            self.held.iter().find(|it| !wanted.contains(it)).and_then(ending_of)
        {
            self.event(ending);
        }
        wanted.iter().for_each(|event| self.event(event.clone()));
    }

    /// Runs the exit hook.
    pub fn finish(&mut self) -> Result<(), Cause> {
        self.running.take().map_or(Ok(()), |running| self.pulse.during(|| running.finish()))
    }
}

/// The event that undoes a press, a move of a stick or a loss of focus.
pub(crate) fn ending_of(event: &Event) -> Option<Event> {
    match *event {
        Event::Pressed(button) => Some(Event::Released(button)),
        Event::PadMoved(pad, axis, to) if to != 0.0 => Some(Event::PadMoved(pad, axis, 0.0)),
        _ => None,
    }
}

/// Whether an event ends the effect of an earlier one.
pub(crate) fn ends(event: &Event, held: &Event) -> bool {
    match (event, held) {
        (Event::Released(button), Event::Pressed(its)) => button == its,
        (Event::PadMoved(pad, axis, _), Event::PadMoved(its_pad, its_axis, _)) => {
            (pad, axis) == (its_pad, its_axis)
        }
        (
            Event::PadDisconnected(pad),
            Event::Pressed(Button::Pad(its, _)) | Event::PadMoved(its, ..),
        ) => pad == its,
        // A gamepad is still held when the focus comes back.
        (Event::Focused(false), Event::Pressed(button)) => !matches!(button, Button::Pad(..)),
        _ => false,
    }
}
