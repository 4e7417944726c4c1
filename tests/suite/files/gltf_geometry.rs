//! Whatever moves, adds or hides geometry in a valid glTF file.

use super::gltf_sample::*;
use super::*;

const PRIMITIVE: &str = "/meshes/0/primitives/0";

#[test]
fn gltf_and_glb_apply_node_transforms_and_need_no_textures() {
    let square = Sample::square();
    let binary = load_one("a.GLB", square.glb());
    let Sample { mut json, buffer } = square;
    json["buffers"][0]["uri"] = "my%20data.bin".into();
    let text = format!("\u{feff}{json:#}").replace('\n', "\r\n");
    let beside =
        load_files(&[("a.gltf", text.as_bytes()), ("my data.bin", &buffer)], &Import::default());
    assert_refused(load_one("a.gltf", text), "a.gltf", "my data.bin");
    let escaped: String = buffer.iter().map(|byte| format!("%{byte:02x}")).collect();
    json["buffers"][0]["uri"] = format!("data:application/octet-stream,{escaped}").into();
    for level in [binary, beside, load_one("a.gltf", json.to_string())] {
        assert_eq!(
            measure(&level.unwrap()),
            (24.0, Vector::new(1.0, 2.0, 3.0), Vector::new(5.0, 2.0, 9.0))
        );
    }
}

#[test]
fn a_level_is_the_same_however_a_tool_compressed_it() {
    let expected: Value = serde_json::from_str(include_str!("samples/measured.json")).unwrap();
    let (whole, centre): (Real, [Real; 3]) =
        serde_json::from_value(json!([expected["area"], expected["centre"]])).unwrap();
    let plain = load_one("plain.glb", SAVED_BY_TOOLS[0].1).unwrap();
    let total: Real = triangles(&plain).map(area).sum();
    let moment: Vector = triangles(&plain).map(|each| each.center() * area(each)).sum();
    assert!((total - whole).abs() < 0.01 && (moment / total).distance(centre.into()) < 1e-4);

    // The tools round to 14 bits of 24 m, and a turn to 12 bits.
    let alike = |a: &Triangle, b: &Triangle| {
        a.center().distance(b.center()) < 0.005
            && a.normal().unwrap().dot(b.normal().unwrap()) > 0.999
    };
    for (name, bytes) in SAVED_BY_TOOLS {
        let found: Vec<Triangle> = triangles(&load_one(name, bytes).unwrap()).collect();
        assert_eq!(found.len(), triangles(&plain).count(), "{name}");
        assert!(triangles(&plain).all(|a| found.iter().any(|b| alike(&a, b))), "{name}");
    }
}

#[test]
fn a_meshopt_file_needs_no_fallback_buffer() {
    Sample::saved_by_a_tool("meshopt_instanced.glb")
        .with("/buffers/1/uri", json!("gone.bin"))
        .with("/extensionsRequired", json!(["KHR_mesh_quantization"]))
        .load()
        .unwrap();
}

#[test]
fn instances_are_placed_inside_their_node_and_leave_its_children_alone() {
    let mut sample = Sample::square();
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let attributes = json!({
        "TRANSLATION": sample.floats("VEC3", &[[0.0, 1.0, 0.0], [3.0, 0.0, 0.0]]),
        "ROTATION": sample.floats("VEC4", &[[0.0, 0.0, 0.0, 1.0], [0.0, half, 0.0, half]]),
        "SCALE": sample.floats("VEC3", &[[1.0; 3], [2.0, 1.0, 1.0]]),
    });
    let mut sample = sample.instanced(attributes);
    sample.assert_measures(72.0, [1.0, 2.0, -9.0], [17.0, 3.0, 9.0]);
    let child = sample.push("/nodes", json!({ "mesh": 0, "translation": [0, -2, 0] }));
    let sample = sample.with("/nodes/1/children", json!([child]));
    sample.assert_measures(96.0, [1.0, 0.0, -9.0], [17.0, 3.0, 9.0]);
}

#[test]
fn the_default_scene_is_read_or_else_the_first_with_a_mesh() {
    let scenes = |scenes| Sample::square().with("/scenes", scenes);
    scenes(json!([{ "nodes": [0] }, {}])).assert_is_the_square();
    scenes(json!([{ "name": "Empty" }, { "nodes": [0] }])).assert_is_the_square();
    let mut two = scenes(json!([{ "nodes": [2] }, { "nodes": [0] }]));
    two.push("/nodes", json!({ "mesh": 0, "scale": [9, 9, 9] }));
    two.assert_measures(81.0, [0.0; 3], [9.0, 0.0, 9.0]);
    two.with("/scene", json!(1)).assert_is_the_square();
    scenes(json!([{ "nodes": [0] }, {}])).with("/scene", json!(1)).assert_refused("scene 1");
}

