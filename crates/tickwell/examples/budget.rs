//! Optional tasks yield when the frame is full, the least important first, and none starves.
//! Each stripe is a frame in which that task ran.
//!
//! Up and Down change the cost of the required work.

use std::time::Duration;

use tickwell::prelude::*;

/// Each optional task's name, priority, cost in milliseconds and colour.
const EXTRAS: [(&str, i32, u64, Color); 3] = [
    ("shadows", 3, 2, Color::hex(0x5c_c8_ff)),
    ("sparks", 2, 3, Color::hex(0xff_cc_66)),
    ("birds", 1, 4, Color::hex(0xff_7a_66)),
];
const LONGEST_WAIT: Duration = Duration::from_millis(250);
const PAPER: Color = Color::hex(0x14_18_20);
const LABEL: TextStyle = TextStyle::new(18.0, Color::hex(0x9a_a5_b8));

#[derive(Default)]
struct Scene {
    required_millis: u64,
    /// For each extra, a bit for each recent frame. The lowest is the newest.
    ran: [u128; 3],
}

/// Stands for work that takes this long.
fn work(millis: u64) {
    std::thread::sleep(Duration::from_millis(millis));
}

impl Game for Scene {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.each_frame("physics", |scene, _| work(scene.required_millis));
        for (index, (name, priority, millis, _)) in EXTRAS.into_iter().enumerate() {
            let task = FrameTask::named(name).optional(priority, LONGEST_WAIT);
            cx.each_frame(task, move |scene, _| {
                work(millis);
                scene.ran[index] |= 1;
            });
        }
        Ok(())
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        let presses = |key| u64::from(frame.input().presses(key));
        let raised = self.required_millis + presses(Key::ArrowUp);
        self.required_millis = raised.saturating_sub(presses(Key::ArrowDown)).min(16);
        self.ran = self.ran.map(|frames| frames << 1);
    }
}

impl Draw<Canvas> for Scene {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(PAPER);
        let millis = self.required_millis;
        let late = frame.report().overruns;
        let status = format!("required work: {millis} ms of 16.7    late frames: {late}");
        canvas.text(&status, 32.0, 24.0, TextStyle::new(20.0, Color::WHITE));
        for (index, (name, priority, millis, color)) in EXTRAS.into_iter().enumerate() {
            let y = 80.0 + 90.0 * index as f32;
            canvas.text(&format!("{name}: {millis} ms, priority {priority}"), 32.0, y, LABEL);
            for age in 0..96 {
                let shade = if self.ran[index] >> age & 1 == 1 { 1.0 } else { 0.12 };
                let x = 604.0 - 6.0 * age as f32;
                canvas.fill_rect(x, y + 26.0, 4.0, 40.0, PAPER.mix(color, shade));
            }
        }
        canvas.text("Up: more work    Down: less", 320.0, 364.0, LABEL.align(Align::Center));
    }
}

fn main() -> tickwell::Result<()> {
    let settings = Settings::new().frame_rate(Rate::hz(60));
    Window::new("Budget").canvas_size(640.0, 400.0).settings(settings).run(Scene::default())
}
