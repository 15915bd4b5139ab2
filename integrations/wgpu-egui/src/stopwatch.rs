//! Measures what the GPU takes for a pass, with timestamps that are read back some frames later.
//!
//! wgpu does not say when a picture was shown, so this is all that it can tell the loop.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// One timestamp is written as the pass begins, and one as it ends.
const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

pub struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// Hears when `readable` can be read. No other pass is measured until then.
    reading: Option<Receiver<Result<(), wgpu::BufferAsyncError>>>,
    nanos_a_step: f64,
}

impl Stopwatch {
    /// There is none if the device has no timestamps.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Option<Self> {
        use wgpu::BufferUsages as Use;
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: BYTES,
                usage,
                mapped_at_creation: false,
            })
        };
        let queries =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: device.create_query_set(&queries),
            resolved: buffer(Use::QUERY_RESOLVE | Use::COPY_SRC),
            readable: buffer(Use::COPY_DST | Use::MAP_READ),
            reading: None,
            nanos_a_step: queue.get_timestamp_period().into(),
        })
    }

    /// What to give the pass that is to be measured.
    pub fn writes(&self) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        self.reading.is_none().then_some(wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        })
    }

    /// Has the timestamps of that pass sent back, once the encoder's work is done.
    pub fn read_back(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if self.reading.is_none() {
            let (done, reading) = mpsc::channel();
            encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, BYTES);
            encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |it| {
                _ = done.send(it)
            });
            self.reading = Some(reading);
        }
    }

    /// A measurement that has come back. This never waits for the GPU.
    pub fn take(&mut self, device: &wgpu::Device) -> Option<Duration> {
        device.poll(wgpu::PollType::Poll).ok()?;
        let mapped = self.reading.as_ref()?.try_recv().ok()?;
        self.reading = None;
        mapped.ok()?;
        let steps = self.readable.get_mapped_range(..).ok().and_then(|bytes| {
            let (&[began, ended], _) = bytes.as_chunks().0.split_first_chunk()?;
            u64::from_le_bytes(ended).checked_sub(u64::from_le_bytes(began))
        });
        self.readable.unmap();
        Some(Duration::from_nanos((steps? as f64 * self.nanos_a_step) as u64))
    }
}
