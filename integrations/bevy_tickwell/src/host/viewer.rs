//! A replay in a window: the game sees the recorded window, and the viewer sees a timeline in the title.

use std::fmt::Write;
use std::time::Duration;

use bevy_app::{AppExit, Last, MainScheduleOrder, PostUpdate};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::TimeReceiver;
use bevy_window::Window;
use bevy_winit::WINIT_WINDOWS;
use tickwell::host::{Loop, Next, Runner};
use tickwell::{Frame, Playback, RealInstant, Speed, Timeline};

use crate::devices::{WindowFacts, primary_entity, primary_window};
use crate::game::{BevyGame, Wishes};
use crate::messages::tell;
use crate::schedules;

/// A replay that seeks or hurries is rendered at least this often.
const LONGEST_BURST: Duration = Duration::from_millis(50);
/// The title of a replay that plays changes no more often than this.
const TITLE_PERIOD: Duration = Duration::from_millis(100);
const TIMELINE_CELLS: usize = 20;

/// The primary `Window` is the recorded one while the game's systems run. In `Last` and between
/// frames it is the real one.
#[derive(Resource)]
pub struct RecordedWindow {
    /// Whichever of the two is not in the `Window`.
    other: WindowFacts,
    is_recorded_in: bool,
    /// The size that the real window was last asked to take.
    asked_size: (u32, u32),
    /// How the recorded game has ended. Bevy would close the window for that.
    exit: Option<AppExit>,
}

impl RecordedWindow {
    /// Call this before the game starts, and gives the `Window` its recorded size.
    pub fn new(world: &mut World) -> Option<Self> {
        let other = WindowFacts::of(&*primary_window(world)?);
        let asked_size = (other.viewport.width, other.viewport.height);
        Some(Self { other, is_recorded_in: true, asked_size, exit: None })
    }

