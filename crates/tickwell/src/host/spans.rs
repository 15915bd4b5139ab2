//! The loop's work as spans of the `tracing` crate.

use std::ops::Range;
use std::time::Duration;

use tickwell_core::host::Tracer;
use tickwell_core::{FrameReport, RealInstant};
use tracing::span::EnteredSpan;
use tracing::{debug, info_span};

/// A [`Tracer`] that makes each piece of work a `tracing` span, for Tracy and its like.
///
/// Each frame is a span `Frame`. It holds `tick`, `frame` (the hook), `draw`, and `task` with a `name`
/// field, and is followed by an event that has the field `tracy.frame_mark`. All have the target
/// `tickwell`. Spans have the level `INFO`, and events `DEBUG` so that they do not flood a log.
///
/// Every host attaches one.
#[derive(Debug, Default)]
pub(super) struct Spans {
    // The fields are in this order so that, after a panic, the inner span is left first.
    work: Option<EnteredSpan>,
    frame: Option<EnteredSpan>,
}

impl Tracer for Spans {
    fn frame_begins(&mut self) {
        self.frame = Some(info_span!(target: "tickwell", "Frame").entered());
    }

    fn work_begins(&mut self, name: &'static str) {
        // A span's own name is fixed when it is compiled, so a task's is a field.
        let span = match name {
            "tick" => info_span!(target: "tickwell", "tick"),
            "frame" => info_span!(target: "tickwell", "frame"),
            "draw" => info_span!(target: "tickwell", "draw"),
            _ => info_span!(target: "tickwell", "task", name),
        };
        self.work = Some(span.entered());
    }

    fn work_ended(&mut self, _: &'static str, _: Range<RealInstant>) {
        self.work = None;
    }

    fn skipped(&mut self, name: &'static str, _: RealInstant) {
        debug!(target: "tickwell", task = name, "skipped");
    }

    fn frame_ended(&mut self, _: RealInstant, _: &FrameReport, _: Option<Duration>) {
        self.frame = None;
        debug!(target: "tickwell", { tracy.frame_mark = true }, "frame ended");
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::{Debug, Write};
    use std::sync::{Arc, Mutex};

    use tracing::field::Field;
    use tracing::span::{Attributes, Id, Record};
    use tracing::{Event, Metadata, Subscriber};

    use crate::prelude::*;

    /// Notes spans as `name(what they hold)`, and events as `[fields]`.
    #[derive(Default)]
    struct Outline {
        names: Mutex<Vec<String>>,
        text: Mutex<String>,
    }

    impl Subscriber for Outline {
        fn enabled(&self, metadata: &Metadata) -> bool {
            metadata.target() == "tickwell"
        }

        fn new_span(&self, span: &Attributes) -> Id {
            let mut name = span.metadata().name().to_owned();
            span.record(&mut |_: &Field, value: &dyn Debug| write!(name, " {value:?}").unwrap());
            let mut names = self.names.lock().unwrap();
            names.push(name);
            Id::from_u64(names.len() as u64)
        }

        fn enter(&self, span: &Id) {
            let name = &self.names.lock().unwrap()[span.into_u64() as usize - 1];
            write!(self.text.lock().unwrap(), "{name}(").unwrap();
        }

        fn exit(&self, _: &Id) {
            self.text.lock().unwrap().push(')');
        }

        fn event(&self, event: &Event) {
            let fields: Vec<_> = event.fields().map(|field| field.name()).collect();
            write!(self.text.lock().unwrap(), "[{}]", fields.join(" ")).unwrap();
        }

        fn record(&self, _: &Id, _: &Record) {}

        fn record_follows_from(&self, _: &Id, _: &Id) {}
    }

    struct Farm;

    impl Game for Farm {
        fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
            cx.each_frame("weeds", |_, _| {});
            cx.pause();
            cx.step_ticks(2);
            Ok(())
        }

        fn frame(&mut self, frame: &mut FrameContext<Self>) {
            frame.exit();
        }
    }

    #[test]
    fn a_subscriber_sees_ticks_and_named_tasks_inside_their_frame() {
        // With a single subscriber, `tracing` would let another test's thread turn a span off for all.
        let _second = tracing::Dispatch::new(Outline::default());
        let outline = Arc::new(Outline::default());
        let run = || Headless::new().leave_signals().run(Farm);
        tracing::subscriber::with_default(outline.clone(), run).unwrap();
        assert_eq!(
            *outline.text.lock().unwrap(),
            r#"Frame(tick()tick()frame()task "weeds"()draw())[message tracy.frame_mark]"#
        );
    }
}
