//! A ship's log that takes text as the system composes it: in any layout, with dead keys, an input
//! method and the player's own key repeat.
//!
//! Type a line. Backspace rubs out, and Enter adds it to the log and prints it. Ctrl+V pastes, and
//! Ctrl+C copies the line.

use tickwell::prelude::*;

const MOST_CHARACTERS: usize = 42;
const LINES_SHOWN: usize = 8;
/// Where the typed line begins.
const FIELD: Vec2 = Vec2::new(46.0, 306.0);
const TYPED: TextStyle = TextStyle::new(24.0, Color::WHITE);
const BLUE: Color = Color::hex(0x5c_c8_ff);
const GREY: Color = Color::hex(0x9a_a5_b8);

#[derive(Default)]
struct Log {
    lines: Vec<String>,
    line: String,
    cursor: Vec2,
}

impl Game for Log {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_text_entry(true);
        Ok(())
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        // `input.text()` would do for the characters, but a Backspace can come between two of them.
        for timed in frame.input().events() {
            match timed.event {
                Event::Text(character) if self.line.chars().count() < MOST_CHARACTERS => {
                    self.line.push(character);
                }
                Event::Pressed(Button::Key(Key::Backspace)) | Event::Repeated(Key::Backspace) => {
                    self.line.pop();
                }
                Event::Pressed(Button::Key(Key::Enter)) if !self.line.is_empty() => {
                    println!("{}", self.line);
                    self.lines.insert(0, std::mem::take(&mut self.line));
                    self.lines.truncate(LINES_SHOWN);
                }
                _ => {}
            }
        }
        let modifiers = frame.input().modifiers();
        if frame.input().pressed(Key::KeyC) && (modifiers.ctrl || modifiers.meta) {
            frame.copy_text(&self.line);
        }
        // An input method shows its choices beside the cursor.
        self.cursor = FIELD + Vec2::new(TYPED.width(&self.line), 0.0);
        frame.set_text_cursor(self.cursor);
    }
}

impl Draw<Canvas> for Log {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::hex(0x14_18_20));
        for (age, line) in self.lines.iter().enumerate() {
            let faded = TextStyle::new(24.0, GREY.with_alpha(1.0 - 0.11 * age as f32));
            canvas.text(line, FIELD.x, 254.0 - 32.0 * age as f32, faded);
        }
        canvas.stroke_rect(32.0, FIELD.y - 10.0, 576.0, 44.0, 2.0, BLUE);
        canvas.text(&self.line, FIELD.x, FIELD.y, TYPED);
        canvas.fill_rect(self.cursor.x, FIELD.y, 2.0, 24.0, BLUE);
        // What an input method is still composing is shown, but not kept.
        let composing = &frame.input().preedit().text;
        canvas.text(composing, self.cursor.x, FIELD.y, TextStyle::new(24.0, BLUE));
        let help = TextStyle::new(18.0, GREY).align(Align::Center);
        canvas.text("Type a line    Backspace: rub out    Enter: log it", 320.0, 364.0, help);
    }
}

fn main() -> tickwell::Result<()> {
    let settings = Settings::new().frame_rate(FrameRate::OnDemand);
    Window::new("Text entry").canvas_size(640.0, 400.0).settings(settings).run(Log::default())
}
