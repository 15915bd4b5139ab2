//! `tickwell replay diff`, with scripts that stand for the two builds.

use std::fs;
use std::process::Command;

use tickwell::{Game, Harness};

use crate::folder::Folder;

/// A game of 100 ticks whose ship has 3 lives, or `$later` from tick 37 on.
const BUILD: &str = r#"
tick=100
for word; do
    case $word in --run-to=*) tick=${word#*=} ;; *state.txt) dump=$word ;; esac
done
[ $tick -gt 100 ] && tick=100
[ $tick -lt 37 ] && later=3
printf '# tick %s\nship.lives\t%s\nship.x\t%s\n' $tick $later $tick >"$dump"
"#;

fn builds() -> Folder {
    struct Idle;
    impl Game for Idle {}
    let folder = Folder::with("run.replay", Harness::new(Idle).finish().1);
    for (name, start) in [
        ("old", "later=3"),
        ("new", "later=2"),
        ("other", "exit 2"),
        ("failing", "later=3; trap 'echo broken >&2; exit 1' EXIT"),
    ] {
        // A file that this process has had open for writing can be "busy", while another test forks.
        let text = folder.path("script.txt");
        fs::write(&text, format!("#!/bin/sh\n{start}{BUILD}")).unwrap();
        assert!(
            Command::new("install").arg(text).arg(folder.path(name)).status().unwrap().success()
        );
    }
    folder
}

#[test]
fn it_finds_the_first_tick_that_differs_and_names_what_stops_it() {
    let folder = builds();
    for (arguments, status, printed, said) in [
        ("old new", 1, "ship.lives: 3 -> 2\n", "1 field differs after tick 37"),
        ("old new --tick 50", 1, "ship.lives: 3 -> 2\n", "after tick 50"),
        ("old new --tick 36", 0, "The two builds agree after tick 36.\n", ""),
        ("old old", 0, "The two builds agree after tick 100.\n", ""),
        ("old new --tick 101", 1, "", "ends at tick 100"),
        ("old other", 1, "", "wrote no state"),
        ("old failing", 1, "", "broken"),
        ("old ./missing", 1, "", "missing"),
    ] {
        let (code, out, error) = folder.run(&format!("replay diff run.replay {arguments}"));
        assert_eq!((code, out.as_str()), (Some(status), printed), "{arguments}: {error}");
        assert!(error.contains(said), "{arguments}: {error}");
    }
}
