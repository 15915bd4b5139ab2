//! Check mode, for an app.

use bevy_app::{App, FixedUpdate};
use tickwell::{CheckError, Failure};

use crate::BevyGame;

/// Finds why an app would not replay exactly, and otherwise returns the number of steps in the recording.
///
/// It first looks for two systems in `FixedUpdate` that have no order, although one writes what the
/// other uses. Those may run in another order in another build, even where no run shows it today.
/// It then does as [`tickwell::check_determinism`]. The error says what to mend.
pub fn check_determinism(
    mut new_app: impl FnMut() -> App,
    recording: &[u8],
) -> Result<u64, Failure> {
    if let Some(unordered) = unordered_systems(&mut BevyGame::new(new_app()))? {
        return Err(unordered.into());
    }
    tickwell::check_determinism(|| BevyGame::new(new_app()), recording).map_err(|error| match error
    {
        CheckError::NoChecksum => {
            "nothing is compared: call `checksum_component` or `checksum_resource` on the app"
                .into()
        }
        error => error.into(),
    })
}

fn unordered_systems(game: &mut BevyGame) -> Result<Option<String>, Failure> {
    let found = game.world.try_schedule_scope(FixedUpdate, |world, schedule| {
        schedule.initialize(world).map_err(|error| error.to_string(schedule.graph(), world))?;
        let name = |key| Some(schedule.systems().ok()?.find(|it| it.0 == key)?.1.name().shortname().to_string());
        Ok(schedule.graph().conflicting_systems().first().map(|(one, other, shared)| {
            let [one, other] = [*one, *other].map(|key| name(key).unwrap_or_default());
            let shared = shared.first().and_then(|id| world.components().get_name(*id));
            let shared = shared.map_or("the world".into(), |it| it.shortname().to_string());
            format!(
                "in `FixedUpdate`, `{one}` and `{other}` both use `{shared}`, and may run in either order: \
                 `chain` them, or use `before`, or `ambiguous_with` if the order makes no difference"
            )
        }))
    });
    found.unwrap_or(Ok(None))
}
