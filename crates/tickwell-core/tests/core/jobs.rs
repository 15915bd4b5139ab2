//! Spare-time jobs, and workers where there are no threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tickwell_core::host::*;
use tickwell_core::*;

use crate::rig::*;
use crate::simulated::us;
use crate::stage::*;

fn count_to(end: u32) -> impl FnMut() -> Progress<u32> + Send {
    let mut done = 0;
    move || {
        done += 1;
        if done == end { Progress::Done(end) } else { Progress::More(done as f32 / end as f32) }
    }
}

/// A job of 100 slices of 1 ms, which logs its result.
fn load_level(cx: &mut Context<Play>, job: impl Into<Job>) -> TaskId {
    let mut count = count_to(100);
    let slice = move |play: &mut Play| {
        play.clock.advance(ms(1));
        count()
    };
    cx.spare_time(job, slice, |play, _, total| play.log.push(format!("loaded {total}")))
}

#[test]
fn slices_use_nine_tenths_of_the_spare_time_and_delay_no_frame() {
    let mut stage = Stage::new(at_fps(100), |cx| _ = endless(cx, "search", us(100)));
    stage.drawing = ms(4);
    stage.run(secs(1));
    assert!(stage.runs("search") >= 5400);
    assert_eq!((stage.missed(), stage.game.report().lateness.max()), (0, ms(0)));
}

#[test]
fn jobs_share_time_and_not_slices() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        endless(cx, "fine", us(100));
        endless(cx, "coarse", ms(1));
    });
    stage.run(secs(5));
    let ratio = stage.runs("fine") as f64 / stage.runs("coarse") as f64;
    assert!((9.5..10.5).contains(&ratio), "{ratio}");
}

#[test]
fn a_job_reports_progress_and_its_result_even_while_paused_and_then_the_loop_rests() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        cx.pause();
        let job = load_level(cx, "load");
        cx.each_frame("bar", move |play, frame| {
            play.numbers.extend(frame.progress(job).map(|share| (share * 100.0).round() as u64));
        });
    });
    stage.run(secs(1));
    assert!(stage.play().numbers.iter().copied().eq((0..100).step_by(9)));
    assert_eq!(stage.play().log, ["loaded 100"]);
    assert_eq!(stage.game.next_frame(), Wake::OnArrival);
}

#[test]
fn no_job_starves_in_frames_that_are_overloaded_or_uncapped() {
    for settings in [at_fps(100), uncapped()] {
        let mut stage = Stage::new(settings, |cx| {
            endless(cx, "fine", us(100));
            endless(cx, "coarse", ms(2));
        });
        stage.drawing = ms(12);
        stage.run(secs(6));
        assert!(stage.runs("fine") >= 50 && stage.runs("coarse") >= 50);
    }
}

#[test]
fn a_job_too_big_for_the_spare_time_does_not_starve_beside_a_small_one() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        endless(cx, "fine", us(100));
        endless(cx, "coarse", ms(8));
    });
    stage.drawing = us(9500);
    stage.run(secs(6));
    assert!(stage.runs("coarse") >= 50, "{}", stage.runs("coarse"));
}

#[test]
fn one_stall_in_a_slice_does_not_cost_a_job_its_spare_time() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        let mut slices = 0;
        let slice = move |play: &mut Play| {
            slices += 1;
            play.clock.advance(if slices == 500 { ms(500) } else { us(100) });
            Progress::More(0.0)
        };
        cx.spare_time("search", slice, |_, _, ()| {});
    });
    stage.run(secs(2));
    assert!(stage.runs("search") > 13_500, "{}", stage.runs("search"));
    assert_eq!(stage.account("search").overruns, 1);
}

#[test]
fn jobs_stop_while_the_windows_policy_pauses_the_loop() {
    let settings = at_fps(100).hidden(Inactive::Pause);
    let mut stage = Stage::new(settings, |cx| _ = load_level(cx, "load"));
    stage.run(ms(30));
    stage.game.event(Event::Visible(false));
    stage.run(secs(5));
    assert_eq!((stage.runs("load"), stage.game.next_frame()), (27, Wake::OnArrival));
    stage.game.event(Event::Visible(true));
    stage.run(secs(1));
    assert_eq!(stage.play().log, ["loaded 100"]);
}

