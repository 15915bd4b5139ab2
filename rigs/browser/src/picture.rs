//! A screenshot, and its form as a PNG file.

use std::fs::File;
use std::io::{BufWriter, Cursor};
use std::path::Path;

/// What a tab showed.
#[derive(PartialEq)]
pub struct Picture {
    /// In pixels.
    pub width: usize,
    /// `0xRRGGBB`, row by row.
    pub pixels: Vec<u32>,
}

impl Picture {
    /// The colour at one place, as `0xRRGGBB`.
    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }

    pub(crate) fn from_png(file: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(info.color_type.samples());
        let pixels = pixels.map(|it| u32::from_be_bytes([0, it[0], it[1], it[2]])).collect();
        Self { width: info.width as usize, pixels }
    }

    pub(crate) fn save(&self, path: &Path) {
        let [width, height] = [self.width, self.pixels.len() / self.width].map(|it| it as u32);
        let mut encoder =
            png::Encoder::new(BufWriter::new(File::create(path).unwrap()), width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::NoCompression);
        let mut bytes = Vec::with_capacity(3 * self.pixels.len());
        self.pixels.iter().for_each(|pixel| bytes.extend_from_slice(&pixel.to_be_bytes()[1..]));
        encoder.write_header().and_then(|mut it| it.write_image_data(&bytes)).unwrap();
    }
}
