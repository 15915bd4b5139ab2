//! Routes each event to the views that frames and ticks have of the input.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::time::Duration;

use crate::input::{Button, Delivery, Event, Input, TickQueue};
use crate::replay::Rules;
use crate::time::{GameInstant, Shift, Span};

#[derive(Clone, Default)]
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
    /// Whether the ticks' view has text entry on before the loop has said so.
    is_typing_early: bool,
    /// Such a change of text entry, with which the next tick begins.
    early_typing_change: Option<bool>,
}

impl InputViews {
    pub fn new(delivery: Delivery) -> Self {
        Self { delivery, ..Self::default() }
    }

    /// Whether text entry is neither about to begin, nor has only just ended.
    pub fn is_settled(&self) -> bool {
        self.posting_presses.is_empty()
            && !self.has_jumped
            && !self.is_typing_early
            && self.early_typing_change.is_none()
    }

    #[inline]
    pub fn begin_frame(&mut self, span: Duration) {
        self.frame.begin(span);
        self.unclaimed.begin(span);
    }

    /// Whether a frame's first tick gets all of its input, whenever that was made.
    #[inline]
    pub fn delivers_all(&self, was_idle: bool) -> bool {
        self.delivery == Delivery::NextTick || was_idle
    }

    /// Gives a tick its share of the waiting events, and returns the moment at which that ends.
    #[inline]
    pub fn deliver(&mut self, span: Span, was_idle: bool) -> GameInstant {
        let before = if self.delivers_all(was_idle) { GameInstant::MAX } else { span.end };
        self.begin_tick(span, before);
        before
    }

    /// Gives a tick the events that were made `before` a moment.
    #[inline]
    pub fn begin_tick(&mut self, span: Span, before: GameInstant) {
        self.tick.begin(span.end - span.start);
        if let Some(on) = self.early_typing_change.take() {
            self.tick.apply(Duration::ZERO, Event::TextEntry(on));
        }
        self.posted_to_tick = None;
        while let Some(&(button, _)) = self.posting_presses.front().filter(|(_, at)| *at < before) {
            self.posted_to_tick.get_or_insert(button);
            self.posting_presses.pop_front();
        }
        self.queue.deliver(span.start, before, &mut self.tick);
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
            let events = self.tick.events().iter().map(|timed| &timed.event);
            self.text_opener = self.posted_to_tick.or_else(|| first_press(events));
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
        match (quiet, event.is_position()) {
            (false, _) => self.unclaimed.apply(at, event.clone()),
            (true, true) => self.unclaimed.catch_up(event),
            (true, false) => return,
        }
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
