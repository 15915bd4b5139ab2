//! The computer's play. It follows from the state alone, so a tick can use it too.

use tickwell::{Random, Vec2};

use crate::arena::{CENTRE, direction, dot};
use crate::bout::Bout;
use crate::controls::Intent;

/// It changes its mind after so many ticks.
const MOOD_TICKS: u32 = 20;

pub fn intent(bout: &Bout, player: usize) -> Intent {
    let (own, rival) = (&bout.duellists[player], &bout.duellists[1 - player]);
    let place = own.place.get();
    let age = bout.arena.age;
    let mood = [age / MOOD_TICKS, player as u32, bout.score[0], bout.score[1], bout.throws[player]];
    let mut mood = Random::new(tickwell::checksum(&mood).unwrap_or_default());
    let (is_alert, is_bold) = (mood.chance(0.65), mood.chance(0.4));
    let whim = Vec2::new(mood.between(-1.0, 1.0), mood.between(-1.0, 1.0));

    for disc in bout.discs.iter().filter(|it| is_alert && it.threatens(player)) {
        let (offset, course) = (place - disc.place.get(), direction(disc.velocity));
        let (distance, aside) = (dot(offset, course), offset - course * dot(offset, course));
        if (0.0..190.0).contains(&distance) && aside.length() < 32.0 {
            let catches = is_bold && own.until_dash == 0;
            let run = if catches {
                course * -1.0
            } else {
                direction(aside + Vec2::new(course.y, -course.x))
            };
            return Intent { run, dashes: catches && distance < 110.0, ..Intent::default() };
        }
    }
    let to_rival = rival.place.get() - place;
    if own.discs > 0 && is_bold && to_rival.length() < 380.0 {
        let throws = age % MOOD_TICKS == MOOD_TICKS / 2;
        return Intent { run: direction(to_rival), throws, ..Intent::default() };
    }
    let lying = bout.discs.iter().filter(|it| !it.is_deadly()).map(|it| it.place.get() - place);
    let goal = match lying.min_by(|one, other| one.length().total_cmp(&other.length())) {
        Some(to_disc) if own.discs < 2 => direction(to_disc) * 2.0,
        _ if own.discs > 0 && to_rival.length() > 240.0 => direction(to_rival),
        _ => direction(CENTRE - place) * 0.4 - direction(to_rival) * 0.4,
    };
    Intent { run: direction(goal + whim), ..Intent::default() }
}
