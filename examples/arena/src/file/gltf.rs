//! glTF and GLB: the default scene's meshes, posed by their nodes. Materials and images are not read.

use super::mesh::{Mesh, Point};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Node, Primitive, Semantic, buffer};
use rapier3d::glamx::{DMat4, DVec3, Mat4};
use std::path::Path;

/// Extensions that change how geometry is stored or placed, and what to call them.
const UNREADABLE: [(&str, &str); 5] = [
    ("KHR_draco_mesh_compression", "Draco-compressed"),
    ("EXT_meshopt_compression", "meshopt-compressed"),
    ("KHR_meshopt_compression", "meshopt-compressed"),
    ("KHR_mesh_quantization", "quantised"),
    ("EXT_mesh_gpu_instancing", "GPU-instanced"),
];

pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Mesh, String> {
    let text;
    let bytes = if let Some(header) = bytes.strip_prefix(b"glTF") {
        let stated =
            header.get(4..8).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
        let whole =
            stated.filter(|length| *length >= 20).and_then(|length| bytes.get(..length as usize));
        whole.ok_or("the file is truncated: it is shorter than its header says")?
    } else {
        text = super::text(bytes);
        text.as_bytes()
    };
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes)
        .map_err(|error| format!("not glTF, or truncated: {error}"))?;
    let document = geometry_only(document)?;
    let buffers = document
        .buffers()
        .map(|buffer| read_buffer(&buffer, blob.as_deref(), path))
        .collect::<Result<Vec<_>, _>>()?;

    let scene = document
        .default_scene()
        .or_else(|| document.scenes().next())
        .ok_or("the file holds no scene")?;
    let mut open: Vec<(Node<'_>, DMat4)> =
        scene.nodes().map(|node| (node, DMat4::IDENTITY)).collect();
    let mut seen = vec![false; document.nodes().len()];
    let mut mesh = Mesh::default();
    while let Some((node, parent)) = open.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(format!("node {} has two parents, or is its own ancestor", node.index()));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add_primitive(&mut mesh, &primitive, &buffers, transform)?;
        }
        open.extend(node.children().map(|child| (child, transform)));
    }
    Ok(mesh)
}

/// Validates what a collider needs, and drops the rest, so that no texture or material extension can
/// make the file fail.
fn geometry_only(document: Document) -> Result<Document, String> {
    let mut root = document.into_json();
    if let Some((name, what)) = UNREADABLE
        .iter()
        .find(|(name, _)| root.extensions_required.iter().any(|required| required == name))
    {
        return Err(format!(
            "the geometry is {what} ({name}), which is not supported; export it again without that option"
        ));
    }
    root.extensions_required.clear();
    (root.materials, root.textures, root.images, root.animations, root.skins) = Default::default();
    root.nodes.iter_mut().for_each(|node| node.skin = None);
    let accessors = root.accessors.len();
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        (primitive.material, primitive.targets) = (None, None);
        primitive.attributes.retain(|semantic, _| {
            *semantic == gltf::json::validation::Checked::Valid(Semantic::Positions)
        });
        // The validator indexes by these before it has checked them.
        if let Some(index) = primitive.attributes.values().find(|index| index.value() >= accessors)
        {
            return Err(format!("accessor index {index} is out of range"));
        }
    }
    Document::from_json(root).map_err(|error| error.to_string())
}

fn read_buffer(
    buffer: &buffer::Buffer<'_>,
    blob: Option<&[u8]>,
    path: &Path,
) -> Result<Vec<u8>, String> {
    let bytes = match buffer.source() {
        buffer::Source::Bin => blob.ok_or("the binary chunk is missing")?.to_vec(),
        buffer::Source::Uri(uri) if uri.starts_with("data:") => {
            let decoded =
                data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
            decoded.ok_or("an embedded buffer is not valid base64")?.0
        }
        buffer::Source::Uri(uri) if uri.contains("://") => {
            return Err(format!("the buffer {uri} is not a local file"));
        }
        buffer::Source::Uri(uri) => {
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            let beside = path.parent().unwrap_or(Path::new("")).join(&*name);
            super::read(&beside).map_err(|cause| format!("its buffer {name}: {cause}"))?
        }
    };
    if bytes.len() < buffer.length() {
        return Err(format!(
            "buffer {} is truncated: {} bytes of {}",
            buffer.index(),
            bytes.len(),
            buffer.length()
        ));
    }
    Ok(bytes)
}

/// The reader trusts an accessor's type and extent, and panics when they are wrong.
fn check(
    accessor: &Accessor<'_>,
    types: &[DataType],
    dimensions: Dimensions,
) -> Result<(), String> {
    let index = accessor.index();
    if !types.contains(&accessor.data_type()) || accessor.dimensions() != dimensions {
        return Err(format!("accessor {index} has the wrong type for its use"));
    }
    let fits = |view: buffer::View<'_>, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let end = count
            .checked_sub(1)
            .and_then(|last| last.checked_mul(stride)?.checked_add(size)?.checked_add(offset));
        let view_end = view.offset().checked_add(view.length());
        stride >= size
            && end.is_some_and(|end| end <= view.length())
            && view_end.is_some_and(|end| end <= view.buffer().length())
    };
    let dense = accessor
        .view()
        .is_none_or(|view| fits(view, accessor.offset(), accessor.count(), accessor.size()));
    let sparse = accessor.sparse().is_none_or(|sparse| {
        let (indices, values) = (sparse.indices(), sparse.values());
        fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
            && fits(values.view(), values.offset(), sparse.count(), accessor.size())
    });
    if dense && sparse {
        Ok(())
    } else {
        Err(format!("accessor {index} reaches out of range of its buffer"))
    }
}

fn add_primitive(
    mesh: &mut Mesh,
    primitive: &Primitive<'_>,
    buffers: &[Vec<u8>],
    transform: DMat4,
) -> Result<(), String> {
    let mode = primitive.mode();
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(()) };
    let corners = primitive.indices().map_or(positions.count(), |indices| indices.count());
    if corners == 0 || !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(());
    }
    mesh.check_room(positions.count(), corners / 3)?;
    check(&positions, &[DataType::F32], Dimensions::Vec3)?;
    if let Some(indices) = primitive.indices() {
        check(&indices, &[DataType::U8, DataType::U16, DataType::U32], Dimensions::Scalar)?;
    }

    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let place = |point: [f32; 3]| {
        transform.transform_point3(DVec3::from_array(point.map(f64::from))).to_array()
    };
    let vertices: Vec<Point> = reader
        .read_positions()
        .ok_or("a mesh's positions have no data")?
        .take(positions.count())
        .map(place)
        .collect();
    let indices: Vec<u32> = match primitive.indices() {
        Some(_) => reader
            .read_indices()
            .ok_or("a mesh's indices have no data")?
            .into_u32()
            .take(corners)
            .collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    let triangles = match mode {
        Mode::TriangleStrip => {
            indices.windows(3).map(|three| [three[0], three[1], three[2]]).collect()
        }
        Mode::TriangleFan => {
            indices.windows(2).skip(1).map(|two| [indices[0], two[0], two[1]]).collect()
        }
        _ => indices.as_chunks().0.to_vec(),
    };
    mesh.add(vertices, triangles)
}
