//! Blending and conversions for other crates' types, which the orphan rule keeps users from adding.

#[cfg(feature = "glam")]
mod glam;
#[cfg(feature = "mint")]
mod mint;
