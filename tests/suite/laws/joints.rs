//! The law of rest, for characters and bodies on joints. A small, light one underfoot gives way under
//! their weight, and comes back without it. A door leans on them.

use super::scene::{between, direction, heading, magnitude};
use super::seeds;
use crate::harness::*;
use fastrand::Rng;

/// Seconds. At its damping, the slowest of these bodies stops within 10.
const PATIENCE: Real = 30.0;

/// A floor, and a body at `place` that a joint holds to a post at `arm` from it.
pub fn world_with(
    hz: Real,
    collider: ColliderBuilder,
    [place, arm]: [Vector; 2],
    mut joint: GenericJoint,
) -> (PhysicsWorld, RigidBodyHandle) {
    let mut world = Stage::new(&Level::floor(), 1.0 / hz).world;
    let post = world.insert_body(RigidBodyBuilder::fixed().translation(place + arm));
    let body = RigidBodyBuilder::dynamic().translation(place);
    let body = world.insert_body(body.linear_damping(3.0).angular_damping(3.0));
    world.insert_collider(collider, Some(body));
    joint.set_local_anchor2(arm);
    world.insert_impulse_joint(post, body, joint);
    (world, body)
}

/// A pedal on a spring, a flap on a hinge or a lamp on a chain.
fn random_world(random: &mut Rng) -> (PhysicsWorld, RigidBodyHandle) {
    let hz = [30.0, 60.0, 144.0, 240.0][random.usize(..4)];
    let [x, y, z] = [(); 3].map(|_| between(random, 0.08, 0.3));
    let collider = match random.u8(..3) {
        0 => ColliderBuilder::cuboid(x, y, z),
        1 => ColliderBuilder::ball(y),
        _ => ColliderBuilder::capsule_x(2.0 * x, y),
    };
    let mass = magnitude(random, 0.1, 50.0);
    let (place, way) = (Vector::Y * (y + between(random, 0.0, 0.3)), direction(random));
    let (place, arm, joint) = match random.u8(..3) {
        0 => {
            // High enough never to reach the floor. Held against a stop, some springs tremble and never
            // sleep, as the guide says: `a_pedal_stays_down` has cases that do sleep.
            let stiffness = between(random, 100.0, 2000.0);
            let spring = PrismaticJointBuilder::new(Vector::Y).motor_position(0.0, stiffness, 10.0);
            (place + Vector::Y * 200.0 / stiffness, Vector::ZERO, spring.into())
        }
        1 => (
            place,
            0.8 * way.with_y(way.y.abs()),
            RevoluteJointBuilder::new(direction(random)).into(),
        ),
        _ => (place, 0.8 * way.with_y(way.y.abs()), SphericalJointBuilder::new().into()),
    };
    world_with(hz, collider.mass(mass), [place, arm], joint)
}

pub fn falls_asleep(world: &mut PhysicsWorld, cast: &mut [Character]) -> bool {
    (0..(PATIENCE / world.integration_parameters.dt) as usize).any(|_| {
        world.step();
        for member in &mut *cast {
            member.update(world, Intent::idle()).unwrap();
        }
        world.bodies.iter().all(|(_, body)| body.is_fixed() || body.is_sleeping())
    })
}

#[test]
fn all_comes_to_rest() {
    let (mut stood, mut sleepless) = (0, Vec::new());
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        let (mut world, body) = random_world(random);
        if !falls_asleep(&mut world, &mut []) {
            continue;
        }
        let (centre, aside) = (world.bodies[body].translation(), heading(random));
        let places = match random.bool() {
            true => vec![between(random, 0.0, 0.3) * aside],
            false => vec![0.37 * aside, -0.37 * aside],
        };
        let spawn = |place: &Vector| {
            let feet = centre + place + Vector::Y * 0.35;
            Character::spawn(&mut world, CharacterConfig::default(), feet).unwrap()
        };
        let mut cast: Vec<Character> = places.iter().map(spawn).collect();
        if !falls_asleep(&mut world, &mut cast) {
            sleepless.push(seed);
        }
        stood += u64::from(cast.iter().any(|it| it.feet().y > 0.05));
    }
    assert!(sleepless.is_empty(), "{} stay awake: {sleepless:?}", sleepless.len());
    assert!(3 * stood > seeds(300).end, "only {stood} end on the body");
}

