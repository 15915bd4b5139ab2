//! Cameras, clips and frame buffers.

use super::*;

/// One of each thing that the canvas draws, with `at` for each place and `size` for each length.
fn scene(canvas: &mut Canvas, at: impl Fn(f32, f32) -> Vec2, size: f32) {
    let [a, b, c] = [at(2.0, 3.0), at(20.0, 6.5), at(9.25, 18.0)];
    canvas.fill_rect(a.x, a.y, 5.0 * size, 3.0 * size, RED);
    canvas.stroke_rect(b.x, b.y, 8.0 * size, 8.0 * size, size, BLUE);
    canvas.line(a.x, a.y, b.x, b.y, size, BLUE);
    canvas.fill_polygon(&[a, b, c], RED.with_alpha(0.5));
    canvas.stroke_circle(c.x, c.y, 6.0 * size, size, Color::WHITE);
    let (sprite, style) = (strip(&[RED, BLUE]), SpriteStyle::new().scale(4.0 * size));
    canvas.sprite_with(&sprite, c.x, c.y, style);
    canvas.sprite_with(&sprite, b.x, b.y, style.rotation(tickwell_core::Angle::from_degrees(40.0)));
    canvas.text("Hi", a.x, c.y, TextStyle::new(8.0 * size, Color::WHITE));
}

#[test]
fn everything_is_drawn_where_the_camera_says() {
    let camera =
        Camera { zoom: 2.0, ..Camera::centered(64.0, 64.0).looking_at(Vec2::new(14.0, 15.5)) };
    let by_hand =
        drawn(64, 64, |it| scene(it, |x, y| Vec2::new(2.0 * x + 4.0, 2.0 * y + 1.0), 2.0));
    assert_eq!(drawn(64, 64, |it| it.with_camera(camera, |it| scene(it, Vec2::new, 1.0))), by_hand);

    let inner = Camera { zoom: 0.5, ..Camera::default().looking_at(Vec2::new(14.0, 15.5)) };
    let nested = drawn(64, 64, |canvas| {
        canvas.with_camera(Camera { zoom: 4.0, ..Camera::centered(64.0, 64.0) }, |canvas| {
            canvas.with_camera(inner, |canvas| scene(canvas, Vec2::new, 1.0));
        });
    });
    assert_eq!(nested, by_hand);
}

#[test]
fn a_camera_ends_with_its_closure_and_a_broken_one_shows_nothing() {
    let pixels = drawn(2, 1, |canvas| {
        canvas.with_camera(Camera::centered(2.0, 0.0), |_| {});
        canvas.fill_rect(0.0, 0.0, 1.0, 1.0, BLUE);
        for zoom in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            canvas.with_camera(Camera { zoom, ..Camera::default() }, |canvas| canvas.clear(RED));
        }
    });
    assert_eq!(pixels, [0xff, 0]);
}

#[test]
fn a_clip_keeps_what_is_inside_it_and_leaves_no_trace() {
    let whole = drawn(32, 32, |canvas| scene(canvas, Vec2::new, 1.0));
    let mut canvas = Canvas::new(32, 32);
    canvas.with_clip(5.0, -9.0, 90.0, 30.0, |canvas| {
        canvas.with_clip(0.0, 4.2, 22.0, 90.0, |canvas| scene(canvas, Vec2::new, 1.0));
    });
    for (i, (&pixel, &unclipped)) in canvas.pixels().iter().zip(&whole).enumerate() {
        let is_inside = (5..22).contains(&(i % 32)) && (4..21).contains(&(i / 32));
        assert_eq!(pixel, if is_inside { unclipped } else { 0 }, "at {}, {}", i % 32, i / 32);
    }
    canvas.clear(Color::BLACK);
    scene(&mut canvas, Vec2::new, 1.0);
    assert_eq!(canvas.pixels(), whole);
}

#[test]
fn a_clip_confines_clearing_and_outlives_a_resize() {
    assert_eq!(
        drawn(3, 1, |it| it.with_clip(1.0, 0.0, 1.0, 1.0, |it| it.clear(BLUE))),
        [0, 255, 0]
    );
    Canvas::new(9, 9).with_clip(5.0, 5.0, 4.0, 4.0, |canvas| {
        canvas.resize(Viewport { width: 1, height: 1, scale: 1.0 });
        canvas.clear(BLUE);
        canvas.frame_buffer(&[1], 1);
        assert_eq!(canvas.pixels(), [0]);
    });
}

#[test]
fn a_frame_buffer_is_scaled_by_a_whole_number_and_centred() {
    let pixels = drawn(7, 2, |canvas| canvas.frame_buffer(&[0xff00_0001, 2], 2));
    assert_eq!(pixels, [0, 1, 1, 2, 2, 0, 0].repeat(2));
    assert_eq!(drawn(2, 1, |canvas| canvas.frame_buffer(&[1, 2, 3, 4], 4)), [2, 3]);
    let clipped = drawn(3, 1, |it| it.with_clip(2.0, 0.0, 1.0, 1.0, |it| it.frame_buffer(&[7], 1)));
    assert_eq!(clipped, [0, 0, 7]);
    for width in [0, 3, usize::MAX] {
        assert_eq!(drawn(1, 1, |canvas| canvas.frame_buffer(&[1, 2], width)), [0]);
    }
}
