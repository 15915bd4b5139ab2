//! A stack of a game's screens, each with its own tasks.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Context;
use crate::input::Event;
use crate::saved::sealed::{Load, Save};
use crate::tasks::Group;

/// What a state does with an event that it is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Keeps it from the states below, and from the ticks.
    Take,
    /// Passes it on to the state below, or from the lowest one to the ticks.
    Pass,
    /// Hands it straight to the ticks, as the state in which the game is played does.
    Play,
}

/// This is stored data: its fields keep their names and their order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Layer<S> {
    state: S,
    group: Group,
    /// Whether the tasks of the states below go on.
    see_through: bool,
}

/// A stack of states, such as a title, play, a pause menu and a dialog. It is plain data in the game.
///
/// Each state has a [`Group`]: its tasks pause while it is covered, and end when it is left. Events
/// are offered from the top down in [`Game::claim`](super::Game::claim), so one that a menu takes,
/// or that changes the stack, reaches no tick.
///
/// ```
/// # use tickwell_core::*;
/// #[derive(Clone, Copy, PartialEq)]
/// enum Screen { Play, Menu }
///
/// struct Quest { screens: States<Screen> }
///
/// impl Game for Quest {
///     fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
///         let play = self.screens.push(cx, Screen::Play);
///         cx.in_group(play, |cx| cx.each_frame("birds", |_, _| {}));
///         Ok(())
///     }
///
///     fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
///         let escape = *event == Event::press(Key::Escape);
///         States::route(self, |quest| &quest.screens, event, |quest, screen| {
///             match screen {
///                 Screen::Play if escape => _ = quest.screens.push(cx, Screen::Menu),
///                 Screen::Play => return Flow::Play,
///                 Screen::Menu if escape => _ = quest.screens.pop(cx),
///                 Screen::Menu => {}
///             }
///             Flow::Take
///         })
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct States<S> {
    layers: Vec<Layer<S>>,
}

/// A compact format gets only the states, from the lowest up, since recordings hold
/// [checksums](crate::checksum) of that. See [`saved`](crate::saved).
impl<S: Serialize> Serialize for States<S> {
    fn serialize<To: Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
        if to.is_human_readable() { self.save(to) } else { to.collect_seq(self.iter()) }
    }
}

impl<'de, S: Deserialize<'de>> Deserialize<'de> for States<S> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        crate::saved::deserialize_unmarked(from)
    }
}

impl<S: Serialize> Save for States<S> {
    fn save<To: Serializer>(&self, to: To) -> Result<To::Ok, To::Error> {
        self.layers.serialize(to)
    }
}

impl<'de, S: Deserialize<'de>> Load<'de> for States<S> {
    fn load<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Vec::deserialize(from).map(|layers| Self { layers })
    }
}

impl<S> Default for States<S> {
    fn default() -> Self {
        Self { layers: Vec::new() }
    }
}

impl<S> States<S> {
    /// The state on top.
    pub fn top(&self) -> Option<&S> {
        self.layers.last().map(|layer| &layer.state)
    }

    /// The state on top, to change in place.
    pub fn top_mut(&mut self) -> Option<&mut S> {
        self.layers.last_mut().map(|layer| &mut layer.state)
    }

    /// The group of the state on top.
    pub fn group(&self) -> Option<Group> {
        self.layers.last().map(|layer| layer.group)
    }

    /// All the states, from the bottom up, which is the order to draw them in.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &S> {
        self.layers.iter().map(|layer| &layer.state)
    }

    /// Puts a state on top, pauses the tasks of those below, and returns the new one's group.
    pub fn push<G>(&mut self, cx: &mut Context<G>, state: S) -> Group {
        self.running().for_each(|group| cx.pause_group(group));
        self.add(cx, state, false)
    }

    /// As [`push`](Self::push), but the tasks below go on, as behind a chat box.
    pub fn overlay<G>(&mut self, cx: &mut Context<G>, state: S) -> Group {
        self.add(cx, state, true)
    }

    /// Leaves the state on top: its tasks end, and those that it had paused go on.
    pub fn pop<G>(&mut self, cx: &mut Context<G>) -> Option<S> {
        let Layer { state, group, see_through } = self.layers.pop()?;
        cx.cancel_group(group);
        if !see_through {
            self.running().for_each(|group| cx.resume_group(group));
        }
        Some(state)
    }

    /// Leaves the state on top, and pushes another.
    pub fn replace<G>(&mut self, cx: &mut Context<G>, state: S) -> Group {
        self.pop(cx);
        self.push(cx, state)
    }

    /// Offers an event to each state from the top down, and returns whether it was taken.
    ///
    /// `offer` may change the stack. The event then counts as taken, so no state sees the very press
    /// that opened or uncovered it. A request to close a window is not offered, so that a menu
    /// which takes everything does not refuse it.
    pub fn route<G>(
        game: &mut G,
        states: impl Fn(&G) -> &Self,
        event: &Event,
        mut offer: impl FnMut(&mut G, S) -> Flow,
    ) -> bool
    where
        S: Clone,
    {
        let top = states(game).group();
        let depth = states(game).layers.len();
        let closes = matches!(event, Event::CloseRequested | Event::WindowCloseRequested(_));
        for place in (0..depth).rev().filter(|_| !closes) {
            match offer(game, states(game).layers[place].state.clone()) {
                _ if states(game).group() != top => return true,
                Flow::Take => return true,
                Flow::Play => return false,
                Flow::Pass => {}
            }
        }
        false
    }

    fn add<G>(&mut self, cx: &mut Context<G>, state: S, see_through: bool) -> Group {
        let group = cx.new_group();
        self.layers.push(Layer { state, group, see_through });
        group
    }

    /// The groups that are not paused: the top one, and those that can be seen through it.
    fn running(&self) -> impl Iterator<Item = Group> {
        let lowest = self.layers.iter().rposition(|layer| !layer.see_through).unwrap_or(0);
        self.layers[lowest..].iter().map(|layer| layer.group)
    }
}
