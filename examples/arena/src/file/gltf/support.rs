//! Which versions and extensions can be read truly.

use super::schema::{Asset, Document, Preamble};

const HONOURED: [&str; 7] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_accessor_float64",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// These move or add geometry, even in a file that does not require them.
const ALTERING: [&str; 10] = [
    "AGI_articulations",
    "CESIUM_RTC",
    "KHR_collision_shapes",
    "KHR_implicit_shapes",
    "KHR_materials_displacement",
    "MSFT_collision_primitives",
    "NV_displacement_micromap",
    "OMI_collider",
    "OMI_physics_shape",
    "WEB3D_quantized_attributes",
];

/// An extension is named VENDOR_scope_feature. Those of these scopes, or their plurals, leave a scene at rest as it is.
const HARMLESS_SCOPES: [&str; 18] = [
    "animation",
    "audio",
    "blend",
    "camera",
    "instance_features",
    "interactivity",
    "light",
    "lightmap",
    "lod",
    "material",
    "mesh_features",
    "node_hoverability",
    "node_selectability",
    "packing",
    "structural_metadata",
    "technique",
    "texture",
    "xmp",
];

const WAY_OUT: &str =
    "export the file without it, or give --ignore-unsupported to load the meshes as they are";

pub fn check_version(preamble: &Preamble) -> Result<(), String> {
    let Asset { version, min_version } = &preamble.asset;
    match (version.split('.').next(), min_version.as_deref()) {
        (Some("2"), None | Some("2.0" | "2.1")) => Ok(()),
        (Some("2"), Some(least)) => {
            Err(format!("it needs a reader of glTF {least}, and this reads up to 2.1"))
        }
        _ => Err(format!("this is glTF {version}, and only version 2 is read")),
    }
}

/// An unknown extension that is not required can be ignored: the specification has the file be whole without it.
pub fn check_extensions(preamble: &Preamble) -> Result<(), String> {
    let Preamble { extensions_used: used, extensions_required: required, .. } = preamble;
    let is_known = |name: &str| {
        let scope = name.split_once('_').map_or("", |(_, scope)| scope);
        let is_of = |known: &&str| {
            let rest = scope.strip_prefix(known).map(|rest| rest.strip_prefix('s').unwrap_or(rest));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        };
        HONOURED.contains(&name) || HARMLESS_SCOPES.iter().any(is_of) && !scope.contains("displace")
    };
    let altering = used.iter().chain(required).find(|name| ALTERING.contains(&name.as_str()));
    match altering.or_else(|| required.iter().find(|name| !is_known(name))) {
        Some(name) => {
            Err(format!("{name} may change the geometry, and is not supported; {WAY_OUT}"))
        }
        None => Ok(()),
    }
}

pub fn check_nodes(document: &Document) -> Result<(), String> {
    match document.nodes.iter().position(|node| node.external_asset.is_some()) {
        Some(index) => {
            Err(format!("node {index} has an externalAsset, which is not supported; {WAY_OUT}"))
        }
        None => Ok(()),
    }
}
