//! The game's state: entities, their tree, runs, layers and physics.
//!
//! `World` has methods only for what every entity has. Each system (`runs`, `physics`, `collision`, a kind) is a module
//! of functions that take the world.
//!
//! Nothing here knows Lua, drawing, the GPU or the window. Units are pixels, seconds and degrees; y points down.

pub mod assets;
pub mod brush;
pub mod checksum;
pub mod collision;
pub mod entity;
pub mod kinds;
pub mod paths;
pub mod physics;
pub mod random;
pub mod runs;
pub mod scene;
pub mod util;

use rustc_hash::FxHashMap as HashMap;

pub use assets::{Content, Fit, ImageDesc, Region};
pub use brush::commands::{DrawCommand, Primitive};
pub use collision::overlap::MAX_PAIRS;
pub use collision::shapes::{ShapeDesc, ShapeKind};
pub use entity::appearance::{Blend, render_flags};
pub use entity::changes::Observer;
pub use entity::columns::{CHUNK, COLUMNS, Field};
pub use entity::effect::Effect;
pub use entity::tree::{Change, NO_SLOT, Slot, flag};
pub use entity::update_order::UpdatePhase;
pub use kinds::mesh::MeshVertex;
pub use kinds::shape::ShapeStyle;
pub use kinds::text::{
    Align, Font, Fonts, Glyph, GlyphMode, TextDecoration, TextLayout, TextShaper, TextStyle,
};
pub use kinds::tilemap::{
    Cells, FLIP_X, FLIP_Y, Grid, LayerContent, LayerRole, MapLayer, Orientation, Solid, TILE_ID, Tile,
    TileMap, TileObject,
};
pub use kinds::{Container, Geometry, Kind, Sizing};
pub use physics::{CastQuery, Hit, LimitError, LimitKind};
pub use runs::ease::Ease;
pub use runs::modifier::{CallbackId, NODE_KINDS};
pub use runs::schedule::{Callbacks, MAX_RUNS, Queue, Run, Wait};
pub use scene::layers::LayerView;
pub use scene::stack::{Transition, TransitionKind};
pub use scene::viewport::{Surface, View};
pub use util::deadline::Deadline;

use assets::AssetTable;
use collision::index::{self, Indices};
use entity::appearance::Appearance;
use entity::changes::Changes;
use entity::columns::Columns;
use entity::components::Components;
use entity::draw_order::DrawOrder;
use entity::time_scales::TimeScales;
use entity::tree::Tree;
use entity::update_order::UpdateOrder;
use kinds::{particles, text};
use physics::Physics;
use runs::schedule::Schedule;
use scene::hit_test::LastPick;
use scene::layers::{self, Layer};
use scene::stack::SceneStack;

/// A reload takes a snapshot by cloning the world, so drawing's caches do not belong here.
#[derive(Clone)]
pub struct World {
    pub tree: Tree,
    pub columns: Columns,
    /// By slot.
    pub appearances: Vec<Appearance>,
    pub components: Components,
    pub assets: AssetTable,
    pub entity_limit: u32,

    pub scenes: SceneStack,
    pub layers: HashMap<Slot, Layer>,
    pub view: View,
    surface: Surface,

    pub draw_order: DrawOrder,
    update_orders: UpdateOrder,
    schedule: Schedule,
    physics: Physics,
    changes: Changes,
    indices: Indices,
    last_pick: LastPick,

    pub random: random::RandomStreams,
    /// The random stream for purely visual things, so that they do not disturb the game's own.
    visual_random: fastrand::Rng,
    pub deadline: Deadline,
    /// How many ticks have run.
    pub tick: u64,
    /// Game time in seconds, at this tick and the one before.
    pub times: [f64; 2],
    pub time_scales: TimeScales,
    /// The length of this tick, with the time scale and without it.
    dt: f64,
    real_dt: f64,
}

