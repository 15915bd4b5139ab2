//! Makes one stream of the events of a game's windows, which share their focus and their keys.

use std::time::Duration;

use tickwell_core::{Button, Event, RealInstant, WindowId};

/// How long focus may be on its way from one of the game's windows to another. No system says where
/// it is going.
const HANDOVER: Duration = Duration::from_millis(200);

struct Hold {
    button: Button,
    /// The window that will get the button's release. It is `None` once that window has lost focus,
    /// unless the next one finds the button down.
    window: Option<WindowId>,
}

pub(in crate::host) struct WindowGroup {
    /// Each open window, and whether it is visible.
    windows: Vec<(WindowId, bool)>,
    /// The window that the loop takes events to come from.
    source: WindowId,
    focused: Option<WindowId>,
    /// When focus counts as lost, unless a window gets it before.
    lost_at: Option<RealInstant>,
    holds: Vec<Hold>,
}

impl WindowGroup {
    pub fn new() -> Self {
        let (windows, source) = (vec![(WindowId::MAIN, true)], WindowId::MAIN);
        Self { windows, source, focused: None, lost_at: None, holds: Vec::new() }
    }

    pub fn open(&mut self, window: WindowId, emit: &mut dyn FnMut(Event)) {
        self.change_visibility(emit, |windows| windows.push((window, true)));
    }

    pub fn close(&mut self, window: WindowId, now: RealInstant, emit: &mut dyn FnMut(Event)) {
        let is_mouse_here =
            |it: &mut Hold| it.window == Some(window) && matches!(it.button, Button::Mouse(_));
        self.holds.extract_if(.., is_mouse_here).for_each(|it| emit(Event::Released(it.button)));
        self.pass(window, Event::MouseExited, now, emit);
        if self.focused == Some(window) {
            self.pass(window, Event::Focused(false), now, emit);
        }
        self.change_visibility(emit, |windows| windows.retain(|it| it.0 != window));
        self.hear_from(WindowId::MAIN, emit);
    }

    /// Takes an event of one window, and passes on what it means for the group.
    pub fn pass(
        &mut self,
        window: WindowId,
        event: Event,
        now: RealInstant,
        emit: &mut dyn FnMut(Event),
    ) {
        let is_main = window == WindowId::MAIN;
        if !matches!(event, Event::Focused(false) | Event::Visible(_) | Event::Label(..)) {
            self.hear_from(window, emit);
        }
        match event {
            Event::Focused(true) => {
                (self.focused, self.lost_at) = (Some(window), None);
                emit(event);
            }
            Event::Focused(false) => {
                self.holds.iter_mut().for_each(|it| _ = it.window.take_if(|it| *it == window));
                if self.focused.is_none_or(|it| it == window) {
                    self.focused = None;
                    let wait = if self.windows.len() > 1 { HANDOVER } else { Duration::ZERO };
                    self.lost_at.get_or_insert(now + wait);
                    self.settle(now, emit);
                }
            }
            Event::Visible(visible) => self.change_visibility(emit, |windows| {
                windows.iter_mut().filter(|it| it.0 == window).for_each(|it| it.1 = visible);
            }),
            Event::Resized(viewport) if !is_main => emit(Event::WindowResized(window, viewport)),
            Event::CloseRequested if !is_main => emit(Event::WindowCloseRequested(window)),
            Event::Fullscreen(_) if !is_main => {}
            _ => {
                self.follow_buttons(window, &event, emit);
                emit(event);
            }
        }
    }

    /// Ends a batch of events, once each window has said which keys it has found down.
    pub fn settle(&mut self, now: RealInstant, emit: &mut dyn FnMut(Event)) {
        if self.lost_at.take_if(|at| now >= *at).is_some() {
            self.holds.clear();
            emit(Event::Focused(false));
        } else if self.focused.is_some() {
            let let_go = self.holds.extract_if(.., |it| it.window.is_none());
            let_go.for_each(|it| emit(Event::Released(it.button)));
        }
    }

    /// When [`settle`](Self::settle) must next be called.
    pub fn next_deadline(&self) -> Option<RealInstant> {
        self.lost_at
    }

    pub fn has_focus(&self) -> bool {
        self.focused.is_some()
    }

    fn hear_from(&mut self, window: WindowId, emit: &mut dyn FnMut(Event)) {
        if std::mem::replace(&mut self.source, window) != window {
            emit(Event::FromWindow(window));
        }
    }

