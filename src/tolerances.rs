//! Every tolerance and bound of a move, each with its unit and its reason.
//!
//! No length is in metres. Each is a multiple of the capsule's radius, height or skin, or of the
//! slop that derives from them, so a game behaves alike in any unit.

use rapier3d::math::Real;

// Lengths that are lost in rounding.

/// Radii. The slop, an error too small to correct, is a few times the rounding of a contact.
pub const SLOP_BY_RADIUS: Real = 3e-5;
/// Heights. A tall capsule's contacts are rounded at the scale of its height instead.
pub const SLOP_BY_HEIGHT: Real = 4e-6;
/// Slops. A gap this near to the skin is the skin: a solve and a sweep may each miss by a slop.
pub const RESTING: Real = 4.0;
/// Slops. A point this far in front of a surface is a seam in it: tiles never line up exactly.
pub const SEAM: Real = 8.0;
/// Slops. One that stands makes no shorter move: the gap to a vast or steep floor is rounded by several.
pub const STILL: Real = 32.0;
/// Slops. A surface this far past the skin is touched: games round the position between moves.
pub const TOUCH_REACH: Real = 100.0;
/// Share of a request. A clipped move is dropped as rounding only if under this and under a slop.
pub const LEFTOVER: Real = 0.5;
/// Heights. The least skin, which is still many slops.
pub const LEAST_SKIN: Real = 1e-4;
/// Share of a vector's length. It may point this far into a plane: normals are rounded too.
pub const CLIP: Real = 2e-5;
/// Share of a length. A bound that only skips work is this much too wide, so it never skips a hit.
pub const CULLING: Real = 1e-5;

// Directions, as parts of unit vectors.

/// Distance between unit normals. Nearer than this, two contacts give one plane.
pub const SAME_NORMAL: Real = 5e-5;
/// Cosine, of 8°. A collider's walls that are nearer than this are reported as one.
pub const SAME_WALL: Real = 0.99;
/// Part of a unit vector. Less is rounding: a wall is upright, a move level, a direction lost.
pub const TRACE: Real = 1e-3;
/// Sine. Planes at a smaller angle have no crease that the floats can find.
pub const PARALLEL: Real = 1e-6;
/// Upward part of a normal. Still ground wins a tie with a platform by this, and the capsule stays.
pub const STILL_GROUND_FIRST: Real = 1e-6;
/// Radians. A slope this far past the limit is at the limit: levels are built at round angles.
pub const SLOPE: Real = 0.0005;
/// Degrees. The steepest slope limit: at 90°, walking up it would take an endless rise.
pub const STEEPEST_LIMIT: Real = 89.0;
/// Downward part of a normal. Within 45° of straight down, a surface is reported as a ceiling.
pub const CEILING: Real = std::f64::consts::FRAC_1_SQRT_2 as Real;

// The contact with one part.

/// Radii. Nearer to the axis than this, the direction to a point is lost in rounding.
pub const CORE: Real = 1e-3;
/// Cores. Ways out of a part that differ by less are a tie, which up wins.
pub const SAME_DEPTH: Real = 0.01;
/// Sine. A direction this near to level is level, so an upright wall touches at one sure height.
pub const LEVEL: Real = 1e-6;
/// Squared sine. An edge this near to upright has no nearest place, seen from above.
pub const UPRIGHT_EDGE: Real = 1e-12;
/// Squared sine. An edge of a box this near to upright gives no way out that its faces do not.
pub const UPRIGHT_BOX_EDGE: Real = 1e-6;
/// Sine. A normal this near to a flat face's is that face's, though it came from an edge.
pub const ON_FACE: Real = 1e-5;
/// Sine. The same for a cylinder or a cone, whose normals come from a search and are coarser.
pub const ON_CURVED_FACE: Real = 1e-4;
/// Twice the area over the squared edge. A thinner triangle's normal needs double precision.
pub const SLIVER: Real = 0.05;
/// Twice the area over the squared edge. A thinner triangle has no sure normal, only edges.
pub const DEGENERATE: Real = 500.0 * Real::EPSILON;
/// Share of a length. GJK works in double precision, and takes less than this for nothing.
pub const GJK: f64 = 1e-9;

// Walking.

