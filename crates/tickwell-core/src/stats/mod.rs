//! What the loop measures about itself, in bounded memory.
//!
//! A [`Report`] covers the whole run, and a [`FrameReport`] covers one frame.

mod accounts;
mod batch;
mod estimate;
mod histogram;
mod meter;
mod report;
pub(crate) mod tracer;

pub use accounts::Account;
pub(crate) use accounts::{AccountId, Accounts};
pub(crate) use batch::Batch;
pub(crate) use estimate::Estimate;
pub use histogram::Histogram;
pub(crate) use meter::Meter;
pub use report::{FrameReport, NetworkReport, Report};
pub(crate) use tracer::Tracer;
