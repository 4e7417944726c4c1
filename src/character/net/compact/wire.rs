//! A stream of bits that is either written or read.
//!
//! Each method takes the value to write, and returns the value that is on the wire. A reader is given a
//! blank, and takes no notice of it. So one function describes both directions, and they cannot disagree.

use crate::character::net::Ids;
use crate::error::Error;
use rapier3d::geometry::ColliderHandle;

pub(super) type Coded<T> = Result<T, Error>;

enum Bytes<'a> {
    Written(&'a mut Vec<u8>),
    Read(&'a [u8]),
    /// Within a [group](Wire::group) that was left out.
    Zeros,
    /// In a trial of what [either](Wire::either) of two forms would take.
    Counted,
}

pub(super) struct Wire<'a> {
    bytes: Bytes<'a>,
    /// The bits so far, from the start of `bytes`. Each byte fills from its lowest bit.
    place: usize,
    ids: &'a dyn Ids,
    /// The first collider named, which is mostly named again.
    first: Option<ColliderHandle>,
}

/// The blank for a collider.
pub(super) fn no_collider() -> ColliderHandle {
    ColliderHandle::invalid()
}

impl<'a> Wire<'a> {
    /// Adds to `out` what `code` writes, in whole bytes. An error leaves `out` as it was.
    pub fn write<T>(
        out: &mut Vec<u8>,
        ids: &dyn Ids,
        code: impl FnOnce(&mut Wire<'_>) -> Coded<T>,
    ) -> Coded<()> {
        let length = out.len();
        let mut wire = Wire { bytes: Bytes::Written(out), place: 8 * length, ids, first: None };
        code(&mut wire).map(drop).inspect_err(|_| out.truncate(length))
    }

    /// Takes from the front of `bytes` what `code` reads. An error leaves `bytes` as they were.
    pub fn read<T>(
        bytes: &mut &[u8],
        ids: &dyn Ids,
        code: impl FnOnce(&mut Wire<'_>) -> Coded<T>,
    ) -> Coded<T> {
        let mut wire = Wire { bytes: Bytes::Read(bytes), place: 0, ids, first: None };
        let value = code(&mut wire)?;
        *bytes = &bytes[wire.place.div_ceil(8)..];
        Ok(value)
    }

    fn is_writing(&self) -> bool {
        matches!(self.bytes, Bytes::Written(_) | Bytes::Counted)
    }

    pub fn flag(&mut self, value: bool) -> Coded<bool> {
        let (byte, bit) = (self.place / 8, self.place % 8);
        self.place += 1;
        match &mut self.bytes {
            Bytes::Zeros => Ok(false),
            Bytes::Counted => Ok(value),
            Bytes::Written(out) => {
                out.resize(byte + 1, 0);
                out[byte] |= u8::from(value) << bit;
                Ok(value)
            }
            Bytes::Read(bytes) => Ok(bytes.get(byte).ok_or(Error::CutShort)? >> bit & 1 == 1),
        }
    }

    /// The lowest `count` bits.
    pub fn bits(&mut self, value: u64, count: u32) -> Coded<u64> {
        let lowest = |all: u128| (all & ((1 << count) - 1)) as u64;
        let (value, byte, bit) = (lowest(value.into()), self.place / 8, self.place % 8);
        self.place += count as usize;
        let end = self.place.div_ceil(8);
        match &mut self.bytes {
            Bytes::Zeros => Ok(0),
            Bytes::Counted => Ok(value),
            Bytes::Written(out) => {
                let begun = if bit == 0 { None } else { out.pop() };
                let all = u128::from(value) << bit | u128::from(begun.unwrap_or(0));
                out.extend_from_slice(&all.to_le_bytes()[..end - byte]);
                Ok(value)
            }
            Bytes::Read(bytes) => {
                let bytes = bytes.get(byte..end).ok_or(Error::CutShort)?;
                Ok(lowest(bytes.iter().rfold(0, |all, it| all << 8 | u128::from(*it)) >> bit))
            }
        }
    }

    /// Any whole number, in as many groups of `group` bits as it needs.
    pub fn number(&mut self, value: u64, group: u32, field: &'static str) -> Coded<u64> {
        let mut all = 0;
        for done in (0..u64::BITS).step_by(group as usize) {
            all |= self.bits(value >> done, group.min(u64::BITS - done))? << done;
            if !self.flag(value >> done >> group != 0)? {
                return Ok(all);
            }
        }
        Err(Error::Damaged { field })
    }

    /// One bit if the value `is_usual`, which then reads as `usual`. Else `code` follows.
    pub fn unless<T>(
        &mut self,
        is_usual: bool,
        usual: T,
        code: impl FnOnce(&mut Self) -> Coded<T>,
    ) -> Coded<T> {
        if self.flag(!is_usual)? { code(self) } else { Ok(usual) }
    }

    /// One bit if `code` would write only zeros, as it does for usual values. Else its bits follow.
    pub fn group<T>(&mut self, code: impl FnOnce(&mut Self) -> Coded<T>) -> Coded<T> {
        let start = self.place;
        if !self.flag(false)? && !self.is_writing() {
            let bytes = std::mem::replace(&mut self.bytes, Bytes::Zeros);
            let value = code(self);
            (self.bytes, self.place) = (bytes, start + 1);
            return value;
        }
        let value = code(self)?;
        if let Bytes::Written(out) = &mut self.bytes {
            let (first, rest) = (out[start / 8] >> (start % 8), &out[start / 8 + 1..]);
            if first == 0 && rest.iter().all(|byte| *byte == 0) {
                self.place = start + 1;
                out.truncate(self.place.div_ceil(8));
            } else {
                out[start / 8] |= 1 << (start % 8);
            }
        }
        Ok(value)
    }

    /// One bit, and then the shorter of two forms of the same value. They may name no collider.
    pub fn either<T>(
        &mut self,
        first: impl Fn(&mut Wire<'_>) -> Coded<T>,
        second: impl Fn(&mut Wire<'_>) -> Coded<T>,
    ) -> Coded<T> {
        let length = |code: &dyn Fn(&mut Wire<'_>) -> Coded<T>| {
            let mut trial = Wire { bytes: Bytes::Counted, place: 0, ids: self.ids, first: None };
            code(&mut trial).map_or(usize::MAX, |_| trial.place)
        };
        let is_second = self.is_writing() && length(&second) < length(&first);
        if self.flag(is_second)? { second(self) } else { first(self) }
    }

    pub fn optional<T>(
        &mut self,
        value: Option<T>,
        blank: T,
        code: impl FnOnce(&mut Self, T) -> Coded<T>,
    ) -> Coded<Option<T>> {
        self.unless(value.is_none(), None, |wire| code(wire, value.unwrap_or(blank)).map(Some))
    }

    pub fn collider(&mut self, collider: ColliderHandle) -> Coded<ColliderHandle> {
        if let Some(first) = self.first
            && self.flag(collider == first)?
        {
            return Ok(first);
        }
        let collider = match self.bytes {
            Bytes::Written(_) | Bytes::Counted => {
                let id = self.ids.id_of(collider).ok_or(Error::NoId { collider })?;
                self.number(id, ID_GROUP, "id").map(|_| collider)?
            }
            Bytes::Read(_) | Bytes::Zeros => {
                let id = self.number(0, ID_GROUP, "id")?;
                self.ids.collider_of(id).ok_or(Error::UnknownId { id })?
            }
        };
        self.first.get_or_insert(collider);
        Ok(collider)
    }
}

/// Ids are written in groups of this many bits.
const ID_GROUP: u32 = 4;
