//! Where a recording goes as it is made.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use super::Tape;

/// Takes a run as it is played. The hosts have one for files, and [`Journal`] is one in memory.
///
/// It is called inside each frame, so it must not wait. It is dropped when the run has ended, also
/// by a panic.
pub trait Recorder {
    /// Takes the next record, which belongs on a [`Tape`].
    fn append(&mut self, record: &[u8]);

    /// Takes a record that matters only if the process aborts before the next call of
    /// [`append`](Self::append), which makes it needless. Put those that are held on the tape in a
    /// panic hook, and the replay then meets a panic in spare-time work too.
    fn hold_for_crash(&mut self, _record: &[u8]) {}
}

/// A recording in memory. Its clones share it: give one to the loop, and keep the other.
#[derive(Clone, Debug, Default)]
pub struct Journal(Rc<RefCell<(Tape, Vec<u8>)>>);

impl Journal {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// The recording so far, as a file would hold it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (tape, bytes) = &mut *self.0.borrow_mut();
        tape.take(bytes);
        bytes.clone()
    }
}

impl Recorder for Journal {
    fn append(&mut self, record: &[u8]) {
        // A tape that has refused a record is cut short there, which its replay reports.
        let _ = self.0.borrow_mut().0.append(record);
    }
}
