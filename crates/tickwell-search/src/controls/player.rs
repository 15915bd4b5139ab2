//! Makes up input: presses, clicks, typing, stalls and losses of focus.
//!
//! Each run has a player of its own, who keeps to some of the controls and has a rhythm for each. Long
//! holds and quick repeats of one key both turn up that way, which an even mix hardly ever makes.

use std::time::Duration;

use tickwell_core::{Event, Key, MouseButton, Position, Random, Vec2};

use super::Controls;
use super::lever::{Lever, PAD};
use crate::cause::Stop;
use crate::play::{Play, ending_of};
use crate::trail::Move;
use crate::util::spread;

/// Letters of one to four bytes, a combining accent, and signs that formats care about.
const CHARACTERS: [char; 12] =
    ['a', 'Z', '7', ' ', '"', '\\', '/', '-', 'é', '\u{301}', '鯨', '🐋'];
const EDITING_KEYS: [Key; 6] =
    [Key::Enter, Key::Enter, Key::Backspace, Key::Backspace, Key::ArrowLeft, Key::Delete];
/// Where a player clicks who knows nothing of the game's size.
const USUAL_AREA: Vec2 = Vec2::new(1280.0, 720.0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Uses the controls that move the game on.
    Plain,
    /// The same, with each run using most of them.
    Busy,
    /// The same, with few events.
    Sparing,
    /// Also opens menus, rewinds, stalls, loses the focus, and tries keys that seem to do nothing.
    Wild,
}

pub(crate) struct Player<'a> {
    rhythms: Vec<Rhythm<'a>>,
    pointer_area: Option<Vec2>,
    /// How likely a step is to have a click or a typed character, and to have trouble.
    busyness: f32,
    trouble: f32,
    /// Whether a press lets go of the control that points the other way.
    is_tidy: bool,
}

struct Rhythm<'a> {
    lever: &'a Lever,
    /// The mean number of steps for which it is up, and down.
    means: [f32; 2],
    /// The steps until it changes.
    left: u32,
}

impl<'a> Player<'a> {
    /// Chooses the player's controls, and may let go of others that are held.
    pub fn new(controls: &'a Controls, style: Style, play: &mut Play, random: &mut Random) -> Self {
        let is_wild = style == Style::Wild || play.running().status().is_paused;
        let (share, is_blind) = (random.between(0.1, 0.8), controls.known.is_empty());
        // Riding a lift, or waiting for one, takes a player who leaves most controls alone.
        let thrift = if style == Style::Sparing || (style != Style::Busy && random.chance(0.3)) {
            random.between(0.1, 0.9)
        } else {
            1.0
        };
        let mut levers: Vec<&Lever> = Vec::new();
        let known = controls.known.iter();
        levers.extend(
            known
                .filter(|it| random.chance(if is_wild { share } else { it.chance * thrift }))
                .map(|it| &it.lever),
        );
        if is_blind && controls.pointer_area.is_none() {
            levers.extend(
                controls
                    .unknown
                    .iter()
                    .filter(|it| random.chance(if it.is_usual() { share } else { 0.02 })),
            );
        } else if is_wild {
            levers.extend(random.pick(&controls.unknown));
        }
        if is_wild && levers.is_empty() {
            levers.extend(random.pick(&controls.known).map(|it| &it.lever));
        }

        let step = play.running().ticks_a_second() / 60.0;
        let (least, doublings) = match style {
            Style::Sparing => (8.0, 4.0),
            Style::Busy => (8.0, 2.0),
            _ if random.chance(0.25) => (4.0, 5.0),
            _ => (3.0, 3.0),
        };
        let rhythms = levers.iter().map(|lever| {
            let means = [(); 2].map(|()| spread(least * step, doublings, random));
            let means = if is_wild && random.chance(0.3) { [means[0] / 2.0, 0.0] } else { means };
            let left = means[usize::from(lever.is_down(play))] * random.fraction().powi(2);
            Rhythm { lever, means, left: left as u32 }
        });
        let rhythms = rhythms.collect();
        let is_unused = |held: &&Event| !levers.iter().any(|lever| lever.0.contains(held));
        let unused = play.held().iter().filter(is_unused).filter(|_| random.chance(0.8));
        unused.filter_map(ending_of).collect::<Vec<_>>().into_iter().for_each(|it| play.event(it));

        let guessed_area =
            (is_blind && controls.discovers && random.chance(0.3)).then_some(USUAL_AREA);
        Self {
            rhythms,
            pointer_area: controls.pointer_area.or(guessed_area),
            busyness: spread(1.0 / 32.0, 5.0, random),
            trouble: if style == Style::Wild && random.chance(0.6) {
                spread(0.001, 5.0, random)
            } else {
                0.0
            },
            is_tidy: random.chance(0.95),
        }
    }

    /// Makes the moves that are due, and lets one step pass.
    pub fn step(&mut self, play: &mut Play, random: &mut Random) -> Result<(), Stop> {
        if !play.has_focus() {
            if random.chance(0.2) {
                play.event(Event::Focused(true));
            }
        } else if self.trouble > 0.0 && random.chance(self.trouble) {
            make_trouble(play, random)?;
        } else if play.running().status().wants_text && random.chance(0.9) {
            if random.chance(self.busyness) {
                type_something(play, random);
            }
        } else {
            self.work_levers(play, random);
            if let Some(area) = self.pointer_area.filter(|_| random.chance(self.busyness / 2.0)) {
                point(area, play, random);
                if random.chance(0.7) {
                    tap(Event::press(MouseButton::Left), play);
                }
            }
        }
        play.step()
    }

    fn work_levers(&mut self, play: &mut Play, random: &mut Random) {
        for Rhythm { lever, means, left } in &mut self.rhythms {
            if let Some(less) = left.checked_sub(1) {
                *left = less;
                continue;
            }
            let was_down = lever.is_down(play);
            if !was_down {
                lever
                    .release_of_opposite()
                    .filter(|_| self.is_tidy)
                    .into_iter()
                    .for_each(|it| play.event(it));
                lever.press(play);
            }
            let stays_down = !was_down && means[1] > 0.0;
            if !stays_down {
                lever.release(play);
            }
            *left = (means[usize::from(stays_down)] * random.between(0.0, 2.0)) as u32;
        }
    }
}

pub(super) fn point(area: Vec2, play: &mut Play, random: &mut Random) -> Vec2 {
    let place = Vec2::new(area.x * random.fraction(), area.y * random.fraction());
    play.event(Event::MouseMoved(Position::new(place.x, place.y)));
    place
}

pub(super) fn tap(press: Event, play: &mut Play) {
    let release = ending_of(&press);
    [press].into_iter().chain(release).for_each(|event| play.event(event));
}

fn type_something(play: &mut Play, random: &mut Random) {
    match random.chance(0.8) {
        true => random.pick(&CHARACTERS).into_iter().for_each(|it| play.event(Event::Text(*it))),
        false => {
            random.pick(&EDITING_KEYS).into_iter().for_each(|key| tap(Event::press(*key), play))
        }
    }
}

fn make_trouble(play: &mut Play, random: &mut Random) -> Result<(), Stop> {
    play.make(&match random.range(0..5) {
        0 | 1 => Move::Stall(Duration::from_millis(spread(20.0, 7.0, random) as u64)),
        2 => Move::Event(Event::PadDisconnected(PAD)),
        _ => Move::Event(Event::Focused(false)),
    })
}
