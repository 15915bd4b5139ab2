//! The screens and their menus as plain data: what exists, where it lies, and what it remembers.
//! The `game` module acts on them.

mod buttons;
mod cloud_preview;
mod commands;

use serde::{Deserialize, Serialize};
use tickwell::{Capture, GameInstant};

pub use self::buttons::MenuButton;
pub(crate) use self::buttons::{MenuLayout, cycle, neighbour};
pub(crate) use self::cloud_preview::CloudPreview;
pub(crate) use self::commands::{CommandReader, MenuCommand};
use crate::player_name::NameField;
use crate::rules::Outcome;
use crate::{Priority, PriorityTarget, Steer};

/// One of the game's screens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    Levels(PriorityTarget),
    /// The warning before a priority that can starve the system.
    Confirm(Priority),
}

impl Screen {
    /// Whether a voyage can begin from here.
    pub(crate) fn can_start_voyage(self) -> bool {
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
    /// Restore the default bindings.
    ResetBindings,
    /// Ask for a priority, unless it can starve the system.
    Set(Priority),
    /// Ask for a priority, although it can starve the system.
    Risk(Priority),
    /// Leave this screen.
    Back,
    /// End the program.
    Quit,
}

/// A screen on the stack.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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

/// The state of the menus.
#[derive(Clone, Default)]
pub(crate) struct Menus {
    pub command_reader: CommandReader,
    /// Listens for the new control on the `Rebind` screen.
    pub capture: Capture,
    pub name: NameField,
    /// A win that is quick enough for the best times, and has no name yet.
    pub pending_record: Option<Outcome>,
    /// The place in the best times that was entered last, which is highlighted.
    pub newest_entry: Option<usize>,
    /// It exists only while the settings are open.
    pub preview: Option<CloudPreview>,
    /// Error messages, which are shown until the player next chooses something.
    pub notices: Vec<String>,
    /// When the player chose to sail. The tick that contains this moment starts the voyage, so that
    /// a seed gives the same voyage however it is started, and at any frame rate.
    pub sail_chosen: Option<GameInstant>,
    /// What the last quick-save or quick-load has done, and when.
    pub remark: Option<(&'static str, GameInstant)>,
}
