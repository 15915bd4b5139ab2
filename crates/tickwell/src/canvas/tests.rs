//! The canvas's promises, checked in pixels through its public methods.

mod framing;
mod outlines;
mod sprite_styles;

use tickwell_core::{Vec2, Viewport};

use super::*;

const RED: Color = Color::hex(0xff0000);
const BLUE: Color = Color::hex(0x0000ff);
const TEXT: TextStyle<'static> = TextStyle::new(20.0, Color::WHITE);

fn drawn(width: u32, height: u32, draw: impl FnOnce(&mut Canvas)) -> Vec<u32> {
    let mut canvas = Canvas::new(width, height);
    draw(&mut canvas);
    canvas.pixels().to_vec()
}

/// How many pixels' worth of white there is.
fn white_area(pixels: &[u32]) -> f32 {
    pixels.iter().map(|pixel| (pixel & 0xff) as f32 / 255.0).sum()
}

fn strip(colors: &[Color]) -> Sprite {
    Sprite::from_fn(colors.len() as u32, 1, |x, _| colors[x as usize])
}

#[test]
fn colours_mix_and_fade_within_bounds() {
    assert_eq!(RED.mix(BLUE, 0.25), Color::rgb(191, 0, 64));
    assert_eq!([-1.0, f32::NAN, 9.0].map(|amount| RED.mix(BLUE, amount)), [RED, RED, BLUE]);
    assert_eq!([f32::NAN, 0.5, 2.0].map(|alpha| RED.with_alpha(alpha).a), [0, 128, 255]);
}

#[test]
fn white_over_white_stays_white_at_every_opacity() {
    for alpha in 0..=255 {
        let pixels = drawn(20, 1, |canvas| {
            canvas.clear(Color::WHITE);
            canvas.fill_rect(0.3, 0.0, 19.0, 1.0, Color::rgba(255, 255, 255, alpha));
        });
        assert_eq!(pixels, [0xffffff; 20]);
    }
}

#[test]
fn a_translucent_rectangle_blends_with_what_is_beneath() {
    let pixels = drawn(9, 1, |canvas| {
        canvas.clear(BLUE);
        canvas.fill_rect(0.0, 0.0, 9.0, 1.0, RED.with_alpha(0.5));
    });
    assert_eq!(pixels, [0x80007f; 9]);
}

#[test]
fn edges_between_pixels_cover_them_in_part() {
    assert_eq!(
        drawn(3, 2, |c| c.fill_rect(0.25, 0.5, 2.0, 1.5, BLUE)),
        [95, 127, 31, 191, 255, 63]
    );
    assert_eq!(drawn(2, 1, |c| c.fill_rect(0.25, 0.0, 0.5, 1.0, BLUE)), [127, 0]);
}

#[test]
fn whole_pixel_things_keep_their_size_as_they_move() {
    for step in 0..20 {
        let at = 6.0 + step as f32 * 0.13;
        let snapped = |draw: &dyn Fn(&mut Canvas)| {
            white_area(&drawn(20, 20, |canvas| {
                canvas.set_placement(Placement::WholePixel);
                draw(canvas);
            }))
        };
        assert_eq!(snapped(&|c| c.fill_rect(at, at, 2.5, 2.0, BLUE)), 6.0);
        assert_eq!(snapped(&|c| c.line(at, at, at + 4.0, at, 1.0, BLUE)), 4.0);
        assert_eq!(
            snapped(&|c| c.sprite_with(&strip(&[BLUE]), at, at, SpriteStyle::new().scale(2.5))),
            9.0
        );
        assert_eq!(
            snapped(&|c| c.fill_circle(at, at, 3.0, BLUE)),
            snapped(&|c| c.fill_circle(9.0, 9.0, 3.0, BLUE))
        );
    }
}

