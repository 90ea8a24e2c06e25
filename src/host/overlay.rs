//! An error, drawn over the game. It is a small world of its own, so it works whatever state the game is in.

use glam::DVec2;

use crate::assets::Assets;
use crate::files::{GameFiles, Layout, Scaling};
use crate::report::Fault;
use crate::world::{Align, Field, Font, Frame, Kind, Slot, Surface, TextStyle, View, World};

const MARGIN: f64 = 20.0;
const MAX_LINE_CHARS: usize = 400;
const MAX_LINES: usize = 12;

const PANEL: [f64; 4] = [0.08, 0.07, 0.11, 0.93];
const ALARM: [f64; 4] = [1.0, 0.36, 0.36, 1.0];
const BRIGHT: [f64; 4] = [1.0, 1.0, 1.0, 1.0];
const CULPRIT: [f64; 4] = [1.0, 0.82, 0.4, 1.0];
const DIM: [f64; 4] = [0.66, 0.66, 0.74, 1.0];

#[derive(Clone, Copy)]
pub enum Notice {
    OldGameRuns,
    Stopped,
}

impl Notice {
    pub fn advice(self) -> &'static str {
        match self {
            Self::OldGameRuns => "The last good version is still running. Save a fix to go on.",
            Self::Stopped => "The game is stopped. Save a fix to go on.",
        }
    }
}

struct Paragraph {
    text: String,
    font: Font,
    size: f32,
    color: [f64; 4],
    space_above: f64,
}

pub struct Overlay {
    paragraphs: Vec<Paragraph>,
    assets: Assets,
    world: Option<World>,
}

impl Overlay {
    pub fn new(fault: &Fault, notice: Notice, layout: &Layout) -> Self {
        let mut paragraphs = Vec::new();
        let mut add = |text: &str, font, size, color, space_above| {
            let lines = text.lines().take(MAX_LINES).map(|line| line.chars().take(MAX_LINE_CHARS).collect());
            let text = lines.collect::<Vec<String>>().join("\n");
            paragraphs.extend((!text.is_empty()).then_some(Paragraph {
                text,
                font,
                size,
                color,
                space_above,
            }));
        };
        add(
            &fault.stage.map_or("Error".to_owned(), |stage| format!("Error in {stage}")),
            Font::Bold,
            18.0,
            ALARM,
            0.0,
        );
        add(&fault.message, Font::Sans, 16.0, BRIGHT, 8.0);
        for (index, (line, is_culprit)) in excerpt(fault, layout).unwrap_or_default().into_iter().enumerate()
        {
            add(
                &line,
                Font::Mono,
                13.0,
                if is_culprit { CULPRIT } else { DIM },
                if index == 0 { 12.0 } else { 0.0 },
            );
        }
        add(&fault.traceback.join("\n"), Font::Mono, 13.0, DIM, 12.0);
        add(notice.advice(), Font::Sans, 13.0, BRIGHT, 12.0);
        Self { paragraphs, assets: Assets::default(), world: None }
    }

    pub fn paint(&mut self, frame: &mut Frame, surface: Surface) {
        let kept = self.world.take().filter(|world| world.surface() == surface);
        let world = kept.unwrap_or_else(|| self.lay_out(surface));
        self.world.insert(world).paint(frame, &mut self.assets);
    }

    fn lay_out(&mut self, surface: Surface) -> World {
        let mut world = World::new(View { size: DVec2::ONE, scaling: Scaling::None }, u32::MAX - 1, 0);
        world.shows_background = false;
        world.set_surface(surface);
        let [scene, camera] = [Kind::Scene, Kind::Camera].map(|kind| spawn(&mut world, kind));
        world.init_layer(scene, camera);
        world.play(scene);

        let width = world.numbers.get(scene, Field::Width);
        let panel = place(&mut world, Kind::Rect, DVec2::ZERO, width, PANEL);
        let mut y = MARGIN;
        for paragraph in &self.paragraphs {
            y += paragraph.space_above;
            let slot =
                place(&mut world, Kind::Text, DVec2::new(MARGIN, y), width - 2.0 * MARGIN, paragraph.color);
            let style = TextStyle { font: paragraph.font, size: paragraph.size, align: Align::Left };
            world.set_text(slot, &paragraph.text, style, &mut self.assets);
            y += world.numbers.get(slot, Field::Height);
        }
        let rule = place(&mut world, Kind::Rect, DVec2::new(0.0, (y + MARGIN).round()), width, ALARM);
        world.numbers.set(panel, Field::Height, (y + MARGIN).round());
        world.numbers.set(rule, Field::Height, 3.0);
        world
    }
}

fn spawn(world: &mut World, kind: Kind) -> Slot {
    world.spawn(kind).expect("a new world has room for an overlay")
}

/// Adds an entity by its top left corner.
fn place(
    world: &mut World,
    kind: Kind,
    corner: DVec2,
    width: f64,
    [red, green, blue, alpha]: [f64; 4],
) -> Slot {
    use Field::{Alpha, AnchorX, AnchorY, Blue, Green, Red, Width, X, Y};
    let slot = spawn(world, kind);
    let fields = [X, Y, AnchorX, AnchorY, Width, Red, Green, Blue, Alpha];
    for (field, value) in
        fields.into_iter().zip([corner.x, corner.y, 0.0, 0.0, width, red, green, blue, alpha])
    {
        world.numbers.set(slot, field, value);
    }
    world.tree.add(world.scene, slot).expect("a new entity makes no cycle");
    slot
}

/// The lines around the one at fault, numbered, and whether each is that one.
fn excerpt(fault: &Fault, layout: &Layout) -> Option<Vec<(String, bool)>> {
    let (path, culprit) = fault.location()?;
    let source = GameFiles::new(layout.clone(), None).read_text(path).ok()?;
    let source = String::from_utf8_lossy(&source);
    let nearby = (1..).zip(source.lines()).filter(|(number, _): &(usize, _)| number.abs_diff(culprit) <= 2);
    Some(nearby.map(|(number, line)| (format!("{number:>4} | {line:.120}"), number == culprit)).collect())
}
