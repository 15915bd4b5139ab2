//! Tells typing from play, so that a crash recording holds no password and no chat.

use bevy_app::{First, Last};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::SystemAccess;
use bevy_input::InputSystems;
use bevy_input::keyboard::KeyboardInput;
use bevy_input_focus::{InputFocus, InputFocusSystems};
use bevy_window::{Window, WindowEvent};

use crate::messages::tell;
use crate::schedules::is_in_set_named;

/// Says whether the player is typing. A crash recording leaves out the keys that are pressed meanwhile,
/// but for Enter, the arrows and the other keys that only edit, and it has an `x` for each character.
///
/// A window with `ime_enabled`, as for Bevy's own text boxes, always counts as typing. But Bevy gives
/// the text of every key to any system that asks. So without this resource the player also counts as
/// typing while an entity has the `InputFocus`, and all the time in a game that has a system with
/// access to the `KeyboardInput` or `WindowEvent` messages. bevy_egui has one, so say what egui knows:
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
///
/// A text box that gets its keys in any other way, as from `ButtonInput` or in an exclusive system,
/// cannot be noticed, and needs this resource.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextEntry(pub bool);

pub struct Typing {
    windows: QueryState<&'static Window>,
    /// Whether a system has been found that can read typed text. It may run only when a key comes.
    has_reader: bool,
    has_advised: bool,
}

impl Typing {
    pub fn new(world: &mut World) -> Self {
        Self { windows: world.query(), has_reader: false, has_advised: false }
    }

    pub fn is_on(&mut self, world: &World) -> bool {
        if self.windows.iter(world).any(|window| window.ime_enabled) {
            return true;
        }
        if let Some(TextEntry(is_on)) = world.get_resource() {
            return *is_on;
        }
        if !self.has_reader
            && let Some(name) = find_reader(world)
        {
            self.has_reader = true;
            self.advise(&format!("the system `{name}` can read typed text"));
        }
        let focus = world.get_resource::<InputFocus>().and_then(InputFocus::get);
        let focus = focus.and_then(|entity| world.get_entity(entity).ok());
        let has_focus = focus.is_some_and(|entity| !entity.contains::<Window>());
        if has_focus {
            self.advise("an entity has the input focus");
        }
        self.has_reader || has_focus
    }

    fn advise(&mut self, cause: &str) {
        if !std::mem::replace(&mut self.has_advised, true) {
            tell(format_args!(
                "warning: {cause}, so a crash recording leaves out most keys: say when the player \
                 types, with the resource `TextEntry`"
            ));
        }
    }
}

/// The name of a system, other than Bevy's own, that has access to the keys' messages.
fn find_reader(world: &World) -> Option<String> {
    let keyboard = world.component_id::<Messages<KeyboardInput>>();
    let window = world.component_id::<Messages<WindowEvent>>();
    let bevys = [InputSystems.intern(), InputFocusSystems::Dispatch.intern()];
    world.resource::<Schedules>().iter().find_map(|(_, schedule)| {
        let can_read = |access: &SystemAccess| {
            let SystemAccess::Shared(access) = access else { return false };
            let access = access.combined_access();
            [keyboard, window].into_iter().flatten().any(|queue| {
                // In `Last`, Bevy's window writes to both.
                let is_bevys = access.has_write(queue) && schedule.label() == Last.intern();
                access.has_read(queue) && !access.has_read_all() && !is_bevys
            })
        };
        let is_in =
            |key, set| schedule.graph().systems_in_set(set).is_ok_and(|it| it.contains(&key));
        // This is `PickingSystems::Input`, which reads the window's messages for its pointers.
        let is_picking =
            |key| schedule.label() == First.intern() && is_in_set_named(schedule, key, "Input");
        let (_, reader) = (schedule.systems_with_access().ok()?).find(|(key, it)| {
            can_read(it.access()) && !bevys.iter().any(|set| is_in(*key, *set)) && !is_picking(*key)
        })?;
        Some(reader.system().name().shortname().to_string())
    })
}
