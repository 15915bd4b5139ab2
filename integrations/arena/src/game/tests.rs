use glam::Vec2;
use tickwell::Harness;

use super::*;

fn arena() -> Arena {
    Arena::new("quick")
}

fn advance_to_death(play: &mut Harness<Arena>) {
    assert!((0..3600).any(|_| {
        play.advance_ticks(1);
        play.game().level.died_at.is_some()
    }));
}

#[test]
fn a_load_goes_on_just_as_the_saved_game_did() {
    let mut saves = Default::default();
    let [saved, loaded] = [(Key::F2, 100), (Key::F4, 7)].map(|(key, ticks_before)| {
        let mut play = Harness::with_saves(arena(), Settings::new(), std::mem::take(&mut saves));
        play.advance_ticks(ticks_before);
        play.tap(key);
        play.advance_ticks(90);
        saves = play.saves();
        (play.game().checksum(), play.game().level.boss.get())
    });
    assert_eq!(saved, loaded);
}

#[test]
fn a_death_is_shown_again_before_the_next_try() {
    let mut play = Harness::new(arena());
    let mut canvas = Canvas::new(800, 500);
    let mut shows_kill_cam = |play: &mut Harness<Arena>| {
        play.draw(&mut canvas);
        canvas.pixels()[0] & 0xff_ff_ff == 0x60_10_10
    };
    advance_to_death(&mut play);
    for _ in 0..8 {
        play.advance(Duration::from_millis(500));
        assert!(shows_kill_cam(&mut play));
        assert_eq!(play.game().level.lives, 0);
    }
    play.advance(Duration::from_millis(500));
    assert!(!shows_kill_cam(&mut play));
    assert_eq!(play.game().level.lives, 3);
}

#[test]
fn the_kill_cam_shows_each_earlier_tick_for_two() {
    let mut play = Harness::new(arena());
    let mut canvas = Canvas::new(800, 500);
    let mut next_picture = |play: &mut Harness<Arena>| {
        play.advance_ticks(1);
        play.draw(&mut canvas);
        canvas.pixels()[800 * 240..800 * 260].to_vec()
    };
    let mut lived = Vec::new();
    while play.game().level.died_at.is_none() {
        let before = play.game().checksum();
        let picture = next_picture(&mut play);
        // Nothing moves in a hit-stop, and the kill-cam leaves that out.
        if play.game().checksum() != before {
            lived.push(picture);
        }
    }
    // After eight ticks of hit-stop and twelve more, it has come six ticks from its start, 121 back.
    play.advance_ticks(20);
    let shown: Vec<_> = (0..20).map(|_| next_picture(&mut play)).collect();
    let places = shown.iter().filter_map(|it| lived.iter().rev().position(|old| old == it));
    assert_eq!(places.collect::<Vec<_>>(), (105..115).rev().collect::<Vec<_>>());
}

/// Look-ahead runs its ticks in the one game and then puts the state back. A replay does neither.
#[test]
fn a_run_with_look_ahead_at_144_fps_replays_exactly() {
    let settings = Settings::new().frame_rate(Rate::hz(144));
    let mut play = Harness::with_settings(arena(), settings);
    let mut canvas = Canvas::new(80, 50);
    play.move_mouse(700.0, 200.0);
    play.press(MouseButton::Left);
    let mut has_died = false;
    for frame in 0..1400 {
        match frame {
            100 => play.tap(Key::F2),
            1300 => play.tap(Key::F4),
            _ if frame % 50 == 0 => play.press(Key::KeyD),
            _ if frame % 50 == 7 => play.release(Key::KeyD),
            _ => {}
        }
        play.advance_frames(1);
        if frame % 7 == 0 {
            play.draw(&mut canvas);
        }
        has_died |= play.game().level.died_at.is_some();
    }
    assert!(has_died && play.game().notice == "loaded");
    assert!(
        play.report().accounts().iter().any(|it| it.name == "look ahead" && it.cost.count() > 500)
    );
    let (played, recording) = play.finish();
    let replayed = Harness::replay(arena(), &recording).unwrap();
    assert!(played.level.score > 0);
    assert_eq!(replayed.checksum(), played.checksum());
}

/// The sample was made at 144 fps. It holds saves, a load with no save, a load in the kill-cam, and a
/// death so soon after a load that its kill-cam is shorter.
#[test]
fn a_recording_of_version_2_replays_with_the_same_checksums() {
    let recording = include_bytes!("../../tests/samples/version-2.replay");
    let replayed = Harness::replay(arena(), recording).unwrap();
    assert_eq!(replayed.checksum(), Some(1_640_744_245_772));
}

#[test]
fn a_save_of_version_1_goes_on_as_it_did() {
    let save = include_bytes!("../../tests/samples/version-1.save");
    let mut play = Harness::with_saves(arena(), Settings::new(), [("quick".into(), save.into())]);
    play.tap(Key::F4);
    play.advance_ticks(20);
    let Arena { level, notice, .. } = play.game();
    assert_eq!((notice.as_str(), level.lives, level.score), ("loaded", 1, 6));
    assert_eq!(level.boss.get(), Vec2::new(322.23065, -20.633947));
    assert_eq!(play.game().checksum(), Some(1_630_154_458_586));
}
