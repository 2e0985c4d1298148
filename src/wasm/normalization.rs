//! Stands in for the `unicode_normalization` crate, whose tables are a tenth of the download. Browsers have their own.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
    fn normalize(text: &str) -> String;
}

pub trait UnicodeNormalization {
    fn nfc(self) -> impl Iterator<Item = char>;
}

impl UnicodeNormalization for &str {
    fn nfc(self) -> impl Iterator<Item = char> {
        normalize(self).chars().collect::<Vec<_>>().into_iter()
    }
}
