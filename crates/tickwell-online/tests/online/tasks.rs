//! The tasks and messages of the ticks, and those of the local player's hooks.

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Command, Ease, Harness, Message, States, TaskId, Unrecorded};
use tickwell_online::OnlineHarness;

use crate::tally::*;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Bee(usize);

impl Message for Bee {
    const NAME: &'static str = "bee";
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Swarm {
    heights: [f32; 8],
    stings: u32,
    beats: u32,
    rounds: States<u32>,
    tasks: Vec<TaskId>,
    posts: u32,
}

/// Its hooks outside the ticks do all that a couch game's may do to its tasks.
#[derive(Clone)]
struct Garden {
    state: (Tally, Swarm),
    screens: States<bool>,
    notices: u32,
    frames: u32,
}

fn garden() -> Garden {
    Garden {
        state: (Tally::new(2), Swarm::default()),
        screens: States::default(),
        notices: 0,
        frames: 0,
    }
}

impl Game for Garden {
    const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.state);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let play = self.screens.push(cx, false);
        cx.in_scope(play, |cx| {
            (0..8).for_each(|bee| _ = cx.start_script(&Bee(bee)));
            cx.schedule(Schedule::every_millis(100), |garden, _, _| garden.state.1.beats += 1);
            cx.each_frame("count", |garden, _| garden.frames += 1);
        });
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        if *event == Event::press(Key::Escape) {
            self.screens.push(cx, true);
            cx.hit_stop(5);
            cx.set_tick_rate(Rate::hz(30));
            cx.after(ms(200), |garden, _| garden.notices += 1);
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let (tally, swarm) = &mut self.state;
        tally.step(tick);
        assert_eq!(tick.recorded(|| 1), Err(Unrecorded::Online));
        swarm.posts += u32::from(tick.receive::<Bee>().is_some());
        if tally.players[1].pressed(Act::Tap) {
            swarm.rounds.push(tick, 0);
            swarm.tasks = vec![tick.after(ms(50), |_, _| {}), tick.each_frame("late", |_, _| {})];
            tick.post(&Bee(0)).unwrap();
        }
        tick.run_scripts(|Bee(bee), script| {
            script.forever(|script| {
                script.with(
                    |tick| tick.random().range(10..300),
                    |script, rest| {
                        script.wait(ms(rest as u64));
                        script.tween(&mut swarm.heights[bee], rest as f32, ms(70), Ease::Linear);
                    },
                );
                script.until(|_| tally.players[bee % 2].pressed(Act::Tap));
                script.once(|_| swarm.stings += 1);
            });
        });
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        assert_eq!(frame.recorded(|| 1), Ok(1));
        if frame.number().is_multiple_of(7) {
            frame.post(&Bee(1)).unwrap();
            frame.new_group();
            frame.after(ms(30), |_, _| {});
        }
    }
}

#[test]
fn a_menu_and_its_timers_stay_on_one_machine_while_scripts_and_timers_go_back_and_replay() {
    let settings = [Settings::new(), Settings::new().frame_rate(Rate::hz(144))];
    let mut machines = OnlineHarness::with_settings(rough_link(0), &settings, |_, online| {
        online.play(garden, |it| &mut it.state.0.players)
    });
    machines.advance(ms(1000));
    let before = tap_at_random(&mut machines, &[0, 1], 0, ms(1000));
    machines[0].tap(Key::Escape);
    machines.advance(ms(50));
    let frames = machines[0].game().frames;
    let after = tap_at_random(&mut machines, &[0, 1], 1, ms(2000));
    machines.advance(ms(500));

    let [paused, other] = [0, 1].map(|it| machines[it].game());
    assert!((paused.notices, paused.frames, other.notices) == (1, frames, 0) && other.frames > 500);
    let swarm = &paused.state.1;
    assert!(
        swarm.beats > 38 && swarm.stings > 40 && (1..=before[1] + after[1]).contains(&swarm.posts)
    );
    machines[0].command(Command::Exit);
    machines.advance(ms(50));
    let replayed = Harness::replay(garden(), &machines[0].recording()).unwrap();
    assert_eq!(replayed.state.1.stings, machines[0].game().state.1.stings);
}
