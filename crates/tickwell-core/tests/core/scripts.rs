//! Scripts: their steps, their times, and what pauses and ends them.

use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::rig::*;

#[derive(Serialize, Deserialize)]
struct Part(u32);

impl Message for Part {
    const NAME: &'static str = "part";
}

type Steps = fn(&mut Theatre, &mut Script<Theatre>);

/// One script, at 100 ticks a second. Its time begins in tick 1.
struct Theatre {
    steps: Steps,
    cues: Vec<(&'static str, u64)>,
    x: f32,
    screens: States<()>,
    task: Option<TaskId>,
    wakes: u32,
}

impl Theatre {
    /// Notes the milliseconds since the script began, as far as ticks can tell.
    fn cue(&mut self, script: &mut Script<Self>, name: &'static str) {
        script.once(|tick| self.cues.push((name, (tick.number() - 1) * 10)));
    }
}

impl Game for Theatre {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        let group = self.screens.push(cx, ());
        self.task = Some(cx.in_scope(group, |cx| cx.start_script(&Part(0))));
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.input().pressed(Key::KeyM) {
            self.screens.push(tick, ());
        }
        if tick.input().pressed(Key::Escape) {
            self.screens.pop(tick);
        }
        tick.run_scripts(|Part(_), script| {
            self.wakes += 1;
            (self.steps)(self, script);
        });
        self.task.take_if(|task| !tick.is_alive(*task));
    }
}

fn theatre(steps: Steps) -> Theatre {
    Theatre { steps, cues: vec![], x: 0.0, screens: States::default(), task: None, wakes: 0 }
}

fn staged(steps: Steps) -> Harness<Theatre> {
    Harness::with_settings(theatre(steps), Settings::new().tick_rate(Rate::hz(100)))
}

fn cues_of(steps: Steps) -> Vec<(&'static str, u64)> {
    let mut play = staged(steps);
    play.advance(secs(5));
    assert_eq!(play.game().task, None, "the script has not ended");
    play.finish().0.cues
}

fn space(tick: &mut Tick<Theatre>) -> bool {
    tick.input().pressed(Key::Space)
}

#[test]
fn the_boss_glides_waits_fires_three_times_waits_for_the_player_and_repeats() {
    let mut play = staged(|it, script| {
        script.forever(|script| {
            script.tween(&mut it.x, 100.0, secs(1), Ease::Linear);
            script.wait(ms(500));
            script.repeat(3, |script| {
                it.cue(script, "fire");
                script.wait(ms(200));
            });
            script.timeout(secs(5), |script| script.until(space));
        });
    });
    play.advance_ticks(26);
    assert_eq!(play.game().x, 25.0);
    play.advance_ticks(1000 - 26);
    play.tap(Key::Space);
    play.advance(secs(2));
    let times: Vec<u64> = play.game().cues.iter().map(|cue| cue.1).collect();
    assert_eq!(times, [1500, 1700, 1900, 8600, 8800, 9000, 11_500, 11_700, 11_900]);
    assert_eq!(play.game().x, 100.0);
}

#[test]
fn waits_carry_their_remainders_so_a_loop_does_not_drift() {
    let mut play = staged(|it, script| {
        script.forever(|script| {
            script.wait(ms(13));
            script.tween(&mut it.x, 1.0, ms(4), Ease::Linear);
            script.together(|script| script.wait(ms(6)));
            script.timeout(ms(7), |script| script.until(|_| false));
            script.until(|_| true);
            it.cue(script, "round");
        });
    });
    play.advance_ticks(30_001);
    assert_eq!(play.game().cues.len(), 10_000);
}

#[test]
fn waits_that_are_shorter_than_a_tick_go_round_several_times_in_it() {
    let cues = cues_of(|it, script| {
        script.repeat(6, |script| {
            script.wait(ms(3));
            it.cue(script, "a");
        });
    });
    assert_eq!(cues.iter().map(|cue| cue.1).collect::<Vec<_>>(), [10, 10, 10, 20, 20, 20]);
}

#[test]
fn steps_that_run_together_end_with_the_last() {
    let cues = cues_of(|it, script| {
        script.together(|script| {
            it.cue(script, "at once");
            script.sequence(|script| {
                script.wait(ms(300));
                it.cue(script, "long");
            });
            script.sequence(|script| {
                script.wait(ms(100));
                it.cue(script, "short");
            });
        });
        it.cue(script, "after");
    });
    assert_eq!(cues, [("at once", 0), ("short", 100), ("long", 300), ("after", 300)]);
}

