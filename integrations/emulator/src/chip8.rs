//! The machine. It knows nothing of the loop.

pub const WIDTH: usize = 64;
const HEIGHT: usize = 32;
const LIT: u32 = 0xb0_f0_a0;
const DARK: u32 = 0x10_28_18;
const MEMORY: usize = 4096;
const START: usize = 0x200;
const INSTRUCTIONS_A_FRAME: u32 = 60;
/// The digits 0 to F, each in five rows of four bits.
const DIGITS: [u32; 16] = [
    0x69996, 0x26227, 0xe168f, 0xe161e, 0x99f11, 0xf8e1e, 0x68e96, 0xf1244, 0x69696, 0x69716,
    0x69f99, 0xe9e9e, 0x78887, 0xe999e, 0xf8e8f, 0xf8e88,
];

/// Recordings hold hashes of this, so its fields keep their types and their order.
#[derive(Hash)]
pub struct Chip8 {
    pub v: [u8; 16],
    pub i: usize,
    pub pc: usize,
    pub delay: u8,
    pub sound: u8,
    /// The frame buffer, in the form that the canvas shows.
    pub screen: [u32; WIDTH * HEIGHT],
    memory: [u8; MEMORY],
    stack: [usize; 16],
    depth: usize,
}

impl Chip8 {
    pub fn new(program: &[u16]) -> Self {
        let mut memory = [0; MEMORY];
        let font =
            DIGITS.iter().flat_map(|digit| [16, 12, 8, 4, 0].map(|at| (digit >> at << 4) as u8));
        memory.iter_mut().zip(font).for_each(|(cell, byte)| *cell = byte);
        let code = program.iter().flat_map(|word| word.to_be_bytes());
        memory[START..].iter_mut().zip(code).for_each(|(cell, byte)| *cell = byte);
        let screen = [DARK; WIDTH * HEIGHT];
        Self {
            v: [0; 16],
            i: 0,
            pc: START,
            delay: 0,
            sound: 0,
            screen,
            memory,
            stack: [0; 16],
            depth: 0,
        }
    }

    /// The whole machine as bytes. They always have the same length, so that two states differ little.
    pub fn dump(&self) -> Vec<u8> {
        let mut bytes = [&self.memory[..], &self.v, &[self.delay, self.sound]].concat();
        bytes.extend(self.screen.map(|pixel| u8::from(pixel == LIT)));
        let words = [self.i, self.pc, self.depth].into_iter().chain(self.stack);
        bytes.extend(words.flat_map(|word| (word as u16).to_le_bytes()));
        bytes
    }

    /// The machine that [`dump`](Self::dump) made these bytes from, or `None` if they are no dump.
    pub fn from_dump(bytes: &[u8]) -> Option<Self> {
        let (&memory, bytes) = bytes.split_first_chunk()?;
        let (&[v @ .., delay, sound], bytes) = bytes.split_first_chunk::<18>()?;
        let (pixels, bytes) = bytes.split_first_chunk()?;
        let screen = pixels.map(|pixel| if pixel == 0 { DARK } else { LIT });
        let (words, []) = bytes.as_chunks() else { return None };
        let words = <[_; 19]>::try_from(words).ok()?;
        let [i, pc, depth, stack @ ..] = words.map(|word| u16::from_le_bytes(word).into());
        (depth < stack.len()).then_some(Self {
            v,
            i,
            pc,
            delay,
            sound,
            screen,
            memory,
            stack,
            depth,
        })
    }

    pub fn run_frame(&mut self, keys: [bool; 16], mut random: impl FnMut() -> u8) {
        self.delay = self.delay.saturating_sub(1);
        self.sound = self.sound.saturating_sub(1);
        (0..INSTRUCTIONS_A_FRAME).for_each(|_| self.step(keys, &mut random));
    }

    pub fn word(&self, at: usize) -> u16 {
        u16::from_be_bytes([self.memory[at % MEMORY], self.memory[(at + 1) % MEMORY]])
    }

