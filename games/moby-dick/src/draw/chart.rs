//! Paints the chart: its paper, the sea, and the wake on it.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use tickwell::{Align, Canvas, Color, GameInstant, Sprite, SpriteStyle, TextStyle, Vec2};

use super::actors::sine_wave;
use super::{art, colors};
use crate::layout::{BOTTOM, CELL, HEIGHT, LEFT, RIGHT, SEA_HEIGHT, SEA_WIDTH, TOP, WIDTH};
use crate::layout::{centre, corner};
use crate::rules::{COLUMNS, Cell, ROWS, Voyage};

const ROSE_CELL: Cell = Cell::new(16, 8);
const ROSE_RADIUS: u32 = 62;
/// Seconds for fresh foam to settle into a plain mark.
const FOAM_LIFE: f32 = 2.0;

static ROSE: LazyLock<Sprite> = LazyLock::new(|| {
    let from_centre = |at: u32| at as f32 + 0.5 - ROSE_RADIUS as f32;
    Sprite::from_fn(2 * ROSE_RADIUS, 2 * ROSE_RADIUS, |x, y| rose(from_centre(x), from_centre(y)))
});

/// The paper, and the chequered scale of degrees around the sea.
pub fn background(canvas: &mut Canvas) {
    canvas.clear(colors::PAPER);
    outline(canvas, Vec2::ZERO, Vec2::new(WIDTH, HEIGHT), 5.0, colors::OLD_PAPER);
    let around_sea = |canvas: &mut Canvas, margin: f32, width: f32| {
        let size = Vec2::new(SEA_WIDTH + 2.0 * margin, SEA_HEIGHT + 2.0 * margin);
        outline(canvas, Vec2::new(LEFT - margin, TOP - margin), size, width, colors::INK);
    };
    around_sea(canvas, 13.0, 1.0);
    around_sea(canvas, 9.0, 9.0);
    for column in (0..COLUMNS).step_by(2) {
        let x = corner(Cell::new(column, 0)).x;
        canvas.fill_rect(x, TOP - 7.0, CELL, 5.0, colors::PAPER);
        canvas.fill_rect(x + CELL, BOTTOM + 2.0, CELL, 5.0, colors::PAPER);
    }
    let degrees = TextStyle::new(11.0, colors::FADED_INK).align(Align::Center);
    for (row, latitude) in (0..ROWS).step_by(2).zip(["4°", "2°", "0°", "2°", "4°"]) {
        let y = corner(Cell::new(0, row)).y;
        canvas.fill_rect(LEFT - 7.0, y, 5.0, CELL, colors::PAPER);
        canvas.fill_rect(RIGHT + 2.0, y + CELL, 5.0, CELL, colors::PAPER);
        for x in [LEFT - 27.0, RIGHT + 28.0] {
            canvas.text(latitude, x, y + CELL - 7.0, degrees);
        }
    }
}

/// The water, its grid and the waves.
pub fn sea(canvas: &mut Canvas, now: GameInstant) {
    for row in 0..ROWS {
        let depth = colors::SHALLOWS.mix(colors::DEEP, row as f32 / (ROWS - 1) as f32);
        let y = corner(Cell::new(0, row)).y;
        // Each row overlaps the next a little, so that no seam shows when the canvas is scaled.
        canvas.fill_rect(LEFT, y, SEA_WIDTH, (CELL + 2.0).min(BOTTOM - y), depth);
        if row > 0 {
            canvas.fill_rect(LEFT, y, SEA_WIDTH, 1.0, colors::GRID);
        }
    }
    for column in 1..COLUMNS {
        canvas.fill_rect(corner(Cell::new(column, 0)).x, TOP, 1.0, SEA_HEIGHT, colors::GRID);
    }
    for cell in Cell::all().filter(|&cell| cell_noise(cell) < 0.16 && cell.moves_to(ROSE_CELL) > 1)
    {
        let rise = sine_wave(now, 5.0, cell_noise(cell) * 50.0);
        let style = SpriteStyle::new().opacity(0.25 + 0.15 * rise);
        art::WAVE.draw(canvas, centre(cell) + Vec2::new(3.0 * rise, 0.0), 2.0, style);
    }
}

