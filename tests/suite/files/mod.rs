//! The loader of level files.

mod gltf_faults;
mod gltf_geometry;
mod gltf_sample;

use arena::Level;
use arena::file::{Import, MOST_BYTES, ROOT, list, load};
use rapier3d::prelude::*;
use std::path::Path;

/// An L-shaped floor of 75 m², whose first corner cannot see all the others, and a 40 m² wall.
const CLEAN: &str = "v 10 0 5\nv 10 0 0\nv 0 0 0\nv 0 0 10\nv 5 0 10\nv 5 0 5\nf 1 2 3 4 5 6\n\
                     v 0 4 0\nv 10 4 0\nf 3 2 8 7\n";

fn load_files(files: &[(&str, &[u8])], import: &Import) -> Result<Level, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    load(&folder.path().join(files[0].0), import).map_err(|error| error.to_string())
}

fn load_one(name: &str, bytes: impl AsRef<[u8]>) -> Result<Level, String> {
    load_files(&[(name, bytes.as_ref())], &Import::default())
}

fn triangles(level: &Level) -> impl Iterator<Item = Triangle> {
    level.pieces[0].collider.shape().as_trimesh().unwrap().triangles()
}

fn area(triangle: Triangle) -> Real {
    triangle.scaled_normal().length() / 2.0
}

/// The area and the bounds, to a millimetre.
fn measure(level: &Level) -> (Real, Vector, Vector) {
    let area: Real = triangles(level).map(area).sum();
    let round = |v: Vector| (v * 1e3).round() / 1e3;
    ((area * 1e3).round() / 1e3, round(level.bounds().mins), round(level.bounds().maxs))
}

#[track_caller]
fn assert_refused(result: Result<Level, String>, name: &str, cause: &str) {
    let message = result.err().expect("the file is refused");
    assert!(message.contains(name) && message.contains(cause), "{message}");
}

#[test]
fn obj_files_as_tools_save_them_give_the_same_level() {
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: Vec<(&str, Vec<u8>)> = vec![
        ("clean.obj", CLEAN.into()),
        ("CRLF.OBJ", CLEAN.replace('\n', "\r\n").into()),
        ("cr.obj", CLEAN.replace('\n', "\r").into()),
        ("bom.obj", format!("\u{feff}{CLEAN}").into()),
        ("utf16.obj", utf16),
        ("latin1.obj", [b"# caf\xe9\no \xe9\n", CLEAN.as_bytes()].concat()),
        ("negative.obj", CLEAN.replace("f 3 2 8 7", "f -6 -7 -1 -2").into()),
        (
            "materials.obj",
            format!(
                "mtllib gone.mtl\nusemtl\nvt 0\n{}",
                CLEAN.replace("f 3 2 8 7", "g wall\nf 3/1/9 2/1/9 8//9 7/1")
            )
            .into(),
        ),
        ("backslash.obj", CLEAN.replace("f 3 2 8 7", "g walls\\\nf 3 2 8 7").into()),
        ("degenerate.obj", format!("{CLEAN}f 1 1 2\nf 1 2 2 1\nl 1 2\n").into()),
        (
            "loose.obj",
            CLEAN
                .replace("v 0 4 0", "\tv  0 4e0\t0 1 1 1 1 # a corner")
                .replace("f 1 2 3", "f 1 2 \\\n3")
                .trim_end()
                .into(),
        ),
    ];
    for (name, bytes) in variants {
        assert_eq!(
            measure(&load_one(name, bytes).unwrap()),
            (115.0, Vector::ZERO, Vector::new(10.0, 4.0, 10.0)),
            "{name}"
        );
    }
}

