//! The closures of timers and frame tasks, and how copies of a game share those that have no state.
//!
//! A closure cannot be cloned or saved. But one that captures nothing is only code, so the context
//! keeps one of each, and a snapshot needs no more than its name.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::{Cell, RefCell};

use super::{Due, FrameContext, Tick};
use crate::stats::{AccountId, Meter};
use crate::time::RealInstant;

/// A task's closure. A run holds it alive, so a task can cancel itself.
pub(super) struct Callback<F: ?Sized> {
    pub name: &'static str,
    /// Its place among the stateless closures, if it is one.
    pub shared: Option<usize>,
    account: Cell<Option<AccountId>>,
    pub work: RefCell<F>,
}

impl<F: ?Sized> Callback<F> {
    #[inline]
    pub fn account(&self, meter: &mut Meter) -> AccountId {
        let account = self.account.get().unwrap_or_else(|| meter.report.accounts.open(self.name));
        self.account.set(Some(account));
        account
    }
}

pub(super) type OnGameTime<G> = Rc<Callback<dyn FnMut(&mut G, &mut Tick<G>, Due)>>;
pub(super) type OnRealTime<G> =
    Rc<Callback<dyn FnMut(&mut G, &mut FrameContext<G>, Due<RealInstant>)>>;
pub(super) type InFrames<G> = Rc<Callback<dyn FnMut(&mut G, &mut FrameContext<G>)>>;

pub(super) enum Closure<G> {
    OnGameTime(OnGameTime<G>),
    OnRealTime(OnRealTime<G>),
    InFrames(InFrames<G>),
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
                Closure::$kind(self)
            }

            fn from_any(closure: &Closure<G>) -> Option<Self> {
                if let Closure::$kind(it) = closure { Some(Rc::clone(it)) } else { None }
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

/// Every stateless closure that the game has started, in order.
pub(crate) struct Closures<G> {
    list: Vec<(ClosureId, Closure<G>)>,
    places: BTreeMap<ClosureId, usize>,
    /// How many of them the start hook started. Every run of the game knows those, so a save may
    /// name them. `None` while that hook runs.
    from_start: Option<usize>,
}

impl<G> Default for Closures<G> {
    fn default() -> Self {
        Self { list: Vec::new(), places: BTreeMap::new(), from_start: None }
    }
}

impl<G> Clone for Closures<G> {
    fn clone(&self) -> Self {
        let share = |closure: &Closure<G>| match closure {
            Closure::OnGameTime(it) => Closure::OnGameTime(Rc::clone(it)),
            Closure::OnRealTime(it) => Closure::OnRealTime(Rc::clone(it)),
            Closure::InFrames(it) => Closure::InFrames(Rc::clone(it)),
        };
        let list = self.list.iter().map(|(id, closure)| (*id, share(closure))).collect();
        Self { list, places: self.places.clone(), from_start: self.from_start }
    }
}

impl<G> Closures<G> {
    /// For a world that moves to another loop, whose accounts have other numbers.
    #[cfg(feature = "std")]
    pub fn forget_accounts(&self) {
        self.list.iter().for_each(|(_, closure)| match closure {
            Closure::OnGameTime(it) => it.account.set(None),
            Closure::OnRealTime(it) => it.account.set(None),
            Closure::InFrames(it) => it.account.set(None),
        });
    }

    /// The callback for a new task. `unsize` makes a `dyn` closure of it.
    #[inline]
    pub(super) fn callback<F: 'static, C: TaskClosure<G>>(
        &mut self,
        name: &'static str,
        work: F,
        unsize: impl FnOnce(Rc<Callback<F>>) -> C,
    ) -> C {
        let id = (size_of::<F>() == 0).then(|| ClosureId { type_id: TypeId::of::<F>(), name });
        if let Some(known) = id.and_then(|id| self.get(id)) {
            return known;
        }
        let shared = id.map(|_| self.list.len());
        let work = RefCell::new(work);
        let callback = unsize(Rc::new(Callback { name, shared, account: Cell::new(None), work }));
        if let Some(id) = id {
            self.places.insert(id, self.list.len());
            self.list.push((id, callback.clone().into_any()));
        }
        callback
    }

    #[inline]
    pub(super) fn get<C: TaskClosure<G>>(&self, id: ClosureId) -> Option<C> {
        C::from_any(&self.list[*self.places.get(&id)?].1)
    }

    pub(super) fn id_at(&self, place: usize) -> ClosureId {
        self.list[place].0
    }

    pub fn end_start_hook(&mut self) {
        self.from_start = Some(self.list.len());
    }

    /// The start hook's closures of one name, in order. A save tells them apart by their places here.
    pub fn started_with_name(&self, name: &str) -> impl Iterator<Item = ClosureId> {
        let from_start = self.list.iter().take(self.from_start.unwrap_or(usize::MAX));
        from_start.map(|(id, _)| *id).filter(move |id| id.name == name)
    }
}
