//! What a new build says under `tickwell watch`, when it has replayed the input so far.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

/// Saves in the run's tick 5, loads in its tick 40, and then ends the run as the watcher would.
/// Each `Crop` is
/// one build's type for a field.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Farm<Crop> {
    crop: Crop,
}

/// How many ticks this process has run. A load does not take it back.
static TICKS: AtomicU32 = AtomicU32::new(0);

impl<Crop: Clone + Serialize + for<'a> Deserialize<'a> + 'static> Game for Farm<Crop> {
    const STATE: State<Self> = State::whole();

    fn name(&self) -> &str {
        "Farm"
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        match TICKS.fetch_add(1, Ordering::Relaxed) + 1 {
            5 => _ = tick.save("quick"),
            40 => _ = tick.load_save("quick"),
            50.. if !tick.is_replaying() => {
                fs::write(Path::new(&env::var_os("TICKWELL_WATCH").unwrap()).join("stop"), "")
                    .unwrap();
            }
            _ => {}
        }
    }
}

/// What each of these builds says, as they follow one another. The test starts itself again to be each.
fn said_by<const N: usize>(builds: [&str; N]) -> [String; N] {
    if let (Ok(build), Some(folder)) = (env::var("FARM_BUILD"), env::var_os("TICKWELL_WATCH")) {
        let host = Headless::new().save_folder(folder);
        match build.as_str() {
            "wheat" => host.run(Farm::<u32>::default()).map(drop).unwrap(),
            _ => host.run(Farm::<Vec<String>>::default()).map(drop).unwrap(),
        }
        std::process::exit(0);
    }
    let folder = tempfile::tempdir().unwrap();
    builds.map(|build| {
        let _ = fs::remove_file(folder.path().join("stop"));
        let mut game = Command::new(env::current_exe().unwrap());
        game.args(crate::only_this_test()).env("FARM_BUILD", build);
        let output = game.env("TICKWELL_WATCH", folder.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    })
}

#[test]
fn a_build_that_cannot_repeat_a_load_says_where_it_has_landed_and_why() {
    let [_, same, changed] = said_by(["wheat", "wheat", "names"]);
    assert!(same.starts_with("Back at tick ") && same.lines().count() == 1, "{same}");
    assert!(changed.contains("somewhere else") && !changed.contains("Back at"), "{changed}");
    let tick = changed.split("load or rewind at tick ").nth(1).and_then(|it| it.split(' ').next());
    assert!(tick.unwrap().parse::<u32>().unwrap() >= 40, "{changed}");
}
