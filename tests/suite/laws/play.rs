//! Plays a scene in a world that may move, be turned, or have another unit.

use super::scene::{Cue, Role, Scene};
use crate::harness::*;
use surefoot::control::KinematicCharacterController;
use surefoot::moves::Move;
use surefoot::net::IdMap;
use surefoot::{Batch, BatchOptions, UpdateOptions};

/// The ways into the controller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Character,
    Batch,
    /// It has no memory, so it only walks, and is pressed to the deck.
    Control,
}

/// All that should make no difference to a play.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub entry: Entry,
    /// Of the whole world, in metres a second.
    pub velocity: Vector,
    /// Where the ship starts, in metres.
    pub pose: Pose,
    /// The length of a metre.
    pub unit: Real,
    pub inserts_backward: bool,
    pub updates_backward: bool,
    pub may_sleep: bool,
    /// rapier adds up the masses in the order given, and the ship's velocity is that of their centre.
    pub ship_density: Real,
}

impl View {
    pub fn plain(entry: Entry) -> Self {
        Self {
            entry,
            velocity: Vector::ZERO,
            pose: Pose::IDENTITY,
            unit: 1.0,
            inserts_backward: false,
            updates_backward: false,
            // rapier lets nothing sleep on a ship that moves, which would be a difference of its own.
            may_sleep: false,
            ship_density: 1.0,
        }
    }

    pub fn placed_at(self, place: Vector) -> Self {
        Self { pose: Pose::from_parts(place, self.pose.rotation), ..self }
    }

    fn vector(&self, vector: Vector) -> Vector {
        self.pose.rotation * vector * self.unit
    }

    /// The pose in the world of something at `place` on the ship.
    fn pose_at(&self, place: Vector, time: Real) -> Pose {
        let ship = (self.pose.translation + self.velocity * time) * self.unit;
        Pose::from_parts(ship + self.vector(place), self.pose.rotation)
    }

    fn sized(&self, block: Block) -> Block {
        let pose = Pose::from_parts(block.pose.translation * self.unit, block.pose.rotation);
        Block { pose, half: block.half * self.unit }
    }
}

/// An event, in terms that do not depend on the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    Landed,
    Jumped,
    HitCeiling,
    Crushed,
    Entered(u128),
    Left(u128),
    Began(Move),
}

/// One character after one tick.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    /// On the ship.
    pub feet: Vector,
    pub happenings: Vec<Happening>,
    pub landing_speed: Real,
    /// `control` is in the air, where it has no way to know what it left.
    pub is_adrift: bool,
}

/// Is shown each `Character` just before its update, with its number in the cast.
pub type Watch<'a> = &'a mut dyn FnMut(usize, &Character, &PhysicsWorld, Intent);

pub struct Play<'a> {
    scene: &'a Scene,
    view: View,
    pub world: PhysicsWorld,
    ship: RigidBodyHandle,
    machines: Vec<RigidBodyHandle>,
    pub props: Vec<RigidBodyHandle>,
    pub cast: Vec<Character>,
    /// The same in whichever order the world is built.
    pub ids: IdMap,
    /// The feet of the capsule that `control` moves.
    feet: Vector,
    batch: Batch,
    tick: usize,
}

const ONE_WAY: u128 = u128::MAX;
const LADDER: u128 = ONE_WAY - 1;
const WATER: u128 = ONE_WAY - 2;

pub fn respond(_: ColliderHandle, collider: &Collider) -> Response {
    match collider.user_data {
        ONE_WAY => Response::ONE_WAY,
        LADDER => Response::LADDER,
        WATER => Response::WATER,
        _ => Response::SOLID,
    }
}

/// Makes something of each item, in the list's order or backward, and returns them in order.
fn make_each<A, B>(items: &[A], backward: bool, mut make: impl FnMut(usize, &A) -> B) -> Vec<B> {
    let turn = |i: usize| if backward { items.len() - 1 - i } else { i };
    let mut made: Vec<B> = (0..items.len()).map(turn).map(|i| make(i, &items[i])).collect();
    if backward {
        made.reverse();
    }
    made
}

