//! What an app can tell the loop: what its state is, and which systems may wait.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_state::state::{ComputedStates, FreelyMutableState};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::game::OptionalSystems;
use crate::state::{self, Part};

/// Tickwell's methods for an [`App`]. Call them before it runs.
pub trait TickwellAppExt {
    /// Makes this component a part of the game's state, on every entity that has it. A replay is
    /// compared with the state after each step, and the state goes back in a seek or a
    /// [`rewind`](crate::rewind).
    ///
    /// An entity that got a declared component as it was spawned is despawned when the game goes back to
    /// before that. One that comes back is a new `Entity`, with its declared components and what
    /// those require. Give it its looks in an observer of `Add`, or with `#[require]`. It counts as `Added`
    /// again, and it may come at another place in a query, so let no step depend on either. What an observer
    /// does to the state as the game goes back is undone. So an entity that it spawns for looks alone, such as
    /// a child's sprite, must have no declared component.
    ///
    /// Mark a field that holds an `Entity` with `#[entities]`, and declare a component of that entity too.
    fn declare_component<T>(&mut self) -> &mut Self
    where
        T: Component + Clone + Serialize + DeserializeOwned;

    /// Makes this resource a part of the game's state.
    fn declare_resource<T>(&mut self) -> &mut Self
    where
        T: Resource + Clone + Serialize + DeserializeOwned;

    /// Makes `State<S>` and `NextState<S>` a part of the game's state. When they go back, neither
    /// `OnEnter` nor `OnExit` runs.
    fn declare_states<S>(&mut self) -> &mut Self
    where
        S: FreelyMutableState + Serialize + DeserializeOwned;

    /// The same for a state that is computed from others. Bevy works it out only when they change in play.
    fn declare_computed_states<S>(&mut self) -> &mut Self
    where
        S: ComputedStates + Serialize + DeserializeOwned;

    /// Compares this component in a replay and in check mode, but never puts its value back. This is for
    /// one that cannot be [declared](Self::declare_component), or that each step works out anew. If the
    /// game can go back, its entity comes and goes as that of a declared component does.
    fn checksum_component<T: Component + Serialize>(&mut self) -> &mut Self;

    /// The same for a resource.
    fn checksum_resource<T: Resource + Serialize>(&mut self) -> &mut Self;

    /// Adds a system that runs after `Last` in the frames that have time for it.
    ///
    /// Those with a higher `priority` get the time first, and none waits for longer than its
    /// `longest_wait`. Its `Time` has all the delta since it last ran. A replay skips it in the same frames.
    fn add_optional_system<S: IntoSystem<(), (), M> + 'static, M>(
        &mut self,
        system: S,
        priority: i32,
        longest_wait: Duration,
    ) -> &mut Self;
}

impl TickwellAppExt for App {
    fn declare_component<T>(&mut self) -> &mut Self
    where
        T: Component + Clone + Serialize + DeserializeOwned,
    {
        state::number_entities_with::<T>(self.world_mut());
        Part::component::<T>().add_to(self)
    }

    fn declare_resource<T>(&mut self) -> &mut Self
    where
        T: Resource + Clone + Serialize + DeserializeOwned,
    {
        Part::resource::<T>().add_to(self)
    }

    fn declare_states<S>(&mut self) -> &mut Self
    where
        S: FreelyMutableState + Serialize + DeserializeOwned,
    {
        Part::states::<S>().add_to(self)
    }

    fn declare_computed_states<S>(&mut self) -> &mut Self
    where
        S: ComputedStates + Serialize + DeserializeOwned,
    {
        Part::computed_states::<S>().add_to(self)
    }

    fn checksum_component<T: Component + Serialize>(&mut self) -> &mut Self {
        state::number_entities_with::<T>(self.world_mut());
        Part::compared_component::<T>().add_to(self)
    }

    fn checksum_resource<T: Resource + Serialize>(&mut self) -> &mut Self {
        Part::compared_resource::<T>().add_to(self)
    }

    fn add_optional_system<S: IntoSystem<(), (), M> + 'static, M>(
        &mut self,
        system: S,
        priority: i32,
        longest_wait: Duration,
    ) -> &mut Self {
        let id = self.register_system(system);
        let mut all = self.world_mut().get_resource_or_init::<OptionalSystems>();
        all.add::<S>(id, priority, longest_wait);
        self
    }
}
