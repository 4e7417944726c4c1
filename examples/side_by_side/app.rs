//! The viewer without its pictures: input, the tour, and both sides' ticks.

use crate::keys::{self, Order};
use crate::side::Side;
use arena::playground::{self, STATIONS};
use arena::wander::Wanderer;
use arena::{Driver, Level};
use kiss3d::event::{Action as Button, Key, WindowEvent};
use surefoot::rapier3d::math::{Real, Vector};
use surefoot::{Action, CameraConfig, Controls, Error, FixedStep, Input, Pilot, Scheme};

pub const DT: Real = 1.0 / 60.0;
const RADIANS_PER_PIXEL: Real = 0.005;

pub struct App {
    pub level: Level,
    pub in_playground: bool,
    /// The number of the spawn last gone to.
    pub station: usize,
    /// surefoot's, then rapier's.
    pub sides: [Side; 2],
    pub pilot: Pilot,
    pub touring: bool,
    pub show_colliders: bool,
    controls: Controls<Key>,
    clock: FixedStep,
    /// The tour of a level that has no stations.
    wanderer: Wanderer,
    /// The keys that are down, so that auto-repeat gives no second order.
    down: Vec<Key>,
    dragging: bool,
    cursor: Option<(f64, f64)>,
}

impl App {
    pub fn in_playground(station: usize) -> Result<Self, Error> {
        Self::new(playground::level(), true, station)
    }

    pub fn in_level(level: Level) -> Result<Self, Error> {
        Self::new(level, false, 0)
    }

