//! Reads and writes the state that the program has declared.

mod image;
mod pointers;
mod strays;

use std::ffi::c_void;
use std::sync::Arc;

pub use self::image::{Bytes, Image, MAX_PATCH_BYTES, Patch, WORD_BYTES};
use self::pointers::Targets;
pub use self::strays::StrayPointer;
use crate::error::{Error, Result, tell};
use crate::names;

/// The name under which a save holds Tickwell's own part of the state.
pub const OWN_NAME: &str = "tickwell";
const MAX_PARTS: usize = 250;
pub const MAX_BYTES: usize = tickwell::MAX_SAVE_BYTES;

pub type SaveFn = unsafe extern "C" fn(*mut c_void, *mut c_void, usize) -> usize;
pub type LoadFn = unsafe extern "C" fn(*mut c_void, *const c_void, usize) -> bool;

/// How one part of the state is reached.
#[derive(Clone, Copy)]
pub enum Access {
    Region { start: *mut u8, size: usize },
    Callbacks { save: SaveFn, load: LoadFn, user: *mut c_void },
}

/// What a state must be like to fit one part.
#[derive(Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    /// It is `None` for a part that callbacks reach.
    pub size: Option<usize>,
}

struct Part {
    name: &'static str,
    access: Access,
}

#[derive(Default)]
pub struct Memory {
    parts: Vec<Part>,
    /// What the memory held when it was last read or written.
    mirror: Image,
    buffer: Vec<u8>,
    targets: Targets,
    has_warned: bool,
}

impl Memory {
    /// # Safety
    ///
    /// A region must stay valid, and callbacks must be sound to call, for as long as this is read or written.
    pub unsafe fn declare(&mut self, name: &str, access: Access) -> Result<()> {
        if self.parts.len() == MAX_PARTS {
            return Err(Error::TooMany(MAX_PARTS, "parts in a state: put some in a struct"));
        }
        if let Access::Region { start, size } = access {
            let declared: usize = self.shapes().iter().filter_map(|it| it.size).sum();
            if size > MAX_BYTES - declared {
                return Err(too_large());
            }
            let overlaps = |part: &&Part| match part.access {
                Access::Region { start: its, size: its_size } => {
                    start < its.wrapping_add(its_size) && its < start.wrapping_add(size)
                }
                Access::Callbacks { .. } => false,
            };
            if let Some(other) = self.parts.iter().find(overlaps) {
                return Err(Error::Overlap(name.into(), other.name));
            }
        }
        // Statics in different files often share a name.
        let is_taken =
            |name: &str| name == OWN_NAME || self.parts.iter().any(|part| part.name == name);
        let mut names =
            std::iter::once(name.into()).chain((2..).map(|number| format!("{name}#{number}")));
        let name = names::keep(&names.find(|it| !is_taken(it)).unwrap_or_default());
        self.parts.push(Part { name, access });
        self.mirror.parts.push(Bytes::default());
        Ok(())
    }

    pub fn shapes(&self) -> Vec<Shape> {
        let size = |part: &Part| match part.access {
            Access::Region { size, .. } => Some(size),
            Access::Callbacks { .. } => None,
        };
        self.parts.iter().map(|part| Shape { name: part.name, size: size(part) }).collect()
    }

    /// Notes what the pointers point to as the game starts, and gives the first image.
    pub fn begin(&mut self) -> Result<Image> {
        let regions = self.parts.iter().zip(0..).filter_map(|(part, place)| match part.access {
            Access::Region { start, size } => {
                // SAFETY: the program has declared this region, and does not run meanwhile.
                Some((place, unsafe { std::slice::from_raw_parts(start, size) }))
            }
            Access::Callbacks { .. } => None,
        });
        self.targets = Targets::new(regions);
        self.mirror.literals = self.targets.literals();
        self.take()
    }

