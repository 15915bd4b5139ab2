//! Opens gilrs, waits for its events, and opens it anew if it may have missed a pad.
//!
//! On Linux gilrs has two blind spots. It lists the pads before it starts to listen for new ones. And
//! of several pads that come or go while it is busy, it reports only the first, and stays behind from
//! then on. So what it reports is compared with the system's own list.

use std::time::{Duration, Instant};
use std::{mem, thread};

use gilrs::{Event, GilrsBuilder};

use super::census::Census;
use super::instance::{Instance, Renumbering, is_plug};

/// gilrs ends a wait with nothing after each batch. This many in a row is a broken device or
/// backend that will not block, and it gets a rest between tries.
const MOST_EMPTY_WAITS: u32 = 64;
const REST: Duration = Duration::from_millis(4);

/// gilrs starts a thread that listens for new pads, and does not say when that is ready. It is given
/// this long.
const TIME_TO_LISTEN: Duration = Duration::from_millis(500);

pub struct Source {
    pub instance: Instance,
    builder: Box<dyn Fn() -> GilrsBuilder>,
    /// The system's list, if it has one, from when gilrs last seemed to be up to date.
    census: Option<Census>,
    /// The listed devices that gilrs has been opened anew for. It may simply not take them for pads.
    retried: Census,
    /// When to look for pads that came or went before gilrs was listening.
    check_at: Option<Instant>,
}

pub enum News {
    Event(Event),
    /// gilrs has been opened anew, so its pads may be others and have other numbers.
    Reopened(Renumbering),
}

/// Runs `work` on a new thread, if one can be had. The work gives `None` if it cannot go on.
pub fn spawn(name: &str, work: impl FnOnce() -> Option<()> + Send + 'static) {
    let _ = thread::Builder::new().name(name.into()).spawn(work);
}

impl Source {
    /// Has gilrs's built-in layouts.
    pub fn built_in() -> Option<Self> {
        Self::open(|| GilrsBuilder::new().with_force_feedback(false))
    }

    /// Has the layouts in these lines, and none of the built-in ones, which would replace them.
    pub fn with_mappings(lines: String) -> Option<Self> {
        Self::open(move || {
            let builder = GilrsBuilder::new().add_included_mappings(false).add_env_mappings(false);
            builder.add_mappings(&lines).with_force_feedback(false)
        })
    }

    pub fn open(builder: impl Fn() -> GilrsBuilder + 'static) -> Option<Self> {
        let census = Census::take();
        let instance = Instance::open(builder())?;
        let check_at = census.is_some().then(|| Instant::now() + TIME_TO_LISTEN);
        let builder = Box::new(builder);
        Some(Self { instance, builder, census, retried: Census::default(), check_at })
    }

    pub fn wait(&mut self) -> News {
        let mut empty_waits = 0;
        loop {
            if self.check_at.take_if(|at| *at <= Instant::now()).is_some()
                && let Some(renumbering) = self.catch_up(0)
            {
                return News::Reopened(renumbering);
            }
            let timeout = self.check_at.map(|at| at.saturating_duration_since(Instant::now()));
            if let Some(event) = self.instance.read(timeout) {
                let reopened = is_plug(&event).then(|| self.catch_up(1)).flatten();
                return reopened.map_or(News::Event(event), News::Reopened);
            } else if empty_waits < MOST_EMPTY_WAITS {
                empty_waits += 1;
            } else {
                thread::sleep(REST);
            }
        }
    }

    /// Opens gilrs anew if it lacks a listed device, or if the system's list has changed by more or
    /// less than gilrs has `reported`. That number is 1 after a plug, and 0 at a timed check.
    fn catch_up(&mut self, reported: usize) -> Option<Renumbering> {
        let (before, now) = (self.census.as_ref()?, Census::take()?);
        let has = |identity: &_| self.instance.find(identity).is_some();
        let come: Vec<_> = now.beyond(before).collect();
        let gone: Vec<_> = before.beyond(&now).collect();
        let is_in_step = come.len() + gone.len() == reported
            && come.iter().all(|it| has(it))
            && !gone.iter().any(|it| has(it));
        // udev lists a device a moment before it lets us open it. So one that is missing gets a second
        // try, once gilrs has had its time to listen.
        let missing = now.only(|identity| !has(identity));
        let is_retry = reported == 0 && missing.beyond(&self.retried).next().is_some();
        if is_in_step && !is_retry {
            self.census = Some(now);
            return None;
        }
        let Some(new) = Instance::open((self.builder)()) else {
            self.check_at = Some(Instant::now() + TIME_TO_LISTEN);
            return None;
        };
        let has_stayed = |identity: &_| !gone.contains(&identity);
        // An open pad goes on working when its permission is taken away, as it is while another user's
        // session is in front. So the old instance is then kept, until a later plug.
        if now.devices().any(|it| has(it) && has_stayed(it) && new.find(it).is_none()) {
            close_aside(new);
            return None;
        }
        self.check_at = Some(Instant::now() + TIME_TO_LISTEN);
        let mut old = mem::replace(&mut self.instance, new);
        let renumbering = self.instance.take_over(&mut old, has_stayed);
        close_aside(old);
        if is_retry {
            // For a device that has only just been listed, this was the first try.
            self.retried = missing.only(|identity| !come.contains(&identity));
        }
        self.census = Some(now);
        Some(renumbering)
    }
}

/// Linux can take tens of milliseconds to close a device, in which a pad's buffer may overflow.
fn close_aside(instance: Instance) {
    #[cfg(target_os = "linux")]
    spawn("tickwell-close", move || {
        drop(instance);
        Some(())
    });
    #[cfg(not(target_os = "linux"))]
    drop(instance);
}