    fn new(level: Level, in_playground: bool, station: usize) -> Result<Self, Error> {
        let mut app = Self {
            sides: sides(&level, in_playground, station)?,
            level,
            in_playground,
            station,
            pilot: Pilot::default(),
            touring: true,
            show_colliders: false,
            controls: Controls::new(keys::bindings()),
            clock: FixedStep::new(DT)?,
            wanderer: Wanderer::new(1, DT),
            down: Vec::new(),
            dragging: false,
            cursor: None,
        };
        app.frame(0.0)?;
        Ok(app)
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<(), Error> {
        match *event {
            WindowEvent::Key(key, Button::Press, _) if !self.down.contains(&key) => {
                self.down.push(key);
                self.touring &= !self.controls.set_key(&key, true);
                keys::order(key).map_or(Ok(()), |order| self.obey(order))?;
            }
            WindowEvent::Key(key, Button::Release, _) => {
                self.down.retain(|down| *down != key);
                self.controls.set_key(&key, false);
            }
            WindowEvent::Focus(false) => {
                self.controls.clear();
                self.down.clear();
                self.dragging = false;
            }
            WindowEvent::MouseButton(_, button, _) => self.dragging = button == Button::Press,
            WindowEvent::CursorPos(x, y, _) => {
                if let Some((last_x, last_y)) =
                    self.cursor.replace((x, y)).filter(|_| self.dragging)
                {
                    // A window's Y runs downward.
                    let [right, up] =
                        [x - last_x, last_y - y].map(|pixels| pixels as Real * RADIANS_PER_PIXEL);
                    self.sides.iter_mut().try_for_each(|side| side.camera.look(right, up))?;
                }
            }
            WindowEvent::Scroll(_, lines, _) if lines != 0.0 => {
                let factor = if lines > 0.0 { 0.9 } else { 1.0 / 0.9 };
                self.change_cameras(|config| {
                    config.with_distance((config.distance * factor).clamp(1.0, 40.0))
                })?;
            }
            _ => {}
        }
        Ok(())
    }

    fn change_cameras(
        &mut self,
        change: impl Fn(CameraConfig) -> CameraConfig,
    ) -> Result<(), Error> {
        self.sides
            .iter_mut()
            .try_for_each(|side| side.camera.set_config(change(*side.camera.config())))
    }

    fn obey(&mut self, order: Order) -> Result<(), Error> {
        let count = self.level.spawns.len();
        match order {
            Order::Scheme => self.set_scheme(match self.pilot.scheme {
                Scheme::Strafe => Scheme::Steer,
                Scheme::Steer => Scheme::SideOn,
                _ => Scheme::Strafe,
            }),
            Order::FirstPerson => {
                self.change_cameras(|config| config.with_first_person(!config.first_person))
            }
            Order::Shoulder => self.change_cameras(|config| match config.shoulder {
                0.0 => config.with_shoulder(0.7).with_distance(2.5),
                0.0.. => config.with_shoulder(-0.7),
                _ => config.with_shoulder(0.0).with_distance(7.0),
            }),
            Order::Moves => self.sides[0].switch_moves(),
            Order::Colliders => {
                self.show_colliders ^= true;
                Ok(())
            }
            Order::Reset => self.go_to(self.station),
            Order::Next => self.go_to((self.station + 1) % count),
            Order::Previous => self.go_to((self.station + count - 1) % count),
            Order::Station(number) => self.go_to(number.min(count - 1)),
            Order::Tour => {
                self.touring ^= true;
                if self.touring { self.go_to(self.station) } else { Ok(()) }
            }
        }
    }

    fn set_scheme(&mut self, scheme: Scheme) -> Result<(), Error> {
        (self.pilot.scheme, self.touring) = (scheme, false);
        self.change_cameras(|config| {
            config.with_chase_rate(if scheme == Scheme::Steer { 3.0 } else { 0.0 })
        })
    }

    /// Builds both worlds anew, so that they are identical again.
    fn go_to(&mut self, station: usize) -> Result<(), Error> {
        let config = *self.sides[0].camera.config();
        (self.station, self.sides) = (station, sides(&self.level, self.in_playground, station)?);
        self.change_cameras(|_| config)
    }

    /// Runs the ticks that `seconds` owe, and moves the cameras.
    pub fn frame(&mut self, seconds: Real) -> Result<(), Error> {
        for _ in 0..self.clock.advance(seconds)? {
            let held = self.controls.take();
            let toured = if self.touring { self.tour()? } else { None };
            for side in &mut self.sides {
                let steering = match toured {
                    // The tour's directions are the level's, however the view is turned.
                    Some((input, yaw)) => Pilot::default().steer(&input, yaw, side.yaw(), DT),
                    None => self.pilot.steer(&held, side.camera.yaw(), side.yaw(), DT),
                };
                side.tick(&steering, &toured.map_or(held, |(input, _)| input))?;
            }
            let lowest = self.sides[0].lowest;
            if self.sides.iter().all(|side| side.feet().y < lowest) {
                self.go_to(self.station)?;
            }
        }
        self.sides.iter_mut().try_for_each(|side| side.frame(self.clock.alpha(), seconds))
    }

    /// The tour's input, and the yaw that it is relative to. At its end, goes on to the next station.
    fn tour(&mut self) -> Result<Option<(Input, Real)>, Error> {
        if !self.in_playground {
            let command = self.wanderer.command();
            let going = (command.velocity != Vector::ZERO).then_some(Action::Forward);
            let input = going
                .into_iter()
                .chain(command.jump.then_some(Action::Jump))
                .fold(Input::default(), Input::with);
            return Ok(Some((input, (-command.velocity.x).atan2(-command.velocity.z))));
        }
        let mut time = self.sides[0].stage.time();
        for (seconds, actions) in STATIONS[self.station].tour {
            time -= seconds;
            if time < 0.0 {
                return Ok(Some((
                    actions.iter().copied().fold(Input::default(), Input::with),
                    0.0,
                )));
            }
        }
        self.go_to((self.station + 1) % STATIONS.len())?;
        Ok(None)
    }
}

fn sides(level: &Level, in_playground: bool, station: usize) -> Result<[Side; 2], Error> {
    let crowd: Vec<Vector> = playground::crowd().filter(|_| in_playground).collect();
    let side = |driver| Side::new(level, driver, level.spawns[station], &crowd);
    let mut sides = [side(Driver::Character)?, side(Driver::RapierLight)?];
    if in_playground && station == playground::MOVES {
        sides[0].switch_moves()?;
    }
    Ok(sides)
}
