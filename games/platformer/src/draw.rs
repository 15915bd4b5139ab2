//! Draws the level and all that is in it.

use crate::hero::{HALF_WIDTH, TALLNESS};
use crate::levels::floor_of;
use crate::theme::{GOLD, HEIGHT, INK, TILE};
use crate::{Beetle, Level, Lift, Platformer, Stage, interface};
use tickwell::prelude::*;

const SKIES: [Color; 3] = [Color::hex(0x9a_d4_ee), Color::hex(0xf4_c8_9e), Color::hex(0x5a_60_94)];
const EARTH: Color = Color::hex(0x6e_50_42);
const GRASS: Color = Color::hex(0x6a_b8_5a);
const STEEL: Color = Color::hex(0xe8_ec_f2);

impl Draw<Canvas> for Platformer {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let stage = self.stage();
        backdrop(canvas, SKIES[stage.index % SKIES.len()]);
        stage.lifts.iter().for_each(|it| lift(canvas, it, frame));
        terrain(canvas, stage.level());
        stage.keys.iter().for_each(|&tile| key(canvas, on_canvas(floor_of(tile))));
        stage.doors.iter().for_each(|&tile| door(canvas, on_canvas(floor_of(tile))));
        stage.beetles.iter().for_each(|it| beetle(canvas, it, frame));
        hero(canvas, stage, frame);
        interface::draw(canvas, self);
    }
}

fn on_canvas(place: Vec2) -> Vec2 {
    Vec2::new(place.x, place.y + 1.0) * TILE
}

fn backdrop(canvas: &mut Canvas, sky: Color) {
    canvas.clear(sky);
    for (x, radius) in [(90.0, 150.0), (340.0, 200.0), (620.0, 160.0)] {
        canvas.fill_circle(x, HEIGHT + 20.0, radius, sky.mix(INK, 0.12));
    }
    for (x, y) in [(80.0, 70.0), (330.0, 56.0), (660.0, 80.0)] {
        for (shift, radius) in [(-18.0, 11.0), (0.0, 16.0), (18.0, 11.0)] {
            canvas.fill_circle(x + shift, y - radius + 11.0, radius, sky.mix(Color::WHITE, 0.5));
        }
    }
}

fn terrain(canvas: &mut Canvas, level: &Level) {
    for (column, row) in level.find(b'#') {
        let Vec2 { x, y } = on_canvas(Vec2::new(column as f32, row as f32));
        // Each tile overlaps the next, or a scaled window would show seams between them.
        canvas.fill_rect(x, y, TILE + 1.0, TILE + 1.0, EARTH);
        if row > 0 && level.mark((column, row - 1)) != b'#' {
            canvas.fill_rect(x - 1.0, y, TILE + 2.0, 5.0, GRASS);
        }
    }
    let mut triangle = |at: Vec2, corners: [(f32, f32); 3], color| {
        canvas.fill_polygon(&corners.map(|(x, y)| at + Vec2::new(x, y)), color);
    };
    for at in level.find(b'^').map(floor_of).map(on_canvas) {
        for x in [-8.0, 0.0, 8.0] {
            triangle(at, [(x - 4.0, 0.0), (x, -13.0), (x + 4.0, 0.0)], STEEL);
        }
    }
    for at in level.find(b'F').map(floor_of).map(on_canvas) {
        triangle(at, [(-2.5, 0.0), (0.0, -44.0), (2.5, 0.0)], STEEL);
        triangle(at, [(0.0, -40.0), (20.0, -32.0), (0.0, -24.0)], Color::hex(0xe8_48_55));
    }
}

fn lift(canvas: &mut Canvas, lift: &Lift, frame: &Frame) {
    let [from, to] = lift.ends.map(|end| on_canvas(end) + Vec2::new(TILE, 4.0));
    canvas.line(from.x, from.y, to.x, to.y, 2.0, INK.with_alpha(0.3));
    let Vec2 { x, y } = on_canvas(lift.corner.at(frame));
    canvas.fill_rect(x, y, Lift::WIDTH * TILE, 8.0, Color::hex(0xe0_88_3a));
    canvas.stroke_rect(x, y, Lift::WIDTH * TILE, 8.0, 1.0, INK);
}

fn key(canvas: &mut Canvas, Vec2 { x, y }: Vec2) {
    canvas.fill_circle(x, y - 13.0, 12.0, INK.with_alpha(0.45));
    canvas.stroke_circle(x - 4.0, y - 13.0, 5.0, 2.5, GOLD);
    canvas.fill_rect(x, y - 14.0, 9.0, 2.5, GOLD);
    canvas.fill_rect(x + 5.0, y - 13.0, 2.5, 5.0, GOLD);
}

fn door(canvas: &mut Canvas, Vec2 { x, y }: Vec2) {
    canvas.fill_rect(x - TILE / 2.0, y - TILE, TILE, TILE, GOLD.mix(EARTH, 0.3));
    canvas.fill_circle(x, y - 14.0, 3.5, INK);
    canvas.fill_rect(x - 1.5, y - 14.0, 3.0, 9.0, INK);
}

fn beetle(canvas: &mut Canvas, beetle: &Beetle, frame: &Frame) {
    let Vec2 { x, y } = on_canvas(Vec2::new(beetle.x.at(frame), beetle.home.y));
    let (shell, facing) = if beetle.is_angry { (0xf0_44_44, -1.0) } else { (0x4c_d0_b8, 1.0) };
    for leg in [-5.0, 0.0, 5.0] {
        canvas.line(x, y - 8.0, x + 1.6 * leg, y, 2.0, INK);
    }
    canvas.fill_circle(x + 8.0 * facing, y - 8.0, 4.5, INK);
    canvas.fill_circle(x, y - 9.0, 7.5, Color::hex(shell));
    canvas.fill_circle(x + 9.5 * facing, y - 9.0, 1.3, Color::WHITE);
}

fn hero(canvas: &mut Canvas, stage: &Stage, frame: &Frame) {
    let Vec2 { x, y } = on_canvas(stage.hero.feet.at(frame));
    let (half, height) = (HALF_WIDTH * TILE, TALLNESS * TILE);
    let coat = if stage.daze.is_some() { Color::hex(0xf0_44_44) } else { Color::WHITE };
    canvas.fill_rect(x - half, y - height, 2.0 * half, height, coat);
    canvas.fill_rect(x - half, y - 9.0, 2.0 * half, 4.0, Color::hex(0x3a_6e_e0));
    canvas.stroke_rect(x - half, y - height, 2.0 * half, height, 1.0, INK);
    for eye in [-2.5, 2.5] {
        canvas.fill_circle(x + eye + 2.5 * stage.hero.facing, y - 15.0, 1.5, INK);
    }
}
