//! The sprites, embedded from `art/` as text: one letter of the palette for each pixel.

use std::sync::LazyLock;

use tickwell::{Canvas, Color, Sprite, SpriteStyle, Vec2};

/// The ship's hull, as `0xRRGGBB`. Nothing else has this colour, so a test can find the ship in a
/// screenshot.
pub const HULL: u32 = 0x8a4b2a;
/// The whale's skin, as `0xRRGGBB`. Nothing else has this colour either.
pub const WHALE_SKIN: u32 = 0xf6f9ff;

pub static SHIP: Art = LazyLock::new(|| CentredSprite::parse(include_str!("../../art/ship.txt")));
pub static WHALE: Art = LazyLock::new(|| CentredSprite::parse(include_str!("../../art/whale.txt")));
pub static CLOUD: Art = LazyLock::new(|| CentredSprite::parse(include_str!("../../art/cloud.txt")));
pub static WAVE: Art = LazyLock::new(|| CentredSprite::parse(include_str!("../../art/wave.txt")));
pub static SPOUT: [Art; 2] = [
    LazyLock::new(|| CentredSprite::parse(include_str!("../../art/spout-low.txt"))),
    LazyLock::new(|| CentredSprite::parse(include_str!("../../art/spout-high.txt"))),
];

type Art = LazyLock<CentredSprite>;

fn palette(letter: u8) -> Color {
    match letter {
        b'.' => Color::TRANSPARENT,
        b'K' => Color::hex(0x0c1a28), // outline
        b'h' => Color::hex(HULL),
        b'H' => Color::hex(0x5a2f1c), // waterline
        b'b' => Color::hex(0xc48a4a), // rail
        b'y' => Color::hex(0xf0c860), // gilding
        b'm' => Color::hex(0xa87844), // masts
        b's' => Color::hex(0xf7e9c4), // sails
        b't' => Color::hex(0xcdb587), // sails in shade
        b'r' => Color::hex(0xe0473a), // pennant
        b'w' => Color::hex(WHALE_SKIN),
        b'v' => Color::hex(0xbccbdc), // belly and scars
        b'u' => Color::hex(0x8599b3), // fin
        b'f' => Color::hex(0xe2f8fb), // spray
        b'g' => Color::hex(0x8fd3e2), // water
        b'c' => Color::hex(0xc3c8d6), // the cloud, lit
        b'd' => Color::hex(0x8e94ab),
        b'e' => Color::hex(0x676c88),
        b'E' => Color::hex(0x3a3f5a),
        other => panic!("the palette has no {:?}", char::from(other)),
    }
}

/// A sprite that is placed by its centre.
pub struct CentredSprite {
    sprite: Sprite,
    size: Vec2,
}

impl CentredSprite {
    fn parse(text: &str) -> Self {
        let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
        let width = rows[0].len() as u32;
        let height = rows.len() as u32;
        let sprite = Sprite::from_fn(width, height, |x, y| palette(rows[y as usize][x as usize]));
        Self { sprite, size: Vec2::new(width as f32, height as f32) }
    }

    pub fn draw(&self, canvas: &mut Canvas, centre: Vec2, scale: f32, style: SpriteStyle) {
        let corner = centre - self.size * (scale / 2.0);
        canvas.sprite_with(&self.sprite, corner.x, corner.y, style.scale(scale));
    }
}
