//! Seeded games run with the plugin and in Bevy alone, on the same frames, and differ only as the README says.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::InputSystems;
use bevy_input::keyboard::KeyboardInput;
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwell::tickwell::{Harness, Key, Random};
use bevy_tickwell::{BevyGame, StepInput};
use bevy_time::TimeUpdateStrategy;
use bevy_time::prelude::*;

use crate::{app_at, ms, quick_app, roll};

const KEYS: [(Key, KeyCode); 2] = [(Key::KeyA, KeyCode::KeyA), (Key::KeyB, KeyCode::KeyB)];
/// The game presses this one itself.
const PAD_KEY: KeyCode = KeyCode::KeyC;
const ALL: [KeyCode; 3] = [KeyCode::KeyA, KeyCode::KeyB, PAD_KEY];

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Level(u32);

/// Whether each key is down, has just gone down and has just come up.
type KeyFlags = [[bool; 3]; 3];

/// What must be the same with the plugin and without it.
#[derive(Clone, Debug, PartialEq)]
struct Shared {
    real: Duration,
    clocks: [Duration; 5],
    effective_speed: f64,
    level: Level,
    keys: KeyFlags,
    /// `Time` in each step.
    steps: Vec<[Duration; 2]>,
}

#[derive(Clone)]
struct Frame {
    shared: Shared,
    messages: Vec<KeyboardInput>,
    step_keys: Vec<KeyFlags>,
    presses: [usize; 3],
    /// Whether the interface has taken the keys.
    is_taken: bool,
}

#[derive(Resource)]
struct Run {
    dice: Random,
    takes_keys: bool,
    frames: Vec<Frame>,
    messages: Vec<KeyboardInput>,
    steps: Vec<([Duration; 2], KeyFlags)>,
    presses: [usize; 3],
}

fn flags(keys: &ButtonInput<KeyCode>) -> KeyFlags {
    ALL.map(|it| [keys.pressed(it), keys.just_pressed(it), keys.just_released(it)])
}

fn take_keys(
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut messages: MessageReader<KeyboardInput>,
    mut run: ResMut<Run>,
) {
    run.messages = messages.read().cloned().collect();
    if run.takes_keys {
        keys.reset_all();
    }
}

fn note_step(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    input: Option<Res<StepInput>>,
    mut run: ResMut<Run>,
) {
    run.steps.push(([time.elapsed(), time.delta()], flags(&keys)));
    for (count, key) in run.presses.iter_mut().zip(ALL) {
        *count += input.as_ref().map_or(0, |it| it.presses(key));
    }
}

fn note_frame(world: &mut World) {
    let (time, real) = (*world.resource::<Time>(), world.resource::<Time<Real>>().delta());
    let (clock, fixed) = (*world.resource::<Time<Virtual>>(), *world.resource::<Time<Fixed>>());
    let (level, keys) = (**world.resource::<State<Level>>(), flags(world.resource()));
    let run = world.resource_mut::<Run>().into_inner();
    let (steps, step_keys) = run.steps.drain(..).unzip();
    let clocks = [time.delta(), time.elapsed(), clock.elapsed(), fixed.elapsed(), fixed.overstep()];
    run.frames.push(Frame {
        shared: Shared {
            real,
            clocks,
            effective_speed: clock.effective_speed_f64(),
            level,
            keys,
            steps,
        },
        messages: std::mem::take(&mut run.messages),
        step_keys,
        presses: std::mem::take(&mut run.presses),
        is_taken: run.takes_keys,
    });
}

fn meddle(
    mut run: ResMut<Run>,
    mut clock: ResMut<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut next: ResMut<NextState<Level>>,
) {
    let (what, size) = (roll(&mut run.dice, 150), roll(&mut run.dice, 4));
    match what {
        0 => clock.pause(),
        1..8 => clock.unpause(),
        8 => clock.set_relative_speed([0.0, 0.3, 2.5, 40.0][size]),
        9..14 => clock.set_relative_speed(1.0),
        14 => clock.set_max_delta(ms([5, 100, 250, 5000][size])),
        15 => fixed.set_timestep_hz([24.0, 60.0, 64.0, 200.0][size]),
        16 => fixed.discard_overstep(ms(3)),
        17 => fixed.accumulate_overstep(ms(20)),
        18 | 19 => next.set(Level(run.frames.len() as u32)),
        20..26 => run.takes_keys = what == 20,
        26..29 => keys.press(PAD_KEY),
        29..32 => keys.release(PAD_KEY),
        _ => {}
    }
}

