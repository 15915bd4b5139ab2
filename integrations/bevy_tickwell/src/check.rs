//! Check mode, for an app.

use bevy_app::{App, FixedUpdate};
use tickwell::{CheckError, Difference, Failure};

use crate::game::{BevyGame, StepLog};

/// Finds why an app would not replay exactly, and otherwise returns the number of steps in the recording.
///
/// It first looks for two systems in `FixedUpdate` that have no order, although one writes what the
/// other uses. Those may run in another order in another build, even where no run shows it today.
/// It then does as [`tickwell::check_determinism`]. The error names the entity and the field that
/// differ, and says what to mend.
pub fn check_determinism(
    mut new_app: impl FnMut() -> App,
    recording: &[u8],
) -> Result<u64, Failure> {
    if let Some(unordered) = unordered_systems(&mut BevyGame::new(new_app()))? {
        return Err(unordered.into());
    }
    let log = StepLog::default();
    let new_game = || {
        let mut game = BevyGame::new(new_app());
        game.step_log = Some(log.clone());
        game
    };
    tickwell::check_determinism(new_game, recording).map_err(|error| explain(error, &log))
}

/// Gives the likely causes in Bevy's terms.
fn explain(error: CheckError, log: &StepLog) -> Failure {
    let naming = |field: Option<Difference>| field.map(|it| describe(&it, log)).unwrap_or_default();
    match error {
        CheckError::SecondRun { tick, field, .. } => format!(
            "two runs with the same frames and the same input differ, first after step {tick}{}. \
             Likely causes:\n\
             - systems with no order: `chain` them\n\
             - an `Instant` or unseeded random numbers: use `Time` and `LoopStatus::seed`\n\
             - the order of a `HashMap` or of a `par_iter`\n\
             - an asset or an async task that is used as soon as it is ready: use it at a set step",
            naming(field)
        ),
        CheckError::Recording { tick, field, .. } => format!(
            "two runs agree with each other, but differ from the recording, first after step \
             {tick}{}. Likely causes:\n\
             - the game has changed since: record again\n\
             - it reads a file, the date or the command line\n\
             - its state holds an `Entity` that is not marked with `#[entities]`\n\
             - another platform's `sin`, `cos` or `powf`: turn on Bevy's `libm` feature",
            field.map(|it| format!(", in `{it}`")).unwrap_or_default()
        ),
        CheckError::OtherFrameRate { tick, rate, field, .. } => format!(
            "the game replays exactly, but at {} frames a second it differs from the run at 60, \
             first after step {tick}{}. A system outside `FixedUpdate` changes the simulation, or \
             sends it a message: move that system to `FixedUpdate`",
            rate.as_hz(),
            naming(field)
        ),
        CheckError::NoChecksum => {
            "nothing is compared: call `declare_component` or `declare_resource` on the app".into()
        }
        error => return error.into(),
    }
    .into()
}

/// A component's path begins with its type and its entity's number, as in `Position[3].x`.
fn describe(field: &Difference, log: &StepLog) -> String {
    let number = field.path.split(['[', ']']).nth(1).and_then(|it| it.parse().ok());
    match number.and_then(|number| Some((number, log.name_of(number)?))) {
        Some((number, name)) => format!(": {field}, where entity {number} is {:?}", name.as_str()),
        None => format!(": {field}"),
    }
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
