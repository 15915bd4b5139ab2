//! Reads one binding, such as `ctrl + s`.

use tickwell_core::{Binding, Control, Failure};

use super::error::{Fault, quoted};
use super::names::{NUMPAD, NamedInput, look_up, suggest};
use super::spelling::normalise;

/// Reads a binding as a bindings file gives it, such as `Ctrl+S`. A modifier with no side, such as
/// `Shift`, gives one for each side.
pub fn parse_binding(text: &str) -> Result<Vec<Binding>, Failure> {
    Ok(parse(text).map_err(|fault| fault.to_string())?)
}

/// What `text` binds: one binding, or two if it ends in a modifier that has no side.
pub(super) fn parse(text: &str) -> Result<Vec<Binding>, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::new("a binding is empty", "write \"Space\" for that key, [] for none"));
    }
    let (held, last) = split(text);
    if last.is_empty() {
        let cause = format!("{} ends before its key", quoted(text));
        return Err(Fault::new(cause, "add one, as in \"Ctrl+S\""));
    }
    let controls: Vec<Control> = match resolve(last)? {
        NamedInput::Control(control) => vec![control],
        NamedInput::Modifier(_, sides, _) => sides.map(Control::Key).into(),
    };
    let hold = |binding: Binding, name: &&str| match resolve(name)? {
        NamedInput::Modifier(.., require) => Ok(require(binding)),
        NamedInput::Control(control) if binding.holding.is_none() => Ok(binding.holding(control)),
        NamedInput::Control(_) => Err(Fault::new(
            format!("{} holds too many keys", quoted(text)),
            "use at most two besides Ctrl, Alt, Shift and Meta",
        )),
    };
    controls.into_iter().map(|control| held.iter().try_fold(control.into(), hold)).collect()
}

/// Splits a chord into the names that are held and the one that is pressed. A `+` is not always a
/// separator: it can be a key's name, or the end of one such as `Numpad+`.
fn split(text: &str) -> (Vec<&str>, &str) {
    let mut held = Vec::new();
    let mut start = 0;
    for (index, _) in text.match_indices('+') {
        let name = text[start..index].trim();
        if !name.is_empty() && !NUMPAD.contains(&normalise(name).as_str()) {
            held.push(name);
            start = index + 1;
        }
    }
    (held, text[start..].trim())
}

fn resolve(name: &str) -> Result<NamedInput, Fault> {
    look_up(name).ok_or_else(|| {
        let mut words = name.split([' ', '-', ',', ';', '|', '/']).filter(|word| !word.is_empty());
        let remedy = if words.clone().count() > 1 && words.all(|word| look_up(word).is_some()) {
            "join a chord with +, as in \"Ctrl+S\", or list choices, as in [\"W\", \"Up\"]".into()
        } else if let Some(near) = suggest(name) {
            format!("did you mean {near}?")
        } else if normalise(name).starts_with("letter") {
            "put one letter after Letter, as in \"LetterZ\", with any accent in the same character"
                .into()
        } else {
            "name a key by its place on a US keyboard, as in \"W\", or a button, as in \
             \"MouseLeft\" or \"GamepadSouth\""
                .into()
        };
        Fault::new(format!("no key or button is called {}", quoted(name)), remedy)
    })
}