/// Each spring gives 10 cm at 2 to 6 times the pedal's own weight, where the pedal has its stop.
#[test]
fn a_pedal_stays_down() {
    for hz in [30.0, 60.0, 144.0] {
        for (mass, gravities) in [1.0, 5.0, 12.0].into_iter().flat_map(|it| [(it, 2.0), (it, 6.0)])
        {
            let spring = PrismaticJointBuilder::new(Vector::Y).limits([-0.1, 0.0]);
            let spring = spring.motor_position(0.0, 98.1 * gravities, 10.0);
            let pedal = ColliderBuilder::cuboid(0.25, 0.03, 0.25).mass(mass);
            let (mut world, body) =
                world_with(hz, pedal, [Vector::Y * 0.2, Vector::ZERO], spring.into());
            let hero = Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.25);
            let note = format!("{hz} Hz, {mass} kg, {gravities} g");
            assert!(falls_asleep(&mut world, &mut [hero.unwrap()]), "{note}");
            let height = world.bodies[body].translation().y;
            assert!(height < 0.11, "{note}: {height}");
        }
    }
}

/// A door with its middle at `height`, and its hinge 0.8 along +X. With any `lean` that is out of plumb, and the
/// door swings toward +Z.
fn world_with_door(
    hz: Real,
    mass: Real,
    height: Real,
    lean: Real,
) -> (PhysicsWorld, RigidBodyHandle) {
    let door = ColliderBuilder::cuboid(0.7, 0.5, 0.05).mass(mass);
    let hinge = RevoluteJointBuilder::new(v(0.0, 1.0, lean).normalize());
    world_with(hz, door, [Vector::Y * height, Vector::X * 0.8], hinge.into())
}

/// Leaves a character idle at `feet`. Returns whether all fell asleep, and how far it was shifted.
fn stand(world: &mut PhysicsWorld, config: CharacterConfig, feet: Vector) -> (bool, Real) {
    let mut cast = [Character::spawn(world, config, feet).unwrap()];
    (falls_asleep(world, &mut cast), cast[0].feet().distance(feet))
}

#[test]
fn a_heavy_door_that_leans_on_it_neither_shifts_it_nor_stays_awake() {
    let mut faults = Vec::new();
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        let (hz, mass) = ([20.0, 30.0, 60.0][random.usize(..3)], magnitude(random, 100.0, 3000.0));
        let (mut world, _) = world_with_door(hz, mass, 1.0, between(random, 0.002, 0.03));
        let mover = MoverConfig::default().with_skin(between(random, 0.002, 0.01));
        let feet = v(between(random, -0.6, 0.5), mover.skin, 0.05 + mover.radius + mover.skin);
        let (slept, shift) = stand(&mut world, CharacterConfig::default().with_mover(mover), feet);
        if !slept || shift > mover.skin {
            faults.push((seed, slept, shift));
        }
    }
    assert!(faults.is_empty(), "{} {faults:?}", faults.len());
}

/// The door is driven by its own weight, on a hinge that is out of plumb, or by a steady torque.
#[test]
fn a_door_that_its_legs_can_just_hold_is_stopped_and_comes_to_rest() {
    let mut faults = Vec::new();
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        let (hz, config) =
            ([30.0, 60.0, 144.0, 240.0][random.usize(..4)], CharacterConfig::default());
        let (along, lean) = (between(random, -0.6, 0.3), between(random, 0.02, 0.1));
        let legs = config.mass * config.skid_deceleration;
        let force = between(random, 0.4, 0.95) * legs;
        let torque = force * (0.8 - along);
        let (mass, is_plumb) = (torque / (0.8 * lean * 9.81), random.bool());
        let (mut world, door) = world_with_door(hz, mass, 1.0, if is_plumb { 0.0 } else { lean });
        if is_plumb {
            world.bodies[door].add_torque(Vector::Y * torque, true);
        }
        let (skin, run_up) = (config.mover.skin, between(random, 0.0, 0.02));
        let feet = v(along, skin, 0.05 + config.mover.radius + skin + run_up);
        let (slept, shift) = stand(&mut world, config, feet);
        // The legs work off what the door has gained on its run-up.
        let braking = run_up * force / (legs - force);
        if !slept || shift > braking + skin {
            faults.push((seed, hz, slept, shift, braking));
        }
    }
    assert!(faults.is_empty(), "{} {faults:?}", faults.len());
}

