//! Each output replaces only a file of its own kind.

use std::fs;

use crate::folder::Folder;

const RUN: &str = "input --headless --seconds 0.05";
const OPTIONS: [(&str, &str); 3] =
    [("--record", "recording"), ("--trace", "trace"), ("--report", "report")];

#[test]
fn no_option_replaces_a_save_or_a_file_that_only_looks_like_its_own() {
    for text in ["tickwell-save 2 4 0\ngold", "{\"seconds\": 61.5}", "[\n]", "# tick rate\n"] {
        let folder = Folder::with("quick.save", text);
        let options = ["--record", "--trace", "--report", "--dump-state"];
        let runs = options.map(|option| format!("{RUN} {option}"));
        for command in runs.iter().map(String::as_str).chain(["doctor --trial --out"]) {
            let (status, out, error) = folder.run(&format!("{command} quick.save"));
            assert_eq!(fs::read_to_string(folder.path("quick.save")).unwrap(), text, "{command}");
            assert!(error.contains("\"quick.save\" is there already"), "{command}: {error}");
            assert_eq!((status, &*out), (Some(1), ""), "{command}");
        }
    }
}

#[test]
fn each_option_replaces_an_empty_file_and_its_own_but_not_anothers() {
    for (first, _) in OPTIONS {
        let folder = Folder::with("out", "");
        assert_eq!(folder.run(&format!("{RUN} {first} out")).0, Some(0));
        for (second, kind) in OPTIONS {
            let (status, _, error) = folder.run(&format!("{RUN} {second} out"));
            assert_eq!(status, Some(i32::from(first != second)), "{first} {second}: {error}");
            assert_eq!(error.contains(&format!("is no {kind}:")), first != second, "{error}");
        }
    }
}

#[test]
fn a_refusal_leaves_the_other_outputs_as_they_were() {
    let folder = Folder::with("quick.save", "gold");
    assert_eq!(folder.run(&format!("{RUN} --record run")).0, Some(0));
    let before = fs::read(folder.path("run")).unwrap();
    assert_eq!(folder.run(&format!("{RUN} --record run --report quick.save")).0, Some(1));
    assert_eq!(fs::read(folder.path("run")).unwrap(), before);
}

#[test]
#[cfg(unix)]
fn an_output_to_a_descriptor_is_added_to_the_log_behind_it() {
    for (option, word) in [("--report", "dropped_ms"), ("--trace", "tickwell_trace")] {
        let folder = Folder::with("log", "yesterday\n");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!(r#""$0" {RUN} {option} /dev/stderr 2>>log"#)]);
        shell.arg(env!("CARGO_BIN_EXE_tickwell")).current_dir(folder.path(""));
        assert!(shell.output().unwrap().status.success());
        let log = fs::read_to_string(folder.path("log")).unwrap();
        assert!(log.starts_with("yesterday\n") && log.contains(word), "{log}");
    }
}
