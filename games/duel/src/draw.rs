//! The picture.

use tickwell::prelude::*;
use tickwell_online::Connection;

use crate::arena::{CENTRE, FULL_REACH, HEIGHT, WIDTH};
use crate::bout::{Bout, ROUNDS_TO_WIN, Stage};
use crate::disc;
use crate::duellist::{self, BETWEEN_DASHES, Duellist};
use crate::game::Duel;

const NAMES: [&str; 2] = ["Amber", "Teal"];
const COLORS: [Color; 2] = [Color::hex(0xff_b0_3b), Color::hex(0x3b_d6_c6)];
const KEYS: [&str; 2] = ["WASD, F throws, G dashes", "Arrows, K throws, L dashes"];
const NIGHT: Color = Color::hex(0x0d_10_1c);
const FLOOR: Color = Color::hex(0x1b_21_36);
const STONE: Color = Color::hex(0x41_4c_73);
const FAINT: Color = Color::hex(0x8b_95_b8);

impl Draw<Canvas> for Duel {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let bout = &self.bout;
        canvas.clear(NIGHT);
        draw_arena(bout, canvas);
        for disc in &bout.discs {
            let at = disc.place.at(frame);
            if disc.is_deadly() {
                let (tail, color) = (at - disc.velocity * 0.05, COLORS[disc.thrower]);
                canvas.line(tail.x, tail.y, at.x, at.y, disc::RADIUS, color.with_alpha(0.4));
                canvas.fill_circle(at.x, at.y, disc::RADIUS, Color::WHITE);
            } else {
                canvas.stroke_circle(at.x, at.y, disc::RADIUS, 2.5, FAINT);
            }
        }
        for (player, duellist) in bout.duellists.iter().enumerate() {
            draw_duellist(duellist, COLORS[player], canvas, frame);
            self.draw_side(player, canvas);
        }
        for spark in &self.scenery.sparks {
            let color = spark
                .of
                .map_or(Color::WHITE, |it| COLORS[it])
                .with_alpha((spark.life * 4.0).min(1.0));
            canvas.fill_rect(spark.place.x - 1.5, spark.place.y - 1.5, 3.0, 3.0, color);
        }
        if let Some((title, line, color)) = banner(bout, frame) {
            canvas.fill_rect(0.0, 120.0, WIDTH, 84.0, NIGHT.with_alpha(0.75));
            canvas.text(&title, CENTRE.x, 130.0, TextStyle::new(34.0, color).align(Align::Center));
            canvas.text(line, CENTRE.x, 176.0, TextStyle::new(14.0, FAINT).align(Align::Center));
        }
    }
}

impl Duel {
    /// Draws a player's name, score and keys.
    fn draw_side(&self, player: usize, canvas: &mut Canvas) {
        let (side, align) = if player == 0 { (-1.0, Align::Left) } else { (1.0, Align::Right) };
        let edge = CENTRE.x + side * FULL_REACH.x;
        let players = &self.bout.players;
        let is_online = players.connection(1 - player) != Connection::Local;
        let (note, keys) = match players.connection(player) {
            Connection::Local if self.bout.is_computer[player] => (" (computer)", ""),
            Connection::Local if is_online => {
                (" (you)", "WASD or arrows, F or a click throws, G dashes")
            }
            Connection::Local => ("", KEYS[player]),
            Connection::Left => (" (has left)", "The computer plays this side"),
            Connection::TimedOut => (" (timed out)", "The computer plays this side"),
            _ => ("", ""),
        };
        let name = format!("{}{note}", NAMES[player]);
        canvas.text(&name, edge, 12.0, TextStyle::new(20.0, COLORS[player]).align(align));
        let small = TextStyle::new(13.0, FAINT).align(align);
        canvas.text(&format!("Bouts won: {}", self.scenery.victories[player]), edge, 38.0, small);
        canvas.text(keys, edge, HEIGHT - 24.0, small);
        for round in 0..ROUNDS_TO_WIN.max(self.bout.score[player]) {
            let color = if round < self.bout.score[player] { COLORS[player] } else { STONE };
            canvas.fill_circle(CENTRE.x + side * (24.0 + 20.0 * round as f32), 32.0, 7.0, color);
        }
    }
}

fn draw_arena(bout: &Bout, canvas: &mut Canvas) {
    let reach = bout.arena.reach();
    let (corner, size) = (CENTRE - reach, reach * 2.0);
    let wall = if reach == FULL_REACH { STONE } else { Color::hex(0xc4_45_5a) };
    canvas.fill_rect(corner.x - 4.0, corner.y - 4.0, size.x + 8.0, size.y + 8.0, wall);
    canvas.fill_rect(corner.x, corner.y, size.x, size.y, FLOOR);
    for (at, radius) in &bout.arena.pillars {
        canvas.fill_circle(at.x, at.y, *radius, STONE);
    }
}

fn draw_duellist(duellist: &Duellist, color: Color, canvas: &mut Canvas, frame: &Frame) {
    let (at, radius) = (duellist.place.at(frame), duellist::RADIUS);
    if duellist.is_down {
        return canvas.stroke_circle(at.x, at.y, radius, 2.0, color.with_alpha(0.4));
    }
    let (ahead, aside) = (duellist.facing, Vec2::new(duellist.facing.y, -duellist.facing.x));
    if duellist.is_dashing() {
        let tail = at - ahead * 44.0;
        canvas.line(tail.x, tail.y, at.x, at.y, 2.0 * radius, color.with_alpha(0.25));
    }
    let nose = at + ahead * radius * 0.6;
    canvas.fill_polygon(&[nose + ahead * 15.0, nose + aside * 8.0, nose - aside * 8.0], color);
    canvas.fill_circle(
        at.x,
        at.y,
        radius,
        if duellist.is_dashing() { Color::WHITE } else { color },
    );
    // The dark middle shrinks as the next dash comes nearer.
    let tired = duellist.until_dash as f32 / BETWEEN_DASHES as f32;
    canvas.fill_circle(at.x, at.y, if duellist.is_dashing() { 0.0 } else { radius * tired }, FLOOR);
    for disc in 0..duellist.discs {
        let x = at.x + 10.0 * (disc as f32 - (duellist.discs - 1) as f32 / 2.0);
        canvas.fill_circle(x, at.y - radius - 11.0, 3.5, Color::WHITE);
    }
}

fn banner(bout: &Bout, frame: &Frame) -> Option<(String, &'static str, Color)> {
    let any_is = |connection| (0..2).any(|it| bout.players.connection(it) == connection);
    let is_online = any_is(Connection::Connected);
    let (title, line) = match (bout.stage, bout.winner()) {
        _ if any_is(Connection::Waiting) => ("Waiting for the other player", "Esc gives up"),
        _ if any_is(Connection::Interrupted) => ("The connection is interrupted", "Hold on"),
        _ if frame.is_paused() && is_online => ("Paused", "The match goes on. P takes you back"),
        _ if frame.is_paused() => ("Paused", "P goes on"),
        (_, Some(winner)) => return Some((format!("{} wins", NAMES[winner]), "", COLORS[winner])),
        (Stage::Countdown(_), _) => {
            ("Ready", "One hit takes the round. Dash into a disc to catch it")
        }
        _ => return None,
    };
    Some((title.into(), line, Color::WHITE))
}
