//! `tickwell watch` with the real Cargo, on a project that builds at once: it only starts `tickwell input`.

use std::fs::{self, File};
use std::process::{Child, Command};
use std::thread;

use desktop::wait_for;

use crate::folder::Folder;

const TICKWELL: &str = env!("CARGO_BIN_EXE_tickwell");
const MANIFEST: &str = r#"
package = { name = "game", edition = "2024" }
bin = [{ name = "game", path = "main.rs" }]
workspace = {}
"#;

/// `tickwell watch` in a folder, with all its output in the file `log` there.
struct Watching<'a> {
    child: Child,
    folder: &'a Folder,
}

impl<'a> Watching<'a> {
    fn start(folder: &'a Folder, arguments: &str) -> Self {
        let output = File::create(folder.path("log")).unwrap();
        let mut watch = Command::new(TICKWELL);
        watch.arg("watch").args(arguments.split(' ')).current_dir(folder.path(""));
        // The Cargo that runs this test has set a library path, which a user's shell would not have.
        watch.env("CARGO_TARGET_DIR", folder.path("target")).env_remove("LD_LIBRARY_PATH");
        let child = watch.stderr(output.try_clone().unwrap()).stdout(output).spawn().unwrap();
        Self { child, folder }
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path("log")).unwrap()
    }

    /// Waits for the nth line that holds `start`, and returns the rest of that line.
    fn nth_line(&self, start: &str, nth: usize) -> String {
        wait_for(start, || {
            // A line can be written in several pieces, so it counts only once it has ended.
            let log = self.log();
            let lines = log.split_inclusive('\n').filter_map(|it| it.strip_suffix('\n'));
            Some(lines.filter_map(|it| it.split_once(start)).nth(nth)?.1.to_owned())
        })
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("{}", self.log());
        }
        if self.child.try_wait().unwrap().is_none() {
            signal("-TERM", &self.child.id().to_string());
            self.child.wait().unwrap();
        }
    }
}

fn signal(signal: &str, id: &str) -> bool {
    Command::new("kill").args([signal, id]).output().unwrap().status.success()
}

#[test]
fn each_build_goes_on_where_the_last_was_and_a_failed_one_leaves_it_running() {
    let folder = Folder::with("Cargo.toml", MANIFEST);
    let save = |first_line: &str| {
        let start =
            format!("std::process::Command::new({TICKWELL:?}).args(std::env::args().skip(1))");
        let start = format!("std::os::unix::process::CommandExt::exec({start})");
        let source = format!("fn main() {{ {first_line}; let _ = {start}; }}");
        fs::write(folder.path("draft"), source).unwrap();
        fs::rename(folder.path("draft"), folder.path("main.rs")).unwrap();
    };
    let build_that_says =
        |name: &str| format!(r#"eprintln!("{name} is {{}}", std::process::id())"#);

    save(&build_that_says("first"));
    let mut watching = Watching::start(&folder, "-- input --headless --tick-rate 1000");
    let tick =
        |nth| watching.nth_line("Back at tick ", nth).trim_end_matches('.').parse::<u64>().unwrap();
    let first = watching.nth_line("first is ", 0);

    save("no Rust at all");
    watching.nth_line("the old game runs on", 0);
    assert!(signal("-0", &first));

    save(&build_that_says("second"));
    assert!(tick(0) > 0 && !signal("-0", &first));

    save(r#"if true { std::process::exit(3) }"#);
    watching.nth_line("the game failed", 0);
    save(&build_that_says("third"));
    assert!(tick(1) > tick(0));

    // A game that ends cleanly ends the watching.
    assert!(signal("-TERM", &watching.nth_line("third is ", 0)));
    assert!(wait_for("the end", || watching.child.try_wait().unwrap()).success());
}

#[test]
fn a_game_gets_cargos_environment_and_is_rebuilt_when_a_file_that_it_includes_changes() {
    let library = r#"lib = { name = "engine", path = "engine.rs", crate-type = ["dylib"] }"#;
    let folder = Folder::with("Cargo.toml", format!("{MANIFEST}{library}"));
    let host = Command::new("rustc").args(["--print", "host-tuple"]).output().unwrap().stdout;
    let config = r#"
        env.ASSETS = "art"
        build.rustflags = ["-Cprefer-dynamic"]
        target.'cfg(unix)'.runner = "false"
        target.HOST.runner = "false"
    "#;
    let config = config.replace("HOST", str::from_utf8(&host).unwrap().trim());
    let main = r#"fn main() {
        let (level, assets) = (include_str!("the levels/1.txt"), std::env::var("ASSETS").unwrap());
        eprintln!("It has {} {assets} {level}", engine::name());
        std::process::exit(3)
    }"#;
    for (name, content) in [
        (".cargo/config.toml", config.as_str()),
        ("engine.rs", r#"#[inline(never)] pub fn name() -> &'static str { "engine" }"#),
        ("the levels/1.txt", "cave"),
        ("main.rs", main),
    ] {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        fs::write(folder.path(name), content).unwrap();
    }
    let watching = Watching::start(&folder, "--bin game");
    assert_eq!(watching.nth_line("It has ", 0), "engine art cave");
    fs::write(folder.path("draft"), "sea").unwrap();
    fs::rename(folder.path("draft"), folder.path("the levels/1.txt")).unwrap();
    assert_eq!(watching.nth_line("It has ", 1), "engine art sea");
}

#[test]
fn other_users_cannot_read_the_recording() {
    let folder = Folder::with("Cargo.toml", MANIFEST);
    let main = r#"fn main() {
        let folder = std::fs::metadata(std::env::var("TICKWELL_WATCH").unwrap()).unwrap();
        eprintln!("Its mode is {:o}", std::os::unix::fs::MetadataExt::mode(&folder) & 0o777);
    }"#;
    fs::write(folder.path("main.rs"), main).unwrap();
    assert_eq!(Watching::start(&folder, "--bin game").nth_line("Its mode is ", 0), "700");
}

#[test]
fn a_program_that_the_project_lacks_ends_it_with_cargos_reason() {
    let folder = Folder::with("Cargo.toml", MANIFEST);
    fs::write(folder.path("main.rs"), "fn main() {}").unwrap();
    let (status, _, error) = folder.run("watch --bin editor");
    assert!(status == Some(1) && error.contains("no bin target named `editor`"), "{error}");
    assert_eq!(folder.run("watch --relaese").0, Some(2));
}

#[test]
fn outside_a_project_it_says_so() {
    let (status, _, error) = Folder::with("Cargo.toml", "no manifest").run("watch");
    assert!(status == Some(1) && error.contains("in the game's folder"), "{error}");
}
