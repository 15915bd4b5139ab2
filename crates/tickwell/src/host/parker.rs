//! The long part of a wait, for a host that has no event loop to make it in.

use std::marker::PhantomData;
use std::time::Duration;

use crate::{Error, Result, os};

/// Blocks the thread that made it, until a timeout or until another thread wakes it.
///
/// On Windows, the timeouts of `std::thread::park_timeout` and of channels end only on steps of
/// 15.6 ms, which makes frames late. This one's are exact on every system. A wait may also end for
/// no reason, so ask the [`Runner`](super::Runner) again after each.
pub struct Parker {
    parker: os::Parker,
    _stays_on_its_thread: PhantomData<*const ()>,
}

impl Parker {
    /// Fails in a browser, where nothing may block.
    pub fn new() -> Result<Self> {
        Ok(Self {
            parker: os::Parker::new().map_err(Error::System)?,
            _stays_on_its_thread: PhantomData,
        })
    }

    /// A function that ends the present wait, or else the next one, from any thread.
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        self.parker.waker()
    }

    /// Waits until it is woken.
    pub fn park(&self) {
        self.parker.park();
    }

    /// Waits until it is woken, but no longer than `span`.
    pub fn park_timeout(&self, span: Duration) {
        self.parker.park_timeout(span);
    }
}
