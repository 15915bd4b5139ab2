//! The game's elements in the page.

use wasm_bindgen::closure::Closure;
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{
    CanvasRenderingContext2d, Document, Element, HtmlCanvasElement, HtmlElement, HtmlInputElement,
    ImageData,
};

use super::{Surface, js};
use crate::host::window_attributes::{Icon, WindowAttributes};
use crate::{Error, Result};

/// The element that a page offers for the game to fill.
const PLACE_ID: &str = "tickwell";
pub(super) const STAGE_ID: &str = "tickwell-stage";

/// Its size comes from the stage alone, so that setting its pixels cannot change the layout.
const CANVAS: &str = "position:absolute;left:0;top:0;width:100%;height:100%;outline:none;\
    touch-action:none;user-select:none";
/// With smaller letters, iOS zooms in on the field.
const FIELD: &str = "position:absolute;left:0;top:0;width:1px;height:16px;padding:0;border:0;\
    font-size:16px;opacity:0;pointer-events:none";

pub(super) struct Page {
    pub window: web_sys::Window,
    pub document: Document,
    /// Holds the rest. It is what goes fullscreen, since nothing outside that can have the focus.
    pub stage: HtmlElement,
    pub surface: Surface,
    /// Unseen. It has the focus during text entry, as input methods and screen keyboards need.
    pub field: HtmlInputElement,
}

impl Page {
    pub fn build(attributes: &WindowAttributes) -> Result<Self> {
        let no_page = || Error::NoDisplay("this is a worker, or a page with no body yet".into());
        let window = web_sys::window().ok_or_else(no_page)?;
        let document = window.document().ok_or_else(no_page)?;
        let body = document.body().ok_or_else(no_page)?;
        if document.get_element_by_id(STAGE_ID).is_some() {
            return Err(Error::Window("a page can run one game; give each an iframe".into()));
        }
        Self::build_in(window, document, body.into(), attributes)
            .map_err(|thrown| Error::Window(js::failure(thrown)))
    }

    fn build_in(
        window: web_sys::Window,
        document: Document,
        body: Element,
        attributes: &WindowAttributes,
    ) -> Result<Self, JsValue> {
        let place = document.get_element_by_id(PLACE_ID);
        let [width, height] = attributes.size();
        let layout = match (attributes.resizable, &place) {
            (false, _) => format!("position:relative;width:{width}px;height:{height}px"),
            (true, None) => "position:fixed;inset:0".into(),
            // The ratio counts only where the page gives its element no height.
            (true, Some(_)) => {
                format!("position:relative;width:100%;height:100%;aspect-ratio:{width}/{height}")
            }
        };
        if place.is_none() {
            document.set_title(&attributes.title);
            if let Some(icon) = &attributes.icon {
                // A browser that guards against fingerprinting may refuse, and the game goes on.
                let _ = set_icon(&document, icon);
            }
        }
        let style = format!("{layout};overflow:hidden;background:#000");
        let stage: HtmlElement = add(&document, &place.unwrap_or(body), "div", &style)?;
        stage.set_id(STAGE_ID);
        let canvas: HtmlCanvasElement = add(&document, &stage, "canvas", CANVAS)?;
        canvas.set_tab_index(0);
        canvas.set_attribute("role", "application")?;
        canvas.set_attribute("aria-label", &attributes.title)?;
        let field: HtmlInputElement = add(&document, &stage, "input", FIELD)?;
        field.set_tab_index(-1);
        field.set_attribute("autocomplete", "off")?;
        field.set_attribute("autocapitalize", "off")?;
        let surface = Surface::new(canvas);
        surface.fit();
        Ok(Self { window, document, stage, surface, field })
    }

    /// Whether the keyboard would talk to the game if the page had the focus.
    pub fn is_active(&self) -> bool {
        self.stage.contains(self.document.active_element().as_deref())
    }

    pub fn has_focus(&self) -> bool {
        self.is_active() && self.document.has_focus().unwrap_or(true)
    }

    /// Takes the focus, without scrolling the page to the game.
    pub fn focus(&self, is_typing: bool) {
        let options = web_sys::FocusOptions::new();
        options.set_prevent_scroll(true);
        let element: &HtmlElement = if is_typing { &self.field } else { self.surface.canvas() };
        let _ = element.focus_with_options(&options);
    }

    /// Starts the game anew if the Back button returns to this page after the game has ended.
    pub fn reload_if_shown_again(&self) {
        let location = js::get(&self.window, "location");
        let reload = Closure::once_into_js(move || js::order(&location, "reload", &[]));
        let _ = self.window.add_event_listener_with_callback("pageshow", reload.unchecked_ref());
    }

    /// Takes the focus unless something else in the page has it.
    pub fn focus_if_free(&self) {
        if self.document.active_element() == self.document.body().map(Element::from) {
            self.focus(false);
        }
    }
}

/// Shows an icon in the page's tab.
fn set_icon(document: &Document, icon: &Icon) -> Result<(), JsValue> {
    let canvas: HtmlCanvasElement = document.create_element("canvas")?.dyn_into()?;
    canvas.set_width(icon.width);
    canvas.set_height(icon.height);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.dyn_into()?;
    let image = ImageData::new_with_u8_clamped_array(Clamped(icon.rgba.as_slice()), icon.width)?;
    context.put_image_data(&image, 0.0, 0.0)?;
    let link = document.create_element("link")?;
    link.set_attribute("rel", "icon")?;
    link.set_attribute("href", &canvas.to_data_url()?)?;
    document.query_selector("head")?.ok_or(JsValue::NULL)?.append_child(&link).map(drop)
}

/// Adds an element. A strict content security policy allows a style set this way, but no attribute.
pub(super) fn add<T: JsCast>(
    document: &Document,
    parent: &Element,
    tag: &str,
    style: &str,
) -> Result<T, JsValue> {
    let element: HtmlElement = document.create_element(tag)?.dyn_into()?;
    element.style().set_css_text(style);
    parent.append_child(&element)?;
    Ok(element.dyn_into()?)
}
