//! `tickwell watch` with the real Cargo, on a project that builds at once: it only starts `tickwell input`.

use std::fs::{self, File};
use std::process::{Child, Command};

use desktop::wait_for;

use crate::folder::Folder;

const TICKWELL: &str = env!("CARGO_BIN_EXE_tickwell");
const MANIFEST: &str = r#"
package = { name = "game", edition = "2024" }
bin = [{ name = "game", path = "main.rs" }]
workspace = {}
"#;

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        Command::new("kill").arg(self.0.id().to_string()).output().unwrap();
        self.0.wait().unwrap();
    }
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
    let log = || fs::read_to_string(folder.path("log")).unwrap();
    let nth_line = |start: &str, nth| {
        wait_for(start, || {
            // A line can be written in several pieces, so it counts only once it has ended.
            let log = log();
            let lines = log.split_inclusive('\n').filter_map(|it| it.strip_suffix('\n'));
            Some(lines.filter_map(|it| it.split_once(start)).nth(nth)?.1.to_owned())
        })
    };
    let tick = |nth| nth_line("Back at tick ", nth).trim_end_matches('.').parse::<u64>().unwrap();
    let build_that_says =
        |name: &str| format!(r#"eprintln!("{name} is {{}}", std::process::id())"#);

    save(&build_that_says("first"));
    let output = File::create(folder.path("log")).unwrap();
    let mut watch = Command::new(TICKWELL);
    watch.args(["watch", "--", "input", "--headless", "--tick-rate", "1000"]);
    watch.current_dir(folder.path("")).env("CARGO_TARGET_DIR", folder.path("target"));
    let mut watching =
        Watching(watch.stderr(output.try_clone().unwrap()).stdout(output).spawn().unwrap());
    let first = nth_line("first is ", 0);
    let signal = |signal, id: &str| {
        Command::new("kill").args([signal, id]).output().unwrap().status.success()
    };

    save("no Rust at all");
    nth_line("the old game runs on", 0);
    assert!(signal("-0", &first), "{}", log());

    save(&build_that_says("second"));
    assert!(tick(0) > 0 && !signal("-0", &first));

    save(r#"if true { std::process::exit(3) }"#);
    nth_line("the game failed", 0);
    save(&build_that_says("third"));
    assert!(tick(1) > tick(0), "{}", log());

    // A game that ends cleanly ends the watching.
    assert!(signal("-TERM", &nth_line("third is ", 0)));
    assert!(wait_for("the end", || watching.0.try_wait().unwrap()).success(), "{}", log());
    std::mem::forget(watching);
}

#[test]
fn outside_a_project_it_says_so() {
    let (status, _, error) = Folder::with("Cargo.toml", "no manifest").run("watch");
    assert!(status == Some(1) && error.contains("in the game's folder"), "{error}");
}
