//! A save of one build of a game, loaded in another, goes on rightly or is refused by name.

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwell_core::*;

use crate::ledger::Table;
use crate::rig::*;
use crate::writing::Disk;

type Log = Vec<String>;

/// What differs between two builds of the game.
#[derive(Clone, Copy)]
struct Build {
    release: &'static str,
    start: fn(&mut Context<Quest>),
    tick: fn(&mut Log, &[u8], &mut Tick<Quest>),
}

const EMPTY: Build = Build { release: "1.0", start: |_| {}, tick: |_, _, _| {} };

/// Saves on F2 and loads on F4.
#[derive(Clone)]
struct Quest {
    log: Log,
    build: Build,
    /// The steps of a generated script.
    plot: Vec<u8>,
    refusal: Option<String>,
}

impl Game for Quest {
    const STATE: State<Self> = State::part(&|quest: &mut Self| &mut quest.log);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        (self.build.start)(cx);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        if *event == Event::press(Key::F2) {
            cx.save("quick").then(|_, _, outcome| outcome.unwrap());
        } else if *event == Event::press(Key::F4) {
            cx.load_save("quick")
                .then(|it, _, outcome| it.refusal = outcome.err().map(|it| it.to_string()));
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        (self.build.tick)(&mut self.log, &self.plot, tick);
    }

    fn version(&self) -> Option<&str> {
        Some(self.build.release)
    }
}

fn quest(build: Build) -> Quest {
    Quest { log: vec![], build, plot: vec![], refusal: None }
}

fn saved_after(game: Quest, millis: u64) -> Vec<u8> {
    let mut play = Harness::new(game);
    play.advance(ms(millis));
    play.tap(Key::F2);
    play.advance_frames(1);
    play.saves()["quick"].clone()
}

fn loading(game: Quest, save: Vec<u8>) -> Harness<Quest> {
    let mut play = Harness::with_saves(game, Settings::new(), [("quick".into(), save)]);
    play.tap(Key::F4);
    play.advance_frames(1);
    play
}

/// The log of a game that `old` saves after half a second, and that `new` then plays for two more.
fn update(old: Build, new: Build) -> Result<String, String> {
    let mut play = loading(quest(new), saved_after(quest(old), 500));
    play.game().refusal.clone().map_or(Ok(()), Err)?;
    play.advance(secs(2));
    let (game, recording) = play.finish();
    assert_eq!(Harness::replay(quest(new), &recording).unwrap().log, game.log);
    Ok(game.log.join(" "))
}

fn next_release(build: Build) -> Build {
    Build { release: "1.1", ..build }
}

#[track_caller]
fn assert_refused(outcome: Result<String, String>, cause: &str) {
    assert!(outcome.as_ref().is_err_and(|error| error.contains(cause)), "{outcome:?}");
}

/// A build with one script, whose steps get a function that writes to the log.
macro_rules! scripted {
    (|$script:ident, $log:ident| $steps:expr) => {
        Build {
            start: |cx| _ = cx.start_script(&Note(0)),
            tick: |log, _, tick| {
                #[allow(unused_mut)]
                let mut $log = |what: &str| log.push(what.into());
                tick.run_scripts(|Note(_), $script| $steps);
            },
            ..EMPTY
        }
    };
}

const VAULT: Build = scripted!(|script, log| {
    script.once(|_| log("knock"));
    script.once(|_| log("reward"));
    script.named("fanfare").wait(secs(1));
    script.once(|_| log("door"));
});

const UNNAMED_VAULT: Build = scripted!(|script, log| {
    script.once(|_| log("reward"));
    script.wait(secs(1));
    script.once(|_| log("door"));
});

#[test]
fn a_script_goes_on_at_its_named_step_whatever_has_come_or_gone_before_it() {
    let longer = scripted!(|script, log| {
        script.wait(ms(100));
        script.once(|_| log("intro"));
        script.once(|_| log("knock"));
        script.once(|_| log("reward"));
        script.named("fanfare").wait(secs(1));
        script.once(|_| log("door"));
    });
    let shorter = scripted!(|script, log| {
        script.named("fanfare").until(|_| true);
        script.once(|_| log("door"));
    });
    for new in [VAULT, longer, shorter] {
        for new in [new, next_release(new)] {
            assert_eq!(update(VAULT, new).as_deref(), Ok("knock reward door"));
        }
    }
}