impl World {
    pub fn new(view: View, entity_limit: u32, seed: u64) -> Self {
        let columns = Columns::new();
        Self {
            tree: Tree::new(columns.capacity()),
            columns,
            appearances: vec![Appearance::new(Kind::Group)],
            components: Components::default(),
            assets: AssetTable::default(),
            entity_limit,
            scenes: SceneStack::default(),
            layers: HashMap::default(),
            view,
            surface: Surface::showing(view),
            draw_order: DrawOrder::default(),
            update_orders: UpdateOrder::default(),
            schedule: Schedule::default(),
            physics: Physics::default(),
            changes: Changes::default(),
            indices: Indices::default(),
            last_pick: LastPick::default(),
            random: random::RandomStreams::new(seed),
            visual_random: fastrand::Rng::with_seed(!seed),
            deadline: Deadline::default(),
            tick: 0,
            times: [0.0; 2],
            time_scales: TimeScales::default(),
            dt: 0.0,
            real_dt: 1.0,
        }
    }

    /// Spawns an entity with no parent. `None` means that `grow` must be called first, which is a separate step
    /// because it reallocates the arrays that Lua points into.
    pub fn spawn(&mut self, kind: Kind) -> Option<Slot> {
        let slot = self.tree.allocate(self.columns.capacity().min(self.entity_limit as usize + 1))?;
        let is_new = slot as usize == self.appearances.len();
        self.columns.reset(slot, is_new);
        if kind == Kind::Canvas {
            self.tree.make_branch(slot);
        }
        if is_new {
            self.appearances.push(Appearance::new(kind));
        } else {
            self.appearances[slot as usize] = Appearance::new(kind);
        }
        self.update_orders.forget(slot);
        Some(slot)
    }

    /// Grows the per-entity arrays. Returns false if the entity limit has been reached.
    pub fn grow(&mut self) -> bool {
        let allowed = self.columns.capacity() <= self.entity_limit as usize;
        if allowed {
            self.columns.grow();
            self.tree.grow(self.columns.capacity());
        }
        allowed
    }

    /// Fixes which entities are active in this tick, and their update order.
    pub fn begin_tick(&mut self, dt: f64, real_dt: f64) {
        (self.dt, self.real_dt) = (dt, real_dt);
        self.tree.latch_running();
        self.latch_time_scales();
        self.propagate_reparenting();
        self.update_orders.refresh(&self.tree, &self.scenes.updated);
    }

    /// Seconds of real time, at this tick and the one before.
    pub fn real_times(&self) -> [f64; 2] {
        [self.tick, self.tick.saturating_sub(1)].map(|ticks| ticks as f64 * self.real_dt)
    }

    fn time_scale(&self) -> f64 {
        self.dt / self.real_dt
    }

    /// Advances what is purely visual: particles, animated tiles and the time that shaders see.
    pub fn advance_visuals(&mut self, dt: f64) {
        (self.tick, self.times) = (self.tick + 1, [self.times[0] + dt, self.times[0]]);
        particles::advance_particles(self, dt);
        for (slot, view) in
            self.components.map_views.iter_mut().filter(|(slot, _)| self.tree.has(**slot, flag::RUNNING))
        {
            view.age += dt * self.time_scales.of(*slot);
        }
    }

    /// Frees what was destroyed during the tick. No slot of a destroyed entity is reused before this.
    pub fn end_tick(&mut self, shaper: &mut dyn TextShaper) {
        self.release_destroyed(0);
        text::rewrap_resized_texts(self, shaper);
    }

    /// Frees the slots of destroyed entities, except the first `spared` in the list.
    pub fn release_destroyed(&mut self, spared: usize) {
        self.schedule.sweep(&mut self.tree);
        self.collect_logged_changes();
        index::drop_unused(self);
        let destroyed = &self.tree.destroyed()[spared..];
        self.components.remove(destroyed);
        self.layers.values_mut().for_each(|layer| layer.without.retain(|slot| !destroyed.contains(slot)));
        for &slot in destroyed {
            if self.has_render_flag(slot, render_flags::PHYSICS) {
                self.physics.forget(slot);
            }
            if self.kind(slot).is_layer() {
                layers::remove(&mut self.layers, slot);
                self.last_pick.remove(&slot);
            }
        }
        self.tree.free_destroyed(spared);
    }
}