#[test]
fn a_light_door_does_not_sweep_it_along() {
    let mut faults = Vec::new();
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        let (hz, mass) = ([30.0, 60.0, 144.0][random.usize(..3)], magnitude(random, 10.0, 80.0));
        let (lean, height) = (between(random, 0.01, 0.1), between(random, 0.7, 1.2));
        let (mut world, _) = world_with_door(hz, mass, height, lean);
        let config = CharacterConfig::default();
        let feet = v(between(random, -0.6, 0.5), config.mover.skin, 0.42);
        let (slept, shift) = stand(&mut world, config, feet);
        if !slept || shift > config.mover.skin {
            faults.push((seed, slept, shift));
        }
    }
    assert!(faults.is_empty(), "{} {faults:?}", faults.len());
}

/// Puts a light log between two kerbs, which turn each push on it into a rebound that goes nowhere.
fn jam_a_log(world: &mut PhysicsWorld, random: &mut Rng, centre: Vector) {
    let (radius, turn) = (centre.y, Rotation::from_rotation_y(between(random, 0.0, 3.2)));
    let lying = Pose::from_parts(centre, turn * Rotation::from_rotation_arc(Vector::Y, Vector::X));
    let log = RigidBodyBuilder::dynamic().pose(lying).linear_damping(1.0).angular_damping(1.0);
    let log = world.insert_body(log);
    let wood = ColliderBuilder::cylinder(between(random, 0.4, 0.8), radius);
    world.insert_collider(wood.mass(magnitude(random, 2.0, 40.0)), Some(log));
    for side in [-1.0, 1.0] {
        let place = centre + turn * v(0.0, -0.5 * radius, side * (radius + 0.095));
        let kerb = ColliderBuilder::cuboid(1.0, 0.6 * radius, 0.1);
        world.insert_collider(kerb.position(Pose::from_parts(place, turn)), None);
    }
}

#[test]
fn a_door_that_leans_on_the_rider_of_a_jammed_log_comes_to_rest() {
    let (mut held, mut sleepless) = (0, Vec::new());
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        let (hz, mass) = ([30.0, 60.0, 144.0][random.usize(..3)], magnitude(random, 20.0, 3000.0));
        let centre = v(between(random, -0.5, 0.5), between(random, 0.1, 0.4), 0.42);
        let feet = centre.with_y(2.0 * centre.y + 0.02);
        // The door dips as it swings, and must clear the log.
        let (mut world, door) = world_with_door(hz, mass, feet.y + 0.7, between(random, 0.01, 0.1));
        jam_a_log(&mut world, random, centre);
        let hero = Character::spawn(&mut world, CharacterConfig::default(), feet).unwrap();
        let mut cast = [hero];
        if !falls_asleep(&mut world, &mut cast) {
            sleepless.push(seed);
        }
        held += u64::from(cast[0].feet().y > centre.y && world.bodies[door].translation().z < 0.4);
    }
    assert!(sleepless.is_empty(), "{} stay awake: {sleepless:?}", sleepless.len());
    assert!(2 * held > seeds(300).end, "only {held} end with the door held");
}

#[test]
fn a_strong_motor_moves_or_crushes_it_however_light_and_slow_its_body() {
    let bodies = [(100.0, 0.2), (50.0, 0.5), (20.0, 1.0)];
    for (hz, (mass, speed)) in
        [30.0, 60.0, 144.0].into_iter().flat_map(|hz| bodies.map(|it| (hz, it)))
    {
        let play = |place: Vector, way: Vector, force: Real| {
            let rail =
                PrismaticJointBuilder::new(way).motor_velocity(speed, 1e4).motor_max_force(force);
            let plate = ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(mass);
            let (mut world, body) = world_with(hz, plate, [place, Vector::ZERO], rail.into());
            let mut hero =
                Character::spawn(&mut world, CharacterConfig::default(), Vector::Y * 0.01).unwrap();
            let mut is_crushed = false;
            for _ in 0..(hz / speed) as u32 {
                world.step();
                is_crushed |= hero.update(&mut world, Intent::idle()).unwrap().movement.crushed;
            }
            (world.bodies[body].translation().distance(place), is_crushed)
        };
        let (above, beside, case) =
            (v(0.0, 2.4, 0.0), v(-0.95, 1.0, 0.0), format!("{hz} Hz, {mass} kg"));
        let (way, is_crushed) = play(above, Vector::NEG_Y, Real::MAX);
        assert!(way > 0.9 && is_crushed, "{case}: {way}");
        let (way, is_crushed) = play(beside, Vector::X, 1e4);
        assert!(way > 0.9 && !is_crushed, "{case}: {way}");
        let (way, is_crushed) = play(beside, Vector::X, 200.0);
        assert!(way < 0.3 && !is_crushed, "{case}, weak: {way}");
    }
}

