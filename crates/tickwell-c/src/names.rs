//! Keeps the names of tasks and of parts of the state, which Tickwell wants as `&'static str`.

use std::sync::{Mutex, PoisonError};

/// Each name is kept once, for as long as the process runs.
pub fn keep(name: &str) -> &'static str {
    static KEPT: Mutex<Vec<&'static str>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.iter().copied().find(|it| *it == name).unwrap_or_else(|| {
        let name = Box::leak(name.into());
        kept.push(name);
        name
    })
}
