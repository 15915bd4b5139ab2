//! Who pauses a task, whose it is, and what it can do to itself.

use tickwell_core::*;

use crate::rig::*;

type Script = Box<dyn FnOnce(&mut Counter, &mut Context<Counter>)>;

/// Counts how often its tasks have run.
#[derive(Default)]
struct Counter {
    runs: u32,
    screens: States<()>,
    script: Option<Script>,
}

impl Game for Counter {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        self.script.take().unwrap()(self, cx);
        Ok(())
    }
}

/// How often the tasks that `script` starts have run in a second.
fn runs(script: impl FnOnce(&mut Counter, &mut Context<Counter>) + 'static) -> u32 {
    let mut play = Harness::new(Counter { script: Some(Box::new(script)), ..Counter::default() });
    play.advance(secs(1));
    play.game().runs
}

type Then = fn(&mut Counter, &mut Context<Counter>);
type Start = fn(&mut Context<Counter>, Then) -> TaskId;

/// A task of each kind, which calls a function once.
const KINDS: [Start; 6] = [
    |cx, then| cx.after(ms(20), move |game, tick| then(game, tick)),
    |cx, then| cx.schedule_real(Schedule::after(ms(20)), move |game, frame, _| then(game, frame)),
    |cx, then| {
        let mut then = Some(then);
        cx.each_frame("task", move |game, frame| _ = then.take().map(|then| then(game, frame)))
    },
    |cx, then| cx.spare_time("job", |_| Progress::Done(()), move |game, cx, ()| then(game, cx)),
    |cx, then| cx.spawn("job", || Progress::Done(()), move |game, cx, _| then(game, cx)),
    |cx, then| cx.spawn_recorded("job", || Progress::Done(()), move |game, cx, _| then(game, cx)),
];

const COUNT: Then = |game, _| game.runs += 1;

#[test]
fn a_task_runs_only_when_neither_it_nor_its_group_is_paused() {
    // P and R pause and resume the task. A menu covers its state at C, and is left at L.
    let stories =
        [("PCL", 0), ("CPL", 0), ("CR", 0), ("PCR", 0), ("CL", 1), ("PCLR", 1), ("PCRL", 1)];
    for (start, (story, expected)) in KINDS.into_iter().flat_map(|it| stories.map(|s| (it, s))) {
        let got = runs(move |game, cx| {
            let play = game.screens.push(cx, ());
            let task = cx.in_group(play, |cx| start(cx, COUNT));
            for step in story.chars() {
                match step {
                    'P' => assert!(cx.pause_task(task)),
                    'R' => assert!(cx.resume_task(task)),
                    'C' => _ = game.screens.push(cx, ()),
                    _ => _ = game.screens.pop(cx),
                }
            }
        });
        assert_eq!(got, expected, "{story}");
    }
}

#[test]
fn what_any_task_starts_in_a_scope_ends_with_its_state_however_deep() {
    let start_grandchild: Then = |_, cx| {
        cx.after(ms(20), |_, tick| _ = tick.after(ms(500), |game, _| game.runs += 1));
    };
    for (start, is_scope) in KINDS.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let got = runs(move |game, cx| {
            let state = game.screens.push(cx, ());
            let begin = |cx: &mut Context<Counter>| start(cx, start_grandchild);
            _ = if is_scope { cx.in_scope(state, begin) } else { cx.in_group(state, begin) };
            cx.after(ms(300), |game, tick| {
                tick.after(ms(100), |game, _| game.runs += 10);
                game.screens.pop(tick);
            });
        });
        assert_eq!(got, if is_scope { 10 } else { 11 });
    }
}

#[test]
fn what_a_task_starts_after_it_has_left_or_covered_its_own_state_shares_that_fate() {
    let leave: Then = |game, cx| {
        game.screens.pop(cx);
        KINDS.iter().for_each(|start| _ = start(cx, |game, _| game.runs += 1));
    };
    let cover: Then = |game, cx| {
        let menu = game.screens.push(cx, ());
        KINDS.iter().for_each(|start| _ = start(cx, |game, _| game.runs += 1));
        cx.in_group(menu, |cx| cx.after(ms(20), |game, _| game.runs += 100));
    };
    for (then, expected) in [(leave, 0), (cover, 100)] {
        let got = runs(move |game, cx| {
            let state = game.screens.push(cx, ());
            cx.in_scope(state, |cx| cx.after(ms(20), move |game, tick| then(game, tick)));
        });
        assert_eq!(got, expected);
    }
}

#[test]
fn a_closure_that_runs_once_is_told_that_it_cannot_move_itself() {
    let got = runs(|_, cx| {
        let own = std::rc::Rc::new(std::cell::Cell::new(None));
        let task = own.clone();
        own.set(Some(cx.after(ms(20), move |game, tick| {
            assert!(!tick.reschedule(task.get().unwrap(), ms(20)));
            game.runs += 1;
        })));
    });
    assert_eq!(got, 1);
}

fn move_self(game: &mut Counter, cx: &mut Context<Counter>, task: TaskId) {
    game.runs += 1;
    cx.after(secs(9), |_, _| {});
    if game.runs < 5 {
        assert!(cx.reschedule(task, ms(100)));
        assert_eq!(cx.remaining(task), Some(ms(100)));
    }
}

#[test]
fn a_timer_can_move_itself_in_its_last_firing() {
    for schedule in [Schedule::after(ms(100)), Schedule::every_millis(100).times(1)] {
        let on_game_time = runs(move |_, cx| {
            _ = cx.schedule(schedule, |game, cx, due| move_self(game, cx, due.task))
        });
        let on_real_time = runs(move |_, cx| {
            cx.schedule_real(schedule, |game, cx, due| move_self(game, cx, due.task));
        });
        assert_eq!((on_game_time, on_real_time), (5, 5));
    }
}

#[test]
fn a_timer_that_moves_itself_still_obeys_what_was_done_to_its_state_in_that_firing() {
    let leave: Then = |game, cx| _ = game.screens.pop(cx);
    let cover: Then = |game, cx| _ = game.screens.push(cx, ());
    for (change, is_moved) in [(leave, false), (cover, true)] {
        let got = runs(move |game, cx| {
            let once = Schedule::after(ms(100)).group(game.screens.push(cx, ()));
            cx.schedule(once, move |game, tick, due| {
                game.runs += 1;
                assert_eq!(tick.remaining(due.task), None);
                change(game, tick);
                assert_eq!(tick.reschedule(due.task, ms(100)), is_moved);
            });
        });
        assert_eq!(got, 1);
    }
}

#[test]
fn a_worker_that_panics_on_the_harness_gives_an_error_as_on_a_thread() {
    let got = runs(|_, cx| {
        let done = |game: &mut Counter, _: &mut FrameContext<Counter>, result: Result<(), _>| {
            assert_eq!(result, Err(WorkerError::Panicked("no map".into())));
            game.runs += 1;
        };
        cx.spawn("load", || panic!("no map"), done);
        cx.spawn_recorded("load", || panic!("no {}", "map".to_owned()), done);
    });
    assert_eq!(got, 2);
}