#[test]
fn a_light_revolving_door_with_a_strong_motor_sweeps_it_along() {
    for hz in [30.0, 60.0, 144.0] {
        let axle = RevoluteJointBuilder::new(Vector::Y).motor_model(MotorModel::ForceBased);
        let axle = axle.motor_velocity(0.4, 1e5).motor_max_force(1e4);
        let leaves = ColliderBuilder::cuboid(2.0, 1.0, 0.05).mass(60.0);
        let (mut world, door) =
            world_with(hz, leaves, [Vector::Y * 1.1, Vector::ZERO], axle.into());
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), v(1.0, 0.01, -0.6)).unwrap();
        for _ in 0..(5.0 * hz) as u32 {
            world.step();
            assert!(!hero.update(&mut world, Intent::idle()).unwrap().movement.crushed);
        }
        assert_near(world.bodies[door].rotation().to_scaled_axis().y, 2.0, 0.15);
    }
}

#[test]
fn its_weight_comes_back_when_a_prop_is_taken_from_under_its_plank() {
    for (hz, wait) in [30.0, 60.0, 144.0]
        .into_iter()
        .flat_map(|hz| [0.1, 0.4, 0.5, 0.7, 1.0, 6.0].map(|it| (hz, it)))
    {
        let pier = Block::between([-9.0, -1.0, -1.0], [0.0, 0.0, 1.0]);
        let mut world = Stage::new(&Level::default().with(pier.cuboid()), 1.0 / hz).world;
        let prop = world
            .insert_collider(Block::between([1.7, -1.0, -1.0], [2.0, 0.0, 1.0]).cuboid(), None);
        let plank = RigidBodyBuilder::dynamic().translation(v(-1.0, 0.05, 0.0));
        let plank = world.insert(plank, ColliderBuilder::cuboid(3.0, 0.05, 0.5).mass(20.0)).0;
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), v(1.5, 0.11, 0.0)).unwrap();
        for tick in 0..((wait + 2.0) * hz) as u32 {
            if tick == (wait * hz) as u32 {
                world.remove_collider(prop);
                world.bodies[plank].wake_up(true);
            }
            world.step();
            hero.update(&mut world, Intent::idle()).unwrap();
        }
        assert!(hero.feet().y < -2.0, "{hz} Hz, after {wait} s: {}", hero.feet());
    }
}

/// What leans on it is eased out of its skin. What comes at a speed must not be thrown back by that.
#[test]
fn a_door_that_swings_against_it_does_not_bounce_back_faster() {
    for seed in seeds(200) {
        let random = &mut Rng::with_seed(seed);
        let (hz, spin) = ([60.0, 144.0, 240.0][random.usize(..3)], between(random, 0.3, 2.0));
        let leaf = ColliderBuilder::cuboid(0.5, 0.3, 0.03).mass(magnitude(random, 0.2, 5.0));
        let place = Vector::Y * between(random, 0.35, 0.8);
        let hinge = RevoluteJointBuilder::new(Vector::Y).into();
        let (mut world, door) = world_with(hz, leaf, [place, Vector::X * 0.8], hinge);
        let body = &mut world.bodies[door];
        body.set_linear_damping(0.0);
        body.set_angular_damping(0.0);
        body.set_angvel(Vector::Y * spin, true);
        body.set_linvel(Vector::Z * (0.8 * spin), true);
        // The solver holds nothing off so squat a capsule.
        let mover = MoverConfig::default().with_height(0.7).with_skin(between(random, 0.01, 0.05));
        let feet = Vector::new(between(random, -0.6, 0.3), 0.05, between(random, 0.5, 0.6));
        let config = CharacterConfig::default().with_mover(mover);
        let mut hero = Character::spawn(&mut world, config, feet).unwrap();
        let mut back: Real = 0.0;
        for _ in 0..(1.5 * hz) as usize {
            world.step();
            back = back.max(-world.bodies[door].angvel().y / spin);
            hero.update(&mut world, Intent::idle()).unwrap();
        }
        let left = world.bodies[door].angvel().y / spin;
        assert!(left < 0.5 && back < 1.05, "seed {seed}: back at {back}, and left with {left}");
    }
}

