//! Applies one line of a mapping file to a pad.
//!
//! gilrs can give a device's button or whole axis a name. It ignores an axis's halves and its
//! inversion, as in `dpup:-a1`, `lefty:a1~` and `+rightx:b4`. So each input that is used in such a way
//! is given a name that the line has to spare, and its values are translated here.

use gilrs::{Axis, Button, EventType};
use tickwell_core::{Event, Pad, PadAxis, PadButton};

/// One of the controls that a game can read.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Control {
    Button(PadButton),
    Trigger(PadAxis),
    Stick(PadAxis),
}

/// A name under which gilrs reports an input.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Carrier {
    Button(Button),
    Axis(Axis),
}

/// SDL's name for each button and trigger, with ours and gilrs's.
const BUTTONS: [(&str, Control, Button); 17] = [
    ("a", Control::Button(PadButton::South), Button::South),
    ("b", Control::Button(PadButton::East), Button::East),
    ("x", Control::Button(PadButton::West), Button::West),
    ("y", Control::Button(PadButton::North), Button::North),
    ("back", Control::Button(PadButton::Select), Button::Select),
    ("guide", Control::Button(PadButton::Guide), Button::Mode),
    ("start", Control::Button(PadButton::Start), Button::Start),
    ("leftshoulder", Control::Button(PadButton::LeftShoulder), Button::LeftTrigger),
    ("rightshoulder", Control::Button(PadButton::RightShoulder), Button::RightTrigger),
    ("leftstick", Control::Button(PadButton::LeftStick), Button::LeftThumb),
    ("rightstick", Control::Button(PadButton::RightStick), Button::RightThumb),
    ("lefttrigger", Control::Trigger(PadAxis::LeftTrigger), Button::LeftTrigger2),
    ("righttrigger", Control::Trigger(PadAxis::RightTrigger), Button::RightTrigger2),
    ("dpup", Control::Button(PadButton::DpadUp), Button::DPadUp),
    ("dpdown", Control::Button(PadButton::DpadDown), Button::DPadDown),
    ("dpleft", Control::Button(PadButton::DpadLeft), Button::DPadLeft),
    ("dpright", Control::Button(PadButton::DpadRight), Button::DPadRight),
];
const STICKS: [(&str, PadAxis); 4] = [
    ("leftx", PadAxis::LeftX),
    ("lefty", PadAxis::LeftY),
    ("rightx", PadAxis::RightX),
    ("righty", PadAxis::RightY),
];
/// The names that gilrs has and SDL has not, so that every line has them to spare.
const SPARES: [(&str, Carrier); 4] = [
    ("c", Carrier::Button(Button::C)),
    ("z", Carrier::Button(Button::Z)),
    ("leftz", Carrier::Axis(Axis::LeftZ)),
    ("rightz", Carrier::Axis(Axis::RightZ)),
];
/// An axis of 8 bits has no value at its very middle, so it rests up to this far from there.
const REST: f32 = 1.0 / 127.0;

/// One field of a line, such as `dpup:-a1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    name: &'static str,
    control: Control,
    /// −1 or 1, if only that half of a stick is moved.
    control_half: Option<f32>,
    /// The device's button, axis or direction of a hat: `b3`, `a1` or `h0.4`.
    input: String,
    input_half: Option<f32>,
    is_inverted: bool,
}

impl Field {
    /// Reads the two sides of a field, which must be in lower case.
    pub fn parse(key: &str, value: &str) -> Option<Self> {
        let ((control_half, key), (input_half, value)) = (split_sign(key), split_sign(value));
        let input = value.strip_suffix('~').unwrap_or(value);
        let is_inverted = input != value;
        let is_fitting = input.starts_with('a') || (input_half.is_none() && !is_inverted);
        let (name, control) = find_control(key).filter(|_| is_input(input) && is_fitting)?;
        Some(Self { name, control, control_half, input: input.into(), input_half, is_inverted })
    }

    /// Whether gilrs gets it right. It takes a hat for two axes, which serves for a stick's halves too.
    fn is_plain(&self) -> bool {
        let is_whole = self.control_half.is_none() || self.input.starts_with('h');
        is_whole && self.input_half.is_none() && !self.is_inverted
    }

