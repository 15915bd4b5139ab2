//! Finishing a game, with hints and with none.

use tickwell_core::*;
use tickwell_search::Search;

use crate::maze::Maze;
use crate::*;

#[test]
fn with_no_hints_it_finishes_a_game_and_gives_a_short_recording_that_replays() {
    let route = search_of(Maze::default).max_ticks(1_000_000).reach(Maze::is_won, LIMIT).unwrap();
    // A direct play has 34 turns, each with a press and a release.
    assert!(route.events() <= 2 * 68, "{route}");
    assert!(Harness::replay(Maze::default(), route.recording()).unwrap().is_won());
    assert_eq!(std::fs::read(route.file().unwrap()).unwrap(), route.recording());
}

#[test]
fn so_it_does_on_several_threads_with_cells_and_a_preference() {
    let search = Search::new(Maze::default).threads(3).folder(folder()).shrinks_for(ms(100));
    let search = search
        .cells(|it| (it.room, it.keys, it.has_key_gone, it.is_gate_open(), it.tile()))
        .prefer(|it| it.keys);
    let route = search.reach(Maze::is_won, LIMIT).unwrap();
    assert!(Harness::replay(Maze::default(), route.recording()).unwrap().is_won());
}

#[test]
fn so_it_does_where_the_state_is_only_bytes() {
    struct Raw(Maze);
    impl Raw {
        /// The floats do not lie at a multiple of four.
        fn save(&self) -> Vec<u8> {
            let mut maze = self.0.clone();
            maze.forget_sparks();
            let mut memory = [vec![0; 5], postcard::to_allocvec(&maze).unwrap()].concat();
            memory.resize(64, 0);
            memory
        }

        fn load(&mut self, memory: Vec<u8>) -> Result<(), Failure> {
            self.0 = postcard::from_bytes(&memory[5..])?;
            Ok(())
        }
    }
    impl Game for Raw {
        const STATE: State<Self> = State::pair(&(Self::save, Self::load));

        fn tick(&mut self, tick: &mut Tick<Self>) {
            self.0.play(tick.input());
        }
    }
    let search = search_of(|| Raw(Maze::default())).max_ticks(1_000_000).shrinks_for(ms(100));
    let route = search.reach(|raw| raw.0.is_won(), LIMIT).unwrap();
    assert!(Harness::replay(Raw(Maze::default()), route.recording()).unwrap().0.is_won());
}

#[test]
fn it_finds_a_chord_a_stick_and_a_button_on_the_screen() {
    #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
    struct Safe(u8);
    impl Game for Safe {
        const STATE: State<Self> = State::whole();

        fn tick(&mut self, tick: &mut Tick<Self>) {
            let input = tick.input();
            let is_on_button = input
                .pointer()
                .is_some_and(|it| (100.0..300.0).contains(&it.canvas.x) && it.canvas.y < 200.0);
            self.0 += u8::from(match self.0 {
                0 => input.pressed(Key::KeyO) && input.held(Key::ControlLeft),
                1 => input.pad_axis(Pad(0), PadAxis::RightY) < -0.5,
                2 => input.pressed(MouseButton::Left) && is_on_button,
                _ => false,
            });
        }
    }
    let route =
        search_of(Safe::default).max_ticks(1_000_000).reach(|safe| safe.0 == 3, LIMIT).unwrap();
    assert!(route.events() <= 8, "{route}");
}

#[test]
fn on_one_thread_a_budget_of_ticks_repeats_exactly() {
    let survey = |seed| {
        let findings = search_of(Maze::default)
            .seed(seed)
            .goal("key", |it| it.keys > 0)
            .max_ticks(60_000)
            .survey(LIMIT);
        let effort = findings.effort;
        (effort.ticks, effort.runs, effort.cells, findings.routes[0].recording().to_vec())
    };
    assert_eq!(survey(1), survey(1));
    assert_ne!(survey(1), survey(2));
}

#[test]
fn a_goal_that_is_out_of_reach_is_a_bug_with_the_furthest_run() {
    let search = search_of(Maze::default).goal("room 9", |it| it.room == 9).max_ticks(100_000);
    let bug = search.run(LIMIT).unwrap_err();
    assert!(bug.to_string().contains("\"room 9\" was not reached"), "{bug}");
    let maze = Harness::replay(Maze::default(), bug.recording()).unwrap();
    assert!(maze.room > 0 || maze.has_key_gone);
}

#[test]
fn endless_cells_stay_within_the_memory() {
    let cells = |bytes| {
        let search =
            search_of(Maze::default).cells(|it| (it.clock(), it.x.to_bits(), it.y.to_bits()));
        search.memory(bytes).max_ticks(300_000).survey(LIMIT).effort.cells
    };
    // A cell takes at least 200 bytes with its trail, and the archive has a quarter of the memory.
    let most = (16 << 20) / 4 / 200;
    assert!(cells(16 << 20) < most && cells(1 << 30) > most);
}
