//! A server and two clients in one process, over a bad line: `cargo run --example netplay`.
//!
//! Each player runs from the stairs of a quay to those of a moving ship and back, and in the end the two meet.

use std::collections::{BTreeMap, VecDeque};
use surefoot::net::{IdMap, IntentLimits, Predictor, Replica};
use surefoot::rapier3d::prelude::*;
use surefoot::{Character, CharacterConfig, CharacterState, Error, Intent, SmoothPose};

const DT: Real = 1.0 / 60.0;
/// In ticks: 150 ms each way, and up to 50 ms more.
const DELAY: u64 = 9;
const JITTER: u64 = 3;
const LOSS: f32 = 0.05;
/// How many packets carry each intent. The second player's carry it once, to show what a loss does.
const COPIES: [usize; 2] = [5, 1];
/// A client plays this far ahead of the server, so that the last copy still comes in time.
const LEAD: u64 = DELAY + JITTER + 4;
const SEND_EVERY: u64 = 3;
/// Others are shown this far behind the client: its lead, the way back, and room for one lost state.
const SHOW_BEHIND: u64 = LEAD + DELAY + JITTER + 2 * SEND_EVERY;
const MEET: u64 = 55 * 60;
const END: u64 = 60 * 60;

/// One way of a connection. A packet is a tick and some bytes.
struct Line {
    random: fastrand::Rng,
    flying: Vec<(u64, Vec<u8>)>,
    bytes: usize,
}

impl Line {
    fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), flying: Vec::new(), bytes: 0 }
    }

    fn send(&mut self, now: u64, tick: u64, body: &[u8]) {
        let packet = [&(tick as u32).to_le_bytes(), body].concat();
        self.bytes += packet.len();
        if self.random.f32() >= LOSS {
            self.flying.push((now + DELAY + self.random.u64(..=JITTER), packet));
        }
    }

    fn receive(&mut self, now: u64) -> Option<(u64, Vec<u8>)> {
        let (_, packet) = self.flying.remove(self.flying.iter().position(|it| it.0 <= now)?);
        let (tick, body) = packet.split_first_chunk()?;
        Some((u32::from_le_bytes(*tick).into(), body.to_vec()))
    }
}

/// What every machine has.
struct Level {
    world: PhysicsWorld,
    ship: RigidBodyHandle,
    ids: IdMap,
}

impl Level {
    /// Each `seed` builds it in another order, and so with other handles.
    fn new(seed: u64) -> Result<(Self, [Character; 2]), Error> {
        let (mut world, mut ids) = (PhysicsWorld::new(), IdMap::new());
        let ship = world.insert_body(RigidBodyBuilder::kinematic_position_based());
        let mut order: Vec<u8> = (0..14).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        for id in order {
            // A floor and six steps, on the quay's side and on the ship's.
            let (step, side) = (Real::from(id / 2), if id % 2 == 0 { 1.0 } else { -1.0 });
            let near = if step == 0.0 { 0.15 } else { 4.0 + 0.4 * step };
            let block = ColliderBuilder::cuboid(20.0, 0.5, 0.5 * (12.0 - near))
                .translation(Vector::new(0.0, 0.2 * step - 0.5, 0.5 * (12.0 + near) * side))
                .density(0.0); // Or the ship's centre of mass would be rounded by the order.
            ids.insert(id.into(), world.insert_collider(block, (side < 0.0).then_some(ship)))?;
        }
        let mut spawn = |player: u64, x: Real| {
            let character =
                Character::spawn(&mut world, CharacterConfig::default(), [x, 0.01, 2.0])?;
            ids.insert(14 + player, character.collider()).map(|()| character)
        };
        let players = [spawn(0, -6.0)?, spawn(1, 6.0)?];
        Ok((Self { world, ship, ids }, players))
    }

    /// The ship's pose follows from the tick alone, so every machine has it exactly.
    fn step(&mut self, tick: u64) {
        let time = tick as Real * DT;
        let place = Vector::new(8.0 * (0.4 * time).sin(), 0.1 * time.sin(), 0.0);
        let pose = Pose::new(place, Vector::Y * 0.005 * time.sin());
        self.world.bodies[self.ship].set_next_kinematic_position(pose);
        self.world.step();
    }
}

struct Server {
    level: Level,
    players: [Character; 2],
    waiting: [BTreeMap<u64, Intent>; 2],
    /// Each player's last intent, which stands in for one that is lost.
    last: [Intent; 2],
    lost: [u32; 2],
}

impl Server {
    fn tick(&mut self, tick: u64, lines: &mut [[Line; 2]; 2], now: u64) -> Result<(), Error> {
        self.level.step(tick);
        let (Level { world, ids, .. }, mut states) = (&mut self.level, Vec::new());
        for (i, [up, _]) in lines.iter_mut().enumerate() {
            while let Some((newest, body)) = up.receive(now) {
                let mut bytes = body.as_slice();
                // A client may send anything, so both the ticks and the intents are bounded.
                for due in (tick..=newest).rev().take_while(|_| newest <= tick + 2 * LEAD) {
                    let Ok(intent) = Intent::decode(ids, &mut bytes) else { break };
                    self.waiting[i].insert(due, intent.capped(&IntentLimits::default())?);
                }
            }
            let intent = self.waiting[i].remove(&tick);
            self.lost[i] += u32::from(intent.is_none());
            self.last[i] = intent.unwrap_or(self.last[i]);
            self.players[i].update(world, self.last[i])?;
            self.players[i].state().encode(ids, &mut states)?;
        }
        if tick.is_multiple_of(SEND_EVERY) {
            lines.iter_mut().for_each(|[_, down]| down.send(now, tick, &states));
        }
        Ok(())
    }
}

