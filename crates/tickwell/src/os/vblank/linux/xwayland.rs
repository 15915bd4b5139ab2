//! Tells XWayland from an X server that drives a display.

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::randr::ConnectionExt;
use x11rb::rust_connection::RustConnection;

pub fn is_xwayland(connection: &RustConnection) -> bool {
    let has_extension = matches!(connection.extension_information("XWAYLAND"), Ok(Some(_)));
    shows_signs(has_extension, first_output_name(connection).as_deref())
}

/// A new XWayland has an extension of its own. An old one is known only by its outputs' names.
fn shows_signs(has_extension: bool, output_name: Option<&[u8]>) -> bool {
    has_extension || output_name.is_some_and(|name| name.starts_with(b"XWAYLAND"))
}

fn first_output_name(connection: &RustConnection) -> Option<Vec<u8>> {
    let root = connection.setup().roots.first()?.root;
    let screen = connection.randr_get_screen_resources_current(root).ok()?.reply().ok()?;
    let output =
        connection.randr_get_output_info(*screen.outputs.first()?, screen.config_timestamp);
    Some(output.ok()?.reply().ok()?.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn xwayland_is_known_by_its_extension_or_by_the_names_of_its_outputs() {
        assert!(shows_signs(true, Some(b"DP-1")));
        assert!(shows_signs(false, Some(b"XWAYLAND0")));
        assert!(!shows_signs(false, Some(b"DP-1")));
        assert!(!shows_signs(false, None));
    }
}
