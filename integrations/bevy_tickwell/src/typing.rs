//! Tells typing from play, so that a crash recording holds no password and no chat.

use bevy_app::{FixedMainScheduleOrder, MainScheduleOrder};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedSystemSet;
use bevy_ecs::system::SystemAccess;
use bevy_input::InputSystems;
use bevy_input::keyboard::KeyboardInput;
use bevy_input_focus::InputFocusSystems;
use bevy_window::Window;

use crate::messages::tell;
use crate::schedules;

/// Says whether the player is typing. A crash recording leaves out the keys that are pressed meanwhile,
/// but for Enter, the arrows and the other keys that only edit, and it has an `x` for each character.
///
/// Bevy gives every system the text of every key. So without this resource the player counts as typing
/// while a window has `ime_enabled`, as for Bevy's own text boxes, and also while any system but Bevy's
/// own reads `KeyboardInput`. With bevy_egui that is all the time, so say what egui knows:
///
/// ```
/// # use bevy_ecs::prelude::*;
/// # use bevy_tickwell::TextEntry;
/// # #[derive(Resource)] struct EguiWantsInput;
/// # impl EguiWantsInput { fn wants_keyboard_input(&self) -> bool { false } }
/// fn follow_egui(egui: Res<EguiWantsInput>, mut commands: Commands) {
///     commands.insert_resource(TextEntry(egui.wants_keyboard_input()));
/// }
/// ```
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextEntry(pub bool);

pub struct Typing {
    windows: QueryState<&'static Window>,
    /// The start of the last frame that had a step. Every system that still runs has run since.
    since: Tick,
    has_advised: bool,
}

impl Typing {
    pub fn new(world: &mut World) -> Self {
        Self { windows: world.query(), since: world.increment_change_tick(), has_advised: false }
    }

    /// Runs at the end of a frame. `stepped_since` is its start, if it had a step.
    pub fn is_on(&mut self, world: &World, stepped_since: Option<Tick>) -> bool {
        self.since = stepped_since.unwrap_or(self.since);
        let has_text_box = self.windows.iter(world).any(|window| window.ime_enabled);
        match world.get_resource::<TextEntry>() {
            Some(TextEntry(is_on)) => *is_on || has_text_box,
            None => has_text_box || self.is_keyboard_read(world),
        }
    }

    fn is_keyboard_read(&mut self, world: &World) -> bool {
        let Some(keyboard) = world.component_id::<Messages<KeyboardInput>>() else { return false };
        let only_reads = |access: &SystemAccess| match access {
            SystemAccess::Shared(access) => {
                let access = access.combined_access();
                access.has_read(keyboard) && !access.has_write(keyboard) && !access.has_read_all()
            }
            SystemAccess::None | SystemAccess::Exclusive => false,
        };
        let bevys: [InternedSystemSet; 2] =
            [InputSystems.intern(), InputFocusSystems::Dispatch.intern()];
        let labels = (world.resource::<MainScheduleOrder>().labels.iter())
            .chain(&world.resource::<FixedMainScheduleOrder>().labels);
        let mut all = labels.filter_map(|label| world.resource::<Schedules>().get(*label));
        let reader = all.find_map(|schedule| {
            let is_in =
                |key, set| schedule.graph().systems_in_set(set).is_ok_and(|it| it.contains(&key));
            schedules::have_run(schedule, self.since, world).find(|(key, it)| {
                only_reads(it.access()) && !bevys.iter().any(|set| is_in(*key, *set))
            })
        });
        if let Some((_, reader)) = reader
            && !std::mem::replace(&mut self.has_advised, true)
        {
            tell(format_args!(
                "warning: the system `{}` can read typed text, so a crash recording leaves out most \
                 keys while it runs: say when the player types, with the resource `TextEntry`",
                reader.system().name().shortname()
            ));
        }
        reader.is_some()
    }
}
