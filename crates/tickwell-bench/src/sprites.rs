//! A frame of turned sprites, on the canvas and in tiny-skia.

use std::hint::black_box;
use std::time::Instant;

use tickwell::{Angle, Canvas, Color, Failure, Random, Sprite, SpriteStyle};
use tiny_skia::{FilterQuality, IntSize, Pixmap, PixmapPaint, Transform};

use crate::figures::{Row, percentile};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const SIDE: u32 = 32;
const SPRITES: usize = 1000;
const FRAMES: usize = 200;

/// The middle of a sprite, and its turn in degrees.
type Pose = [f32; 3];

pub fn run() -> Result<Vec<Row>, Failure> {
    let is_in_disc = |x: u32, y: u32| (x as f32 - 15.5).hypot(y as f32 - 15.5) < 16.0;
    let solid = measure("solid", |_, _| true)?;
    Ok(solid.into_iter().chain(measure("clear_corners", is_in_disc)?).collect())
}

fn measure(case: &str, is_solid: impl Fn(u32, u32) -> bool) -> Result<[Row; 3], Failure> {
    let texel = |x: u32, y: u32| match is_solid(x, y) {
        true => [(x * 8) as u8, (y * 8) as u8, ((x ^ y) * 8) as u8, 255],
        false => [0; 4],
    };
    let rgba: Vec<u8> = (0..SIDE * SIDE).flat_map(|i| texel(i % SIDE, i / SIDE)).collect();
    let sprite = Sprite::from_rgba(SIDE, SIDE, &rgba)?;
    let picture = IntSize::from_wh(SIDE, SIDE).and_then(|size| Pixmap::from_vec(rgba, size));
    let (picture, mut pixmap) = picture.zip(Pixmap::new(WIDTH, HEIGHT)).ok_or("no pixmap")?;
    let mut canvas = Canvas::new(WIDTH, HEIGHT);

    let mut random = Random::new(1);
    let mut costs = [const { Vec::new() }; 3];
    for _ in 0..FRAMES {
        let margin = SIDE as f32;
        let ranges =
            [[margin, WIDTH as f32 - margin], [margin, HEIGHT as f32 - margin], [0.0, 360.0]];
        let poses: [Pose; SPRITES] =
            std::array::from_fn(|_| ranges.map(|[low, high]| random.between(low, high)));
        costs[0].push(milliseconds(|| on_canvas(&mut canvas, &sprite, &poses)));
        for (costs, quality) in
            costs[1..].iter_mut().zip([FilterQuality::Bilinear, FilterQuality::Nearest])
        {
            costs.push(milliseconds(|| in_tiny_skia(&mut pixmap, &picture, &poses, quality)));
        }
    }
    let subjects = ["tickwell", "tiny_skia_bilinear", "tiny_skia_nearest"];
    Ok(std::array::from_fn(|index| {
        let [p50, p99] = [50.0, 99.0].map(|it| percentile(&mut costs[index], it));
        let metrics = vec![("frame_p50_ms", p50), ("frame_p99_ms", p99)];
        Row { case: case.into(), subject: subjects[index], metrics }
    }))
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

fn on_canvas(canvas: &mut Canvas, sprite: &Sprite, poses: &[Pose]) {
    canvas.clear(Color::BLACK);
    for &[x, y, degrees] in poses {
        let style = SpriteStyle::new().centered().rotation(Angle::from_degrees(degrees));
        canvas.sprite_with(sprite, x, y, style);
    }
    black_box(canvas.pixels());
}

fn in_tiny_skia(pixmap: &mut Pixmap, picture: &Pixmap, poses: &[Pose], quality: FilterQuality) {
    pixmap.fill(tiny_skia::Color::BLACK);
    let (paint, corner) = (PixmapPaint { quality, ..PixmapPaint::default() }, -(SIDE as i32) / 2);
    for &[x, y, degrees] in poses {
        let pose = Transform::from_rotate(degrees).post_translate(x, y);
        pixmap.draw_pixmap(corner, corner, picture.as_ref(), &paint, pose, None);
    }
    black_box(pixmap.data());
}
