//! Dead ends, determinism, saves, and what lies near a run.

use std::sync::atomic::{AtomicU32, Ordering};

use tickwell_core::*;

use crate::maze::Maze;
use crate::*;

const ARROWS: [Key; 4] = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];

#[test]
fn a_sound_game_passes_every_question() {
    let search = search_of(Maze::default).winnable(Maze::is_won).deterministic().saves_anywhere();
    search.max_ticks(1_500_000).run(LIMIT).unwrap();
}

#[test]
fn a_key_that_can_be_wasted_is_reported_with_the_move_that_wastes_it() {
    let drain = |maze: &mut Maze, _: &mut Tick<Maze>| {
        if maze.room == 2 && maze.tile() == (1, 5) {
            maze.keys = 0;
        }
    };
    let search = search_of(move || Maze::with(drain)).winnable(Maze::is_won);
    let bug = search.max_ticks(5_000_000).run(LIMIT).unwrap_err();
    let text = bug.to_string();
    assert!(
        text.contains("may be unwinnable")
            && text.contains("no proof")
            && text.contains("ArrowDown"),
        "{bug}"
    );
    let maze = Harness::replay(Maze::with(drain), bug.recording()).unwrap();
    assert_eq!((maze.tile(), maze.keys, maze.has_key_gone), ((1, 5), 0, true));
    assert_eq!(maze.y, 5.0, "the run ends with the very step into the drain");
    assert!(bug.events() <= 2 * 68, "{bug}");
}

#[test]
fn a_static_that_leaks_into_the_game_is_found_where_it_does() {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let leak = |maze: &mut Maze, _: &mut Tick<Maze>| {
        if maze.has_key_gone {
            maze.keys = 1 + (COUNT.fetch_add(1, Ordering::Relaxed) % 101) as u8;
        }
    };
    let bug = search_of(move || Maze::with(leak)).deterministic().run(LIMIT).unwrap_err();
    assert!(bug.to_string().contains("check mode") && bug.to_string().contains("keys"), "{bug}");
    assert!(bug.events() <= 60, "{bug}");
}

#[test]
fn a_field_that_is_missing_from_the_save_is_found_by_what_it_changes() {
    #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
    struct Skater {
        x: f32,
        #[serde(skip)]
        speed: f32,
    }
    impl Game for Skater {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.speed = 0.9 * self.speed + tick.input().axis(Key::KeyA, Key::KeyD);
            self.x += self.speed;
        }
    }
    let bug = search_of(Skater::default).saves_anywhere().run(LIMIT).unwrap_err();
    assert!(
        bug.to_string().contains("a save went wrong") && bug.to_string().contains(" x at "),
        "{bug}"
    );
}

#[test]
fn the_run_to_a_bad_save_deep_in_a_game_is_shrunk() {
    // A save loses the rule.
    let drift = |maze: &mut Maze, _: &mut Tick<Maze>| maze.keys ^= u8::from(maze.room == 1) << 4;
    let search = search_of(move || Maze::with(drift)).controls(ARROWS).saves_anywhere();
    let bug = search.run(LIMIT).unwrap_err();
    assert!(bug.to_string().contains("a save went wrong") && bug.events() <= 60, "{bug}");
}

#[test]
fn a_control_that_stays_down_through_a_loss_of_focus_is_no_fault_of_a_save() {
    #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
    struct Walker(Vec2);
    impl Game for Walker {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            let input = tick.input();
            let pad = |button| Pad(0).button(button);
            self.0.x += input.pad_axis(Pad(0), PadAxis::LeftX) + input.axis(Key::KeyA, Key::KeyD);
            self.0.y += input.axis(pad(PadButton::DpadUp), pad(PadButton::DpadDown));
            self.0 = Vec2::new(self.0.x.clamp(-200.0, 200.0), self.0.y.clamp(-200.0, 200.0));
        }
    }
    search_of(Walker::default).saves_anywhere().max_ticks(600_000).run(LIMIT).unwrap();
}

/// Its lock opens to a long code, and then it breaks at a press in one exact tick.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Vault {
    digest: u64,
    since_open: Option<u32>,
}

const CODE: [Key; 8] =
    [Key::KeyB, Key::KeyA, Key::KeyB, Key::KeyB, Key::KeyC, Key::KeyA, Key::KeyD, Key::KeyC];

impl Game for Vault {
    const STATE: State<Self> = State::whole();

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let add = |digest, key: &Key| checksum(&(digest, key)).unwrap();
        self.digest =
            Key::ALL[..4].iter().filter(|key| tick.input().pressed(**key)).fold(self.digest, add);
        if self.digest == CODE.iter().fold(0, add) {
            *self.since_open.get_or_insert(0) += 1;
        }
        assert!(
            !(self.since_open == Some(77) && tick.input().pressed(Key::Space)),
            "through the wall"
        );
        if tick.input().pressed(Key::F2) {
            tick.save("quick");
        }
    }
}

fn opened_vault() -> Harness<Vault> {
    let mut play = Harness::new(Vault::default());
    for key in CODE {
        play.advance(ms(205));
        play.tap(key);
    }
    play.advance_ticks(10);
    play
}

#[test]
fn near_a_recording_a_press_is_moved_onto_the_one_tick_that_breaks_the_game() {
    let mut play = opened_vault();
    play.advance_ticks(60);
    play.tap(Key::Space);
    play.advance_ticks(60);
    let search = search_of(Vault::default).near(&play.finish().1).unwrap();
    let bug = search.max_ticks(1_000_000).run(LIMIT).unwrap_err();
    assert!(bug.to_string().contains("through the wall") && bug.events() <= 18, "{bug}");
    assert!(search_of(Vault::default).check(bug.recording()).is_err());

    let other = Harness::new(Maze::default()).finish().1;
    assert!(search_of(Vault::default).near(&other).err().unwrap().to_string().contains("Maze"));
}

#[test]
fn from_a_save_it_gives_a_recording_that_begins_there() {
    let mut play = opened_vault();
    play.tap(Key::F2);
    play.advance_ticks(2);
    let search =
        search_of(Vault::default).controls([Key::Space]).from_save(play.saves()["quick"].clone());
    let bug = search.max_ticks(1_000_000).run(LIMIT).unwrap_err();
    assert!(bug.to_string().contains("through the wall") && bug.events() <= 2, "{bug}");
    assert!(search_of(Vault::default).check(bug.recording()).is_err(), "{bug}");

    let again = search_of(Vault::default).near(bug.recording()).unwrap().run(LIMIT).unwrap_err();
    assert!(again.to_string().contains("through the wall"), "{again}");
    let refusal = search_of(Vault::default).from_save("a letter").run(LIMIT).unwrap_err();
    assert!(refusal.to_string().contains("save"), "{refusal}");
}

#[test]
fn a_rewind_to_before_a_save_is_no_fault_of_the_save() {
    #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
    struct Walker(u32);
    impl Game for Walker {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            if tick.input().held(Key::KeyR) {
                return tick.rewind();
            }
            self.0 += u32::from(tick.input().held(Key::KeyD));
        }
    }
    search_of(Walker::default).saves_anywhere().max_ticks(100_000).run(LIMIT).unwrap();
}
