//! A picture of the game, for the page.

/// A target whose pixels can be read, so that a search's [page](crate::Search::page) can show each
/// find. Tickwell's `Canvas` is one.
pub trait Screenshot {
    /// Its width and height.
    fn size(&self) -> [u32; 2];

    /// Its pixels as `0x00RRGGBB`, row by row from the top.
    fn screenshot(&self) -> Vec<u32>;
}

pub(crate) struct Picture {
    size: [u32; 2],
    pixels: Vec<u32>,
}

impl Picture {
    pub fn of(target: &impl Screenshot) -> Self {
        Self { size: target.size(), pixels: target.screenshot() }
    }

    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let channels = self.pixels.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&channels.collect::<Vec<_>>())?;
        writer.finish()?;
        Ok(bytes)
    }
}