#[test]
fn a_step_that_has_gone_is_refused_by_its_name_and_the_game_goes_on_untouched() {
    let mut play = loading(quest(UNNAMED_VAULT), saved_after(quest(VAULT), 500));
    let refusal = play.game().refusal.clone().unwrap();
    assert!(refusal.contains("\"note\"") && refusal.contains("\"fanfare\""), "{refusal}");
    play.advance(secs(2));
    assert_eq!(play.game().log, ["reward", "door"]);
}

#[test]
fn a_step_with_no_name_loads_only_while_neither_the_steps_nor_the_version_have_changed() {
    assert_eq!(update(UNNAMED_VAULT, UNNAMED_VAULT).as_deref(), Ok("reward door"));
    assert_refused(update(UNNAMED_VAULT, VAULT), "has other steps now");
    assert_refused(
        update(UNNAMED_VAULT, scripted!(|script, log| script.once(|_| log("door")))),
        "has other steps now",
    );
    assert_refused(update(UNNAMED_VAULT, next_release(UNNAMED_VAULT)), "Script::named");
}

/// As `update`, on a host that can tell its builds apart.
fn rebuild(old: Build, new: Build, new_number: u64) -> Result<String, String> {
    let disk = Disk::default();
    let play = |build: Build, number, key| {
        let journal = Journal::new();
        let door =
            Door::new().storage(Box::new(disk.clone())).build(number).record(journal.clone());
        let mut table = Table::start(quest(build), Settings::new(), door);
        table.run_for(ms(500));
        table.tap(key);
        table.run_for(secs(2));
        let game = table.game.finish().game;
        assert_eq!(Harness::replay(quest(build), &journal.to_bytes()).unwrap().log, game.log);
        game
    };
    play(old, 1, Key::F2);
    let game = play(new, new_number, Key::F4);
    game.refusal.map_or(Ok(game.log.join(" ")), Err)
}

#[test]
fn what_is_known_only_by_its_order_loads_in_no_other_build_even_of_the_same_version() {
    let swapped = scripted!(|script, log| {
        script.once(|_| log("door"));
        script.wait(secs(1));
        script.once(|_| log("reward"));
    });
    assert_refused(rebuild(UNNAMED_VAULT, swapped, 2), "Script::named");
    assert_eq!(rebuild(UNNAMED_VAULT, UNNAMED_VAULT, 1).as_deref(), Ok("reward door"));
    assert_eq!(rebuild(VAULT, VAULT, 2).as_deref(), Ok("knock reward door"));
    let twins = Build {
        start: |cx| {
            cx.after(secs(1), |it, _| it.log.push("one".into()));
            cx.after(secs(1), |it, _| it.log.push("other".into()));
        },
        ..EMPTY
    };
    assert_refused(rebuild(twins, twins, 2), "Schedule::named");
    assert!(check_save(quest(swapped), &saved_after(quest(UNNAMED_VAULT), 500)).is_err());
}

#[test]
fn unnamed_timers_whose_schedules_have_changed_are_not_paired_by_their_order_in_another_build() {
    type Start = fn(&mut Context<Quest>);
    let timers: [[Start; 2]; 2] = [
        [
            |cx| {
                cx.after(ms(400), |it, _| it.log.push("reward".into()));
                cx.after(ms(800), |it, _| it.log.push("trap".into()));
            },
            |cx| {
                cx.after(ms(900), |it, _| it.log.push("trap".into()));
                cx.after(ms(300), |it, _| it.log.push("reward".into()));
            },
        ],
        [
            |cx| {
                cx.schedule(every(700), |it, _, _| it.log.push("heal".into()));
                cx.schedule(every(2000), |it, _, _| it.log.push("poison".into()));
                let delay = cx.random().range(9000..99_000) as u64;
                cx.after(ms(delay), |_, _| {});
            },
            |cx| {
                cx.schedule(every(2000), |it, _, _| it.log.push("poison".into()));
                cx.schedule(every(700), |it, _, _| it.log.push("heal".into()));
                let delay = cx.random().range(100_000..200_000) as u64;
                cx.after(ms(delay), |_, _| {});
            },
        ],
    ];
    for [old, new] in timers.map(|pair| pair.map(|start| Build { start, ..EMPTY })) {
        assert_refused(rebuild(old, new, 2), "cannot tell from others");
        assert!(rebuild(old, old, 1).is_ok());
    }
}

#[test]
fn named_steps_that_come_from_a_file_are_found_again_in_the_same_build() {
    let longer = scripted!(|script, log| {
        script.once(|_| log("bell"));
        script.once(|_| log("knock"));
        script.once(|_| log("reward"));
        script.named("fanfare").wait(secs(1));
        script.once(|_| log("door"));
    });
    assert_eq!(rebuild(VAULT, longer, 1).as_deref(), Ok("knock reward door"));
    assert_refused(rebuild(VAULT, UNNAMED_VAULT, 1), "\"fanfare\"");
}