impl<'a> Play<'a> {
    /// The cast boards after the first step, and has found its feet before the second.
    pub fn new(scene: &'a Scene, view: View) -> Self {
        let (mut world, backward) = (PhysicsWorld::new(), view.inserts_backward);
        world.gravity = view.vector(Vector::Y * -9.81);
        world.integration_parameters.dt = scene.dt;
        world.integration_parameters.length_unit = view.unit;
        let drift = view.velocity * view.unit;
        let fitting = |number: usize, block: Block, role| {
            let name = match role {
                Role::OneWay => ONE_WAY,
                Role::Ladder => LADDER,
                Role::Water => WATER,
                Role::Solid | Role::Sensor => number as u128,
            };
            view.sized(block)
                .cuboid()
                .sensor(matches!(role, Role::Sensor | Role::Water))
                .user_data(name)
        };

        let ship = match scene.by_velocity {
            true => RigidBodyBuilder::kinematic_velocity_based().linvel(drift),
            false => RigidBodyBuilder::kinematic_position_based(),
        };
        let ship = world.insert_body(ship.pose(view.pose_at(Vector::ZERO, 0.0)));
        let hull: Vec<Block> = scene.hull.iter().map(|block| view.sized(*block)).collect();
        let mut colliders = scene.build.colliders(&hull);
        colliders.extend(make_each(&scene.fittings, false, |i, it| fitting(i, it.0, it.1)));
        let aboard = make_each(&colliders, backward, |_, it| {
            world.insert_collider(it.clone().density(view.ship_density), Some(ship))
        });
        let machines = make_each(&scene.machines, backward, |i, machine| {
            let body = RigidBodyBuilder::kinematic_position_based();
            let collider = fitting(100 + i, machine.block, machine.role);
            world.insert(body.pose(view.pose_at(Vector::ZERO, 0.0)), collider).0
        });
        let props = make_each(&scene.props, backward, |_, prop| {
            let Block { pose, half } = view.sized(prop.block);
            let body = RigidBodyBuilder::dynamic()
                .pose(view.pose_at(Vector::ZERO, 0.0) * pose)
                .linvel(drift + view.vector(prop.velocity))
                .angular_damping(1.0)
                .can_sleep(view.may_sleep);
            let shape = match prop.round {
                true => ColliderBuilder::ball(half.y),
                false => ColliderBuilder::cuboid(half.x, half.y, half.z),
            };
            world.insert(body, shape.mass(prop.mass)).0
        });

        let (cast, ids, feet, batch) = (Vec::new(), IdMap::new(), Vector::ZERO, Batch::new());
        let mut play =
            Self { scene, view, world, ship, machines, props, cast, ids, feet, batch, tick: 0 };
        play.step();
        let deck = *play.world.bodies[ship].position();
        play.feet = scene.cast.first().map_or(Vector::ZERO, |it| deck * (it.feet * view.unit));
        if view.entry != Entry::Control {
            play.cast = make_each(&scene.cast, backward, |_, member| {
                let mut config = member.config.scaled(view.unit);
                config.mover.up = view.pose.rotation * Vector::Y;
                let feet = deck * (member.feet * view.unit);
                let mut character = Character::spawn(&mut play.world, config, feet).unwrap();
                // A dash with no stick goes the way that it faces.
                let bow = character.frame().inverse() * view.vector(Vector::NEG_Z);
                character.set_yaw(Real::atan2(-bow.x, -bow.z)).unwrap();
                character.set_moves(member.moves.scaled(view.unit)).unwrap();
                character
            });
            play.update(&vec![Cue::default(); scene.cast.len()], &mut |_, _, _, _| {});
        }
        let bodies = play.machines.iter().chain(&play.props).copied();
        let bodies = bodies.chain(play.cast.iter().map(Character::body));
        let others = bodies.map(|body| play.world.bodies[body].colliders()[0]);
        for (id, collider) in (0..).zip(aboard.into_iter().chain(others)) {
            play.ids.insert(id, collider).unwrap();
        }
        play
    }

