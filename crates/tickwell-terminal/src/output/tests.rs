//! What is drawn, and what an independent terminal emulator makes of the bytes for it.

use tickwell::{Random, Vec2};

use super::color::{AnsiColor, ColorDepth};
use super::encoder::Encoder;
use super::{Color, Grid, Style};

fn line(columns: u16, texts: &[(&str, i32)]) -> String {
    let mut grid = Grid::new(columns, 1);
    texts.iter().for_each(|&(text, x)| _ = grid.text(text, x, 0, Style::new()));
    grid.to_string().replace('\n', "")
}

#[test]
fn no_text_can_act_as_a_command() {
    assert_eq!(line(9, &[("\x1b[J\u{9b}\r\n\x07\u{202e}ab\t", 0)]), "�[J���ab�");
}

#[test]
fn half_a_wide_character_is_never_shown() {
    assert_eq!(line(4, &[("白鯨", 0), ("x", 1)]), " x鯨");
    assert_eq!(line(4, &[("白鯨", 0), ("海", 1)]), " 海 ");
    assert_eq!(line(4, &[("白鯨海", -1)]), " 鯨 ");
}

#[test]
fn accents_stay_with_their_letter_however_many_there_are() {
    assert_eq!(line(2, &[("e\u{301}x", 0)]), "e\u{301}x");
    assert_eq!(Grid::text_width(&format!("e{}x", "\u{301}".repeat(500))), 2);
}

#[test]
fn drawing_far_outside_does_nothing() {
    let mut grid = Grid::new(2, 1);
    for far in [i32::MIN, -9, 9, i32::MAX] {
        grid.text("白x", far, 0, Style::new());
        grid.fill(far, far, far, far, Color::WHITE);
        grid.show_cursor(far, 0);
    }
    assert_eq!(grid.screen, Grid::new(2, 1).screen);
}

#[test]
fn the_pointer_is_in_cells_unless_the_game_maps_it() {
    let mut grid = Grid::new(9, 9);
    grid.map_pointer(2, 2, 2, 1, Vec2::new(300.0, 40.0));
    assert_eq!(grid.locate(3, 2).canvas, Vec2::new(300.0, 40.0));
    assert_eq!(grid.locate(4, 2).canvas, Vec2::new(4.5, 2.5));
}

#[test]
fn only_what_changed_is_sent() {
    let mut grid = Grid::new(80, 24);
    let mut encoder = Encoder::new(ColorDepth::TrueColor);
    grid.text("Score 10", 0, 5, Style::new());
    encoder.encode(&grid.screen, true);
    assert_eq!(encoder.encode(&grid.screen, false), "");
    grid.text("Score 11", 0, 5, Style::new());
    assert_eq!(encoder.encode(&grid.screen, false), "\x1b[6;8H1");
}

#[test]
fn an_emulator_shows_each_of_a_thousand_random_pictures() {
    let mut random = Random::new(1);
    let mut encoder = Encoder::new(ColorDepth::TrueColor);
    let mut emulator = vt100::Parser::new(4.try_into().unwrap(), 12.try_into().unwrap(), 0);
    let plain = Style::new();
    let red = Color::rgb(200, 0, 0);
    let styles = [plain, plain.bold().color(red), plain.on(red), plain.reverse().underline()];
    let mut grid = Grid::new(12, 4);
    for round in 0..1000 {
        let text = random.pick(&["ab", "白鯨", "e\u{301}", " ", "─", "x海y"]).unwrap();
        grid.text(text, random.range(-2..12), random.range(0..4), *random.pick(&styles).unwrap());
        emulator.process(encoder.encode(&grid.screen, false).as_bytes());
        for (cell, index) in grid.screen.cells.iter().zip(0..).filter(|it| it.0.width > 0) {
            let seen = emulator.screen().cell(index / 12, index % 12).unwrap();
            let style = cell.style;
            assert_eq!(seen.contents().trim(), cell.text().trim(), "round {round}:\n{grid}");
            assert_eq!(
                (seen.bold(), seen.inverse(), seen.bgcolor() == vt100::Color::Rgb(200, 0, 0)),
                (style.bold, style.reverse, style.background.is_some()),
            );
        }
    }
}

#[test]
fn the_environment_says_how_many_colours_there_are() {
    let depth = |set: &[(&str, &str)]| {
        let find = |name: &str| set.iter().find(|it| it.0 == name).map_or("", |it| it.1).into();
        ColorDepth::from_environment(find)
    };
    assert_eq!(depth(&[("TERM", "linux")]), ColorDepth::Ansi16);
    assert_eq!(depth(&[("TERM", "tmux-256color")]), ColorDepth::Ansi256);
    assert_eq!(depth(&[("TERM", "xterm"), ("COLORTERM", "truecolor")]), ColorDepth::TrueColor);
    assert_eq!(depth(&[("TERM", "xterm-kitty"), ("NO_COLOR", "1")]), ColorDepth::None);
}

#[test]
fn with_fewer_colours_hues_are_kept_and_text_stays_readable() {
    let style = Style::new().color(Color::hex(0xff0000)).on(Color::hex(0x123650));
    assert_eq!(ColorDepth::Ansi16.colors(style), [AnsiColor::Basic(9), AnsiColor::Basic(4)]);
    assert_eq!(ColorDepth::Ansi256.colors(style)[0], AnsiColor::Indexed(196));
    assert_eq!(ColorDepth::None.colors(style), [AnsiColor::Default; 2]);
    let faint = style.color(Color::hex(0x123660));
    assert_eq!(ColorDepth::Ansi16.colors(faint), [AnsiColor::Basic(15), AnsiColor::Basic(4)]);
}
