//! Lists that are values, and yet allocate nothing once their store is warm.

use std::marker::PhantomData;
use std::ops::{Index, Range};

/// A list that never changes. Its items are in a [`Store`], so that copying it costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct List<T> {
    start: u32,
    end: u32,
    of: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: 0, end: 0, of: PhantomData };

    #[inline]
    fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.range().len()
    }
}

/// The items of all lists of one kind. It only grows, until it is cleared.
pub(crate) struct Store<T>(Vec<T>);

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Store<T> {
    /// The list of what `fill` adds to the end of the items.
    #[inline]
    pub fn list(&mut self, fill: impl FnOnce(&mut Vec<T>)) -> List<T> {
        let start = self.0.len() as u32;
        fill(&mut self.0);
        List { start, end: self.0.len() as u32, of: PhantomData }
    }

    /// `list`, and then `item`.
    #[inline]
    pub fn with(&mut self, list: List<T>, item: T) -> List<T> {
        self.list(|items| {
            items.extend_from_within(list.range());
            items.push(item);
        })
    }

    /// Forgets every list but `kept`.
    #[inline]
    pub fn clear_but(&mut self, kept: List<T>) -> List<T> {
        self.0.copy_within(kept.range(), 0);
        self.0.truncate(kept.len());
        List { start: 0, end: kept.len() as u32, of: PhantomData }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T> Index<List<T>> for Store<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.range()]
    }
}
