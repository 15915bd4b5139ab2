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

/// Two jobs dig in turn, and the hundredth slice of the second strikes a mine.
#[derive(Default)]
struct Diggers(Vec<u8>);

impl Game for Diggers {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        for digger in 0..2 {
            let dig = move |game: &mut Self| {
                game.0.push(digger);
                let is_struck = game.0.iter().filter(|it| **it == 1).count() == 100;
                assert!(!is_struck, "a mine after {:?}", game.0);
                Progress::More(0.0)
            };
            cx.spare_time("dig", dig, |_, _, ()| {});
        }
        Ok(())
    }
}

#[test]
fn a_panic_in_spare_time_is_met_again_after_the_same_slices_even_if_it_aborted() {
    if let Some(file) = std::env::var_os("DOOMED_RECORDING") {
        std::panic::set_hook(Box::new(|info| {
            let message = info.payload_as_str().unwrap();
            std::fs::write(std::env::var_os("LAST_WORDS").unwrap(), message).unwrap();
            std::process::exit(134);
        }));
        Headless::new().record(file).run(Diggers::default()).unwrap();
    }
    let [aborted, unwound, last_words] = [(); 3].map(|()| tempfile::NamedTempFile::new().unwrap());
    let panic_of = |host: Headless| {
        let run = std::panic::AssertUnwindSafe(|| host.run(Diggers::default()).is_ok());
        *std::panic::catch_unwind(run).unwrap_err().downcast::<String>().unwrap()
    };
    let live = panic_of(Headless::new().record(unwound.path()));
    assert_eq!(panic_of(Headless::new().replay(unwound.path())), live);

    let mut doomed = Command::new(std::env::current_exe().unwrap());
    doomed.args(crate::only_this_test()).env("DOOMED_RECORDING", aborted.path());
    assert_eq!(
        doomed.env("LAST_WORDS", last_words.path()).output().unwrap().status.code(),
        Some(134)
    );
    let live = std::fs::read_to_string(last_words.path()).unwrap();
    assert_eq!(panic_of(Headless::new().replay(aborted.path())), live);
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
