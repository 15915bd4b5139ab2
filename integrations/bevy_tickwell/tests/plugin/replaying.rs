use std::sync::atomic::{AtomicU32, Ordering};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_tickwell::tickwell::{Harness, Key, Search};
use bevy_tickwell::{BevyGame, check_determinism};

use crate::catch::{self, Score};
use crate::{app_at, ms};

fn catch() -> App {
    let mut app = app_at(60);
    app.add_plugins(catch::plugin);
    app
}

fn recording(app: App) -> (BevyGame, Vec<u8>) {
    let mut play = BevyGame::harness(app);
    for key in [Key::ArrowLeft, Key::ArrowRight].repeat(8) {
        play.press(key);
        play.advance(ms(310));
        play.tap(Key::Space);
        play.advance(ms(200));
        play.release(key);
    }
    play.finish()
}

fn error_with(change: fn(&mut App)) -> String {
    let app = || {
        let mut app = catch();
        change(&mut app);
        app
    };
    check_determinism(app, &recording(app()).1).unwrap_err().to_string()
}

#[test]
fn a_game_in_ordinary_style_replays_and_passes_check_mode() {
    let (played, recording) = recording(catch());
    let replayed = Harness::replay(BevyGame::new(catch()), &recording).unwrap();
    let [played, replayed] = [played, replayed].map(|it| it.world().resource::<Score>().0);
    assert!(played > 0 && played == replayed);
    assert!(check_determinism(catch, &recording).unwrap() > 500);
}

#[test]
fn check_mode_names_two_systems_that_have_no_order() {
    fn double(mut score: ResMut<Score>) {
        score.0 = score.0.wrapping_mul(2);
    }
    let error = error_with(|app| _ = app.add_systems(FixedUpdate, double));
    assert!(["`double`", "`catch`", "`Score`"].iter().all(|it| error.contains(it)), "{error}");
}

#[test]
fn check_mode_names_the_field_that_chance_or_the_frame_rate_changes() {
    static COUNTER: AtomicU32 = AtomicU32::new(0);
    let by_chance = error_with(|app| {
        app.add_systems(FixedLast, |mut it: ResMut<Score>| {
            it.0 = COUNTER.fetch_add(1, Ordering::Relaxed)
        });
    });
    assert!(by_chance.contains("two runs") && by_chance.contains("Score"), "{by_chance}");
    let by_rate = error_with(|app| _ = app.add_systems(Update, |mut it: ResMut<Score>| it.0 += 1));
    assert!(by_rate.contains("frames a second") && by_rate.contains("Score"), "{by_rate}");
}

#[test]
fn a_search_finds_a_panic_in_a_system_and_its_recording_meets_it_again() {
    fn fall_off(basket: Single<&catch::Position, With<catch::Basket>>) {
        assert!(basket.0[0] < 400.0, "the basket fell off");
    }
    let folder = tempfile::tempdir().unwrap();
    let search = |is_mended: bool| {
        let game = move || {
            let mut app = catch();
            app.add_systems(FixedLast, fall_off.run_if(move || !is_mended));
            BevyGame::new(app)
        };
        let keys = [Key::ArrowLeft, Key::ArrowRight, Key::Space];
        Search::new(game).controls(keys).folder(folder.path())
    };
    let bug = search(false).run(ms(100_000)).unwrap_err();
    assert!(bug.to_string().contains("the basket fell off") && bug.events() <= 10, "{bug}");
    assert!(search(false).check(bug.recording()).is_err());
    search(true).check(bug.recording()).unwrap();
}

#[test]
fn an_app_exit_ends_the_game() {
    let mut play = BevyGame::harness(catch());
    play.tap(Key::Escape);
    play.advance(ms(50));
    assert!(play.has_ended());
}
