//! A declared state goes back: in a rewind, and in a replay that seeks.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwell::tickwell::host::{Door, Loop, OnDivergence, Wake};
use bevy_tickwell::tickwell::{
    Clock, Command, Event, Harness, Key, ManualClock, Pad, PadAxis, Random, Replay, Settings,
};
use bevy_tickwell::{BevyGame, TickwellAppExt, rewind};
use bevy_time::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Count, app_at, catch, count, ms, roll};

/// It follows another entity, and notes where that is.
#[derive(Component, Clone, Serialize, Deserialize)]
struct Follower(#[entities] Entity, Option<f32>);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Loot;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Wave(u64);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct IsOdd;

impl ComputedStates for IsOdd {
    type SourceStates = Wave;

    fn compute(wave: Wave) -> Option<Self> {
        (wave.0 % 2 == 1).then_some(Self)
    }
}

/// The game of catch, with entities that refer to others, observers, states, and an `Update` that bears on the steps.
fn busy_game(fps: u32) -> App {
    fn follow(
        mut commands: Commands,
        mut followers: Query<(Entity, &mut Follower)>,
        stars: Query<(Entity, &catch::Position), With<catch::Star>>,
    ) {
        for (entity, mut follower) in &mut followers {
            follower.1 = stars.get(follower.0).ok().map(|it| it.1.0[1]);
            if follower.1.is_none() {
                commands.entity(entity).despawn();
            }
        }
        if let Some((star, _)) = stars.iter().find(|it| it.1.0[1] > 293.0) {
            commands.spawn(Follower(star, None));
        }
    }
    fn count_frames(
        keys: Res<ButtonInput<KeyCode>>,
        mut count: ResMut<Count>,
        mut next: ResMut<NextState<Wave>>,
    ) {
        count.0 += 1;
        if keys.just_pressed(KeyCode::Space) {
            next.set(Wave(count.0));
        }
    }
    let mut app = app_at(fps);
    app.add_plugins(catch::plugin)
        .init_state::<Wave>()
        .add_systems(Startup, |mut time: ResMut<Time<Virtual>>| time.set_relative_speed(1.25))
        .add_systems(FixedPostUpdate, follow)
        .add_observer(|_: On<Add<Follower>>, mut count: ResMut<Count>| count.0 += 1000)
        .add_observer(|_: On<Remove<Follower>>, mut commands: Commands| _ = commands.spawn(Loot))
        .declare_component::<Loot>()
        .add_systems(Update, count_frames)
        .add_systems(
            RunFixedMainLoop,
            (
                (|mut it: ResMut<Count>| it.0 += 2)
                    .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                (|mut it: ResMut<Count>| it.0 += 4)
                    .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            ),
        )
        .add_optional_system(
            |time: Res<Time>, mut it: ResMut<Count>| it.0 += time.delta().as_micros() as u64,
            0,
            ms(100),
        )
        .add_computed_state::<IsOdd>()
        .add_systems(FixedFirst, (|mut it: ResMut<Count>| it.0 += 7).run_if(in_state(IsOdd)))
        .declare_computed_states::<IsOdd>()
        .declare_component::<Follower>()
        .declare_resource::<Count>()
        .declare_states::<Wave>();
    app
}

fn random_play(app: App, seed: u64) -> Vec<u8> {
    let (mut play, mut dice) = (BevyGame::harness(app), Random::new(seed));
    for _ in 0..100 {
        let key = [Key::ArrowLeft, Key::ArrowRight, Key::Space, Key::Space][roll(&mut dice, 4)];
        match roll(&mut dice, 12) {
            0 => play.event(Event::PadMoved(Pad(0), PadAxis::LeftX, dice.between(-1.0, 1.0))),
            1 => [Key::KeyP, Key::KeyR].into_iter().for_each(|it| play.release(it)),
            2 if seed % 2 == 1 => play.press(Key::KeyR),
            2..6 => play.tap(key),
            6..9 => play.press(key),
            _ => play.release(key),
        }
        play.advance(ms(roll(&mut dice, 70) as u64));
    }
    play.finish().1
}

struct Viewer(Loop<BevyGame>, ManualClock);

impl Viewer {
    fn of(app: App, recording: &[u8]) -> Self {
        let replay = Replay::from_bytes(Vec::from(recording)).unwrap();
        let door = Door::new().replay(replay).seekable().on_divergence(OnDivergence::Pause);
        let clock = ManualClock::new();
        Self(
            Loop::start_with(BevyGame::new(app), clock.clone(), Settings::new(), door).unwrap(),
            clock,
        )
    }

    /// Returns the tick at which the replay then stands, and its checksum.
    fn order(&mut self, command: Command) -> (u64, Option<u64>) {
        self.0.command(command);
        while let Wake::At(deadline) = self.0.next_frame() {
            self.1.set(deadline.max(self.1.now()));
            self.0.frame(|_, _| {});
        }
        assert_eq!(self.0.playback().unwrap().diverged_at, None, "{command:?}");
        (self.0.playback().unwrap().tick, self.0.checksum())
    }
}

#[test]
fn a_seek_to_any_step_from_any_other_gives_the_state_that_playing_there_does() {
    for (seed, fps) in [(0, 25), (1, 60), (2, 144), (3, 144)] {
        let recording = random_play(busy_game(fps), seed);
        let mut viewer = Viewer::of(busy_game(60), &recording);
        let places: Vec<_> = (0..200).map(|_| viewer.order(Command::StepTicks(1))).collect();
        assert_eq!(places[199].0, 200);
        let mut dice = Random::new(seed);
        let targets = (0..12).map(|_| 1 + roll(&mut dice, 200) as u64).chain([1, 200, 199, 198]);
        for tick in targets {
            assert_eq!(
                viewer.order(Command::SeekTick(tick)),
                places[tick as usize - 1],
                "seed {seed}"
            );
        }
        viewer.order(Command::SeekFrame(1));
        viewer.order(Command::SeekFrame(u64::MAX));
        assert!(viewer.0.finish().failure.is_none());
    }
}

#[test]
fn with_no_declaration_a_replay_steps_but_says_that_it_cannot_go_back() {
    let app = || {
        let mut app = app_at(25);
        app.add_systems(FixedUpdate, |mut count: ResMut<Count>| count.0 += 1);
        app
    };
    let mut viewer = Viewer::of(app(), &random_play(app(), 0));
    viewer.order(Command::RunToTick(10));
    assert_eq!(viewer.order(Command::StepTicks(1)), (11, None));
    assert_eq!(viewer.order(Command::SeekTick(3)).0, count(viewer.0.game().world()));
    assert!(viewer.0.playback().unwrap().cannot_go_back);
    assert_eq!(viewer.0.report().compared_ticks, 0);
}

/// It is no part of the state, as a sprite is not.
#[derive(Component)]
struct Look;

#[test]
fn a_rewind_from_a_frame_or_from_a_step_brings_back_what_has_gone_and_the_clocks() {
    for in_step in [false, true] {
        let mut app = app_at(64);
        app.add_plugins(catch::plugin);
        let is_held = |keys: Res<ButtonInput<KeyCode>>| keys.pressed(KeyCode::KeyT);
        app.add_systems(FixedLast, rewind.run_if(is_held));
        app.add_observer(|star: On<Add<catch::Star>>, mut commands: Commands| {
            commands.entity(star.entity).insert(Look);
        });
        let mut play = BevyGame::harness(app);
        let stars = |play: &mut Harness<BevyGame>| {
            let world = play.game_mut().world_mut();
            let mut query = world.query_filtered::<&catch::Position, With<catch::Star>>();
            let mut all: Vec<_> = query.iter(world).map(|it| it.0.map(f32::to_bits)).collect();
            all.sort();
            let (fixed, clock) =
                (world.resource::<Time<Fixed>>(), world.resource::<Time<Virtual>>());
            assert_eq!(fixed.elapsed() + fixed.overstep(), clock.elapsed());
            (fixed.elapsed(), all)
        };
        let past: std::collections::BTreeMap<_, _> = (0..320)
            .map(|_| {
                play.advance_frames(1);
                stars(&mut play)
            })
            .collect();
        play.press(if in_step { Key::KeyT } else { Key::KeyR });
        play.advance(ms(3000));
        let (time, then) = stars(&mut play);
        assert!(time.abs_diff(ms(2000)) < ms(50), "{time:?}");
        assert!(then.len() > 3 && then == past[&time]);
        let world = play.game_mut().world_mut();
        assert_eq!(world.query::<&Look>().iter(world).count(), then.len());
    }
}

#[test]
fn an_entity_that_got_a_declared_component_later_only_loses_that_in_a_rewind() {
    let mut app = app_at(64);
    app.add_plugins(catch::plugin);
    let scenery = app.world_mut().spawn_empty().id();
    app.add_systems(FixedFirst, move |time: Res<Time>, mut commands: Commands| {
        if time.elapsed() == ms(500) {
            commands.entity(scenery).insert(catch::Star);
        }
    });
    let mut play = BevyGame::harness(app);
    play.advance(ms(1000));
    assert!(play.game().world().entity(scenery).contains::<catch::Star>());
    play.press(Key::KeyR);
    play.advance(ms(800));
    assert!(!play.game().world().entity(scenery).contains::<catch::Star>());
}

#[test]
fn a_rewind_takes_virtual_time_back_only_as_far_as_the_steps_go() {
    let mut app = app_at(64);
    app.add_plugins(catch::plugin);
    let is_late = |time: Res<Time<Real>>| time.elapsed() > ms(3000);
    app.configure_sets(RunFixedMainLoop, RunFixedMainLoopSystems::FixedMainLoop.run_if(is_late));
    let mut play = BevyGame::harness(app);
    play.advance(ms(4000));
    play.press(Key::KeyR);
    play.advance(ms(500));
    let elapsed = play.game().world().resource::<Time<Virtual>>().elapsed();
    assert!(elapsed.abs_diff(ms(3500)) < ms(50), "{elapsed:?}");
}
