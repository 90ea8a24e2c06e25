//! The overlay that the runtime draws over a game: an error, the reload notice, toasts and statistics. It has its own
//! small `World`, so it works whatever state the game is in.

mod error;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub use error::Notice;
use glam::{DVec2, dvec2};

use crate::assets::Assets;
use crate::draw::{Frame, Painter};
use crate::files::{Layout, Scaling};
use crate::report::Fault;
use crate::world::kinds::text;
use crate::world::{
    Align, Content, Field, Font, ImageDesc, Kind, LayerView, Region, Slot, Surface, TextStyle, View, World,
};

const MARGIN: f64 = 20.0;
const PADDING: DVec2 = dvec2(12.0, 8.0);
const MAX_LINE_CHARS: usize = 400;
const MAX_LINES: usize = 12;
/// Beyond this many, a new toast evicts the oldest.
const MAX_TOASTS: usize = 4;

/// The share of the window's width that the reload notice may take.
const NOTICE_WIDTH: f64 = 0.45;

const PANEL: [f64; 4] = [0.08, 0.07, 0.11, 0.93];
const ERROR_COLOR: [f64; 4] = [1.0, 0.36, 0.36, 1.0];
const BRIGHT: [f64; 4] = [1.0, 1.0, 1.0, 1.0];
const DIM: [f64; 4] = [0.66, 0.66, 0.74, 1.0];

struct Paragraph {
    text: String,
    style: TextStyle,
    color: [f64; 4],
    space_above: f64,
}

impl Paragraph {
    fn new(text: &str, font: Font, size: f32, color: [f64; 4], space_above: f64) -> Self {
        let lines: Vec<String> =
            text.lines().take(MAX_LINES).map(|line| line.chars().take(MAX_LINE_CHARS).collect()).collect();
        Self { text: lines.join("\n"), style: TextStyle::plain(font, size), color, space_above }
    }
}

#[derive(Default)]
pub struct Overlay {
    error: Vec<Paragraph>,
    /// Each toast with its expiry time.
    toasts: VecDeque<(Paragraph, Instant)>,
    reload_notice: Option<(Paragraph, Instant)>,
    stats: Option<Paragraph>,
    /// The game's default font.
    font: Option<Content>,
    assets: Assets,
    /// The cached layout. It is rebuilt when the contents or the surface change.
    world: Option<(World, Painter)>,
}

impl Overlay {
    pub fn show_error(&mut self, fault: &Fault, notice: Notice, offers_mod_menu: bool, layout: &Layout) {
        (self.error, self.world) = (error::describe(fault, notice, offers_mod_menu, layout), None);
    }

    pub fn clear_error(&mut self) {
        (self.error, self.world) = (Vec::new(), None);
    }

    pub fn show_stats(&mut self, text: Option<&str>) {
        (self.stats, self.world) =
            (text.map(|text| Paragraph::new(text, Font::Mono, 13.0, BRIGHT, 0.0)), None);
    }

    pub fn toast(&mut self, text: &str, length: Duration, font: Option<Content>) {
        self.font = font.or(self.font.take());
        let mut toast = Paragraph::new(text, Font::Sans, 15.0, BRIGHT, 0.0);
        toast.style.align = Align::Start;
        self.toasts.push_back((toast, Instant::now() + length));
        self.toasts.drain(..self.toasts.len().saturating_sub(MAX_TOASTS));
        self.world = None;
    }

    /// Replaces the last one. It goes in the top right corner, since games put their dialogue at the bottom.
    pub fn show_reload_notice(&mut self, text: &str, length: Duration) {
        self.reload_notice =
            Some((Paragraph::new(text, Font::Sans, 13.0, BRIGHT, 0.0), Instant::now() + length));
        self.world = None;
    }

    pub fn hide_reload_notice(&mut self) {
        (self.reload_notice, self.world) = (None, None);
    }

    /// Removes what has expired, and returns whether there was any.
    pub fn drop_expired(&mut self) -> bool {
        let (now, count) = (Instant::now(), self.toasts.len());
        self.toasts.retain(|(_, end)| *end > now);
        let has_changed =
            self.reload_notice.take_if(|(_, end)| *end <= now).is_some() || self.toasts.len() < count;
        self.world.take_if(|_| has_changed);
        has_changed
    }

    pub fn paint(&mut self, frame: &mut Frame, surface: Surface) {
        if self.error.is_empty()
            && self.toasts.is_empty()
            && self.reload_notice.is_none()
            && self.stats.is_none()
        {
            return;
        }
        let kept = self.world.take().filter(|(world, _)| world.surface() == surface);
        let shown = kept.unwrap_or_else(|| (self.lay_out(surface), Painter::default()));
        let (world, painter) = self.world.insert(shown);
        painter.paint(world, frame, &mut self.assets);
    }

