//! Taps a key in a real window on a loaded machine, and checks that time does not drift, no press is
//! lost and memory does not grow: `endurance TICKWELL MINUTES`.

use std::error::Error;
use std::time::{Duration, Instant};

use desktop::{Desktop, Program, wait_for};
use serde_json::Value;

const TAPS_AT_A_TIME: u64 = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [tickwell, minutes] = &arguments[..] else {
        return Err("give the file of the tickwell command, and a number of minutes".into());
    };
    let desktop = Desktop::start();
    let mut game = Program::start_with_report(desktop.command(tickwell).arg("input"));
    let window = desktop.find("Tickwell input");
    let _waste = Program::start(desktop.command(tickwell).args(["waste", "--forever"]));

    let start = Instant::now();
    let mut taps = 0;
    let mut memory = Vec::new();
    for minute in 1..=minutes.parse()? {
        while start.elapsed() < Duration::from_secs(60 * minute) {
            desktop.xdotool(&format!("key --repeat {TAPS_AT_A_TIME} --delay 40 F2"));
            taps += TAPS_AT_A_TIME;
        }
        drop(desktop.other_window());
        desktop.focus(window);
        memory.push(game.resident_kib());
        println!("minute {minute}: {taps} taps, {} KiB resident", game.resident_kib());
    }
    desktop.xdotool("key Pause");
    wait_for("the last key", || game.output().contains(r#""button":"Pause""#).then_some(()));
    game.signal("TERM");

    let report = game.report();
    let totals: Value = serde_json::from_str(game.output().lines().last().unwrap_or_default())?;
    let figure = |name: &str| report[name].as_f64().ok_or(format!("the report has no {name}"));
    let behind = (figure("seconds")? - figure("dropped_ms")? / 1000.0) * 60.0 - figure("ticks")?;
    let presses = &totals["presses"]["F2"];
    println!(
        "{presses} of {taps} taps arrived, and the game was {behind:.2} ticks behind\n{report}"
    );
    let grew = memory.last() > memory.first().map(|first| first + 64).as_ref();
    match (*presses == taps, behind.abs() < 1.1, grew) {
        (false, ..) => Err("presses were lost".into()),
        (_, false, _) => Err("game time drifted".into()),
        (.., true) => Err("memory grew".into()),
        _ => Ok(()),
    }
}
