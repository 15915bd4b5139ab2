//! Keys, text, the mouse and focus.

use std::time::Duration;

use terminal_rig::Keys;

use crate::probe;

#[test]
fn where_releases_are_reported_a_key_is_down_until_its_own() {
    let mut rig = probe(Keys::Kitty);
    rig.send("\x1b[A\x1b[119u");
    rig.wait_for("+ArrowUp +KeyW;");
    rig.watch(Duration::from_millis(500));
    rig.send("\x1b[119;1:2u\x1b[119;1:3u\x1b[57406;129u");
    rig.wait_for("+ArrowUp +KeyW -KeyW +Numpad7;");
    rig.send("\x1b[1;1:3A");
    rig.wait_for("+Numpad7 -ArrowUp;");
}

#[test]
fn where_they_are_not_a_key_comes_up_by_itself() {
    for keys in [Keys::Plain, Keys::Partial, Keys::Mute] {
        let mut rig = probe(keys);
        rig.send("\x1b[A");
        rig.wait_for("+ArrowUp -ArrowUp;");
        rig.send("W");
        rig.wait_for("+ShiftLeft +KeyW -KeyW -ShiftLeft;");
    }
}

#[test]
fn typing_and_pasting_give_text_and_no_control_characters() {
    let mut rig = probe(Keys::Kitty);
    rig.send("\x1b[9u");
    rig.wait_for("typing=true");
    rig.wait_until("keys to send their text again", |rig| rig.key_flags() == 1);
    rig.send("Zoë 白\x1b[200~ q\x07\x1b[2J\r\x1b[201~");
    rig.wait_for("<Zoë 白 q[2J>");
    rig.send("\t");
    rig.wait_for("typing=false");
    rig.wait_until("all keys to be reported", |rig| rig.key_flags() == 11);
}

#[test]
fn a_click_says_where_it_was_and_losing_focus_releases_it() {
    let mut rig = probe(Keys::Plain);
    rig.send("\x1b[<0;10;5M");
    rig.wait_for("@9.5,4.5 +MouseLeft;");
    rig.send("\x1b[O");
    rig.wait_for("-MouseLeft focus=false;");
    rig.send("\x1b[I");
    rig.wait_for("focus=true;");
}
