//! Keeps the camera's eye, a ball, out of the level.

use crate::contact::Capsule;
use crate::mover::survey::look;
use crate::mover::{Request, Rules, travel};
use crate::nearby::{Frame, Guard, Hit, Layer, Nearby, Region, Scope, Sweep};
use rapier3d::math::{Real, Vector};

/// The most thin things that are looked past in a row.
const THIN_THINGS: usize = 8;

/// As near to `focus` as the ball gets from `pivot`, which is inside the character. The ball may be
/// wider than the character, so it is first pushed out of what it overlaps there.
pub(super) fn root(ball: &Rules, scope: Scope<'_>, pivot: Vector, focus: Vector) -> Vector {
    let request =
        Request { feet_height: -ball.radius, free: true, ..Request::new(pivot, focus - pivot) };
    pivot + travel(ball, scope, &request).translation
}

/// How far the ball gets from the frame's origin along its +Y, up to `length`.
pub(super) fn reach(
    ball: &Rules,
    scope: Scope<'_>,
    frame: Frame,
    sideways: Vector,
    length: Real,
    thin: Real,
) -> Real {
    let start = Capsule::ball(Vector::ZERO, ball.radius);
    let region = Region::at(&start, ball.skin);
    look(scope, ball.search(Layer::Solid), frame, start, region, |nearby| {
        let mut gone = 0.0;
        for _ in 0..THIN_THINGS {
            let rest = length - gone;
            let sweep = Sweep::bare(start.at(Vector::Y * gone), Vector::Y * rest, ball.slop);
            let Some(Hit { fraction, contact }) =
                nearby.sweep(&Sweep { guard: Guard::at(0.5 * ball.skin), ..sweep })
            else {
                return length;
            };
            let past = contact.point.y + thin;
            let goes_round = |nearby: &mut Nearby<'_>, across: Vector| {
                [across, -across]
                    .into_iter()
                    .all(|side| is_detour_clear(nearby, ball, contact.point, side, thin))
            };
            let is_thin = thin > 0.0
                && (gone..length - ball.radius).contains(&past)
                && [sideways, sideways.cross(Vector::Y)]
                    .into_iter()
                    .any(|across| goes_round(nearby, across));
            if !is_thin {
                return gone + rest * fraction;
            }
            gone = past;
        }
        gone
    })
}

/// How far the ball gets from `start` along `way`, up to `length`.
pub(super) fn straight(
    ball: &Rules,
    scope: Scope<'_>,
    start: Vector,
    way: Vector,
    length: Real,
) -> Real {
    if length <= ball.slop {
        return length.max(0.0);
    }
    reach(ball, scope, Frame::new(start, way), Vector::X, length, 0.0)
}

/// Whether a thread can start before `point`, pass it `width` to one side and come back behind it.
/// What it can pass on both sides is thin, be it a collider of its own or a piece of a mesh.
fn is_detour_clear(
    nearby: &mut Nearby<'_>,
    ball: &Rules,
    point: Vector,
    side: Vector,
    width: Real,
) -> bool {
    let (before, after, out) = (point - Vector::Y * width, point + Vector::Y * width, side * width);
    [before, before + out, after + out, after].windows(2).all(|leg| {
        let thread = Capsule::ball(leg[0], 0.1 * width);
        nearby.nearest(&thread, 0.0, 0.0).is_none()
            && nearby.sweep(&Sweep::bare(thread, leg[1] - leg[0], ball.slop)).is_none()
    })
}
