//! The picture: the level through its camera, and the crosshair and the text on top.

use std::sync::LazyLock;

use glam::Vec2;
use hecs::World;
use tickwell::{Align, Angle, Canvas, Color, Draw, Frame, Sprite, SpriteStyle, TextStyle};

use crate::SCREEN;
use crate::entities::{Body, Shot};
use crate::game::Arena;
use crate::level::{BOSS_RADIUS, FLOOR, Level};
use crate::saved::Saved;

const PLAYER: Color = Color::hex(0x5c_c8_ff);
const ENEMY: Color = Color::hex(0xff_7a_66);
const CROSSHAIR: Color = Color::hex(0x66_ff_99);
const KILL_CAM: Color = Color::hex(0x60_10_10);
const LABEL: TextStyle = TextStyle::new(18.0, Color::WHITE).align(Align::Center);

/// Two white pictures, side by side: a dart that points right, and a ball.
static SHEET: LazyLock<Sprite> = LazyLock::new(|| {
    Sprite::from_fn(32, 16, |x, y| {
        let at = Vec2::new((x % 16) as f32, y as f32) - 7.5;
        let is_inside = if x < 16 { at.y.abs() * 2.0 < 8.0 - at.x } else { at.length() < 5.0 };
        if is_inside { Color::WHITE } else { Color::TRANSPARENT }
    })
});
const DART: SpriteStyle = SpriteStyle::new().source(0, 0, 16, 16).centered();
const BALL: SpriteStyle = SpriteStyle::new().source(16, 0, 16, 16).centered();

impl Draw<Canvas> for Arena {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        match self.kill_cam(frame.now()).and_then(|ago| frame.past::<Saved>(ago)) {
            Some((saved, then)) => {
                let (level, world) = saved.unpack();
                canvas.clear(KILL_CAM);
                canvas.with_clip(0.0, 60.0, SCREEN.x, SCREEN.y - 120.0, |it| {
                    draw_level(&level, &world, it, &then)
                });
            }
            None => draw_level(&self.level, &self.world, canvas, frame),
        }
        let Level { lives, score, .. } = self.level;
        let status = format!("lives {lives}    score {score}\n{}", self.notice);
        canvas.text(&status, SCREEN.x / 2.0, 12.0, LABEL);
        let help = "WASD: move    mouse: aim and fire    F2: save    F4: load";
        canvas.text(help, SCREEN.x / 2.0, SCREEN.y - 32.0, LABEL);
        // The frame's input is newer than the last tick's.
        if let Some(at) = frame.input().pointer().map(|pointer| pointer.canvas) {
            canvas.stroke_circle(at.x, at.y, 11.0, 2.0, CROSSHAIR);
            canvas.fill_circle(at.x, at.y, 2.5, CROSSHAIR);
        }
    }
}

fn draw_level(level: &Level, world: &World, canvas: &mut Canvas, frame: &Frame) {
    canvas.clear(Color::hex(0x14_18_20));
    canvas.with_camera(level.camera.at(frame), |canvas| {
        let seam = Color::hex(0x26_2d_3b);
        for step in -12..=12 {
            let Vec2 { x, y } = FLOOR * step as f32 / 12.0;
            canvas.line(x, -FLOOR.y, x, FLOOR.y, 2.0, seam);
            canvas.line(-FLOOR.x, y, FLOOR.x, y, 2.0, seam);
        }
        let mut put = |at: Vec2, style| canvas.sprite_with(&SHEET, at.x, at.y, style);
        for (body, shot) in &mut world.query::<(&Body, Option<&Shot>)>() {
            let style = match shot {
                None => DART.rotation(Angle::of(body.velocity)).tint(ENEMY),
                Some(Shot { is_hostile: true }) => BALL.tint(Color::hex(0xff_cc_66)),
                Some(Shot { is_hostile: false }) => BALL.scale(0.7),
            };
            put(body.place.at(frame), style);
        }
        put(level.boss.at(frame), BALL.scale(BOSS_RADIUS / 5.0).tint(Color::hex(0xc0_70_ff)));
        let color = PLAYER.mix(Color::WHITE, level.shield as f32 / 60.0);
        put(
            level.player.at(frame),
            DART.scale_xy(2.0, 1.5).rotation(level.aim.at(frame)).tint(color),
        );
    });
}
