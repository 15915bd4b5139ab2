//! Which buttons each screen has and where they lie, for the mouse and for drawing alike.

use tickwell::Direction;

use super::{Choice, Screen};
use crate::layout::{Area, BOTTOM, TOP, WIDTH};
use crate::{PriorityTarget, Steer};

/// The distance from one line of a list to the next, in canvas units.
const LINE_SPACING: f32 = 30.0;

/// A choice, and its place on the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MenuButton {
    /// What it does.
    pub choice: Choice,
    /// Where it is.
    pub area: Area,
}

/// The facts about the game on which the places of panels and buttons depend.
#[derive(Clone, Copy)]
pub(crate) struct MenuLayout {
    /// Whether the whale is in the northern half of the sea.
    pub whale_is_north: bool,
    /// Whether a win is waiting for a name, which puts a button for that on the end screen.
    pub has_pending_record: bool,
}

impl MenuLayout {
    /// The panel that holds a screen's text and buttons.
    pub fn panel(self, screen: Screen) -> Area {
        match screen {
            Screen::Title | Screen::Play => Area::centred(TOP + 216.0, 620.0, 224.0),
            Screen::End => {
                // The panel goes in the half of the sea that the whale is not in.
                Area::centred(
                    if self.whale_is_north { BOTTOM - 206.0 } else { TOP + 30.0 },
                    620.0,
                    176.0,
                )
            }
            Screen::Name => Area::centred(204.0, 560.0, 244.0),
            Screen::BestTimes => Area::centred(TOP + 28.0, 520.0, 420.0),
            Screen::Settings => Area::centred(TOP + 70.0, 840.0, 398.0),
            Screen::Rebind(_) => Area::centred(270.0, 560.0, 140.0),
            Screen::Levels(target) => {
                Area::centred(184.0, 400.0, 138.0 + LINE_SPACING * target.levels().len() as f32)
            }
            Screen::Confirm(_) => Area::centred(240.0, 560.0, 224.0),
        }
    }

    pub fn buttons(self, screen: Screen) -> Vec<MenuButton> {
        let panel = self.panel(screen);
        let [name, times, settings] =
            [Screen::Name, Screen::BestTimes, Screen::Settings].map(Choice::Open);
        match screen {
            Screen::Play | Screen::Rebind(_) => Vec::new(),
            Screen::End if self.has_pending_record => {
                bottom_row(panel, &[name, Choice::Sail, times, settings])
            }
            Screen::Title | Screen::End => {
                bottom_row(panel, &[Choice::Sail, times, settings, Choice::Quit])
            }
            Screen::Name => bottom_row(panel, &[Choice::Sign, Choice::Back]),
            Screen::BestTimes => bottom_row(panel, &[Choice::Back]),
            Screen::Confirm(priority) => bottom_row(panel, &[Choice::Back, Choice::Risk(priority)]),
            Screen::Levels(target) => {
                let first = Area::centred(panel.at.y + 68.0, 260.0, LINE_SPACING - 3.0);
                let levels = column(first, target.levels().into_iter().map(Choice::Set));
                levels.chain(bottom_row(panel, &[Choice::Back])).collect()
            }
            Screen::Settings => {
                let at = |x: f32, y: f32, width: f32| {
                    Area::new(panel.at.x + x, panel.at.y + y, width, LINE_SPACING - 3.0)
                };
                let directions = Steer::ALL.map(|steer| Choice::Open(Screen::Rebind(steer)));
                let targets =
                    PriorityTarget::ALL.map(|target| Choice::Open(Screen::Levels(target)));
                column(at(30.0, 58.0, 470.0), directions)
                    .chain(column(at(30.0, 344.0, 200.0), [Choice::ResetBindings]))
                    .chain(column(at(530.0, 58.0, 280.0), targets))
                    .chain(column(at(670.0, 344.0, 140.0), [Choice::Back]))
                    .collect()
            }
        }
    }
}

/// Lays buttons out side by side at the bottom of a panel.
fn bottom_row(panel: Area, choices: &[Choice]) -> Vec<MenuButton> {
    let width = 132.0;
    let gap = 10.0;
    let left = (WIDTH - choices.len() as f32 * (width + gap) + gap) / 2.0;
    let y = panel.at.y + panel.size.y - 60.0;
    let area = |index: usize| Area::new(left + index as f32 * (width + gap), y, width, 32.0);
    choices
        .iter()
        .enumerate()
        .map(|(index, &choice)| MenuButton { choice, area: area(index) })
        .collect()
}

fn column(
    first: Area,
    choices: impl IntoIterator<Item = Choice>,
) -> impl Iterator<Item = MenuButton> {
    choices.into_iter().enumerate().map(move |(index, choice)| {
        let mut area = first;
        area.at.y += LINE_SPACING * index as f32;
        MenuButton { choice, area }
    })
}

/// The index of the button `steps` after `focus`, wrapping around.
pub fn cycle(buttons: &[MenuButton], focus: usize, steps: isize) -> usize {
    (focus as isize + steps).rem_euclid(buttons.len().max(1) as isize) as usize
}

/// Up and down go through all the buttons in turn. Left and right go to the nearest on that side.
pub fn neighbour(buttons: &[MenuButton], focus: usize, way: Direction) -> usize {
    let side = match way {
        Direction::Up => return cycle(buttons, focus, -1),
        Direction::Down => return cycle(buttons, focus, 1),
        Direction::Left => -1.0,
        Direction::Right => 1.0,
    };
    let from = buttons[focus].area;
    let offset = |index: usize| buttons[index].area.centre() - from.centre();
    let beside = (0..buttons.len()).filter(|&index| offset(index).x * side > from.size.x / 2.0);
    beside
        .min_by_key(|&index| (offset(index).x.abs() + 4.0 * offset(index).y.abs()) as u32)
        .unwrap_or(focus)
}
