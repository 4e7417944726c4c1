//! Reads each accessor and each Draco stream once, however many nodes use it.

use super::allowance::Allowance;
use super::array::{Array, Component, Packed};
use super::buffers::Buffers;
use super::draco::{self, Decoded};
use super::schema::{Accessor, Document, Id, Primitive, Sparse, View, Whole};
use std::collections::HashMap;
use std::rc::Rc;

pub struct Accessors<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    /// By accessor.
    packed: HashMap<usize, Rc<Packed>>,
    /// By view.
    streams: HashMap<usize, Rc<Decoded>>,
    allowance: Allowance,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        let allowance = Allowance::of_bytes("its meshes, once decoded,");
        Self { document, buffers, packed: HashMap::new(), streams: HashMap::new(), allowance }
    }

    pub fn array<const N: usize>(&mut self, id: Id<Accessor>) -> Result<Array<N>, String> {
        let accessor = id.of(&self.document.accessors)?;
        if !self.packed.contains_key(&id.index()) {
            let packed = self.pack(accessor).map_err(id.blame())?;
            self.packed.insert(id.index(), Rc::new(packed));
        }
        Array::new(self.packed[&id.index()].clone(), accessor.normalized).map_err(id.blame())
    }

    pub fn indices(&mut self, id: Id<Accessor>) -> Result<Vec<u32>, String> {
        let accessor = id.of(&self.document.accessors)?;
        Component::of_an_index(accessor.component_type.0).map_err(id.blame())?;
        if accessor.normalized {
            return Err(format!("{id}: indices cannot be normalized"));
        }
        Ok(self.array(id)?.indices().collect())
    }

    /// From the primitive's Draco stream if it is there, and otherwise from its accessor.
    pub fn attribute<const N: usize>(
        &mut self,
        primitive: &Primitive,
        name: &str,
    ) -> Result<Option<Array<N>>, String> {
        let Some(&id) = primitive.attributes.get(name) else { return Ok(None) };
        let draco = primitive.extensions.draco.as_ref();
        let Some((view, Whole(key))) =
            draco.and_then(|draco| Some((draco.buffer_view, *draco.attributes.get(name)?)))
        else {
            return self.array(id).map(Some);
        };
        let packed = self
            .stream(view)?
            .attributes
            .get(&key)
            .cloned()
            .ok_or_else(|| format!("{view}: its Draco stream has no {name}"))?;
        let array = Array::new(packed, id.of(&self.document.accessors)?.normalized);
        array.map(Some).map_err(|cause| format!("{name} in {view}: {cause}"))
    }

    pub fn stream(&mut self, id: Id<View>) -> Result<Rc<Decoded>, String> {
        if !self.streams.contains_key(&id.index()) {
            let decoded =
                self.buffers.view(id).and_then(|stream| draco::decode(stream, &mut self.allowance));
            self.streams.insert(id.index(), Rc::new(decoded.map_err(id.blame())?));
        }
        Ok(self.streams[&id.index()].clone())
    }

    fn pack(&mut self, accessor: &Accessor) -> Result<Packed, String> {
        let component = Component::from_code(accessor.component_type.0)?;
        let width = match accessor.kind.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            kind => return Err(format!("{kind} is the wrong type for its use")),
        };
        let size = width * component.size();
        let mut bytes =
            self.elements(accessor.buffer_view, accessor.byte_offset, accessor.count, size)?;
        if let Some(sparse) = &accessor.sparse {
            self.overwrite(&mut bytes, sparse, size)?;
        }
        Ok(Packed { bytes, component, width })
    }

    fn overwrite(
        &mut self,
        bytes: &mut [u8],
        Sparse { count, indices, values }: &Sparse,
        size: usize,
    ) -> Result<(), String> {
        let component = Component::of_an_index(indices.component_type.0)?;
        let places = self.elements(
            Some(indices.buffer_view),
            indices.byte_offset,
            *count,
            component.size(),
        )?;
        let places = Array::new(Rc::new(Packed { bytes: places, component, width: 1 }), false)?;
        let values = self.elements(Some(values.buffer_view), values.byte_offset, *count, size)?;
        for (place, value) in places.indices().zip(values.chunks(size)) {
            let element = bytes.chunks_mut(size).nth(place as usize);
            element
                .ok_or_else(|| format!("its sparse index {place} is out of range"))?
                .copy_from_slice(value);
        }
        Ok(())
    }

    /// `count` elements of `size` bytes, with no gaps. With no view they are zero.
    fn elements(
        &mut self,
        view: Option<Id<View>>,
        Whole(start): Whole,
        Whole(count): Whole,
        size: usize,
    ) -> Result<Vec<u8>, String> {
        self.allowance.spend(count.saturating_mul(size))?;
        let Some(id) = view else { return Ok(vec![0; count * size]) };
        let stride = match id.of(&self.document.buffer_views)?.byte_stride.0 {
            0 => size,
            stride if stride < size => {
                return Err(format!("the stride of {id} is less than an element"));
            }
            stride => stride,
        };
        let rows = self.buffers.view(id)?.get(start..).unwrap_or_default().chunks(stride);
        let bytes: Vec<u8> =
            rows.take(count).filter_map(|row| row.get(..size)).flatten().copied().collect();
        if bytes.len() == count * size {
            Ok(bytes)
        } else {
            Err(format!("it reaches out of range of {id}"))
        }
    }
}