#[test]
fn a_race_ends_with_the_first_and_the_others_stop_where_they_are() {
    let cues = cues_of(|it, script| {
        script.race(|script| {
            script.wait(ms(200));
            script.forever(|script| {
                it.cue(script, "loser");
                script.wait(ms(100));
            });
        });
        it.cue(script, "after");
        script.race(|_| {});
        script.wait(ms(50));
        it.cue(script, "last");
    });
    assert_eq!(cues, [("loser", 0), ("loser", 100), ("after", 200), ("last", 250)]);
}

#[test]
fn of_conditions_that_come_true_in_one_tick_only_the_first_branch_of_a_race_goes_on() {
    let cues = cues_of(|it, script| {
        script.race(|script| {
            for name in ["first", "second"] {
                script.sequence(|script| {
                    script.until(|tick| tick.number() > 10);
                    it.cue(script, name);
                });
            }
        });
        script.until(|_| true);
        it.cue(script, "after");
    });
    assert_eq!(cues, [("first", 100), ("after", 100)]);
}

#[test]
fn a_timeout_stops_its_steps_at_its_very_moment_and_ends_early_with_them() {
    let cues = cues_of(|it, script| {
        script.timeout(ms(103), |script| {
            script.wait(ms(102));
            it.cue(script, "in time");
            script.wait(ms(2));
            it.cue(script, "too late, though in the same tick");
        });
        script.timeout(secs(9), |script| script.wait(ms(97)));
        it.cue(script, "after");
    });
    assert_eq!(cues, [("in time", 110), ("after", 200)]);
}

#[test]
fn a_loop_sees_one_press_once() {
    let mut play = staged(|it, script| {
        script.forever(|script| {
            script.until(space);
            it.cue(script, "fire");
        });
    });
    for _ in 0..3 {
        play.advance_ticks(5);
        play.tap(Key::Space);
    }
    play.advance_ticks(5);
    assert_eq!(play.game().cues, [("fire", 50), ("fire", 100), ("fire", 150)]);
}

#[test]
fn no_loop_can_hang_a_tick() {
    let mut timeless = staged(|it, script| script.forever(|script| it.cue(script, "each tick")));
    timeless.advance_ticks(10);
    assert_eq!(timeless.game().cues.len(), 10);

    let mut endless = staged(|it, script| {
        script.repeat(u32::MAX, |script| {
            script.repeat(u32::MAX, |script| script.once(|_| it.x += 1.0));
        });
    });
    endless.advance_ticks(2);
    assert_eq!(endless.game().x, 2.0 * 65_536.0);
}

#[test]
fn a_value_and_a_length_are_those_with_which_their_step_began() {
    let cues = cues_of(|it, script| {
        script.together(|script| {
            script.tween(&mut it.x, 100.0, secs(1), Ease::Linear);
            script.sequence(|script| {
                script.wait(ms(100));
                let x = it.x;
                script.wait(ms(10 * x as u64));
                it.cue(script, "waited");
                script.with(
                    |_| x < 25.0,
                    |script, was_early| {
                        script.wait(ms(500));
                        it.cue(script, if was_early { "early" } else { "late" });
                    },
                );
            });
        });
    });
    assert_eq!(cues, [("waited", 200), ("early", 700)]);
}

#[test]
fn a_script_pauses_while_its_state_is_covered_and_ends_with_it() {
    let mut play = staged(|it, script| {
        script.forever(|script| {
            script.wait(ms(100));
            it.cue(script, "beat");
        });
    });
    for (ticks, key) in [(15, Key::KeyM), (100, Key::Escape), (20, Key::Escape)] {
        play.advance_ticks(ticks);
        play.tap(key);
    }
    play.advance(secs(1));
    assert_eq!(play.game().cues, [("beat", 100), ("beat", 1200), ("beat", 1300)]);
    assert_eq!(play.game().task, None);
}

