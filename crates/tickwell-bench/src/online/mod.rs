//! Online play on a bad link, and the cost of a rollback, beside GGRS used by hand.

mod bad_link;
mod bare;
mod processes;
mod rollback;
mod world;

use tickwell::Failure;

pub use self::processes::{Side, between_processes};
use crate::figures::Row;

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut rows = vec![bad_link::simulated_hour()?, bad_link::on_bare_ggrs()?];
    rows.extend(rollback::run()?);
    Ok(rows)
}