/// Its weight is off the axle, but a wall keeps it from going down.
#[test]
fn a_drum_is_not_driven_by_a_rider_that_a_wall_holds_back() {
    for (hz, mass) in
        [30.0, 60.0, 240.0].into_iter().flat_map(|hz| [40.0, 400.0].map(|it| (hz, it)))
    {
        let mut world = Stage::new(&Level::default(), 1.0 / hz).world;
        let wall = ColliderBuilder::cuboid(0.1, 1.0, 2.0).translation(v(1.04, 2.0, 0.0));
        world.insert_collider(wall, None);
        let post = world.insert_body(RigidBodyBuilder::fixed());
        let drum = RigidBodyBuilder::dynamic().angvel(Vector::NEG_Z);
        let drum = world.insert(drum, ColliderBuilder::capsule_z(1.0, 1.0).mass(mass)).0;
        world.insert_impulse_joint(post, drum, RevoluteJointBuilder::new(Vector::Z));
        let mut hero =
            Character::spawn(&mut world, CharacterConfig::default(), v(0.575, 0.885, 0.0)).unwrap();
        let mut spin_after = |seconds: Real| {
            for _ in 0..(seconds * hz) as usize {
                world.step();
                hero.update(&mut world, Intent::idle()).unwrap();
            }
            world.bodies[drum].angvel().length()
        };
        let (early, late) = (spin_after(0.5), spin_after(1.5));
        assert!(hero.is_grounded() && late <= early + 0.01, "{hz} Hz, {mass} kg: {early}, {late}");
    }
}

/// Leaves a character idle at the origin for 10 s. Returns the least gap of all that it touched.
fn least_gap(world: &mut PhysicsWorld, hz: Real) -> Real {
    let mut hero = Character::spawn(world, CharacterConfig::default(), Vector::Y * 0.01).unwrap();
    (0..10 * hz as usize).fold(Real::MAX, |least, _| {
        world.step();
        let movement = hero.update(world, Intent::idle()).unwrap().movement;
        movement.touches().iter().map(|it| it.gap).fold(least, Real::min)
    })
}

#[test]
fn a_pendulum_that_leans_on_its_shoulder_does_not_sink_through() {
    let cases = [20.0, 30.0, 60.0].into_iter().flat_map(|hz| [0.3, 0.4, 0.45].map(|it| (hz, it)));
    for ((hz, aside), mass) in cases.flat_map(|it| [4.0, 40.0].map(|mass| (it, mass))) {
        let arm = Rotation::from_rotation_x(0.9) * Vector::Y * 1.5;
        let bob = ColliderBuilder::capsule_y(0.2, 0.2).mass(mass);
        let hinge = RevoluteJointBuilder::new(Vector::X).into();
        let (mut world, bob) = world_with(hz, bob, [v(aside, 2.3, 0.5) - arm, arm], hinge);
        // It stands in a corner, and the bob swings past the ends of the walls.
        for wall in [[[-1.0, 0.0, -1.0], [-0.36, 2.0, 1.0]], [[-1.0, 0.0, 0.36], [0.05, 2.0, 1.0]]]
        {
            world.insert_collider(Block::between(wall[0], wall[1]).cuboid(), None);
        }
        let (least, case) =
            (least_gap(&mut world, hz), format!("{hz} Hz, {aside} aside, {mass} kg"));
        let bob = &world.bodies[bob];
        assert!(least > -0.002, "{case}: {least}");
        assert!(bob.is_sleeping() && bob.translation().z < -0.3, "{case}: {}", bob.translation());
    }
}

#[test]
fn a_thin_pole_on_a_hinge_is_held_up_as_a_thick_one_is() {
    for (hz, radius) in [20.0, 60.0].into_iter().flat_map(|hz| [0.01, 0.1].map(|it| (hz, it))) {
        // It falls across the side of the head, and can turn only about X.
        let along = Rotation::from_rotation_x(0.6) * Vector::Y;
        let pole = ColliderBuilder::capsule_from_endpoints(-along, along, radius).mass(10.0);
        let (foot, hinge) = (v(0.25, 0.7, -1.2), RevoluteJointBuilder::new(Vector::X).into());
        let (mut world, pole) = world_with(hz, pole, [foot + along, -along], hinge);
        let wall = Block::between([-1.0, 0.0, -1.0], [-0.36, 2.0, 1.0]);
        world.insert_collider(wall.cuboid(), None);
        let least = least_gap(&mut world, hz);
        let (pole, case) = (&world.bodies[pole], format!("{hz} Hz, {radius} m"));
        assert!(least > -0.002, "{case}: {least}");
        assert!(pole.is_sleeping() && pole.translation().y > 1.3, "{case}: {}", pole.translation());
    }
}
