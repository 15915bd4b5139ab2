use std::time::Duration;

use bevy_app::prelude::*;
use bevy_app::{RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_tickwell::tickwell::{Event, Harness, Inactive, Rate, Settings};
use bevy_tickwell::{BevyGame, LoopStatus, TickwellAppExt, TickwellPlugin};
use bevy_time::prelude::*;

use crate::{app_at, ms, stock_app};

fn clock<T: Default + Copy + Send + Sync + 'static>(play: &Harness<BevyGame>) -> Time<T> {
    *play.game().world().resource()
}

fn virtual_clock(play: &mut Harness<BevyGame>) -> Mut<'_, Time<Virtual>> {
    play.game_mut().world_mut().resource_mut()
}

#[track_caller]
fn assert_near(span: Duration, millis: u64) {
    assert!(span.abs_diff(ms(millis)) <= ms(35), "{span:?} is not near {millis} ms");
}

#[test]
fn a_minute_at_50_hz_has_just_that_many_steps() {
    let mut app = app_at(10);
    app.insert_resource(Time::<Fixed>::from_hz(50.0));
    let mut play = BevyGame::harness(app);
    play.advance(Duration::from_secs(60));
    assert_eq!(clock::<Virtual>(&play).elapsed(), Duration::from_secs(60));
    assert_eq!(clock::<Real>(&play).elapsed(), Duration::from_secs(60));
    assert_eq!(play.report().ticks, 3000);
}

