//! The compact form of what a character stands on.

use super::floats::Scale;
use super::vectors::{greatest_of, is_same_vector, other_axes};
use super::wire::{Coded, Wire, no_collider};
use crate::error::Error;
use crate::mover::{Footing, Support};
use rapier3d::math::Vector;

/// Thousandths. They are part of the format, and so do not follow the default config.
const USUAL_RADIUS: u64 = 350;
const USUAL_SKIN: u64 = 10;

impl Wire<'_> {
    pub fn support(&mut self, support: &Support, feet: Vector, up: Vector) -> Coded<Support> {
        let (is_ground, it) = match *support {
            Support::Ground(footing) => (true, Some(footing)),
            Support::Steep(footing) => (false, Some(footing)),
            Support::Air => (false, None),
        };
        let [point, normal, surface_normal, velocity] = [Vector::ZERO; 4];
        let blank = Footing {
            collider: no_collider(),
            subshape: 0,
            point,
            normal,
            surface_normal,
            velocity,
        };
        let code = |wire: &mut Self, it| wire.footing(it, feet, up);
        Ok(match self.optional(it, blank, code)? {
            Some(footing) if self.flag(is_ground)? => Support::Ground(footing),
            Some(footing) => Support::Steep(footing),
            None => Support::Air,
        })
    }

    fn footing(&mut self, it: Footing, feet: Vector, up: Vector) -> Coded<Footing> {
        let collider = self.collider(it.collider)?;
        let subshape = self.number(it.subshape.into(), 4, "subshape")?;
        let subshape = subshape.try_into().map_err(|_| Error::Damaged { field: "subshape" })?;
        let normal = self.direction(it.normal, up)?;
        let contact = Contact { point: it.point, normal, feet, up };
        let point =
            self.either(|wire| contact.under_sole(wire), |wire| contact.on_round_foot(wire))?;
        let surface_normal =
            self.unless(is_same_vector(it.surface_normal, normal), normal, |wire| {
                wire.direction(it.surface_normal, up)
            })?;
        let velocity = self.mostly_still(it.velocity)?;
        Ok(Footing { collider, subshape, point, normal, surface_normal, velocity })
    }
}

/// Where the ground is touched, and what that can be guessed from.
#[derive(Clone, Copy)]
struct Contact {
    point: Vector,
    normal: Vector,
    feet: Vector,
    up: Vector,
}

impl Contact {
    /// A radius and a skin back along the normal from the centre of the lower sphere. A state has no config, so
    /// the writer works those two out from the point.
    fn on_round_foot(self, wire: &mut Wire<'_>) -> Coded<Vector> {
        let Self { point, normal, feet, up } = self;
        // A reader's `up` is not checked yet, and glam may assert that it has unit length.
        let (offset, tilt) = (point - feet, normal - up * normal.dot(up));
        let reach = (-offset.dot(tilt) / tilt.length_squared()).max(0.0);
        let radius = offset.dot(up) + reach * normal.dot(up);
        let skin = wire.hint(reach - radius, USUAL_SKIN)?;
        let radius = wire.hint(radius, USUAL_RADIUS)?;
        let centre = feet + up * radius;

        // The gap may be off the skin. The axis on which floats show that best tells it for the others.
        let first = greatest_of((normal / (feet.abs() + radius + skin)).to_array());
        let mut coded = centre - normal * (radius + skin);
        coded[first] = wire.near(point[first], coded[first], Scale::PLACE)?;
        let reach = (centre[first] - coded[first]) / normal[first];
        for axis in other_axes(first) {
            let guess = centre[axis] - normal[axis] * reach;
            coded[axis] = wire.near(point[axis], guess, Scale::PLACE)?;
        }
        Ok(coded)
    }

    /// A skin below the feet, and from above, some way back along the normal: on flat ground, or with a flat foot.
    fn under_sole(self, wire: &mut Wire<'_>) -> Coded<Vector> {
        let Self { point, normal, feet, up } = self;
        let mut coded = feet - up * wire.hint((feet - point).dot(up), USUAL_SKIN)?;
        let upward = greatest_of(up.to_array());
        let [a, b] = other_axes(upward);
        let [most, least] = if normal[a].abs() >= normal[b].abs() { [a, b] } else { [b, a] };
        coded[upward] = wire.near(point[upward], coded[upward], Scale::PLACE)?;
        coded[most] = wire.near(point[most], coded[most], Scale::PLACE)?;
        let back = if normal[most] == 0.0 { 0.0 } else { (coded - feet)[most] / normal[most] };
        coded[least] =
            wire.near(point[least], coded[least] + back * normal[least], Scale::PLACE)?;
        Ok(coded)
    }
}
