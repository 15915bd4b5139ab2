//! Reads a tick's or a frame's input as a game's actions.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::time::Duration;

use super::{Bindings, Control, Direction};
use crate::input::notches::Notches;
use crate::input::pad::{Axes, is_pushed};
use crate::input::{Button, DeadZone, Event, Input, Pad, Scroll, Stick, Vec2};

/// How many presses that nobody has consumed are remembered.
const BUFFERED: usize = 64;

/// A control on one particular device.
type Source = (Control, Option<Pad>);

fn source(button: Button) -> Source {
    (button.into(), if let Button::Pad(pad, _) = button { Some(pad) } else { None })
}

/// The state of a game's actions. Call [`update`](Self::update) once in each tick, and then ask.
///
/// Every press of a bound control counts once, also while another binding holds the same action.
/// The action is released when the last of them is. Keys do nothing during text entry.
///
/// ```
/// # use std::time::Duration;
/// # use tickwell_core::*;
/// #[derive(Clone, Copy, PartialEq)]
/// enum Act { Left, Right, Jump }
///
/// struct Runner { actions: Actions<Act>, x: f32, on_ground: bool }
///
/// impl Game for Runner {
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         self.actions.update(tick.input());
///         self.x += self.actions.axis(Act::Left, Act::Right) * tick.seconds();
///         // A press made just before landing still jumps.
///         if self.on_ground && self.actions.consume(Act::Jump, Duration::from_millis(100)) {
///             self.on_ground = false;
///         }
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Actions<A> {
    /// They can be changed at any time. What is held stays held until it is let go.
    pub bindings: Bindings<A>,
    /// The one gamepad to listen to, for one player among several. By default, all of them.
    pub pad: Option<Pad>,
    /// For the sticks.
    pub dead_zone: DeadZone,
    /// Whether keys trigger actions during text entry too, as a console's own shortcuts should.
    pub while_typing: bool,
    /// Which sources hold which actions.
    active: Vec<(A, Source)>,
    presses: Vec<(A, Source, u32)>,
    releases: Vec<A>,
    buffer: VecDeque<(A, Duration)>,
    /// The end of the latest update, counted from the start of the first.
    now: Duration,
    /// The devices as of the event in hand, and after an update as of its end.
    held: Vec<Button>,
    pushed: Vec<Source>,
    axes: Axes,
    notches: Notches,
    typing: bool,
    scratch: Vec<Button>,
}

impl<A: Clone + PartialEq> Actions<A> {
    /// Actions at rest.
    pub fn new(bindings: Bindings<A>) -> Self {
        Self {
            bindings,
            pad: None,
            dead_zone: DeadZone::default(),
            while_typing: false,
            active: Vec::new(),
            presses: Vec::new(),
            releases: Vec::new(),
            buffer: VecDeque::new(),
            now: Duration::ZERO,
            held: Vec::new(),
            pushed: Vec::new(),
            axes: Axes::default(),
            notches: Notches::default(),
            typing: false,
            scratch: Vec::new(),
        }
    }

    /// Takes in the next tick's input. For frames, keep a second `Actions` and give it theirs.
    pub fn update(&mut self, input: &Input) {
        self.presses.clear();
        self.releases.clear();
        self.catch_up(input);
        for timed in input.events() {
            let at = Some(self.now + timed.at);
            match timed.event {
                Event::Pressed(button) => {
                    self.press(source(button), at, 1, input);
                    self.held.push(button);
                }
                Event::Released(button) => {
                    self.held.retain(|held| *held != button);
                    self.release(|it| it == source(button));
                }
                Event::Wheel(Scroll::Notches(turn)) => {
                    for (way, notches) in Direction::of_wheel(self.notches.add(turn)) {
                        if notches > 0 {
                            self.press((Control::Wheel(way), None), at, notches, input);
                            self.release(|it| it.0 == Control::Wheel(way));
                        }
                    }
                }
                Event::PadMoved(pad, axis, value) => {
                    self.axes.set(pad, axis, value);
                    self.push_sticks(pad, at, input);
                }
                Event::TextEntry(on) => self.set_typing(on),
                _ => {}
            }
        }
        self.now += input.span();
        // Sticks may have moved unheard, as during a pause.
        self.axes.0.clone_from(&input.state().axes.0);
        while let Some(&(_, Some(pad))) = self.pushed.iter().find(|it| !self.is_pushed(**it, true))
        {
            self.push_sticks(pad, None, input);
        }
        input.pads().iter().for_each(|&pad| self.push_sticks(pad, None, input));
    }

