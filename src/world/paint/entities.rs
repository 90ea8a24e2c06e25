//! Turns a layer's entities into instances, in drawing order.

use fearless_simd::{Level, dispatch};
use glam::{Affine2, DAffine2, Vec2};

use super::emit::{Emitter, Ink, pack};
use super::lanes::{LANES, Sight};
use super::place::Placer;
use super::stock;
use crate::world::instances::{PIECE, Piece, Sort};
use crate::world::space::transform_of;
use crate::world::{Field, Instance, Kind, Slot, flag, threads, traits};

/// With fewer pieces, waking another thread costs more than it saves.
pub(super) const FEWEST_PIECES: usize = 4;

impl Emitter<'_> {
    /// `remap` moves them all from where the layer's own camera has them, for this tick and the one before.
    pub(super) fn layer(&mut self, layer: Slot, remap: Option<[DAffine2; 2]>) {
        let (world, painter, mut shortlist) =
            (self.world, self.painter, std::mem::take(&mut self.scratch.shortlist));
        let cameras = painter.cameras[&layer];
        let views = remap.map_or(cameras, |remap| [0, 1].map(|end| remap[end] * cameras[end]));
        let slots = painter.sleepers.entries_to_draw(world, layer, (views, self.sight), &mut shortlist);
        if slots.len() >= PIECE * FEWEST_PIECES {
            match stock::shelves_for(slots, world.looks.len()) {
                Some(shelves) => self.entities_from_stock(slots, shelves, remap),
                None => self.entities_in_pieces(slots, remap),
            }
        } else if !slots.is_empty() {
            emit_entities(self, slots, remap);
        }
        self.scratch.shortlist = shortlist;
    }

    /// Threads take each piece as far as it is plain boxes of one sort, and this one does the rest.
    fn entities_in_pieces(&mut self, slots: &[Slot], remap: Option<[DAffine2; 2]>) {
        let (world, painter, sight) = (self.world, self.painter, self.sight);
        let (first, pieces) = self.frame.instances.take_pieces(slots.len().div_ceil(PIECE));
        threads::for_each(pieces, true, &|index, piece| {
            let share = slots.chunks(PIECE).nth(index).unwrap_or_default();
            fill_piece(&mut Placer::new(world, painter, remap), share, sight, piece);
        });
        for (index, share) in (first..).zip(slots.chunks(PIECE)) {
            // Inside a clip or a canvas, the piece was culled by the wrong edges.
            let done = if self.sight == sight { self.append_piece(index) } else { 0 };
            if done < share.len() {
                emit_entities(self, &share[done..], remap);
            }
        }
    }

    /// Returns how much of its share is in it.
    pub(super) fn append_piece(&mut self, index: usize) -> usize {
        let Piece { sort, done, .. } = *self.frame.instances.piece(index);
        if let Some(sort) = sort {
            self.open_batch_for(sort);
            self.frame.instances.append_piece(index);
        }
        done
    }

    #[inline(never)]
    pub(super) fn other(&mut self, entry: Slot, remap: Option<[DAffine2; 2]>) {
        let (world, slot) = (self.world, entry);
        if entry as usize >= world.looks.len() {
            return self.follow_marker(entry, remap);
        }
        let space = self.painter.space_of(world, world.tree.parent(slot));
        let [red, green, blue] =
            [Field::Red, Field::Green, Field::Blue].map(|field| world.numbers.get(slot, field) as f32);
        let color = pack([red, green, blue, space.alpha * world.opacity(slot)]);
        if color >> 24 == 0 {
            return;
        }
        let (outer, kind, past) = (space.remapped(remap), world.kind(slot), &self.painter.past);
        let now = place(outer[0], kind, |field| world.numbers.get(slot, field));
        let before = |field| past.get(&world.numbers, slot, field);
        let is_snapped = space.snapped || world.tree.has(slot, flag::SNAPPED) || before(Field::Alpha) <= 0.0;
        let ends = [now, if is_snapped { now } else { place(outer[1], kind, before) }];

        let ink = Ink { color, blend: world.inner_blend(slot) };
        let region = world.images.region_of(world.image(slot), world.numbers.get(slot, Field::Frame));
        match kind {
            Kind::Rect | Kind::Circle if world.has_trait(slot, traits::STYLED) => {
                self.styled_box(slot, ends, ink)
            }
            Kind::Rect => self.push(ends[0].into(), ends[1].into(), ink, None, 0),
            Kind::Circle => self.push(ends[0].into(), ends[1].into(), ink, None, Instance::ELLIPSE),
            Kind::Sprite => self.sprite(slot, ends, ink, region),
            Kind::Tilemap => self.tilemap(slot, ends, ink),
            Kind::Particles => self.particles(slot, ends, ink),
            Kind::Mesh => self.mesh(slot, ends, ink, region),
            Kind::Line | Kind::Polygon => self.outline(slot, ends, ink),
            Kind::Text => world
                .texts
                .get(&slot)
                .into_iter()
                .for_each(|text| self.text(text, world.image(slot), ends, ink)),
            Kind::Group | Kind::Scene | Kind::Layer | Kind::Camera | Kind::Canvas | Kind::Joint => {}
        }
    }
}

