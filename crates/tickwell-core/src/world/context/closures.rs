//! The closures of timers and frame tasks, and how copies of a game share those that have no state.
//!
//! A closure cannot be cloned or saved. But one that captures nothing is only code, so the context
//! keeps one of each, and a save needs no more than its name. A copy in memory shares the closure.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::{Cell, RefCell};

use super::{Due, FrameContext, Tick};
use crate::state::SaveError;
use crate::stats::{AccountId, Meter};
use crate::time::RealInstant;

/// A task's closure. A run holds it alive, so a task can cancel itself.
pub(super) struct Callback<F: ?Sized> {
    pub name: &'static str,
    /// Its place among the stateless closures, if it is one.
    pub shared: Option<usize>,
    /// Whether it was given to `after`, which runs a clone of it, and so never changes it.
    pub runs_once: bool,
    account: Cell<Option<AccountId>>,
    /// Its place in the list that it was last [added](Closure::add_to) to.
    listed_at: Cell<u32>,
    pub work: RefCell<F>,
}

impl<F: ?Sized> Callback<F> {
    /// Whether it is known to have no state of its own, so that copies of a game can share it.
    pub fn can_be_shared(&self) -> bool {
        self.shared.is_some() || self.runs_once
    }

    /// Reads what a run will read, which brings that into the processor's cache.
    #[inline]
    pub fn prefetch(self: &Rc<Self>) {
        let is_idle = self.work.try_borrow().is_ok();
        core::hint::black_box(Rc::strong_count(self) ^ usize::from(is_idle));
    }

    #[inline]
    pub fn account(&self, meter: &mut Meter) -> AccountId {
        // A copy of the game may have come from a loop that has more accounts.
        let known = self.account.get().filter(|it| it.index() < meter.report.accounts.list.len());
        let account = known.unwrap_or_else(|| meter.report.accounts.open(self.name));
        self.account.set(Some(account));
        account
    }
}

pub(super) type OnGameTime<G> = Rc<Callback<dyn FnMut(&mut G, &mut Tick<G>, Due)>>;
pub(super) type OnRealTime<G> =
    Rc<Callback<dyn FnMut(&mut G, &mut FrameContext<G>, Due<RealInstant>)>>;
pub(super) type InFrames<G> = Rc<Callback<dyn FnMut(&mut G, &mut FrameContext<G>)>>;

/// The closure of a task of any kind.
pub(crate) struct Closure<G>(AnyClosure<G>);

enum AnyClosure<G> {
    OnGameTime(OnGameTime<G>),
    OnRealTime(OnRealTime<G>),
    InFrames(InFrames<G>),
}

/// Evaluates an expression on the callback within a [`Closure`], whatever its kind.
macro_rules! on_callback {
    ($closure:expr, $it:ident => $result:expr) => {
        match &$closure.0 {
            AnyClosure::OnGameTime($it) => $result,
            AnyClosure::OnRealTime($it) => $result,
            AnyClosure::InFrames($it) => $result,
        }
    };
}

impl<G> Closure<G> {
    pub(super) fn name(&self) -> &'static str {
        on_callback!(self, it => it.name)
    }

    pub(super) fn runs_once(&self) -> bool {
        on_callback!(self, it => it.runs_once)
    }

    pub fn can_be_shared(&self) -> bool {
        on_callback!(self, it => it.can_be_shared())
    }

    /// Its place among the closures that capture nothing.
    pub(super) fn place(&self) -> Result<usize, SaveError> {
        on_callback!(self, it => it.shared.ok_or(SaveError::Closure(it.name)))
    }

    /// Gives its place in `list`, where it is added unless it is there. One list is filled at a time.
    pub(super) fn add_to(self, list: &mut Vec<Self>) -> u32 {
        let place = on_callback!(self, it => &it.listed_at);
        if list.get(place.get() as usize) == Some(&self) {
            return place.get();
        }
        place.set(list.len() as u32);
        list.push(self);
        list.len() as u32 - 1
    }

    fn address(&self) -> usize {
        on_callback!(self, it => Rc::as_ptr(it).addr())
    }
}

impl<G> Clone for Closure<G> {
    fn clone(&self) -> Self {
        on_callback!(self, it => Rc::clone(it).into_any())
    }
}

impl<G> PartialEq for Closure<G> {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

/// The closure of one kind of task.
pub(super) trait TaskClosure<G>: Clone {
    fn into_any(self) -> Closure<G>;
    fn from_any(closure: &Closure<G>) -> Option<Self>;
}

macro_rules! task_closure {
    ($($kind:ident),*) => {$(
        impl<G> TaskClosure<G> for $kind<G> {
            fn into_any(self) -> Closure<G> {
                Closure(AnyClosure::$kind(self))
            }

            fn from_any(closure: &Closure<G>) -> Option<Self> {
                if let AnyClosure::$kind(it) = &closure.0 { Some(Rc::clone(it)) } else { None }
            }
        }
    )*};
}

task_closure!(OnGameTime, OnRealTime, InFrames);

/// Names a stateless closure within one build of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClosureId {
    type_id: TypeId,
    pub name: &'static str,
}

impl ClosureId {
    /// The name of each closure that is given to `Context::after`.
    pub const AFTER: &str = "after";
}

/// Every stateless closure that the game has started, in order.
pub(crate) struct Closures<G> {
    list: Vec<(ClosureId, Closure<G>)>,
    places: BTreeMap<ClosureId, usize>,
}

impl<G> Default for Closures<G> {
    fn default() -> Self {
        Self { list: Vec::new(), places: BTreeMap::new() }
    }
}

impl<G> Clone for Closures<G> {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), places: self.places.clone() }
    }
}

impl<G> Closures<G> {
    /// The callback for a new task. `unsize` makes a `dyn` closure of it.
    #[inline]
    pub(super) fn callback<F: 'static, C: TaskClosure<G>>(
        &mut self,
        name: &'static str,
        runs_once: bool,
        work: F,
        unsize: impl FnOnce(Rc<Callback<F>>) -> C,
    ) -> C {
        // These have a name of their own, so that they do not count among the other unnamed timers.
        let stored_name = if runs_once { ClosureId::AFTER } else { name };
        let id = (size_of::<F>() == 0)
            .then(|| ClosureId { type_id: TypeId::of::<F>(), name: stored_name });
        if let Some(known) = id.and_then(|id| C::from_any(self.get(id)?)) {
            return known;
        }
        let shared = id.map(|_| self.list.len());
        let work = RefCell::new(work);
        let (account, listed_at) = Default::default();
        let callback =
            unsize(Rc::new(Callback { name, shared, runs_once, account, listed_at, work }));
        if let Some(id) = id {
            self.places.insert(id, self.list.len());
            self.list.push((id, callback.clone().into_any()));
        }
        callback
    }

    #[inline]
    pub(super) fn get(&self, id: ClosureId) -> Option<&Closure<G>> {
        Some(&self.list[*self.places.get(&id)?].1)
    }

    pub(super) fn id_at(&self, place: usize) -> ClosureId {
        self.list[place].0
    }
}