    /// How far the control is moved, from 0 to 1, when the input is this far along its whole travel.
    fn amount(&self, travel: f32) -> f32 {
        let centred = Some(2.0 * travel - 1.0).filter(|it| it.abs() > REST).unwrap_or(0.0);
        match self.input_half.map(|sign| sign * centred) {
            Some(amount) if amount < 0.0 => 0.0,
            Some(amount) if self.is_inverted => 1.0 - amount,
            Some(amount) => amount.abs(),
            None if self.is_inverted => 0.5 - centred / 2.0,
            None => 0.5 + centred / 2.0,
        }
    }
}

/// Whether SDL has a control of this name, or of this name after a sign.
pub fn is_control(key: &str) -> bool {
    find_control(split_sign(key).1).is_some()
}

/// Whether it names a button such as `b3`, an axis such as `a1`, or a hat's direction such as `h0.4`.
pub fn is_input(value: &str) -> bool {
    let is_number = |text: &str| !text.starts_with('+') && text.parse::<u16>().is_ok();
    let hat = value.strip_prefix('h').and_then(|it| it.split_once('.'));
    value.strip_prefix(['a', 'b']).is_some_and(is_number)
        || hat.is_some_and(|(hat, way)| is_number(hat) && ["0", "1", "2", "4", "8"].contains(&way))
}

fn find_control(name: &str) -> Option<(&'static str, Control)> {
    let buttons = BUTTONS.into_iter().map(|(name, control, _)| (name, control));
    buttons.chain(STICKS.map(|(name, axis)| (name, Control::Stick(axis)))).find(|it| it.0 == name)
}

fn split_sign(text: &str) -> (Option<f32>, &str) {
    match text.split_at_checked(1) {
        Some(("+", rest)) => (Some(1.0), rest),
        Some(("-", rest)) => (Some(-1.0), rest),
        _ => (None, text),
    }
}

/// A field that is translated here.
#[derive(Clone, Debug, PartialEq)]
struct Rule {
    field: Field,
    carrier: Carrier,
    /// What it adds to its control now. Two rules can move one stick.
    value: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// What gilrs is told: the line after its GUID.
    pub for_gilrs: String,
    rules: Vec<Rule>,
}

impl Layout {
    pub fn new(name: &str, fields: &[Field]) -> Self {
        // gilrs gives an input one name, so it cannot serve two fields either.
        let is_left_to_gilrs = |field: &&Field| {
            let is_shared = fields.iter().filter(|it| it.input == field.input).count() > 1;
            field.is_plain() && (!is_shared || field.input.starts_with('h'))
        };
        let (plain, others): (Vec<&Field>, Vec<&Field>) = fields.iter().partition(is_left_to_gilrs);
        let unused =
            BUTTONS.into_iter().filter(|(name, ..)| plain.iter().all(|it| it.name != *name));
        let mut spares =
            unused.map(|(name, _, it)| (name, Carrier::Button(it))).collect::<Vec<_>>();
        spares.splice(..0, SPARES);
        let mut spares = spares.into_iter();

        // gilrs looks for the platform in the whole line, so the name must not seem to hold one.
        let mut for_gilrs = name.replace("platform:", "");
        let mut tell = |name: &str, input: &str| for_gilrs += &format!(",{name}:{input}");
        plain.iter().for_each(|field| tell(field.name, &field.input));
        let mut rules: Vec<Rule> = Vec::new();
        for field in others {
            let known = rules.iter().find(|it| it.field.input == field.input).map(|it| it.carrier);
            let new = || spares.next().inspect(|it| tell(it.0, &field.input)).map(|it| it.1);
            let carrier = known.or_else(new);
            rules.extend(carrier.map(|carrier| Rule { field: field.clone(), carrier, value: 0.0 }));
        }
        Self { for_gilrs, rules }
    }

    /// Translates an event of an input that has a spare name. It is `None` for any other event.
    pub fn translate(&mut self, pad: Pad, event: EventType) -> Option<Vec<Event>> {
        let (carrier, travel) = match event {
            EventType::ButtonChanged(it, value, _) => (Carrier::Button(it), Some(value)),
            EventType::AxisChanged(it, value, _) => (Carrier::Axis(it), Some(0.5 + value / 2.0)),
            // A change of the value follows each of these.
            EventType::ButtonPressed(it, _) | EventType::ButtonReleased(it, _) => {
                (Carrier::Button(it), None)
            }
            _ => return None,
        };
        let rule = self.rules.iter().find(|rule| rule.carrier == carrier)?;
        // A button that has an axis's name goes from 0 to 1, and not from −1.
        let travel = match event {
            EventType::AxisChanged(_, value, _) if rule.field.input.starts_with('b') => Some(value),
            _ => travel,
        };
        let mut events = Vec::new();
        for index in 0..self.rules.len() {
            if let Some(travel) = travel.filter(|_| self.rules[index].carrier == carrier) {
                events.extend(self.follow(index, pad, travel));
            }
        }
        Some(events)
    }

