//! Access to winit 0.30, on a desktop.
//!
//! | you have | use |
//! |---|---|
//! | an interface such as egui, in a [`Window`](crate::Window) | [`Surface::winit_0_30`], [`Renderer::winit_0_30_event`] and [`Surface::redraw_within`] |
//! | an application with its own event loop | [`Adapter`] |
//!
//! Each name that brings a winit type with it carries winit's version, so that a later winit can
//! come beside this one.
//!
//! [`Surface::winit_0_30`]: crate::Surface::winit_0_30
//! [`Surface::redraw_within`]: crate::Surface::redraw_within
//! [`Renderer::winit_0_30_event`]: crate::Renderer::winit_0_30_event

pub use winit;

pub use crate::host::desktop::adapter::Adapter;
