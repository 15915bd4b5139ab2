//! A worker paints a level on another thread, a row at a time, while the window stays alive.
//!
//! Space loads the next level. In the middle of a load, it cancels that one first.

use std::time::Duration;

use tickwell::TaskId;
use tickwell::prelude::*;

const WIDTH: u32 = 640;
const HEIGHT: u32 = 350;
const PAPER: Color = Color::hex(0x14_18_20);
const BLUE: Color = Color::hex(0x5c_c8_ff);
const LABEL: TextStyle = TextStyle::new(18.0, Color::hex(0x9a_a5_b8)).align(Align::Center);

#[derive(Default)]
struct World {
    level: u32,
    map: Option<Sprite>,
    loading: Option<TaskId>,
    progress: f32,
}

impl World {
    fn load_next(&mut self, cx: &mut Context<Self>) {
        if let Some(job) = self.loading {
            cx.cancel(job);
        }
        self.level += 1;
        self.map = None;
        let level = self.level;
        let mut rows = Vec::<Vec<Color>>::new();
        let paint_a_row = move || {
            let y = rows.len() as u32;
            if y == HEIGHT {
                let map = Sprite::from_fn(WIDTH, HEIGHT, |x, y| rows[y as usize][x as usize]);
                return Progress::Done(map);
            }
            std::thread::sleep(Duration::from_millis(3)); // Stands for a slow disk.
            rows.push((0..WIDTH).map(|x| terrain(level, x, y)).collect());
            Progress::More(y as f32 / HEIGHT as f32)
        };
        self.loading = Some(cx.spawn("level", paint_a_row, |world, frame, map| match map {
            Ok(map) => world.map = Some(map),
            Err(error) => frame.fail(error),
        }));
    }
}

impl Game for World {
    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        if self.level == 0 || frame.input().pressed(Key::Space) {
            self.load_next(frame);
        }
        self.progress = self.loading.and_then(|job| frame.progress(job)).unwrap_or(1.0);
    }
}

impl Draw<Canvas> for World {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(PAPER);
        if let Some(map) = &self.map {
            canvas.sprite(map, 0.0, 0.0);
        } else {
            canvas.text(&format!("Loading level {}", self.level), 320.0, 140.0, LABEL);
            canvas.stroke_rect(160.0, 172.0, 320.0, 24.0, 2.0, BLUE);
            canvas.fill_rect(165.0, 177.0, 310.0 * self.progress, 14.0, BLUE);
        }
        canvas.text("Space: next level", 320.0, 364.0, LABEL);
    }
}

/// One pixel of a Julia set, which looks enough like islands.
fn terrain(level: u32, x: u32, y: u32) -> Color {
    let seed = Vec2::new(-0.79, 0.14 + 0.01 * (level % 4) as f32);
    let start = Vec2::new(x as f32 - 320.0, y as f32 - 175.0) * 0.005;
    let square = |z: &Vec2| Some(Vec2::new(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + seed);
    let steps = std::iter::successors(Some(start), square).take(300);
    let height = steps.take_while(|z| z.length() < 2.0).count() as f32;
    PAPER.mix(BLUE, (height - 4.0) / 60.0).mix(Color::hex(0xff_cc_66), (height - 60.0) / 200.0)
}

fn main() -> tickwell::Result<()> {
    Window::new("Loading screen").canvas_size(640.0, 400.0).run(World::default())
}
