//! Routes each event to the views that frames and ticks have of the input.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;
use core::time::Duration;

use crate::input::{Button, Delivery, Event, Input, TickQueue};
use crate::replay::Rules;
use crate::reuse::clone_in_place;
use crate::time::{GameInstant, Shift, Span};

/// A button or a finger that is down, and that the game has kept from the ticks.
#[derive(Clone, Copy)]
pub(crate) struct Withheld {
    pub control: Control,
    /// For this long, it is dropped if the game lets it through.
    pub aftermath: Duration,
}

#[derive(Clone, Copy)]
pub(crate) enum Control {
    Button(Button),
    Finger(u64),
}

/// The presses of a run, numbered from 0, as a crash recording needs them to tell typing from play.
#[derive(Clone, Copy, Default)]
pub(crate) struct PressNumbers {
    pub next: u64,
    /// No press before this one waits for a tick.
    pub oldest_waiting: u64,
    /// The same, as it was when the frame began.
    oldest_of_frame: u64,
}

impl PressNumbers {
    pub fn of_frame(self) -> Range<u64> {
        self.oldest_of_frame..self.next
    }
}

#[derive(Default)]
pub(crate) struct InputViews {
    /// All the events of the latest frame.
    pub frame: Input,
    /// The same, without those that the game claimed.
    pub unclaimed: Input,
    pub tick: Input,
    /// Whether a simulation keeps the ticks' view as it is, for the tick after a hit-stop.
    pub is_gathering: bool,
    pub queue: TickQueue,
    pub delivery: Delivery,
    /// How many events the queue had no room for, since the loop last took this count.
    pub overflows: u64,
    /// The press on which the game last turned text entry on, until the loop takes it. What was
    /// typed after that press is still to be passed on.
    pub text_opener: Option<Button>,
    /// Presses on which `claim` posted a message, and their moments, until a tick has the message.
    pub posting_presses: VecDeque<(Button, GameInstant)>,
    /// The first of them whose message the latest tick got.
    posted_to_tick: Option<Button>,
    /// The releases that the game's state waits for, of the buttons and fingers that it has seen go down.
    pub endings: Vec<Event>,
    /// Whether that state has come from another moment, so that some of those may be up already.
    pub has_jumped: bool,
    pub withheld: Vec<Withheld>,
    /// The count of ticks at which those were last offered to the game for a tick.
    pub offered_at_tick: Option<u64>,
    pub presses: PressNumbers,
    /// Whether the ticks' view has text entry on before the loop has said so.
    is_typing_early: bool,
    /// Such a change of text entry, with which the next tick begins.
    early_typing_change: Option<bool>,
}

clone_in_place!(InputViews: frame, unclaimed, tick, queue, posting_presses, endings, withheld);

impl InputViews {
    pub fn new(delivery: Delivery) -> Self {
        Self { delivery, ..Self::default() }
    }

    /// Whether no jump, menu or change of text entry is still at work on the input.
    pub fn is_settled(&self) -> bool {
        self.posting_presses.is_empty()
            && self.withheld.is_empty()
            && !self.has_jumped
            && !self.is_typing_early
            && self.early_typing_change.is_none()
    }

    #[inline]
    pub fn begin_frame(&mut self, span: Duration, rules: Rules) {
        self.frame.begin(span);
        self.unclaimed.begin(span);
        for view in [&mut self.frame, &mut self.unclaimed, &mut self.tick] {
            view.needs_presses_after_typing = !rules.holds_after_any_interruption();
        }
    }

    pub fn number_presses_of_frame(&mut self) {
        self.note_waiting_presses();
        self.presses.oldest_of_frame = self.presses.oldest_waiting;
    }

    /// Numbers a press that has just come.
    pub fn number_press(&mut self) {
        self.note_waiting_presses();
        self.presses.next += 1;
    }

    /// The numbers of the presses on which the tick that has just got its input may act.
    pub fn number_presses_of_tick(&mut self) -> Range<u64> {
        let oldest = self.presses.oldest_waiting;
        self.note_waiting_presses();
        match self.opener_in_tick() {
            Some(_) => oldest..self.presses.next,
            None => self.presses.oldest_waiting..self.presses.oldest_waiting,
        }
    }

    fn note_waiting_presses(&mut self) {
        if self.posting_presses.is_empty() && self.queue.presses().next().is_none() {
            self.presses.oldest_waiting = self.presses.next;
        }
    }

    /// The press that has opened a text field, if the present tick turns text entry on.
    pub fn opener_in_tick(&self) -> Option<Button> {
        let events = self.tick.events().iter().map(|timed| &timed.event);
        self.posted_to_tick.or_else(|| first_press(events))
    }

