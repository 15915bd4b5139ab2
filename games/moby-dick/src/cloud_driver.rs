//! Moves the cloud: from a thread of its own, or by a game timer where there is none.

use std::sync::mpsc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{
    Beat, Clock, Context, Failure, Message, Periodic, Precision, Rate, Sender, SystemClock,
};

use crate::rules::{Cell, Cloud, Course, TIME_LIMIT};

/// One beat for each [`Cloud::STEP`].
const RATE: Rate = Rate::hz((1000 / Cloud::STEP.as_millis()) as u32);
/// The most steps that can be owed. No voyage is longer, so this only bounds the catching up after
/// the machine has slept.
const MAX_OWED: u64 = (TIME_LIMIT.as_millis() / Cloud::STEP.as_millis()) as u64;

/// The voyage number that stands for the cloud behind the settings.
pub(crate) const PREVIEW_VOYAGE: u32 = u32::MAX;

/// The messages by which the game learns of the cloud's motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weather {
    /// A thread now moves the cloud, so the timer must not. This is a message so that a replay
    /// learns it too.
    ThreadStarted,
    /// The cloud has moved by one step.
    Drift {
        /// The number of the voyage that this is for.
        voyage: u32,
        /// Where its western end now is.
        to: Cell,
    },
    /// How the thread kept time in one beat. It is sent only behind the settings.
    Beat {
        /// How long after its time the beat ran.
        late: Duration,
        /// How many were missed just before it.
        missed: u64,
    },
    /// No thread could be started, so the timer must move the cloud, even if the run began as a
    /// replay that had a thread.
    NoThread,
}

impl Message for Weather {
    const NAME: &'static str = "weather";
}

/// The voyage whose cloud is being moved, and how many of its steps are still to be sent.
#[derive(Clone, Copy, Default)]
struct CloudPath {
    voyage: u32,
    owed: u64,
}

impl CloudPath {
    /// Sends one message for each step, so that no cell is skipped. A step that `send` refuses is
    /// tried again in the next call.
    fn advance(&mut self, course: &mut Course, steps: u64, mut send: impl FnMut(&Weather) -> bool) {
        self.owed = self.owed.saturating_add(steps).min(MAX_OWED);
        while self.owed > 0 {
            let mut next = course.clone();
            if !send(&Weather::Drift { voyage: self.voyage, to: next.step() }) {
                return;
            }
            *course = next;
            self.owed -= 1;
        }
    }
}

/// Produces the [`Weather`] messages, from a thread or from a timer.
#[derive(Default)]
pub(crate) struct CloudDriver {
    /// The sender for the thread. It is taken when the thread starts.
    pub sender: Option<Sender>,
    /// Whether [`Weather::ThreadStarted`] has come.
    is_threaded: bool,
    thread: Option<(Periodic, mpsc::Sender<(CloudPath, Course)>)>,
    is_paused: bool,
    /// The timer's path. The game's course is kept in step with the thread's copy of it, so that
    /// either can take over.
    path: CloudPath,
}

/// A copy has no thread. Only a replay, which has none either, is copied.
impl Clone for CloudDriver {
    fn clone(&self) -> Self {
        Self { sender: self.sender.clone(), thread: None, ..*self }
    }
}

impl CloudDriver {
    /// Starts the thread, unless it was already started, this is a replay, or there is no sender.
    /// Without a thread, the timer moves the cloud.
    pub fn start_thread<G>(
        &mut self,
        course: Option<&Course>,
        cx: &Context<G>,
    ) -> Result<(), Failure> {
        let Some(sender) = self.sender.take_if(|_| !cx.is_replaying()) else { return Ok(()) };
        let (paths, inbox) = mpsc::channel();
        let to_game = sender.clone();
        let mut path = course.map(|course| (self.path, course.clone()));
        let clock = SystemClock::new();
        let on_beat = move |beat: Beat| {
            let late = clock.now() - beat.due;
            path = inbox.try_iter().last().or(path.take());
            if let Some((path, course)) = &mut path {
                path.advance(course, 1 + beat.missed, |drift| to_game.send(drift).is_ok());
                if path.voyage == PREVIEW_VOYAGE {
                    // A full queue costs one bar of the graph.
                    let _ = to_game.send(&Weather::Beat { late, missed: beat.missed });
                }
            }
        };
        let Ok(thread) = Periodic::start("cloud", RATE, on_beat) else {
            return Ok(sender.send(&Weather::NoThread)?);
        };
        thread.set_precision(Precision::NeverSpin);
        self.thread = Some((thread, paths));
        self.is_paused = false;
        Ok(sender.send(&Weather::ThreadStarted)?)
    }

    /// Updates the driver from a message that the game has received.
    pub fn on_message(&mut self, weather: Weather, course: Option<&mut Course>) {
        match (weather, course) {
            (Weather::ThreadStarted, _) => self.is_threaded = true,
            (Weather::NoThread, _) => self.is_threaded = false,
            (Weather::Drift { voyage, .. }, Some(course))
                if self.is_threaded && voyage == self.path.voyage =>
            {
                course.step();
            }
            _ => {}
        }
    }

    pub fn thread(&self) -> Option<&Periodic> {
        self.thread.as_ref().map(|(thread, _)| thread)
    }

    pub fn is_threaded(&self) -> bool {
        self.is_threaded
    }

    /// Moves the cloud of this voyage from now on, along this course.
    pub fn follow(&mut self, voyage: u32, course: Option<&Course>) {
        self.path = CloudPath { voyage, owed: 0 };
        if let Some(((_, paths), course)) = self.thread.as_ref().zip(course) {
            // This fails only if the thread has panicked, which `stop` reports.
            let _ = paths.send((self.path, course.clone()));
        }
    }

    /// Moves the cloud by one step, unless the thread is moving it.
    pub fn step_on_timer<G>(&mut self, course: Option<&mut Course>, cx: &mut Context<G>) {
        if let Some(course) = course.filter(|_| !self.is_threaded) {
            self.path.advance(course, 1, |drift| cx.post(drift).is_ok());
        }
    }

    /// Pauses or resumes the thread. Only a change is passed on, because each call wakes the
    /// thread.
    pub fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.is_paused, paused) != paused
            && let Some(thread) = self.thread()
        {
            thread.set_paused(paused);
        }
    }

    /// Joins the thread.
    pub fn stop(&mut self) -> Result<(), Failure> {
        match self.thread.take().map(|(thread, _)| thread.stop()) {
            Some(Err(error)) => Err(format!("the cloud's thread failed: {error}").into()),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_or_refused_beat_skips_no_cell() {
        let (mut path, course) = (CloudPath::default(), &mut Course::new(Cell::new(9, 3), 1));
        let mut sent = Vec::new();
        path.advance(course, 1, |_| false);
        path.advance(course, 3, |&drift| {
            sent.push(drift);
            true
        });
        assert_eq!(sent, [8, 7, 6, 5].map(|x| Weather::Drift { voyage: 0, to: Cell::new(x, 3) }));
    }

    #[test]
    fn a_panic_on_the_thread_is_an_error_at_the_end() {
        let thread = Periodic::start("cloud", Rate::hz(1000), |_| panic!("becalmed")).unwrap();
        while thread.beats().is_some() {
            std::thread::yield_now();
        }
        let mut cloud_driver =
            CloudDriver { thread: Some((thread, mpsc::channel().0)), ..CloudDriver::default() };
        assert!(cloud_driver.stop().unwrap_err().to_string().contains("becalmed"));
    }
}
