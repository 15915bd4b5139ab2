//! Plays in the way that shows how the numbers of a state behave.

use tickwell_core::Random;

use super::floats::{FLOAT, float_at};
use super::variable::Phase;
use super::{Atom, Eye};
use crate::cause::Stop;
use crate::controls::{Controls, Player, Style};
use crate::play::Play;
use crate::trail::Trail;
use crate::util::spread;

/// These count looks, of which there are 15 in a second.
const LOOKS_IN_PLAY: u32 = 24;
const LOOKS_TO_SETTLE: u32 = 10;
const LEAST_LOOKS_IDLE: f32 = 10.0;
const LOOKS_WITH_OTHER_INPUT: u32 = 4;
const LEAST_NUMBERS_OF_MEMORY: usize = 1024;
const SPELLS: u32 = 2;

#[derive(Default)]
pub(crate) struct Study {
    /// The context in which it began.
    pub atoms: Vec<Atom>,
    pub(super) looks: Vec<(Phase, Vec<(u64, f64)>)>,
    /// The numbers of a run with no input, and the look that was made at the same time.
    pub twin: Option<(Vec<(u64, f64)>, usize)>,
    /// The numbers that were the same in all looks, if they have been taken out of those.
    pub constants: Vec<(u64, f64)>,
}

/// Studies the game from the end of a trail. What it has seen counts even if the run stops early.
pub(crate) fn study(
    play: &mut Play,
    trail: &Trail,
    eye: &mut Eye,
    controls: &Controls,
    random: &mut Random,
) -> (Study, Result<(), Stop>) {
    let mut study = Study::default();
    let outcome = study.make(play, trail, eye, controls, random);
    study.condense();
    (study, outcome)
}

impl Study {
    fn make(
        &mut self,
        play: &mut Play,
        trail: &Trail,
        eye: &mut Eye,
        controls: &Controls,
        random: &mut Random,
    ) -> Result<(), Stop> {
        play.go_to(trail)?;
        self.atoms.clone_from(&eye.look(play).atoms);
        let interval = eye.interval(play);
        play.hold_only(&[]);
        play.wait(LOOKS_WITH_OTHER_INPUT * interval)?;
        self.twin = Some((eye.read(play).to_vec(), LOOKS_WITH_OTHER_INPUT as usize));

        play.go_to(trail)?;
        self.look(Phase::Arrived, play, eye);
        for _ in 0..SPELLS {
            let mut player = Player::new(controls, Style::Plain, play, random);
            for _ in 0..LOOKS_IN_PLAY {
                (0..interval).try_for_each(|_| player.step(play, random))?;
                self.look(Phase::Playing, play, eye);
            }
            play.hold_only(&[]);
            play.wait(interval)?;
            self.look(Phase::Arrived, play, eye);
            play.wait(LOOKS_TO_SETTLE * interval)?;
            // A paused game stands still, which says nothing of its clocks.
            if play.running().status().is_paused {
                break;
            }
            self.look(Phase::Settled, play, eye);
            for left in (0..spread(LEAST_LOOKS_IDLE, 2.0, random) as u32).rev() {
                play.wait(interval)?;
                self.look(if left == 0 { Phase::Rested } else { Phase::Idle }, play, eye);
            }
        }
        Ok(())
    }

    /// Where the state keeps its shape, as raw memory does, sets the numbers that never changed apart. That
    /// is most of them. It then adds the floats that the others may be part of.
    fn condense(&mut self) {
        self.fill_in_zeros();
        let Some((_, first)) = self.looks.first() else { return };
        let mut varies = vec![false; first.len()];
        for (_, numbers) in &self.looks {
            if numbers.len() != first.len()
                || numbers.iter().zip(first).any(|(its, first)| its.0 != first.0)
            {
                return;
            }
            for ((varies, its), first) in varies.iter_mut().zip(numbers).zip(first) {
                *varies |= its.1 != first.1;
            }
        }
        self.constants =
            first.iter().zip(&varies).filter(|(_, varies)| !**varies).map(|(it, _)| *it).collect();
        let varying: Vec<usize> = (0..varies.len()).filter(|place| varies[*place]).collect();
        // The third byte of a float changes with any move that matters.
        let starts = varying.iter().filter_map(|place| place.checked_sub(2));
        let floats: Vec<usize> = starts
            .filter(|start| self.looks.iter().all(|(_, it)| float_at(it, *start).is_some()))
            .collect();
        let looks = self.looks.iter_mut().map(|(_, numbers)| numbers);
        for numbers in
            looks.chain(self.twin.as_mut().map(|(it, _)| it).filter(|it| it.len() == varies.len()))
        {
            let floats = floats
                .iter()
                .filter_map(|&start| Some((numbers[start].0 ^ FLOAT, float_at(numbers, start)?)));
            *numbers = floats.chain(varying.iter().map(|place| numbers[*place])).collect();
        }
    }

    /// Raw memory gains numbers as its blocks come into use. This gives the earlier looks those too.
    fn fill_in_zeros(&mut self) {
        let Some((_, last)) =
            self.looks.last().filter(|(_, it)| it.len() >= LEAST_NUMBERS_OF_MEMORY).cloned()
        else {
            return;
        };
        let looks = self
            .looks
            .iter_mut()
            .map(|(_, numbers)| numbers)
            .chain(self.twin.as_mut().map(|(it, _)| it));
        for numbers in looks.filter(|it| it.len() < last.len()) {
            let mut own = numbers.iter().copied().peekable();
            let filled: Vec<_> = last
                .iter()
                .map(|(path, _)| own.next_if(|it| it.0 == *path).unwrap_or((*path, 0.0)))
                .collect();
            if own.next().is_none() {
                *numbers = filled;
            }
        }
    }

    fn look(&mut self, phase: Phase, play: &mut Play, eye: &mut Eye) {
        self.looks.push((phase, eye.read(play).to_vec()));
    }
}
