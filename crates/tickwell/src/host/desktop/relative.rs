//! The relative mouse modes: holds and hides the cursor, and turns its moves into motion.

use tickwell_core::{Event, MouseMode, Position, Vec2};
use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window};

/// A warp that has not been reported within this many moves of the cursor has failed.
const MOST_STALE_MOVES: u8 = 100;

#[derive(Debug, Default)]
pub(super) struct RelativeMouse {
    /// The mode in force, which is `Pointer` while the window has no focus.
    mode: MouseMode,
    /// Whether the system lets the cursor be moved while it is confined.
    can_warp: bool,
    grabbed: bool,
    /// Where the game last saw the pointer, and where the cursor is put back.
    home: Option<Position>,
    /// Where the system last said that the cursor is.
    cursor: Option<Vec2>,
    /// Where it has been sent. Moves made before that may still be on their way.
    warp: Option<(Vec2, u8)>,
}

impl RelativeMouse {
    pub fn new(can_warp: bool) -> Self {
        Self { can_warp, ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.mode != MouseMode::Pointer
    }

    pub fn is_grabbed(&self) -> bool {
        self.grabbed
    }

    /// Whether motion comes from the device, and not from the cursor.
    pub fn wants_device_motion(&self) -> bool {
        self.is_on() && !self.follows_cursor()
    }

    fn follows_cursor(&self) -> bool {
        self.mode == MouseMode::Accelerated && self.can_warp
    }

    /// Brings the window into `mode`. A grab that fails, as during a click on the title bar, is
    /// tried again on the next call.
    pub fn set(&mut self, mode: MouseMode, window: &Window, emit: &mut impl FnMut(Event)) {
        if mode != self.mode {
            let was_on = self.is_on();
            self.mode = mode;
            self.grabbed = false;
            window.set_cursor_visible(!self.is_on());
            if let (true, false, Some(home)) = (was_on, self.is_on(), self.home) {
                // Wayland moves the cursor only while it is still locked.
                self.warp_to(home.window, window);
                emit(Event::MouseWarped(home));
            }
            let _ = window.set_cursor_grab(CursorGrabMode::None);
        }
        if self.is_on() && !self.grabbed {
            let grab = |mode| window.set_cursor_grab(mode).is_ok();
            self.grabbed = (!self.follows_cursor() && grab(CursorGrabMode::Locked))
                || grab(CursorGrabMode::Confined);
        }
    }

    /// Keeps a followed cursor away from the edges, where its motion would be lost.
    pub fn recentre(&mut self, window: &Window, size: Vec2) {
        let centre = Vec2::new((size.x / 2.0).floor(), (size.y / 2.0).floor());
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
            // Moves are small and a warp is a leap, so the nearer place tells which this follows.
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

    /// What the cursor's leaving the window means to the game, if anything.
    pub fn cursor_left(&mut self) -> Option<Event> {
        (!self.is_on()).then(|| {
            self.home = None;
            self.cursor = None;
            self.warp = None;
            Event::MouseExited
        })
    }

    fn warp_to(&mut self, target: Vec2, window: &Window) {
        let moved = window.set_cursor_position(PhysicalPosition::new(target.x, target.y)).is_ok();
        self.warp = (moved && self.can_warp).then_some((target, 0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves<const N: usize>(relative: &mut RelativeMouse, xs: [f32; N]) -> [Option<Event>; N] {
        xs.map(|x| relative.cursor_moved(Position::new(x, 80.0)))
    }

    #[test]
    fn a_warp_to_the_centre_is_not_motion_and_no_motion_around_it_is_lost() {
        let cursor = Some(Vec2::new(500.0, 80.0));
        let warp = Some((Vec2::new(320.0, 80.0), 0));
        let mut relative = RelativeMouse {
            mode: MouseMode::Accelerated,
            cursor,
            warp,
            ..RelativeMouse::new(true)
        };
        let by = |x| Some(Event::MouseMotion(Vec2::new(x, 0.0)));
        assert_eq!(moves(&mut relative, [504.0, 320.0, 323.0]), [by(4.0), None, by(3.0)]);
    }

    #[test]
    fn moves_still_on_their_way_when_the_mode_ends_are_dropped() {
        let cursor = Some(Vec2::new(500.0, 80.0));
        let warp = Some((Vec2::new(120.0, 80.0), 0));
        let mut relative = RelativeMouse { cursor, warp, ..RelativeMouse::new(true) };
        let to = |x| Some(Event::MouseMoved(Position::new(x, 80.0)));
        assert_eq!(
            moves(&mut relative, [504.0, 509.0, 120.0, 122.0]),
            [None, None, to(120.0), to(122.0)]
        );
    }
}
