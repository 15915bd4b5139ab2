//! The relative mouse modes: holds and hides the cursor, and turns its moves into motion.

use tickwell_core::{Event, MouseMode, Position, Vec2};
use winit::window::CursorGrabMode;

use super::cursor::Cursor;
use crate::os::desktop::Quirks;

/// A warp that has not been reported within this many moves of the cursor has failed.
const MOST_STALE_MOVES: u8 = 100;

/// Which of the mouse's reports may include the distance of a warp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum SuspectMotion {
    #[default]
    None,
    /// Any in the first batch of events, which may begin with reports from before the warp.
    ThisBatch,
    NextReport,
}

#[derive(Debug, Default)]
pub(super) struct RelativeMouse {
    /// The mode in force, which is `Pointer` while the window has no focus.
    mode: MouseMode,
    quirks: Quirks,
    grabbed: bool,
    /// Where the game last saw the pointer, and where the cursor is put back.
    home: Option<Position>,
    /// Where the system last said that the cursor is.
    cursor: Option<Vec2>,
    /// Where the cursor has been warped to. Moves that were made before the warp may still arrive.
    warp: Option<(Vec2, u8)>,
    suspect_motion: SuspectMotion,
}

impl RelativeMouse {
    pub fn new(quirks: Quirks) -> Self {
        Self { quirks, ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.mode != MouseMode::Pointer
    }

    pub fn is_grabbed(&self) -> bool {
        self.grabbed
    }

    /// Whether each move of the cursor is needed, since a warp is told from a move by its length.
    pub fn needs_each_move(&self) -> bool {
        self.is_on() || self.warp.is_some()
    }

    /// Whether motion comes from the device, and not from the cursor.
    pub fn wants_device_motion(&self) -> bool {
        self.takes_device_motion_in(self.mode)
    }

    pub fn takes_device_motion_in(&self, mode: MouseMode) -> bool {
        mode != MouseMode::Pointer && !self.follows_cursor_in(mode)
    }

    fn follows_cursor(&self) -> bool {
        self.follows_cursor_in(self.mode)
    }

    fn follows_cursor_in(&self, mode: MouseMode) -> bool {
        mode == MouseMode::Accelerated && self.quirks.can_warp
    }

    /// Brings the window into `mode`. A grab that fails, as during a click on the title bar, is
    /// tried again on the next call.
    pub fn set(&mut self, mode: MouseMode, window: &dyn Cursor, emit: &mut impl FnMut(Event)) {
        let was_on = self.is_on();
        // A click on the title bar brings the focus too. Its drag or its button must work first.
        if !was_on && mode != self.mode && self.cursor.is_none() && window.is_button_down() {
            return;
        }
        if mode != self.mode {
            self.mode = mode;
            self.grabbed = false;
            if was_on != self.is_on() {
                window.set_hidden(self.is_on());
            }
            if let (true, false, Some(home)) = (was_on, self.is_on(), self.home) {
                // Wayland moves the cursor only while it is still locked, and Windows only after.
                if self.quirks.locks_cursor_in_place {
                    window.grab(CursorGrabMode::None);
                }
                self.warp_to(home.window, window);
                emit(Event::MouseWarped(home));
            }
            window.grab(CursorGrabMode::None);
        }
        if self.is_on() && !self.grabbed {
            if self.quirks.locks_cursor_in_place {
                self.warp_to(centre(window.window_size()), window);
            }
            let grab = |mode| window.grab(mode);
            self.grabbed = (!self.follows_cursor() && grab(CursorGrabMode::Locked))
                || grab(CursorGrabMode::Confined);
        }
    }

    /// What a report of motion from the mouse itself means to the game, if anything.
    pub fn device_moved(&mut self, motion: Vec2) -> Option<Event> {
        let is_real = self.suspect_motion == SuspectMotion::None;
        if self.suspect_motion == SuspectMotion::NextReport {
            self.suspect_motion = SuspectMotion::None;
        }
        (is_real && self.wants_device_motion()).then_some(Event::MouseMotion(motion))
    }

    /// Ends a batch of events.
    pub fn flush(&mut self) {
        if self.suspect_motion == SuspectMotion::ThisBatch {
            self.suspect_motion = SuspectMotion::NextReport;
        }
    }

    /// Keeps a followed cursor away from the edges, where its motion would be lost.
    pub fn recentre(&mut self, window: &dyn Cursor, size: Vec2) {
        let centre = centre(size);
        let is_far = |cursor: Vec2| (cursor - centre).length() > size.x.min(size.y) / 8.0;
        if self.follows_cursor() && self.warp.is_none() && self.cursor.is_some_and(is_far) {
            self.warp_to(centre, window);
        }
    }

    /// What a move of the cursor means to the game, if anything.
    pub fn cursor_moved(&mut self, to: Position) -> Option<Event> {
        let mut from = self.cursor.replace(to.window).unwrap_or(to.window);
        let mut is_stale = false;
        if let Some((target, moves)) = self.warp.take() {
            // Moves are small and a warp is large, so this move follows whichever of the two places
            // is nearer.
            is_stale = (to.window - from).length() < (to.window - target).length();
            from = if is_stale { from } else { target };
            self.warp = (is_stale && moves < MOST_STALE_MOVES).then_some((target, moves + 1));
        }
        if self.is_on() {
            let motion = to.window - from;
            return (self.follows_cursor() && motion != Vec2::ZERO)
                .then_some(Event::MouseMotion(motion));
        }
        (!is_stale).then(|| Event::MouseMoved(*self.home.insert(to)))
    }

    /// Places the pointer anew after a change of the window, at `found` if the system could say.
    pub fn relocate(
        &mut self,
        found: Option<Vec2>,
        locate: impl Fn(Vec2) -> Vec2,
    ) -> Option<Event> {
        let found = found.filter(|_| !self.is_on() && self.warp.is_none());
        self.cursor = found.or(self.cursor);
        let window = found.or(self.home.map(|home| home.window))?;
        let place = Position { window, canvas: locate(window) };
        (self.home.replace(place) != Some(place)).then_some(Event::MouseWarped(place))
    }

    /// What the cursor's leaving the window means to the game, if anything.
    pub fn cursor_left(&mut self) -> Option<Event> {
        (!self.is_on()).then(|| {
            self.home = None;
            self.cursor = None;
            self.warp = None;
            Event::MouseExited
        })
    }

    fn warp_to(&mut self, target: Vec2, window: &dyn Cursor) {
        let moved = window.warp(target);
        self.warp = (moved && self.quirks.can_warp).then_some((target, 0));
        if moved && self.quirks.warp_adds_to_motion {
            self.suspect_motion = SuspectMotion::ThisBatch;
        }
    }
}

fn centre(size: Vec2) -> Vec2 {
    Vec2::new((size.x / 2.0).floor(), (size.y / 2.0).floor())
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    const X11: Quirks = Quirks { can_warp: true, ..Quirks::NONE };
    const WINDOWS: Quirks = Quirks { locks_cursor_in_place: true, ..X11 };

    #[derive(Default)]
    struct Calls {
        list: RefCell<Vec<String>>,
        is_button_down: bool,
    }

    impl Calls {
        fn note(&self, call: String) -> bool {
            self.list.borrow_mut().push(call);
            true
        }
    }

    impl Cursor for Calls {
        fn set_hidden(&self, hidden: bool) {
            self.note(if hidden { "hide" } else { "show" }.into());
        }

        fn grab(&self, mode: CursorGrabMode) -> bool {
            self.note(format!("{mode:?}"))
        }

        fn warp(&self, to: Vec2) -> bool {
            self.note(format!("to {},{}", to.x, to.y))
        }

        fn window_size(&self) -> Vec2 {
            Vec2::new(640.0, 480.0)
        }

        fn is_button_down(&self) -> bool {
            self.is_button_down
        }
    }

    #[test]
    fn a_cursor_is_locked_in_the_centre_once_the_title_bar_is_let_go_and_hidden_only_once() {
        let mut mouse = RelativeMouse::new(WINDOWS);
        let mut calls = Calls { is_button_down: true, ..Calls::default() };
        mouse.set(MouseMode::Raw, &calls, &mut drop);
        assert!(calls.list.take().is_empty() && !mouse.is_on());

        calls.is_button_down = false;
        mouse.set(MouseMode::Raw, &calls, &mut drop);
        assert_eq!(calls.list.take(), ["hide", "None", "to 320,240", "Locked"]);
        mouse.set(MouseMode::Accelerated, &calls, &mut drop);
        assert_eq!(calls.list.take(), ["None", "to 320,240", "Confined"]);
    }

    #[test]
    fn a_button_that_is_down_inside_the_window_does_not_hold_up_the_lock() {
        let mut mouse = RelativeMouse::new(WINDOWS);
        let calls = Calls { is_button_down: true, ..Calls::default() };
        mouse.cursor_moved(Position::new(10.0, 20.0));
        mouse.set(MouseMode::Raw, &calls, &mut drop);
        assert!(mouse.is_grabbed());
        calls.list.take();
        mouse.set(MouseMode::Pointer, &calls, &mut drop);
        assert_eq!(calls.list.take(), ["show", "None", "to 10,20", "None"]);
    }

    #[test]
    fn the_warp_that_begins_a_capture_does_not_jerk_the_view() {
        let macos =
            Quirks { locks_cursor_in_place: true, warp_adds_to_motion: true, ..Quirks::NONE };
        let heard = |quirks, batches: [&[f32]; 2]| {
            let mut mouse = RelativeMouse::new(quirks);
            mouse.set(MouseMode::Raw, &Calls::default(), &mut drop);
            let mut heard = Vec::<f32>::new();
            for batch in batches {
                heard.extend(
                    batch.iter().filter(|&&x| mouse.device_moved(Vec2::new(x, 0.0)).is_some()),
                );
                mouse.flush();
            }
            heard
        };
        assert_eq!(heard(macos, [&[], &[301.0, 2.0, 3.0]]), [2.0, 3.0]);
        assert_eq!(heard(macos, [&[1.0], &[301.0, 2.0, 3.0]]), [2.0, 3.0]);
        assert_eq!(heard(macos, [&[1.0, 301.0], &[2.0, 3.0]]), [3.0]);
        assert_eq!(heard(WINDOWS, [&[1.0], &[2.0, 3.0]]), [1.0, 2.0, 3.0]);
    }

    fn moves<const N: usize>(relative: &mut RelativeMouse, xs: [f32; N]) -> [Option<Event>; N] {
        xs.map(|x| relative.cursor_moved(Position::new(x, 80.0)))
    }

    #[test]
    fn a_warp_to_the_centre_is_not_motion_and_no_motion_around_it_is_lost() {
        let cursor = Some(Vec2::new(500.0, 80.0));
        let warp = Some((Vec2::new(320.0, 80.0), 0));
        let mut relative =
            RelativeMouse { mode: MouseMode::Accelerated, cursor, warp, ..RelativeMouse::new(X11) };
        let by = |x| Some(Event::MouseMotion(Vec2::new(x, 0.0)));
        assert_eq!(moves(&mut relative, [504.0, 320.0, 323.0]), [by(4.0), None, by(3.0)]);
    }

    #[test]
    fn moves_still_on_their_way_when_the_mode_ends_are_dropped() {
        let cursor = Some(Vec2::new(500.0, 80.0));
        let warp = Some((Vec2::new(120.0, 80.0), 0));
        let mut relative = RelativeMouse { cursor, warp, ..RelativeMouse::new(X11) };
        let to = |x| Some(Event::MouseMoved(Position::new(x, 80.0)));
        assert_eq!(
            moves(&mut relative, [504.0, 509.0, 120.0, 122.0]),
            [None, None, to(120.0), to(122.0)]
        );
    }
}
