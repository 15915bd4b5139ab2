//! How a window is to look when it opens.

use crate::{Error, Result};

const LONGEST_ICON_SIDE: u32 = 1024;

pub(super) struct WindowAttributes {
    pub title: String,
    pub size: Option<[u32; 2]>,
    pub resizable: bool,
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    pub app_id: Option<String>,
    pub icon: Option<Icon>,
}

impl WindowAttributes {
    /// In the desktop's points.
    pub fn size(&self) -> [u32; 2] {
        self.size.unwrap_or([800, 600])
    }
}

pub(super) struct Icon {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Icon {
    pub fn check(&self) -> Result<()> {
        let Self { width, height, ref rgba } = *self;
        let cause = if [width, height].iter().any(|side| !(1..=LONGEST_ICON_SIDE).contains(side)) {
            format!("each side must have 1 to {LONGEST_ICON_SIDE}")
        } else if rgba.len() != (width * height * 4) as usize {
            format!("that takes {} bytes, and it has {}", width * height * 4, rgba.len())
        } else {
            return Ok(());
        };
        Err(Error::Window(format!("the icon is {width} by {height} pixels, but {cause}").into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_icon_of_the_wrong_size_is_an_error_that_says_why() {
        let check = |width, bytes| match (Icon { width, height: 2, rgba: vec![0; bytes] }).check() {
            Err(Error::Window(cause)) => cause.to_string(),
            _ => String::new(),
        };
        assert_eq!(check(2, 16), "");
        assert!(check(2, 12).ends_with("takes 16 bytes, and it has 12"));
        assert!([0, u32::MAX].iter().all(|&width| check(width, 0).ends_with("1 to 1024")));
    }
}