    fn step(&mut self) {
        self.tick += 1;
        let (view, time) = (self.view, self.tick as Real * self.scene.dt);
        for (machine, body) in self.scene.machines.iter().zip(&self.machines) {
            let place = machine.sway * (machine.rate * time).sin();
            self.world.bodies[*body].set_next_kinematic_position(view.pose_at(place, time));
        }
        if !self.scene.by_velocity {
            let pose = view.pose_at(Vector::ZERO, time);
            self.world.bodies[self.ship].set_next_kinematic_position(pose);
        }
        self.world.step();
    }

    /// A point of the world, on the ship.
    pub fn aboard(&self, point: Vector) -> Vector {
        self.world.bodies[self.ship].position().inverse_transform_point(point) / self.view.unit
    }

    /// Past the end of its script, a character is asked for nothing.
    pub fn tick(&mut self) -> Vec<Moment> {
        self.watched_tick(&mut |_, _, _, _| {})
    }

    pub fn watched_tick(&mut self, watch: Watch<'_>) -> Vec<Moment> {
        let cues = self.scene.cast.iter().map(|member| member.script.get(self.tick - 1));
        let cues: Vec<Cue> = cues.map(|cue| cue.copied().unwrap_or_default()).collect();
        self.step();
        if self.view.entry == Entry::Control {
            return vec![self.walk(&cues[0])];
        }
        let reports = self.update(&cues, watch);
        reports.iter().zip(&self.cast).map(|(report, it)| self.moment(it, report)).collect()
    }

    fn update(&mut self, cues: &[Cue], watch: Watch<'_>) -> Vec<Report> {
        let (view, world) = (self.view, &mut self.world);
        let tell = |(member, cue): (&mut Character, &Cue)| {
            cue.knock.inspect(|it| member.knock_back(view.vector(*it)).unwrap());
            cue.launch.inspect(|it| member.launch(view.vector(*it)).unwrap());
            let intent = Intent::velocity(view.vector(cue.velocity));
            let steered = |thrust| {
                intent.drive(member.relative_velocity() + view.vector(thrust)).gravity(true)
            };
            let intent = cue.thrust.map_or(intent, steered);
            intent.jump(cue.jump).crouch(cue.crouch).drop_through(cue.drop).dash(cue.dash)
        };
        let mut intents: Vec<Intent> = self.cast.iter_mut().zip(cues).map(tell).collect();
        if view.entry == Entry::Character {
            let options = UpdateOptions::default().with_hooks(&respond);
            return make_each(&intents, view.updates_backward, |i, intent| {
                watch(i, &self.cast[i], world, *intent);
                self.cast[i].update_with(world, *intent, options).unwrap()
            });
        }
        let mut cast: Vec<&mut Character> = self.cast.iter_mut().collect();
        if view.updates_backward {
            cast.reverse();
            intents.reverse();
        }
        let options = BatchOptions::default().with_hooks(&respond);
        let reports = self.batch.update_with(world, &mut cast, &intents, options).unwrap();
        let mut reports: Vec<Report> = reports.map(|report| report.unwrap().clone()).collect();
        if view.updates_backward {
            reports.reverse();
        }
        reports
    }

    fn walk(&mut self, cue: &Cue) -> Moment {
        let (view, dt) = (self.view, self.scene.dt);
        let mut mover = self.scene.cast[0].config.mover.scaled(view.unit);
        // With no memory of the ship's velocity, it must never leave the deck.
        (mover.up, mover.snap_distance) = (view.pose.rotation * Vector::Y, 5.0 * view.unit);
        mover.step_height = 0.0;
        let spec = Spec { mover, dt, ..Spec::default() };
        let made = KinematicCharacterController::from(spec.controller()).move_shape(
            dt,
            &self.world.query_pipeline(),
            &*spec.shape().0,
            &spec.pose(self.feet),
            view.vector(cue.velocity - Vector::Y) * dt,
            |_| {},
        );
        self.feet += made.translation;
        Moment { feet: self.aboard(self.feet), is_adrift: !made.grounded, ..Moment::default() }
    }

