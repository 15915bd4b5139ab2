//! The types that GGRS works with.

use ggrs::{Config, PredictRepeatLast};

use crate::controls::Controls;
use crate::transport::Peer;

pub(super) enum Types {}

impl Config for Types {
    /// These hold [running totals](Controls::added_to).
    type Input = Controls;
    type InputPredictor = PredictRepeatLast;
    /// The game keeps its own copies, which a desync needs for longer than GGRS would.
    type State = ();
    type Address = Peer;
}