    /// Whether any of its bindings is down.
    pub fn held(&self, action: A) -> bool {
        self.active.iter().any(|(it, _)| *it == action)
    }

    /// Whether it was pressed, however briefly.
    pub fn pressed(&self, action: A) -> bool {
        self.presses(action) > 0
    }

    /// How many times it was pressed.
    pub fn presses(&self, action: A) -> u32 {
        let counts = self.presses.iter().filter(|(it, ..)| *it == action);
        counts.fold(0, |sum, (.., count)| sum.saturating_add(*count))
    }

    /// Whether the last of its bindings came up.
    pub fn released(&self, action: A) -> bool {
        self.releases.contains(&action)
    }

    /// From 0 to 1: how far a stick or a trigger is pushed, and 1 for a button held or tapped.
    pub fn value(&self, action: A) -> f32 {
        let is_gradual = |control: Control| match control {
            Control::Pad(button) => button.axis().is_some(),
            control => matches!(control, Control::Stick(..)),
        };
        let held = self.active.iter().map(|(it, source)| (it, source));
        let mut sources = held.chain(self.presses.iter().map(|(it, source, _)| (it, source)));
        // A trigger with no travel is only ever a button, and a chord has no halfway.
        let is_full = |&(control, pad): &Source| {
            !is_gradual(control)
                || !self.bindings.of(action.clone()).contains(&control.into())
                || (matches!(control, Control::Pad(_))
                    && pad.is_some_and(|pad| self.amount(control, pad) == 0.0))
        };
        if sources.any(|(it, source)| *it == action && is_full(source)) {
            return 1.0;
        }
        let pads = self.axes.0.iter().map(|it| it.0).filter(|pad| self.hears(Some(*pad)));
        let plain = self.bindings.of(action).iter().filter(|binding| binding.demands() == 0);
        let amounts =
            pads.flat_map(|pad| plain.clone().map(move |it| self.amount(it.control, pad)));
        amounts.fold(0.0, f32::max)
    }

    /// From −1 to 1, from two opposed actions.
    pub fn axis(&self, negative: A, positive: A) -> f32 {
        self.value(positive) - self.value(negative)
    }

    /// A direction from four actions, no longer than 1, so that diagonals are not faster.
    pub fn vector(&self, left: A, right: A, up: A, down: A) -> Vec2 {
        let sum = Vec2::new(self.axis(left, right), self.axis(up, down));
        sum * sum.length().max(1.0).recip()
    }

    /// Uses up one press that was made within the last `window`, and says whether there was one.
    pub fn consume(&mut self, action: A, window: Duration) -> bool {
        let is_it = |(it, at): &(A, Duration)| *it == action && self.now - *at <= window;
        self.buffer.iter().position(is_it).and_then(|place| self.buffer.remove(place)).is_some()
    }

    /// Makes up for changes that came with no event: during a pause, or while nobody updated this.
    fn catch_up(&mut self, input: &Input) {
        let mut at_start = core::mem::take(&mut self.scratch);
        at_start.clear();
        at_start.extend_from_slice(input.all_held());
        let mut typing = input.is_typing();
        for timed in input.events().iter().rev() {
            match timed.event {
                Event::Pressed(button) => at_start.retain(|held| *held != button),
                Event::Released(button) => at_start.push(button),
                Event::TextEntry(on) => typing = !on,
                _ => {}
            }
        }
        self.set_typing(typing);
        while let Some(place) = self.held.iter().position(|held| !at_start.contains(held)) {
            let gone = self.held.remove(place);
            self.release(|it| it == source(gone));
        }
        for &button in &at_start {
            if !self.held.contains(&button) {
                self.press(source(button), None, 0, input);
                self.held.push(button);
            }
        }
        self.scratch = at_start;
    }