    fn follow_buttons(&mut self, window: WindowId, event: &Event, emit: &mut dyn FnMut(Event)) {
        let (Event::Pressed(button) | Event::Held(button) | Event::Released(button)) = *event
        else {
            return;
        };
        let earlier = self.holds.extract_if(.., |it| it.button == button).next();
        if matches!(event, Event::Pressed(_)) && earlier.is_some_and(|it| it.window.is_none()) {
            emit(Event::Released(button));
        }
        if !matches!(event, Event::Released(_)) {
            self.holds.push(Hold { button, window: Some(window) });
        }
    }

    fn change_visibility(
        &mut self,
        emit: &mut dyn FnMut(Event),
        change: impl FnOnce(&mut Vec<(WindowId, bool)>),
    ) {
        let was_visible = self.windows.iter().any(|it| it.1);
        change(&mut self.windows);
        if self.windows.iter().any(|it| it.1) != was_visible {
            emit(Event::Visible(!was_visible));
        }
    }
}

#[cfg(test)]
mod tests {
    use Event::*;
    use tickwell_core::Key;

    use super::super::tests::ms;
    use super::*;

    const MAIN: WindowId = WindowId::MAIN;
    const MAP: WindowId = WindowId(1);

    /// A main window with focus, in which A and B are down, and a second window.
    fn two_windows() -> WindowGroup {
        let mut group = WindowGroup::new();
        batch(
            &mut group,
            0,
            [Focused(true), Event::press(Key::KeyA), Event::press(Key::KeyB)].map(|it| (MAIN, it)),
        );
        group.open(MAP, &mut |event| panic!("{event:?}"));
        group
    }

    fn batch<const N: usize>(
        group: &mut WindowGroup,
        at: u64,
        events: [(WindowId, Event); N],
    ) -> Vec<Event> {
        let mut heard = Vec::new();
        for (window, event) in events {
            group.pass(window, event, ms(at), &mut |event| heard.push(event));
        }
        group.settle(ms(at), &mut |event| heard.push(event));
        heard
    }

    #[test]
    fn a_move_between_windows_keeps_focus_and_the_keys_that_are_still_down() {
        let still_down = Held(Key::KeyA.into());
        let expected =
            [FromWindow(MAP), Focused(true), still_down.clone(), Event::release(Key::KeyB)];
        let mut group = two_windows();
        assert_eq!(batch(&mut group, 10, [(MAIN, Focused(false))]), []);
        assert_eq!(
            batch(&mut group, 40, [(MAP, Focused(true)), (MAP, still_down.clone())]),
            expected
        );
        assert_eq!(batch(&mut group, 900, []), []);

        let other_order = [(MAP, Focused(true)), (MAIN, Focused(false)), (MAP, still_down)];
        assert_eq!(batch(&mut two_windows(), 10, other_order), expected);
    }

    #[test]
    fn a_key_that_was_let_go_on_the_way_can_be_pressed_again_at_once() {
        let events =
            [(MAIN, Focused(false)), (MAIN, Focused(true)), (MAIN, Event::press(Key::KeyA))];
        let heard = batch(&mut two_windows(), 10, events);
        assert_eq!(heard[1..3], [Event::release(Key::KeyA), Event::press(Key::KeyA)]);
    }

    #[test]
    fn focus_that_goes_elsewhere_is_lost_soon_and_with_one_window_at_once() {
        let mut group = two_windows();
        batch(&mut group, 10, [(MAIN, Focused(false))]);
        assert_eq!(group.next_deadline(), Some(ms(210)));
        assert_eq!(batch(&mut group, 210, []), [Focused(false)]);
        assert_eq!(batch(&mut WindowGroup::new(), 0, [(MAIN, Focused(false))]), [Focused(false)]);
    }

    #[test]
    fn an_event_of_a_window_itself_is_from_that_window() {
        let events = [(MAP, CloseRequested), (MAIN, CloseRequested)];
        let expected =
            [FromWindow(MAP), WindowCloseRequested(MAP), FromWindow(MAIN), CloseRequested];
        assert_eq!(batch(&mut two_windows(), 0, events), expected);
    }

    #[test]
    fn the_game_is_visible_while_any_window_is() {
        let mut group = two_windows();
        assert_eq!(batch(&mut group, 0, [(MAIN, Visible(false))]), []);
        let mut heard = Vec::new();
        group.close(MAP, ms(0), &mut |event| heard.push(event));
        assert_eq!(heard, [FromWindow(MAP), MouseExited, Visible(false), FromWindow(MAIN)]);
    }
}
