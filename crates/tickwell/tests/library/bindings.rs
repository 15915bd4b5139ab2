//! Bindings files as people type them and as editors save them.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;
use tickwell::{
    Binding, Bindings, BindingsFile, Control, Direction, Key, Modifiers, MouseButton, PadButton,
    Stick, bindings_to_toml, read_bindings, read_text, write_atomically,
};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Act {
    Jump,
    QuickSave,
    Run,
    Pause,
}

fn defaults() -> Bindings<Act> {
    let acts = [Act::Jump, Act::QuickSave, Act::Run, Act::Pause];
    acts.into_iter().fold(Bindings::new(), |all, act| all.with(act, Key::F1))
}

fn file(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.toml");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

/// The error, if there is one, has changed nothing.
fn load(bytes: impl AsRef<[u8]>) -> Result<Bindings<Act>, String> {
    let ((_folder, path), mut bindings) = (file(bytes), defaults());
    bindings
        .load(&path)
        .inspect_err(|_| assert_eq!(bindings, defaults()))
        .map_err(|e| e.to_string())?;
    Ok(bindings)
}

#[test]
fn a_version_1_file_is_read_in_its_own_order() {
    let (_folder, path) = file(include_str!("../samples/bindings-v1.toml"));
    assert_eq!(
        bindings_to_toml(&read_bindings(&path).unwrap()),
        r#"[actions]
jump = ["Space", "GamepadSouth"]
quick_save = ["Ctrl+KeyS"]
run = ["ShiftLeft", "ShiftRight", "GamepadLeftShoulder+LeftStickUp"]
pause = []
"#
    );
}

#[test]
fn actions_that_a_file_leaves_out_keep_their_defaults() {
    let mut expected = defaults();
    expected.set(Act::QuickSave, [Key::F5.into()]);
    assert_eq!(load("[Actions]\nQuickSave = 'f5'"), Ok(expected));
}

#[test]
fn text_pasted_from_a_web_page_is_read_and_keeps_its_line_numbers() {
    let pasted = "```toml\nversion = \"1\"\n[actions]\njump\u{a0}=\u{a0}'Space'\n```\n";
    assert_eq!(load(pasted).unwrap().of(Act::Jump), [Key::Space.into()]);
    assert!(load(pasted.replace("Space", "Spcae")).unwrap_err().contains("line 4"));
}

#[test]
fn a_missing_file_is_no_error_and_changes_nothing() {
    let ((folder, _), mut bindings) = (file(""), defaults());
    assert_eq!(bindings.load(&folder.path().join("no/such.toml")), Ok(false));
    assert_eq!(bindings, defaults());
}

#[test]
fn names_are_read_as_people_type_them() {
    for (typed, normal) in [
        ("w", "KeyW"),
        ("KEY_W", "KeyW"),
        ("1", "Digit1"),
        ("Esc", "Escape"),
        ("Return", "Enter"),
        ("Up", "ArrowUp"),
        ("LShift", "ShiftLeft"),
        ("right ctrl", "ControlRight"),
        (" shift + Control + page-up ", "Ctrl+Shift+PageUp"),
        ("Cmd+Option+/", "Alt+Meta+Slash"),
        ("Win+-", "Meta+Minus"),
        ("+", "Equal"),
        ("ctrl + +", "Ctrl+Equal"),
        ("Ctrl+Num +", "Ctrl+NumpadAdd"),
        ("Numpad-", "NumpadSubtract"),
        ("LMB", "MouseLeft"),
        ("mouse 6", "Mouse6"),
        ("ctrl+MOUSE12", "Ctrl+Mouse12"),
        ("GamepadA", "GamepadSouth"),
        ("D-pad up", "GamepadDpadUp"),
        ("KP_EQUALS", "NumpadEqual"),
        ("KP_PERIOD", "NumpadDecimal"),
        ("add", "NumpadAdd"),
        ("subtract", "NumpadSubtract"),
        ("multiply", "NumpadMultiply"),
        ("divide", "NumpadDivide"),
        ("decimal", "NumpadDecimal"),
        ("LSHOULDER", "GamepadLeftShoulder"),
        ("RTRIGGER", "GamepadRightTrigger"),
        ("PadLStick", "GamepadLeftStick"),
        ("RStick Up", "RightStickUp"),
        ("Shift_L", "ShiftLeft"),
        ("Super_R", "MetaRight"),
        ("LGUI", "MetaLeft"),
        ("RBUTTON", "MouseRight"),
        ("Volume Up", "AudioVolumeUp"),
    ] {
        let bindings = load(format!("[actions]\njump = '{typed}'")).unwrap();
        let read: Vec<String> = bindings.of(Act::Jump).iter().map(Binding::to_string).collect();
        assert_eq!(read, [normal], "{typed}");
    }
}

#[test]
fn keys_are_read_by_the_names_and_constants_of_godot_x11_and_sdl() {
    for (normal, names) in [
        ("Backquote", "QuoteLeft,KEY_QUOTELEFT,grave,asciitilde,SDL_SCANCODE_GRAVE,SDLK_BACKQUOTE"),
        ("MetaLeft", "Super L,KEY_SUPER_L,XK_Super_L,Left GUI,SDLK_LGUI"),
        ("MediaPlayPause", "AUDIOPLAY,MediaPlay,XF86AudioPlay,XF86XK_AudioPlay,SDLK_MEDIA_PLAY"),
        ("BrowserBack", "Back,AC Back,XKB_KEY_XF86Back,SDL_SCANCODE_AC_BACK"),
        ("ShiftRight", "XK_Shift_R,XKB_KEY_Shift_R,SDLK_RSHIFT"),
        ("AltRight", "ISO_Level3_Shift,Mode_switch,SDLK_MODE"),
        ("Numpad9", "Kp 9,KEY_KP_9,KP_Prior,XK_KP_Page_Up,Keypad 9"),
        ("Digit1", "KEY_1,XK_1,SDLK_1,Exclam,SDLK_EXCLAIM,!"),
        ("Ctrl+BracketLeft", "KEY_CTRL+BraceLeft,Ctrl+bracketleft,Ctrl+SDLK_LEFTBRACKET"),
        ("Lang1", "Hangul,JIS Kana,SDL_SCANCODE_LANG1"),
        ("Letterö", "Odiaeresis,XK_odiaeresis,Ö"),
    ] {
        for name in names.split(',') {
            let bindings = load(format!("[actions]\njump = '{name}'")).unwrap();
            let read: Vec<String> = bindings.of(Act::Jump).iter().map(Binding::to_string).collect();
            assert_eq!(read, [normal], "{name}");
        }
    }
    for name in ["SDLK_", "KEY_LMB", "XF86Calculator"] {
        assert!(load(format!("[actions]\njump = '{name}'")).unwrap_err().contains(name));
    }
}

#[test]
fn each_mistake_gets_its_line_and_a_remedy_and_changes_nothing() {
    for (text, line, words) in [
        ("[actions]\nrun = 'W'\njump = [\n'W',\n'Spcae']", 5, "did you mean \"Space\"?"),
        ("[actions]\nrun = 'W'\njmup = 'W'", 3, "did you mean \"jump\"?"),
        ("[actions]\nfly = 'W'", 2, "jump, quick_save, run, pause"),
        ("[actions]\njump = 'W'\nJump = 'S'", 3, "twice"),
        ("[actions]\njump = 'W'\njump = 'S'", 3, "(duplicate key); give each action once"),
        ("[actions]\njump = 'Ctrl-S'", 2, "join a chord with +"),
        ("[actions]\njump = 'Ctrl+'", 2, "ends before its key"),
        ("[actions]\njump = 'A+B+C'", 2, "at most two"),
        ("[actions]\njump = ''", 2, "[] for none"),
        ("[actions]\njump = 1", 2, "in quotes"),
        ("[actions]\njump = Space", 2, "\"jump = Space\" is not valid TOML (string values must be"),
        ("[actions]\njump = insert", 2, "in straight quotes"),
        ("[actions]\njump = [\n'W', f5]", 3, "in straight quotes"),
        ("[actions]\njump = 'W", 2, "expected `'`"),
        ("[actions]\njump: 'W'", 2, "not valid TOML"),
        ("[actions]\njump = 'Ctrl-L'", 2, "join a chord with +"),
        ("[actions]\njump = 'Letter1'", 2, "one letter"),
        ("[actions]\njump = 'LetterZZ'", 2, "one letter"),
        ("[actions]\njump = “Space”", 2, "straight quotes"),
        ("[actions]\njump = \"\\u001b[2J\"", 2, "\\u{1b}[2J"),
        ("[actions]\n[ACTIONS]", 2, "one table"),
        ("\n[action]", 2, "the only table is [actions]"),
        ("jump = 'W'", 1, "under an [actions] line"),
        ("future = true\nversion = 3", 2, "update the program"),
        ("version = 0", 1, "version = 1"),
        ("[actions]\n\0\0\0\0", 2, "UTF-8"),
    ] {
        let error = load(text).unwrap_err();
        let place = format!("keys.toml, line {line}: ");
        assert!(error.contains(&place) && error.contains(words), "{error}");
        assert!(!error.contains(char::is_control), "{error:?}");
    }
}

#[test]
fn a_hint_is_right_or_absent() {
    let hint = |typed: &str| {
        let error = load(format!("[actions]\njump = '{typed}'")).unwrap_err();
        error.split_once("did you mean ").map(|(_, hint)| hint.to_owned())
    };
    for typed in ["LOSS", "nul", "F25", "cash", "CtrlS", "GamepadZ", "NumpadXor", "RightStick"] {
        assert_eq!(hint(typed), None, "{typed}");
    }
    for (typed, meant) in [
        ("MOUSE2", r#""MouseRight" or "MouseMiddle"?"#),
        ("Mouse 3", r#""MouseRight" or "MouseMiddle"?"#),
        ("Escpae", r#""Escape"?"#),
        ("Bakspace", r#""Backspace"?"#),
        ("Enterr", r#""Enter"?"#),
        ("GamepadSuoth", r#""GamepadSouth"?"#),
    ] {
        assert_eq!(hint(typed).as_deref(), Some(meant), "{typed}");
    }
    assert!(!load("[actions]\ngun = 'W'").unwrap_err().contains("did you mean"));
}

#[test]
fn only_a_mouse_button_after_the_fifth_needs_version_2_and_the_last_is_the_sixteenth() {
    for (name, is_version_2) in [("Mouse5", false), ("Mouse6", true), ("Mouse16", true)] {
        let (_folder, path) = file(format!("[actions]\nfire = '{name}'"));
        let normal = bindings_to_toml(&read_bindings(&path).unwrap());
        assert_eq!(normal.starts_with("version = 2"), is_version_2, "{normal}");
    }
    assert!(load("[actions]\nfire = 'Mouse17'").unwrap_err().contains("Mouse17"));
}

#[test]
fn a_version_2_file_names_letters_and_only_those_make_a_file_version_2() {
    let (_folder, path) = file(include_str!("../samples/bindings-v2.toml"));
    let mut bindings = read_bindings(&path).unwrap();
    assert_eq!(
        bindings_to_toml(&bindings),
        r#"version = 2

[actions]
forward = ["KeyW"]
undo = ["Ctrl+LetterZ"]
redo = ["Ctrl+LetterY", "Ctrl+Shift+LetterZ"]
map = ["LetterG+Letterö"]
"#
    );
    ["undo", "redo", "map"].iter().for_each(|name| bindings.set(name.to_string(), []));
    assert!(bindings_to_toml(&bindings).starts_with("[actions]"));
}

/// In both byte orders.
fn utf_16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect())
}

#[test]
fn utf_16_without_a_byte_order_mark_is_refused_with_a_remedy() {
    for bytes in utf_16("[actions]\njump = 'W'") {
        let error = load(bytes).unwrap_err();
        assert!(error.contains("byte order mark; save the file as plain text in UTF-8"), "{error}");
    }
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_text() {
    for ending in ["\n", "\r\n", "\r"] {
        let plain = format!("# 鯨 🐋{ending}[actions]{ending}");
        let marked = format!("\u{feff}{plain}");
        let [little, big] = utf_16(&marked);
        for bytes in [plain.into_bytes(), marked.into_bytes(), little, big] {
            let (_folder, path) = file(bytes);
            assert_eq!(read_text(&path).unwrap().unwrap(), "# 鯨 🐋\n[actions]\n");
        }
    }
}

#[test]
fn a_byte_from_an_old_code_page_is_reported_with_its_line() {
    assert!(load(b"[actions]\r\n# caf\xe9").unwrap_err().contains("line 2: this is not UTF-8"));
}

#[test]
fn one_mebibyte_is_read_and_one_byte_more_is_refused() {
    assert!(load("#".repeat(1 << 20)).is_ok());
    assert!(load("#".repeat((1 << 20) + 1)).unwrap_err().contains("1 MiB"));
}

#[test]
#[cfg(unix)]
fn an_endless_device_is_refused() {
    assert!(read_text("/dev/zero".as_ref()).unwrap_err().to_string().contains("1 MiB"));
}

#[test]
fn writing_creates_folders_and_leaves_no_temporary_file() {
    let (folder, _) = file("");
    let path = folder.path().join("a/b/settings.toml");
    ["old", "new"].iter().for_each(|text| write_atomically(&path, text).unwrap());
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn writing_follows_a_link_keeps_permissions_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path) = file("old");
    let link = folder.path().join("link");
    symlink("keys.toml", &link).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    write_atomically(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(write_atomically(&link, "newer").is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
}

#[test]
fn saving_changes_only_what_has_changed_and_keeps_the_comments() {
    let (folder, path) = file("# Mine\n[actions]\nRun = 'shift' # either\njump = 'w'  # was Space");
    let mut bindings = defaults();
    bindings.load(&path).unwrap();
    bindings.set(Act::Jump, [Control::Letter('z').into()]);
    bindings.save(&path).unwrap();
    let expected = r#"version = 2

# Mine
[actions]
Run = 'shift' # either
jump = ["LetterZ"]  # was Space
quick_save = ["F1"]
pause = ["F1"]
"#;
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    bindings.save(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn saving_keeps_a_copy_of_each_file_that_it_could_not_load() {
    let (folder, path) = file("");
    for (bytes, copy) in [
        (&b"[actions]\njump = 'Spcae'"[..], "keys.toml.old"),
        (b"[actions]\nfly = 'F'", "keys.toml.old2"),
        (b"version = 3", "keys.toml.old3"),
        (b"# caf\xe9", "keys.toml.old4"),
        (b"actions = { jump = 'W' }", "keys.toml.old5"),
    ] {
        fs::write(&path, bytes).unwrap();
        defaults().save(&path).unwrap();
        assert_eq!(fs::read(folder.path().join(copy)).unwrap(), bytes);
        assert_eq!(read_bindings(&path).unwrap().iter().count(), 4);
    }
}

#[test]
fn actions_without_names_are_not_saved() {
    let (_folder, path) = file("old");
    assert!(Bindings::new().with(7, Key::Space).save(&path).is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
}

fn controls() -> Vec<Control> {
    use MouseButton::{Back, Forward, Left, Middle, Right};
    let mut all: Vec<Control> = Key::ALL.iter().map(|&key| key.into()).collect();
    all.extend([0, 248, u32::MAX].map(|code| Control::Key(Key::Other(code))));
    all.extend([Left, Right, Middle, Back, Forward].map(Control::Mouse));
    all.extend(PadButton::ALL.iter().copied().map(Control::Pad));
    for way in Direction::ALL {
        all.push(Control::Wheel(way));
        all.extend([Stick::Left, Stick::Right].map(|stick| Control::Stick(stick, way)));
    }
    all
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_saved_is_read_back_the_same(
        name in "[a-zé鯨][a-zA-Z .\"'\\\\#=]{0,8}",
        [ctrl, alt, shift, meta] in any::<[bool; 4]>(),
        holding in proptest::option::of(select(controls())),
    ) {
        let mut bindings = Bindings::new();
        for (place, pressed) in controls().into_iter().enumerate() {
            let mut binding = Binding::from(pressed);
            binding.modifiers = Modifiers { ctrl, alt, shift, meta };
            binding.holding = holding;
            bindings.bind(format!("{name}{}", place / 8), binding);
        }
        let (_folder, path) = file("");
        bindings.save(&path).unwrap();
        prop_assert_eq!(read_bindings(&path).unwrap(), bindings);
    }
}

#[test]
fn a_replay_has_the_bindings_that_its_run_loaded() {
    use tickwell::{Context, Failure, Game, Harness};
    struct Jumper(std::path::PathBuf, Bindings<String>);
    impl Game for Jumper {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            self.1.load_recorded(cx, &self.0).map(drop)
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    let game = || Jumper(file.path().into(), Bindings::new().with("jump".into(), Key::Space));
    std::fs::write(&file, "[actions]\njump = 'w'").unwrap();
    let (_, recording) = Harness::new(game()).finish();
    std::fs::write(&file, "damaged").unwrap();
    let replayed = Harness::replay(game(), &recording).unwrap();
    assert_eq!(replayed.1.of("jump".into()), [Key::KeyW.into()]);
}
