//! Judges the trial's measurements, in plain words.

use std::fmt;

use serde::Serialize;

use super::measurements::{Frames, Keys, Measurements, Motion, Refresh};
use super::step::Step;

/// With fewer frames or presses than these, chance would decide.
const MIN_FRAMES: usize = 30;
const MIN_PRESSES: u32 = 8;
/// Frames are even if this share of them comes within a quarter of a period of the plan.
const MIN_EVEN_PERCENT: f64 = 98.0;
/// The mouse must go this far in each direction.
const MIN_DISTANCE: f32 = 20.0;
/// No hand moves this far between two frames. Places that are taken for motion do.
const MAX_MOVE: f32 = 20_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Good,
    Problem,
    NotChecked,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub subject: &'static str,
    pub outcome: Outcome,
    pub detail: String,
}

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub summary: String,
    pub checks: [Check; 5],
}

type Finding = (Outcome, String);

impl Verdict {
    pub fn of(measured: &Measurements) -> Self {
        let check = |subject, step, (outcome, detail): Finding| {
            let was_cut_short = measured.stopped_in.is_some_and(|stopped| stopped <= step);
            let detail = match outcome {
                Outcome::NotChecked if was_cut_short => "The trial was stopped too soon.".into(),
                _ => detail,
            };
            Check { subject, outcome, detail }
        };
        let Measurements { display, frames, keys, raw_mouse, accelerated_mouse, .. } = measured;
        let checks = [
            check("Refresh rate", Step::Frames, judge_refresh(display, frames)),
            check("Even frames", Step::Frames, judge_frames(frames, display.paced_hz)),
            check("Key stamps", Step::Keys, judge_keys(keys)),
            check("Raw mouse", Step::RawMouse, judge_motion(raw_mouse)),
            check("Accelerated mouse", Step::AcceleratedMouse, judge_motion(accelerated_mouse)),
        ];
        Self { summary: summarise(&checks), checks }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Check { subject, outcome, detail } in &self.checks {
            let outcome = match outcome {
                Outcome::Good => "good",
                Outcome::Problem => "a problem",
                Outcome::NotChecked => "not checked",
            };
            writeln!(f, "{subject}: {outcome}\n  {detail}")?;
        }
        write!(f, "Verdict\n  {}", self.summary)
    }
}

fn summarise(checks: &[Check]) -> String {
    let subjects = |outcome| {
        let found = checks.iter().filter(|check| check.outcome == outcome);
        found.map(|check| check.subject.to_lowercase()).collect::<Vec<_>>().join(", ")
    };
    let problems = subjects(Outcome::Problem);
    let unchecked = subjects(Outcome::NotChecked);
    if !problems.is_empty() {
        format!("This machine has a problem with: {problems}.")
    } else if unchecked.is_empty() {
        "All is well on this machine.".into()
    } else if subjects(Outcome::Good).is_empty() {
        "Nothing could be checked. Run the trial again, and follow its steps.".into()
    } else {
        format!("No problem was found, but these were not checked: {unchecked}.")
    }
}

fn judge_refresh(display: &Refresh, frames: &Frames) -> Finding {
    match (display.measured_hz, display.paced_hz) {
        (Some(hz), Some(paced)) if (paced / hz - 1.0).abs() > 0.01 => (
            Outcome::Problem,
            format!("The display refreshes at {hz:.3} Hz, but frames are paced at {paced:.2} Hz."),
        ),
        (Some(hz), _) => (
            Outcome::Good,
            format!("The display refreshes at {hz:.3} Hz, and frames keep in step with it."),
        ),
        (None, paced) => {
            let why = match display.vblanks {
                _ if frames.was_hidden => "The window was hidden",
                0 => "The system gives no vblank times",
                _ => {
                    "The display kept no steady rate, as a variable-refresh or virtual one may not"
                }
            };
            let rate = paced.map(|hz| format!(" at {hz:.2} Hz")).unwrap_or_default();
            (Outcome::NotChecked, format!("{why}, so frames are paced by the clock{rate}."))
        }
    }
}

fn judge_frames(frames: &Frames, paced_hz: Option<f64>) -> Finding {
    let gaps = &frames.gaps_us;
    let Some(hz) = paced_hz.filter(|_| !frames.was_hidden) else {
        return (Outcome::NotChecked, "The window was hidden. Keep it in view.".into());
    };
    // A few frames that took seconds are enough to judge by.
    if gaps.len() < MIN_FRAMES && gaps.iter().sum::<u64>() < 2_000_000 {
        return (Outcome::NotChecked, "There were too few frames to judge.".into());
    }
    let even = gaps.iter().filter(|gap| (**gap as f64 * hz / 1e6 - 1.0).abs() <= 0.25).count();
    let longest_ms = gaps.iter().max().map_or(0.0, |gap| *gap as f64 / 1e3);
    let figures = format!(
        "{even} of {} frames came on time, {:.1} ms apart. The longest gap was {longest_ms:.1} ms.",
        gaps.len(),
        1e3 / hz,
    );
    if even as f64 * 100.0 >= gaps.len() as f64 * MIN_EVEN_PERCENT {
        (Outcome::Good, figures)
    } else {
        (Outcome::Problem, format!("{figures} Close busy programs, and try again."))
    }
}

