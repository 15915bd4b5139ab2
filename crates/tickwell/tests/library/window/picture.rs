//! A replay shows all that the player saw, in a window of any size.

use desktop::{Desktop, wait_for};
use tickwell::prelude::*;

use crate::witness::run_in_own_process;

const SKY: u32 = 0x20_40_80;
const FLOOR: u32 = 0x10_c0_30;
const MARK: u32 = 0xff_00_ff;

/// Has a floor along the bottom of its window, and marks the last click. It has no canvas size.
struct Meadow(Option<Vec2>);

impl Game for Meadow {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.input().pressed(MouseButton::Left) {
            self.0 = tick.input().pointer().map(|pointer| pointer.canvas);
        }
        if tick.input().pressed(Key::KeyQ) {
            tick.exit();
        }
    }
}

impl Draw<Canvas> for Meadow {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(Color::hex(SKY));
        canvas.fill_rect(0.0, canvas.height() - 30.0, canvas.width(), 30.0, Color::hex(FLOOR));
        if let Some(Vec2 { x, y }) = self.0 {
            canvas.fill_rect(x - 20.0, y - 20.0, 40.0, 40.0, Color::hex(MARK));
        }
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_click_in_an_enlarged_window_and_the_floor_are_seen_in_a_small_replay() {
    let prepare = || {
        run_in_own_process(|| {
            let window = Window::new("Meadow").size(480.0, 320.0);
            let file = std::path::PathBuf::from(std::env::var_os("MEADOW").unwrap());
            if !file.exists() {
                return window.record(file).run(Meadow(None)).unwrap();
            }
            window.sender().command(tickwell::Command::SeekFrame(u64::MAX)).unwrap();
            window.replay(file).run(Meadow(None)).unwrap();
        })
    };
    let [record, replay] = [prepare(), prepare()];
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let command = |program: &str| {
        let mut command = desktop.command(program);
        command.env("MEADOW", folder.path().join("run.replay"));
        command
    };
    let area = |window, color| {
        desktop.screenshot(window).pixels.iter().filter(|pixel| **pixel == color).count()
    };

    let mut live = record(&command);
    let window = desktop.find("Meadow");
    desktop.xdotool(&format!("windowmove {window} 0 0 windowsize {window} 900 600"));
    wait_for("the larger picture", || (area(window, FLOOR) == 900 * 30).then_some(()));
    desktop.xdotool(&format!("mousemove --window {window} 800 500 click 1"));
    wait_for("the mark", || (area(window, MARK) > 0).then_some(()));
    desktop.xdotool("key q");
    assert!(live.program.wait().success());

    // The banner and the timeline leave 252 rows, so the picture is 378 by 252 from column 51.
    let _replay = replay(&command);
    let window = desktop.find("Meadow");
    wait_for("the mark and the floor", || {
        let picture = desktop.screenshot(window);
        (picture.at(51 + 336, 210) == MARK && picture.at(240, 251) == FLOOR).then_some(())
    });
    assert_eq!(area(window, FLOOR), 378 * 12);
}
