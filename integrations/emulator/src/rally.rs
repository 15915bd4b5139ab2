//! A small program: keep a ball up with a bat, which the keys 4 and 6 move.

/// V0 and V1 are the ball's place, V2 and V3 its velocity, V4 and V5 the bat's place, and V6 the score.
#[rustfmt::skip]
pub const PROGRAM: [u16; 46] = [
    0x600A, 0x6108, 0x6201, 0x6301, 0x641C, 0x651E, // 200: set up
    0x6704, 0xE7A1, 0x74FF, 0x6706, 0xE7A1, 0x7401, // 20C: move the bat
    0x8024, 0x8134,                                 // 218: move the ball
    0x4000, 0x6201, 0x403F, 0x62FF,                 // 21C: bounce off the sides
    0x4100, 0x6301, 0x411F, 0x63FF,                 // 224: bounce off the top and the bottom
    0x00E0, 0xF629, 0x6701, 0xD775,                 // 22C: clear, and draw the score
    0xA25A, 0xD451, 0xA25B, 0xD011,                 // 234: draw the bat and the ball
    0x4F01, 0x224C,                                 // 23C: if the ball touched something, call 24C
    0x6701, 0xF715, 0xF707, 0x3700, 0x1244, 0x120C, // 240: wait for the next frame, and go round
    0x311E, 0x00EE,                                 // 24C: return unless that was the bat
    0x63FF, 0x7601, 0x6704, 0xF718, 0x00EE,         // 250: bounce, score and beep
    0xFF80,                                         // 25A: the pictures of the bat and the ball
];
