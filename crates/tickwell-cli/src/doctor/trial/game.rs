//! Leads the user through the steps, and takes the measurements.

use std::cell::Cell;
use std::sync::mpsc::Sender;
use std::time::Duration;

use tickwell::Report;
use tickwell::prelude::*;

use super::measurements::{Measurements, Motion, Refresh};
use super::step::Step;

/// A new window's first frames are uneven on any machine.
const WARM_UP: Duration = Duration::from_secs(2);
/// A key that comes sooner than this into a step was meant for the step before.
const READING_TIME: Duration = Duration::from_secs(1);

pub struct Trial {
    /// The step that is on, and how long it has been.
    pub progress: Option<(Step, Duration)>,
    pub measurements: Measurements,
    /// The sum of the mouse's motion in this step.
    pub ring: Vec2,
    /// Only drawing is told of the display, so it leaves its findings here.
    pub refresh: Cell<Refresh>,
    is_hidden: bool,
    announce: fn(Step),
    results: Sender<Measurements>,
}

impl Trial {
    pub fn new(announce: fn(Step), results: Sender<Measurements>) -> Self {
        Self {
            progress: None,
            measurements: Measurements::default(),
            ring: Vec2::ZERO,
            refresh: Cell::default(),
            is_hidden: false,
            announce,
            results,
        }
    }

    /// The trial must come to its end even if the user walks away.
    pub fn settings() -> Settings {
        Settings::new().unfocused(Inactive::Run).hidden(Inactive::Run)
    }

    fn step(&self) -> Option<Step> {
        self.progress.map(|(step, _)| step)
    }

    fn measure(&mut self, step: Step, elapsed: Duration, frame: &FrameContext<Self>) {
        let Measurements { frames, keys, raw_mouse, accelerated_mouse, .. } =
            &mut self.measurements;
        let input = frame.input();
        self.ring += input.motion();
        match step {
            Step::Frames if elapsed < WARM_UP => {}
            Step::Frames => {
                frames.was_hidden |= self.is_hidden;
                frames.gaps_us.push(frame.raw_delta().as_micros() as u64);
            }
            Step::Keys => {
                for timed in input.events() {
                    if let Event::Pressed(Button::Key(_)) = timed.event {
                        let tenth = timed.at.as_nanos() * 10 / input.span().as_nanos().max(1);
                        keys.presses_by_tenth_of_frame[tenth.min(9) as usize] += 1;
                    }
                }
            }
            Step::RawMouse => measure_motion(raw_mouse, elapsed, input),
            Step::AcceleratedMouse => measure_motion(accelerated_mouse, elapsed, input),
        }
    }
}

fn measure_motion(motion: &mut Motion, elapsed: Duration, input: &Input) {
    // The first moments may still hold motion of the mode before.
    if elapsed < READING_TIME {
        return;
    }
    motion.user_saw_a_fault |= input.pressed(Key::Enter);
    for timed in input.events() {
        if let Event::MouseMotion(by) = timed.event {
            motion.add(by);
        }
    }
}

impl Game for Trial {
    fn claim(&mut self, event: &Event, _: &mut Context<Self>) -> bool {
        if let Event::Visible(is_visible) = event {
            self.is_hidden = !is_visible;
        }
        false
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        if frame.input().pressed(Key::Escape) {
            return frame.exit();
        }
        let before = self.step();
        self.progress = Step::at(frame.real_now().since_start());
        let Some((step, elapsed)) = self.progress else { return frame.exit() };
        if before != Some(step) {
            self.ring = Vec2::ZERO;
            frame.set_mouse_mode(step.mouse_mode());
            (self.announce)(step);
        }
        self.measure(step, elapsed, frame);
    }

    fn exit(&mut self, _: &mut Context<Self>, _: &Report) -> Result<(), Failure> {
        self.measurements.stopped_in = self.step();
        self.measurements.display = self.refresh.get();
        Ok(self.results.send(std::mem::take(&mut self.measurements))?)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use tickwell::{Harness, MouseMode};

    use super::*;

    fn run(user: impl FnOnce(&mut Harness<Trial>)) -> Measurements {
        let (results, received) = mpsc::channel();
        let mut harness = Harness::with_settings(Trial::new(|_| {}, results), Trial::settings());
        user(&mut harness);
        assert!(harness.has_ended());
        harness.finish();
        received.try_recv().unwrap()
    }

    fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn it_ends_after_half_a_minute_even_if_the_user_hides_it_and_leaves() {
        let measured = run(|user| {
            user.set_focus(false);
            user.event(Event::Visible(false));
            user.advance(ms(29_900));
            assert!(!user.has_ended());
            user.advance(ms(200));
        });
        assert_eq!(measured.stopped_in, None);
        assert!(measured.frames.was_hidden);
    }

    #[test]
    fn escape_stops_it_and_keeps_what_was_measured() {
        let measured = run(|user| {
            user.advance(ms(9000));
            user.tap(Key::Escape);
            user.advance(ms(100));
        });
        assert_eq!(measured.stopped_in, Some(Step::Keys));
        assert!(measured.frames.gaps_us.len().abs_diff(360) <= 1);
    }

    #[test]
    fn each_mouse_mode_is_asked_for_and_measured_in_its_own_step() {
        let measured = run(|user| {
            user.advance(ms(16_100));
            user.tap(Key::Enter);
            user.advance(ms(2000));
            assert_eq!(user.wishes().mouse, MouseMode::Raw);
            user.event(Event::MouseMotion(Vec2::new(-30.0, 40.0)));
            user.advance(ms(7000));
            assert_eq!(user.wishes().mouse, MouseMode::Accelerated);
            user.tap(Key::Enter);
            user.advance(ms(7000));
        });
        let Motion { left, down, largest_move, user_saw_a_fault, .. } = measured.raw_mouse;
        assert_eq!((left, down, largest_move, user_saw_a_fault), (30.0, 40.0, 50.0, false));
        assert!(measured.accelerated_mouse.user_saw_a_fault);
        assert_eq!(measured.accelerated_mouse.largest_move, 0.0);
    }

    #[test]
    fn what_is_kept_is_the_same_whichever_keys_were_pressed() {
        let [one, other] = [[Key::KeyP, Key::KeyI, Key::KeyN], [Key::Space; 3]].map(|keys| {
            let measured = run(|user| {
                user.advance(ms(9000));
                for key in keys {
                    user.advance(ms(103));
                    user.tap(key);
                }
                user.advance(ms(22_000));
            });
            assert_eq!(measured.keys.presses(), 3);
            serde_json::to_string(&measured).unwrap()
        });
        assert_eq!(one, other);
    }
}