    /// An instruction that is not known does nothing.
    fn step(&mut self, keys: [bool; 16], random: impl FnOnce() -> u8) {
        let word = self.word(self.pc);
        let [kind, x, y, n] = [12, 8, 4, 0].map(|shift| usize::from(word >> shift & 15));
        let (byte, address) = (word as u8, usize::from(word & 0xfff));
        let (vx, vy) = (self.v[x], self.v[y]);
        let is_down = keys[usize::from(vx & 15)];
        let mut next = self.pc + 2;
        match (kind, byte) {
            (0x0, 0xe0) => self.screen.fill(DARK),
            (0x0, 0xee) => {
                self.depth = (self.depth + 15) % 16;
                next = self.stack[self.depth];
            }
            (0x1, _) => next = address,
            (0x2, _) => {
                self.stack[self.depth] = std::mem::replace(&mut next, address);
                self.depth = (self.depth + 1) % 16;
            }
            (0x3, _) if vx == byte => next += 2,
            (0x4, _) if vx != byte => next += 2,
            (0x5, _) if vx == vy => next += 2,
            (0x6, _) => self.v[x] = byte,
            (0x7, _) => self.v[x] = vx.wrapping_add(byte),
            (0x8, _) => (self.v[x], self.v[15]) = self.calculate(n, x, vy),
            (0x9, _) if vx != vy => next += 2,
            (0xa, _) => self.i = address,
            (0xb, _) => next = address + usize::from(self.v[0]),
            (0xc, _) => self.v[x] = random() & byte,
            (0xd, _) => self.v[15] = self.draw(vx.into(), vy.into(), n).into(),
            (0xe, 0x9e) if is_down => next += 2,
            (0xe, 0xa1) if !is_down => next += 2,
            (0xf, 0x07) => self.v[x] = self.delay,
            (0xf, 0x0a) => match keys.iter().position(|is_down| *is_down) {
                Some(key) => self.v[x] = key as u8,
                None => next = self.pc,
            },
            (0xf, 0x15) => self.delay = vx,
            (0xf, 0x18) => self.sound = vx,
            (0xf, 0x1e) => self.i = (self.i + usize::from(vx)) % MEMORY,
            (0xf, 0x29) => self.i = usize::from(vx & 15) * 5,
            (0xf, 0x33) => self.store(&[vx / 100, vx / 10 % 10, vx % 10]),
            (0xf, 0x55) => self.store(&{ self.v }[..=x]),
            (0xf, 0x65) => (0..=x).for_each(|at| self.v[at] = self.memory[(self.i + at) % MEMORY]),
            _ => {}
        }
        self.pc = next % MEMORY;
    }

    /// The new values of VX and of the flag, VF.
    fn calculate(&self, operation: usize, x: usize, vy: u8) -> (u8, u8) {
        let vx = self.v[x];
        let (value, flag) = match operation {
            0x0 => return (vy, if x == 15 { vy } else { self.v[15] }),
            0x1 => (vx | vy, false),
            0x2 => (vx & vy, false),
            0x3 => (vx ^ vy, false),
            0x4 => vx.overflowing_add(vy),
            0x5 => (vx.wrapping_sub(vy), vx >= vy),
            0x6 => (vy >> 1, vy & 1 == 1),
            0x7 => (vy.wrapping_sub(vx), vy >= vx),
            0xe => (vy << 1, vy >> 7 == 1),
            _ => return (vx, self.v[15]),
        };
        (value, flag.into())
    }

    /// Flips the pixels under a sprite, and says whether any went dark.
    fn draw(&mut self, x: usize, y: usize, rows: usize) -> bool {
        let mut has_collided = false;
        for (row, y) in (y % HEIGHT..HEIGHT).take(rows).enumerate() {
            let bits = self.memory[(self.i + row) % MEMORY];
            let pixels = self.screen[y * WIDTH..][x % WIDTH..WIDTH].iter_mut();
            for (_, pixel) in (0..8).zip(pixels).filter(|(column, _)| bits << column >= 0x80) {
                has_collided |= *pixel == LIT;
                *pixel ^= LIT ^ DARK;
            }
        }
        has_collided
    }

    fn store(&mut self, bytes: &[u8]) {
        bytes.iter().zip(self.i..).for_each(|(byte, at)| self.memory[at % MEMORY] = *byte);
    }
}