#[test]
fn nothing_is_drawn_on_the_bars() {
    let mut canvas = Canvas::new(8, 4);
    canvas.clear(RED);
    canvas.set_logical_size(Some([2.0, 2.0]));
    canvas.clear(RED);
    canvas.text("WWW", -2.0, -1.0, TextStyle::new(4.0, RED));
    canvas.fill_circle(1.0, 1.0, 9.0, RED);
    canvas.line(-9.0, -9.0, 9.0, 9.0, 9.0, RED);
    canvas.sprite_with(&strip(&[RED]), -4.0, -4.0, SpriteStyle::new().scale(20.0));
    canvas.fill_rect(-9.0, -9.0, 99.0, 99.0, BLUE);
    assert_eq!(canvas.pixels(), [0, 0, 255, 255, 255, 255, 0, 0].repeat(4));
    assert_eq!(canvas.locate(Vec2::new(5.0, 4.0)), Vec2::new(1.5, 2.0));
}

#[test]
fn without_a_logical_size_a_unit_is_a_desktop_point() {
    let mut canvas = Canvas::new(0, 0);
    let viewport = Viewport { width: 4, height: 2, scale: 2.0 };
    canvas.resize(viewport);
    canvas.fill_rect(1.0, 0.0, 1.0, 1.0, BLUE);
    canvas.resize(viewport);
    assert_eq!([canvas.width(), canvas.height()], [2.0, 1.0]);
    assert_eq!(canvas.pixels(), [0, 0, 255, 255].repeat(2));
}

#[test]
fn sizes_are_bounded() {
    let mut canvas = Canvas::new(u32::MAX, 4);
    assert_eq!(canvas.pixel_size(), [8192, 4]);
    canvas.line(-9.0, 1.9, 9000.0, 2.1, 8.0, BLUE);
    assert_eq!(white_area(canvas.pixels()), 8192.0 * 4.0);
    assert_eq!(Sprite::from_fn(u32::MAX, 1, |_, _| RED).width(), 32_768);
    assert!(matches!(Sprite::from_rgba(8192, 8192, &[]), Err(SpriteError::WrongLength { .. })));
    assert!(matches!(Sprite::from_rgba(8192, 8193, &[]), Err(SpriteError::TooLarge { .. })));
    assert!(matches!(
        Sprite::from_rgba(u32::MAX, u32::MAX, &[]),
        Err(SpriteError::TooLarge { .. })
    ));
    assert_eq!(
        Sprite::from_rgba(1, 1, &[0; 3]).unwrap_err(),
        SpriteError::WrongLength { expected: 4, found: 3 }
    );
}

#[test]
fn lines_and_circles_cover_their_area() {
    assert!(
        (white_area(&drawn(64, 64, |c| c.line(10.0, 10.0, 40.0, 50.0, 2.0, BLUE))) - 100.0).abs()
            < 3.0
    );
    assert!(
        (white_area(&drawn(64, 64, |c| c.fill_circle(30.3, 30.0, 20.0, BLUE))) - 1256.6).abs()
            < 12.0
    );
}

#[test]
fn enormous_shapes_still_land_in_the_right_place() {
    assert_eq!(drawn(1, 4, |c| c.fill_circle(0.0, 1e6 + 2.0, 1e6, BLUE)), [0, 0, 255, 255]);
    let pixels = drawn(9, 9, |c| c.line(-1e9, -1e9, 1e9, 1e9, 2.0, BLUE));
    assert!(pixels[4 * 9 + 4] > 240 && pixels[8] == 0);
}

#[test]
fn a_shape_leaves_nothing_behind_for_the_next() {
    let after_another = drawn(64, 64, |canvas| {
        canvas.fill_circle(30.0, 30.0, 25.0, RED);
        canvas.clear(Color::BLACK);
        canvas.line(0.0, 0.0, 64.0, 64.0, 1.0, BLUE);
    });
    assert_eq!(after_another, drawn(64, 64, |c| c.line(0.0, 0.0, 64.0, 64.0, 1.0, BLUE)));
}

