//! Unpacks the archives outside the checkout, and builds programs against them.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use tempfile::TempDir;

pub const WARNINGS: [&str; 6] =
    ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic", "-Werror"];

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn given(name: &str) -> PathBuf {
    env::var_os(name).expect("to be run by `cargo xtask c`").into()
}

/// Runs a command that must succeed, and gives what it has printed.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, all_of(&output));
    String::from_utf8_lossy(&output.stdout).into()
}

pub fn all_of(output: &Output) -> String {
    [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it)).concat()
}

/// A folder of a user's, with the library unpacked in it.
pub struct Home {
    folder: TempDir,
    pub is_mingw: bool,
}

impl Home {
    pub fn linux() -> Self {
        Self::unpack("TICKWELL_C_ARCHIVE", false)
    }

    pub fn mingw() -> Self {
        Self::unpack("TICKWELL_C_MINGW_ARCHIVE", true)
    }

    fn unpack(archive: &str, is_mingw: bool) -> Self {
        let home = Self { folder: TempDir::new().unwrap(), is_mingw };
        fs::create_dir(home.path("tickwell")).unwrap();
        succeed(
            home.command("tar")
                .args(["--strip-components=1", "-Ctickwell", "-xzf"])
                .arg(given(archive)),
        );
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        self.enter(&mut command);
        command
    }

    /// Keeps a command's files in this folder.
    pub fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .current_dir(&self.folder)
            .env("TMPDIR", self.folder.path())
            .env("XDG_DATA_HOME", self.folder.path())
    }

    /// Builds a program with pkg-config's flags for `packages`, and gives its path.
    pub fn build(&self, name: &str, file: &Path, packages: &str, flags: &str) -> String {
        let sdl = given(if self.is_mingw { "TICKWELL_C_MINGW_SDL" } else { "TICKWELL_C_SDL" });
        let folders = [self.path("tickwell"), sdl].map(|it| it.join("lib/pkgconfig"));
        let mut pkg_config = self.command("pkg-config");
        pkg_config.env("PKG_CONFIG_PATH", env::join_paths(folders).unwrap());
        pkg_config.args(["--cflags", "--libs"]).args(self.is_mingw.then_some("--static"));
        let found = succeed(pkg_config.args(packages.split(' ')));

        let (compiler, standard) = match (self.is_mingw, file.extension().unwrap() == "cpp") {
            (true, true) => ("x86_64-w64-mingw32-g++", "-std=c++17"),
            (true, false) => ("x86_64-w64-mingw32-gcc", "-std=c99"),
            (false, true) => ("c++", "-std=c++17"),
            (false, false) => ("cc", "-std=c99"),
        };
        let program = self.path(name).display().to_string();
        let mut build = self.command(compiler);
        build
            .args([standard, "-g", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", &program])
            .arg(file);
        succeed(build.args(flags.split_whitespace()).args(found.split_whitespace()));
        program
    }

    pub fn build_with_raylib(&self, name: &str, file: &Path, flags: &str) -> String {
        let raylib = given("TICKWELL_C_RAYLIB").display().to_string();
        let flags = format!("{flags} -I{raylib}/include {raylib}/lib/libraylib.a -lX11");
        self.build(name, file, "tickwell-static", &flags)
    }
}
