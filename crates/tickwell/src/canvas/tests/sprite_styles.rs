//! Sheets, flips, tints and rotation.

use tickwell_core::Angle;

use super::*;

const STYLE: SpriteStyle = SpriteStyle::new();

/// 3 by 2, with the blues 1 to 6.
fn numbered() -> Sprite {
    Sprite::from_fn(3, 2, |x, y| Color::hex(1 + x + y * 3))
}

fn turned(degrees: f32) -> SpriteStyle {
    STYLE.centered().rotation(Angle::from_degrees(degrees))
}

#[test]
fn a_source_is_flipped_and_stretched_within_itself() {
    let draw = |style| drawn(2, 2, |canvas| canvas.sprite_with(&numbered(), 0.0, 0.0, style));
    let right = STYLE.source(1, 0, 99, 99);
    assert_eq!(draw(right), [2, 3, 5, 6]);
    assert_eq!(draw(right.flip_y(true)), [5, 6, 2, 3]);
    assert_eq!(draw(right.flip_x(true).flip_y(true)), [6, 5, 3, 2]);
    assert_eq!(draw(STYLE.source(1, 0, 1, 2).scale_xy(2.0, 1.0)), [2, 2, 5, 5]);
    assert_eq!(draw(STYLE.pivot(1.0 / 3.0, 0.5)), [5, 6, 0, 0]);
    assert_eq!(draw(STYLE.source(3, u32::MAX, 1, 1)), [0; 4]);
}

#[test]
fn neighbours_on_a_sheet_never_bleed_in() {
    let sheet = Sprite::from_fn(3, 3, |x, y| if (x, y) == (1, 1) { BLUE } else { RED });
    for degrees in [0.0, 10.0, 45.0, 200.0] {
        let style = turned(degrees).source(1, 1, 1, 1).scale(4.7);
        let pixels = drawn(12, 12, |canvas| canvas.sprite_with(&sheet, 6.3, 5.6, style));
        assert!(pixels.contains(&0xff) && pixels.iter().all(|pixel| *pixel <= 0xff));
    }
}

#[test]
fn a_tint_multiplies() {
    let sprite = strip(&[Color::hex(0xff_80_ff)]);
    for style in [turned(0.0), turned(90.0)] {
        let style = style.scale(3.0).tint(Color::hex(0x80_ff_00));
        assert_eq!(
            drawn(1, 1, |canvas| canvas.sprite_with(&sprite, 0.5, 0.5, style)),
            [0x80_80_00]
        );
    }
}

#[test]
fn a_quarter_turn_is_clockwise_and_comes_after_the_flips() {
    let sprite = Sprite::from_fn(3, 2, |x, y| Color::hex((1 + x + y * 3) * 40));
    let draw = |style| {
        let pixels = drawn(2, 3, |canvas| canvas.sprite_with(&sprite, 1.0, 1.5, style));
        pixels.iter().map(|pixel| (pixel + 20) / 40).collect::<Vec<_>>()
    };
    assert_eq!(draw(turned(90.0)), [4, 1, 5, 2, 6, 3]);
    assert_eq!(draw(turned(90.0).flip_x(true)), [6, 3, 5, 2, 4, 1]);
    assert_eq!(draw(turned(-90.0).flip_y(true)), [6, 3, 5, 2, 4, 1]);
}

#[test]
fn a_turned_sprite_keeps_its_area_and_is_solid_and_sharp() {
    let square = Sprite::from_fn(8, 8, |_, _| Color::WHITE);
    for (degrees, [x, y]) in
        (1..360).step_by(7).zip([[1.0, 1.0], [3.0, 1.5], [4.2, 4.2]].repeat(20))
    {
        let style = turned(degrees as f32).scale_xy(x, y);
        let pixels = drawn(64, 64, |canvas| canvas.sprite_with(&square, 31.7, 32.2, style));
        let (area, outline) = (64.0 * x * y, 16.0 * (x + y));
        assert!((white_area(&pixels) / area - 1.0).abs() < 0.02, "{degrees} degrees");
        assert_eq!(pixels[32 * 64 + 32], 0xffffff);
        let partial = pixels.iter().filter(|pixel| ![0, 0xffffff].contains(pixel)).count();
        assert!((partial as f32) < outline * 1.3, "{partial} at {degrees} degrees");
    }
}

#[test]
fn no_number_breaks_a_turned_sprite() {
    let odd = [0.0, -1.0, 1e-30, 0.3, 1e30, f32::MAX, f32::INFINITY, f32::NAN];
    let mut canvas = Canvas::new(4, 4);
    for n in 0..odd.len().pow(4) {
        let [a, b, c, d] = [0, 1, 2, 3].map(|place| odd[n / odd.len().pow(place) % odd.len()]);
        let style = turned(a).scale_xy(b, 1.0).pivot(c, 0.5);
        canvas.sprite_with(&numbered(), d, 2.0, style);
        canvas.sprite_with(&numbered(), 2.0, d, style.scale(b));
    }
    assert!(canvas.pixels().iter().all(|pixel| *pixel <= 6));
}

#[test]
fn a_turned_sprite_looks_the_same_through_any_clip() {
    let sprite = Sprite::from_fn(40, 30, |x, y| Color::rgb(x as u8 * 6, y as u8 * 8, 200));
    let mut random = tickwell_core::Random::new(3);
    for degrees in (0..=360).step_by(15) {
        let style =
            turned(degrees as f32).scale(random.between(0.5, 3.0)).flip_x(random.chance(0.5));
        let draw = |canvas: &mut Canvas| canvas.sprite_with(&sprite, 32.2, 31.6, style);
        let tiled = drawn(64, 64, |canvas| {
            for [x, y] in (0..64).map(|tile| [tile % 8, tile / 8].map(|it| it as f32 * 8.0)) {
                canvas.with_clip(x, y, 8.0, 8.0, draw);
            }
        });
        let channels = |pixels: Vec<u32>| pixels.into_iter().flat_map(u32::to_le_bytes);
        let mut pairs = channels(tiled).zip(channels(drawn(64, 64, draw)));
        assert!(pairs.all(|(one, other)| one.abs_diff(other) <= 1), "{degrees} degrees");
    }
}
