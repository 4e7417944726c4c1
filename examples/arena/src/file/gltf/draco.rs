//! A primitive that Draco has compressed.

use super::allowance::Allowance;
use super::array::{Component, Packed};
use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex,
};
use std::collections::HashMap;
use std::rc::Rc;

pub struct Decoded {
    pub triangles: Vec<[u32; 3]>,
    /// By their ids in the stream.
    pub attributes: HashMap<usize, Rc<Packed>>,
}

pub fn decode(stream: &[u8], allowance: &mut Allowance) -> Result<Decoded, String> {
    let left = allowance.left() as u64;
    let limits = DecodeLimits::default().with_max_faces(left / 12).with_max_decoded_bytes(left);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh)
        .map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => allowance.refusal(),
            _ => format!("its Draco stream is damaged: {error}"),
        })?;
    allowance.spend(size_of_val(mesh.faces()))?;
    let mut attributes = HashMap::new();
    for attribute in (0..mesh.num_attributes()).map(|index| mesh.attribute(index)) {
        allowance.spend(mesh.num_points().saturating_mul(attribute.byte_stride() as usize))?;
        let packed = pack(attribute, mesh.num_points());
        attributes.extend(packed.map(|packed| (attribute.unique_id() as usize, Rc::new(packed))));
    }
    Ok(Decoded {
        triangles: mesh.faces().iter().map(|face| face.map(|point| point.0)).collect(),
        attributes,
    })
}

/// One element for each point: in the stream, points may share one.
fn pack(attribute: &PointAttribute, points: usize) -> Option<Packed> {
    let component = match attribute.data_type() {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Int32 => Component::I32,
        DataType::Uint32 => Component::U32,
        DataType::Float32 => Component::F32,
        DataType::Float64 => Component::F64,
        _ => return None,
    };
    let width = usize::from(attribute.num_components());
    let mut bytes = Vec::with_capacity(points * width * component.size());
    for point in 0..points as u32 {
        let start =
            attribute.mapped_index(PointIndex(point)).0 as usize * attribute.byte_stride() as usize;
        bytes.extend(attribute.buffer().data().get(start..start + width * component.size())?);
    }
    Some(Packed { bytes, component, width })
}
