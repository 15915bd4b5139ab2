//! Plays rumbles outside Linux, through a second instance of gilrs that has force feedback turned on.
//!
//! gilrs fixes that choice when it is opened, and the reader's wait cannot be cut short. So this
//! thread makes an effect for each motor as pads come, and the loop plays them by their handles.

use std::sync::{Arc, Mutex, Weak};

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat};
use gilrs::{GamepadId, GilrsBuilder};
use tickwell_core::Rumble;

use super::{THREAD, is_felt};
use crate::host::gamepad::instance::{Instance, is_plug};
use crate::host::gamepad::source::{self, News, Source};
use crate::host::gamepad::{Identity, lock};

/// Dropping it stops every motor.
pub struct Motors(Arc<Mutex<Bank>>);

#[derive(Default)]
struct Bank {
    pairs: Vec<Pair>,
    /// The latest rumble for each pad that the thread has not opened yet.
    early: Vec<(Identity, Rumble)>,
}

/// One pad's strong and weak motor.
struct Pair {
    device: (GamepadId, Identity),
    effects: [Effect; 2],
}

impl Motors {
    pub fn start() -> Self {
        let bank = Arc::<Mutex<Bank>>::default();
        let shared = Arc::downgrade(&bank);
        source::spawn(THREAD, move || {
            follow_plugs(Source::open(|| GilrsBuilder::new().with_force_feedback(true))?, &shared);
            Some(())
        });
        Self(bank)
    }

    pub fn play(&self, identity: Identity, rumble: Rumble) {
        let mut bank = lock(&self.0);
        if let Some(pair) = bank.pairs.iter().find(|pair| pair.device.1 == identity) {
            pair.play(rumble);
        } else {
            bank.early.retain(|it| it.0 != identity);
            bank.early.push((identity, rumble));
        }
    }
}

fn follow_plugs(mut source: Source, bank: &Weak<Mutex<Bank>>) {
    let mut has_changed = true;
    while bank.strong_count() > 0 {
        if has_changed && let Some(bank) = bank.upgrade() {
            lock(&bank).refresh(&mut source.instance);
        }
        has_changed = !matches!(source.wait(), News::Event(event) if !is_plug(&event));
    }
}

impl Bank {
    fn refresh(&mut self, instance: &mut Instance) {
        let present = instance.rumblers();
        self.pairs.retain(|pair| present.contains(&pair.device));
        for device in present {
            if !self.pairs.iter().any(|pair| pair.device == device) {
                self.pairs.extend(Pair::new(device, instance));
            }
        }
        for (identity, rumble) in self.early.drain(..) {
            self.pairs.iter().filter(|it| it.device.1 == identity).for_each(|it| it.play(rumble));
        }
    }
}

impl Pair {
    fn new(device: (GamepadId, Identity), instance: &mut Instance) -> Option<Self> {
        let mut make = |kind: BaseEffectType| {
            let effect = BaseEffect { kind, ..BaseEffect::default() };
            EffectBuilder::new()
                .add_effect(effect)
                .gamepads(&[device.0])
                .finish(&mut instance.gilrs)
        };
        let strong = make(BaseEffectType::Strong { magnitude: u16::MAX }).ok()?;
        let weak = make(BaseEffectType::Weak { magnitude: u16::MAX }).ok()?;
        Some(Self { device, effects: [strong, weak] })
    }

    fn play(&self, rumble: Rumble) {
        let Rumble { strong, weak, length } = rumble;
        for (effect, gain) in self.effects.iter().zip([strong, weak]) {
            // These fail only if gilrs's thread has gone, which leaves nothing to do.
            let _ = effect.set_gain(gain);
            let _ = effect.set_repeat(Repeat::For(length.into()));
            let _ = if is_felt(rumble) { effect.play() } else { effect.stop() };
        }
    }
}
