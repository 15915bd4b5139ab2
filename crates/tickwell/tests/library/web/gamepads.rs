//! Gamepads. A browser's own would need a device, so the page gets an imitation of its Gamepad API.

use browser_rig::Tab;
use serde_json::json;

const PADS: &str = "window.pads = [null, null];
    window.effects = [];
    navigator.getGamepads = () => pads;
    window.plug = (index, id) => {
        const buttons = Array.from({length: 17}, () => ({pressed: false, value: 0}));
        const vibrationActuator = {playEffect: (...effect) => effects.push(effect)};
        pads[index] = id && {id, mapping: 'standard', connected: true, buttons, axes: [0, 0, 0, 0], vibrationActuator};
        dispatchEvent(new Event(id ? 'gamepadconnected' : 'gamepaddisconnected'));
    };";

#[test]
#[ignore = "needs a browser: run `cargo xtask web --test`"]
fn pads_wake_a_resting_game_rumble_and_keep_their_players() {
    let mut tab = Tab::open("web-probe", PADS);
    tab.tap("KeyD");
    tab.settled("frames_run");
    for (script, heard) in [
        ("plug(1, 'Harpoon')", r#"PadIdentified(Pad(0), PadInfo { name: "Harpoon""#),
        ("plug(0, 'Oar')", "PadConnected(Pad(1))"),
        ("pads[1].buttons[0].pressed = true", "Pressed(Pad(Pad(0), South))"),
        ("pads[0].buttons[13].pressed = true", "Pressed(Pad(Pad(1), DpadDown))"),
        ("pads[0].buttons[13].pressed = false", "Released(Pad(Pad(1), DpadDown))"),
        ("pads[0].axes[3] = -0.5", "PadMoved(Pad(1), RightY, -0.5)"),
        ("pads[0].buttons[7].value = 0.75", "Pressed(Pad(Pad(1), RightTrigger))"),
        ("plug(1, null)", "Released(Pad(Pad(0), South))"),
        ("plug(0, null)", "PadDisconnected(Pad(1))"),
        ("plug(1, 'Oar')", "PadConnected(Pad(1))"),
        ("plug(0, 'Harpoon')", "PadConnected(Pad(0))"),
    ] {
        tab.eval(script);
        tab.hear(heard);
    }
    tab.eval("Object.assign(pads[1], {mapping: '', axes: [0.5, 0, -1, -1]}); 0");
    tab.hear("PadMoved(Pad(1), LeftX, 0.5)");
    tab.eval("pads[1].axes[0] = 0");
    tab.settled("frames_run");
    assert_eq!(tab.eval("heard"), json!(["PadMoved(Pad(1), LeftX, 0.0)"]));
    tab.tap("KeyB");
    tab.wait_for("effects.length > 0");
    let effect = json!({"duration": 250, "strongMagnitude": 1, "weakMagnitude": 0.5});
    assert_eq!(tab.eval("effects"), json!([["dual-rumble", effect]]));

    tab.eval("navigator.getGamepads = () => { throw new Error('not allowed') }; 0");
    tab.hear("PadDisconnected");
    assert_eq!(tab.errors(), [""; 0]);
}