#[test]
fn jobs_are_paused_resumed_and_cancelled_by_handle_by_group_and_with_the_game() {
    let mut stage = Stage::new(at_fps(100), |cx| {
        let group = cx.new_group();
        let alone = endless(cx, "alone", us(100));
        endless(cx, Job::named("member").group(group), us(100));
        endless(cx, Job::named("ai").pause_with_game(), us(100));
        at(cx, secs(1), move |_, cx| assert!(cx.pause_task(alone)));
        at(cx, secs(2), move |_, cx| cx.pause_group(group));
        at(cx, secs(3), move |_, cx| cx.pause());
        at(cx, secs(4), move |_, cx| cx.resume_group(group));
        at(cx, secs(5), move |_, cx| {
            cx.cancel_group(group);
            cx.resume_task(alone);
        });
        at(cx, secs(6), move |_, cx| assert!(cx.cancel(alone) && !cx.cancel(alone)));
    });
    stage.run(ms(500));
    let names = ["alone", "member", "ai"];
    let busy = [(); 7].map(|()| {
        let before = names.map(|name| stage.runs(name));
        stage.run(ms(100));
        let busy = names.iter().zip(before).filter(|(name, runs)| stage.runs(name) > *runs);
        let busy = busy.map(|(name, _)| *name).collect::<Vec<_>>().join(" ");
        stage.run(ms(900));
        busy
    });
    assert_eq!(busy, ["alone member ai", "member ai", "ai", "", "member", "alone", ""]);
}

#[test]
fn slices_fill_the_time_before_a_blocking_present_and_miss_no_vblank() {
    let mut stage = Stage::new(Settings::new(), |cx| _ = endless(cx, "search", us(100)));
    stage.game.set_display(Some(Rate::hz(100)));
    let origin = stage.clock.now();
    let mut shown = Vec::new();
    for _ in 0..400 {
        while stage.game.run_slice() {}
        let Wake::At(deadline) = stage.game.next_frame() else { panic!("the loop stopped") };
        stage.clock.set(deadline.max(stage.clock.now()));
        stage.game.frame(|play, _| play.clock.advance(ms(2)));
        while stage.game.run_slice() {}
        let vblank = (stage.clock.now() - origin).as_millis() as u64 / 10 + 1;
        stage.clock.set(origin + ms(10 * vblank));
        stage.game.presented(stage.clock.now());
        shown.push(vblank);
    }
    assert_eq!(shown[399] - shown[99], 300);
    assert!(stage.runs("search") > 400 * 45, "{}", stage.runs("search"));
}

#[test]
fn a_worker_without_threads_finishes_in_a_running_paused_or_on_demand_loop() {
    for (settings, paused) in [(at_fps(100), false), (at_fps(100), true), (on_demand(), false)] {
        let mut stage = Stage::new(settings, move |cx| {
            if paused {
                cx.pause();
            }
            cx.spawn("sum", count_to(50), |play, _, sum| play.log.push(format!("{sum:?}")));
        });
        stage.run(secs(1));
        assert_eq!(stage.play().log, ["Ok(50)"]);
    }
}

fn busy_game(downloads: Arc<AtomicU32>) -> Play {
    Play::new(move |cx| {
        for priority in 0..6 {
            let task = FrameTask::named("extra").optional(priority, ms(80));
            cx.each_frame(task, move |play, frame| {
                play.clock.advance(us(1500 + u64::from(frame.random().next_u32() % 1000)));
                play.log.push(format!("{priority} {:?} {:?}", frame.delta(), frame.load()));
            });
        }
        let download = move || Progress::Done(downloads.fetch_add(1, Relaxed));
        let jobs = [
            load_level(cx, "load"),
            cx.spawn("sum", count_to(50), |play, _, sum| play.log.push(format!("sum {sum:?}"))),
            cx.spawn_recorded("get", download, |play, _, got| {
                play.log.push(format!("got {got:?}"))
            }),
        ];
        cx.each_frame("bars", move |play, frame| {
            play.log.push(format!("{:?}", jobs.map(|job| frame.progress(job))));
        });
    })
}

#[test]
fn a_run_with_shed_tasks_slices_and_workers_replays_exactly_and_downloads_once() {
    let downloads = Arc::new(AtomicU32::new(7));
    let play = busy_game(downloads.clone());
    let clock = play.clock.clone();
    let (game, journal) = recording(play, &clock, at_fps(100));
    let mut stage = Stage::of(game);
    stage.run(secs(15));
    assert!(stage.account("extra").skips > 1000);
    let live = stage.game.finish();
    for result in ["loaded 100", "sum Ok(50)", "got Ok(7)"] {
        assert!(live.game.log.iter().any(|line| line == result), "{result}");
    }

    let play = busy_game(downloads.clone());
    let clock = ManualClock::new();
    let mut again = replaying(play, &clock, &journal);
    while again.next_frame() != Wake::Never {
        clock.advance(ms(333));
        again.frame(|_, _| {});
        assert!(!again.run_slice());
    }
    assert!(again.game().log == live.game.log);
    assert_eq!(downloads.load(Relaxed), 8);
}