#[test]
fn bad_obj_files_get_a_message_with_the_file_and_the_cause() {
    for (text, cause) in [
        (String::new(), "empty"),
        ("just some words".into(), "no faces"),
        (CLEAN[..CLEAN.len() - 5].into(), "truncated"),
        (format!("{CLEAN}v 1 2"), "line 11"),
        (format!("{CLEAN}f //1 //1 //1"), "line 11: a corner"),
        (format!("{CLEAN}f 1 2 /3"), "line 11: a corner"),
        (format!("{CLEAN}f 1 2 3 \\"), "truncated"),
        (format!("{CLEAN}surf 0 1 0 1 1 2 3 4"), "free-form"),
        (
            format!("{CLEAN}{}", format!("f {}\n", "1 2 ".repeat(5000)).repeat(11)),
            "thousands of corners",
        ),
        (format!("{CLEAN}f 1 2 9"), "out of range"),
        (format!("{CLEAN}f 1 2 0"), "out of range"),
        (format!("{CLEAN}f 1 2 -99"), "out of range"),
        (format!("{CLEAN}f 1 2 -9223372036854775808"), "out of range"),
        (CLEAN.replace("v 0 4 0", "v 0 nan 0"), "not finite"),
        (CLEAN.replace("v 0 4 0", "v 0 4,5 0"), "line 8"),
        (CLEAN.replace("v 0 4 0", "v 0 1e9 0"), "past the limit"),
        ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3".into(), "no floor"),
    ] {
        assert_refused(load_one("bad.obj", text), "bad.obj", cause);
    }
    assert_refused(load_one("level.fbx", CLEAN), "level.fbx", "must end in");

    let import = Import { scale: f64::NAN, ..Import::default() };
    assert_refused(load_files(&[("a.obj", CLEAN.as_bytes())], &import), "a.obj", "scale");

    let huge = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    huge.as_file().set_len(MOST_BYTES + 1).unwrap();
    assert!(load(huge.path(), &Import::default()).err().unwrap().cause.contains("256 MiB"));
}

#[test]
fn scale_z_up_and_spawns_apply() {
    let z_up = b"v 0 0 0\nv 900 0 0\nv 900 600 0\nv 0 600 0\nv 0 0 100\nf 1 2 3 4\nf 1 2 5";
    let import = Import { scale: 0.01, z_up: true, ..Import::default() };
    let level = load_files(&[("a.obj", z_up)], &import).unwrap();
    assert_eq!(measure(&level), (58.5, Vector::new(0.0, 0.0, -6.0), Vector::new(9.0, 1.0, 0.0)));
    assert!(
        level
            .spawns
            .iter()
            .all(|spawn| spawn.y == 0.0 && level.bounds().contains_local_point(*spawn))
    );

    let listed = |list: &[u8], import| load_files(&[("a.obj", z_up), ("a.spawn", list)], &import);
    assert_eq!(
        listed(b"\xef\xbb\xbf1 0 -2\r\n\r\n3,0,-4\r\n", import).unwrap().spawns,
        [Vector::new(1.0, 0.0, -2.0), Vector::new(3.0, 0.0, -4.0)]
    );
    assert_eq!(
        listed(b"1 0 -2", Import { spawn: Some(Vector::ONE), ..import }).unwrap().spawns,
        [Vector::ONE]
    );
    assert_refused(listed(b"1 0 -2\n1 inf 2", import), "a.spawn", "line 2");
}

#[test]
fn a_found_spawn_has_headroom() {
    // A ceiling 1 m up covers all of the floor but its last 2 m.
    let text = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\nv 0 1 0\nv 0 1 9\nv 7 1 9\nv 7 1 0\nf 8 7 6 5";
    let spawns = load_one("a.obj", text).unwrap().spawns;
    assert!(
        !spawns.is_empty() && spawns.iter().all(|spawn| spawn.x > 7.3 && spawn.y == 0.0),
        "{spawns:?}"
    );
}

#[test]
#[ignore = "needs a folder of files as their authors saved them in SUREFOOT_ORIGINAL_LEVELS"]
fn original_level_files_load() {
    let folder =
        std::env::var_os("SUREFOOT_ORIGINAL_LEVELS").expect("SUREFOOT_ORIGINAL_LEVELS is set");
    for path in list(&Path::new(ROOT).join(folder)).unwrap() {
        let level = load(&path, &Import::default()).unwrap_or_else(|error| panic!("{error}"));
        let ticks = arena::wander::wander(&level, arena::Driver::Control, Default::default(), 1);
        let grounded = ticks.take(600).filter(|tick| tick.grounded).count();
        assert!(grounded > 200, "{}", path.display());
    }
}