/// Radii. The longest piece of a move: short enough to meet one step at a time.
pub const STRIDE: Real = 0.5;
/// Radii. Ground this far past the skin still holds a new move: games nudge the position.
pub const CLING: Real = 1.0 / 30.0;
/// Share of a stride. Ends this near to the goal are a tie, so that rounding never decides.
pub const BETTER: Real = 0.01;
/// Share of a stride. A walk that makes less is blocked, and the slide is tried; it must gain as much.
pub const BLOCKED: Real = 0.1;
/// Shares of a stride. If the whole would end in a bad place, the longest of these that does not is made.
pub const SHORTER_STRIDES: [Real; 3] = [0.5, 0.25, 0.125];
/// Radii. The longest stride through a gap that takes some of the skin, and that by which it must be passed back.
pub const SQUEEZE: Real = 0.4;
/// Strides. The way back through such a gap is refused unless it has a way back too, so both are looked for.
pub const FORESIGHT: u8 = 2;
/// Cosine. A wall that faces a move this squarely leaves it less than [`BLOCKED`].
pub const HEAD_ON: Real = -0.95;
/// Cosine. Normals this near, at the two ends of a stride, are taken for one surface's, however the level is cut into parts.
pub const ALIKE: Real = 0.95;
/// Share of a move. Later ones that come this near its start have taken it back.
pub const RETURN: Real = 0.5;
/// Share of a move. Once they end this near, the swing is whole.
pub const CLOSED_SWING: Real = 0.25;
/// Shares of a push that has got nowhere. The next may be as weak as any of these.
pub const SLACK_PUSHES: [Real; 3] = [0.5, 0.25, 0.0];
/// Moves. The longest swing that is looked for.
pub const LONGEST_SWING: usize = 4;
/// Share of a move. A fall down a flat face keeps all of it but for rounding; one in a notch, less.
pub const KEPT: Real = 0.95;
/// Share of the walkable steepness, up to 45°. A steeper trough slides, so no gully can be climbed.
pub const TROUGH: Real = 0.25;
/// Radii. A face is looked for this far past an edge: clear of rounding, and inside any tread.
pub const PAST_EDGE: Real = 0.01;
/// Times [`PAST_EDGE`]. It is looked for from this high, which is over a face of up to 63°.
pub const PAST_EDGE_LIFT: Real = 2.0;
/// Share of [`PAST_EDGE`]. The radius of the ball that looks there, which must not reach the edge.
pub const PAST_EDGE_BALL: Real = 0.2;

// Telling a step from a slope.

/// Share of the step height. Ground must level off this far to be a tread, not a notch in a slope.
pub const TREAD: Real = 1.0 / 3.0;
/// Radii. The bounds of that width: the foot cannot feel a narrower one, and stands on a wider.
pub const TREAD_RANGE: [Real; 2] = [0.125, 0.5];
/// Treads. The radius of the ball that feels for them: it fits on one, and falls into no crack.
pub const PROBE: Real = 0.25;
/// Treads. The ground may take this long to level off: a bevel does, and a slope does not.
pub const LONGEST_RISER: u8 = 4;
/// Radii. A step's foot is looked for this far behind the axis: just within the capsule's width.
pub const FOOT_REACH: Real = 0.9;
/// Downward part of a normal, 30°. What overhangs more is met by the head, and is no step.
pub const OVERHANG: Real = 0.5;
/// Cosine, of 60°. A wall that faces an edge within this is the other side of a crevice.
pub const ACROSS: Real = 0.5;
/// Heights. The room past a step is measured at the waist, above the steps that follow it.
pub const WAIST: Real = 0.5;

// Overlaps.

/// Skins. The most that may go missing before a sweep restores it, however coarse the position.
pub const SKIN_LOST: Real = 0.25;
/// Skins. Standing up needs only this much over the head, as the next move restores the rest.
pub const HEADROOM: Real = 0.25;
/// Depths of the overlap. A push may go this far and a radius: further, its planes are guesses.
pub const FIRM_PUSH: Real = 4.0;
/// Times a gain in skin. A push among still things goes no further for it: walls within 14° are a slot.
pub const LEVERAGE: Real = 8.0;
/// Depths of the overlap. What gives way pushes only this far, or it would squirt the capsule out.
pub const YIELDING_PUSH: Real = 2.0;
/// Slops. Skin that must go missing is shared out to within this, since a solve is no finer.
pub const SHORTFALL: Real = 2.0;
/// Radii. After a longer push the capsule comes back, since planes reach further than their parts.
pub const LONG_PUSH: Real = 0.25;
/// Radii. An overlap this deep is past what a solver leaves, but its normal is still sure.
pub const DEEP: Real = 0.5;
/// Radii a second. Overlapping characters each move apart at a walk.
pub const PARTING_SPEED: Real = 6.0;
/// Share of the parting speed. Characters at one point lean apart by this, or they jam in a line.
pub const SCATTER: Real = 0.5;
/// Multiples of these fill a square evenly: they are 1/p and 1/p², where p³ = p + 1.
pub const EVEN_STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
/// Radii. The thickness of the bare axis, which is buried if it overlaps anything.
pub const AXIS: Real = 0.02;
/// Share of the distance so far. The search for room goes on by this, so depth costs a logarithm.
pub const SEARCH_GROWTH: Real = 0.25;
/// Times the distance to room behind a wall. Room that needs no way through wins up to this far off.
pub const DETOUR: Real = 2.0;

// Probes.

