//! Grants the program's requests.

use tickwell::{Context, Request as SaveRequest, SaveError, Speed};

use super::CGame;
use crate::error::tell;
use crate::held_saves::HeldSave;
use crate::memory::MAX_BYTES;
use crate::program::Parting;
use crate::request::{Request, TypedPatches};

/// The name of a snapshot. No C string can be the same.
const REAL_GAME: &str = "\0real";

impl CGame {
    /// Grants those that were made outside the ticks, and says whether there were any.
    pub(super) fn grant_messages(&mut self, cx: &mut Context<Self>) -> bool {
        let next = |cx: &mut Context<Self>| {
            cx.receive().or_else(|| cx.receive().map(|TypedPatches(it)| Request::Patch(it)))
        };
        let mut has_granted = false;
        while let Some(request) = next(cx) {
            self.grant(request, cx);
            has_granted = true;
        }
        has_granted
    }

    /// The loop takes a save only once the exit hook or a callback has returned. So all that follows a save
    /// is done in a callback, and each save holds its own state.
    pub(super) fn grant_parting(&mut self, mut parting: Parting, cx: &mut Context<Self>) {
        if let Some(HeldSave { world, requests, .. }) = parting.saves.pop_front() {
            // A load or a restore also moves the loop's clock, so a snapshot has to put that back.
            cx.snapshot(REAL_GAME).then(move |game, cx, _| {
                game.world = world;
                requests.into_iter().for_each(|it| game.grant(it, cx));
                cx.restore(REAL_GAME).then(move |game, cx, _| game.grant_parting(parting, cx));
            });
            return;
        }
        while let Some(request) = parting.requests.pop_front() {
            let Request::Save(name) = request else {
                self.grant(request, cx);
                continue;
            };
            cx.save(&name).then(move |game, cx, outcome| {
                game.note_outcome(outcome, &format!("save {name:?}"), cx);
                game.grant_parting(parting, cx);
            });
            return;
        }
    }

    pub(super) fn grant(&mut self, request: Request, cx: &mut Context<Self>) {
        match request {
            Request::Quit => cx.exit(),
            Request::Fail(reason) => cx.fail(reason),
            Request::SetPaused(true) => cx.pause(),
            Request::SetPaused(false) => cx.resume(),
            Request::SetSpeed(factor) => {
                Speed::new(factor).into_iter().for_each(|it| cx.set_speed(it))
            }
            Request::Rewind => cx.rewind(),
            Request::Save(name) => self.await_outcome(cx.save(&name), format!("save {name:?}")),
            Request::Load(name) => {
                self.await_outcome(cx.load_save(&name), format!("load {name:?}"))
            }
            Request::Snapshot(name) => {
                self.await_outcome(cx.snapshot(&name), format!("take the snapshot {name:?}"));
            }
            Request::Restore(name) => {
                self.await_outcome(cx.restore(&name), format!("restore {name:?}"));
            }
            Request::SetTimer(id, timing) => self.world.timers.set(id, timing),
            Request::Bind(bindings) => self.actions.bindings = bindings,
            Request::Typing(is_typing) => {
                self.session.is_typing_outside_ticks = is_typing;
                self.update_text_entry(cx);
            }
            Request::Patch(patches) => {
                let shapes = &self.plan.shapes;
                let fits = |part: usize, length| {
                    shapes[part].size.map_or(length <= MAX_BYTES, |size| size == length)
                };
                let is_applied = self.world.image.apply(&patches, fits).is_some();
                if !is_applied && !self.plan.options.arguments.options.ignore_checksums {
                    cx.fail("the recording changes a state that is not laid out as this game's is");
                }
            }
            Request::StopLookAhead => cx.set_look_ahead(false),
        }
    }

    pub(super) fn update_text_entry(&self, cx: &mut Context<Self>) {
        cx.set_text_entry(self.wants_text || self.session.is_typing_outside_ticks);
    }

    fn await_outcome(&mut self, request: &mut SaveRequest<Self>, what: String) {
        self.session.save_outcome = None;
        request.then(move |game, cx, outcome| {
            game.program.note_real_tick(game.tick);
            game.note_outcome(outcome, &what, cx);
        });
    }

    fn note_outcome(&mut self, outcome: Result<(), SaveError>, what: &str, cx: &Context<Self>) {
        let reason = outcome.err().map(|error| format!("cannot {what}: {error}"));
        let is_heard = cx.counts() && self.plan.options.arguments.search.is_none();
        reason.iter().filter(|_| is_heard).for_each(|it| tell(format_args!("warning: {it}")));
        self.session.save_outcome = Some(reason.unwrap_or_default());
    }
}
