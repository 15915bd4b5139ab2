//! A game with two windows.

use desktop::{Desktop, Picture, wait_for};
use tickwell::prelude::*;
use tickwell::{Renderer, Surface, Viewport, WindowId};

use crate::witness::{Watched, in_own_process, run_in_own_process};

const MAP: WindowId = WindowId(1);
pub const SEA: u32 = 0x10_40_80;

/// Typing `m` opens and closes its map, which shows a pixel that moves in each tick.
struct Voyage;

impl Game for Voyage {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_text_entry(true);
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        println!("{event:?} in {}", cx.event_input().window().0);
        if *event == Event::Text('m') {
            cx.set_window_open(MAP, !cx.is_window_open(MAP));
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        println!("tick with {} held", tick.input().all_held().len());
    }
}

impl Draw<Canvas> for Voyage {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(if frame.window() == MAP { Color::hex(SEA) } else { Color::BLACK });
        canvas.fill_rect((frame.ticks() % 100) as f32, 0.0, 1.0, 1.0, Color::WHITE);
    }
}

pub fn prepare() -> impl FnOnce(&dyn Fn(&str) -> std::process::Command) -> Watched {
    let map = Window::new("Map").canvas_size(100.0, 50.0).size(200.0, 100.0);
    in_own_process(Window::new("Voyage").size(320.0, 240.0).also(MAP, map), Voyage)
}

pub fn wait_for_a_moving_map(picture: impl Fn() -> Picture) {
    let sea = || picture().pixels.iter().map(|pixel| *pixel == SEA).collect::<Vec<_>>();
    let first = wait_for("the map", || Some(sea()).filter(|it| it.contains(&true)));
    wait_for("the map to move", || (sea() != first).then_some(()));
}

/// A key that is down when the game hears of the focus is no press, so this waits until one is.
fn focus(desktop: &Desktop, game: &Watched, window: desktop::WindowId, id: WindowId) {
    desktop.focus(window);
    let count = || game.program.output().matches(&format!("Text('.') in {}", id.0)).count();
    let before = count();
    wait_for("the keyboard", || {
        desktop.xdotool("key period");
        (count() > before).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_second_window_opens_takes_input_and_closes_with_no_loss_of_focus() {
    let start = prepare();
    let desktop = Desktop::start();
    let mut game = start(&|program| desktop.command(program));
    let main = desktop.find("Voyage");
    focus(&desktop, &game, main, WindowId::MAIN);
    desktop.xdotool("keydown Right");
    game.until("Pressed(Key(ArrowRight)) in 0");
    let mut heard = String::new();
    for close in ["m", "alt+F4", "m"] {
        desktop.xdotool("key m");
        let map = desktop.find("Map");
        heard += &game.until("WindowResized(WindowId(1), Viewport { width: 200, height: 100");
        wait_for_a_moving_map(|| desktop.screenshot(map));
        desktop.xdotool(&format!("mousemove --window {map} 50 20 click 1"));
        heard += &game.until("canvas: Vec2 { x: 25.0, y: 10.0 } }) in 1");
        heard += &game.until("Released(Mouse(Left)) in 1");
        focus(&desktop, &game, main, WindowId::MAIN);
        desktop.xdotool("key a");
        heard += &game.until("Released(Key(KeyA)) in 0");
        focus(&desktop, &game, map, MAP);
        desktop.xdotool(&format!("key {close}"));
        wait_for("the map to close", || (!desktop.screen().pixels.contains(&SEA)).then_some(()));
        focus(&desktop, &game, main, WindowId::MAIN);
    }
    heard += &game.ticks(30);
    assert!(!heard.contains("Focused(false)") && !heard.contains("Released(Key(ArrowRight"));
    desktop.xdotool("keyup Right");
    game.until("tick with 0 held");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn with_two_windows_another_program_still_takes_the_focus_and_the_keys() {
    let start = prepare();
    let desktop = Desktop::start();
    let mut game = start(&|program| desktop.command(program));
    let main = desktop.find("Voyage");
    focus(&desktop, &game, main, WindowId::MAIN);
    desktop.xdotool("key m");
    let map = desktop.find("Map");
    desktop.xdotool(&format!("windowminimize {main}"));
    focus(&desktop, &game, map, MAP);
    desktop.xdotool("keydown Right");
    game.until("Pressed(Key(ArrowRight)) in 1");
    assert!(!game.ticks(60).contains("Visible(false)"));
    wait_for_a_moving_map(|| desktop.screenshot(map));
    let _other = desktop.other_window();
    game.until("Focused(false)");
    game.until("tick with 0 held");
    desktop.xdotool("keyup Right");
}

/// A renderer that prints what is asked of it. The game draws by naming the window.
struct Printer(Surface);

impl Renderer for Printer {
    type Target = WindowId;

    fn resize(&mut self, viewport: Viewport) -> Result<(), Failure> {
        println!("{} is {} wide", self.0.window_id().0, viewport.width);
        Ok(())
    }

    fn render(&mut self, draw: impl FnOnce(&mut WindowId)) -> Result<(), Failure> {
        let mut drawn = WindowId(9);
        draw(&mut drawn);
        println!("draws {} on {}", drawn.0, self.0.window_id().0);
        Ok(())
    }

    fn present(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}

impl Drop for Printer {
    fn drop(&mut self) {
        println!("{} is dropped", self.0.window_id().0);
    }
}

impl Draw<WindowId> for Voyage {
    fn draw(&self, target: &mut WindowId, frame: &Frame) {
        *target = frame.window();
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn each_window_gets_a_renderer_of_the_games_own_and_the_game_comes_back() {
    let start = run_in_own_process(|| {
        let window = Window::new("Voyage").also(MAP, Window::new("Map").size(200.0, 100.0));
        let (_, report) = window.run_returning_with(Voyage, async |it| Ok(Printer(it))).unwrap();
        println!("back, having ticked: {}", report.ticks > 0);
    });
    let desktop = Desktop::start();
    let mut game = start(&|program| desktop.command(program));
    let main = desktop.find("Voyage");
    for _ in 0..2 {
        focus(&desktop, &game, main, WindowId::MAIN);
        desktop.xdotool("key m");
        for text in ["1 is 200 wide", "draws 1 on 1", "draws 0 on 0"] {
            game.until(text);
        }
        focus(&desktop, &game, desktop.find("Map"), MAP);
        desktop.xdotool("key m");
        game.until("1 is dropped");
    }
    game.program.signal("TERM");
    game.until("back, having ticked: true");
    let output = game.program.output();
    assert!(!output.contains("draws 0 on 1") && !output.contains("draws 1 on 0"));
}