/// The compass rose. It is printed on the chart, so it shows over the wake too.
pub fn compass(canvas: &mut Canvas) {
    let rose = centre(ROSE_CELL);
    canvas.sprite(&ROSE, rose.x - ROSE_RADIUS as f32, rose.y - ROSE_RADIUS as f32);
    let north = TextStyle::new(15.0, colors::BRASS).align(Align::Center);
    canvas.text("N", rose.x, rose.y - ROSE_RADIUS as f32 - 20.0, north);
}

/// The marked cells: white water at first, and then a steady tint until the cloud wipes them.
pub fn wake(canvas: &mut Canvas, voyage: &Voyage, now: GameInstant) {
    let wake = voyage.observation().wake;
    for cell in Cell::all() {
        let Some(left) = wake[cell] else { continue };
        let age = (now - left).as_secs_f32();
        let fresh = (1.0 - age / FOAM_LIFE).max(0.0);
        let water = colors::WAKE.mix(colors::FOAM, 0.55 * fresh * fresh);
        let Vec2 { x, y } = corner(cell);
        let inset = 2.0 + 14.0 * (1.0 - age / 0.15).max(0.0);
        let side = CELL + 1.0 - 2.0 * inset;
        canvas.fill_rect(x + inset, y + inset, side, side, water);
        let foam = water.mix(colors::FOAM, 0.35 + 0.65 * fresh);
        for fleck in 0..3 {
            let along = cell_noise(Cell::new(cell.column + 31 * fleck, cell.row));
            let x = x + 7.0 + (along * 22.0).round();
            let y = y + 12.0 + 12.0 * fleck as f32;
            canvas.fill_rect(x, y, 8.0, 2.0, foam);
            canvas.fill_rect(x + 8.0, y - 2.0, 4.0, 2.0, foam);
        }
    }
}

/// A rectangle's border, drawn inside it.
pub fn outline(canvas: &mut Canvas, at: Vec2, size: Vec2, width: f32, color: Color) {
    canvas.fill_rect(at.x, at.y, size.x, width, color);
    canvas.fill_rect(at.x, at.y + size.y - width, size.x, width, color);
    canvas.fill_rect(at.x, at.y, width, size.y, color);
    canvas.fill_rect(at.x + size.x - width, at.y, width, size.y, color);
}

/// A number from 0 to 1 that looks random, and is always the same for a cell.
fn cell_noise(cell: Cell) -> f32 {
    let mixed = (cell.column as u32 * 97 + cell.row as u32 * 7919 + 5).wrapping_mul(0x9e37_79b1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16) as f32 / 65536.0
}

/// The colour of the compass rose at an offset from its centre. It has eight points, each lit on
/// one side, over two rings.
fn rose(x: f32, y: f32) -> Color {
    let radius = ROSE_RADIUS as f32;
    let distance = x.hypot(y);
    let brass = |alpha: f32| colors::BRASS.with_alpha(alpha);
    for (eighths, length) in [0, 2, 4, 6, 1, 3, 5, 7].map(|n| (n, [1.0, 0.62][n % 2] * radius)) {
        let (sin, cos) = (eighths as f32 * TAU / 8.0).sin_cos();
        let along = x * cos + y * sin;
        let across = y * cos - x * sin;
        let inside = (length - along) * 0.17 - across.abs();
        if along >= across.abs() && inside > 0.0 {
            return brass(inside.min(1.0) * if across < 0.0 { 0.7 } else { 0.3 });
        }
    }
    let off_ring = (distance - 0.68 * radius).abs().min((distance - 0.76 * radius).abs());
    brass(0.5 * (1.0 - off_ring).max(0.0))
}
