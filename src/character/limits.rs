//! Every threshold of a character's ride and of its dealings with bodies, with its unit and its reason.

use rapier3d::math::Real;

// Riding.

/// Heights. No platform changes its move by this much from one tick to the next: it was teleported,
/// and the character stays behind. A move with no memory can only judge the move itself, by
/// [`TELEPORT`](crate::tolerances::TELEPORT).
pub const JOLT: Real = 1.0;
/// Radii. A lesser teleport carries or pushes the character. Past this change in a move, it does not throw it.
pub const SUDDEN: Real = 0.25;
/// Radii. A body that goes this much further than its velocity takes it has been put there.
pub const CORRECTED: Real = 0.01;
/// Heights in one tick. A platform that is boarded at a higher speed has just been teleported.
pub const FASTEST_BOARDING: Real = 4.0;
/// Radii a second. A velocity that is read from poses may be off by this much, and no more.
pub const BLURRED: Real = 0.25;
/// Radii a second squared. A platform that shows no move in ticks too short to tell is taken to brake at this.
pub const STOPPING: Real = 1.0;
/// Times a move onto a conveyor. How far along that one it looks, to see whether it would be sent back.
pub const WAYS_BACK: [Real; 4] = [1.0, 2.0, 5.0, 12.0];
/// Seconds. It keeps to the border of ice that would stop it sooner, since to go on would be a shake.
pub const SLIDING_ON: Real = 0.2;
/// Times that the blend of two conveyors is halved, to keep to their border.
pub const BORDER_HALVINGS: usize = 12;
/// Gravities. A lift that drops away faster than this throws off a rider that has inertia.
pub const THROW: Real = 1.5;
/// Radii. After a turn of up that moved its lower sphere further, only that sphere is on a known side.
pub const WIDE_TURN: Real = 0.25;
/// Radii from the axis. A thin press that has gone this far past it has let go, and not just closed fully.
pub const LET_GO: Real = 1.5;
/// Heights. What debris lies on is looked for this far below the feet.
pub const UNDER_DEBRIS: Real = 0.5;

// Momentum.

/// Radii. A slope that rises less is a bump or a bevel, and throws no one.
pub const BUMP: Real = 0.5;
/// Share of a move's rise. With more of it in steps it is no ramp: a curved one has a trace at each joint.
pub const STEPPED: Real = 0.25;
/// Cosine, of 20°. A ramp that bends up by less goes on, even past the slope limit.
pub const GENTLE_BEND: Real = 0.94;
/// The most facets of a curved ramp that are followed in one tick.
pub const FACETS: usize = 16;
/// Radii. A lower hop over a crest is not made, or a run over a terrain would keep leaving the ground.
pub const LEAST_HOP: Real = 0.14;
/// Halvings of a tick, which find when a lip is passed. The height of the flight is then off by under 1%.
pub const LIP_HALVINGS: usize = 6;
/// Share of a slide down a gully. It turns toward the crease by no more, so a slide that has stopped undoes no walk.
pub const INWARD: Real = 0.5;

// Looking out.

/// Heights. All within this of the capsule is listed once for the whole tick.
pub const LOOKOUT: Real = 0.5;

// Rest.

