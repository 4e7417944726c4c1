//! Bodies that are stood on or kicked, and never ridden.

use super::{Props, is_light};
use crate::character::CharacterConfig;
use crate::character::company::{Company, Neighbour};
use crate::character::limits::{PEBBLE, TUMBLING};
use crate::character::state::CharacterState;
use crate::nearby::{Layer, Scope};
use crate::rigid;
use rapier3d::dynamics::{RigidBody, RigidBodyHandle};
use rapier3d::math::Vector;
use smallvec::SmallVec;

/// Whether a body is too slight to carry a character: lighter than it, and narrower than its capsule in two
/// directions. Or it is a [`PEBBLE`], of any mass.
pub(in crate::character) fn is_debris(
    scope: &Scope<'_>,
    body: &RigidBody,
    config: &CharacterConfig,
) -> bool {
    let (inertia, radius) =
        (body.mass_properties().local_mprops.principal_inertia(), config.mover.radius);
    let middle = |it: Vector| it.element_sum() - it.min_element() - it.max_element();
    // Its inertia tells its size however its shapes are turned, but ballast makes that far too small.
    let has_no_shape = |is_large: &dyn Fn(Vector) -> bool| {
        let colliders = body.colliders().iter().filter_map(|it| scope.queries.collider(*it));
        let mut solids = colliders.filter(|it| !it.is_sensor());
        !solids.any(|it| is_large(it.shape().compute_local_aabb().half_extents()))
    };
    let is_narrow = || {
        // A box's inertia gives its extents. The middle moment belongs to the middle extent.
        6.0 * (inertia.element_sum() - 2.0 * middle(inertia)) / body.mass() < (2.0 * radius).powi(2)
            && has_no_shape(&|half| middle(half) > 2.0 * radius)
    };
    let is_pebble = || {
        rigid::reach(body) < PEBBLE * radius && has_no_shape(&|half| half.max_element() > radius)
    };
    rigid::is_loose(body)
        && inertia.min_element() > 0.0
        && (is_light(body, config) && is_narrow() || is_pebble())
}

impl Props<'_> {
    /// The debris around it that is on the move, other than what it stands on.
    #[inline]
    pub fn tumbling(
        &self,
        state: &CharacterState,
        scope: &Scope<'_>,
        company: &Company,
    ) -> SmallVec<[RigidBodyHandle; 4]> {
        let tumbles = |it: &&Neighbour| {
            let body = scope.queries.known_body(it.body);
            let slip = rigid::linear_velocity(body).distance(scope.drift.velocity);
            slip + body.angvel().length() * rigid::reach(body) > TUMBLING * self.rules.radius
                && state
                    .support
                    .ground()
                    .is_none_or(|on| scope.body_of(on.collider) != Some(it.body))
                && is_debris(scope, body, self.config)
        };
        company.in_layer(Layer::Loose).filter(tumbles).map(|it| it.body).collect()
    }
}
