//! The changes of one `ButtonInput`, on their way from the frames to the steps.

use std::hash::Hash;
use std::time::Duration;

use bevy_input::ButtonInput;
use serde::{Deserialize, Serialize};

pub trait Button: Clone + Eq + Hash + Send + Sync + 'static {}

impl<T: Clone + Eq + Hash + Send + Sync + 'static> Button for T {}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Change {
    Press,
    Release,
    /// These two are neither `just_pressed` nor `just_released`.
    QuietPress,
    QuietRelease,
}

impl Change {
    fn is_down(self) -> bool {
        matches!(self, Self::Press | Self::QuietPress)
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Waiting<T> {
    button: T,
    change: Change,
    /// Its time from the start of the next step.
    due: Duration,
}

/// What a `ButtonInput` says of one button.
#[derive(Clone, Copy, Default, PartialEq)]
struct Flags {
    is_down: bool,
    just_pressed: bool,
    just_released: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Buttons<T: Button> {
    /// What the last step held.
    held: Vec<T>,
    waiting: Vec<Waiting<T>>,
    /// What the frame's input would be if the game had not changed it since it was last seen.
    #[serde(skip, default = "ButtonInput::default")]
    known: ButtonInput<T>,
}

impl<T: Button> Default for Buttons<T> {
    fn default() -> Self {
        Self { held: Vec::new(), waiting: Vec::new(), known: ButtonInput::default() }
    }
}

impl<T: Button> Buttons<T> {
    pub fn has_waiting_press(&self) -> bool {
        self.waiting.iter().any(|it| it.change == Change::Press)
    }

    pub fn begin_frame(&mut self) {
        self.known.clear();
    }

    /// Hears a message that Bevy has applied to the frame's input.
    pub fn hear(&mut self, button: T, is_down: bool, due: impl FnOnce() -> Duration) {
        if self.known.pressed(button.clone()) != is_down {
            let change = if is_down { Change::Press } else { Change::Release };
            self.waiting.push(Waiting { button: button.clone(), change, due: due() });
            if is_down { self.known.press(button) } else { self.known.release(button) }
        }
    }

    /// Follows what the game has done to the frame's input. What it has pressed is `due` then.
    pub fn follow(&mut self, frame: &ButtonInput<T>, due: Duration) {
        if self.held.is_empty() && self.waiting.is_empty() && is_idle(&self.known) && is_idle(frame)
        {
            return;
        }
        let mut buttons = mentioned(&self.known, frame);
        for button in self.held.iter().chain(self.waiting.iter().map(|it| &it.button)) {
            add_once(&mut buttons, button);
        }
        for button in buttons {
            let (old, new) = (Flags::of(&self.known, &button), Flags::of(frame, &button));
            if old != new {
                self.follow_edit(&button, old, new, due);
                new.set(&mut self.known, &button);
            }
            if self.will_be_down(&button) != new.is_down {
                let change = match (new.is_down, new.just_released) {
                    (true, _) => Change::QuietPress,
                    (false, true) => Change::Release,
                    (false, false) => Change::QuietRelease,
                };
                self.waiting.push(Waiting { button, change, due });
            }
        }
    }

    fn follow_edit(&mut self, button: &T, old: Flags, new: Flags, due: Duration) {
        if new == Flags::default() {
            self.waiting.retain(|it| it.button != *button);
            return self.held.retain(|it| it != button);
        }
        for it in self.waiting.iter_mut().filter(|it| it.button == *button) {
            it.change = match it.change {
                Change::Press if old.just_pressed && !new.just_pressed => Change::QuietPress,
                Change::Release if old.just_released && !new.just_released => Change::QuietRelease,
                change => change,
            };
        }
        if new.just_pressed && !old.just_pressed {
            self.waiting.push(Waiting { button: button.clone(), change: Change::Press, due });
        }
    }

    fn will_be_down(&self, button: &T) -> bool {
        let last = self.waiting.iter().rfind(|it| it.button == *button);
        last.map_or_else(|| self.held.contains(button), |it| it.change.is_down())
    }

    /// Drops the presses that wait. What is down will be held, and what has come up will be released.
    pub fn drop_presses(&mut self) {
        for Waiting { button, change, .. } in std::mem::take(&mut self.waiting) {
            self.waiting.retain(|it| it.button != button);
            if change.is_down() != self.held.contains(&button) {
                let change = if change.is_down() { Change::QuietPress } else { change };
                self.waiting.push(Waiting { button, change, due: Duration::ZERO });
            }
        }
    }

    /// The input of the next step, which takes what is due `before` a time. Each press is `counted`.
    ///
    /// A button goes only one way in a step, so that code which reads only `pressed` sees each tap
    /// and the gap after it. Presses that come faster than that are taken together.
    pub fn next_step(
        &mut self,
        timestep: Duration,
        before: Duration,
        mut counted: impl FnMut(&T, Duration),
    ) -> ButtonInput<T> {
        let mut input = ButtonInput::default();
        self.held.iter().for_each(|button| input.press(button.clone()));
        input.clear();
        let mut rest = std::mem::take(&mut self.waiting).into_iter();
        while let Some(Waiting { button, change, due }) = rest.next() {
            let flags = Flags::of(&input, &button);
            let is_later_press =
                |it: &Waiting<T>| it.button == button && it.change.is_down() && it.due < before;
            let waits = due >= before
                || flags.just_released
                || self.waiting.iter().any(|it| it.button == button);
            if !waits && flags.just_pressed && !change.is_down() {
                if rest.as_slice().iter().any(is_later_press) {
                    continue;
                }
            } else if !waits {
                let just_pressed = flags.just_pressed || change == Change::Press;
                let just_released = change == Change::Release && flags.is_down;
                Flags { is_down: change.is_down(), just_pressed, just_released }
                    .set(&mut input, &button);
                if change == Change::Press {
                    counted(&button, due.min(timestep));
                }
                continue;
            }
            self.waiting.push(Waiting { button, change, due: due.saturating_sub(timestep) });
        }
        self.held.clear();
        self.held.extend(input.get_pressed().cloned());
        input
    }

    /// Passes on to the frame's input what a step has done to its own, which it was `given` and has `left`.
    pub fn end_step(
        &mut self,
        given: &ButtonInput<T>,
        left: &ButtonInput<T>,
        frame: &mut ButtonInput<T>,
    ) {
        for button in mentioned(given, left) {
            let (old, new) = (Flags::of(given, &button), Flags::of(left, &button));
            if old != new {
                let present = Flags::of(frame, &button);
                let pick = |flag: fn(Flags) -> bool| {
                    flag(if flag(old) == flag(new) { present } else { new })
                };
                let flags = Flags {
                    is_down: pick(|it| it.is_down),
                    just_pressed: pick(|it| it.just_pressed),
                    just_released: pick(|it| it.just_released),
                };
                flags.set(frame, &button);
                flags.set(&mut self.known, &button);
                self.held.retain(|it| *it != button);
                self.held.extend(new.is_down.then_some(button));
            }
        }
    }

    /// After a seek, makes the frame's input what it was then.
    pub fn put(&mut self, frame: &mut ButtonInput<T>) {
        frame.reset_all();
        let buttons = self.held.iter().chain(self.waiting.iter().map(|it| &it.button));
        buttons.filter(|it| self.will_be_down(it)).for_each(|it| frame.press(it.clone()));
        frame.clear();
        self.known = frame.clone();
    }
}

impl Flags {
    fn of<T: Button>(input: &ButtonInput<T>, button: &T) -> Self {
        Self {
            is_down: input.pressed(button.clone()),
            just_pressed: input.just_pressed(button.clone()),
            just_released: input.just_released(button.clone()),
        }
    }

    fn set<T: Button>(self, input: &mut ButtonInput<T>, button: &T) {
        input.reset(button.clone());
        input.press(button.clone());
        input.release(button.clone());
        if self.is_down {
            input.press(button.clone());
        }
        if !self.just_pressed {
            input.clear_just_pressed(button.clone());
        }
        if !self.just_released {
            input.clear_just_released(button.clone());
        }
    }
}

pub fn is_idle<T: Button>(input: &ButtonInput<T>) -> bool {
    input.get_pressed().len() + input.get_just_pressed().len() + input.get_just_released().len()
        == 0
}

/// Each button of which either input says anything.
fn mentioned<T: Button>(one: &ButtonInput<T>, other: &ButtonInput<T>) -> Vec<T> {
    let mut buttons = Vec::new();
    for input in [one, other] {
        let all = input.get_pressed().chain(input.get_just_pressed());
        all.chain(input.get_just_released()).for_each(|it| add_once(&mut buttons, it));
    }
    buttons
}

fn add_once<T: Button>(buttons: &mut Vec<T>, button: &T) {
    if !buttons.contains(button) {
        buttons.push(button.clone());
    }
}
