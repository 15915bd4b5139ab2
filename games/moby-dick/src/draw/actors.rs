//! Paints what moves: the ship, the whale and the cloud, each gliding from its last cell.

use std::f32::consts::TAU;
use std::time::Duration;

use tickwell::{Blend, Canvas, GameInstant, SpriteStyle, Vec2};

use super::{art, colors};
use crate::layout::{CELL, LEFT, RIGHT, TOP, WIDTH, centre};
use crate::rules::{BLOW, Cell, Cloud, Motion, SHIP_STEP, Voyage};

/// Canvas units for each pixel of the art.
const SCALE: f32 = 2.0;
/// How long the whale is drawn moving between two cells. It is shorter than the whale's step, so
/// the player soon sees which cell it is in.
const WHALE_GLIDE: Duration = Duration::from_millis(200);

/// The ship, the whale and the cloud of a voyage.
pub fn hunt(canvas: &mut Canvas, voyage: &Voyage, now: GameInstant) {
    // The two share a cell after a win, and make room so that both are seen.
    let won = voyage.ended().filter(|_| voyage.outcome().is_some_and(|outcome| outcome.won));
    let offset = Vec2::new(6.0, 14.0) * won.map_or(0.0, |won| progress(won, SHIP_STEP, now));
    whale(canvas, voyage, offset, now);
    let ship = voyage.ship();
    let at = glide(ship, SHIP_STEP, now) + Vec2::new(0.0, 1.5 * sine_wave(now, 1.8, 0.0) - 2.0);
    art::SHIP.draw(canvas, at - offset, SCALE, SpriteStyle::new().flip_x(ship.faces_west));
    cloud(canvas, cloud_centre(voyage.cloud(), now), now);
}

/// The cloud behind the settings. It keeps to the strip of sea above their panel.
pub fn preview_cloud(canvas: &mut Canvas, preview: Cloud, now: GameInstant) {
    cloud(canvas, Vec2::new(cloud_centre(preview, now).x, TOP + 30.0), now);
}

/// A mark on the cell that was clicked.
pub fn destination_marker(canvas: &mut Canvas, cell: Cell, now: GameInstant) {
    let at = centre(cell);
    canvas.fill_circle(
        at.x,
        at.y,
        12.0 + 2.0 * sine_wave(now, 0.8, 0.0),
        colors::BRASS.with_alpha(0.35),
    );
    canvas.fill_circle(at.x, at.y, 4.0, colors::BRASS);
}

/// The title screen's picture of the ship chasing the whale.
pub fn title_picture(canvas: &mut Canvas, now: GameInstant) {
    let middle = Vec2::new(WIDTH / 2.0, TOP + 112.0);
    let scale = 3.0 * SCALE;
    let ship = middle + Vec2::new(-150.0, 4.0 * sine_wave(now, 2.6, 0.0));
    let whale = middle + Vec2::new(140.0 + 10.0 * sine_wave(now, 7.0, 0.0), 34.0);
    art::SHIP.draw(canvas, ship, scale, SpriteStyle::new());
    art::WHALE.draw(canvas, whale, scale, SpriteStyle::new());
    spout(canvas, whale, scale, false, now);
}

/// A sine wave from −1 to 1. `period` is in seconds, and `phase` is a fraction of a period.
pub fn sine_wave(now: GameInstant, period: f64, phase: f32) -> f32 {
    (((now.since_start().as_secs_f64() / period).fract() as f32 + phase) * TAU).sin()
}

fn whale(canvas: &mut Canvas, voyage: &Voyage, offset: Vec2, now: GameInstant) {
    let whale = voyage.whale();
    let is_over = voyage.outcome().is_some();
    let along = progress(whale.since, WHALE_GLIDE, now);
    // A whale that dives fades where it was, so as not to give away where it went.
    let (at, opacity) = match [whale.from, whale.cell].map(|c| is_over || voyage.shows_whale_in(c))
    {
        [true, true] => (glide(whale, WHALE_GLIDE, now), 1.0),
        [false, true] => (centre(whale.cell), along),
        [true, false] if along < 1.0 => (centre(whale.from), 1.0 - along),
        _ => return,
    };
    let at = at + offset + Vec2::new(0.0, 3.0 + sine_wave(now, 1.3, 0.0));
    let blow = voyage.last_blow().filter(|_| voyage.is_blowing() && !is_over);
    if let Some(blew) = blow {
        let spread = progress(blew, BLOW, now);
        let ripple = colors::FOAM.with_alpha(0.35 * (1.0 - spread));
        canvas.fill_circle(at.x, at.y, CELL * (0.5 + 0.45 * spread), ripple);
    }
    art::WHALE.draw(
        canvas,
        at,
        SCALE,
        SpriteStyle::new().flip_x(whale.faces_west).opacity(opacity),
    );
    if blow.is_some() {
        spout(canvas, at, SCALE, whale.faces_west, now);
    }
}

fn spout(canvas: &mut Canvas, whale: Vec2, scale: f32, faces_west: bool, now: GameInstant) {
    let blowhole = Vec2::new(if faces_west { -8.5 } else { 8.5 }, -11.5);
    let picture = &art::SPOUT[usize::from(sine_wave(now, 0.4, 0.0) > 0.0)];
    picture.draw(canvas, whale + blowhole * scale, scale, SpriteStyle::new());
}

fn cloud_centre(cloud: Cloud, now: GameInstant) -> Vec2 {
    glide(cloud.motion(), Cloud::STEP, now)
        + Vec2::new((Cloud::WIDTH - 1) as f32 * CELL / 2.0, -8.0)
}

fn cloud(canvas: &mut Canvas, at: Vec2, now: GameInstant) {
    let half_width = Cloud::WIDTH as f32 * CELL / 2.0;
    // The cloud fades in and out at the sea's edges, so that it is never drawn on the margins.
    let opacity = ((at.x - LEFT).min(RIGHT - at.x) / half_width).min(1.0);
    if opacity <= 0.0 {
        return;
    }
    let fallen = (now.since_start().as_millis() % 300) as f32 / 300.0;
    for drop in 0..9 {
        let fallen = (fallen + drop as f32 * 0.38).fract();
        let x = at.x - 34.0 + 8.5 * drop as f32;
        let y = at.y + 12.0 + 14.0 * fallen;
        canvas.fill_rect(x, y, 2.0, 6.0, colors::FOAM.with_alpha(0.8 * opacity));
    }
    art::CLOUD.draw(canvas, at, SCALE, SpriteStyle::new().opacity(opacity));
}

fn glide(motion: Motion, span: Duration, now: GameInstant) -> Vec2 {
    centre(motion.from).blend(centre(motion.cell), progress(motion.since, span, now))
}

/// From 0 at `since` to 1 when `span` has passed.
fn progress(since: GameInstant, span: Duration, now: GameInstant) -> f32 {
    (now - since).div_duration_f32(span).min(1.0)
}
