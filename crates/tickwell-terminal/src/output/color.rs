//! Colours and styles, and their conversion to the nearest colour that a terminal has.

/// A colour. A terminal with fewer colours shows its nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color([u8; 3]);

impl Color {
    /// Black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// White.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// From red, green and blue.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue])
    }

    /// From `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self::rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    fn distance(self, other: Self) -> u32 {
        self.0.into_iter().zip(other.0).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    }

    /// The nearest index in the 256-colour palette. The first sixteen are left out, since themes
    /// change them.
    fn nearest_of_256(self) -> u8 {
        const STEPS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        let step = |level: u8| (0..6).min_by_key(|&it| STEPS[it].abs_diff(level)).unwrap_or(0);
        let [red, green, blue] = self.0.map(step);
        let in_cube = Self([red, green, blue].map(|it| STEPS[it]));
        let mean = self.0.into_iter().map(u32::from).sum::<u32>() / 3;
        let shade = (mean.saturating_sub(3) / 10).min(23) as u8;
        if self.distance(Self([8 + 10 * shade; 3])) < self.distance(in_cube) {
            232 + shade
        } else {
            (16 + 36 * red + 6 * green + blue) as u8
        }
    }

    /// The nearest of the 16 basic colours. It is chosen by hue, because choosing by distance would
    /// turn every muted colour grey.
    fn nearest_of_16(self) -> u8 {
        let [most, least] = [u8::max, u8::min].map(|pick| self.0.into_iter().fold(self.0[0], pick));
        if most < 56 || most - least <= most / 4 {
            return [0, 8, 7, 15][[72, 150, 240].into_iter().filter(|&it| most >= it).count()];
        }
        let is_lit = |level: u8| level >= most - (most - least) / 3;
        let hue: u8 = (0..3).filter(|&it| is_lit(self.0[it])).map(|it| 1 << it).sum();
        if most >= 208 { hue + 8 } else { hue }
    }
}

/// How text looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Style {
    pub(super) color: Option<Color>,
    pub(super) background: Option<Color>,
    pub(super) bold: bool,
    pub(super) underline: bool,
    pub(super) reverse: bool,
}

impl Style {
    /// Plain text in the terminal's own colour, on whatever background is there.
    pub const fn new() -> Self {
        Self { color: None, background: None, bold: false, underline: false, reverse: false }
    }

    /// The colour of the text.
    pub const fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// The colour behind the text.
    pub const fn on(self, background: Color) -> Self {
        Self { background: Some(background), ..self }
    }

    /// Heavier, or in some terminals brighter.
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// Underlined.
    pub const fn underline(self) -> Self {
        Self { underline: true, ..self }
    }

    /// With the two colours swapped. This stands out even where there is no colour.
    pub const fn reverse(self) -> Self {
        Self { reverse: true, ..self }
    }
}

/// How many colours a terminal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorDepth {
    None,
    Ansi16,
    Ansi256,
    TrueColor,
}

/// A colour in the form that an escape sequence gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AnsiColor {
    #[default]
    Default,
    Basic(u8),
    Indexed(u8),
    Rgb([u8; 3]),
}

impl ColorDepth {
    /// `variable` reads the environment, and gives an empty string for what is not set.
    pub fn from_environment(variable: impl Fn(&str) -> String) -> Self {
        let name = variable("TERM");
        let is_any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        if !variable("NO_COLOR").is_empty() || name.starts_with("vt") {
            Self::None
        } else if ["truecolor", "24bit"].contains(&variable("COLORTERM").as_str())
            // SSH passes on TERM, but not COLORTERM.
            || is_any(&["direct", "kitty", "alacritty", "foot", "ghostty", "wezterm"])
            || (name.is_empty() && crate::os::ASSUME_TRUE_COLOR)
        {
            Self::TrueColor
        } else if is_any(&["256"]) {
            Self::Ansi256
        } else {
            Self::Ansi16
        }
    }

    /// Converts the text colour and the background colour, in that order. If two different colours
    /// would become the same, the text turns black or white to stay readable.
    pub fn colors(self, style: Style) -> [AnsiColor; 2] {
        let [text, background] = [style.color, style.background].map(|it| self.convert(it));
        match style.background {
            Some(behind) if text == background && style.color != style.background => {
                let is_light = behind.distance(Color::WHITE) < behind.distance(Color::BLACK);
                [self.convert(Some(if is_light { Color::BLACK } else { Color::WHITE })), background]
            }
            _ => [text, background],
        }
    }

    fn convert(self, color: Option<Color>) -> AnsiColor {
        match (self, color) {
            (Self::None, _) | (_, None) => AnsiColor::Default,
            (Self::Ansi16, Some(color)) => AnsiColor::Basic(color.nearest_of_16()),
            (Self::Ansi256, Some(color)) => AnsiColor::Indexed(color.nearest_of_256()),
            (Self::TrueColor, Some(color)) => AnsiColor::Rgb(color.0),
        }
    }
}
