//! Compares the public API of the published crates with the listings that are kept in `api/`.
//!
//! The listings make a change visible in a commit. They do not forbid one.

use std::collections::BTreeSet;
use std::process::{Command, ExitCode};
use std::{env, fs};

use crate::features;
use crate::shell::{
    BEVY_PLUGIN, Outcome, PUBLISHED_LIBRARIES, SHARE_DEPENDENCIES, host_cargo, integrations_cargo,
    output, root, run, target_folder, tool,
};

/// Names the real rustdoc while this program stands in for it.
const REAL_RUSTDOC: &str = "TICKWELL_REAL_RUSTDOC";

const CHANGELOG_REMINDER: &str = "If a name that the README or the manual documents has gone or \
    changed, CHANGELOG.md needs its step, with the code before and after.";

/// Prints the lines that came and went. With `update` it then writes the listings, and otherwise it
/// fails if they are out of date.
pub fn check(update: bool, without_bevy: bool) -> Outcome {
    let mut libraries = host_cargo("doc");
    libraries.arg(features::nearly_all(&PUBLISHED_LIBRARIES)?).arg(SHARE_DEPENDENCIES);
    write_json(libraries.args(PUBLISHED_LIBRARIES.map(|it| format!("-p{it}"))))?;
    let plugin = (!without_bevy).then_some((BEVY_PLUGIN, "integrations/doc"));
    if plugin.is_some() {
        write_json(integrations_cargo("doc").args(["-p", BEVY_PLUGIN]))?;
    }
    let (mut is_out_of_date, mut has_lost_lines) = (false, false);
    let folders = PUBLISHED_LIBRARIES.map(|name| (name, "doc"));
    for (name, folder) in folders.into_iter().chain(plugin) {
        let json = target_folder().join(format!("{folder}/{}.json", name.replace('-', "_")));
        let listing = output(tool("list-api").arg(json))?;
        let path = root().join(format!("api/{name}.txt"));
        let failed = |error| format!("{}: {error}", path.display());
        let kept = fs::read_to_string(&path).map_err(failed)?;
        let (went, came) = (lines_only_in(&kept, &listing), lines_only_in(&listing, &kept));
        if went.is_empty() && came.is_empty() {
            continue;
        }
        println!("api/{name}.txt: {} went (-) and {} came (+)", went.len(), came.len());
        went.iter().for_each(|line| println!("- {line}"));
        came.iter().for_each(|line| println!("+ {line}"));
        is_out_of_date = true;
        has_lost_lines |= !went.is_empty();
        if update {
            fs::write(&path, merge(&kept, &listing)).map_err(failed)?;
        }
    }
    if has_lost_lines {
        println!("{CHANGELOG_REMINDER}");
    }
    if is_out_of_date && !update {
        return Err("the listings in api/ are out of date: run `cargo xtask api --update`".into());
    }
    Ok(())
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
    run(cargo.env("RUSTDOCFLAGS", "-Dwarnings -Zunstable-options --output-format=json"))
}

fn lines_only_in<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let other: BTreeSet<&str> = other.lines().collect();
    text.lines().filter(|line| !other.contains(line)).collect()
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
