//! The game's dealings with files and priorities. What comes of each is recorded, so that a replay
//! sees the same and touches nothing.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwell::{Context, Failure, Progress, Starvation};

use crate::priorities::Answer;
use crate::screens::Screen;
use crate::{Locker, MobyDick, Priorities, Priority, Saved, Worker};

impl MobyDick {
    pub(crate) fn load(&self, cx: &mut Context<Self>) {
        let read = || self.locker.as_ref().map(Locker::load).unwrap_or_default();
        errand(cx, read, |game, cx, saved: Saved| {
            game.helm.actions.bindings = saved.bindings;
            game.best_times = saved.best_times;
            saved.problems.into_iter().for_each(|problem| game.report(problem));
            for worker in Worker::ALL {
                if saved.priorities.of(worker) != Priorities::default().of(worker) {
                    game.restore_priority(saved.priorities.of(worker), cx);
                }
            }
        });
    }

    pub(crate) fn save(
        &self,
        cx: &mut Context<Self>,
        write: impl FnOnce(&Locker) -> Result<(), Failure>,
    ) {
        let attempt = || Some(write(self.locker.as_ref()?).err()?.to_string());
        errand(cx, attempt, |game, _, error| {
            if let Some(error) = error {
                game.report(format!("Not saved: {error}"));
            }
        });
    }

    /// Asks for what the player has just chosen.
    pub(crate) fn choose_priority(
        &self,
        priority: Priority,
        starvation: Starvation,
        cx: &mut Context<Self>,
    ) {
        let request = || priority.request(starvation, self.cloud_thread());
        errand(cx, request, move |game, cx, answer| match answer {
            Answer::Granted => {
                game.priorities.set(priority);
                game.menus.trial.iter_mut().for_each(|trial| trial.forget_beats());
                game.save(cx, |locker| locker.save_priority(priority));
            }
            Answer::CouldStarve if game.screen() == Screen::Settings => {
                game.screens.overlay(cx, Screen::Confirm(priority).into());
            }
            Answer::CouldStarve => {}
            Answer::Refused(why) if priority.is_raised() => game.report(about(priority, &why)),
            // Unix refuses even the way back up to normal. Unless this is saved all the same, each
            // start would restore the low priority, and the player could never leave it.
            Answer::Refused(why) => {
                game.report(about(priority, &format!("{why}. It is kept for the next start.")));
                game.save(cx, |locker| locker.save_priority(priority));
            }
        });
    }

    fn restore_priority(&self, priority: Priority, cx: &mut Context<Self>) {
        let request = || priority.request(Starvation::Prevent, self.cloud_thread());
        errand(cx, request, move |game, _, answer| match answer {
            Answer::Granted => game.priorities.set(priority),
            Answer::CouldStarve => game.report(about(
                priority,
                "not restored, since it can freeze the machine. Choose it again in the settings.",
            )),
            Answer::Refused(why) => game.report(about(priority, &why)),
        });
    }

    fn report(&mut self, problem: String) {
        eprintln!("moby-dick: {problem}");
        self.menus.notices.push(problem);
    }
}

fn about(priority: Priority, what: &str) -> String {
    format!("{} priority \"{priority}\": {what}", priority.worker())
}

/// Does `work` at once unless this is a replay, and gives `done` the recorded result in a later frame.
///
/// The worker only carries the result. A thread must set its own priority, and a save that waited
/// for a worker could be overtaken by the next, or cancelled by the end of the loop.
fn errand<T: Serialize + DeserializeOwned + Send + 'static>(
    cx: &mut Context<MobyDick>,
    work: impl FnOnce() -> T,
    done: impl FnOnce(&mut MobyDick, &mut Context<MobyDick>, T) + 'static,
) {
    let mut result = (!cx.is_replaying()).then(work);
    cx.spawn_recorded(
        "errand",
        move || Progress::Done(result.take().expect("a replay does not run recorded work")),
        move |game, frame, result| match result {
            Ok(result) => done(game, frame, result),
            Err(error) => game.report(format!("Could not load or save: {error}")),
        },
    );
}
