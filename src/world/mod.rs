//! The game's state: entities, their tree, modifiers and layers, and the draw list made from them.
//!
//! Nothing here knows Lua, the GPU or the window. Units are pixels, seconds and degrees; y points down.

mod collide;
mod content;
mod deadline;
mod digest;
mod ease;
mod extras;
mod forms;
mod frame;
mod images;
mod instances;
mod layers;
mod marks;
mod modifier;
mod motion;
mod numbers;
mod order;
mod outline;
mod overlap;
mod paint;
mod painting;
mod particles;
mod physics;
mod pick;
mod placement;
mod schedule;
mod sizing;
mod sorting;
mod space;
mod stage;
mod text;
mod threads;
mod tilemap;
mod tree;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap as HashMap;

pub use content::{Blend, Kind, traits};
pub use deadline::Deadline;
pub use ease::Ease;
pub use extras::MeshCorner;
pub use forms::Form;
pub use frame::{
    Batch, COMMON_WGSL, Filter, Frame, Instance, Page, Pass, Patch, Shader, Shading, Source, TRIANGLES_WGSL,
    UNIFORM_NUMBERS, Vertex,
};
pub use images::{Content, Fit, ImageForm, Region};
pub use instances::Instances;
pub use layers::Framing;
pub use marks::{Figure, Mark};
pub use modifier::{CallbackId, NODE_KINDS};
pub use numbers::{CHUNK, COLUMNS, Field};
pub use order::UpdatePhase;
pub use outline::ShapeStyle;
pub use overlap::MAX_PAIRS;
pub use paint::{Art, GlyphImage, GlyphLook};
pub use physics::{Crowd, Excess, Hit, Probe};
pub use placement::{Surface, View};
pub use schedule::{Callbacks, MAX_RUNS, Queue, Run, Wait, advance};
pub use stage::{Effect, Transition};
pub use text::{Align, Dress, Font, Glyph, Lettering, TextLayout, TextStyle, Typesetter};
pub use tilemap::{
    Cells, FLIP_X, FLIP_Y, Grid, LayerContent, MapLayer, Orientation, Solid, TILE_ID, Tile, TileMap,
    TileObject,
};
pub use tree::{NO_SLOT, Slot, flag};

#[derive(Clone)]
pub struct World {
    pub numbers: numbers::Numbers,
    pub tree: tree::Tree,
    pub random: fastrand::Rng,
    pub view: View,
    surface: Surface,
    stage: stage::Stage,
    pub entity_limit: u32,
    pub deadline: Deadline,
    looks: Vec<content::Look>,
    images: images::Images,
    extras: HashMap<Slot, extras::Extra>,
    texts: HashMap<Slot, text::Text>,
    outlines: HashMap<Slot, outline::Outline>,
    layers: HashMap<Slot, layers::Layer>,
    /// By the number that each has among the images.
    paintings: HashMap<u32, painting::Painting>,
    /// In seconds, at this tick and the one before.
    times: [f64; 2],
    /// The length of this tick in game time, and before the time scale.
    dt: f64,
    real_dt: f64,
    map_views: HashMap<Slot, tilemap::MapView>,
    sources: BTreeMap<Slot, particles::Source>,
    effects_random: fastrand::Rng,
    physics: physics::Physics,
    schedule: schedule::Schedule,
    updates: order::UpdateOrder,
    draws: order::DrawOrder,
    painter: paint::Painter,
}

impl World {
    pub fn new(view: View, entity_limit: u32, seed: u64) -> Self {
        let numbers = numbers::Numbers::new();
        Self {
            tree: tree::Tree::new(numbers.capacity()),
            numbers,
            random: fastrand::Rng::with_seed(seed),
            surface: Surface::showing(view),
            view,
            stage: stage::Stage::default(),
            entity_limit,
            deadline: Deadline::default(),
            looks: vec![content::Look::new(Kind::Group)],
            images: images::Images::default(),
            extras: HashMap::default(),
            times: [0.0; 2],
            dt: 0.0,
            real_dt: 1.0,
            texts: HashMap::default(),
            outlines: HashMap::default(),
            layers: HashMap::default(),
            paintings: HashMap::default(),
            map_views: HashMap::default(),
            sources: BTreeMap::new(),
            physics: physics::Physics::default(),
            effects_random: fastrand::Rng::with_seed(!seed),
            schedule: schedule::Schedule::default(),
            updates: order::UpdateOrder::default(),
            draws: order::DrawOrder::default(),
            painter: paint::Painter::default(),
        }
    }

    /// Makes an unattached entity. `None` means that `grow` must come first: it is a step of its own
    /// because it moves the arrays that scripts point into.
    pub fn spawn(&mut self, kind: Kind) -> Option<Slot> {
        let slot = self.tree.allocate(self.numbers.capacity().min(self.entity_limit as usize + 1))?;
        let is_new = slot as usize == self.looks.len();
        self.numbers.reset(slot, is_new);
        if kind == Kind::Canvas {
            self.tree.make_branch(slot);
        }
        if is_new {
            self.looks.push(content::Look::new(kind));
        } else {
            self.looks[slot as usize] = content::Look::new(kind);
        }
        self.updates.forget(slot);
        Some(slot)
    }

    /// Makes room for more entities, unless the limit has been reached.
    pub fn grow(&mut self) -> bool {
        let allowed = self.numbers.capacity() <= self.entity_limit as usize;
        if allowed {
            self.numbers.grow();
            self.tree.grow(self.numbers.capacity());
        }
        allowed
    }

    /// Fixes who takes part in this tick, and in what order.
    pub fn begin_tick(&mut self, dt: f64, real_dt: f64) {
        (self.dt, self.real_dt) = (dt, real_dt);
        self.tree.admit_newcomers();
        self.follow_moves();
        self.updates.refresh(&self.tree, &self.stage.updated);
    }

    fn time_scale(&self) -> f64 {
        self.dt / self.real_dt
    }

    /// Lets go of what ended during the tick. Until now no slot of a destroyed entity was given out again.
    pub fn end_tick(&mut self, typesetter: &mut dyn Typesetter) {
        self.release_destroyed(0);
        self.rewrap_resized_texts(typesetter);
    }

    /// Frees the slots of destroyed entities, but for the first `spared`.
    pub fn release_destroyed(&mut self, spared: usize) {
        self.schedule.sweep(&mut self.tree);
        for &slot in &self.tree.destroyed()[spared..] {
            if self.has_trait(slot, traits::EXTRA) {
                self.extras.remove(&slot);
                self.outlines.remove(&slot);
                self.physics.forget(slot);
            }
            match self.looks[slot as usize].kind {
                Kind::Text => drop(self.texts.remove(&slot)),
                Kind::Scene | Kind::Layer => layers::remove(&mut self.layers, slot),
                Kind::Tilemap => drop(self.map_views.remove(&slot)),
                Kind::Particles => drop(self.sources.remove(&slot)),
                _ => {}
            }
        }
        self.tree.free_destroyed(spared);
    }
}