/// Radii a second. Less is the solver's noise. It is a third of the speed at which rapier lets a body
/// sleep, for a person in metres.
pub const NOISE: Real = 0.05;
/// Skins. An idle rider's body is left alone until it is this far off, since
/// placing it wakes all that it touches.
pub const MISPLACED: Real = 0.25;
/// Radii. The most of that with a wide skin, since a character with a thinner skin goes by its body.
pub const MOST_MISPLACED: Real = 0.0075;
/// Radii. The most for one that is only wedged.
pub const WEDGED: Real = 0.002;
/// Radii. A flat foot that stands on an edge is not raised or lowered by less.
pub const LEVEL_NOISE: Real = 0.01;
/// Distance between unit quaternions. rapier's step rounds a body's rotation by less.
pub const MISTURNED: Real = 1e-6;
/// The same unit. An idle rider's body is left alone until it is turned this far off.
pub const MISTURNED_IDLE: Real = 1e-3;
/// Seconds. A body that bears a weight or a push for this long without moving is held by something.
pub const SETTLING_TIME: Real = 0.15;
/// Seconds. Its weight then fades over this long: less than rapier takes to let a body sleep.
pub const FADING_TIME: Real = 0.3;
/// Radii. A body that a weight moves no further in that time has settled.
pub const SETTLED: Real = 0.005;
/// Times its arm. A body on a joint is judged by a point up to this much further out than the one stood on.
/// It is turned out of the capsule on a lever of up to this too.
pub const LEVERAGE: Real = 16.0;
/// The most that a ride gains in a tick, over the speed that it lacks. From 2 on, the difference would grow.
pub const OVERSHOOT: Real = 1.5;
/// Radii. A body that seemed to bear the weight, and moves this far without it, did not.
pub const UNSETTLED: Real = 0.03;
/// Radii. The same for a body with no joint or force on it. The solver squashes a stack by this much.
pub const SQUASH: Real = 0.08;
/// Radians a second. The most that an idle character's weight spins a body up by in one tick: rapier
/// keeps one awake that starts a step with a spin of over π/2.
pub const SLEEPY_SPIN: Real = 1.4;
/// Seconds. Bodies that go nowhere around an idle character for this long are put to sleep: four times what rapier waits.
pub const LULL: Real = 2.0;
/// Seconds. It then waits this long for a tick in which no body has to be put back.
pub const COAXING: Real = 0.5;
/// Share of a tick by which a body that travels sets a lull back. One that trembles does so in every other tick.
pub const SETBACK: Real = 0.5;
/// Radii a second. A light body that goes nowhere at this speed is rattled by the character.
pub const FRANTIC: Real = 2.0;
/// Radii. A body that reaches less far from its centre is never ridden: as it rolled, it would swing the foot about
/// at over three times the speed of its own top.
pub const PEBBLE: Real = 0.5;
/// Radii a second. Debris that goes faster is no step: it would be gone from under the foot.
pub const TUMBLING: Real = 0.5;
/// Radii a second. A faster body is a shot: at 20 Hz, one step can take it from outside a capsule to past its axis.
pub const SHOT: Real = 20.0;
/// Times a body's mass. rapier's solver can leave it rattling under one that is this much heavier.
pub const RATTLING: Real = 30.0;
/// Seconds. It then meets that body within this long, ahead or behind.
pub const RATTLE: Real = 0.1;
/// Times the speed at which a body came in. By the end of that wait it is sent off at this, since a joint takes a part.
pub const STRONGEST_COAX: Real = 5.0;
/// Radii. If no such tick comes, a body may sleep this far inside the capsule. It is half of what would be a crush.
pub const SUNKEN: Real = 0.25;
/// Seconds. After a lull this long it dozes if the bodies fall asleep anyway: less than rapier waits.
pub const DROWSY: Real = 0.3;
/// Radii. While it dozes with no character near, its body is left alone until it is this far off, or turned by as much.
pub const DOZING: Real = 0.05;
/// Radii. What keeps this near to its mean place of the last [`LULL`] goes nowhere: it is slower than [`NOISE`].
pub const NOWHERE: Real = 0.1;
/// Radii. What keeps this near only sways, and is slower than [`STRAINING`]. Its lull takes as many times longer.
pub const SWAYING: Real = 0.4;
/// Radii. That mean is kept modulo this: far from the origin, rounding would take each of its steps.
pub const MEAN_PERIOD: Real = 256.0;
/// Share of the speed that a rider has yet to give it. A settled body that goes slower is held by something.
pub const HELD: Real = 0.5;
/// Radii a second. A body that a push moves slower than this has not moved.
pub const STRAINING: Real = 0.2;

// Loose bodies.

