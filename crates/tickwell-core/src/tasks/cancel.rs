//! Lets a game's cancel reach a worker's thread at once, before the loop has looked at its jobs.

pub(crate) use self::flag::CancelOnDrop;

#[cfg(target_has_atomic = "ptr")]
mod flag {
    use alloc::boxed::Box;
    use alloc::sync::Arc;
    use core::sync::atomic::{AtomicBool, Ordering};

    use crate::tasks::{Progress, Work};

    /// Ends a worker after its present slice, when this is dropped. Nothing is read back from it.
    #[derive(Default)]
    pub struct CancelOnDrop(Arc<AtomicBool>);

    impl CancelOnDrop {
        pub fn guard(&self, mut work: Work) -> Work {
            let is_cancelled = Arc::clone(&self.0);
            Box::new(move || match is_cancelled.load(Ordering::Relaxed) {
                true => Progress::Done(Box::new(())),
                false => work(),
            })
        }
    }

    impl Drop for CancelOnDrop {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
}

/// A processor without atomic operations has no threads to cancel.
#[cfg(not(target_has_atomic = "ptr"))]
mod flag {
    use crate::tasks::Work;

    #[derive(Default)]
    pub struct CancelOnDrop(());

    impl CancelOnDrop {
        pub fn guard(&self, work: Work) -> Work {
            work
        }
    }
}
