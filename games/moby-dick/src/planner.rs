//! Runs the autopilot as a spare-time job for each move, and steers by the plans that it posts.

use serde::{Deserialize, Serialize};
use tickwell::{Context, Job, Message, Progress, TaskId};

use crate::Autopilot;
use crate::rules::{Cell, Heading, Observation, SHIP_STEP};

/// Where to sail next.
#[derive(Serialize, Deserialize)]
struct Plan {
    voyage: u32,
    next: Cell,
}

impl Message for Plan {
    const NAME: &'static str = "plan";
}

/// Each plan is started after one move and used for the next. How quickly it is ready therefore
/// changes nothing, unless it is late, and then the ship waits for it.
#[derive(Clone, Default)]
pub(crate) struct Planner {
    pilot: Autopilot,
    /// The job whose plan is not yet used.
    job: Option<TaskId>,
    next: Option<Cell>,
}

impl Planner {
    /// Receives the finished plans, and ignores those of an earlier voyage.
    pub fn receive_plans<G>(&mut self, voyage: u32, cx: &mut Context<G>) {
        while let Some(plan) = cx.receive::<Plan>() {
            if plan.voyage == voyage {
                self.next = Some(plan.next);
            }
        }
    }

    /// Follows the plan, unless the whale is in sight and another move closes in better.
    pub fn steer(&mut self, observation: Observation) -> Option<Heading> {
        // The first move waits for one step too, so that its plan has as much time as any other.
        let planned = self.next.take_if(|_| observation.elapsed >= SHIP_STEP)?;
        self.job = None;
        let next = match observation.whale.filter(|&whale| whale != observation.ship) {
            Some(whale) => observation
                .ship
                .neighbours()
                .min_by_key(|&cell| (cell.moves_to(whale), cell != planned))?,
            None => planned,
        };
        observation.ship.heading_to(next)
    }

    /// Starts a plan unless one is running or waiting to be used. The job is lent the whole game,
    /// and uses `find` to reach this planner in it.
    pub fn plan<G: 'static>(
        &mut self,
        voyage: u32,
        observation: Observation,
        cx: &mut Context<G>,
        find: fn(&mut G) -> Option<&mut Self>,
    ) {
        if self.job.is_some() {
            return;
        }
        let Observation { elapsed, ship, whale, .. } = observation;
        let wake = observation.wake.clone();
        self.job = Some(cx.spare_time(
            Job::named("autopilot").pause_with_game(),
            move |game| match find(game) {
                Some(this) => this.pilot.think(Observation { elapsed, ship, wake: &wake, whale }),
                None => Progress::Done(ship),
            },
            move |_, frame, next| {
                if let Err(error) = frame.post(&Plan { voyage, next }) {
                    frame.fail(error);
                }
            },
        ));
    }

    /// Cancels the current plan and resets the autopilot, for the end of a voyage.
    pub fn reset<G: 'static>(&mut self, cx: &mut Context<G>) {
        if let Some(job) = std::mem::take(self).job {
            cx.cancel(job);
        }
    }
}
