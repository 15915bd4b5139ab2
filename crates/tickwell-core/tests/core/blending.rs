//! Angles, and other crates' vectors and quaternions, are drawn between ticks.

use proptest::prelude::*;
use tickwell_core::*;

use crate::rig::{Probe, seeded};

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn an_angle_takes_the_short_way(from in -720.0f32..720.0, turn in -179.0f32..179.0, laps in -2..=2) {
        let start = Angle::from_degrees(from);
        let end = Angle::from_degrees(from + turn + 360.0 * laps as f32);
        prop_assert!(((start.blend(end, 0.25) - start).degrees() - turn / 4.0).abs() < 0.01);
        prop_assert!((Angle::of(start.direction() * 7.0) - start).degrees().abs() < 0.01);
    }
}

#[test]
fn a_quarter_turn_points_down_the_screen() {
    assert!((Angle::from_degrees(90.0).direction() - Vec2::new(0.0, 1.0)).length() < 1e-6);
    assert_eq!(Angle::of(Vec2::ZERO), Angle::ZERO);
}

#[test]
fn a_value_can_be_drawn_from_the_tick_that_sets_it() {
    let mut play = Harness::new(Probe::ticking(|game, tick| {
        game.x.move_to(f64::from(tick.random().fraction()) + 1.0, tick);
    }));
    play.advance_ticks(1);
    assert!((1.0..2.0).contains(&play.game().x.get()));
}

#[cfg(feature = "glam")]
#[test]
fn glam_blends_and_converts() {
    use glam::{DVec3, Quat};
    let at_rest = Interpolated::new(glam::Vec2::from(Vec2::new(1.0, 2.0)));
    assert_eq!(Vec2::from(at_rest.get()), Vec2::new(1.0, 2.0));
    assert_eq!(DVec3::ZERO.blend(DVec3::splat(4.0), 0.25), DVec3::ONE);
    let halfway = Quat::IDENTITY.blend(-Quat::from_rotation_z(1.0), 0.5);
    assert!(halfway.angle_between(Quat::from_rotation_z(0.5)) < 1e-3);
}

#[cfg(feature = "mint")]
#[test]
fn mint_blends_and_converts() {
    use mint::{Point2, Quaternion};
    let point = Point2::from(Vec2::ZERO).blend([4.0, 8.0].into(), 0.25);
    assert_eq!(Vec2::from(point), Vec2::new(1.0, 2.0));
    let about_z = |angle: f32| [0.0, 0.0, (angle / 2.0).sin(), (angle / 2.0).cos()];
    let halfway = Quaternion::from(about_z(0.0)).blend(about_z(1.0).map(|it| -it).into(), 0.5);
    assert!((halfway.v.z - about_z(0.5)[2]).abs() + (halfway.s - about_z(0.5)[3]).abs() < 1e-5);
}