    pub fn age_withheld(&mut self, passed: Duration) {
        self.withheld.iter_mut().for_each(|it| it.aftermath = it.aftermath.saturating_sub(passed));
    }

    /// Whether a frame's first tick gets all of its input, whenever that was made.
    #[inline]
    pub fn delivers_all(&self, was_idle: bool) -> bool {
        self.delivery == Delivery::NextTick || was_idle
    }

    /// Gives a tick its share of the waiting events, and returns the moment at which that ends.
    #[inline]
    pub fn deliver(&mut self, span: Span, was_idle: bool, rules: Rules) -> GameInstant {
        let before = if self.delivers_all(was_idle) { GameInstant::MAX } else { span.end };
        self.begin_tick(span, before, rules);
        before
    }

    /// Gives a tick the events that were made `before` a moment.
    #[inline]
    pub fn begin_tick(&mut self, span: Span, before: GameInstant, rules: Rules) {
        self.tick.begin(span.end - span.start);
        if let Some(on) = self.early_typing_change.take() {
            self.tick.apply(Duration::ZERO, Event::TextEntry(on));
        }
        self.posted_to_tick = None;
        while let Some(&(button, _)) = self.posting_presses.front().filter(|(_, at)| *at < before) {
            self.posted_to_tick.get_or_insert(button);
            self.posting_presses.pop_front();
        }
        self.queue.deliver(span.start, before, &mut self.tick, rules.release_rule());
    }

    /// Runs just before a tick of a game that can jump. After a jump, that tick gets the releases that
    /// the state waits for and that have gone by.
    #[inline]
    pub fn settle_endings(&mut self) {
        if core::mem::take(&mut self.has_jumped) {
            self.tick.list_missed(&self.endings);
        }
        self.endings.clear();
        self.endings.extend(self.tick.endings());
    }

    /// Moves the waiting input along with a jump of game time, so that it meets the next ticks.
    pub fn follow(&mut self, shift: Shift) {
        self.queue.retime(|at| shift.apply(at));
        self.posting_presses.iter_mut().for_each(|(_, at)| *at = shift.apply(*at));
    }

    /// Hears whether the game wanted text entry before a tick, and whether it does after it. Keys
    /// in the frame's later ticks are then typing already.
    #[inline]
    pub fn end_tick(&mut self, was_typing: bool, is_typing: bool, rules: Rules) {
        if is_typing && !was_typing {
            self.text_opener = self.opener_in_tick();
            self.is_typing_early = rules.starts_typing_at_next_tick();
        }
        if self.is_typing_early {
            self.early_typing_change = Some(is_typing);
            // Once the loop has turned it on, it will also turn it off.
            self.is_typing_early = is_typing && !self.frame.is_typing();
        }
    }

    /// Passes an event on, once the game has `claimed` it or not. `at` is its time in the frame.
    /// It has a `game_time` unless it was made while the game was paused.
    pub fn route(
        &mut self,
        event: &Event,
        claimed: bool,
        at: Duration,
        game_time: Option<GameInstant>,
        rules: Rules,
    ) {
        // The end of a press or a touch that was claimed means nothing to the ticks, and would pile
        // up for as long as a menu has the game paused.
        if !self.unclaimed.follows(event) {
            return;
        }
        let quiet = claimed && !event.must_arrive();
        if !quiet {
            self.unclaimed.apply(at, event.clone());
            self.queue_for_ticks(event, false, game_time, rules);
        } else if event.is_position() {
            self.route_quietly(event, game_time, rules);
        }
    }

    /// Brings the views up to date with an event that they are not to list.
    pub fn route_quietly(&mut self, event: &Event, game_time: Option<GameInstant>, rules: Rules) {
        self.unclaimed.catch_up(event);
        self.queue_for_ticks(event, true, game_time, rules);
    }

    fn queue_for_ticks(
        &mut self,
        event: &Event,
        quiet: bool,
        game_time: Option<GameInstant>,
        rules: Rules,
    ) {
        match game_time {
            Some(at) => self.overflows += u64::from(!self.queue.push(at, event.clone(), quiet)),
            None => self.queue.set_aside(event.clone(), quiet, rules.keeps_last_events_of_pause()),
        }
    }
}

/// The first button but a modifier that these events press.
pub(super) fn first_press<'a>(events: impl IntoIterator<Item = &'a Event>) -> Option<Button> {
    events.into_iter().find_map(|event| match *event {
        Event::Pressed(Button::Key(key)) if key.is_modifier() => None,
        Event::Pressed(button) => Some(button),
        _ => None,
    })
}
