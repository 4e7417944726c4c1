//! An accessor's elements, as numbers.

use std::rc::Rc;

const WRONG_TYPE: &str = "it has the wrong type for its use";

/// How one number is stored.
#[derive(Clone, Copy)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl Component {
    pub fn from_code(code: usize) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5124 => Self::I32,
            5125 => Self::U32,
            5126 => Self::F32,
            5130 => Self::F64,
            _ => return Err(format!("componentType {code} is not supported")),
        })
    }

    pub fn of_an_index(code: usize) -> Result<Self, String> {
        match Self::from_code(code)? {
            component @ (Self::U8 | Self::U16 | Self::U32) => Ok(component),
            _ => Err(WRONG_TYPE.into()),
        }
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// The number that `bytes` starts with.
    fn read(self, bytes: &[u8], normalized: bool) -> f64 {
        fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
            std::array::from_fn(|i| bytes[i])
        }
        let (value, most): (f64, f64) = match self {
            Self::I8 => (i8::from_le_bytes(first(bytes)).into(), i8::MAX.into()),
            Self::U8 => (bytes[0].into(), u8::MAX.into()),
            Self::I16 => (i16::from_le_bytes(first(bytes)).into(), i16::MAX.into()),
            Self::U16 => (u16::from_le_bytes(first(bytes)).into(), u16::MAX.into()),
            Self::I32 => (i32::from_le_bytes(first(bytes)).into(), i32::MAX.into()),
            Self::U32 => (u32::from_le_bytes(first(bytes)).into(), u32::MAX.into()),
            Self::F32 => return f32::from_le_bytes(first(bytes)).into(),
            Self::F64 => return f64::from_le_bytes(first(bytes)),
        };
        if normalized { (value / most).max(-1.0) } else { value }
    }
}

/// Elements of `width` numbers each, with no gaps.
pub struct Packed {
    pub bytes: Vec<u8>,
    pub component: Component,
    pub width: usize,
}

/// Elements of `N` numbers each.
pub struct Array<const N: usize> {
    packed: Rc<Packed>,
    normalized: bool,
}

impl<const N: usize> Array<N> {
    pub fn new(packed: Rc<Packed>, normalized: bool) -> Result<Self, String> {
        if packed.width == N { Ok(Self { packed, normalized }) } else { Err(WRONG_TYPE.into()) }
    }

    pub fn len(&self) -> usize {
        self.packed.bytes.len() / (N * self.packed.component.size())
    }

    /// # Panics
    /// Past its length.
    pub fn at(&self, index: usize) -> [f64; N] {
        let Packed { bytes, component, .. } = &*self.packed;
        std::array::from_fn(|i| {
            component.read(&bytes[(index * N + i) * component.size()..], self.normalized)
        })
    }

    /// For an array that goes with another, of `length` elements.
    pub fn of_length(self, length: usize) -> Result<Self, String> {
        if self.len() == length {
            Ok(self)
        } else {
            Err(format!(
                "two accessors that go together differ in length: {length} and {}",
                self.len()
            ))
        }
    }
}

impl Array<1> {
    /// For one whose component is [of an index](Component::of_an_index).
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (0..self.len()).map(|index| self.at(index)[0] as u32)
    }
}
