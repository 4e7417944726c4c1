//! A small glTF file for the tests to edit, and those that other tools wrote.

use super::*;
pub use serde_json::{Value, json};

pub const FLOAT: u32 = 5126;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const UNSIGNED_SHORT: u32 = 5123;

/// One level, as `samples/make.mjs` has several tools save it.
pub const SAVED_BY_TOOLS: [(&str, &[u8]); 5] = [
    ("plain.glb", include_bytes!("samples/plain.glb")),
    ("draco.glb", include_bytes!("samples/draco.glb")),
    ("quantised.glb", include_bytes!("samples/quantised.glb")),
    ("meshopt_instanced.glb", include_bytes!("samples/meshopt_instanced.glb")),
    ("meshopt_khr_floats.glb", include_bytes!("samples/meshopt_khr_floats.glb")),
];

#[derive(Clone)]
pub struct Sample {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Sample {
    /// A unit square that faces up, scaled to 4 by 6 m and moved to (1, 2, 3) by nested nodes, with a
    /// texture that is missing.
    pub fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "extensionsRequired": ["KHR_texture_basisu"],
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "translation": [1, 2, 3], "children": [1] }, { "scale": [4, 1, 6], "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
            "textures": [{ "source": 0 }],
            "images": [{ "uri": "gone.png" }],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{ "byteLength": 0 }],
        });
        let mut sample = Self { json, buffer: Vec::new() };
        sample.floats("VEC3", &[[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
        sample.indices(&[0, 1, 2, 0, 2, 3]);
        sample.json["accessors"][0]["min"] = json!([0, 0, 0]);
        sample.json["accessors"][0]["max"] = json!([1, 0, 1]);
        sample
    }

    pub fn saved_by_a_tool(name: &str) -> Self {
        let (_, bytes) = SAVED_BY_TOOLS.iter().find(|(other, _)| *other == name).unwrap();
        let (json, buffer) = draco_gltf::parse_glb_json_and_bin(bytes).unwrap();
        Self { json: serde_json::from_slice(json).unwrap(), buffer: buffer.unwrap().into() }
    }

    /// Sets the value at a JSON pointer, and makes any objects on the way to it.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let place = pointer.split('/').skip(1).fold(&mut self.json, |at, key| match key.parse() {
            Ok::<usize, _>(index) => &mut at[index],
            Err(_) => &mut at[key],
        });
        *place = value;
        self
    }

    /// Adds to the array at a JSON pointer, and returns the new index.
    pub fn push(&mut self, pointer: &str, value: Value) -> usize {
        let list = self.json.pointer_mut(pointer).unwrap().as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push(
            "/bufferViews",
            json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() }),
        )
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "/accessors",
            json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }),
        )
    }

    pub fn floats<const N: usize>(&mut self, kind: &str, values: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = values.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
        self.accessor(kind, FLOAT, values.len(), &bytes)
    }

    pub fn indices(&mut self, values: &[u16]) -> usize {
        let bytes: Vec<u8> = values.iter().flat_map(|x| x.to_le_bytes()).collect();
        self.accessor("SCALAR", UNSIGNED_SHORT, values.len(), &bytes)
    }

    /// An accessor with no data.
    pub fn zeros(&mut self, kind: &str, count: u64) -> usize {
        self.push("/accessors", json!({ "componentType": FLOAT, "count": count, "type": kind }))
    }

    /// Gives the square's node `EXT_mesh_gpu_instancing`.
    pub fn instanced(self, attributes: Value) -> Self {
        self.with("/extensionsUsed", json!(["EXT_mesh_gpu_instancing"]))
            .with("/nodes/1/extensions/EXT_mesh_gpu_instancing/attributes", attributes)
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.buffer.len())];
        let heads = [[word(json.len()), *b"JSON"], [word(self.buffer.len()), *b"BIN\0"]];
        [
            header.as_flattened(),
            heads[0].as_flattened(),
            &json,
            heads[1].as_flattened(),
            &self.buffer,
        ]
        .concat()
    }

    pub fn load(&self) -> Result<Level, String> {
        load_one("sample.glb", self.glb())
    }

    #[track_caller]
    pub fn assert_measures(&self, area: Real, mins: [Real; 3], maxs: [Real; 3]) {
        assert_eq!(measure(&self.load().unwrap()), (area, mins.into(), maxs.into()));
    }

    #[track_caller]
    pub fn assert_is_the_square(&self) {
        self.assert_measures(24.0, [1.0, 2.0, 3.0], [5.0, 2.0, 9.0]);
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_refused(self.load(), "sample.glb", cause);
    }
}
