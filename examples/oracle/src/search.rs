//! Where a straight path comes nearest to a convex set.

use crate::V;

/// A distance this small is contact: rounding leaves it no direction.
pub(crate) const TOUCH: f64 = 1e-9;
/// The search may stop where the distance changes by less than this over the whole path.
const LEVEL: f64 = 1e-12;
/// Every second step halves the bracket, so this many use up the precision of an `f64`.
const STEPS: usize = 104;

/// The fraction in `0..=1` of `path` that is nearest to a convex set, and the offset there.
///
/// `offset_at` gives the vector from the set's nearest point to the point at a fraction. Half the
/// squared distance is convex and its slope is `offset · path`, so the answer is where that changes
/// sign. Following the slope keeps full precision, where comparing distances would lose half.
pub(crate) fn nearest_along(path: V, offset_at: impl Fn(f64) -> V) -> (f64, V) {
    let slope = |offset: V| {
        let (slope, distance) = (offset.dot(&path), offset.norm());
        let settled = distance <= 0.1 * TOUCH || slope.abs() <= LEVEL * distance;
        if settled { 0.0 } else { slope }
    };

    let start = offset_at(0.0);
    let (mut low, mut low_slope) = (0.0, slope(start));
    if low_slope >= 0.0 {
        return (0.0, start);
    }
    let mut probe = (1.0, offset_at(1.0));
    let (mut high, mut high_slope) = (1.0, slope(probe.1));
    if high_slope <= 0.0 {
        return probe;
    }

    for step in 0..STEPS {
        // Near one face, edge or corner the slope is linear, so interpolating lands on the answer.
        // Halving in between makes sure of progress everywhere else.
        let share = if step % 2 == 0 { low_slope / (low_slope - high_slope) } else { 0.5 };
        let at = low + (high - low) * share;
        probe = (at, offset_at(at));
        let slope = slope(probe.1);
        if slope < 0.0 {
            (low, low_slope) = (at, slope);
        } else if slope > 0.0 {
            (high, high_slope) = (at, slope);
        } else {
            break;
        }
        if high - low <= f64::EPSILON {
            break;
        }
    }
    probe
}
