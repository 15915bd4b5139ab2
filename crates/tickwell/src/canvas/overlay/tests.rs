//! Where the overlay lands in the picture.

use tickwell_core::Key;

use super::*;
use crate::canvas::target::clamped;
use crate::figures::tests::Rig;

const GAME: u32 = 0xff_00_ff;

fn overlay(width: u32, height: u32, scale: f32) -> (Overlay, Viewport) {
    let (mut overlay, window) = (Overlay::default(), clamped(Viewport { width, height, scale }));
    overlay.fit(window);
    (overlay, window)
}

/// Runs some frames, and gives the width and height of what is covered in the top left corner.
fn covered((overlay, window): &mut (Overlay, Viewport), rig: &mut Rig) -> [usize; 2] {
    (0..3).for_each(|_| rig.frame(|frame| overlay.draw(frame)));
    let Viewport { width, height, .. } = *window;
    let mut picture = vec![GAME; (width * height) as usize];
    cover(overlay, &mut picture, width as usize);
    let size = [(1, width), (width.max(1), height)].map(|(step, most)| {
        let line = picture.iter().step_by(step as usize).take(most as usize);
        line.take_while(|pixel| **pixel != GAME).count()
    });
    assert_eq!(picture.iter().filter(|pixel| **pixel != GAME).count(), size[0] * size[1]);
    size
}

#[test]
fn the_panel_follows_the_density_and_fits_any_window() {
    let size = |width, height, scale| covered(&mut overlay(width, height, scale), &mut Rig::new());
    assert_eq!(size(800, 600, 1.0), [294, 286]);
    assert_eq!(size(1600, 1200, 2.0), [588, 572]);
    assert_eq!(size(3840, 2160, 1.0), [588, 572]);
    assert_eq!(size(441, 900, 3.0), [441, 429]);
    assert_eq!(size(100, 50, 1.0), [100, 50]);
    assert_eq!(size(1, 1, 100.0), [1, 1]);
    assert_eq!(size(0, 0, f32::NAN), [0, 0]);
}

#[test]
fn f3_leaves_nothing_of_the_panel_and_brings_it_back() {
    let mut overlay = overlay(800, 600, 1.0);
    let mut rig = Rig::new();
    let shown = covered(&mut overlay, &mut rig);
    for expected in [[0, 0], shown] {
        rig.press(Key::F3);
        assert_eq!(covered(&mut overlay, &mut rig), expected);
    }
}
