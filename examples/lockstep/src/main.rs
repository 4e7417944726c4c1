//! Plays seeded worlds, and prints a hash of every bit of each. `.ci/platforms` compares these between targets.
//!
//! Nothing here may use the platform's maths or draw a `usize`, or the worlds themselves would differ.

mod play;
mod worlds;

use play::Census;
use worlds::KINDS;

/// For each kind of world. It is set at the build, since wasm has no environment.
fn seeds() -> u32 {
    option_env!("SUREFOOT_PLATFORM_SEEDS").map_or(4, |it| it.parse().expect("a whole number"))
}

fn main() {
    let mut census = Census::default();
    (0..plays()).for_each(|number| println!("{number} {:016x}", play(number, &mut census)));
    census.assert_full();
}

fn play(number: u32, census: &mut Census) -> u64 {
    play::hash(KINDS[(number / seeds()) as usize], number.into(), census)
}

/// How many there are. On wasm, which cannot print, `run.mjs` calls this and the next.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn plays() -> u32 {
    KINDS.len() as u32 * seeds()
}

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn hash_of(number: u32) -> u64 {
    play(number, &mut Census::default())
}