#[test]
fn enlarged_pixel_art_blends_only_where_texels_meet() {
    let pixels = drawn(5, 1, |c| {
        c.sprite_with(&strip(&[RED, BLUE]), 0.0, 0.0, SpriteStyle::new().scale(2.5))
    });
    assert_eq!(pixels, [0xff0000, 0xff0000, 0x7f007f, 0x0000ff, 0x0000ff]);
}

#[test]
fn a_reduced_sprite_is_the_average_of_its_texels() {
    let checks = Sprite::from_fn(8, 8, |x, y| if (x + y) % 2 == 0 { RED } else { BLUE });
    assert_eq!(
        drawn(2, 2, |c| c.sprite_with(&checks, 0.0, 0.0, SpriteStyle::new().scale(0.25))),
        [0x7f007f; 4]
    );
}

#[test]
fn an_invisible_texel_lends_no_colour_to_its_neighbour() {
    let sprite = Sprite::from_rgba(2, 1, &[0, 0, 255, 255, 255, 0, 0, 0]).unwrap();
    assert_eq!(drawn(3, 1, |c| c.sprite(&sprite, 0.5, 0.0)), [127, 127, 0]);
}

#[test]
fn a_sprite_can_be_clipped_flipped_and_faded() {
    let sprite = Sprite::from_fn(9, 1, |x, _| Color::hex(10 * x));
    let style = SpriteStyle::new().flip_x(true);
    assert_eq!(drawn(2, 1, |c| c.sprite(&sprite, -1.0, 0.0)), [10, 20]);
    assert_eq!(drawn(2, 1, |c| c.sprite_with(&sprite, -1.0, 0.0, style)), [70, 60]);
    assert_eq!(drawn(2, 1, |c| c.sprite_with(&sprite, -1.0, 0.0, style.opacity(0.5))), [35, 30]);
}

#[test]
fn a_sprite_glides_between_pixels_facing_either_way() {
    let sprite = Sprite::from_fn(5, 1, |x, _| Color::hex(40 * (x + 1)));
    let flipped = SpriteStyle::new().flip_x(true);
    assert_eq!(drawn(6, 1, |c| c.sprite(&sprite, 0.25, 0.0)), [30, 70, 110, 150, 190, 50]);
    assert_eq!(
        drawn(6, 1, |c| c.sprite_with(&sprite, 0.25, 0.0, flipped)),
        [150, 170, 130, 90, 50, 10]
    );
    assert_eq!(
        drawn(6, 1, |c| c.sprite_with(&sprite, 0.0, 0.0, flipped)),
        [200, 160, 120, 80, 40, 0]
    );
}

#[test]
fn text_hangs_from_its_top_and_breaks_at_newlines() {
    let pixels = drawn(40, 80, |c| c.text("Hg\nHg", 0.0, 20.0, TEXT));
    let bands: Vec<_> = pixels.chunks(40 * 20).collect();
    assert_eq!([white_area(bands[0]), white_area(bands[3])], [0.0, 0.0]);
    assert!(white_area(bands[1]) > 50.0);
    assert_eq!(bands[1], bands[2]);
}

#[test]
fn alignment_shifts_text_by_its_measured_width() {
    let width = TEXT.width("a\nabc");
    assert!((width - 31.0).abs() < 0.5, "{width}");
    for (align, shift) in [(Align::Center, width / 2.0), (Align::Right, width)] {
        let aligned = drawn(80, 20, |c| c.text("abc", 40.0, 0.0, TEXT.align(align)));
        assert_eq!(aligned, drawn(80, 20, |c| c.text("abc", 40.0 - shift, 0.0, TEXT)));
    }
}

#[test]
fn text_is_as_wide_as_its_widest_line() {
    assert_eq!(TEXT.width("two\nlines"), TEXT.width("lines"));
    assert_eq!([-1.0, f32::NAN].map(|size| TextStyle::new(size, RED).width("none")), [0.0; 2]);
}