/// A finger knows nothing of frames, so true stamps are spread over the time between two of them.
/// Presses that are only noticed once a frame all lie at one point in that time.
fn judge_keys(keys: &Keys) -> Finding {
    let presses = keys.presses();
    if presses < MIN_PRESSES {
        let detail =
            format!("It takes {MIN_PRESSES} key presses to judge, and there were {presses}.");
        return (Outcome::NotChecked, detail);
    }
    // The last tenth of one frame lies next to the first of the next.
    let tenths = keys.presses_by_tenth_of_frame;
    let bunched = (0..10).map(|at| tenths[at] + tenths[(at + 1) % 10]).max().unwrap_or(0);
    if bunched * 10 >= presses * 9 {
        let detail = format!(
            "{bunched} of {presses} presses were stamped at the same point between two frames, so \
             the time of a press is known only to within a frame."
        );
        (Outcome::Problem, detail)
    } else {
        (Outcome::Good, format!("The stamps of {presses} presses are finer than a frame."))
    }
}

fn judge_motion(motion: &Motion) -> Finding {
    let distances = [motion.left, motion.right, motion.up, motion.down];
    let (outcome, detail) = if motion.largest_move > MAX_MOVE {
        (Outcome::Problem, "The motion jumps wildly, as it can with a tablet or a remote desktop.")
    } else if motion.user_saw_a_fault {
        (Outcome::Problem, "You said that the ring did not follow the mouse.")
    } else if distances.iter().all(|distance| *distance >= MIN_DISTANCE) {
        (Outcome::Good, "Motion arrived in all four directions.")
    } else if motion.largest_move > 0.0 {
        (Outcome::NotChecked, "The mouse moved, but not in every direction.")
    } else {
        (Outcome::NotChecked, "No motion arrived. If you did move the mouse, that is a problem.")
    };
    (outcome, detail.into())
}

#[cfg(test)]
mod tests {
    use super::Outcome::{Good, NotChecked, Problem};
    use super::*;

    fn healthy() -> Measurements {
        let circles = Motion {
            left: 900.0,
            right: 900.0,
            up: 700.0,
            down: 700.0,
            largest_move: 40.0,
            user_saw_a_fault: false,
        };
        Measurements {
            stopped_in: None,
            display: Refresh { paced_hz: Some(60.0), measured_hz: Some(59.94), vblanks: 480 },
            frames: Frames { was_hidden: false, gaps_us: vec![16_683; 360] },
            keys: Keys { presses_by_tenth_of_frame: [3, 0, 1, 2, 0, 1, 0, 2, 0, 1] },
            raw_mouse: circles,
            accelerated_mouse: circles,
        }
    }

    fn verdict(change: impl FnOnce(&mut Measurements)) -> Verdict {
        let mut measured = healthy();
        change(&mut measured);
        Verdict::of(&measured)
    }

    fn outcomes(change: impl FnOnce(&mut Measurements)) -> [Outcome; 5] {
        verdict(change).checks.map(|check| check.outcome)
    }

    #[test]
    fn a_healthy_machine_is_told_so_with_its_true_rate() {
        let text = verdict(|_| {}).to_string();
        assert!(
            text.contains("59.940 Hz") && text.ends_with("All is well on this machine."),
            "{text}"
        );
    }

    #[test]
    fn a_user_who_does_nothing_is_told_of_no_problem_and_of_what_was_not_checked() {
        let idle = verdict(|it| {
            *it = Measurements {
                display: it.display,
                frames: it.frames.clone(),
                ..Default::default()
            }
        });
        assert!(idle.summary.ends_with("not checked: key stamps, raw mouse, accelerated mouse."));
    }

    #[test]
    fn a_user_who_quits_at_once_is_told_that_nothing_was_checked() {
        let quit = verdict(|it| {
            *it = Measurements { stopped_in: Some(Step::Frames), ..Default::default() }
        });
        assert!(quit.summary.starts_with("Nothing could be checked"));
        assert!(quit.checks.iter().all(|check| check.detail.contains("stopped")));
    }

    #[test]
    fn pacing_at_another_rate_than_the_displays_is_a_problem_and_a_variable_rate_is_not() {
        assert_eq!(outcomes(|it| it.display.measured_hz = Some(144.0))[0], Problem);
        assert_eq!(outcomes(|it| it.display.measured_hz = None)[0], NotChecked);
    }

    #[test]
    fn one_late_frame_is_no_problem_but_one_in_twenty_is_unless_the_window_was_hidden() {
        let stutter = |it: &mut Measurements| it.frames.gaps_us[..18].fill(33_000);
        assert_eq!(outcomes(|it| it.frames.gaps_us[0] = 50_000), [Good; 5]);
        assert_eq!(verdict(stutter).summary, "This machine has a problem with: even frames.");
        assert_eq!(outcomes(|it| it.frames.gaps_us = vec![1_000_000; 6])[1], Problem);
        let hidden = outcomes(|it| {
            stutter(it);
            it.frames.was_hidden = true;
        });
        assert_eq!(hidden[1], NotChecked);
    }

    #[test]
    fn stamps_that_bunch_at_the_edge_of_a_frame_are_a_problem() {
        let keys = |tenths| outcomes(|it| it.keys.presses_by_tenth_of_frame = tenths)[2];
        assert_eq!(keys([6, 0, 0, 0, 0, 0, 0, 0, 0, 5]), Problem);
        assert_eq!(keys([3, 0, 0, 0, 0, 0, 0, 0, 0, 0]), NotChecked);
    }

    #[test]
    fn each_mouse_mode_is_judged_by_itself() {
        assert_eq!(outcomes(|it| it.raw_mouse.largest_move = 46_000.0)[3..], [Problem, Good]);
        assert_eq!(
            outcomes(|it| it.accelerated_mouse.user_saw_a_fault = true)[3..],
            [Good, Problem]
        );
        assert_eq!(outcomes(|it| it.raw_mouse.left = 0.0)[3..], [NotChecked, Good]);
    }
}