    /// Activates the actions that `source` triggers. With a time `at`, they count as pressed.
    fn press(&mut self, source: Source, at: Option<Duration>, count: u32, input: &Input) {
        let (control, pad) = source;
        if !self.hears(pad) || (self.typing && matches!(control, Control::Key(_))) {
            return;
        }
        // This is filled while the closures below borrow the rest.
        let mut active = core::mem::take(&mut self.active);
        let modifiers = input.state().modifiers(&self.held);
        let is_held = |with: Control| {
            let mut held = self
                .held
                .iter()
                .map(|&button| self::source(button))
                .chain(self.pushed.iter().copied());
            held.any(|(it, on)| {
                it == with && self.hears(on) && (on.is_none() || pad.is_none() || on == pad)
            })
        };
        let demands = |list: &[super::Binding]| {
            let met = list.iter().filter(|it| {
                it.control == control
                    && modifiers.contain(it.modifiers)
                    && it.with.is_none_or(is_held)
            });
            met.map(|binding| binding.demands()).max()
        };
        let most = self.bindings.iter().filter_map(|(_, list)| demands(list)).max();
        let first = active.len();
        let fired =
            self.bindings.iter().filter(|(_, list)| most.is_some() && demands(list) == most);
        active.extend(fired.map(|(action, _)| (action.clone(), source)));
        for (action, at) in active[first..].iter().filter_map(|(action, _)| Some((action, at?))) {
            self.presses.push((action.clone(), source, count));
            self.buffer.extend((0..count.min(BUFFERED as u32)).map(|_| (action.clone(), at)));
            self.buffer.drain(..self.buffer.len().saturating_sub(BUFFERED));
        }
        self.active = active;
    }

    fn release(&mut self, which: impl Fn(Source) -> bool) {
        while let Some(place) = self.active.iter().position(|(_, source)| which(*source)) {
            let (action, _) = self.active.remove(place);
            if !self.held(action.clone()) {
                self.releases.push(action);
            }
        }
    }

    fn set_typing(&mut self, on: bool) {
        self.typing = on && !self.while_typing;
        if self.typing {
            self.release(|(control, _)| matches!(control, Control::Key(_)));
        }
    }

    /// Presses and releases the directions of one pad's sticks.
    fn push_sticks(&mut self, pad: Pad, at: Option<Duration>, input: &Input) {
        for stick in [Stick::Left, Stick::Right] {
            for way in Direction::ALL {
                let source = (Control::Stick(stick, way), Some(pad));
                let was = self.pushed.contains(&source);
                match (was, self.is_pushed(source, was)) {
                    (false, true) => {
                        self.press(source, at, 1, input);
                        self.pushed.push(source);
                    }
                    (true, false) => {
                        self.pushed.retain(|it| *it != source);
                        self.release(|it| it == source);
                    }
                    _ => {}
                }
            }
        }
    }

    fn is_pushed(&self, source: Source, was: bool) -> bool {
        let (Control::Stick(stick, way), Some(pad)) = source else { return false };
        is_pushed(way.part_of(self.axes.stick(pad, stick)), was)
    }

    /// How far a stick or a trigger is pushed.
    fn amount(&self, control: Control, pad: Pad) -> f32 {
        match control {
            Control::Stick(stick, way) => {
                way.part_of(self.dead_zone.apply(self.axes.stick(pad, stick)))
            }
            Control::Pad(button) => button.axis().map_or(0.0, |axis| self.axes.get(pad, axis)),
            _ => 0.0,
        }
    }

    fn hears(&self, pad: Option<Pad>) -> bool {
        self.pad.zip(pad).is_none_or(|(ours, it)| ours == it)
    }
}
