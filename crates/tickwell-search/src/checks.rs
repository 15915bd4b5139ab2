//! Asks of one moment whether its run repeats, and whether a save of it loads to the same game.

use tickwell_core::host::Numbers;
use tickwell_core::{CheckError, Random};

use crate::cause::{Cause, Stop, attempt};
use crate::cells::LARGEST_PLAIN_VALUE;
use crate::controls::{Controls, Player, Style};
use crate::play::Play;
use crate::subject::{Mode, SharedTape};
use crate::trail::{Origin, Trail};
use crate::util::{Map, spread};

/// A game is saved once the releases of its keys have had this many steps to arrive.
const STEPS_TO_LET_GO: u32 = 2;

const TOLERANCE: f64 = 1e-6;

/// What is wrong, with the run that shows it.
pub(crate) type Flaw = Option<(Cause, Trail)>;

/// Records a trail, and gives that to check mode.
pub(crate) fn check_determinism(play: &Play, trail: &Trail) -> Result<Flaw, Stop> {
    let tape = SharedTape::default();
    let mut recorded = play.another(Mode::Recorded(tape.clone()));
    recorded.go_to(trail)?;
    recorded.finish()?;
    Ok(match play.subject().check_determinism(&tape.to_bytes()) {
        Ok(_) | Err(CheckError::NoTicks) => None,
        Err(error) => Some((Cause::Unrepeatable(error.to_string()), trail.clone())),
    })
}

/// Saves at the end of a trail, loads that in a new game, and gives both games the same input.
pub(crate) fn check_save(
    play: &mut Play,
    trail: &Trail,
    controls: &Controls,
    random: &mut Random,
) -> Result<Flaw, Stop> {
    play.go_to(trail)?;
    play.hold_only(&[]);
    play.wait(STEPS_TO_LET_GO)?;
    // A save holds neither the pause nor a field that is being typed in.
    let status = play.running().status();
    if status.is_paused || status.wants_text {
        return Ok(None);
    }
    let saved_at = play.trail();
    let flaw = |text: String| Ok(Some((Cause::BadSave(text), saved_at.clone())));
    let save = match play.running().save() {
        Ok(save) => save,
        Err(error) => return flaw(error.to_string()),
    };
    let mut player = Player::new(controls, Style::Plain, play, random);
    let (mut end, mut steps, undone) = (saved_at.clone(), 0, play.ticks_undone());
    for _ in 0..spread(1.0, 8.0, random) as u32 {
        player.step(play, random)?;
        // A save holds no history and no other save, so the comparison ends before a rewind or a load.
        if play.ticks_undone() != undone {
            play.go_to(&end)?;
            break;
        }
        (end, steps) = (play.trail(), steps + 1);
    }
    let moves = end.moves_since(&saved_at);

    let mut loaded = play.another(Mode::Quick);
    let origin = Origin::Save { seed: random.next_u64(), save };
    match attempt(|| loaded.go_to(&Trail::new(origin).then(&moves))) {
        Err(Stop::Found(cause)) => return flaw(format!("after it was loaded, {cause}")),
        other => other?,
    }
    Ok(first_difference(play, &mut loaded).map(|difference| {
        let text = format!("{steps} ticks later, a game that had loaded it had {difference}");
        (Cause::BadSave(text), saved_at)
    }))
}

/// A loaded game's frames fall a few nanoseconds beside the original's, so tiny differences do not count.
fn first_difference(original: &mut Play, loaded: &mut Play) -> Option<String> {
    let [(numbers, values), (its_numbers, its_values)] = [original, loaded].map(|play| {
        let mut numbers = Numbers::with_paths();
        play.read_numbers(&mut numbers);
        let values: Map<u64, f64> = numbers.of_state().iter().copied().collect();
        (numbers, values)
    });
    numbers.of_state().iter().chain(its_numbers.of_state()).find_map(|(path, _)| {
        let [wanted, got] = [&values, &its_values].map(|it| it.get(path).copied().unwrap_or(0.0));
        let size = wanted.abs().max(got.abs());
        let is_hash = size > LARGEST_PLAIN_VALUE;
        let differs =
            if is_hash { wanted != got } else { (wanted - got).abs() > TOLERANCE * size.max(1.0) };
        let name = differs.then(|| numbers.path(*path).or(its_numbers.path(*path)))??;
        Some(if is_hash {
            format!("another {name}")
        } else {
            format!("{name} at {got}, and not {wanted}")
        })
    })
}
