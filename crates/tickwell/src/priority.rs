//! Raises or lowers the scheduling priority of the process and of its threads.
//!
//! Set a [`ProcessClass`] or a [`ThreadPriority`]. A [`Boost`] raises a thread for as long as it is held.
//!
//! A refusal is an error that says what would permit the change. On Linux an ordinary user can
//! lower a priority, but cannot raise it again.

use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::os::priority::{self as system, Thread};
pub use crate::os::priority::{PriorityError, ProcessClass, ThreadPriority};

/// Whether to allow a priority at which a busy thread can freeze the whole machine: a real-time
/// policy, or on Windows a class and a level whose base priority is above 11.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starvation {
    /// Refuse such a priority.
    Prevent,
    /// Allow it. The thread must then sleep often.
    Risk,
}

/// The class and the levels that have been set. This is kept in a static, because priorities belong
/// to the whole process, and setting a level needs the class and the other way round.
struct Priorities {
    class: ProcessClass,
    levels: Vec<(Thread, ThreadPriority)>,
}

impl Priorities {
    fn lock() -> MutexGuard<'static, Self> {
        static PRIORITIES: Mutex<Priorities> =
            Mutex::new(Priorities { class: ProcessClass::Normal, levels: Vec::new() });
        PRIORITIES.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn level(&self, thread: Thread) -> ThreadPriority {
        let found = self.levels.iter().find(|(other, _)| *other == thread);
        found.map_or(ThreadPriority::Normal, |(_, level)| *level)
    }
}

/// Forgets a thread's level when the thread ends, since its id may be used again.
struct ThreadExitGuard(Thread);

impl Drop for ThreadExitGuard {
    fn drop(&mut self) {
        Priorities::lock().levels.retain(|(thread, _)| *thread != self.0);
    }
}

thread_local!(static EXIT_GUARD: ThreadExitGuard = ThreadExitGuard(system::this_thread()));

fn check_starvation(
    class: ProcessClass,
    level: ThreadPriority,
    starvation: Starvation,
) -> Result<(), PriorityError> {
    match starvation {
        Starvation::Prevent if system::can_starve(class, level) => {
            Err(PriorityError::CouldStarve(class, level))
        }
        _ => Ok(()),
    }
}

impl ProcessClass {
    /// All the classes, lowest first.
    pub const ALL: [Self; 6] = [
        Self::Idle,
        Self::BelowNormal,
        Self::Normal,
        Self::AboveNormal,
        Self::High,
        Self::RealTime,
    ];

    /// The class that was last set.
    pub fn current() -> Self {
        Priorities::lock().class
    }

    /// Puts the process, with all its threads, in this class.
    ///
    /// On Linux and macOS, raising the class needs a permission, even back to `Normal` from below.
    pub fn set(self, starvation: Starvation) -> Result<(), PriorityError> {
        let mut priorities = Priorities::lock();
        let highest = priorities.levels.iter().map(|(_, level)| *level).max().unwrap_or_default();
        check_starvation(self, highest.max(ThreadPriority::Normal), starvation)?;
        system::set_class(self, priorities.class, |thread| priorities.level(thread))?;
        priorities.class = self;
        Ok(())
    }
}

impl ThreadPriority {
    /// All the levels, lowest first.
    pub const ALL: [Self; 7] = [
        Self::Idle,
        Self::Lowest,
        Self::BelowNormal,
        Self::Normal,
        Self::AboveNormal,
        Self::Highest,
        Self::TimeCritical,
    ];

    /// The level that was last set for the calling thread.
    pub fn current() -> Self {
        Priorities::lock().level(system::this_thread())
    }

    /// Gives the calling thread this level.
    ///
    /// On Linux, raising the level needs a permission, even back to `Normal` from below.
    pub fn set(self, starvation: Starvation) -> Result<(), PriorityError> {
        let this_thread = EXIT_GUARD.try_with(|guard| guard.0).ok();
        let mut priorities = Priorities::lock();
        check_starvation(priorities.class, self, starvation)?;
        system::set_level(priorities.class, self)?;
        priorities.levels.retain(|(thread, _)| Some(*thread) != this_thread);
        priorities.levels.extend(this_thread.map(|thread| (thread, self)));
        Ok(())
    }

    /// Raises the calling thread to this level, unless it is higher, until the guard is dropped.
    ///
    /// ```
    /// use tickwell::{Starvation, ThreadPriority};
    ///
    /// match ThreadPriority::Highest.boost(Starvation::Prevent) {
    ///     Ok(_boost) => assert_eq!(ThreadPriority::current(), ThreadPriority::Highest),
    ///     Err(refusal) => eprintln!("{refusal}"),
    /// }
    /// assert_eq!(ThreadPriority::current(), ThreadPriority::Normal);
    /// ```
    pub fn boost(self, starvation: Starvation) -> Result<Boost, PriorityError> {
        let before = Self::current();
        if self > before {
            self.set(starvation)?;
        }
        Ok(Boost { before, on_this_thread: PhantomData })
    }
}

/// Puts a thread's priority back when it is dropped.
#[derive(Debug)]
#[must_use = "the boost ends when this is dropped"]
pub struct Boost {
    before: ThreadPriority,
    on_this_thread: PhantomData<*const ()>,
}

impl Drop for Boost {
    fn drop(&mut self) {
        // Lowering a priority needs no permission, so there is no error to handle.
        let _ = self.before.set(Starvation::Risk);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_can_starve_the_system_is_refused_unless_asked_for() {
        let class = ProcessClass::RealTime.set(Starvation::Prevent);
        assert!(matches!(class, Err(PriorityError::CouldStarve(..))));
        let level = ThreadPriority::TimeCritical.set(Starvation::Prevent);
        assert!(level.unwrap_err().to_string().contains("Starvation::Risk"));
        assert_eq!((ProcessClass::current(), ThreadPriority::current()), Default::default());
    }
}