#[test]
fn what_a_script_starts_ends_with_its_state_too() {
    let mut play = staged(|_, script| {
        script.once(|tick| _ = tick.after(ms(100), |it, _| it.x = 1.0));
    });
    play.advance_ticks(5);
    play.tap(Key::Escape);
    play.advance(secs(1));
    assert_eq!(play.game().x, 0.0);
}

#[test]
fn a_script_that_cancels_or_pauses_itself_takes_no_further_step() {
    let cues = cues_of(|it, script| {
        let task = script.task();
        script.once(|tick| {
            tick.pause_task(task);
            tick.after(ms(100), move |_, tick| _ = tick.resume_task(task));
        });
        it.cue(script, "resumed");
        script.once(|tick| _ = tick.cancel(task));
        it.cue(script, "cancelled");
    });
    assert_eq!(cues, [("resumed", 100)]);
}

#[test]
fn a_script_whose_entity_is_gone_ends_and_one_that_sleeps_is_not_looked_at() {
    let mut play = staged(|it, script| {
        if it.cues.len() < 2 {
            script.forever(|script| {
                it.cue(script, "beat");
                script.wait(secs(1));
            });
        }
    });
    play.advance(secs(9));
    assert_eq!((play.game().cues.len(), play.game().wakes, play.game().task), (2, 3, None));
}

#[test]
fn a_script_wakes_a_loop_that_idles_on_demand() {
    let steps: Steps = |it, script| {
        script.wait(secs(60));
        it.cue(script, "woke");
    };
    let mut play = Harness::with_settings(theatre(steps), on_demand());
    let waited = play.advance_until(secs(99), |it| !it.cues.is_empty());
    assert!((secs(60)..ms(60_100)).contains(&waited) && play.report().frames < 9, "{waited:?}");
}

#[test]
#[should_panic = "a script cannot keep a value of the type"]
fn a_value_that_does_not_survive_encoding_fails_the_game() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Vague {
        Number(u8),
    }
    staged(|_, script| script.with(|_| Vague::Number(1), |_, _| {})).advance_ticks(1);
}

#[test]
fn each_easing_follows_its_usual_formula() {
    use std::f64::consts::PI;
    let bounce_out = |x: f64| match x * 2.75 {
        ..1.0 => 7.5625 * x * x,
        ..2.0 => 7.5625 * (x - 1.5 / 2.75).powi(2) + 0.75,
        ..2.5 => 7.5625 * (x - 2.25 / 2.75).powi(2) + 0.9375,
        _ => 7.5625 * (x - 2.625 / 2.75).powi(2) + 0.984_375,
    };
    let formulas: [(Curve, &dyn Fn(f64) -> f64); 10] = [
        (Curve::Sine, &|x| 1.0 - (x * PI / 2.0).cos()),
        (Curve::Quad, &|x| x.powi(2)),
        (Curve::Cubic, &|x| x.powi(3)),
        (Curve::Quart, &|x| x.powi(4)),
        (Curve::Quint, &|x| x.powi(5)),
        (Curve::Expo, &|x| (10.0 * x - 10.0).exp2()),
        (Curve::Circ, &|x| 1.0 - (1.0 - x * x).sqrt()),
        (Curve::Back, &|x| 2.70158 * x.powi(3) - 1.70158 * x * x),
        (Curve::Elastic, &|x| -(10.0 * x - 10.0).exp2() * ((10.0 * x - 10.75) * PI / 1.5).sin()),
        (Curve::Bounce, &|x| 1.0 - bounce_out(1.0 - x)),
    ];
    for (curve, ease_in) in formulas {
        for time in (1..256_u16).map(|step| f32::from(step) / 256.0) {
            let x = f64::from(time);
            let both = if x < 0.5 { ease_in(2.0 * x) } else { 2.0 - ease_in(2.0 - 2.0 * x) } / 2.0;
            let wanted = [ease_in(x), 1.0 - ease_in(1.0 - x), both];
            for (ease, wanted) in [Ease::In, Ease::Out, Ease::InOut].into_iter().zip(wanted) {
                let ease = ease(curve);
                assert!((f64::from(ease.apply(time)) - wanted).abs() < 1e-6, "{ease:?} at {time}");
                assert_eq!(
                    [-1.0, f32::NAN, 0.0, 1.0, 2.0].map(|it| ease.apply(it)),
                    [0.0, 0.0, 0.0, 1.0, 1.0]
                );
            }
        }
    }
}
