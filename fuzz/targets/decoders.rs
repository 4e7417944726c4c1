//! Feeds each decoder. The first byte picks one, and whatever it lets through is played.

#![no_main]

use arena::fuzz::Target;
use serde::de::DeserializeOwned;

fn read<T: DeserializeOwned>(is_text: bool, bytes: &[u8]) -> Option<T> {
    if is_text { serde_json::from_slice(bytes).ok() } else { postcard::from_bytes(bytes).ok() }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((pick, bytes)) = bytes.split_first() else { return };
    let (is_text, target) = (pick & 8 != 0, Target::default);
    match pick & 7 {
        0..=2 => _ = target().try_state(bytes),
        3 => _ = target().try_intent(bytes),
        4 => _ = read(is_text, bytes).map(|state| target().use_state(&state)),
        5 => _ = read(is_text, bytes).map(|intent| target().use_intent(intent)),
        6 => _ = read(is_text, bytes).map(|(config, moves)| target().use_config(config, moves)),
        _ => _ = read::<(surefoot::CameraConfig, surefoot::net::IntentLimits)>(is_text, bytes),
    }
});
