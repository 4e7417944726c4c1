//! Which large hulls have an index.

use super::support::Index;
use crate::shortcuts::Shortcut;
use rapier3d::math::Vector;
use rapier3d::parry::shape::{Shape, SharedShape};
use std::rc::Rc;
use std::sync::{Arc, Weak};

/// A look at each of fewer points is cheap enough.
const MANY_POINTS: usize = 96;
/// The hulls that a thread keeps an index of.
const KEPT: usize = 8;
/// A sector's list costs several searches to make. So a hull gets no index until it has been gathered this often.
const WORTH_IT: u8 = 32;

/// The large hulls that a thread has met last, the latest first.
#[derive(Default)]
pub(crate) struct Indexes(Vec<Met>);

struct Met {
    /// No other shape can come to be at its address, and `shape_mut` moves it to a new one.
    shape: Weak<dyn Shape>,
    /// Its index is ready once this is [`WORTH_IT`].
    gathers: u8,
    index: Rc<Index>,
}

impl Indexes {
    /// The index of a shape with these points, if it is worth one. Only a large one is asked for a handle.
    #[inline]
    pub fn of(&mut self, share: &dyn Fn() -> SharedShape, points: &[Vector]) -> Option<Rc<Index>> {
        let is_large = points.len() >= MANY_POINTS && Shortcut::HullIndex.is_on();
        if is_large { self.look_up(&share(), points) } else { None }
    }

    fn look_up(&mut self, shape: &SharedShape, points: &[Vector]) -> Option<Rc<Index>> {
        let all = &mut self.0;
        let is_it = |it: &Met| std::ptr::addr_eq(it.shape.as_ptr(), Arc::as_ptr(&shape.0));
        let place = all.iter().position(is_it).unwrap_or_else(|| {
            let oldest = if all.len() < KEPT { None } else { all.pop() };
            let index = oldest.map_or_else(|| Rc::new(Index::empty()), |it| it.index);
            all.push(Met { shape: Arc::downgrade(&shape.0), gathers: 0, index });
            all.len() - 1
        });
        all[..=place].rotate_right(1);
        let Met { gathers, index, .. } = &mut all[0];
        if *gathers + 1 == WORTH_IT {
            // A part of this gather may still be using it for the hull that had this place before.
            let index = Rc::get_mut(index).filter(|_| points.iter().all(|it| it.is_finite()))?;
            index.reset(points, shape.compute_local_aabb());
        }
        *gathers = WORTH_IT.min(*gathers + 1);
        (*gathers == WORTH_IT).then(|| index.clone())
    }
}
