//! Shrinks one find of a search, and keeps its file up to date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tickwell_core::Random;

use super::{Shrinker, stand_in};
use crate::cause::{Cause, attempt};
use crate::cells::Eye;
use crate::findings::Shrinking;
use crate::play::Play;
use crate::recorder::record;
use crate::shared::Shared;
use crate::subject::Mode;
use crate::trail::Trail;
use crate::util::lock;

/// While a run shrinks, its file is written again this often.
const BETWEEN_WRITES: Duration = Duration::from_millis(500);

pub(crate) fn shrink_find(shared: &Shared, place: usize, play: &Play, deadline: Option<Instant>) {
    let (cause, trail) = {
        let entry = &lock(&shared.entries)[place];
        (entry.cause.clone(), entry.trail.clone())
    };
    let write = |play: &Play, (cause, trail): (&Cause, &Trail), shrinking| {
        let recorded = record(play, cause, trail);
        let Some(find) = &mut lock(&shared.entries)[place].find else { return };
        find.shrinking = shrinking;
        if let Some(cause) = recorded.cause {
            find.cause = cause;
            find.replace(recorded.bytes, recorded.tick);
        }
    };
    let (is_direct, mut written_at) = (cause.shows_in_a_run(), Instant::now());
    let mut on_gain = |play: &Play, trail: &Trail| {
        if is_direct && written_at.elapsed() >= BETWEEN_WRITES {
            write(play, (&cause, trail), Shrinking::CutShort);
            written_at = Instant::now();
        }
    };
    let deadline = match deadline.filter(|_| !is_direct) {
        // The test of a stand-in takes time too, and that of a hang has to wait for it twice.
        Some(end) => {
            let (now, is_hang) = (Instant::now(), matches!(cause, Cause::Hang(_)));
            let waits = shared.plan.patience * if is_hang { 2 } else { 0 };
            Some(now + end.saturating_duration_since(now).saturating_sub(waits) / 4 * 3)
        }
        None => deadline,
    };
    if deadline.is_some_and(|end| end <= Instant::now()) && !is_direct {
        return;
    }
    let (memory, lens) = (shared.plan.memory_for_copies(), lock(&shared.archive).settled_lens());
    let new_eye = || Eye::new(&lens, shared.subject.has_cells());
    let (part, eye) = (stand_in::part_to_shrink(&cause, &trail), (!is_direct).then(new_eye));
    let Some(mut shrinker) =
        Shrinker::new((play, memory), (&cause, &part), eye, deadline, &mut on_gain)
    else {
        return;
    };
    let (controls, mut random) =
        (Arc::clone(&lock(&shared.controls)), Random::new(shared.plan.seed));
    let outcome = shrinker.shrink(&mut new_eye(), &controls, &mut random);
    let shrinking = if outcome.is_ok() { Shrinking::Complete } else { Shrinking::CutShort };
    let short = shrinker.best().clone();
    drop(shrinker);
    if is_direct {
        return write(play, (&cause, &short), shrinking);
    }
    let mut tester = Play::new(play.subject(), Mode::Quick, play.pulse(), memory);
    let test =
        || stand_in::test(shared, (&cause, &trail), &short, &mut tester, &controls, &mut random);
    if let Ok(Some((cause, trail))) = attempt(test) {
        write(play, (&cause, &trail), shrinking);
    }
}
