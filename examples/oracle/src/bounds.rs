//! Axis-aligned boxes, used only to skip parts that cannot matter.

use crate::convert::{Frame, to_world};
use crate::part::{Core, Part};
use crate::solid::Solid;
use crate::{Capsule, V};

/// Added to every box so that rounding never skips a part that is just in reach.
const PADDING: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: V,
    pub max: V,
}

impl Bounds {
    /// `None` for a part without end.
    pub fn of(part: &Part) -> Option<Self> {
        let core = match &part.core {
            Core::Segment(a, b) => Self::around([*a, *b]),
            Core::Triangle(triangle) => Self::around(triangle.corners),
            Core::Solid(frame, solid) => match *solid {
                Solid::Cuboid { half } => Self::around_box(frame, half),
                Solid::Cylinder { half_height, radius } | Solid::Cone { half_height, radius } => {
                    Self::around_box(frame, V::new(radius, half_height, radius))
                }
                Solid::Hull(ref hull) => Self::around(hull.corners().map(|p| to_world(frame, p))),
                Solid::HalfSpace { .. } => return None,
            },
        };
        let grow = V::repeat(part.rounding + PADDING);
        Some(Self { min: core.min - grow, max: core.max + grow })
    }

    pub fn around(points: impl IntoIterator<Item = V>) -> Self {
        let (mut min, mut max) = (V::repeat(f64::INFINITY), V::repeat(f64::NEG_INFINITY));
        for point in points {
            (min, max) = (min.inf(&point), max.sup(&point));
        }
        Self { min, max }
    }

    fn around_box(frame: &Frame, half: V) -> Self {
        let half = frame.rotation.to_rotation_matrix().matrix().abs() * half;
        let centre = frame.translation.vector;
        Self { min: centre - half, max: centre + half }
    }

    pub fn centre(&self) -> V {
        0.5 * (self.min + self.max)
    }

    pub fn distance_squared(&self, point: V) -> f64 {
        (point - point.sup(&self.min).inf(&self.max)).norm_squared()
    }
}

/// The space within `margin` of a capsule over the first `until` of a translation.
pub(crate) struct Sweep {
    pub capsule: Capsule,
    pub by: V,
    pub margin: f64,
    pub until: f64,
}

impl Sweep {
    pub fn new(capsule: Capsule, by: V, margin: f64) -> Self {
        // Every comparison with a NaN is false, which would read as "nothing is near".
        let finite = [capsule.a, capsule.b, by].iter().flatten().all(|x| x.is_finite());
        assert!(
            finite && capsule.radius.is_finite() && !margin.is_nan(),
            "the query is not finite: {capsule:?} by {by:?} with margin {margin}"
        );
        Self { capsule, by, margin, until: 1.0 }
    }

    /// Whether the capsule's own box, grown by the margin, ever overlaps `bounds`.
    pub fn may_meet(&self, bounds: &Bounds) -> bool {
        let Capsule { a, b, radius } = self.capsule;
        let reach = (radius + self.margin).max(0.0);
        let (mut enter, mut leave) = (0.0_f64, self.until);
        for i in 0..3 {
            // The shifts along this axis for which the two boxes overlap.
            let low = bounds.min[i] - a[i].max(b[i]) - reach;
            let high = bounds.max[i] - a[i].min(b[i]) + reach;
            if self.by[i] != 0.0 {
                let (s, t) = (low / self.by[i], high / self.by[i]);
                (enter, leave) = (enter.max(s.min(t)), leave.min(s.max(t)));
            } else if low > 0.0 || high < 0.0 {
                return false;
            }
        }
        enter <= leave
    }
}
