//! Plays a recording that is dropped on the page.
//!
//! A replay needs the game as it was at its start. So the file is put in the browser's database, the
//! page is loaded again, and the new game takes it from there. Receiving it uses callbacks and no task,
//! because it must still work after a panic, which stops all tasks.

use std::path::PathBuf;
use std::rc::Rc;

use js_sys::{Promise, Uint8Array, global};
use tickwell_core::{Replay, ReplayError};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Event;

use super::page::Page;
use super::{js, notice};
use crate::Error;
use crate::host::files::{MAX_SEEKABLE_BYTES, check_game_of};

/// The name of the database and of its one store.
const NAME: &str = "tickwell-dropped";

/// A recording that the page's last game has left for this one.
pub(super) struct Dropped {
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

/// Takes the drops of files on the game called `game`, for as long as the page lives.
pub(super) fn listen(page: &Page, game: &str) {
    let game: Rc<str> = game.into();
    let on = |name, handle: Box<dyn Fn(JsValue)>| {
        let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            let transfer = js::get(&event, "dataTransfer");
            let has_files = js::call(&js::get(&transfer, "types"), "includes", &["Files".into()]);
            // The browser would otherwise leave the game, to show the file.
            if has_files.is_ok_and(|it| it.is_truthy()) {
                event.prevent_default();
                handle(js::get(&js::get(&transfer, "files"), "0"));
            }
        });
        let _ = page
            .stage
            .add_event_listener_with_callback(name, listener.into_js_value().unchecked_ref());
    };
    on("dragover", Box::new(drop));
    on("drop", Box::new(move |file| read(&file, Rc::clone(&game))));
}

fn read(file: &JsValue, game: Rc<str>) {
    let Some(name) = js::get(file, "name").as_string() else { return };
    if js::get(file, "size").as_f64().is_some_and(|size| size > MAX_SEEKABLE_BYTES as f64) {
        let cause = ReplayError::Unreadable("a page plays none of over 256 MiB".into());
        return notice::show_briefly(&Error::Replay { path: name.into(), cause }.to_string());
    }
    let check = Closure::once_into_js(move |buffer: JsValue| {
        let path = PathBuf::from(&name);
        let replay = Replay::from_bytes(Uint8Array::new(&buffer).to_vec());
        let replay = replay.map_err(|cause| Error::Replay { path: path.clone(), cause });
        match replay.and_then(|replay| check_game_of(&replay, &game, None, &path)) {
            Ok(()) => hand_to_next_page(name, buffer),
            Err(error) => notice::show_briefly(&error.to_string()),
        }
    });
    let reading = js::call(file, "arrayBuffer", &[]);
    let failed = Closure::once_into_js(refuse);
    reading.and_then(|it| js::call(&it, "then", &[check, failed])).map_or_else(refuse, drop);
}

fn refuse(thrown: JsValue) {
    notice::show_briefly(&format!("cannot play the dropped file: {}", js::failure(thrown)));
}

fn hand_to_next_page(name: String, buffer: JsValue) {
    let reload = move |_| {
        let marked =
            js::call(&js::get(&global(), "sessionStorage"), "setItem", &[key(), name.into()]);
        marked
            .and_then(|_| js::call(&js::get(&global(), "location"), "reload", &[]))
            .map_or_else(refuse, drop);
    };
    let put = move |store: &JsValue| js::call(store, "put", &[buffer, key()]);
    transact(put, Box::new(move |done| done.map_or_else(refuse, reload)));
}

/// Takes the recording that was dropped just before this page was loaded, if there was one.
pub(super) async fn take() -> Option<Dropped> {
    let marks = js::get(&global(), "sessionStorage");
    let name = js::call(&marks, "getItem", &[key()]).ok()?.as_string()?;
    js::call(&marks, "removeItem", &[key()]).ok()?;
    let taking = Promise::new(&mut |resolve, reject| {
        let take = |store: &JsValue| {
            let request = js::call(store, "get", &[key()])?;
            js::call(store, "delete", &[key()]).and(Ok(request))
        };
        let settle = move |done: Result<JsValue, JsValue>| {
            let _ = done.map_or_else(|it| reject.call1(&it, &it), |it| resolve.call1(&it, &it));
        };
        transact(take, Box::new(settle));
    });
    let buffer = JsFuture::from(taking).await.map_err(refuse).ok()?;
    Some(Dropped { name: name.into(), bytes: Uint8Array::new(&buffer).to_vec() })
}

/// A site may have several games, each on a page of its own.
fn key() -> JsValue {
    let page = js::get(&js::get(&global(), "location"), "pathname").as_string().unwrap_or_default();
    format!("{NAME}:{page}").into()
}

type Done = Box<dyn FnOnce(Result<JsValue, JsValue>)>;

/// Has `work` make a request of the store. Once all is written, `done` gets that request's result.
fn transact(work: impl FnOnce(&JsValue) -> Result<JsValue, JsValue> + 'static, done: Done) {
    let opening = match js::call(&js::get(&global(), "indexedDB"), "open", &[NAME.into()]) {
        Ok(opening) => opening,
        Err(thrown) => return done(Err(thrown)),
    };
    let create = |event: JsValue| {
        let database = js::get(&js::get(&event, "target"), "result");
        let _ = js::call(&database, "createObjectStore", &[NAME.into()]);
    };
    js::set(&opening, "onupgradeneeded", &Closure::once_into_js(create));
    await_end(&opening.clone(), ["onsuccess", "onerror"], move |opened| {
        let begun = opened.and_then(|()| {
            let database = js::get(&opening, "result");
            let transaction =
                js::call(&database, "transaction", &[NAME.into(), "readwrite".into()])?;
            Ok((work(&js::call(&transaction, "objectStore", &[NAME.into()])?)?, transaction))
        });
        match begun {
            Ok((request, transaction)) => {
                await_end(&transaction, ["oncomplete", "onabort"], move |ended| {
                    done(ended.map(|()| js::get(&request, "result")));
                })
            }
            Err(thrown) => done(Err(thrown)),
        }
    });
}

/// Calls `then` at the first of the two `handlers` of a request or a transaction, with its error if any.
fn await_end(
    target: &JsValue,
    handlers: [&str; 2],
    then: impl FnOnce(Result<(), JsValue>) + 'static,
) {
    let ended = target.clone();
    let callback = Closure::once_into_js(move || {
        let error = js::get(&ended, "error");
        then(if error.is_truthy() { Err(error) } else { Ok(()) });
    });
    handlers.iter().for_each(|name| js::set(target, name, &callback));
}