    fn swap(world: &mut World, wants_recorded: bool) {
        world.try_resource_scope(|world, mut this: Mut<Self>| {
            let window = primary_window(world).filter(|_| this.is_recorded_in != wants_recorded);
            let Some(mut window) = window else { return };
            let present = WindowFacts::of(&window);
            let mut next = std::mem::replace(&mut this.other, present);
            this.is_recorded_in = wants_recorded;
            let size = (present.viewport.width, present.viewport.height);
            if !wants_recorded {
                let real = (next.viewport.width, next.viewport.height);
                // A camera's viewport must not reach beyond the real window, so that cannot be smaller.
                let wanted = match std::mem::replace(&mut this.asked_size, size) == size {
                    true => (real.0.max(size.0), real.1.max(size.1)),
                    false => size,
                };
                (next.viewport.width, next.viewport.height) = wanted;
                // In `Last`, Bevy asks the system for whatever has changed in a `Window`.
                if wanted != real {
                    window.set_changed();
                }
            }
            next.put(window.bypass_change_detection());
        });
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum Hook {
    BeforeLast,
    /// Optional systems run after this.
    AfterLast,
}

fn before_last(world: &mut World) {
    RecordedWindow::swap(world, false);
    world.try_resource_scope(|world, mut recorded: Mut<RecordedWindow>| {
        if let Some(exit) = world.resource_mut::<Messages<AppExit>>().drain().last() {
            recorded.exit = Some(exit);
            world.resource_mut::<Wishes>().exits = true;
        }
    });
}

pub struct Viewer {
    frame_began: Tick,
    position: Option<f32>,
    title: String,
    titled_at: RealInstant,
    has_told_of_divergence: bool,
    /// The renderer sends the time once for each update, and Bevy expects to take it once for each
    /// frame. A replay has any number of frames in an update, so it takes those times itself.
    times: Option<TimeReceiver>,
}

impl Viewer {
    pub fn new(world: &mut World, window: RecordedWindow) -> Self {
        world.insert_resource(window);
        let mut order = world.resource_mut::<MainScheduleOrder>();
        order.insert_before(Last, Hook::BeforeLast);
        order.insert_after(Last, Hook::AfterLast);
        schedules::add(world, Hook::BeforeLast, before_last);
        schedules::add(world, Hook::AfterLast, |world: &mut World| {
            RecordedWindow::swap(world, true)
        });
        RecordedWindow::swap(world, false);
        Self {
            frame_began: world.change_tick(),
            position: None,
            title: String::new(),
            titled_at: RealInstant::ZERO,
            has_told_of_divergence: false,
            times: world.remove_resource(),
        }
    }

    pub fn begin_frame(&mut self, world: &mut World) {
        self.frame_began = world.increment_change_tick();
        RecordedWindow::swap(world, true);
    }

    pub fn note(&mut self, frame: &Frame) {
        self.position = frame.timeline().map(Timeline::position);
    }

    pub fn end_frame(&self, world: &mut World) {
        RecordedWindow::swap(world, false);
    }

    /// Whether to play another recorded frame before rendering, in an update that began at `called`.
    pub fn plays_on(
        &self,
        runner: &mut Runner<BevyGame>,
        called: RealInstant,
        world: &World,
    ) -> bool {
        let is_due = matches!(runner.poll(), Next::Frame(deadline) if deadline <= runner.now());
        is_due
            && runner.game.playback().is_some()
            && runner.now() - called < LONGEST_BURST
            && !self.have_assets_changed(world)
    }

    /// The renderer learns of assets from messages that last for two frames, and must miss none. The
    /// systems that write those run only if they have any.
    fn have_assets_changed(&self, world: &World) -> bool {
        let Some(schedule) = world.resource::<Schedules>().get(PostUpdate) else { return false };
        let is_in_set = |key| schedules::is_in_set_named(schedule, key, "AssetEventSystems");
        let (since, now) = (self.frame_began, world.read_change_tick());
        let mut systems = schedule.systems().into_iter().flatten();
        systems
            .any(|(key, system)| system.get_last_run().is_newer_than(since, now) && is_in_set(key))
    }

    pub fn show(&mut self, game: &Loop<BevyGame>, world: &mut World) {
        self.times.iter().for_each(|times| times.0.try_iter().for_each(drop));
        let Some(playback) = game.playback() else { return };
        if let Some(tick) = playback.diverged_at
            && !std::mem::replace(&mut self.has_told_of_divergence, true)
        {
            tell(format_args!(
                "the game differs from the recording after step {tick}, and has stopped there"
            ));
        }
        if playback.paused || game.now() - self.titled_at >= TITLE_PERIOD {
            self.titled_at = game.now();
            let banner = banner(playback, self.position);
            self.set_title(world, &banner);
        }
    }

    /// Gives the window back to the game, and returns how the recorded game has ended, if it has.
    pub fn close(mut self, world: &mut World) -> Option<AppExit> {
        self.set_title(world, "");
        self.times.take().into_iter().for_each(|times| world.insert_resource(times));
        world.remove_resource::<RecordedWindow>()?.exit
    }

    fn set_title(&mut self, world: &mut World, banner: &str) {
        let Some(entity) = primary_entity(world) else { return };
        let title = format!("{}{banner}", world.get::<Window>(entity).map_or("", |it| &it.title));
        if title != self.title {
            WINIT_WINDOWS.with_borrow(|all| all.get_window(entity).map(|it| it.set_title(&title)));
            self.title = title;
        }
    }
}

fn banner(playback: Playback, position: Option<f32>) -> String {
    let mut text = String::from("  |  replay");
    if let Some(position) = position {
        let played = (position * TIMELINE_CELLS as f32).round() as usize;
        let _ = write!(text, " [{:-<TIMELINE_CELLS$}]", "#".repeat(played));
    }
    let _ = write!(text, " step {}", playback.tick);
    if let Some(speed) = playback.speed.filter(|it| *it != Speed::NORMAL) {
        let _ = write!(text, ", speed {}", speed.factor());
    }
    if let Some(tick) = playback.diverged_at {
        let _ = write!(text, ", differs after step {tick}");
    }
    if playback.cannot_go_back {
        text.push_str(", cannot go back with no declared state");
    }
    text + if playback.paused { ", paused" } else { "" }
}
