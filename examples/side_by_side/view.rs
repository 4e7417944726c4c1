//! The window: two panes, and the text over them.

use crate::app::App;
use crate::pane::{Pane, setup};
use crate::{keys, overlay};
use arena::playground::STATIONS;
use kiss3d::prelude::*;
use pollster::block_on;
use std::panic;

/// Each side's name and colour.
pub const SIDES: [(&str, Color); 2] =
    [("surefoot", Color::new(0.05, 0.75, 0.45, 1.0)), ("rapier", Color::new(1.0, 0.33, 0.04, 1.0))];

/// What each side's time is of. rapier's has no gravity, events or body in it.
const TIMED: [&str; 2] = ["a whole Character", "a bare move"];

const NO_ADAPTER: &str = "Install a graphics driver or, with no GPU, a software one: on Debian and Ubuntu, \
                          `apt-get install mesa-vulkan-drivers libvulkan1`.";
const NO_DISPLAY: &str = "Run it on a desktop or under `xvfb-run`, or use --screenshot FILE, which needs no display. \
                          The `compare` example needs no graphics at all.";

/// The heights of the bars above and below the panes, in lines of text.
const BARS: [f32; 2] = [3.0, 4.6];

pub struct View {
    pub window: Window,
    panes: Vec<Pane>,
    scene: SceneNode2d,
    pictures: [SceneNode2d; 2],
    camera: FixedView2d,
}

/// kiss3d panics where there is no display or no adapter.
fn try_open(open: impl Future<Output = Window>) -> Result<Window, String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(panic::AssertUnwindSafe(|| block_on(open)));
    panic::set_hook(hook);
    opened.map_err(|cause| {
        let text = cause
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(cause.downcast_ref::<&str>().copied());
        text.and_then(|text| text.split(':').next()).unwrap_or("no reason given").to_owned()
    })
}

impl View {
    pub fn headless([width, height]: [u32; 2]) -> Result<Self, String> {
        let window = try_open(Window::new_headless_with_setup(width, height, setup()));
        window
            .map(Self::new)
            .map_err(|cause| format!("found no graphics adapter ({cause}). {NO_ADAPTER}"))
    }

    pub fn windowed([width, height]: [u32; 2]) -> Result<Self, String> {
        let window = try_open(Window::new_with_setup(
            "surefoot and rapier, side by side",
            width,
            height,
            setup(),
        ));
        window.map(Self::new).map_err(|cause| {
            let graphics = cause.contains("adapter") || cause.contains("device");
            format!(
                "could not open a window ({cause}). {}",
                if graphics { NO_ADAPTER } else { NO_DISPLAY }
            )
        })
    }

    fn new(mut window: Window) -> Self {
        window.set_tonemap(kiss3d::post_processing::Tonemap::None);
        window.set_background_color(Color::new(0.008, 0.009, 0.012, 1.0));
        window.set_shadows_enabled(false);
        window.rebind_close_key(Some(Key::Escape));
        let mut scene = SceneNode2d::empty();
        let pictures = [(); 2].map(|()| scene.add_rectangle(1.0, 1.0));
        Self {
            window,
            panes: Vec::new(),
            scene,
            pictures,
            camera: FixedView2d::new(CoordinateSystem2d::CenterUp, false),
        }
    }

    /// Returns whether the window is still open.
    pub async fn draw(&mut self, app: &App) -> bool {
        let size = self.window.size().as_vec2();
        let line = (size.x / 68.0).min(size.y / 30.0);
        let [top, bottom] = BARS.map(|lines| (lines * line).round());
        let pane = Vec2::new(0.5 * size.x - 2.0, size.y - top - bottom).max(Vec2::ONE).floor();
        for (number, (side, (_, color))) in app.sides.iter().zip(SIDES).enumerate() {
            if self.panes.len() == number {
                self.panes
                    .push(Pane::new(pane.as_uvec2(), &app.level, side.crowd.len(), color).await);
            }
            self.panes[number].resize(pane.as_uvec2());
            self.panes[number].draw(side, app.show_colliders, app.in_playground).await;
            let centre = Vec2::new((number as f32 - 0.5) * (size.x - pane.x), 0.5 * (bottom - top));
            self.pictures[number]
                .set_local_scale(pane.x, pane.y)
                .set_position(centre)
                .set_texture(self.panes[number].texture.clone());
        }
        self.write(app, size, line);
        self.window.render_2d(&mut self.scene, &mut self.camera).await
    }

    fn write(&mut self, app: &App, size: Vec2, line: f32) {
        let font = Font::default();
        let mut text = |words: &str, x: f32, y: f32, scale: f32, color: Color| {
            // Text is drawn as it is given, where the scene's colours are linear.
            let [red, green, blue] = [color.r, color.g, color.b].map(|part| part.powf(1.0 / 2.2));
            self.window.draw_text(
                words,
                Vec2::new(x + 0.6 * line, y),
                scale * line,
                &font,
                Color::new(red, green, blue, 1.0),
            );
        };
        let grey = Color::new(0.45, 0.47, 0.5, 1.0);
        for (number, (side, (name, color))) in app.sides.iter().zip(SIDES).enumerate() {
            let (left, readout) = (0.5 * size.x * number as f32, &side.readout);
            text(name, left, 0.1 * line, 1.5, color);
            let figures = [
                readout.state.to_owned(),
                format!("{:.1} m/s", readout.speed),
                format!("{:.1} µs {}", readout.microseconds, TIMED[number]),
                format!("coins: {}", readout.coins),
            ];
            for (column, figure) in [0.0, 6.0, 11.5, 26.0].into_iter().zip(&figures) {
                text(figure, left + column * line, 1.65 * line, 1.0, WHITE);
            }
        }

        let top = size.y - (BARS[1] - 0.2) * line;
        let place = match STATIONS.get(app.station).filter(|_| app.in_playground) {
            Some(station) => format!("{}. {}: {}", app.station + 1, station.name, station.hint),
            None => format!("Spawn {} of {}", app.station + 1, app.level.spawns.len()),
        };
        text(&place, 0.0, top, 1.0, WHITE);
        let mode = if app.touring {
            "The tour is playing. Move to take over.".into()
        } else {
            format!("Scheme: {:?}", app.pilot.scheme)
        };
        text(&mode, 0.0, top + 1.1 * line, 0.9, SIDES[0].1);
        for (column, (name, color)) in
            overlay::LEGEND.into_iter().enumerate().filter(|_| app.show_colliders)
        {
            text(name, 0.5 * size.x + 5.5 * line * column as f32, top + 1.1 * line, 0.9, color);
        }
        for (row, help) in keys::help().iter().enumerate() {
            text(help, 0.0, top + (2.2 + row as f32) * line, 0.85, grey);
        }
    }
}
