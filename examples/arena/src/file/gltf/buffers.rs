//! The bytes behind a buffer view: in the file, beside it, or compressed by meshopt. Only those that
//! geometry needs are read, so a missing picture or fallback does no harm.

use super::allowance::Allowance;
use super::schema::{Buffer, Document, Id, Meshopt, View, Whole};
use draco_gltf::{MeshoptFilter, MeshoptMode};
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

pub struct Buffers<'a> {
    document: &'a Document,
    /// A GLB's binary chunk.
    blob: Option<&'a [u8]>,
    folder: &'a Path,
    /// By buffer.
    stored: HashMap<usize, Cow<'a, [u8]>>,
    /// By view.
    decoded: HashMap<usize, Vec<u8>>,
    to_store: Allowance,
    to_decode: Allowance,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, blob: Option<&'a [u8]>, path: &'a Path) -> Self {
        Self {
            document,
            blob,
            folder: path.parent().unwrap_or(Path::new("")),
            stored: HashMap::new(),
            decoded: HashMap::new(),
            to_store: Allowance::of_bytes("its buffers"),
            to_decode: Allowance::of_bytes("its buffers, once decoded,"),
        }
    }

    pub fn view(&mut self, id: Id<View>) -> Result<&[u8], String> {
        let view = id.of(&self.document.buffer_views)?;
        let Some(meshopt) = &view.extensions.meshopt else {
            return self.range(view.buffer, view.byte_offset, view.byte_length);
        };
        if !self.decoded.contains_key(&id.index()) {
            let bytes = self.decode(meshopt)?;
            self.decoded.insert(id.index(), bytes);
        }
        Ok(&self.decoded[&id.index()])
    }

    fn decode(&mut self, meshopt: &Meshopt) -> Result<Vec<u8>, String> {
        let (Whole(count), Whole(stride)) = (meshopt.count, meshopt.byte_stride);
        self.to_decode.spend(count.saturating_mul(stride))?;
        let source = self.range(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
        let decode = || {
            let mode = MeshoptMode::from_name(&meshopt.mode)?;
            let filter = MeshoptFilter::from_name(meshopt.filter.as_deref().unwrap_or("NONE"))?;
            let mut bytes = vec![0; count * stride];
            draco_gltf::meshopt::decode_buffer_view(&mut bytes, source, mode, filter, count, stride)
                .map(|()| bytes)
        };
        decode().map_err(|error| error.to_string())
    }

    fn range(
        &mut self,
        id: Id<Buffer>,
        Whole(start): Whole,
        Whole(length): Whole,
    ) -> Result<&[u8], String> {
        let buffer = id.of(&self.document.buffers)?;
        if !self.stored.contains_key(&id.index()) {
            let bytes = match &buffer.uri {
                Some(uri) => self.fetch(uri)?.into(),
                None => self
                    .blob
                    .filter(|_| id.index() == 0)
                    .ok_or(format!("{id} has no data: is the binary chunk missing?"))?
                    .into(),
            };
            self.stored.insert(id.index(), bytes);
        }
        let (bytes, Whole(stated)) = (&self.stored[&id.index()], buffer.byte_length);
        let whole = bytes
            .get(..stated)
            .ok_or_else(|| format!("{id} is truncated: {} bytes of {stated}", bytes.len()))?;
        whole
            .get(start..start.saturating_add(length))
            .ok_or_else(|| format!("its view reaches out of range of {id}"))
    }

    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, String> {
        let bytes = if let Ok(url) = data_url::DataUrl::process(uri) {
            url.decode_to_vec().map_err(|_| "an embedded buffer is not valid base64")?.0
        } else if uri.contains("://") {
            return Err(format!("the buffer {uri} is not a local file"));
        } else {
            let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            crate::file::read(&self.folder.join(&*name))
                .map_err(|cause| format!("its buffer {name}: {cause}"))?
        };
        self.to_store.spend(bytes.len())?;
        Ok(bytes)
    }
}