#[test]
fn a_field_that_may_have_been_renamed_is_refused_and_not_given_its_default() {
    macro_rules! hero {
        ($version:literal, $($fields:tt)*) => {{
            #[derive(Clone, Default, Serialize, Deserialize)]
            struct Pack { $($fields)* }
            #[derive(Clone, Default, Serialize, Deserialize)]
            struct Hero { packs: [Pack; 2] }
            impl Game for Hero {
                const STATE: State<Self> = State::whole().version($version);
                fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
                    cx.save("quick");
                    Ok(())
                }
            }
            Hero::default()
        }};
    }
    let save = Harness::new(hero!(1, gold: u32, weapon: Option<u8>)).saves()["quick"].clone();
    let refusals = [
        check_save(hero!(1, gold: u32, held: Option<u8>), &save).err(),
        check_save(hero!(1, gold: u32, #[serde(default)] held: Option<u32>), &save).err(),
    ];
    for refusal in refusals.map(|it| it.unwrap().to_string()) {
        assert!(refusal.contains("\"weapon\" has gone, and \"held\" is new"), "{refusal}");
    }
    check_save(hero!(1, gold: u32, #[serde(alias = "weapon")] held: Option<u8>), &save).unwrap();
    check_save(hero!(2, gold: u32, held: Option<u8>), &save).unwrap();
    check_save(hero!(1, gold: u32), &save).unwrap();
    check_save(hero!(1, name: Option<String>, weapon: Option<u8>), &save).unwrap();
    check_save(hero!(1, gold: u32, weapon: Option<u8>, ring: Option<u8>), &save).unwrap();
}

#[test]
fn the_author_is_warned_of_a_save_that_no_other_build_could_load() {
    for (build, count) in [(UNNAMED_VAULT, 1), (VAULT, 0)] {
        let mut table = Table::start(quest(build), Settings::new(), Door::new());
        table.run_for(ms(100));
        table.tap(Key::F2);
        table.run_for(ms(100));
        let warnings = table.game.take_warnings();
        assert_eq!(warnings.iter().filter(|it| it.contains("Script::named")).count(), count);
    }
}

#[test]
fn branches_and_loops_keep_their_places_and_a_new_branch_begins_at_once() {
    let old = scripted!(|script, log| script.repeat(2, |script| {
        script.together(|script| {
            script.named("bell").once(|_| log("bell"));
            script.sequence(|script| {
                script.named("fuse").wait(ms(400));
                script.once(|_| log("bang"));
            });
        });
    }));
    let new = scripted!(|script, log| {
        script.once(|_| log("intro"));
        script.repeat(2, |script| {
            script.together(|script| {
                script.sequence(|script| {
                    script.once(|_| log("spark"));
                    script.named("fuse").wait(ms(400));
                    script.once(|_| log("bang"));
                });
                script.named("smoke").once(|_| log("smoke"));
                script.named("bell").once(|_| log("bell"));
            });
        });
    });
    assert_eq!(update(old, next_release(new)).as_deref(), Ok("bell bang bell smoke bang"));
}

macro_rules! deeds {
    ($name:ident: $($variant:ident),*) => {
        #[derive(Debug, Serialize, Deserialize)]
        enum $name { $($variant),* }

        impl Message for $name {
            const NAME: &'static str = "deed";
        }
    };
}
deeds!(OldDeed: Reward, Kill);
deeds!(NewDeed: Heal, Kill, Reward);
deeds!(FewerDeeds: Kill);

/// Logs a script's key, a value that a step remembers, and a message, each a second after the start.
fn log_deeds<D: Message + std::fmt::Debug>(
    log: &mut Log,
    tick: &mut Tick<Quest>,
    choice: fn() -> D,
) {
    tick.run_scripts(|key: D, script| {
        script.with(
            |_| choice(),
            |script, chosen| {
                script.named("delay").wait(ms(900));
                script.once(|_| log.push(format!("{key:?} {chosen:?}")));
            },
        );
    });
    if tick.number() == 60 {
        log.extend(tick.receive::<D>().map(|it| format!("{it:?}")));
    }
}

#[test]
fn keys_remembered_values_and_messages_keep_their_variants() {
    let old = Build {
        tick: |log, _, tick| {
            if tick.number() == 1 {
                tick.start_script(&OldDeed::Reward);
                tick.post(&OldDeed::Reward).unwrap();
            }
            log_deeds(log, tick, || OldDeed::Reward);
        },
        ..EMPTY
    };
    let new = Build { tick: |log, _, tick| log_deeds(log, tick, || NewDeed::Heal), ..EMPTY };
    for new in [new, next_release(new)] {
        assert_eq!(update(old, new).as_deref(), Ok("Reward Reward Reward"));
    }
    let fewer = Build { tick: |log, _, tick| log_deeds(log, tick, || FewerDeeds::Kill), ..EMPTY };
    assert_refused(update(old, fewer), "unknown variant `Reward`");
}

/// A build whose start hook starts these timers, each of which logs its word.
macro_rules! timed {
    ($($word:literal: $schedule:expr),*) => {
        Build {
            start: |cx| { $(cx.schedule($schedule, |it, _, _| it.log.push($word.into()));)* },
            ..EMPTY
        }
    };
}

fn every(millis: u64) -> Schedule {
    Schedule::every_millis(millis)
}

#[test]
fn timers_with_no_name_keep_their_closures_when_they_swap_places_or_get_names() {
    let old = timed!("slow": every(2000), "fast": every(700));
    let swapped = timed!("fast": every(700), "slow": every(2000));
    let named = timed!("fast": every(700).named("fast"), "slow": every(2000).named("slow"));
    for new in [swapped, next_release(swapped), next_release(named)] {
        assert_eq!(update(old, new).as_deref(), Ok("fast fast slow fast"));
    }
    let twins = timed!("one": every(2000), "other": every(2000));
    assert_eq!(update(twins, twins).as_deref(), Ok("one other"));
    assert_refused(update(twins, next_release(twins)), "cannot tell from others");
}

#[test]
fn a_schedule_that_has_passed_to_another_unnamed_timer_is_refused() {
    let old = timed!("reward": Schedule::after(ms(400)), "door": Schedule::after(ms(800)));
    let sooner = timed!("reward": Schedule::after(ms(200)), "door": Schedule::after(ms(400)));
    assert_refused(update(old, sooner), "cannot tell from others");
    let later = timed!("reward": Schedule::after(ms(400)), "door": Schedule::after(ms(900)));
    assert_eq!(update(old, later).as_deref(), Ok("reward door"));
}

#[test]
fn a_script_that_moves_into_the_start_hook_runs_once() {
    let old = Build {
        start: |cx| _ = cx.after(ms(1), |_, tick| _ = tick.start_script(&Note(0))),
        ..VAULT
    };
    assert_eq!(update(old, VAULT).as_deref(), Ok("knock reward door"));
}

#[test]
fn a_game_whose_ticks_read_recorded_values_gets_no_trial_tick() {
    let reader = Build {
        tick: |log, plot, tick| {
            tick.recorded(|| 7).unwrap();
            (VAULT.tick)(log, plot, tick);
        },
        ..VAULT
    };
    assert_eq!(update(reader, next_release(reader)).as_deref(), Ok("knock reward door"));
}

#[test]
fn a_replay_says_why_it_cannot_load_what_the_recorded_run_did() {
    let (_, recording) = loading(quest(VAULT), saved_after(quest(VAULT), 500)).finish();
    let door = Door::new().replay(Replay::from_bytes(recording).unwrap());
    let door = door.on_divergence(OnDivergence::Ignore);
    let mut table = Table::start(quest(UNNAMED_VAULT), Settings::new(), door);
    table.run_for(secs(1));
    let warnings = table.game.take_warnings();
    assert!(
        warnings[0].contains("loaded \"quick\"") && warnings[0].contains("fanfare"),
        "{warnings:?}"
    );
}

#[test]
fn a_load_keeps_the_start_hooks_new_tasks_and_periods_and_repeats_nothing() {
    let old =
        timed!("gift": Schedule::after(ms(100)).named("gift"), "rain": every(9000).named("rain"));
    let new = Build {
        start: |cx| {
            cx.schedule(every(1500).named("wind"), |it, _, _| it.log.push("wind".into()));
            cx.schedule(every(1200).named("rain"), |it, _, _| it.log.push("rain".into()));
            cx.schedule(Schedule::after(ms(100)).named("gift"), |it, _, _| {
                it.log.push("gift".into())
            });
            cx.schedule_real(every(1800).named("clock"), |it, _, _| it.log.push("clock".into()));
            cx.each_frame("once", |it, _| {
                it.log.extend((it.log.len() == 2).then(|| "frame".into()))
            });
            cx.start_script(&Note(0));
        },
        ..scripted!(|script, log| {
            script.wait(ms(500));
            script.once(|_| log("script"));
        })
    };
    assert_eq!(update(old, new).as_deref(), Ok("gift script frame rain wind clock"));

    let renamed = timed!("gift": Schedule::after(ms(100)).named("present"), "rain": every(9000).named("rain"));
    assert_refused(
        update(old, renamed),
        "\"gift\" cannot be told from the start hook's \"present\"",
    );
}

#[test]
fn a_new_task_shares_the_fate_of_its_group() {
    fn groups(cx: &mut Context<Quest>) -> [Group; 3] {
        [(); 3].map(|()| cx.new_group())
    }
    let old = Build {
        start: |cx| {
            let [title, menu, _] = groups(cx);
            cx.after(ms(100), move |_, tick| {
                tick.cancel_group(title);
                tick.pause_group(menu);
            });
        },
        ..EMPTY
    };
    let new = Build {
        start: |cx| {
            let [title, menu, play] = groups(cx);
            cx.schedule(every(1500).named("a").group(title), |it, _, _| {
                it.log.push("title".into())
            });
            cx.schedule(every(1500).named("b").group(menu), |it, _, _| it.log.push("menu".into()));
            cx.schedule(every(1500).named("c").group(play), |it, _, _| it.log.push("play".into()));
        },
        ..EMPTY
    };
    assert_eq!(update(old, new).as_deref(), Ok("play"));
}

#[test]
fn a_new_tick_rate_holds_unless_the_saved_game_had_set_its_own() {
    let slowed = Build { tick: |_, _, tick| tick.set_tick_rate(Rate::hz(30)), ..EMPTY };
    let new = Build {
        start: |cx| cx.set_tick_rate(Rate::hz(120)),
        tick: |log, _, tick| *log = vec![tick.tick_rate().as_hz().to_string()],
        ..EMPTY
    };
    assert_eq!([EMPTY, slowed].map(|old| update(old, new).unwrap()), ["120", "30"]);
}

#[test]
fn one_call_checks_that_a_save_still_loads() {
    let save = saved_after(quest(VAULT), 500);
    assert_eq!(
        check_save(quest(next_release(VAULT)), &save).unwrap().log,
        ["knock", "reward", "door"]
    );
    let refusal = check_save(quest(UNNAMED_VAULT), &save).err().unwrap();
    assert!(refusal.to_string().contains("\"fanfare\""), "{refusal}");
}

#[test]
fn a_save_is_shown_as_text() {
    let text = SaveText::new(&saved_after(quest(VAULT), 500)).unwrap().to_string();
    let expected = "game     \"Quest\", release \"1.0\"\nversion  1, in format 2\n\
        time     0.500 s, after tick 30, at 60 ticks a second\nscript   \"note\" 0, at \"fanfare\"\n\n\
        [\n    \"knock\",\n    \"reward\"\n]\n";
    assert_eq!(text, expected);
    let old = SaveText::new(include_bytes!("../samples/version-1.save")).unwrap().to_string();
    assert!(
        old.contains("task     \"drip\"")
            && !old.contains(|it: char| it.is_control() && it != '\n')
    );
}

/// Each number of the plot is a named wait, after which the number is logged.
const PLOTTED: Build = Build {
    start: |cx| _ = cx.start_script(&Note(0)),
    tick: |log, plot, tick| {
        tick.run_scripts(|Note(_), script| {
            for &number in plot {
                script.named(["a", "b", "c", "d", "e", "f"][usize::from(number)]).wait(ms(100));
                script.once(|_| log.push(number.to_string()));
            }
        });
    },
    ..EMPTY
};

fn any_plot() -> impl Strategy<Value = Vec<u8>> {
    prop::sample::subsequence(vec![0, 1, 2, 3, 4, 5], 1..=6).prop_shuffle()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn after_any_change_of_steps_a_script_goes_on_at_the_saved_one_or_is_refused(
        old in any_plot(), new in any_plot(), place: prop::sample::Index,
    ) {
        let place = place.index(old.len());
        let save = saved_after(Quest { plot: old.clone(), ..quest(PLOTTED) }, 100 * place as u64 + 50);
        let mut play = loading(Quest { plot: new.clone(), ..quest(next_release(PLOTTED)) }, save);
        play.advance(secs(1));
        let goes_on_at = new.iter().position(|number| *number == old[place]);
        let expected = goes_on_at.map_or(new.clone(), |at| [&old[..place], &new[at..]].concat());
        prop_assert_eq!(play.game().refusal.is_none(), goes_on_at.is_some());
        prop_assert_eq!(&play.game().log, &expected.iter().map(u8::to_string).collect::<Log>());
    }
}
