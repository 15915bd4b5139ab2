//! A line of text that tells the player how a save or a load went.

/// How many seconds of play a notice lasts.
const LIFE: f32 = 2.5;

/// It is the game's session, so a load or a rewind leaves it alone.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Notice {
    text: String,
    seconds_left: f32,
}

impl Notice {
    pub fn of(outcome: Result<(), impl ToString>, success: &str) -> Self {
        let text = outcome.map_or_else(|error| error.to_string(), |()| success.into());
        Self { text, seconds_left: LIFE }
    }

    pub fn age(&mut self, seconds: f32) {
        self.seconds_left = (self.seconds_left - seconds).max(0.0);
    }

    pub fn text(&self) -> Option<&str> {
        (self.seconds_left > 0.0).then_some(&self.text)
    }
}