/// To the surface: from the unit square for boxes, from the top left of the box for text, and from the entity's own
/// space for what is made of points.
#[inline]
fn place(outer: DAffine2, kind: Kind, number: impl Fn(Field) -> f64) -> Affine2 {
    let own = (outer * transform_of(&number)).as_affine2();
    let pair = |x, y| Vec2::new(number(x) as f32, number(y) as f32);
    let size = pair(Field::Width, Field::Height);
    let corner = own.transform_point2(-size * pair(Field::AnchorX, Field::AnchorY));
    match kind {
        Kind::Line | Kind::Polygon | Kind::Particles | Kind::Mesh => own,
        Kind::Text => Affine2 { translation: corner, ..own },
        _ => Affine2::from_cols(own.matrix2.x_axis * size.x, own.matrix2.y_axis * size.y, corner),
    }
}

/// The first of `lanes`, as far as they are of one sort.
#[inline(always)]
fn first_run(placer: &Placer, lanes: u32) -> (u32, Sort) {
    let (mut sort, mut left) = (placer.sorts[lanes.trailing_zeros() as usize % LANES], lanes);
    if placer.common_look.is_some() {
        return (lanes, sort);
    }
    while left != 0
        && let Some(both) = sort.join(placer.sorts[left.trailing_zeros() as usize % LANES])
    {
        (sort, left) = (both, left & (left - 1));
    }
    (lanes & !left, sort)
}

pub(super) fn emit_entities(emitter: &mut Emitter, slots: &[Slot], remap: Option<[DAffine2; 2]>) {
    dispatch!(Level::new(), simd => {
        let mut placer = Placer::new(emitter.world, emitter.painter, remap);
        for entries in slots.chunks(LANES) {
            placer.place(entries);
            let (mut plain, mut others) = (placer.plain, placer.others);
            while plain | others != 0 {
                let before_next_other = others.wrapping_sub(1) & !others;
                let mut shown = plain & before_next_other;
                if shown != 0 {
                    shown &= placer.quads.in_sight(emitter.sight);
                }
                while shown != 0 {
                    let (run, sort) = first_run(&placer, shown);
                    emitter.open_batch_for(sort);
                    placer.quads.append(simd, run, &mut emitter.frame.instances.loose);
                    shown &= !run;
                }
                if others != 0 {
                    emitter.other(entries[others.trailing_zeros() as usize], remap);
                }
                (plain, others) = (plain & !before_next_other, others & others.wrapping_sub(1));
            }
        }
    })
}

fn fill_piece(placer: &mut Placer, slots: &[Slot], sight: Sight, piece: &mut Piece) {
    dispatch!(Level::new(), simd => {
        for entries in slots.chunks(LANES) {
            placer.place(entries);
            if placer.others != 0 {
                return;
            }
            let shown = placer.shown(sight);
            if shown != 0 {
                let (run, sort) = first_run(placer, shown);
                let Some(both) = piece.sort.unwrap_or(sort).join(sort).filter(|_| run == shown) else { return };
                piece.sort = Some(both);
                placer.quads.append(simd, shown, &mut piece.instances);
            }
            piece.done += entries.len();
        }
    })
}
