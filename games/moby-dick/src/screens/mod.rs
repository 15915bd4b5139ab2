//! The screens and their menus as plain data: what exists, where it lies, and what it remembers.
//! The `game` module acts on them.

mod buttons;
mod gesture;
mod trial;

use tickwell::{Capture, GameInstant};

pub use self::buttons::MenuButton;
pub(crate) use self::buttons::{MenuLayout, cycle, neighbour};
pub(crate) use self::gesture::{Gesture, Gestures};
pub(crate) use self::trial::Trial;
use crate::player_name::NameField;
use crate::rules::Outcome;
use crate::{Priority, Steer, Worker};

/// One of the game's screens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// Before the first voyage.
    Title,
    /// At sea.
    Play,
    /// After a voyage.
    End,
    /// Typing a name for the best times.
    Name,
    /// The table of best times.
    BestTimes,
    /// Bindings and priorities.
    Settings,
    /// "Press a key", over the settings.
    Rebind(Steer),
    /// A list of priorities, over the settings.
    Levels(Worker),
    /// The warning before a priority that can starve the system.
    Confirm(Priority),
}

impl Screen {
    /// Whether a voyage can begin from here.
    pub(crate) fn is_harbour(self) -> bool {
        matches!(self, Self::Title | Self::End)
    }
}

/// Something that a menu offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Begin a voyage.
    Sail,
    /// Go to another screen.
    Open(Screen),
    /// Enter the win under the name that was typed.
    Sign,
    /// Put all the bindings back.
    ResetBindings,
    /// Ask for a priority, unless it can starve the system.
    Set(Priority),
    /// Ask for it even so.
    Risk(Priority),
    /// Leave this screen.
    Back,
    /// End the program.
    Quit,
}

/// A screen on the stack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Page {
    pub screen: Screen,
    /// Which of its buttons Enter would press.
    pub focus: usize,
}

impl From<Screen> for Page {
    fn from(screen: Screen) -> Self {
        Self { screen, focus: 0 }
    }
}

/// What the screens remember.
#[derive(Default)]
pub(crate) struct Menus {
    pub gestures: Gestures,
    /// Listens for the new control on the `Rebind` screen.
    pub capture: Capture,
    pub name: NameField,
    /// A win that is quick enough for the best times.
    pub unsigned: Option<Outcome>,
    /// The place in the best times that was last signed for.
    pub signed: Option<usize>,
    /// There is one while the settings are open.
    pub trial: Option<Trial>,
    /// Shown until the player next chooses something.
    pub notices: Vec<String>,
    /// Left for the tick that holds this moment, so that a seed gives the same voyage however it
    /// is begun, and at any frame rate.
    pub sail_chosen: Option<GameInstant>,
}