#[test]
fn the_schedules_keep_their_order_and_their_clocks() {
    #[derive(Resource, Default)]
    struct Log(Vec<(&'static str, u128)>);
    let note = |name| {
        move |time: Res<Time>, mut log: ResMut<Log>| log.0.push((name, time.delta().as_millis()))
    };
    let mut app = app_at(40);
    app.init_resource::<Log>()
        .add_systems(Startup, |mut fixed: ResMut<Time<Fixed>>| fixed.set_timestep(ms(10)))
        .add_systems(PreUpdate, note("pre"))
        .add_systems(
            RunFixedMainLoop,
            note("before").in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(FixedUpdate, note("step"))
        .add_systems(
            RunFixedMainLoop,
            note("after").in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
        .add_systems(Update, note("update"));
    let mut play = BevyGame::harness(app);
    play.advance_frames(1);
    let frame =
        [("pre", 25), ("before", 25), ("step", 10), ("step", 10), ("after", 25), ("update", 25)];
    assert_eq!(play.game().world().resource::<Log>().0[4..], frame);
    assert_eq!(clock::<Fixed>(&play).overstep(), ms(5));
}

#[test]
fn pause_and_speed_are_those_of_virtual_time() {
    let mut play = BevyGame::harness(app_at(100));
    virtual_clock(&mut play).set_relative_speed(0.5);
    play.advance(ms(2000));
    virtual_clock(&mut play).pause();
    play.advance(ms(2000));
    assert!(clock::<Virtual>(&play).was_paused() && clock::<Real>(&play).delta() == ms(10));
    virtual_clock(&mut play).unpause();
    virtual_clock(&mut play).set_relative_speed(2.0);
    play.advance(ms(1000));
    assert_near(clock::<Real>(&play).elapsed(), 5000);
    assert_near(clock::<Virtual>(&play).elapsed(), 3000);
    let fixed = clock::<Fixed>(&play);
    assert_eq!(fixed.elapsed() + fixed.overstep(), clock::<Virtual>(&play).elapsed());
}

#[test]
fn a_stall_is_dropped_and_reported_and_a_hidden_game_stands_still_if_it_asks_to() {
    let settings = Settings::new().frame_rate(Rate::hz(100)).hidden(Inactive::Pause);
    let mut app = stock_app();
    app.add_plugins(TickwellPlugin::default().settings(settings));
    let mut play = BevyGame::harness(app);
    play.advance(ms(100));
    play.stall(ms(1000));
    play.advance(ms(100));
    assert_near(play.game().world().resource::<LoopStatus>().dropped, 750);
    assert_near(play.report().dropped, 750);
    play.event(Event::Visible(false));
    play.advance(ms(5000));
    play.event(Event::Visible(true));
    play.advance(ms(100));
    assert_near(clock::<Virtual>(&play).elapsed(), 550);
}

#[test]
fn an_optional_system_yields_by_priority_and_gets_the_time_that_it_missed() {
    #[derive(Resource, Default)]
    struct Runs([(u32, Duration); 2]);
    fn work<const N: usize>(time: Res<Time>, mut runs: ResMut<Runs>) {
        runs.0[N] = (runs.0[N].0 + 1, runs.0[N].1 + time.delta());
    }
    let mut app = app_at(50);
    app.init_resource::<Runs>().add_optional_system(work::<0>, 0, ms(200)).add_optional_system(
        work::<1>,
        1,
        ms(200),
    );
    let mut play = BevyGame::harness(app);
    play.set_cost(std::any::type_name_of_val(&work::<0>), ms(12));
    play.set_cost(std::any::type_name_of_val(&work::<1>), ms(12));
    play.advance(ms(4000));
    let [low, high] = play.game().world().resource::<Runs>().0;
    assert!((19..40).contains(&low.0) && high.0 > 150, "{low:?} {high:?}");
    assert!(low.1 > ms(3750) && low.1 <= ms(4000), "{low:?}");
}

#[test]
fn an_app_with_no_clocks_ends_with_an_error() {
    assert_eq!(App::new().add_plugins(TickwellPlugin::default()).run(), AppExit::error());
}

#[test]
fn a_hidden_game_runs_on() {
    let mut play = BevyGame::harness(app_at(100));
    play.event(Event::Visible(false));
    play.advance(ms(5000));
    assert_eq!((play.report().frames, play.report().ticks), (501, 320));
}

#[test]
fn a_max_delta_that_is_set_in_play_holds() {
    let mut play = BevyGame::harness(app_at(100));
    play.advance(ms(100));
    virtual_clock(&mut play).set_max_delta(ms(5000));
    play.stall(ms(2000));
    play.advance(ms(100));
    assert_eq!(clock::<Virtual>(&play).elapsed(), clock::<Real>(&play).elapsed());
    assert_near(clock::<Fixed>(&play).elapsed(), 2200);
}

#[test]
fn slow_steps_never_part_the_two_clocks() {
    let mut play = BevyGame::harness(app_at(60));
    for cost in [40, 0] {
        play.set_cost("tick", ms(cost));
        play.advance(ms(4000));
        let fixed = clock::<Fixed>(&play);
        assert_eq!(fixed.elapsed() + fixed.overstep(), clock::<Virtual>(&play).elapsed());
    }
    assert!(play.game().world().resource::<LoopStatus>().dropped > ms(1000));
}

#[test]
fn the_speed_option_hurries_virtual_time_alone() {
    let mut play = BevyGame::harness(app_at(100));
    play.command(bevy_tickwell::tickwell::Command::SetSpeed(
        bevy_tickwell::tickwell::Speed::new(3.0).unwrap(),
    ));
    play.advance(ms(1000));
    assert_near(clock::<Virtual>(&play).elapsed(), 3000);
    assert_near(clock::<Real>(&play).elapsed(), 1000);
}

#[test]
fn an_app_that_is_updated_by_hand_waits_for_nothing_and_keeps_its_own_time() {
    let mut app = stock_app();
    app.add_plugins(TickwellPlugin::default());
    app.insert_resource(bevy_time::TimeUpdateStrategy::ManualDuration(ms(125)));
    // If each update waited for a step, this would take hours.
    app.insert_resource(Time::<Fixed>::from_seconds(3600.0));
    (0..9).for_each(|_| app.update());
    assert_eq!(app.world().resource::<Time<Virtual>>().elapsed(), ms(1000));
}

#[test]
fn the_steps_are_taken_over_in_a_schedule_that_has_been_built() {
    let mut app = app_at(64);
    app.add_systems(FixedUpdate, |mut count: ResMut<crate::Count>| count.0 += 1);
    app.world_mut().schedule_scope(RunFixedMainLoop, |world, it| _ = it.initialize(world).unwrap());
    let mut play = BevyGame::harness(app);
    play.advance_ticks(10);
    assert_eq!(crate::count(play.game().world()), 10);
}

#[test]
fn a_system_that_is_ordered_around_bevys_own_fixed_loop_keeps_its_place() {
    #[derive(Resource, Default)]
    struct Order(String);
    let note = |letter| move |mut order: ResMut<Order>| order.0.push(letter);
    for is_reversed in [false, true] {
        let mut app = app_at(64);
        let before = note('<').before(bevy_time::run_fixed_main_schedule);
        let after = note('>').after(bevy_time::run_fixed_main_schedule);
        let systems = if is_reversed { (after, before) } else { (before, after) };
        app.init_resource::<Order>().add_systems(RunFixedMainLoop, systems);
        app.add_systems(FixedUpdate, note('.'));
        let mut play = BevyGame::harness(app);
        play.advance(ms(100));
        let order = &play.game().world().resource::<Order>().0;
        assert!(order.ends_with("<.><.>"), "{order}");
    }
}