    /// Reads the state as it is now, and leaves the mirror as it is.
    pub fn read(&mut self) -> Result<Image> {
        let Self { parts, mirror, buffer, targets, .. } = self;
        let mut image = mirror.clone();
        for (part, known) in parts.iter().zip(&mut image.parts) {
            let bytes = match part.access {
                Access::Region { start, size } => {
                    // SAFETY: the program has declared this region, and does not run meanwhile.
                    unsafe { std::slice::from_raw_parts(start, size) }.clone_into(buffer);
                    targets.swap(buffer);
                    &buffer[..]
                }
                Access::Callbacks { save, user, .. } => call_save(save, user, buffer)?,
            };
            if bytes != &**known {
                *known = Bytes(Arc::from(bytes));
            }
        }
        Ok(image)
    }

    /// Reads the state after a turn of the program.
    pub fn take(&mut self) -> Result<Image> {
        self.mirror = self.read()?;
        Ok(self.mirror.clone())
    }

    /// What the memory held when it was last read or written.
    pub fn mirror(&self) -> &Image {
        &self.mirror
    }

    /// Gives what the program has changed since the memory was last read or written.
    pub fn take_changes(&mut self) -> Result<Vec<Patch>> {
        let before = self.mirror.clone();
        Ok(before.changes_to(&self.take()?))
    }

    /// Writes the parts of `image` that the memory does not hold already.
    pub fn put(&mut self, image: &Image) -> Result<()> {
        let has_same_literals = image.literals == self.mirror.literals;
        if !has_same_literals {
            self.targets.adopt(&image.literals);
            self.mirror.literals = image.literals.clone();
        }
        let pairs = image.parts.iter().zip(&mut self.mirror.parts);
        for (part, (bytes, known)) in self.parts.iter().zip(pairs) {
            if has_same_literals && bytes == known {
                continue;
            }
            let is_accepted = match part.access {
                Access::Region { size, .. } if size != bytes.len() => false,
                Access::Region { start, size } => {
                    // SAFETY: the program has declared this region, and does not run meanwhile.
                    let region = unsafe { std::slice::from_raw_parts_mut(start, size) };
                    region.copy_from_slice(bytes);
                    if !self.targets.swap(region) {
                        *known = Bytes::default();
                        return Err(Error::of(format!(
                            "{:?} points to something that this run had not set up by its first frame",
                            part.name
                        )));
                    }
                    true
                }
                // SAFETY: the program has declared this callback, and the bytes outlive the call.
                Access::Callbacks { load, user, .. } => unsafe {
                    load(user, bytes.as_ptr().cast(), bytes.len())
                },
            };
            // A callback that refuses may have changed a part of its state, so the next image is loaded too.
            *known = bytes.clone();
            if !is_accepted {
                return Err(Error::of(format!(
                    "the game has refused the bytes of {:?}",
                    part.name
                )));
            }
        }
        Ok(())
    }

    /// Tells the user only once.
    pub fn warn_of_stray_pointer(&mut self, image: &Image) {
        if !self.has_warned
            && let Some(stray) = StrayPointer::likely(&self.shapes(), image, &self.targets.low_heap)
        {
            self.has_warned = true;
            tell(format_args!("warning: {stray}"));
        }
    }
}

fn call_save(save: SaveFn, user: *mut c_void, buffer: &mut Vec<u8>) -> Result<&[u8]> {
    // The first call may only tell the size.
    for _ in 0..2 {
        // SAFETY: the program has declared this callback, and the buffer has the room that it is told.
        let size = unsafe { save(user, buffer.as_mut_ptr().cast(), buffer.len()) };
        match size {
            _ if size <= buffer.len() => return Ok(&buffer[..size]),
            ..=MAX_BYTES => buffer.resize(size, 0),
            _ => return Err(too_large()),
        }
    }
    Err(Error::of("the game's `save` callback asks for more room each time that it is called"))
}

fn too_large() -> Error {
    Error::TooMany(MAX_BYTES >> 20, "MiB in a state")
}
