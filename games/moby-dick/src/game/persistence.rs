//! The game's dealings with files and priorities. What comes of each is recorded, so that a replay
//! sees the same and touches nothing.

use tickwell::{Context, Failure, Starvation};

use super::MobyDick;
use crate::priorities::Answer;
use crate::screens::Screen;
use crate::{Locker, Priorities, Priority, Worker};

impl MobyDick {
    pub(super) fn load(&mut self, cx: &mut Context<Self>) {
        let saved = match cx.recorded(|| self.locker.as_ref().map(Locker::load).unwrap_or_default())
        {
            Ok(saved) => saved,
            Err(error) => return self.report(format!("Not loaded: {error}"), cx),
        };
        self.helm.actions.bindings = saved.bindings;
        self.best_times = saved.best_times;
        saved.problems.into_iter().for_each(|problem| self.report(problem, cx));
        for worker in Worker::ALL {
            if saved.priorities.of(worker) != Priorities::default().of(worker) {
                self.restore_priority(saved.priorities.of(worker), cx);
            }
        }
    }

    pub(super) fn save(
        &mut self,
        cx: &mut Context<Self>,
        write: impl FnOnce(&Locker) -> Result<(), Failure>,
    ) {
        // After a take-over the best times and the settings are the recording's, not the player's.
        let locker = self.locker.as_ref().filter(|_| !cx.began_as_replay());
        let failure = cx.recorded(|| Some(write(locker?).err()?.to_string()));
        if let Some(error) = failure.unwrap_or_else(|error| Some(error.to_string())) {
            self.report(format!("Not saved: {error}"), cx);
        }
    }

    /// Asks for what the player has just chosen.
    pub(super) fn choose_priority(
        &mut self,
        priority: Priority,
        starvation: Starvation,
        cx: &mut Context<Self>,
    ) {
        match self.request(priority, starvation, cx) {
            Answer::Granted => {
                self.priorities.set(priority);
                self.menus.trial.iter_mut().for_each(|trial| trial.forget_beats());
                self.save(cx, |locker| locker.save_priority(priority));
            }
            Answer::CouldStarve => _ = self.screens.overlay(cx, Screen::Confirm(priority).into()),
            Answer::Refused(why) if priority.is_raised() => self.report(about(priority, &why), cx),
            // Unix refuses even the way back up to normal. Unless this is saved all the same, each
            // start would restore the low priority, and the player could never leave it.
            Answer::Refused(why) => {
                self.report(about(priority, &format!("{why}. It is kept for the next start.")), cx);
                self.save(cx, |locker| locker.save_priority(priority));
            }
        }
    }

    fn restore_priority(&mut self, priority: Priority, cx: &mut Context<Self>) {
        const STARVES: &str =
            "not restored, since it can freeze the machine. Choose it again in the settings.";
        match self.request(priority, Starvation::Prevent, cx) {
            Answer::Granted => self.priorities.set(priority),
            Answer::CouldStarve => self.report(about(priority, STARVES), cx),
            Answer::Refused(why) => self.report(about(priority, &why), cx),
        }
    }

    fn request(
        &self,
        priority: Priority,
        starvation: Starvation,
        cx: &mut Context<Self>,
    ) -> Answer {
        cx.recorded(|| priority.request(starvation, self.cloud_thread()))
            .unwrap_or_else(|error| Answer::Refused(error.to_string()))
    }

    /// A replay's problems are another run's, and their text comes from its file: they are not printed.
    fn report(&mut self, problem: String, cx: &Context<Self>) {
        if !cx.is_replaying() {
            eprintln!("moby-dick: {problem}");
        }
        self.menus.notices.push(problem);
    }
}

fn about(priority: Priority, what: &str) -> String {
    format!("{} priority \"{priority}\": {what}", priority.worker())
}
