//! Two processes with no window.

use crate::program::{Run, over_udp, ports};

#[test]
fn two_processes_end_with_the_same_checksum_and_so_does_the_replay_of_each() {
    let ports = ports();
    let mut runs = [0, 1].map(|player| {
        let own = over_udp(player, ports);
        Run::start(&format!(
            "--headless --autopilot {own} --ticks 200 --record match --wait 60 --seed {player}"
        ))
    });
    let reports = runs.each_mut().map(Run::report);
    for (run, report) in runs.iter().zip(&reports) {
        assert!(report["ticks"] == 200 && report["rollbacks"].is_u64(), "{report}");
        assert_eq!(
            (&report["checksum"], run.read("state")),
            (&reports[0]["checksum"], runs[0].read("state"))
        );
        let mut replay = Run::start(&format!(
            "--headless --replay {}",
            run.folder.path().join("match").display()
        ));
        let replayed = replay.report();
        assert!(replayed["checksum"] == report["checksum"] && replayed["compared_ticks"] == 200);
        assert_eq!(replay.read("state"), run.read("state"));
    }
}

#[test]
fn a_machine_that_nobody_joins_says_so_and_fails() {
    let (status, errors) =
        Run::start(&format!("--headless {} --wait 1", over_udp(0, ports()))).wait();
    assert!(
        status == Some(1)
            && errors
                .contains("not all the players had come after 1s: nothing came from 127.0.0.1:"),
        "{errors}"
    );
}

#[test]
fn options_that_make_no_match_are_wrong_usage() {
    for options in [
        "--port 7000",
        "--peer 127.0.0.1:9",
        "--player 0",
        "--ticks 5",
        "--port 0 --peer 127.0.0.1:9",
    ] {
        assert_eq!(Run::start(&format!("--headless {options}")).wait().0, Some(2), "{options}");
    }
}
