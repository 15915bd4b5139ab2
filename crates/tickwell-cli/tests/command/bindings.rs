//! The commands that read a bindings file, as scripts call them.

use std::process::Command;

/// The exit status, standard output and standard error. `text`, if any, is in `keys.toml`.
fn run(arguments: &str, text: Option<&str>) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    if let Some(text) = text {
        std::fs::write(folder.path().join("keys.toml"), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickwell"));
    let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code(), out, error)
}

#[test]
fn a_conflict_is_a_warning_beside_the_normal_form() {
    let (status, out, error) = run("bindings keys.toml", Some("[actions]\nup='w'\njump='W'"));
    assert_eq!((status, &*out), (Some(0), "[actions]\nup = [\"KeyW\"]\njump = [\"KeyW\"]\n"));
    assert!(error.contains("KeyW triggers both \"up\" and \"jump\""), "{error}");
}

#[test]
fn a_wrong_or_missing_file_fails_with_the_cause_and_prints_nothing() {
    for arguments in ["bindings keys.toml", "input --headless --seconds 1 --bindings keys.toml"] {
        for (text, cause) in [(Some("[actions]\nup='Spce'"), "line 2"), (None, "no such file")] {
            let (status, out, error) = run(arguments, text);
            assert_eq!((status, &*out), (Some(1), ""));
            assert!(error.contains("keys.toml") && error.contains(cause), "{error}");
        }
    }
}

#[test]
fn the_totals_list_actions_that_were_never_pressed() {
    let arguments = "input --headless --seconds 0.05 --bindings keys.toml";
    let (_, out, _) = run(arguments, Some("[actions]\njump='Space'\nfly=[]"));
    assert!(out.ends_with("\"actions\":{\"fly\":0,\"jump\":0},\"motion\":[0.0,0.0]}\n"), "{out}");
}

#[test]
fn no_option_overwrites_the_bindings() {
    let text = "[actions]\njump = 'Space'";
    let folder = crate::folder::Folder::with("k.toml", text);
    for option in ["--record", "--trace", "--report"] {
        let arguments =
            format!("input --headless --seconds 0.05 --bindings k.toml {option} ./k.toml");
        let (status, _, error) = folder.run(&arguments);
        assert!(
            status == Some(1) && error.contains("k.toml") && error.contains("reads"),
            "{error}"
        );
        assert_eq!(std::fs::read_to_string(folder.path("k.toml")).unwrap(), text);
    }
}
