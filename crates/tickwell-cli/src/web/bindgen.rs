//! Finds or installs `wasm-bindgen`, which must have the very version of the library in the game.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::PackageId;
use tickwell::Failure;

use crate::programs::output_of;

pub struct Bindgen(PathBuf);

impl Bindgen {
    /// The one on the PATH if that fits the `library`. Otherwise one is built in the `target_folder`, once.
    pub fn matching(library: &PackageId, target_folder: &Path) -> Result<Self, Failure> {
        // Cargo's ids end in the version, after one of these two signs.
        let version = library.repr.rsplit(['@', '#']).next().unwrap_or_default();
        let root = target_folder.join(format!("wasm-bindgen-{version}"));
        let own = root.join("bin").join(format!("wasm-bindgen{EXE_SUFFIX}"));
        let mut known = ["wasm-bindgen".into(), own.clone()].map(Self).into_iter();
        if let Some(found) = known.find(|it| it.has_version(version)) {
            return Ok(found);
        }
        eprintln!(
            "The game needs wasm-bindgen {version}. It is built once, in {}.",
            root.display()
        );
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["install", "wasm-bindgen-cli", "--locked", "--debug", "--bin=wasm-bindgen"]);
        match output_of(cargo.args(["--version", version, "--root"]).arg(root))?.status.success() {
            true => Ok(Self(own)),
            false => {
                Err(format!("cannot install wasm-bindgen {version}: put that version on the PATH")
                    .into())
            }
        }
    }

    fn has_version(&self, version: &str) -> bool {
        let said = Command::new(&self.0).arg("--version").output();
        said.is_ok_and(|it| {
            String::from_utf8_lossy(&it.stdout).split_whitespace().nth(1) == Some(version)
        })
    }

    /// Writes `game.js` and `game_bg.wasm`.
    pub fn prepare(&self, module: &Path, folder: &Path) -> Result<(), Failure> {
        let mut command = Command::new(&self.0);
        command.args(["--target=web", "--no-typescript", "--out-name=game", "--out-dir"]);
        match output_of(command.arg(folder).arg(module))?.status.success() {
            true => Ok(()),
            false => {
                Err(format!("wasm-bindgen could not fill {folder:?}, as it says above").into())
            }
        }
    }
}
