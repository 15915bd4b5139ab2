//! Outlines and polygons.

use super::*;

fn polygon<const N: usize>(side: u32, corners: [[f32; 2]; N]) -> Vec<u32> {
    drawn(side, side, |canvas| canvas.fill_polygon(&corners.map(Vec2::from), BLUE))
}

#[test]
fn a_rectangles_outline_lies_inside_it_and_covers_its_corners_once() {
    let pixels = drawn(4, 3, |c| c.stroke_rect(0.0, 0.0, 3.0, 3.0, 1.0, BLUE.with_alpha(0.5)));
    assert_eq!(pixels, [128, 128, 128, 0, 128, 0, 128, 0, 128, 128, 128, 0]);
}

#[test]
fn a_ring_covers_its_area_and_leaves_its_middle() {
    let pixels = drawn(64, 64, |c| c.stroke_circle(30.3, 30.0, 20.0, 5.0, BLUE));
    assert!((white_area(&pixels) - 549.8).abs() < 8.0, "{}", white_area(&pixels));
    assert_eq!([30, 47, 52].map(|x| pixels[30 * 64 + x]), [0, 255, 0]);
}

#[test]
fn a_border_too_thick_fills_the_shape_and_one_of_no_thickness_draws_nothing() {
    let outlined = |border| {
        drawn(32, 16, |canvas| {
            canvas.stroke_rect(1.5, 1.0, 9.0, 6.0, border, BLUE);
            canvas.stroke_circle(22.0, 8.0, 6.0, border, BLUE);
        })
    };
    let filled = drawn(32, 16, |canvas| {
        canvas.fill_rect(1.5, 1.0, 9.0, 6.0, BLUE);
        canvas.fill_circle(22.0, 8.0, 6.0, BLUE);
    });
    assert_eq!(outlined(50.0), filled);
    assert_eq!([0.0, -1.0, f32::NAN].map(|border| white_area(&outlined(border))), [0.0; 3]);
}

#[test]
fn a_concave_polygon_is_filled_in_either_order() {
    let mut corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [2.0, 1.0], [2.0, 2.0], [0.0, 2.0]];
    assert_eq!(polygon(2, corners), [255, 0, 255, 255]);
    corners.reverse();
    assert_eq!(polygon(2, corners), [255, 0, 255, 255]);
    assert_eq!([polygon(1, []), polygon(1, [[0.0, 0.0], [1.0, 1.0]])], [[0], [0]]);
}

#[test]
fn enormous_outlines_and_polygons_still_land_in_the_right_place() {
    let half = polygon(40, [[-1e6, -1e6], [1e6, 1e6], [-1e6, 1e6]]);
    assert!((white_area(&half) - 800.0).abs() < 8.0, "{}", white_area(&half));
    assert_eq!([half[39], half[39 * 40]], [0, 255]);
    let edge = [0, 255, 255, 0];
    assert_eq!(drawn(4, 1, |c| c.stroke_rect(1.0, -1e6, 2e6, 2e6, 2.0, BLUE)), edge);
    assert_eq!(drawn(4, 1, |c| c.stroke_circle(1e6 + 1.0, 0.5, 1e6, 2.0, BLUE)), edge);
}
