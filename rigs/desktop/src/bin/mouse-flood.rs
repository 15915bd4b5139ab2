//! Measures what an 8,000 Hz mouse costs a game in a real window: `mouse-flood GAME TITLE`.

use std::time::Duration;

use desktop::{Desktop, Program};

const LENGTH: Duration = Duration::from_secs(6);

fn main() -> Result<(), &'static str> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [game, title] = &arguments[..] else {
        return Err("give a game's file and its window's title");
    };
    let desktop = Desktop::start();
    for hertz in [1, 1000, 8000] {
        let mut program = Program::start_with_report(&mut desktop.command(game));
        desktop.xdotool(&format!("mousemove --window {} 200 200", desktop.find(title)));
        let sent = desktop.shake_pointer(hertz, LENGTH);
        program.signal("TERM");
        println!("{sent} reports in {LENGTH:?}: {}% of a core", program.report()["cpu_percent"]);
    }
    Ok(())
}
