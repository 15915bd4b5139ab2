//! Loads and saves the player's files, and asks the system for priorities. Each result is recorded,
//! so a replay sees the same results and touches neither files nor priorities.

use tickwell::{Context, Failure, Starvation};

use super::MobyDick;
use crate::priorities::PriorityResult;
use crate::screens::Screen;
use crate::{Priorities, Priority, PriorityTarget, Storage};

impl MobyDick {
    pub(super) fn load(&mut self, cx: &mut Context<Self>) {
        let saved =
            match cx.recorded(|| self.storage.as_ref().map(Storage::load).unwrap_or_default()) {
                Ok(saved) => saved,
                Err(error) => return self.report(format!("Not loaded: {error}"), cx),
            };
        self.steering.actions.bindings = saved.bindings;
        self.best_times = saved.best_times;
        saved.problems.into_iter().for_each(|problem| self.report(problem, cx));
        for target in PriorityTarget::ALL {
            if saved.priorities.of(target) != Priorities::default().of(target) {
                self.restore_priority(saved.priorities.of(target), cx);
            }
        }
    }

    pub(super) fn save(
        &mut self,
        cx: &mut Context<Self>,
        write: impl FnOnce(&Storage) -> Result<(), Failure>,
    ) {
        // After a take-over the best times and the settings are the recording's, not the player's.
        let storage = self.storage.as_ref().filter(|_| !cx.began_as_replay());
        let failure = cx.recorded(|| Some(write(storage?).err()?.to_string()));
        if let Some(error) = failure.unwrap_or_else(|error| Some(error.to_string())) {
            self.report(format!("Not saved: {error}"), cx);
        }
    }

    /// Asks the system for the priority that the player has just chosen.
    pub(super) fn choose_priority(
        &mut self,
        priority: Priority,
        starvation: Starvation,
        cx: &mut Context<Self>,
    ) {
        match self.request(priority, starvation, cx) {
            PriorityResult::Granted => {
                self.priorities.set(priority);
                self.menus.preview.iter_mut().for_each(|preview| preview.clear_beats());
                self.save(cx, |storage| storage.save_priority(priority));
            }
            PriorityResult::CouldStarve => {
                _ = self.hunt.screens.overlay(cx, Screen::Confirm(priority).into())
            }
            PriorityResult::Refused(why) if priority.is_raised() => {
                self.report(priority_message(priority, &why), cx)
            }
            // Unix refuses to raise a lowered priority, even back to normal. The choice is saved
            // anyway, or each start would restore the low priority and the player could never leave
            // it.
            PriorityResult::Refused(why) => {
                self.report(
                    priority_message(priority, &format!("{why}. It is kept for the next start.")),
                    cx,
                );
                self.save(cx, |storage| storage.save_priority(priority));
            }
        }
    }

    fn restore_priority(&mut self, priority: Priority, cx: &mut Context<Self>) {
        const STARVES: &str =
            "not restored, since it can freeze the machine. Choose it again in the settings.";
        match self.request(priority, Starvation::Prevent, cx) {
            PriorityResult::Granted => self.priorities.set(priority),
            PriorityResult::CouldStarve => self.report(priority_message(priority, STARVES), cx),
            PriorityResult::Refused(why) => self.report(priority_message(priority, &why), cx),
        }
    }

    fn request(
        &self,
        priority: Priority,
        starvation: Starvation,
        cx: &mut Context<Self>,
    ) -> PriorityResult {
        let ask = || match self.is_explored {
            true => PriorityResult::Granted,
            false => priority.request(starvation, self.cloud_thread()),
        };
        cx.recorded(ask).unwrap_or_else(|error| PriorityResult::Refused(error.to_string()))
    }

    /// Shows a problem on screen, and prints it unless this is a replay. In a replay the text comes
    /// from the recording, and describes another run.
    pub(super) fn report(&mut self, problem: String, cx: &Context<Self>) {
        if !cx.is_replaying() && !self.is_explored {
            eprintln!("moby-dick: {problem}");
        }
        self.menus.notices.push(problem);
    }
}

fn priority_message(priority: Priority, what: &str) -> String {
    format!("{} priority \"{priority}\": {what}", priority.target())
}
