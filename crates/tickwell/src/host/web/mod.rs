//! The window in a browser: a canvas in a page.
//!
//! This does not go through winit, which drops the timestamps of the browser's events.

mod alarms;
mod build;
#[cfg(feature = "canvas")]
mod canvas_renderer;
mod capture;
mod clipboard;
mod devices;
mod dropped;
mod game_page;
mod gamepads;
mod js;
mod keyboard;
mod listeners;
mod notice;
mod page;
mod pointer;
mod signals;
mod surface;
mod typing;
mod wake_lock;

use tickwell_core::{Draw, Failure, Game};

#[cfg(feature = "canvas")]
pub(super) use self::canvas_renderer::CanvasRenderer;
use self::game_page::GamePage;
use self::page::Page;
pub use self::surface::Surface;
use super::Setup;
use super::window_attributes::WindowAttributes;
use crate::{Error, Renderer, Result};

/// Returns at once, since a page must not block. The game goes on in a task of the browser's.
pub(super) fn run<G, R, Making>(
    attributes: WindowAttributes,
    mut setup: Setup,
    game: G,
    make: impl FnOnce(Surface) -> Making + 'static,
) -> Result<()>
where
    G: Game + Draw<R::Target>,
    R: Renderer,
    Making: Future<Output = Result<R, Failure>> + 'static,
{
    notice::show_panics();
    let page = Page::build(&attributes).inspect_err(|error| notice::fail(&error.to_string()))?;
    dropped::listen(&page, game.name());
    let play = async move {
        if let Some(dropped) = dropped::take().await {
            setup.plan.files.replay = Some(dropped.name);
            setup.plan.files.replay_bytes = Some(dropped.bytes);
        }
        if G::STATE.can_be_saved() {
            setup.plan.build = build::number::<G>().await;
        }
        let renderer = make(page.surface.clone()).await.map_err(Error::Renderer)?;
        GamePage::play(page, renderer, game, setup).await
    };
    wasm_bindgen_futures::spawn_local(async move {
        match play.await {
            Ok(()) => notice::show("The game has ended. Reload the page to play again."),
            Err(error) => notice::fail(&error.to_string()),
        }
    });
    Ok(())
}
