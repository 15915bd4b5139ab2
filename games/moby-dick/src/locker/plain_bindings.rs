//! Bindings as plain data, so that a recording can hold those that were loaded.

use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickwell::{
    Binding, Bindings, Control, Direction, Key, Modifiers, MouseButton, PadButton, Stick,
};

use crate::Steer;

type PlainBinding = (PlainControl, Modifiers, Option<PlainControl>);

#[derive(Serialize, Deserialize)]
enum PlainControl {
    Key(Key),
    Mouse(MouseButton),
    Pad(PadButton),
    Wheel(#[serde(with = "PlainDirection")] Direction),
    Stick(Stick, #[serde(with = "PlainDirection")] Direction),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Direction")]
enum PlainDirection {
    Up,
    Down,
    Left,
    Right,
}

pub fn serialize<S: Serializer>(bindings: &Bindings<Steer>, to: S) -> Result<S::Ok, S::Error> {
    let plain = |control: Control| match control {
        Control::Key(key) => Ok(PlainControl::Key(key)),
        Control::Mouse(button) => Ok(PlainControl::Mouse(button)),
        Control::Pad(button) => Ok(PlainControl::Pad(button)),
        Control::Wheel(way) => Ok(PlainControl::Wheel(way)),
        Control::Stick(stick, way) => Ok(PlainControl::Stick(stick, way)),
        other => Err(S::Error::custom(format!("{other} cannot be recorded"))),
    };
    let mut all: Vec<(Steer, Vec<PlainBinding>)> = Vec::new();
    for (&steer, list) in bindings.iter() {
        let list = list
            .iter()
            .map(|it| Ok((plain(it.control)?, it.modifiers, it.with.map(plain).transpose()?)));
        all.push((steer, list.collect::<Result<_, S::Error>>()?));
    }
    all.serialize(to)
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Bindings<Steer>, D::Error> {
    let control = |plain: PlainControl| match plain {
        PlainControl::Key(key) => Control::Key(key),
        PlainControl::Mouse(button) => Control::Mouse(button),
        PlainControl::Pad(button) => Control::Pad(button),
        PlainControl::Wheel(way) => Control::Wheel(way),
        PlainControl::Stick(stick, way) => Control::Stick(stick, way),
    };
    let binding = |(pressed, modifiers, with): PlainBinding| {
        let mut binding = Binding::from(control(pressed));
        (binding.modifiers, binding.with) = (modifiers, with.map(control));
        binding
    };
    let mut bindings = Bindings::new();
    for (steer, list) in Vec::<(Steer, Vec<PlainBinding>)>::deserialize(from)? {
        bindings.set(steer, list.into_iter().map(binding));
    }
    Ok(bindings)
}
