//! A panic reaches JavaScript only as "unreachable". This logs its message, and keeps it for the error that users see.

use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local!(static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) });

#[wasm_bindgen(start)]
fn set_panic_hook() {
    std::panic::set_hook(Box::new(|info| {
        LAST_PANIC.set(Some(info.to_string()));
        console_error_panic_hook::hook(info);
    }));
}

#[wasm_bindgen]
pub fn take_panic_message() -> Option<String> {
    LAST_PANIC.take()
}