/// Gravities. The most that a character's weight speeds up the point it stands on. The whole weight,
/// given as one impulse a tick, would drive a light crate through the floor.
pub const HEAVIEST: Real = 8.0;
/// Radii a second. With no room to give way, it stops a blow that would have thrown it this fast.
pub const BLOW: Real = 17.0;
/// Part of a unit vector. A normal this near to level is on the capsule's side.
pub const SIDE: Real = 0.05;
/// Sine. A push that passes this near to a body's centre of mass does not spin it.
pub const CENTRAL: Real = 0.01;
/// Cosine. One whose push is this near to a body's way is behind it.
pub const BEHIND: Real = 0.5;
/// Light bodies. What drives a row of them is looked for this far back.
pub const LONGEST_ROW: usize = 8;
/// Share of a body's speed. The solver may stop a body dead that should keep this much.
pub const SOLVER_ERROR: Real = 0.02;
/// Times the speed that it came at. A body that leans in is sent back no faster, or a jammed one would
/// jitter. With under 2, gravity would win and it would creep in.
pub const EASING: Real = 3.0;
/// Share of the speed that it gains in a tick. One that strains the legs is sent back at this instead, since they
/// cannot make up for a tick with no push. With 1 or more there would be such ticks; with under 5/8 it would creep in.
pub const STEADYING: Real = 0.9;
/// Share of a push that a body's joints are taken not to bear, so that a push at a hinge is finite.
pub const UNHINGED: Real = 0.02;
/// Cosine. A body whose joints let it go only further off a push than this has no short way out.
pub const GLANCING: Real = 0.3;
/// Radii. One that is this far in the capsule is then not left to the solver.
pub const CAUGHT: Real = 0.03;
/// Radii. A body that would have to be put further off its joints does not give way: they would snap it back through the capsule.
pub const OFF_HINGE: Real = 0.05;
/// Share of a lock on an axis. If the other locks leave less of it than this, it is one of them again.
pub const REDUNDANT: Real = 1e-3;
/// The same among the locks of one joint. Less is rounding, on an axis that the body itself has locked.
pub const VOID: Real = 1e-7;
/// Rounds over the bodies that it meets at once. Each halves the error, or better.
pub const EXCHANGES: usize = 12;
/// A soft body or a character is pushed along if the push force beats this share of its weight: rapier's
/// usual friction.
pub const USUAL_FRICTION: Real = 0.5;

// Crowds.

/// Heights. A character that is no higher over the deck that it left is still shown on that deck.
pub const OVER_DECK: Real = 3.0;

/// Characters. A line that something pushes is this long at most, which ends a push that goes in a ring.
pub const LONGEST_LINE: u8 = 64;
/// Characters. With this many others inside its radius, it is in a throng: it ignores them and drifts
/// clear, since working out so many overlaps would cost the square of their number.
pub const THRONG: usize = 4;

// Shoving.

/// Share of two masses. One with less cannot shove the other at all, so a rat does not shift an ogre.
pub const LEAST_SHARE: Real = 0.1;
/// Ticks. It gives way this long before it is reached, since in a batch the pusher sees that a tick late.
pub const WARNING: Real = 2.0;
/// Share of two hefts. Being ahead of the other is worth this much, and so matches three times the heft.
pub const RIGHT_OF_WAY: Real = 0.5;
/// Cosine. The one that heads less at the other by this much is wholly ahead; by less, partly.
pub const CLEAR_LEAD: Real = 0.05;
/// Radii. The room that it leaves to one that is ahead of it.
pub const ELBOW_ROOM: Real = 0.15;
/// Share of its own speed. It backs off to leave that room no faster.
pub const BACKING: Real = 0.5;
/// Halvings of a shove that there is no room for, which find to 3% how much of it there is.
pub const HALVINGS: usize = 6;

// Batches.

/// Bodies for each character. A map of what moves looks at every body, and so is not made in a world of more.
pub const BODIES_FOR_A_MAP: usize = 8;
/// Heights. The side of that map's cells: about as wide as a character looks for what moves.
pub const MAP_CELL: Real = 4.0;