    /// The core ignores a press of what is down, and a release of what is up.
    fn follow(&mut self, index: usize, pad: Pad, travel: f32) -> Option<Event> {
        let rule = &mut self.rules[index];
        let (control, amount) = (rule.field.control, rule.field.amount(travel));
        rule.value = match (control, rule.field.control_half) {
            (Control::Stick(_), Some(sign)) => sign * amount,
            (Control::Stick(_), None) => 2.0 * amount - 1.0,
            _ => amount,
        };
        let values = self.rules.iter().filter(|it| it.field.control == control).map(|it| it.value);
        let sum = values.fold(0.0, |sum, value| sum + value);
        match control {
            Control::Stick(axis) | Control::Trigger(axis) => Some(Event::PadMoved(pad, axis, sum)),
            Control::Button(it) if sum > 0.5 => Some(Event::Pressed(pad.button(it))),
            Control::Button(it) => (sum < 0.4).then_some(Event::Released(pad.button(it))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAD: Pad = Pad(0);

    fn layout(line: &str) -> Layout {
        let field = |text: &str| text.split_once(':').and_then(|(key, it)| Field::parse(key, it));
        Layout::new("Pad", &line.split(',').map(|it| field(it).unwrap()).collect::<Vec<_>>())
    }

    fn changed(layout: &mut Layout, button: Button, value: f32) -> Option<Vec<Event>> {
        layout.translate(PAD, EventType::ButtonChanged(button, value, button.to_nec().unwrap()))
    }

    #[test]
    fn the_halves_of_an_axis_are_two_buttons_and_plain_fields_are_left_to_gilrs() {
        let mut layout = layout("a:b0,dpup:-a1,dpdown:+a1");
        assert_eq!(layout.for_gilrs, "Pad,a:b0,c:a1");
        assert_eq!(changed(&mut layout, Button::South, 1.0), None);
        let [up, down] = [PadButton::DpadUp, PadButton::DpadDown].map(|it| PAD.button(it));
        for (travel, expected) in [
            (0.0, [Event::Pressed(up), Event::Released(down)]),
            (0.5, [Event::Released(up), Event::Released(down)]),
            (1.0, [Event::Released(up), Event::Pressed(down)]),
        ] {
            assert_eq!(changed(&mut layout, Button::C, travel).unwrap(), expected);
        }
    }

    #[test]
    fn an_inverted_stick_moves_the_other_way_and_rests_at_zero() {
        let mut layout = layout("lefty:a1~");
        for (travel, value) in [(1.0, -1.0), (0.25, 0.5), (128.0 / 255.0, 0.0)] {
            let expected = [Event::PadMoved(PAD, PadAxis::LeftY, value)];
            assert_eq!(changed(&mut layout, Button::C, travel).unwrap(), expected);
        }
    }

    #[test]
    fn a_stick_of_four_buttons_comes_back_to_rest() {
        let mut layout = layout("+rightx:b2,+righty:b1,-rightx:b4,-righty:b5");
        assert_eq!(layout.for_gilrs, "Pad,c:b2,z:b1,leftz:b4,rightz:b5");
        for (down, value) in [(1.0, -1.0), (0.0, 0.0)] {
            let event = EventType::AxisChanged(Axis::LeftZ, down, Button::C.to_nec().unwrap());
            let expected = [Event::PadMoved(PAD, PadAxis::RightX, value)];
            assert_eq!(layout.translate(PAD, event).unwrap(), expected);
        }
    }

    #[test]
    fn two_buttons_move_one_stick_and_may_overlap() {
        let mut layout = layout("-rightx:b4,+rightx:b5");
        for (button, down, value) in
            [(Button::C, 1.0, -1.0), (Button::Z, 1.0, 0.0), (Button::C, 0.0, 1.0)]
        {
            let expected = [Event::PadMoved(PAD, PadAxis::RightX, value)];
            assert_eq!(changed(&mut layout, button, down).unwrap(), expected);
        }
    }
}
