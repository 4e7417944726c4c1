//! glTF files that are refused.

use super::gltf_sample::*;
use super::*;

#[test]
fn bad_gltf_files_get_a_message_with_the_file_and_the_cause() {
    for (pointer, value, cause) in [
        ("/accessors/0/count", json!(3), "out of range"),
        ("/accessors/0/count", json!(5), "out of range"),
        ("/accessors/0/count", json!(4_000_000_000u32), "limit"),
        ("/accessors/0/count", json!(3.5), "accessors[0].count"),
        ("/accessors/1/componentType", json!(FLOAT), "wrong type"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "out of range"),
        ("/meshes/0/primitives/0/mode", json!(7), "mode"),
        ("/nodes/0/children", json!([0]), "ancestor"),
        ("/nodes/0/children", json!([1, 1]), "two parents"),
        ("/nodes/1/scale", json!([1e30, 1, 1]), "past the limit"),
        ("/nodes/1/skin", json!(0), "skin 0 is out of range"),
        ("/buffers/0/byteLength", json!(600), "truncated"),
        ("/bufferViews/0/byteStride", json!(4), "stride"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/asset/minVersion", json!("2.9"), "glTF 2.9"),
        ("/accessors/1/normalized", json!(true), "normalized"),
    ] {
        Sample::square().with(pointer, value).assert_refused(cause);
    }
    let mut sample = Sample::square();
    sample.buffer[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    sample.assert_refused("not finite");
    let whole = Sample::square().glb();
    (1..whole.len()).step_by(7).for_each(|length| {
        assert_refused(load_one("cut.glb", &whole[..length]), "cut.glb", "truncated")
    });
}

#[test]
fn arrays_that_belong_together_must_be_of_one_length() {
    let mut sample = Sample::square();
    let (two, three) = (sample.zeros("VEC3", 2), sample.zeros("VEC3", 3));
    sample
        .clone()
        .instanced(json!({ "TRANSLATION": two, "SCALE": three }))
        .assert_refused("differ in length");
    sample
        .with("/meshes/0/primitives/0/targets", json!([{ "POSITION": two }]))
        .with("/meshes/0/weights", json!([1]))
        .assert_refused("differ in length");
}

#[test]
fn what_may_change_geometry_and_is_not_read_is_refused_by_name() {
    for (pointer, value, name) in [
        ("/extensionsRequired", json!(["VENDOR_mesh_zip"]), "VENDOR_mesh_zip"),
        (
            "/extensionsRequired",
            json!(["KHR_materials_displacement"]),
            "KHR_materials_displacement",
        ),
        ("/extensionsRequired", json!(["VENDOR_blendshapes"]), "VENDOR_blendshapes"),
        ("/extensionsRequired", json!(["VENDOR_materials_displace"]), "VENDOR_materials_displace"),
        ("/extensionsUsed", json!(["CESIUM_RTC"]), "CESIUM_RTC"),
        ("/extensionsUsed", json!(["OMI_physics_shape"]), "OMI_physics_shape"),
        ("/nodes/0/externalAsset", json!(0), "externalAsset"),
    ] {
        let sample = Sample::square().with(pointer, value);
        sample.assert_refused(name);
        sample.assert_refused("--ignore-unsupported");
        let import = Import { ignore_unsupported: true, ..Import::default() };
        assert_eq!(measure(&load_files(&[("a.glb", &sample.glb())], &import).unwrap()).0, 24.0);
    }
}

#[test]
fn the_limits_hold_after_instancing_and_decoding() {
    let instances = |count| {
        let mut sample = Sample::square();
        let places = sample.zeros("VEC3", count);
        sample.instanced(json!({ "TRANSLATION": places }))
    };
    instances(2_000_001).assert_refused("limit of 4000000 triangles");
    instances(1 << 40).assert_refused("limit");
    let mut far = Sample::square();
    let places = far.floats("VEC3", &[[0.0; 3], [9000.0, 0.0, 0.0]]);
    far.instanced(json!({ "TRANSLATION": places })).assert_refused("past the limit");

    let mut meshopt = Sample::saved_by_a_tool("meshopt_instanced.glb");
    for view in meshopt.json["bufferViews"].as_array_mut().unwrap() {
        view["extensions"]["EXT_meshopt_compression"]["count"] = json!(300_000_000);
    }
    meshopt.assert_refused("limit of 256 MiB");

    // Each node is small in the file, and its mesh has 1152 triangles once decoded.
    let mut draco = Sample::saved_by_a_tool("draco.glb");
    let nodes: Vec<usize> = (0..3500).map(|_| draco.push("/nodes", json!({ "mesh": 0 }))).collect();
    draco.with("/scenes/0/nodes", json!(nodes)).assert_refused("limit of 4000000 triangles");
}

#[test]
fn a_small_file_cannot_ask_for_endless_work() {
    // Ten thousand nodes, each with ten thousand primitives that add nothing.
    let lines = vec![json!({ "attributes": { "POSITION": 0 }, "mode": 1 }); 10_000];
    Sample::square()
        .with("/meshes/0/primitives", json!(lines))
        .with("/nodes", json!(vec![json!({ "mesh": 0 }); 10_000]))
        .with("/scenes/0/nodes", json!((0..10_000).collect::<Vec<_>>()))
        .assert_refused("limit");
}

#[test]
fn a_small_file_cannot_ask_for_gigabytes() {
    let mut strip = Sample::square().with("/meshes/0/primitives/0/mode", json!(5));
    strip.json["accessors"][1] =
        json!({ "componentType": UNSIGNED_BYTE, "count": 250_000_000, "type": "SCALAR" });
    let refusal =
        allocation_counter::measure(|| strip.assert_refused("limit of 4000000 triangles"));
    assert!(refusal.bytes_max < 1 << 20, "{refusal:?}");

    let nodes =
        format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{}{{}}]}}"#, "{},".repeat(1_000_000));
    assert_refused(load_one("nodes.gltf", nodes), "nodes.gltf", "limit of 1000000 objects");
}

#[test]
fn no_spawn_is_looked_for_among_more_triangles_than_a_move_can_bear() {
    let mut sample = Sample::square();
    let places = sample.zeros("VEC3", 11_000);
    sample.instanced(json!({ "TRANSLATION": places })).assert_refused("give --spawn");
}

#[test]
fn no_changed_byte_of_a_glb_causes_a_panic() {
    let (folder, import) =
        (tempfile::tempdir().unwrap(), Import { spawn: Some(Vector::ZERO), ..Import::default() });
    let path = folder.path().join("a.glb");
    let is_refused = |whole: &[u8], at: usize, byte: u8| {
        let mut bytes = whole.to_vec();
        bytes[at] = byte;
        std::fs::write(&path, bytes).unwrap();
        load(&path, &import).is_err()
    };
    let whole = Sample::square().glb();
    let changes = (0..whole.len()).flat_map(|at| [0, b'0', b'9', b'X', 255].map(|byte| (at, byte)));
    assert!(changes.filter(|(at, byte)| is_refused(&whole, *at, *byte)).count() > 2000);

    let mut random = fastrand::Rng::with_seed(0);
    for (name, whole) in SAVED_BY_TOOLS {
        // Mostly digits, which leave the JSON whole and so reach the decoders.
        let changes = (0..300).map(|_| (random.usize(..whole.len()), random.u8(b'-'..=b'9')));
        assert!(changes.filter(|(at, byte)| is_refused(whole, *at, *byte)).count() > 10, "{name}");
    }
}
