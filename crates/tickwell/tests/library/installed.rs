//! The programs that `cargo xtask package` has installed outside the checkout.

use desktop::{Desktop, Program, wait_for};

fn installed(name: &str) -> String {
    let folder = std::env::var("TICKWELL_INSTALLED").expect("cargo xtask package to run this");
    format!("{folder}/{name}")
}

#[test]
#[ignore = "run by cargo xtask package"]
fn the_square_of_the_readme_moves_with_the_arrow_key() {
    let desktop = Desktop::start();
    let (_square, window) = desktop.open(&installed("square"), &[], "Square");
    let left_edge = || {
        let picture = desktop.screenshot(window);
        (0..picture.width).find(|&x| picture.at(x, 110) == 0xFF_FFFF)
    };
    assert_eq!(wait_for("the square", left_edge), 0);
    desktop.xdotool("key --repeat 10 --delay 40 Right");
    wait_for("the square to move", || left_edge().filter(|x| *x > 0));
}

#[test]
#[ignore = "run by cargo xtask package"]
fn the_command_reads_what_the_game_has_recorded() {
    let desktop = Desktop::start();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = desktop.command(&installed("moby-dick"));
    game.args(["--seconds=1", "--unfocused=run", "--record"]).arg(file.path());
    assert!(Program::start_with_report(&mut game).report()["frames"].as_u64() > Some(0));

    let mut command = desktop.command(&installed("tickwell"));
    let mut info = Program::start(command.args(["replay", "info"]).arg(file.path()));
    assert!(info.wait().success());
    assert!(info.output().to_lowercase().contains("moby"), "{}", info.output());
}
