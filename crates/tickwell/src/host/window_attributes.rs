//! How a window is to look when it opens.

pub(super) struct WindowAttributes {
    pub title: String,
    pub size: Option<[u32; 2]>,
    pub resizable: bool,
}

impl WindowAttributes {
    /// In the desktop's points.
    pub fn size(&self) -> [u32; 2] {
        self.size.unwrap_or([800, 600])
    }
}
