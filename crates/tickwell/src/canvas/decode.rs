//! Sprites from PNG files.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Transformations};

use super::sprite::check_size;
use super::{Color, Sprite, SpriteError};

impl Sprite {
    /// Decodes a PNG of any colour type and depth, to 8 bits a channel. Gamma and colour profiles are ignored.
    ///
    /// # Errors
    /// If the file is damaged, or the picture is too large for a sprite. The size is checked before the picture is allocated.
    pub fn from_png(bytes: &[u8]) -> Result<Self, SpriteError> {
        let damaged = |error: DecodingError| SpriteError::Decode(error.to_string());
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        check_size(width, height)?;

        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples =
            vec![0; reader.output_buffer_size().ok_or(SpriteError::TooLarge { width, height })?];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        Ok(Self::from_fn(frame.width, frame.height, |x, y| {
            let s =
                &samples[y as usize * frame.line_size + x as usize * frame.color_type.samples()..];
            match frame.color_type {
                // The decoder has expanded palettes, so `Indexed` does not arrive.
                ColorType::Grayscale | ColorType::Indexed => Color::rgb(s[0], s[0], s[0]),
                ColorType::GrayscaleAlpha => Color::rgba(s[0], s[0], s[0], s[1]),
                ColorType::Rgb => Color::rgb(s[0], s[1], s[2]),
                ColorType::Rgba => Color::rgba(s[0], s[1], s[2], s[3]),
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use png::BitDepth;

    use super::*;

    fn encode(width: u32, color: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, 1);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == ColorType::Indexed {
            encoder.set_palette(&[0, 0, 0, 255, 0, 0][..]);
            encoder.set_trns(&[255, 128][..]);
        }
        encoder.write_header().unwrap().write_image_data(samples).unwrap();
        file
    }

    #[test]
    fn every_colour_type_decodes() {
        for (color, depth, samples, texel) in [
            (ColorType::Grayscale, BitDepth::One, &[0x80][..], 0xffff_ffff),
            (ColorType::GrayscaleAlpha, BitDepth::Eight, &[255, 0x40], 0x4040_4040),
            (ColorType::Indexed, BitDepth::Four, &[0x10], 0x8080_0000),
            (ColorType::Rgb, BitDepth::Sixteen, &[1, 1, 2, 2, 3, 3], 0xff01_0203),
            (ColorType::Rgba, BitDepth::Eight, &[0, 255, 0, 0x80], 0x8000_8000),
        ] {
            assert_eq!(
                Sprite::from_png(&encode(1, color, depth, samples))
                    .unwrap()
                    .part([0, 0, u32::MAX, 1])
                    .unwrap()
                    .row(0),
                [texel],
                "{color:?}"
            );
        }
    }

    #[test]
    fn an_oversized_file_is_refused_from_its_header_alone() {
        let file = encode(32_769, ColorType::Grayscale, BitDepth::One, &[0; 4097]);
        assert_eq!(
            Sprite::from_png(&file[..33]).unwrap_err(),
            SpriteError::TooLarge { width: 32_769, height: 1 }
        );
    }

    #[test]
    fn the_last_tile_of_a_tall_sheet_is_drawn() {
        let mut samples = vec![0; 960 * 4704];
        samples[960 * 4704 - 1] = 0x80;
        let mut file = Vec::new();
        let encoder = png::Encoder::new(&mut file, 960, 4704);
        encoder.write_header().unwrap().write_image_data(&samples).unwrap();
        let mut canvas = crate::Canvas::new(2, 1);
        let tile = crate::SpriteStyle::new().source(958, 4703, 2, 1);
        canvas.sprite_with(&Sprite::from_png(&file).unwrap(), 0.0, 0.0, tile);
        assert_eq!(canvas.pixels(), [0, 0x80_80_80]);
    }

    #[test]
    fn a_cut_off_file_is_an_error() {
        let file = encode(1, ColorType::Rgb, BitDepth::Eight, &[1, 2, 3]);
        for length in 0..44 {
            assert!(matches!(Sprite::from_png(&file[..length]), Err(SpriteError::Decode(_))));
        }
    }
}
