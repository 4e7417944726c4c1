//! Lets an address stand for a large shape.
//!
//! A pin is a weak reference. While it is kept, no other shape can come to be at that address, and `shape_mut` moves
//! the shape to a new one. The pins are the program's, so that a character needs no room for any.

use rapier3d::parry::shape::{Shape, SharedShape};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

const ROOM: usize = 1024;

/// Filled from the start.
static PINS: Mutex<[Option<Weak<dyn Shape>>; ROOM]> = Mutex::new([const { None }; ROOM]);
static ERA: AtomicUsize = AtomicUsize::new(0);

/// Changes whenever the pins are let go. An address stands for its shape only within one era.
#[inline]
pub(super) fn era() -> usize {
    ERA.load(Ordering::SeqCst)
}

/// Keeps a shape's address its own until the era ends, which is now if there is no more room.
pub(super) fn pin(shape: &SharedShape) {
    let mut pins = PINS.lock().unwrap_or_else(PoisonError::into_inner);
    let is_it = |it: &Weak<dyn Shape>| std::ptr::addr_eq(it.as_ptr(), Arc::as_ptr(&shape.0));
    let place = pins.iter().position(|it| it.as_ref().is_none_or(is_it)).unwrap_or_else(|| {
        ERA.fetch_add(1, Ordering::SeqCst);
        pins.fill(None);
        0
    });
    pins[place] = Some(Arc::downgrade(&shape.0));
}

#[test]
fn no_address_stands_for_two_shapes_in_one_era() {
    let (mut seen, first) = (std::collections::HashSet::new(), era());
    for _ in 0..3 * ROOM {
        let (shape, now) = (SharedShape::ball(1.0), era());
        pin(&shape);
        let is_new = seen.insert((now, Arc::as_ptr(&shape.0).addr()));
        assert!(is_new || era() != now);
    }
    assert!(era() >= first + 2);
}
