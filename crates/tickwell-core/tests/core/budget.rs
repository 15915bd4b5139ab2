//! A frame's budget: what is spread, what is shed, and what is accounted for.

use std::time::Duration;

use tickwell_core::host::*;
use tickwell_core::*;

use crate::rig::*;
use crate::simulated::us;
use crate::stage::*;

fn optional(name: &'static str, priority: i32, limit: u64) -> FrameTask {
    FrameTask::named(name).optional(priority, ms(limit))
}

#[test]
fn tasks_that_run_every_nth_frame_are_spread_evenly() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        for every in [2, 4, 4, 4, 4, 8, 8, 8, 8] {
            costing(cx, FrameTask::named("map").every(every), ms(1));
        }
    });
    stage.run(ms(800));
    assert!(stage.game.report().recent().all(|frame| frame.cost == ms(2)));
    assert_eq!(stage.runs("map"), 160);
}

#[test]
fn the_least_important_task_is_shed_and_room_is_kept_for_drawing() {
    for (drawing, expected) in [(0, [100, 100, 100]), (3, [0, 100, 100]), (6, [0, 0, 100])] {
        let names = ["dust", "smoke", "shadows"];
        let mut stage = Stage::new(at_fps(100), move |cx| {
            for (priority, name) in (0..).zip(names) {
                costing(cx, optional(name, priority, 60_000), us(2500));
            }
        });
        stage.drawing = ms(drawing);
        stage.run(secs(1));
        let before = names.map(|name| stage.runs(name));
        let missed = stage.missed();
        stage.run(secs(1));
        assert_eq!([0, 1, 2].map(|n| stage.runs(names[n]) - before[n]), expected);
        assert_eq!(stage.missed(), missed);
        assert_eq!(stage.runs("dust") + stage.account("dust").skips, stage.game.report().frames);
    }
}

#[test]
fn the_longest_wait_wins_over_the_deadline_and_the_task_gets_all_the_time_since() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        costing(cx, "physics", ms(5));
        cx.each_frame(optional("weather", 0, 100), |play, frame| {
            play.clock.advance(ms(6));
            play.numbers.push(frame.delta().as_millis() as u64);
        });
    });
    stage.run(ms(1050));
    assert_eq!(stage.play().numbers[1..], [100; 10]);
    assert_eq!((stage.missed(), stage.account("weather").overruns), (11, 11));
    assert_eq!(stage.account("physics").overruns, 0);
    let mut late = stage.game.report().recent().filter_map(|frame| frame.overrun);
    assert!(late.all(|name| name == "weather"));
}

#[test]
fn a_task_shed_from_the_last_frame_before_a_rest_still_runs() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        costing(cx, "physics", ms(5));
        costing(cx, optional("weather", 0, 500), ms(6));
        at(cx, ms(100), |_, cx| cx.pause());
    });
    stage.run(ms(500));
    assert_eq!((stage.runs("weather"), stage.game.next_frame()), (2, Wake::OnArrival));
}

#[test]
fn one_stall_inside_a_task_a_slice_or_drawing_does_not_shed_work_for_long() {
    for stalled in ["smoke", "search", "draw"] {
        let mut play = Harness::with_settings(
            Play::new(|cx| {
                cx.each_frame(optional("smoke", 0, 1000), |_, _| {});
                cx.spare_time("search", |_| Progress::More(0.0), |_, _, ()| {});
            }),
            at_fps(100),
        );
        let account = |play: &Harness<Play>, name| {
            let account = play.report().accounts().iter().find(|it| it.name == name).unwrap();
            (account.cost.count(), account.skips)
        };
        ["smoke", "search", "draw"].into_iter().for_each(|name| play.set_cost(name, ms(2)));
        play.advance(secs(1));
        play.set_cost(stalled, ms(200));
        play.advance(ms(150));
        play.set_cost(stalled, ms(2));
        let slices = account(&play, "search").0;
        play.advance(secs(1));
        assert!(account(&play, "smoke").1 <= 2, "{stalled}: {:?}", account(&play, "smoke"));
        assert!(account(&play, "search").0 - slices >= 190, "{stalled}");
    }
}