    fn moment(&self, member: &Character, report: &Report) -> Moment {
        let mut moment = Moment { feet: self.aboard(member.feet()), ..Moment::default() };
        let name = |collider: ColliderHandle| self.world.colliders[collider].user_data;
        for event in report.events() {
            moment.happenings.push(match *event {
                CharacterEvent::Landed { speed, .. } => {
                    moment.landing_speed = speed / self.view.unit;
                    Happening::Landed
                }
                CharacterEvent::Jumped => Happening::Jumped,
                CharacterEvent::HitCeiling { .. } => Happening::HitCeiling,
                CharacterEvent::Crushed => Happening::Crushed,
                CharacterEvent::MoveBegan { kind, .. } => Happening::Began(kind),
                CharacterEvent::SensorEntered { collider, .. } => {
                    Happening::Entered(name(collider))
                }
                CharacterEvent::SensorLeft { collider, .. } => Happening::Left(name(collider)),
                _ => continue,
            });
        }
        // Sensors that are met in one tick come in the order of their handles.
        moment.happenings.sort_by_key(|happening| format!("{happening:?}"));
        moment
    }
}

/// The skin. A player cannot see less, and no rule of a move is finer.
pub const SAME_PLACE: Real = 0.01;
/// Metres a second. The rounding of a position 200 m out, over a tick at 144 Hz, ten times over.
const SAME_SPEED: Real = 0.02;

/// Where the play of a scene in each of `others` first differs from the `plain` one, if it does.
pub fn differences(scene: &Scene, plain: View, others: &[View]) -> Vec<Option<String>> {
    let mut plain = Play::new(scene, plain);
    let mut others: Vec<Play<'_>> = others.iter().map(|view| Play::new(scene, *view)).collect();
    let differ = |(a, b): &(&Moment, &Moment)| {
        a.feet.distance(b.feet) > SAME_PLACE
            || a.happenings != b.happenings
            || (a.landing_speed - b.landing_speed).abs() > SAME_SPEED
    };
    let mut found = vec![None; others.len()];
    for tick in 0..scene.cast[0].script.len() {
        let moments = plain.tick();
        for (play, found) in others.iter_mut().zip(&mut found).filter(|(_, it)| it.is_none()) {
            let theirs = play.tick();
            *found = moments
                .iter()
                .zip(&theirs)
                .find(differ)
                .map(|(a, b)| format!("tick {tick}: {a:?}, {b:?}"));
        }
        if moments[0].is_adrift {
            break;
        }
    }
    found
}

/// Counts the plays that differ from a plain one: in the view on trial, and in a control.
#[derive(Default)]
pub struct Tally {
    plays: u32,
    control: u32,
    trial: Vec<String>,
}

impl Tally {
    pub fn add(&mut self, seed: u64, control: &Option<String>, trial: &Option<String>) {
        self.plays += 1;
        self.control += u32::from(control.is_some());
        self.trial.extend(trial.as_ref().map(|what| format!("seed {seed}, {what}")));
    }

    /// Passes if the share that differs is within 2 points of the control's.
    #[track_caller]
    pub fn assert_like_control(&self, what: &str) {
        let percent = |count: Real| 100.0 * count / self.plays as Real;
        let (trial, control) = (percent(self.trial.len() as Real), percent(self.control as Real));
        println!("{what}: {trial:.1}% of {} plays differ; control {control:.1}%", self.plays);
        assert!(trial <= control + 2.0, "{}", self.trial[..self.trial.len().min(8)].join("\n"));
    }
}