fn game(mut app: App, seed: u64) -> App {
    let (frames, messages, steps) = Default::default();
    app.insert_resource(Run {
        dice: Random::new(seed),
        takes_keys: false,
        frames,
        messages,
        steps,
        presses: [0; 3],
    })
    .init_state::<Level>()
    .add_systems(PreUpdate, take_keys.after(InputSystems))
    .add_systems(FixedUpdate, note_step)
    .add_systems(Update, (note_frame, meddle).chain());
    app
}

fn frames_of(world: &World) -> Vec<Frame> {
    world.resource::<Run>().frames.clone()
}

fn with_plugin(seed: u64) -> Vec<Frame> {
    let mut dice = Random::new(!seed);
    let fps = [20, 30, 60, 64, 144, 240][seed as usize % 6];
    let mut play = BevyGame::harness(game(app_at(fps), seed));
    while play.report().frames < 400 {
        let key = KEYS[roll(&mut dice, 2)].0;
        match roll(&mut dice, 20) {
            0 => play.stall(ms(roll(&mut dice, 600) as u64)),
            1..5 => play.tap(key),
            5..12 => play.press(key),
            _ => play.release(key),
        }
        play.advance(ms(roll(&mut dice, 120) as u64));
    }
    let (played, recording) = play.finish();
    let replayed = Harness::replay(BevyGame::new(game(app_at(60), seed)), &recording).unwrap();
    let [played, replayed] = [played, replayed].map(|it| frames_of(it.world()));
    assert!(played.iter().map(|it| &it.step_keys).eq(replayed.iter().map(|it| &it.step_keys)));
    played
}

fn in_bevy_alone(seed: u64, frames: &[Frame]) -> Vec<Frame> {
    let mut app = game(quick_app(), seed);
    for frame in frames {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(frame.shared.real));
        app.world_mut().write_message_batch(frame.messages.clone());
        app.update();
    }
    frames_of(app.world())
}

/// How often a frame's `Update` has seen a key go down. One that the game presses shows in the next frame.
fn presses_in(frames: &[Frame], place: usize, key: usize) -> usize {
    let mut was_down = place > 0 && frames[place - 1].shared.keys[key][0];
    if ALL[key] == PAD_KEY {
        return usize::from(!was_down && frames[place].shared.keys[key][0]);
    }
    let messages = frames[place].messages.iter().filter(|it| it.key_code == ALL[key]);
    let is_press =
        |it: &&KeyboardInput| !std::mem::replace(&mut was_down, it.state.is_pressed()) && was_down;
    if frames[place].is_taken { 0 } else { messages.filter(is_press).count() }
}

/// Whether four steps follow before a pause, a change of state or the interface can drop a press.
fn is_undisturbed(frames: &[Frame], place: usize) -> bool {
    let level = frames[place.saturating_sub(1)].shared.level;
    let is_calm =
        |it: &&Frame| it.shared.effective_speed > 0.0 && it.shared.level == level && !it.is_taken;
    frames[place..].iter().take_while(is_calm).map(|it| it.shared.steps.len()).sum::<usize>() >= 4
}

#[test]
fn frames_and_clocks_are_bevys_own_and_steps_differ_only_in_how_they_get_presses() {
    let mut all_presses = 0;
    for seed in 0..18 {
        let ours = with_plugin(seed);
        let stock = in_bevy_alone(seed, &ours);
        for (place, (ours, stock)) in ours.iter().zip(&stock).enumerate() {
            assert_eq!(ours.shared, stock.shared, "seed {seed}, frame {place}");
        }
        for key in 0..ALL.len() {
            let (mut made, mut sure, mut seen, mut steady_steps) = (0, 0, 0, 0);
            for (place, (ours, theirs)) in ours.iter().zip(&stock).enumerate() {
                let context = format!("seed {seed}, frame {place}, key {key}");
                let presses = presses_in(&stock, place, key);
                made += presses;
                sure += if is_undisturbed(&stock, place) { presses } else { 0 };
                seen += ours.presses[key];
                assert!(seen <= made, "a step has a press that no frame had: {context}");
                let [is_down, pressed, released] = theirs.shared.keys[key];
                let was_down = place > 0 && stock[place - 1].shared.keys[key][0];
                if pressed || released || is_down != was_down {
                    steady_steps = 0;
                    continue;
                }
                for (ours, theirs) in ours.step_keys.iter().zip(&theirs.step_keys) {
                    steady_steps += 1;
                    assert!(
                        steady_steps <= 3 || ours[key] == theirs[key],
                        "a key differs: {context}"
                    );
                }
            }
            assert!(seen >= sure, "a press is lost: seed {seed}, key {key}");
            all_presses += seen;
        }
    }
    assert!(all_presses > 500, "{all_presses}");
}
