//! Compares the public API of the published crates with the listings that are kept in `api/`.

use std::collections::BTreeSet;
use std::process::{Command, ExitCode};
use std::{env, fs};

use crate::shell::{
    BEVY_PLUGIN, Outcome, PUBLISHED_LIBRARIES, SHARE_DEPENDENCIES, host_cargo, integrations_cargo,
    output, root, run, target_folder, tool,
};

/// Names the real rustdoc while this program stands in for it.
const REAL_RUSTDOC: &str = "TICKWELL_REAL_RUSTDOC";

/// With `update`, writes the listings. Otherwise any difference from them is a failure.
pub fn check(update: bool) -> Outcome {
    let mut libraries = host_cargo("doc");
    libraries.args(["--all-features", SHARE_DEPENDENCIES]);
    write_json(libraries.args(PUBLISHED_LIBRARIES.map(|it| format!("-p{it}"))))?;
    write_json(integrations_cargo("doc").args(["-p", BEVY_PLUGIN]))?;
    let mut differences = 0;
    let folders = PUBLISHED_LIBRARIES.map(|name| (name, "doc"));
    for (name, folder) in folders.into_iter().chain([(BEVY_PLUGIN, "integrations/doc")]) {
        let json = target_folder().join(format!("{folder}/{}.json", name.replace('-', "_")));
        let listing = output(tool("list-api").arg(json))?;
        let path = root().join(format!("api/{name}.txt"));
        let failed = |error| format!("{}: {error}", path.display());
        let kept = fs::read_to_string(&path).map_err(failed)?;
        if update {
            fs::write(&path, merge(&kept, &listing)).map_err(failed)?;
        } else {
            differences += compare(&kept, &listing);
        }
    }
    match differences {
        0 => Ok(()),
        _ => Err("the public API has changed. A line that is gone (-) breaks users' programs; \
                  if lines were only added (+), run `cargo xtask api --update`"
            .into()),
    }
}

/// Runs rustdoc with unstable options allowed, if Cargo has started this program in its place.
///
/// Only rustdoc may see `RUSTC_BOOTSTRAP`. Some build scripts watch that variable, so setting it
/// for Cargo would rebuild nearly every dependency.
pub fn stand_in_for_rustdoc() -> Option<ExitCode> {
    let mut rustdoc = Command::new(env::var_os(REAL_RUSTDOC)?);
    let done = run(rustdoc.args(env::args_os().skip(1)).env("RUSTC_BOOTSTRAP", "1"));
    let done = done.inspect_err(|error| eprintln!("xtask: {error}"));
    Some(done.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

/// Has `cargo doc` write each library's JSON. It is unstable, and the lister reads that of Rust 1.95.
fn write_json(cargo: &mut Command) -> Outcome {
    let this_program = env::current_exe().map_err(|error| error.to_string())?;
    cargo.args(["--no-deps", "--lib"]);
    cargo.env(REAL_RUSTDOC, env::var_os("RUSTDOC").unwrap_or("rustdoc".into()));
    cargo.env("RUSTDOC", this_program);
    run(cargo.env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json"))
}

fn compare(kept: &str, now: &str) -> usize {
    let [kept, now] = [kept, now].map(|text| text.lines().collect::<BTreeSet<_>>());
    kept.difference(&now).for_each(|line| println!("- {line}"));
    now.difference(&kept).for_each(|line| println!("+ {line}"));
    kept.symmetric_difference(&now).count()
}

/// Today's lines in the order of the kept listing, so that its diff shows only what has changed. A
/// new line goes after the one that it follows today.
fn merge(kept: &str, now: &str) -> String {
    let present: BTreeSet<&str> = now.lines().collect();
    let mut merged: Vec<&str> = kept.lines().filter(|line| present.contains(line)).collect();
    let mut next = 0;
    for line in now.lines() {
        match merged.iter().position(|it| *it == line) {
            Some(place) => next = place,
            None => merged.insert(next, line),
        }
        next += 1;
    }
    merged.join("\n") + "\n"
}