/// Runs 20 s of 10 ms frames with 4 ms of required work, and tasks of these costs in microseconds
/// and limits in milliseconds. Costs vary by up to `noise` percent.
fn overload(tasks: Vec<(u64, u64)>, noise: u64) {
    let story = format!("{tasks:?} with {noise}% of noise");
    assert_eq!(tasks.iter().map(|task| task.0).sum::<u64>(), 12_000);
    let mut stage = Stage::new(at_fps(100), move |cx| {
        let spend = move |cost: u64, play: &mut Play, frame: &mut FrameContext<Play>| {
            let percent = 100 - noise + u64::from(frame.random().next_u32()) % (2 * noise + 1);
            play.clock.advance(us(cost * percent / 100));
            play.numbers.push(cost * percent / 100);
        };
        cx.each_frame("physics", move |play, frame| spend(3000, play, frame));
        for (priority, (cost, limit)) in (0..).zip(tasks) {
            cx.each_frame(optional("extra", priority, limit), move |play, frame| {
                spend(cost, play, frame);
                if frame.delta() > ms(limit) {
                    play.log.push(format!("{:?} in frame {}", frame.delta(), frame.number()));
                }
            });
        }
    });
    stage.drawing = ms(1);
    stage.run(secs(20));
    let used = stage.play().numbers.iter().sum::<u64>() + 1000 * stage.game.report().frames;
    let used = used as f64 / 20e6;
    let missed = stage.missed();
    let late = &stage.play().log;
    assert!(
        missed <= 20 && used >= 0.85 && late.is_empty(),
        "{story}: {missed} missed, {used} used, waits of {late:?}"
    );
}

#[test]
fn equal_tasks_that_ask_too_much_fill_frames_and_keep_deadlines_and_limits() {
    for noise in [0, 10, 30] {
        overload(vec![(1000, 100); 12], noise);
        overload(vec![(200, 50); 60], noise);
        overload(vec![(500, 250); 24], noise);
    }
}

#[test]
fn mixed_tasks_that_ask_too_much_fill_frames_and_keep_deadlines_and_limits() {
    for noise in [0, 10, 30] {
        overload([(2000, 200), (1000, 100), (600, 50), (400, 30)].repeat(3), noise);
        overload([(3000, 100), (1500, 250), (750, 60), (500, 100), (250, 40)].repeat(2), noise);
    }
}

#[test]
fn tasks_that_have_never_run_are_tried_in_good_time_and_not_all_in_one_frame() {
    let mixed = [12, 6, 15, 8, 10, 5, 20, 9, 11, 4, 13, 7];
    for turn in 0..24 {
        let mut stage = Stage::new(at_fps(60), move |cx| {
            let period = Rate::hz(60).period();
            costing(cx, "physics", period * 2 / 5);
            for index in 0..12 {
                let priority = if turn < 12 { -index } else { index };
                let share = mixed[(index + turn) as usize % 12];
                costing(cx, optional("extra", priority, 100), period * share / 100);
            }
        });
        stage.run(secs(4));
        assert_eq!(stage.missed(), 0, "turn {turn}");
    }
}

#[test]
fn the_load_signal_changes_only_on_lasting_and_clear_evidence() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        cx.each_frame("watch", |play, frame| play.numbers.push(frame.load() as u64));
    });
    let mut load_after = |span: Duration, percent: u64| {
        stage.drawing = us(percent * 100);
        stage.run(span);
        [Load::Light, Load::Normal, Load::Heavy][*stage.play().numbers.last().unwrap() as usize]
    };
    assert_eq!(load_after(secs(3), 85), Load::Normal);
    assert_eq!(load_after(secs(1), 95), Load::Heavy);
    assert_eq!(load_after(secs(3), 80), Load::Heavy);
    assert_eq!(load_after(secs(3), 55), Load::Normal);
    assert_eq!(load_after(secs(1), 30), Load::Normal);
    assert_eq!(load_after(secs(2), 30), Load::Light);
    assert_eq!(load_after(ms(10), 2000), Load::Light);
    assert_eq!(load_after(secs(3), 60), Load::Light);
    assert_eq!(load_after(secs(1), 70), Load::Normal);
}

#[test]
fn many_quick_timers_are_all_counted_and_a_slow_one_among_them_stands_out() {
    let quick = Duration::from_nanos(100);
    for slow_one in [0, 31, 32, 50, 63, 64, 199] {
        let mut stage = Stage::new(at_fps(100), move |cx| {
            for (name, count) in [("sparks", 200), ("smoke", 45), ("sparks", 70)] {
                for number in 0..count {
                    let cost = if (count, number) == (200, slow_one) { ms(2) } else { quick };
                    let schedule = Schedule::after(ms(5)).named(name);
                    cx.schedule(schedule, move |play, _, _| play.clock.advance(cost));
                }
            }
        });
        stage.run(ms(100));
        let [sparks, smoke] = ["sparks", "smoke"].map(|name| &stage.account(name).cost);
        assert_eq!(
            (sparks.count(), sparks.total(), sparks.max()),
            (270, quick * 269 + ms(2), ms(2))
        );
        assert!(sparks.percentile(99.0) < 2 * quick);
        assert_eq!((smoke.count(), smoke.total(), smoke.max()), (45, quick * 45, quick));
        assert_eq!(stage.account("tick").cost.total(), Duration::ZERO);
    }
}