#[test]
fn primitives_with_no_faces_are_passed_over() {
    let mut sample = Sample::square();
    let far = sample.floats("VEC3", &[[50.0; 3], [60.0, 0.0, 0.0], [0.0, 70.0, 0.0]]);
    sample.push("/meshes/0/primitives", json!({ "attributes": { "NORMAL": far } }));
    sample.push("/meshes/0/primitives", json!({ "attributes": {}, "indices": 1 }));
    for mode in 0..4 {
        sample.push(
            "/meshes/0/primitives",
            json!({ "attributes": { "POSITION": far }, "mode": mode }),
        );
    }
    sample.assert_is_the_square();
}

#[test]
fn a_nodes_morph_weights_come_before_its_meshs() {
    let mut sample = Sample::square();
    let raised = sample.floats("VEC3", &[[0.0, 2.0, 0.0]; 4]);
    // Sparse, as exporters write a target: only the last two corners move.
    let widened = sample.zeros("VEC3", 4);
    let moved: Vec<u8> =
        [1.0f32, 0.0, 0.0].repeat(2).into_iter().flat_map(f32::to_le_bytes).collect();
    let sparse = json!({
        "count": 2,
        "indices": { "bufferView": sample.view(&[2, 3]), "componentType": UNSIGNED_BYTE },
        "values": { "bufferView": sample.view(&moved) },
    });
    let targets = json!([{ "POSITION": raised }, { "NORMAL": raised }, { "POSITION": widened }]);
    let sample = sample
        .with(&format!("/accessors/{widened}/sparse"), sparse)
        .with(&format!("{PRIMITIVE}/targets"), targets);
    sample.assert_is_the_square();
    let sample = sample.with("/meshes/0/weights", json!([0.5, 1, 0.25]));
    sample.assert_measures(30.0, [1.0, 3.0, 3.0], [6.0, 3.0, 9.0]);
    let sample = sample.with("/nodes/1/weights", json!([-1, 0, 0]));
    sample.assert_measures(24.0, [1.0, 0.0, 3.0], [5.0, 0.0, 9.0]);
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let mut sample = Sample::square();
    let joints = sample.accessor("VEC4", UNSIGNED_BYTE, 4, &[0, 9, 0, 0].repeat(4));
    let more_joints = sample.accessor("VEC4", UNSIGNED_BYTE, 4, &[0, 0, 0, 1].repeat(4));
    let attributes = json!({
        "POSITION": 0,
        "JOINTS_0": joints,
        "WEIGHTS_0": sample.floats("VEC4", &[[0.75, 0.0, 0.0, 0.0]; 4]),
        "JOINTS_1": more_joints,
        "WEIGHTS_1": sample.floats("VEC4", &[[0.0, 0.0, 0.0, 0.25]; 4]),
    });
    let bones = [0, 8]
        .map(|y| sample.push("/nodes", json!({ "translation": [0, y, 0], "scale": [5, 5, 5] })));
    let sample = sample
        .with(&format!("{PRIMITIVE}/attributes"), attributes)
        .with("/nodes/0/children", json!([1, bones[0], bones[1]]))
        .with("/skins", json!([{ "joints": bones }]));
    sample.assert_is_the_square();
    let skinned = sample.with("/nodes/1/skin", json!(0));
    skinned.assert_measures(25.0, [1.0, 4.0, 3.0], [6.0, 4.0, 8.0]);

    let scaled = |scale: [i8; 3]| {
        let set = |sample: Sample, bone: &usize| {
            sample.with(&format!("/nodes/{bone}/scale"), json!(scale))
        };
        bones.iter().fold(skinned.clone(), set)
    };
    scaled([0, 0, 0]).assert_refused("no faces");
    assert!(triangles(&scaled([-5, 5, 5]).load().unwrap()).all(|it| it.scaled_normal().y > 0.0));
}

