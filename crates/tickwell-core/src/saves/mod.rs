//! The saves as one run sees them, and the rule that only the player's live game writes to the storage.

mod writer;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use core::cell::RefCell;

use self::writer::Writer;
use crate::failure::Failure;
use crate::state::{Draft, Storage};
use crate::tasks::Threads;

/// How a write has gone. The error is text, which a recording can hold.
pub(crate) type Written = Result<(), String>;

#[derive(Clone, Default)]
pub(crate) struct Saves {
    writer: Option<Rc<RefCell<Writer>>>,
    /// Whether this is the player's own live game.
    pub may_write: bool,
    /// What any other run has saved. It hides the stored saves of the same names.
    pub in_memory: BTreeMap<String, Rc<[u8]>>,
    /// What tells this build of the program from any other, if the host knows.
    pub build: Option<u64>,
    /// The names of the saves that this run is known to have written.
    pub written: BTreeSet<String>,
    /// The CRC of each save that has failed to load.
    pub refused: BTreeMap<String, u32>,
}

impl Saves {
    pub fn set_storage(&mut self, storage: Box<dyn Storage>) {
        self.writer.get_or_insert_default().borrow_mut().storage = Some(storage);
    }

    pub fn set_threads(&mut self, threads: Box<dyn Threads>) {
        self.writer.get_or_insert_default().borrow_mut().threads = Some(threads);
    }

    /// The same storage, for a run that begins again.
    pub fn for_new_run(&self) -> Self {
        let Self { writer, may_write, build, .. } = self;
        Self { writer: writer.clone(), may_write: *may_write, build: *build, ..Self::default() }
    }

    /// Reads a save, once those that are being written are done.
    pub fn read(&self, name: &str) -> Result<Option<Rc<[u8]>>, Failure> {
        match (self.in_memory.get(name), &self.writer) {
            (None, Some(writer)) => Ok(writer.borrow_mut().read(name)?.map(Rc::from)),
            (save, _) => Ok(save.cloned()),
        }
    }

    /// Writes a save and says how that went. If the caller `can_go_on` meanwhile and there is a thread
    /// for it, this returns `None`, and the outcome comes from [`take_outcome`](Self::take_outcome).
    pub fn write(&mut self, mut draft: Draft, can_go_on: bool) -> Option<Written> {
        let name = draft.name.clone();
        draft.refused = self.refused.get(&draft.name).copied();
        let outcome =
            match self.writer.as_ref().filter(|it| self.may_write && it.borrow().has_storage()) {
                Some(writer) => writer.borrow_mut().write(draft, can_go_on),
                None => {
                    let old = self.in_memory.get(&draft.name).cloned();
                    let written = draft.replace(old.as_deref(), |name, bytes| {
                        self.in_memory.insert(name.into(), bytes.into());
                        Ok(())
                    });
                    Some(written.map_err(|error| error.to_string()))
                }
            };
        self.written.extend((outcome == Some(Ok(()))).then_some(name));
        outcome
    }

    #[inline]
    pub fn has_outcome(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| writer.borrow().has_outcome())
    }

    /// The outcome of the oldest write that has not given its own, if that is done or this `waits`.
    pub fn take_outcome(&self, waits: bool) -> Option<Written> {
        self.writer.as_ref()?.borrow_mut().take_outcome(waits)
    }
}
