//! Has the autopilot plan each move in spare time, and steers by the plans as they come.

use serde::{Deserialize, Serialize};
use tickwell::{Context, Job, Message, Progress, TaskId};

use crate::Autopilot;
use crate::rules::{Cell, Heading, Lookout, SHIP_STEP};

/// Where to sail next.
#[derive(Serialize, Deserialize)]
struct Plan {
    voyage: u32,
    next: Cell,
}

impl Message for Plan {
    const NAME: &'static str = "plan";
}

/// A plan is begun after one move and used for the next, so how soon it is ready changes nothing
/// unless it is late. The ship then waits for it.
#[derive(Default)]
pub(crate) struct Navigator {
    pilot: Autopilot,
    /// The job whose plan is not yet used.
    job: Option<TaskId>,
    next: Option<Cell>,
}

impl Navigator {
    /// Takes the plans that have come, but none that an earlier voyage left behind.
    pub fn listen<G>(&mut self, voyage: u32, cx: &mut Context<G>) {
        while let Some(plan) = cx.receive::<Plan>() {
            if plan.voyage == voyage {
                self.next = Some(plan.next);
            }
        }
    }

    /// Follows the plan, unless the whale is in sight and another move closes in better.
    pub fn steer(&mut self, lookout: Lookout) -> Option<Heading> {
        // The first plan gets as long as any other.
        let planned = self.next.take_if(|_| lookout.elapsed >= SHIP_STEP)?;
        self.job = None;
        let next = match lookout.whale.filter(|&whale| whale != lookout.ship) {
            Some(whale) => lookout
                .ship
                .neighbours()
                .min_by_key(|&cell| (cell.moves_to(whale), cell != planned))?,
            None => planned,
        };
        lookout.ship.heading_to(next)
    }

    /// Begins a plan if none is in hand. `find` leads the job back to this navigator.
    pub fn plan<G: 'static>(
        &mut self,
        voyage: u32,
        lookout: Lookout,
        cx: &mut Context<G>,
        find: fn(&mut G) -> Option<&mut Self>,
    ) {
        if self.job.is_some() {
            return;
        }
        let Lookout { elapsed, ship, whale, .. } = lookout;
        let wake = lookout.wake.clone();
        self.job = Some(cx.spare_time(
            Job::named("autopilot").pause_with_game(),
            move |game| match find(game) {
                Some(this) => this.pilot.think(Lookout { elapsed, ship, wake: &wake, whale }),
                None => Progress::Done(ship),
            },
            move |_, frame, next| {
                if let Err(error) = frame.post(&Plan { voyage, next }) {
                    frame.fail(error);
                }
            },
        ));
    }

    /// Drops the plan in hand and all that was learnt, as a voyage ends.
    pub fn stand_down<G: 'static>(&mut self, cx: &mut Context<G>) {
        if let Some(job) = std::mem::take(self).job {
            cx.cancel(job);
        }
    }
}