    fn lay_out(&mut self, surface: Surface) -> World {
        let mut builder = OverlayBuilder::new(surface, &mut self.assets);
        let (size, mut top) = (builder.size, 0.0);
        if !self.error.is_empty() {
            top = MARGIN;
            for paragraph in &self.error {
                let (text, extent) = builder.text(paragraph, size.x - 2.0 * MARGIN);
                builder.put(text, dvec2(MARGIN, top + paragraph.space_above));
                top += paragraph.space_above + extent.y;
            }
            top = (top + MARGIN).round();
            builder.panel(DVec2::ZERO, dvec2(size.x, top), PANEL);
            builder.panel(dvec2(0.0, top), dvec2(size.x, 3.0), ERROR_COLOR);
        }
        if let Some(stats) = &self.stats {
            builder.boxed(stats, size.x, |_| dvec2(0.0, top) + PADDING.y);
        }
        if let Some((notice, _)) = &self.reload_notice {
            let widest = (size.x * NOTICE_WIDTH).max(size.x.min(360.0));
            builder.boxed(notice, widest, |extent| dvec2(size.x - extent.x - PADDING.y, top + PADDING.y));
        }
        let mut bottom = size.y - MARGIN;
        let assets = &mut builder.world.assets;
        assets.default_font = assets.add(&[Region::BLANK], ImageDesc::default(), self.font.clone());
        for (toast, _) in self.toasts.iter().rev() {
            builder.boxed(toast, size.x, |extent| {
                bottom -= extent.y + PADDING.y;
                dvec2((size.x - extent.x) / 2.0, bottom)
            });
        }
        builder.world
    }
}

/// Builds the overlay's world, in logical pixels. Entities are anchored at their top left corners.
struct OverlayBuilder<'a> {
    world: World,
    assets: &'a mut Assets,
    size: DVec2,
}

impl<'a> OverlayBuilder<'a> {
    fn new(surface: Surface, assets: &'a mut Assets) -> Self {
        let mut world = World::new(View { size: DVec2::ONE, scaling: Scaling::None }, u32::MAX - 1, 0);
        world.set_surface(surface);
        let [scene, camera] =
            [Kind::Scene, Kind::Camera].map(|kind| world.spawn(kind).expect("a new world has room"));
        world.init_layer(scene, camera);
        world.set_layer_view(scene, LayerView { backdrop: Some(0.0), ..LayerView::default() }, Vec::new());
        world.set_scene_stack(Vec::new(), vec![scene]);
        Self { world, assets, size: surface.size.as_dvec2() / surface.density }
    }

    fn add(&mut self, kind: Kind, [red, green, blue, alpha]: [f64; 4]) -> Slot {
        use Field::{Alpha, AnchorX, AnchorY, Blue, Green, Red};
        let slot = self.world.spawn(kind).expect("a new world has room for an overlay");
        self.set(slot, [AnchorX, AnchorY, Red, Green, Blue, Alpha], [0.0, 0.0, red, green, blue, alpha]);
        self.world.tree.add(self.world.top_scene(), slot).expect("a new entity makes no cycle");
        slot
    }

    fn set<const N: usize>(&mut self, slot: Slot, fields: [Field; N], values: [f64; N]) {
        fields.into_iter().zip(values).for_each(|(field, value)| self.world.columns.set(slot, field, value));
    }

    fn put(&mut self, slot: Slot, corner: DVec2) {
        self.set(slot, [Field::X, Field::Y], corner.round().into());
    }

    fn panel(&mut self, corner: DVec2, size: DVec2, color: [f64; 4]) {
        let slot = self.add(Kind::Rect, color);
        self.set(slot, [Field::Width, Field::Height, Field::Z], [size.x, size.y, -1.0]);
        self.put(slot, corner);
    }

    /// Adds text, wrapped if it is wider than `widest`. Returns the entity and its size.
    fn text(&mut self, paragraph: &Paragraph, widest: f64) -> (Slot, DVec2) {
        let slot = self.add(Kind::Text, paragraph.color);
        text::set_text(&mut self.world, slot, &paragraph.text, paragraph.style, self.assets);
        if self.world.columns.get(slot, Field::Width) > widest {
            self.set(slot, [Field::Width], [widest]);
            text::set_text(&mut self.world, slot, &paragraph.text, paragraph.style, self.assets);
        }
        (slot, [Field::Width, Field::Height].map(|field| self.world.columns.get(slot, field)).into())
    }

    /// Adds text on a panel, which fits in `room` with its margins. `place` maps the panel's size to its top left corner.
    fn boxed(&mut self, paragraph: &Paragraph, room: f64, place: impl FnOnce(DVec2) -> DVec2) {
        let (text, extent) = self.text(paragraph, room - 2.0 * (MARGIN + PADDING.x));
        let size = (extent + 2.0 * PADDING).ceil();
        let corner = place(size);
        self.panel(corner, size, PANEL);
        self.put(text, corner + PADDING);
    }
}
