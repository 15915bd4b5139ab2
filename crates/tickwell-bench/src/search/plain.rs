//! Plain random play, as a programmer would write it on the harness: even chances, and no memory.

use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use tickwell::{Game, Harness, Key, Random, Settings};

use super::{DUNGEON_KEYS, Found, LIMIT, bakery};

/// About five minutes of the game. Then a new one begins.
const MOVES: u64 = 2000;

/// Plays until the game panics or fails, or the invariant breaks. Nothing is shrunk.
pub fn play<G: Game>(
    new_game: impl Fn() -> G,
    holds: fn(&G) -> bool,
    make_move: fn(&mut Harness<G>, &mut Random) -> u64,
) -> Option<Found> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let began = Instant::now();
    let mut random = Random::new(0);
    let mut found = None;
    while found.is_none() && began.elapsed() < LIMIT {
        let mut play = Harness::with_settings(new_game(), Settings::new().seed(random.next_u64()));
        let mut events = 0;
        let has_survived = panic::catch_unwind(AssertUnwindSafe(|| {
            (0..MOVES).all(|_| {
                events += make_move(&mut play, &mut random);
                play.advance(Duration::from_millis(random.range(1..300) as u64));
                holds(play.game())
            })
        }));
        found = (!has_survived.unwrap_or(false)).then(|| Found { time: began.elapsed(), events });
    }
    panic::set_hook(hook);
    found
}

/// Presses or releases a key, and returns how many events that was.
pub fn press<G: Game>(play: &mut Harness<G>, random: &mut Random) -> u64 {
    let key = DUNGEON_KEYS[random.range(0..DUNGEON_KEYS.len() as i32) as usize];
    if random.chance(0.5) {
        play.press(key)
    } else {
        play.release(key)
    }
    1
}

/// Clicks, or types on a US keyboard if the game asks for text.
pub fn click<G: Game>(play: &mut Harness<G>, random: &mut Random) -> u64 {
    if !play.wishes().text_entry {
        play.click(random.between(0.0, bakery::SIZE[0]), random.between(0.0, bakery::SIZE[1]));
        3
    } else if random.chance(0.9) {
        play.type_text(&char::from(random.range(32..127) as u8).to_string());
        1
    } else {
        play.tap(Key::Enter);
        2
    }
}
