//! Saved games in real files.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::tempdir;
use tickwell::host::{Next, Runner, Setup};
use tickwell::prelude::*;
use tickwell::{Command, Search};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Farm {
    rain: f32,
    harvests: u32,
    diary: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Chore {
    Save,
    Load,
    Idle,
}

/// Does its chore in its fifth tick, and ends twenty ticks later.
#[derive(Clone)]
struct Farmer<const VERSION: u32 = 2> {
    farm: Farm,
    chore: Chore,
    ticks: u32,
    errors: Vec<String>,
}

impl<const VERSION: u32> Game for Farmer<VERSION> {
    const STATE: State<Self> =
        State::part(&|it: &mut Self| &mut it.farm).version(VERSION).history(Duration::ZERO);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.schedule(Schedule::every_millis(7), |it, _, _| it.farm.harvests += 1);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.farm.rain += tick.random().between(0.0, 1.0);
        self.ticks += 1;
        let request = match (self.ticks, self.chore) {
            (5, Chore::Save) => tick.save("farm"),
            (5, Chore::Load) => tick.load_save("farm"),
            (25, _) => return tick.exit(),
            _ => return,
        };
        request.then(|it, _, outcome| it.errors.extend(outcome.err().map(|it| it.to_string())));
    }
}

fn farmer<const VERSION: u32>(chore: Chore, diary_bytes: usize) -> Farmer<VERSION> {
    let mut random = tickwell::Random::new(1);
    let diary = (0..diary_bytes / 8).map(|_| random.next_u64()).collect();
    Farmer { farm: Farm { diary, ..Farm::default() }, chore, ticks: 0, errors: vec![] }
}

fn in_folder<H: Host>(host: H, folder: &Path, seed: u64) -> H {
    host.leave_signals()
        .save_folder(folder)
        .settings(Settings::new().tick_rate(Rate::hz(500)).seed(seed))
}

fn run(folder: &Path, chore: Chore, diary_bytes: usize) -> Farmer {
    in_folder(Headless::new(), folder, 1).run(farmer(chore, diary_bytes)).unwrap().0
}

#[test]
fn another_run_goes_on_as_the_saved_one_did_and_replays_without_the_file() {
    for diary in [0, 50_000_000] {
        let temporary = tempdir().unwrap();
        let (folder, recording) =
            (temporary.path().join("not/yet/made"), temporary.path().join("replay"));
        let saved = run(&folder, Chore::Save, diary);
        let host = || in_folder(Headless::new(), &folder, 2);
        let (loaded, _) = host().record(&recording).run(farmer::<2>(Chore::Load, 0)).unwrap();
        assert!(loaded.farm == saved.farm && loaded.errors.is_empty());

        fs::remove_file(folder.join("farm.save")).unwrap();
        let (replayed, _) = host().replay(&recording).run(farmer::<2>(Chore::Load, 0)).unwrap();
        assert!(replayed.farm == loaded.farm);
    }
}

#[test]
fn neither_a_replay_nor_a_take_over_nor_a_search_writes_the_players_save() {
    let folder = tempdir().unwrap();
    let (save, recording) = (folder.path().join("farm.save"), folder.path().join("replay"));
    let host = || in_folder(Headless::new(), folder.path(), 1);
    host().record(&recording).run(farmer::<2>(Chore::Save, 0)).unwrap();
    fs::write(&save, "9,999 gold").unwrap();

    host().replay(&recording).run(farmer::<2>(Chore::Save, 0)).unwrap();
    Search::new(|| farmer::<2>(Chore::Save, 0)).run(Duration::from_millis(20)).unwrap();
    let setup = in_folder(Setup::default(), folder.path(), 1).replay(&recording);
    let mut runner = Runner::start(farmer::<2>(Chore::Save, 0), setup, || {}).unwrap();
    runner.game.command(Command::TakeOver);
    while runner.poll() != Next::Exit {
        runner.game.frame(|_, _| {});
    }
    assert_eq!(runner.game.playback(), None);
    let (game, _) = runner.finish().unwrap();
    assert_eq!((game.ticks, game.errors.len()), (25, 0));
    assert_eq!(fs::read(&save).unwrap(), b"9,999 gold");
}

#[test]
fn a_file_that_cannot_be_loaded_gets_its_cause_and_changes_nothing() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("farm.save");
    let untouched = run(folder.path(), Chore::Idle, 0).farm;
    let refuses = |cause: &str| {
        let game = run(folder.path(), Chore::Load, 0);
        assert!(game.errors[0].contains(cause), "{:?}", game.errors);
        assert_eq!(game.farm, untouched);
    };
    refuses("nothing has been saved");
    in_folder(Headless::new(), folder.path(), 9).run(farmer::<3>(Chore::Save, 0)).unwrap();
    refuses("a later version");
    let good = fs::read(&path).unwrap();
    for (bytes, cause) in [
        (good[..good.len() - 1].to_vec(), "cut short"),
        (b"{}".to_vec(), "not a saved game"),
        (vec![0; (64 << 20) + 1], "64 MiB"),
    ] {
        fs::write(&path, bytes).unwrap();
        refuses(cause);
    }
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    refuses("farm.save");
}

#[test]
fn a_state_that_cannot_be_saved_leaves_the_last_save_as_it_was() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("farm.save");
    run(folder.path(), Chore::Save, 0);
    let good = fs::read(&path).unwrap();
    assert!(run(folder.path(), Chore::Save, 64 << 20).errors[0].contains("64 MiB"));
    assert!(run(&path, Chore::Save, 0).errors[0].contains("farm.save"));
    assert!(fs::read(&path).unwrap() == good);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn one_call_checks_a_folder_of_earlier_saves_and_names_each_that_fails() {
    let folder = tempdir().unwrap();
    let check = || tickwell::check_saves(|| farmer::<3>(Chore::Idle, 0), folder.path());
    fs::write(folder.path().join(".gitattributes"), "* binary").unwrap();
    assert!(check().unwrap_err().to_string().contains("no saves"));
    run(folder.path(), Chore::Save, 0);
    check().unwrap();
    fs::write(folder.path().join("notes.txt"), "to do").unwrap();
    let failure = check().unwrap_err().to_string();
    assert!(failure.contains("notes.txt") && !failure.contains("farm.save"), "{failure}");
}
