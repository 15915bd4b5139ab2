//! In an online match, keeps what the ticks do apart from what the local player's hooks do.
//!
//! Each side has its own tasks and messages, so a pause menu on one machine cannot stop a timer that all
//! the machines share. A replay of the match keeps them apart in the same way.

use alloc::boxed::Box;
use core::mem::swap;

use super::Context;
use super::scheduler::Scheduler;
use crate::message::Messages;

/// Ticks that leave more messages than this waiting have most likely meant them for frames.
const MOST_UNREAD: usize = 256;

/// The tasks and the messages of the side whose hooks are not running.
pub(super) struct OtherSide<G> {
    scheduler: Scheduler<G>,
    messages: Messages,
}

impl<G> OtherSide<G> {
    pub fn try_clone(&self) -> Option<Box<Self>> {
        let scheduler = self.scheduler.try_clone()?;
        Some(Box::new(Self { scheduler, messages: self.messages.clone() }))
    }
}

impl<G> Context<G> {
    /// Gives the real-time timers and the frame tasks to the player's side, or takes them back.
    pub(crate) fn set_match(&mut self, is_match: bool) {
        self.state.is_match = is_match;
        let ticks = &mut self.scheduler;
        let mut player = self.other_side.take().map(|it| it.scheduler).unwrap_or_else(|| {
            let mut new = Scheduler {
                pauses: ticks.pauses.clone(),
                fates: ticks.fates,
                ..Default::default()
            };
            // The player's own groups must differ from those that the start hook has made.
            let next = ticks.game_timers.clone().new_group();
            while new.game_timers.new_group() != next {}
            new
        });
        swap(&mut player.real_timers, &mut ticks.real_timers);
        swap(&mut player.frame_tasks, &mut ticks.frame_tasks);
        let messages = Messages::default();
        self.other_side = is_match.then(|| Box::new(OtherSide { scheduler: player, messages }));
    }

    /// Goes from the ticks' side to the player's, or back. Outside a match there is only one.
    #[inline]
    pub(crate) fn change_sides(&mut self) {
        if let Some(other) = &mut self.other_side {
            swap(&mut self.scheduler, &mut other.scheduler);
            swap(&mut self.state.messages, &mut other.messages);
        }
    }

    /// On the ticks' side after a frame: what the game does that has no effect online, if anything.
    pub(crate) fn misuse_in_match(&self) -> Option<&'static str> {
        let (ticks, player) = (&self.scheduler, &self.other_side.as_ref()?.scheduler);
        if !ticks.jobs.is_empty() || !player.jobs.is_empty() {
            Some("jobs do not run in an online match: finish that work before the match")
        } else if !ticks.real_timers.is_empty() || ticks.frame_tasks.live().next().is_some() {
            Some(
                "online, a real-time timer or a frame task that a tick starts never runs: start it in a frame",
            )
        } else if player.scripts.next_due().is_some() {
            Some("online, a script that a frame starts never runs: start it in a tick")
        } else if self.state.messages.len() > MOST_UNREAD {
            Some(
                "online, the messages that ticks post reach only ticks: emit an effect for a frame",
            )
        } else {
            None
        }
    }
}
