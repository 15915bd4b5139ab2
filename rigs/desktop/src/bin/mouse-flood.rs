//! Measures what a fast mouse costs a game in a real window: `mouse-flood GAME TITLE [OPTIONS]`.

use std::time::{Duration, Instant};

use desktop::Desktop;

/// The rates take short turns, so that a change in the machine's speed falls on all alike.
const RATES: [u32; 3] = [1, 1000, 8000];
const TURN: Duration = Duration::from_millis(500);
const TURNS: usize = 31;

fn main() -> Result<(), &'static str> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let [game, title, options @ ..] = &arguments[..] else {
        return Err("give a game's file and its window's title");
    };
    let desktop = Desktop::start();
    let (program, window) = desktop.open(game, options, title);
    let percent_at = |hertz| {
        desktop.xdotool(&format!("mousemove --window {window} 200 200"));
        let (began, used) = (Instant::now(), program.processor_time());
        desktop.shake_pointer(hertz, TURN);
        100.0 * (program.processor_time() - used).div_duration_f64(began.elapsed())
    };
    let rounds = [(); TURNS].map(|()| RATES.map(percent_at));
    for (place, hertz) in RATES.iter().enumerate() {
        let whole = median(rounds.map(|round| round[place]));
        let added = median(rounds.map(|round| round[place] - round[0]));
        println!(
            "{hertz} reports a second: {whole:.1}% of a core, of which the mouse adds {added:.1}"
        );
    }
    Ok(())
}

fn median(mut values: [f64; TURNS]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[TURNS / 2]
}
