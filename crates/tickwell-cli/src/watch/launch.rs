//! Learns from `cargo run` which program it would start, and with what environment.
//!
//! Cargo sets the path for dynamic libraries, the package's variables and the project's `[env]`
//! table. But it cannot start the game for us: the last good build must start again while the source
//! does not compile, and on Windows a copy must run. So Cargo is given a hidden subcommand of this
//! program as its runner, and that prints what it was started with.

use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs, io};

use depinfo::RustcDepInfo;
use serde::{Deserialize, Serialize};
use tickwell::Failure;

pub const SUBCOMMAND: &str = "describe-launch";

/// A program as one build has left it, and how to start it.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Launch {
    program: PathBuf,
    modified: SystemTime,
    environment: Vec<(OsString, OsString)>,
}

/// Prints a [`Launch`] as one line of JSON.
pub fn describe(program: PathBuf) -> Result<(), Failure> {
    let launch = Launch {
        modified: fs::metadata(&program)?.modified()?,
        program: path::absolute(program)?,
        environment: env::vars_os().collect(),
    };
    println!("{}", serde_json::to_string(&launch)?);
    Ok(())
}

impl Launch {
    pub fn command(&self) -> io::Result<Command> {
        let mut program = self.program.clone();
        // Windows lets no build replace a program that is running.
        if cfg!(windows) {
            program.set_extension("watched.exe");
            fs::copy(&self.program, &program)?;
        }
        let mut command = Command::new(program);
        command.envs(self.environment.iter().cloned());
        Ok(command)
    }

    /// Every local file that went into the program, as Cargo lists them beside it for `make`.
    pub fn source_files(&self) -> Vec<PathBuf> {
        RustcDepInfo::from_file(&self.program.with_extension("d")).unwrap_or_default().files
    }
}