struct Client {
    player: usize,
    level: Level,
    hero: Character,
    predictor: Predictor,
    drawn: SmoothPose,
    other: Replica,
    /// The newest first.
    recent: VecDeque<Intent>,
    /// The tick of each, and how far it moved the hero.
    corrections: Vec<(u64, Real)>,
    /// For how many ticks it stood on the ship's stairs.
    aloft: u32,
}

impl Client {
    fn new(player: usize) -> Result<Self, Error> {
        let (level, mut players) = Level::new(1 + player as u64)?;
        players.swap(0, player);
        let [hero, other] = players;
        let (predictor, drawn) = (Predictor::new(64)?, SmoothPose::new(hero.pose()));
        let (other, recent, corrections) = (Replica::new(other), VecDeque::new(), Vec::new());
        Ok(Self { player, level, hero, predictor, drawn, other, recent, corrections, aloft: 0 })
    }

    /// Stands in for a player with a pad.
    fn input(&self, tick: u64) -> Intent {
        let lane = if tick < MEET { [-6.0, 6.0][self.player] } else { 0.0 };
        let end = if (tick / 300).is_multiple_of(2) { -10.0 } else { 10.0 };
        let way = Vector::new(lane, 0.0, end) - self.hero.feet();
        let stick = [way.x.clamp(-1.0, 1.0), -way.z.clamp(-1.0, 1.0)];
        Intent::camera_relative(stick, 0.0).jump(tick % 170 > 155).rounded()
    }

    fn tick(&mut self, tick: u64, [up, down]: &mut [Line; 2]) -> Result<(), Error> {
        let Level { world, ids, .. } = &mut self.level;
        while let Some((of, body)) = down.receive(tick) {
            let mut bytes = body.as_slice();
            for player in 0..2 {
                let state = CharacterState::decode(ids, &mut bytes)?;
                if player != self.player {
                    self.other.receive(of, &state);
                } else if let Some(correction) =
                    self.predictor.correct(of, &state, &mut self.hero, world)?
                {
                    self.drawn.hide(&correction);
                    self.corrections.push((of, correction.shift.length()));
                }
            }
        }

        self.level.step(tick);
        let (intent, Level { world, ids, .. }) = (self.input(tick), &mut self.level);
        self.other.update(world, tick.saturating_sub(SHOW_BEHIND))?;
        let report = self.predictor.update(tick, &mut self.hero, world, intent)?;
        self.drawn.push(self.hero.pose(), report.movement.stepped, DT)?;
        self.aloft +=
            u32::from(self.hero.ride_velocity().x != 0.0 && report.movement.stepped > 0.0);

        self.recent.truncate(COPIES[self.player] - 1);
        self.recent.push_front(intent);
        let mut intents = Vec::new();
        self.recent.iter().try_for_each(|intent| intent.encode(ids, &mut intents))?;
        up.send(tick, tick, &intents);
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let (level, players) = Level::new(0)?;
    let (waiting, last) = (Default::default(), [Intent::idle(); 2]);
    let mut server = Server { level, players, waiting, last, lost: [0; 2] };
    let mut clients = [Client::new(0)?, Client::new(1)?];
    let mut lines = [[1, 2], [3, 4]].map(|seeds| seeds.map(Line::new));
    for now in 0..END {
        for (client, lines) in clients.iter_mut().zip(&mut lines) {
            client.tick(now, lines)?;
        }
        if let Some(tick) = now.checked_sub(LEAD) {
            server.tick(tick, &mut lines, now)?;
        }
    }

    for ((client, [up, down]), lost) in clients.iter().zip(&lines).zip(server.lost) {
        let [up, down] = [up, down].map(|line| line.bytes as Real / (END as Real * DT));
        let alone = client.corrections.iter().filter(|(tick, _)| *tick < MEET).count();
        let longest = client.corrections.iter().map(|it| it.1).fold(0.0, Real::max);
        println!(
            "player {}: {up:.0} bytes a second up and {down:.0} down; {lost} intents lost; \
             {alone} corrections alone and {} in company, of {longest:.2} m at most",
            client.player + 1,
            client.corrections.len() - alone,
        );
        assert!(client.aloft > 20, "it climbed the ship's stairs");
        assert_eq!(alone == 0, lost == 0, "alone, only a lost intent is corrected");
    }
    assert!(server.lost[0] == 0 && server.lost[1] > 0, "both cases were played");
    Ok(())
}

#[test]
fn a_player_who_meets_no_one_and_loses_no_input_is_never_corrected() {
    main().unwrap();
}
