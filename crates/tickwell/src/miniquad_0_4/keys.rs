//! Converts miniquad's key codes to Tickwell's keys.

use miniquad::KeyCode;
use tickwell_core::Key;

macro_rules! keys {
    ($($same:ident)*; $($theirs:ident = $ours:ident)*) => {
        pub(super) fn key(code: KeyCode) -> Option<Key> {
            Some(match code {
                $(KeyCode::$same => Key::$same,)*
                $(KeyCode::$theirs => Key::$ours,)*
                KeyCode::Unknown => return None,
                _ => Key::Other(code as u32),
            })
        }
    };
}

keys! {
    Space Comma Minus Period Slash Semicolon Equal Backslash Escape Enter Tab Backspace Insert
    Delete PageUp PageDown Home End CapsLock ScrollLock NumLock PrintScreen Pause F1 F2 F3 F4 F5 F6
    F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24;

    A=KeyA B=KeyB C=KeyC D=KeyD E=KeyE F=KeyF G=KeyG H=KeyH I=KeyI J=KeyJ K=KeyK L=KeyL M=KeyM
    N=KeyN O=KeyO P=KeyP Q=KeyQ R=KeyR S=KeyS T=KeyT U=KeyU V=KeyV W=KeyW X=KeyX Y=KeyY Z=KeyZ
    Key0=Digit0 Key1=Digit1 Key2=Digit2 Key3=Digit3 Key4=Digit4 Key5=Digit5 Key6=Digit6 Key7=Digit7
    Key8=Digit8 Key9=Digit9 Left=ArrowLeft Right=ArrowRight Up=ArrowUp Down=ArrowDown Kp0=Numpad0
    Kp1=Numpad1 Kp2=Numpad2 Kp3=Numpad3 Kp4=Numpad4 Kp5=Numpad5 Kp6=Numpad6 Kp7=Numpad7 Kp8=Numpad8
    Kp9=Numpad9 KpDecimal=NumpadDecimal KpDivide=NumpadDivide KpMultiply=NumpadMultiply
    KpSubtract=NumpadSubtract KpAdd=NumpadAdd KpEnter=NumpadEnter KpEqual=NumpadEqual
    LeftShift=ShiftLeft RightShift=ShiftRight LeftControl=ControlLeft RightControl=ControlRight
    LeftAlt=AltLeft RightAlt=AltRight LeftSuper=MetaLeft RightSuper=MetaRight
    LeftBracket=BracketLeft RightBracket=BracketRight Apostrophe=Quote GraveAccent=Backquote
    Menu=ContextMenu Back=BrowserBack
}
