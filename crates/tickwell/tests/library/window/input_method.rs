//! A chat box with a real input method: fcitx5, in Hangul.

use desktop::{Desktop, InputMethod, WindowId, wait_for};
use tickwell::prelude::*;

use crate::witness::{Watched, in_own_process};

/// T opens the box, and Enter or a click closes it.
#[derive(Default)]
struct Chat {
    line: String,
}

impl Game for Chat {
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        println!("{event:?}");
        match *event {
            Event::Text(character) => self.line.push(character),
            Event::Pressed(Button::Key(Key::KeyT)) => cx.set_text_entry(true),
            Event::Pressed(Button::Key(Key::Enter) | Button::Mouse(_)) => {
                println!("said <{}>", std::mem::take(&mut self.line));
                cx.set_text_entry(false);
            }
            _ => {}
        }
        false
    }

    fn tick(&mut self, _: &mut Tick<Self>) {
        println!("tick with");
    }
}

impl Draw<Canvas> for Chat {
    fn draw(&self, canvas: &mut Canvas, _: &Frame) {
        canvas.clear(Color::WHITE);
    }
}

struct Player {
    game: Watched,
    window: WindowId,
    _fcitx: InputMethod,
    desktop: Desktop,
}

impl Player {
    fn start() -> Self {
        let start = in_own_process(Window::new("Chat"), Chat::default());
        let desktop = Desktop::start();
        let _fcitx = InputMethod::start(&desktop);
        let mut game = start(&|program| {
            let mut command = desktop.command(program);
            InputMethod::choose(&mut command);
            command
        });
        let window = desktop.find("Chat");
        game.until("Focused(true)");
        game.ticks(5);
        Self { game, window, _fcitx, desktop }
    }

    fn open_chat(&mut self) {
        self.desktop.xdotool("keydown t");
        self.game.until("TextEntry(true)");
        self.desktop.xdotool("keyup t");
        self.game.ticks(10);
    }

    /// A new session takes no keys until fcitx5 has answered, so this tries until it takes its shortcut.
    fn choose_hangul(&mut self) {
        wait_for("fcitx5 to take its shortcut", || {
            self.desktop.xdotool("key ctrl+space Pause");
            let heard = self.game.until("Released(Key(Pause))");
            (!heard.contains("Pressed(Key(Space))")).then_some(())
        });
    }

    fn say(&mut self, script: &str) -> String {
        self.open_chat();
        self.send(script)
    }

    /// Does what `script` says, and returns the line that this sends.
    fn send(&mut self, script: &str) -> String {
        self.desktop.xdotool(script);
        self.game.until("said <");
        let line = self.game.until(">");
        self.game.until("TextEntry(false)");
        self.game.ticks(10);
        line
    }

    fn walk(&mut self) {
        self.desktop.xdotool("key w");
        self.game.until("Pressed(Key(KeyW))");
        self.game.until("Released(Key(KeyW))");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and fcitx5: run `cargo xtask x11`"]
fn the_input_method_keeps_its_mode_between_two_chats_and_takes_no_key_in_between() {
    let mut player = Player::start();
    player.open_chat();
    player.choose_hangul();
    assert_eq!(player.send("key g k s Return"), "한");
    player.walk();
    assert_eq!(player.say("key g k s Return"), "한");

    let _other = player.desktop.other_window();
    player.game.until("Focused(false)");
    player.desktop.focus(player.window);
    player.game.until("Focused(true)");
    player.game.ticks(5);
    player.walk();
    assert_eq!(player.say("key r m f Return"), "글");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and fcitx5: run `cargo xtask x11`"]
fn half_typed_text_does_not_turn_up_in_the_next_chat() {
    let mut player = Player::start();
    let click = format!("mousemove --window {} 50 50 click 1", player.window);
    player.open_chat();
    player.choose_hangul();
    player.desktop.xdotool("key g k s r");
    player.game.until("Text('한')");
    player.game.ticks(30);
    assert_eq!(player.send(&click), "한");
    player.walk();
    assert_eq!(player.say("key 1 Return"), "1");
}
