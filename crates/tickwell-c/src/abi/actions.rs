//! Actions, and the files that hold their bindings.

use tickwell::{Bindings, BindingsFile, parse_binding};

use super::{CText, tw_loop, with};
use crate::buttons::Source;
use crate::error::Error;
use crate::session::Session;

#[unsafe(no_mangle)]
pub extern "C" fn tw_bind(handle: *mut tw_loop, action: i32, name: CText, bindings: CText) -> bool {
    let bound = with("tw_bind", handle, |session| {
        let Some(Source::Action(action)) = Source::of_code(action) else {
            let expected = "TW_ACTION plus a number below 256";
            return Err(Error::Range { name: "action", given: action.into(), expected });
        };
        let name = name.text("name")?;
        let mut list = Vec::new();
        for text in bindings.text("bindings")?.split(',').filter(|it| !it.trim().is_empty()) {
            let of_action = |cause| Error::of(format!("cannot bind {name:?}: {cause}"));
            list.extend(parse_binding(text).map_err(of_action)?);
        }
        let mut names = session.action_names.borrow_mut();
        if names.iter().any(|(its, its_name)| *its != action && its_name == name) {
            return Err(Error::NameTaken(name.into()));
        }
        match names.iter_mut().find(|(its, _)| *its == action) {
            Some((_, earlier)) => *earlier = name.into(),
            None => names.push((action, name.into())),
        }
        let mut all = session.bindings.borrow().clone();
        all.set(action, list);
        session.rebind(all);
        Ok(())
    });
    bound.is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_load_bindings(handle: *mut tw_loop, path: CText) -> bool {
    let loaded = with("tw_load_bindings", handle, |session| {
        let mut named = named_bindings(session);
        named.load(&path.path("path")?).map_err(Error::of)?;
        let mut numbered = Bindings::new();
        for (action, name) in session.action_names.borrow().iter() {
            numbered.set(*action, named.of(name.clone()).iter().copied());
        }
        session.rebind(numbered);
        Ok(())
    });
    loaded.is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn tw_save_bindings(handle: *mut tw_loop, path: CText) -> bool {
    let saved = with("tw_save_bindings", handle, |session| {
        let path = path.path("path")?;
        match session.is_live() && session.view().counts {
            true => named_bindings(session).save(&path).map_err(Error::of),
            false => Ok(()),
        }
    });
    saved.is_some()
}

fn named_bindings(session: &Session) -> Bindings<String> {
    let mut named = Bindings::new();
    for (action, name) in session.action_names.borrow().iter() {
        named.set(name.clone(), session.bindings.borrow().of(*action).iter().copied());
    }
    named
}