#[test]
fn text_is_rasterised_at_the_resolution_of_the_device() {
    let enlarged = drawn(40, 20, |canvas| {
        canvas.set_logical_size(Some([10.0, 5.0]));
        canvas.text("abc", 0.0, 0.0, TextStyle::new(5.0, Color::WHITE));
    });
    assert_eq!(enlarged, drawn(40, 20, |c| c.text("abc", 0.0, 0.0, TEXT)));
}

#[test]
fn control_characters_and_missing_glyphs_are_harmless() {
    let plain = drawn(20, 20, |c| c.text("ab", 0.0, 0.0, TEXT));
    assert_eq!(drawn(20, 20, |c| c.text("\0a\t\x1bb\r\n", 0.0, 0.0, TEXT)), plain);
    assert_eq!(
        drawn(60, 20, |c| c.text("ab\u{10ffff}", 0.0, 0.0, TEXT))[600..620],
        plain[200..220]
    );
}

#[test]
fn two_fonts_do_not_share_cached_glyphs() {
    assert!(Font::from_bytes(vec![0; 64]).is_err());
    let font = Font::from_bytes(epaint_default_fonts::UBUNTU_LIGHT.to_vec()).unwrap();
    let alphabet = "abcdefghijklmnopqrstuvwxyz";
    let after_another = drawn(300, 20, |canvas| {
        canvas.text(alphabet, 0.0, 0.0, TEXT);
        canvas.clear(Color::BLACK);
        canvas.text(alphabet, 0.0, 0.0, TEXT.font(&font));
    });
    assert_eq!(after_another, drawn(300, 20, |c| c.text(alphabet, 0.0, 0.0, TEXT.font(&font))));
    assert_ne!(after_another, drawn(300, 20, |c| c.text(alphabet, 0.0, 0.0, TEXT)));
}

#[test]
fn no_number_panics_or_sets_the_top_byte() {
    let odd = [
        f32::NAN,
        f32::INFINITY,
        f32::MIN,
        f32::MAX,
        -1e17,
        1e17,
        -3e4,
        3e4,
        -2.5,
        0.0,
        1e-42,
        0.4,
        7.0,
    ];
    let sprites =
        [strip(&[]), Sprite::from_fn(5, 3, |x, _| Color::WHITE.with_alpha(x as f32 / 4.0))];
    let setups = [
        (0, None),
        (12, None),
        (12, Some([7.0, 3.0])),
        (12, Some([1e-42; 2])),
        (12, Some([f32::MAX, 1.0])),
    ];
    for (side, logical) in setups {
        for placement in [Placement::SubPixel, Placement::WholePixel] {
            let mut canvas = Canvas::new(side, side);
            canvas.set_logical_size(logical);
            canvas.set_placement(placement);
            for [a, b, c] in
                odd.iter().flat_map(|&a| odd.iter().flat_map(move |&b| odd.map(|c| [a, b, c])))
            {
                canvas.fill_rect(a, b, c, c, Color::WHITE);
                canvas.line(a, b, c, 1.0, 2.0, RED);
                canvas.line(a, 1.0, 2.0, b, c, RED);
                canvas.fill_circle(a, b, c, BLUE);
                canvas.stroke_circle(a, b, c, 1.0, BLUE);
                canvas.stroke_circle(1.0, a, b, c, BLUE);
                canvas.stroke_rect(a, b, c, c, 1.0, BLUE);
                canvas.stroke_rect(0.5, 0.5, a, b, c, BLUE);
                canvas.fill_polygon(&[[a, b], [c, a], [1.0, c]].map(Vec2::from), BLUE);
                canvas.text("g", a, b, TextStyle::new(c, RED));
                for sprite in &sprites {
                    canvas.sprite_with(sprite, a, b, SpriteStyle::new().scale(c).flip_x(a < b));
                }
                assert!(canvas.pixels().iter().all(|pixel| pixel >> 24 == 0), "{a} {b} {c}");
            }
        }
    }
}
