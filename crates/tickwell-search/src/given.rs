//! Checks and shrinks a recording that the author has given, such as a player's crash.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tickwell_core::host::Edit;
use tickwell_core::{Failure, Replay, ReplayError};

use crate::cause::{Cause, attempt};
use crate::console::Console;
use crate::crew::{Crew, News, Outcome, watched};
use crate::findings::{Bug, Effort, Find, Shrinking};
use crate::plan::Plan;
use crate::shrink::shrink_recording;
use crate::subject::{Reached, Subject};
use crate::util::lock;

/// Refuses a recording that is damaged, or is of another game.
pub(crate) fn expect_own(subject: &dyn Subject, recording: &[u8]) -> Result<(), ReplayError> {
    let replay = Replay::from_bytes(Vec::from(recording))?;
    let (recorded, running) = (replay.about().game.clone(), subject.name());
    if recorded != running {
        return Err(ReplayError::OtherGame { recorded, running });
    }
    replay.summarize().map(drop)
}

/// What goes wrong in a recording, if anything does.
pub(crate) fn fault_in(
    subject: &Arc<dyn Subject>,
    plan: &Plan,
    recording: &[u8],
) -> Result<Option<(Cause, Reached)>, Failure> {
    expect_own(&**subject, recording)?;
    let (subject, recording) = (Arc::clone(subject), recording.to_vec());
    let outcome = watched(plan.patience, move |pulse| {
        let mut reached = Reached::default();
        attempt(|| Arc::clone(&subject).replay(&recording, &pulse, &mut reached))
            .err()
            .map(|cause| (cause, reached))
    })?;
    Ok(match outcome {
        Outcome::Done(fault) => fault,
        Outcome::Hung(pulse) => Some((
            Cause::Hang(plan.patience),
            Reached { tick: pulse.tick.load(Relaxed), frame: u64::MAX },
        )),
    })
}

pub(crate) fn shrink(
    subject: Arc<dyn Subject>,
    plan: &Plan,
    recording: &[u8],
    limit: Duration,
) -> Result<Bug, Failure> {
    let (began, console) = (Instant::now(), Console::new());
    let (cause, reached) =
        fault_in(&subject, plan, recording)?.ok_or("nothing goes wrong in the recording")?;
    let mut edit = Edit::read(recording)?;
    let mut find =
        Find::new(cause.clone(), edit.to_bytes(), reached.tick, Effort::default(), &plan.folder);
    console.announce(&find);
    if !cause.shows_in_a_run() {
        return Ok(Bug(Box::new(find)));
    }
    edit.end_after(reached.frame);
    let first = edit.to_bytes();
    find.replace(first.clone(), reached.tick);
    find.shrinking = Shrinking::CutShort;

    let latest = Arc::new(Mutex::new(None));
    let theirs = Arc::clone(&latest);
    let mut crew = Crew::start(1, plan.patience, move |_, pulse| {
        let mut on_gain =
            |edit: &Edit, cause, reached| *lock(&theirs) = Some((edit.to_bytes(), cause, reached));
        Edit::read(&first)
            .is_ok_and(|edit| shrink_recording(&subject, &pulse, (edit, &cause), &mut on_gain))
    })?;
    loop {
        let news = crew.watch();
        let gain = lock(&latest).take();
        if let Some((recording, cause, Reached { tick, .. })) = gain {
            find.cause = cause;
            find.replace(recording, tick);
        }
        match news {
            News::Done(true) => find.shrinking = Shrinking::Complete,
            News::AllDone => break,
            _ if began.elapsed() >= limit => crew.stop(),
            _ => console.progress(|| format!("Shrinking: the events are down to {}", find.events)),
        }
    }
    console.clear();
    find.effort.elapsed = began.elapsed();
    Ok(Bug(Box::new(find)))
}
