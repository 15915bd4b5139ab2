//! The real program in a real window, with ALSA set up to write to a file, or to have no device.

use std::fs;
use std::io::Read;
use std::path::Path;

use desktop::{Desktop, Program, wait_for};

/// Sets sail, and returns the game and what it needs to go on.
fn sail(folder: &Path, alsa: &str, arguments: &[&str]) -> (Program, Desktop) {
    let desktop = Desktop::start();
    let config = folder.join("asound.conf");
    fs::write(&config, alsa).unwrap();
    let mut command = desktop.command(env!("CARGO_BIN_EXE_moby-dick"));
    command.env("ALSA_CONFIG_PATH", config).env("XDG_CONFIG_HOME", folder).args(arguments);
    command.stderr(fs::File::create(folder.join("errors")).unwrap());
    let program = Program::start_with_report(&mut command);
    desktop.find("Moby Dick");
    desktop.xdotool("keydown Right");
    (program, desktop)
}

/// Sets sail on a device that begins with the shell's commands in `prelude`, and waits for a sound.
fn hear_a_voyage(folder: &Path, prelude: &str) {
    // This device never waits, so a file would grow without end. `tr` keeps what is not silence.
    let heard = folder.join("heard");
    let pipe = format!("|{prelude} tr -d '\\\\000' >{}", heard.display());
    let alsa = format!(r#"pcm.default {{ type file slave.pcm {{ type null }} file "{pipe}" }}"#);
    let _running = sail(folder, &alsa, &[]);
    wait_for("a sound", || {
        let mut bytes = Vec::new();
        fs::File::open(&heard).ok()?.take(50_000).read_to_end(&mut bytes).ok()?;
        bytes.sort_unstable();
        bytes.dedup();
        (bytes.len() > 200).then_some(())
    });
}

#[test]
#[ignore = "run by cargo xtask sound"]
fn setting_sail_reaches_the_sound_device() {
    hear_a_voyage(tempfile::tempdir().unwrap().path(), "");
}

#[test]
#[ignore = "run by cargo xtask sound"]
fn a_device_that_fails_is_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    // Only the first opening can make the folder, and its pipe then breaks.
    let prelude = format!("mkdir {}/unplugged 2>/dev/null && exit;", folder.path().display());
    hear_a_voyage(folder.path(), &prelude);
}

#[test]
#[ignore = "run by cargo xtask sound"]
fn with_no_device_it_says_so_and_plays_on_and_when_muted_it_does_not_look_for_one() {
    for (arguments, complains) in
        [(&["--seconds=2"][..], true), (&["--seconds=2", "--mute"], false)]
    {
        let folder = tempfile::tempdir().unwrap();
        let (mut program, _desktop) = sail(folder.path(), "", arguments);
        assert!(program.report()["ticks"].as_u64() > Some(0));
        let errors = fs::read_to_string(folder.path().join("errors")).unwrap();
        assert_eq!(errors.contains("no sound"), complains, "{errors}");
    }
}