#[test]
fn a_hidden_node_is_left_out_with_all_below_it() {
    for hiding in [
        json!({ "extensions": { "KHR_node_visibility": { "visible": false } } }),
        json!({ "visible": false }),
        json!({ "scale": [0, 0, 0] }),
        json!({ "scale": [0, 0, 1] }),
    ] {
        let mut sample = Sample::square().with("/scenes/0/nodes", json!([0, 2]));
        sample.push("/nodes", hiding);
        sample.push("/nodes", json!({ "mesh": 0, "extensions": { "KHR_node_visibility": {} } }));
        sample
            .with("/nodes/2/mesh", json!(0))
            .with("/nodes/2/children", json!([3]))
            .with("/extensionsRequired", json!(["KHR_node_visibility"]))
            .assert_is_the_square();
    }
    Sample::square().with("/nodes/1/scale", json!([4, 0, 6])).assert_is_the_square();
    let turn = json!([0.1, 0.5, 0.7, 0.5]);
    let line = Sample::square()
        .with("/nodes/0/scale", json!([1, 0, 0]))
        .with("/nodes/0/rotation", turn.clone());
    line.with("/nodes/1/rotation", turn).assert_refused("no faces");
}

#[test]
fn strips_fans_and_mirrored_nodes_keep_their_fronts() {
    let in_mode = |mode: u8, indices: &[u16]| {
        let mut sample = Sample::square();
        let indices = sample.indices(indices);
        sample.with(
            PRIMITIVE,
            json!({ "attributes": { "POSITION": 0 }, "indices": indices, "mode": mode }),
        )
    };
    let mirror = json!({ "mesh": 0, "matrix": [-4, 0, 0, 0, 0, 1, 0, 0, 0, 0, 6, 0, 4, 0, 0, 1] });
    let mirrored = Sample::square().with("/nodes/1", mirror);
    for sample in [in_mode(5, &[0, 1, 3, 2]), in_mode(6, &[0, 1, 2, 3]), mirrored] {
        sample.assert_is_the_square();
        assert!(triangles(&sample.load().unwrap()).all(|each| each.normal() == Some(Vector::Y)));
    }
}

#[test]
fn positions_may_be_quantised_and_interleaved() {
    for (normalized, one) in [(false, 1), (true, i16::MAX)] {
        let mut sample = Sample::square();
        let corners = [[7, 0, 0, 0], [7, 0, 0, one], [7, one, 0, one], [7, one, 0, 0]];
        let bytes: Vec<u8> = corners.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
        let index = sample.accessor("VEC3", SHORT, 4, &bytes);
        sample
            .with(&format!("/accessors/{index}/normalized"), json!(normalized))
            .with(&format!("/accessors/{index}/byteOffset"), json!(2))
            .with(&format!("/bufferViews/{index}/byteStride"), json!(8))
            .with(&format!("{PRIMITIVE}/attributes/POSITION"), json!(index))
            .with("/extensionsRequired", json!(["KHR_mesh_quantization"]))
            .assert_is_the_square();
    }
}

#[test]
fn a_vertex_that_no_face_uses_is_no_part_of_the_level() {
    let mut sample = Sample::square();
    let mut corners = vec![[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    corners.resize(13_000, [1e9; 3]);
    let shared = sample.floats("VEC3", &corners);
    let primitives = vec![json!({ "attributes": { "POSITION": shared }, "indices": 1 }); 1000];
    let sample = sample.with("/meshes/0/primitives", json!(primitives));
    sample.assert_measures(24_000.0, [1.0, 2.0, 3.0], [5.0, 2.0, 9.0]);
}

#[test]
fn numbers_are_read_as_json_may_write_them() {
    Sample::square()
        .with("/accessors/0/count", json!(4.0))
        .with("/nodes/1/mesh", json!(0.0))
        .assert_is_the_square();
    Sample::square().with("/nodes/1/rotation", json!([0, 0, 0, 0])).assert_is_the_square();
    // In single precision these would not cancel to within a metre.
    Sample::square()
        .with("/nodes/0/translation/0", json!(1e8 + 1.0))
        .with("/nodes/1/translation", json!([-1e8, 0, 0]))
        .assert_is_the_square();
}

#[test]
fn what_has_no_bearing_on_geometry_cannot_make_a_file_fail() {
    let harmless = ["KHR_lights_punctual", "KHR_materials_unlit", "VENDOR_texture_new", "MSFT_lod"];
    let mut sample = Sample::square()
        .with("/extensionsRequired", json!(harmless))
        .with("/extensionsUsed", json!(["VENDOR_notes"]))
        .with("/materials", json!([{ "alphaMode": 7 }]))
        .with("/cameras", json!([{}]))
        .with("/animations", json!([{ "channels": [{ "target": { "path": "pointer" } }] }]));
    sample.push("/buffers", json!({ "uri": "pictures.bin", "byteLength": 9 }));
    sample.push("/accessors", json!({ "componentType": 5131, "count": 1, "type": "MAT2" }));
    sample.assert_is_the_square();
}
