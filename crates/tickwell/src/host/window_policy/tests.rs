//! The window's policy, on a made-up desktop and at made-up times.

use std::sync::Arc;
use std::time::Duration;

use tickwell_core::Event::{Focused, Fullscreen, Resized, Visible};
use tickwell_core::host::Wake;
use tickwell_core::{Event, RealInstant, Viewport};

use super::{Redraws, WindowPolicy, WindowSystem};

pub const REFRESH: Duration = Duration::from_millis(20);

pub fn ms(millis: u64) -> RealInstant {
    RealInstant::from_nanos(millis * 1_000_000)
}

fn size(width: u32) -> Viewport {
    Viewport { width, height: 480, scale: 1.0 }
}

#[derive(Default)]
struct Desktop {
    minimised: bool,
    fullscreen: bool,
    calls: Vec<&'static str>,
}

impl WindowSystem for Desktop {
    fn is_minimised(&mut self) -> bool {
        self.calls.push("is minimised?");
        self.minimised
    }

    fn is_fullscreen(&mut self) -> bool {
        self.fullscreen
    }

    fn set_fullscreen(&mut self, _: bool) {
        self.calls.push("set fullscreen");
    }

    fn request_redraw(&mut self) {
        self.calls.push("redraw");
    }
}

fn emitted<T>(act: impl FnOnce(&mut dyn FnMut(Event)) -> T) -> Vec<Event> {
    let mut events = Vec::new();
    act(&mut |event| events.push(event));
    events
}

/// Jumps from deadline to deadline beside a resting game. Returns each event with its millisecond.
fn run_out(window: &mut WindowPolicy, desktop: &mut Desktop) -> Vec<(u64, Event)> {
    let mut events = Vec::new();
    let mut now = RealInstant::ZERO;
    for _ in 0..100 {
        let Some(due) = window.next_deadline(Wake::OnArrival, REFRESH, now) else { return events };
        now = now.max(due);
        let emit = |event| events.push((now.as_nanos() / 1_000_000, event));
        window.handle_deadlines(Wake::OnArrival, REFRESH, now, desktop, emit);
    }
    panic!("the window never comes to rest");
}

#[test]
fn a_size_is_told_once_and_a_window_with_no_area_is_hidden_at_its_old_size() {
    let mut window = WindowPolicy::new();
    let mut resize = |width| emitted(|emit| window.resize(size(width), emit));
    assert_eq!(resize(640), [Resized(size(640))]);
    assert_eq!(resize(640), []);
    assert_eq!(resize(0), [Visible(false)]);
    assert_eq!(resize(640), [Visible(true)]);
    assert_eq!(resize(0), [Visible(false)]);
    assert_eq!(resize(800), [Resized(size(800)), Visible(true)]);
}

#[test]
fn a_window_is_visible_again_only_when_every_reason_has_gone() {
    let mut window = WindowPolicy::new();
    assert_eq!(emitted(|emit| window.set_occluded(true, emit)), [Visible(false)]);
    assert_eq!(emitted(|emit| window.set_suspended(true, emit)), []);
    assert_eq!(emitted(|emit| window.set_occluded(false, emit)), []);
    assert!(!window.may_draw());
    assert_eq!(emitted(|emit| window.set_suspended(false, emit)), [Visible(true)]);
    assert!(window.may_draw());
}

#[test]
fn only_a_window_without_focus_asks_if_it_is_minimised_and_four_times_a_second() {
    let mut window = WindowPolicy::new();
    let mut desktop = Desktop::default();
    window.check_minimised(ms(0), &mut desktop, drop);
    assert!(desktop.calls.is_empty());

    window.set_focused(false, drop);
    (0..1000).step_by(10).for_each(|now| window.check_minimised(ms(now), &mut desktop, drop));
    assert_eq!(desktop.calls.len(), 4);
    assert_eq!(window.next_deadline(Wake::OnArrival, REFRESH, ms(1000)), None);

    desktop.minimised = true;
    assert_eq!(
        emitted(|emit| window.check_minimised(ms(1000), &mut desktop, emit)),
        [Visible(false)]
    );
    assert_eq!(emitted(|emit| window.set_focused(true, emit)), [Focused(true), Visible(true)]);
}

#[test]
fn a_refused_wish_for_fullscreen_is_answered_after_two_seconds() {
    let mut window = WindowPolicy::new();
    let mut desktop = Desktop::default();
    window.wish_fullscreen(true, ms(0), &mut desktop);
    window.wish_fullscreen(true, ms(16), &mut desktop);
    assert_eq!(run_out(&mut window, &mut desktop), [(2000, Fullscreen(false))]);
    assert_eq!(desktop.calls, ["set fullscreen"]);
}

#[test]
fn fullscreen_that_the_desktop_chose_is_found_at_its_resize() {
    let mut window = WindowPolicy::new();
    let mut desktop = Desktop { fullscreen: true, ..Desktop::default() };
    window.resize(size(1920), drop);
    assert_eq!(run_out(&mut window, &mut desktop), [(0, Fullscreen(true))]);
}

#[test]
fn a_picture_that_gets_no_frame_callback_hides_the_window_until_one_comes_promptly() {
    let mut window = WindowPolicy::for_desktop(Arc::new(Redraws::new(|| {})), true);
    let mut desktop = Desktop::default();
    window.presented(ms(0), &mut desktop);
    assert!(!window.may_draw());
    assert_eq!(run_out(&mut window, &mut desktop), [(500, Visible(false))]);

    assert!(window.redraw_requested(Wake::OnArrival, REFRESH, ms(9000), drop));
    window.presented(ms(9001), &mut desktop);
    let events = emitted(|emit| window.redraw_requested(Wake::OnArrival, REFRESH, ms(9017), emit));
    assert_eq!(events, [Visible(true)]);
}

#[test]
fn a_renderers_request_is_passed_on_once_also_if_the_window_is_hidden() {
    let redraws = Arc::new(Redraws::new(|| {}));
    let mut window = WindowPolicy::for_desktop(redraws.clone(), false);
    let mut desktop = Desktop::default();
    window.set_occluded(true, drop);
    redraws.request(ms(300));
    assert_eq!(window.next_deadline(Wake::OnArrival, REFRESH, ms(0)), Some(ms(300)));
    run_out(&mut window, &mut desktop);
    assert_eq!(desktop.calls, ["redraw"]);
    assert!(!window.redraw_requested(Wake::OnArrival, REFRESH, ms(300), drop));
}
