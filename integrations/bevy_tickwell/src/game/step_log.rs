//! Gives each run of check mode the same input in each step.
//!
//! A press goes to the last step of its frame at the latest, so at another frame rate it may go to
//! another step. That is no fault of the game's, and must not be reported as one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bevy_ecs::prelude::*;
use bevy_input::gamepad::{Gamepad, GamepadInput};

use crate::devices::{Pads, primary_window};
use crate::state::Numbers;
use crate::steps::{AnyButton, StepView};

/// The first run to reach a step notes its input, and the others are given that.
#[derive(Clone, Default)]
pub struct StepLog {
    shared: Rc<RefCell<Shared>>,
    steps: usize,
}

#[derive(Default)]
struct Shared {
    steps: Vec<Step>,
    names: BTreeMap<u32, Name>,
}

struct Step {
    view: StepView,
    cursor: Option<bevy_math::Vec2>,
    /// Each gamepad's entity in that run, its number, and its values.
    pads: Vec<(Entity, usize, Values)>,
}

type Values = Vec<(GamepadInput, f32)>;

impl StepLog {
    /// The `Name` of the entity with this number, if it has had one.
    pub fn name_of(&self, number: u32) -> Option<Name> {
        self.shared.borrow().names.get(&number).cloned()
    }

    pub(super) fn pass(&mut self, view: &mut StepView, world: &mut World) {
        let Shared { steps, names } = &mut *self.shared.borrow_mut();
        match steps.get(self.steps) {
            Some(step) => *view = step.put(world),
            None => {
                steps.push(Step::of(view.clone(), world));
                let entities = world.get_resource::<Numbers>().into_iter().flat_map(Numbers::all);
                names.extend(
                    entities.filter_map(|(it, entity)| Some((it, world.get(entity).cloned()?))),
                );
            }
        }
        self.steps += 1;
    }
}

impl Step {
    fn of(view: StepView, world: &mut World) -> Self {
        let pad = |(entity, _): &(Entity, _)| {
            let values = world.get::<Gamepad>(*entity)?.analog().all_axes_and_values();
            let number = world.resource::<Pads>().number(*entity)?;
            Some((*entity, number, values.map(|(input, value)| (*input, value)).collect()))
        };
        let pads = view.pads.iter().filter_map(pad).collect();
        Self {
            view,
            pads,
            cursor: primary_window(world).and_then(|it| it.physical_cursor_position()),
        }
    }

    fn put(&self, world: &mut World) -> StepView {
        if let Some(mut window) = primary_window(world) {
            window
                .bypass_change_detection()
                .set_physical_cursor_position(self.cursor.map(Into::into));
        }
        let mut entities = BTreeMap::new();
        for (then, number, values) in &self.pads {
            let now = Pads::entity(*number, world);
            entities.insert(*then, now);
            let mut entity = world.entity_mut(now);
            let mut gamepad = entity.entry::<Gamepad>().or_default().into_mut();
            values.iter().for_each(|(input, value)| _ = gamepad.analog_mut().set(*input, *value));
        }
        let mut view = self.view.clone();
        let in_presses = view.presses.0.iter_mut().filter_map(|(button, _)| match button {
            AnyButton::Gamepad(entity, _) => Some(entity),
            _ => None,
        });
        for entity in view.pads.iter_mut().map(|(entity, _)| entity).chain(in_presses) {
            *entity = entities.get(entity).copied().unwrap_or(*entity);
        }
        view
    }
}