/// Upward part of a normal, 15°. A probe's wall leans less: more would take in the edges of stairs.
pub const UPRIGHT: Real = 0.26;
/// Cosine, of 60°. A direction is at a wall, a ledge or a goal if it is this near to head-on.
pub const FACING: Real = 0.5;
/// Radii. The ball that finds a ledge is dropped at this spacing, so it first meets an edge with its side.
pub const LEDGE_PACE: Real = 0.25;
/// Radii. The small ball starts this far above the wide one's centre: inside that, and over the edge.
pub const OVER_EDGE: Real = 0.7;
/// Radii. A climb ends with the axis this far past the edge, which is still on top of a thin wall.
pub const LEDGE_INSET: Real = 0.5;
/// Radii. With a wall nearer than this behind it, an edge is a seam in that wall: no hand or foot holds there.
pub const NARROWEST_LEDGE: Real = 0.15;
/// Radii. The longest reach of a probe that feels its way, which bounds the number of its sweeps.
pub const FURTHEST_LOOK: Real = 100.0;

// Platforms.

/// Heights. With no memory, a move looks this far for a body that has left it or crossed it.
pub const LOOK_BACK: Real = 0.5;
/// Roundings of a position. Two moves that differ by less are the same: each is off by a few.
pub const SAME_MOVE: Real = 8.0;
/// Radians a second. rapier finds up to this in a position-based body that is turned and never moves.
pub const PARKED_SPIN: Real = 2000.0 * Real::EPSILON;
/// Skins. What moves against the capsule is stopped here, so that what it rests on is never a hit.
pub const IMPACT_GAP: Real = 0.5;
/// Skins. The gaps at which a platform was stood on: the solver moves one a little in each step.
pub const STOOD_ON: [Real; 2] = [-1.0, 2.0];
/// Share of a scout's reach, or of rapier's length unit if that is more. It searches this much further. A leaf of rapier's
/// tree can stick out of its branch by its margin, and whether it is found must not depend on the tree.
pub const OVERSEARCH: Real = 0.05;
/// Heights in one tick. A platform that moves further was teleported, and carries no one.
pub const TELEPORT: Real = 2.0;
/// Heights. A body that is nearer than this turns about its own centre: any that can reach the capsule.
pub const FURTHEST_PIVOT: Real = TELEPORT + 1.0;
/// Radii. A one-way surface needs this much air over it, or it is inside its own collider.
pub const OPEN_AIR: Real = 0.1;

// Bounds on the work of a move.

/// Radii. The longest move, which bounds the number of its pieces.
pub const LONGEST_MOVE: Real = 20_000.0;
/// Radii. The greatest height: the slop grows with it, and must stay a small part of the radius.
pub const SLENDEREST: Real = 1000.0;
/// Heights. The highest step and the deepest snap: no game needs more, and each must be gathered.
pub const LONGEST_REACH: Real = 100.0;
/// Radii. A position that is rounded by more is refused, as no gap could be kept there.
pub const COARSEST_POSITION: Real = 0.125;
/// Rounds of clipping and sweeping in one slide: each meets a new surface, and few are in reach.
pub const ROUNDS: usize = 8;
/// Rounds of the search along the axis for a curved shape: every other one halves it, to a millionth.
pub const CURVE_ROUNDS: usize = 40;
/// Rounds of GJK: a polytope takes a handful, and only a curved custom shape can take them all.
pub const GJK_ROUNDS: usize = 48;
/// Advances of a sweep toward one part: a face takes one, and a grazed edge halves its gap in each.
pub const ADVANCES: usize = 32;
/// Radii. A sweep goes toward a concave shape in hops of at least this, too short to cross a surface.
pub const HOP: Real = 0.25;
/// Share of a sweep. The least hop, which bounds their number.
pub const LEAST_HOP: Real = 1e-4;
/// Halvings of the last hop, which bring it under a slop.
pub const HALVINGS: usize = 16;
/// Contacts. Past twice as many as a solve takes, overlaps and twins are dropped: they add nothing.
pub const MANY_CONTACTS: usize = 16;
/// Triangles. Any other part takes about as long as this many, to gather and to test.
pub const SOLID_COST: usize = 8;
/// Gathers. A push costs about this many: it sweeps, finds contacts, and may gather again.
pub const PUSH_COST: usize = 3;
/// Triangles. A test for room looks at this many first, since in a solid mass any part will do.
pub const GLANCE: usize = 16;
/// Triangles. With more in reach, a move checks that it is not buried before it gathers the rest.
pub const CROWDED: usize = 2048;
/// Triangles. The work that depenetration may do in one move, about a millisecond's.
pub const DEPENETRATION_BUDGET: usize = 20_000;
/// Share of the level move. The first gather takes in this much around it, for slopes and slides.
pub const SWAY: Real = 0.6;
/// Radii. A later gather takes in this much more than it needs, to spare the next one.
pub const SPARE_ROOM: Real = 0.25;
