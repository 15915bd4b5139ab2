//! Packages the published crates, and uses them as a stranger would: from the packages, and from git.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{
    BEVY_PLUGIN, Outcome, PUBLISHED_LIBRARIES, PUBLISHED_PROGRAMS, host_cargo, require, root, run,
    target_folder,
};
use crate::{X11_TOOLS, suite};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// So many of the published libraries come before `tickwell`, which depends on them.
const BENEATH_TICKWELL: usize = 2;

#[derive(Clone, Copy, Debug)]
enum Source {
    /// The unpacked packages, which stand in for the registry.
    Packages,
    /// The last commit of this checkout.
    Git,
}

pub fn check() -> Outcome {
    require(X11_TOOLS)?;
    let outside = tempfile::tempdir().map_err(|error| format!("no temporary folder: {error}"))?;
    let outside = outside.path();
    let published = || PUBLISHED_LIBRARIES.into_iter().chain(PUBLISHED_PROGRAMS);
    let mut package = cargo("package", root());
    run(package.args(["--locked", "--allow-dirty"]).args(published().map(|it| format!("-p{it}"))))?;
    // It depends on a `tickwell` that no registry has yet, so it is checked below, from its package.
    let mut package = cargo("package", &root().join("integrations"));
    run(package.args(["--allow-dirty", "--no-verify", "--exclude-lockfile", "-p", BEVY_PLUGIN]))?;
    for name in published().chain([BEVY_PLUGIN]) {
        let archive = target_folder().join(format!("outside/package/{name}-{VERSION}.crate"));
        run(Command::new("tar").arg("-xzf").arg(archive).current_dir(outside))?;
    }
    run(cargo("check", &unpacked(outside, BEVY_PLUGIN)).args(patches(outside)))?;
    [Source::Packages, Source::Git].into_iter().try_for_each(|source| use_from(source, outside))
}

/// Installs the programs, builds the README's example in a new project, and runs all three.
fn use_from(source: Source, outside: &Path) -> Outcome {
    let (home, git) = (outside.join(format!("{source:?}")), format!("file://{}", root().display()));
    let patches = patches(outside);
    for program in PUBLISHED_PROGRAMS {
        let mut install = cargo("install", outside);
        match source {
            Source::Packages => {
                install.args(&patches).arg("--path").arg(unpacked(outside, program))
            }
            Source::Git => install.args(["--locked", "--git", &git, program]),
        };
        run(install.args(["--debug", "--root"]).arg(&home))?;
    }

    let project = home.join("square");
    run(cargo("new", &home).args(["--vcs=none", "square"]))?;
    let mut add = cargo("add", &project);
    run(match source {
        Source::Packages => {
            add.args(&patches[..BENEATH_TICKWELL]).arg("--path").arg(unpacked(outside, "tickwell"))
        }
        Source::Git => add.args(["--git", &git, "tickwell"]),
    })?;
    fs::write(project.join("src/main.rs"), readme_example()?).map_err(|it| it.to_string())?;
    let mut install = cargo("install", &project);
    if let Source::Packages = source {
        install.args(&patches[..BENEATH_TICKWELL]);
    }
    run(install.args(["--debug", "--path=.", "--root"]).arg(&home))?;

    let mut test = suite::command(suite::WORKSPACE, "installed", None)?;
    run(test.env("TICKWELL_INSTALLED", home.join("bin")))
}

fn unpacked(outside: &Path, name: &str) -> PathBuf {
    outside.join(format!("{name}-{VERSION}"))
}

/// Options that put the unpacked libraries in place of the registry's.
fn patches(outside: &Path) -> [String; PUBLISHED_LIBRARIES.len()] {
    PUBLISHED_LIBRARIES
        .map(|name| format!("--config=patch.crates-io.{name}.path={:?}", unpacked(outside, name)))
}

fn readme_example() -> Outcome<String> {
    let readme = fs::read_to_string(root().join("README.md")).map_err(|it| it.to_string())?;
    let code = readme.split("```").find_map(|block| block.strip_prefix("rust")?.split_once('\n'));
    Ok(code.ok_or("the README has no example")?.1.to_owned())
}

/// `cargo VERB` in a folder. All share one target folder, so that each dependency is built once.
fn cargo(verb: &str, folder: &Path) -> Command {
    let mut cargo = host_cargo(verb);
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target_folder().join("outside"));
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
    cargo
}
