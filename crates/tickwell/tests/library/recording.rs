//! A recording in a file holds the input that brought a game down, however the process ended.

use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use tickwell::host::open_replay;
use tickwell::prelude::*;
use tickwell::{Ending, Message};

#[derive(serde::Serialize, serde::Deserialize)]
struct Torpedo;

impl Message for Torpedo {
    const NAME: &'static str = "torpedo";
}

/// Calls this in the tick in which a torpedo comes.
struct Ship(Box<dyn FnMut()>);

impl Game for Ship {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        if let Some(Torpedo) = tick.receive() {
            (self.0)();
        }
    }
}

fn sail(file: &Path, ship: Ship) {
    let host = Headless::new().record(file);
    host.sender().send(&Torpedo).unwrap();
    host.run(ship).unwrap();
}

fn torpedo_is_replayed(file: &Path) -> bool {
    let (hit, hits) = mpsc::channel();
    Headless::new().replay(file).run(Ship(Box::new(move || _ = hit.send(())))).unwrap();
    hits.try_recv().is_ok()
}

#[test]
fn a_panic_loses_nothing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let sunk = std::panic::catch_unwind(|| sail(file.path(), Ship(Box::new(|| panic!("sunk")))));
    assert!(sunk.is_err() && torpedo_is_replayed(file.path()));
    assert_eq!(open_replay(file.path()).unwrap().summarize().unwrap().ending, Ending::Abandoned);
}

/// The test starts itself again, to be the process that ends as under `panic = "abort"`.
#[test]
fn a_panic_that_aborts_loses_nothing() {
    if let Some(file) = std::env::var_os("DOOMED_RECORDING") {
        std::panic::set_hook(Box::new(|_| std::process::exit(134)));
        return sail(file.as_ref(), Ship(Box::new(|| panic!("sunk"))));
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut doomed = Command::new(std::env::current_exe().unwrap());
    doomed.args(crate::only_this_test()).env("DOOMED_RECORDING", file.path());
    assert_eq!(doomed.output().unwrap().status.code(), Some(134));
    assert!(torpedo_is_replayed(file.path()));
}

#[test]
fn the_frame_in_which_a_game_hangs_reaches_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (path, (free, freed)) = (file.path().to_owned(), mpsc::channel::<()>());
    let hung =
        std::thread::spawn(move || sail(&path, Ship(Box::new(move || freed.recv().unwrap()))));
    let is_there = || open_replay(file.path()).is_ok() && torpedo_is_replayed(file.path());
    assert!((0..600).any(|_| is_there() || {
        std::thread::sleep(Duration::from_millis(50));
        false
    }));
    drop(free);
    assert!(hung.join().is_err());
}
