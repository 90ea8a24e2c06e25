//! TrueType and OpenType fonts, shaped and wrapped by cosmic-text.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};

use cosmic_text::fontdb::{self, Database, FaceInfo, ID, Language, Source};
use cosmic_text::{Attrs, Buffer, Fallback, FontSystem, LayoutGlyph, LayoutRun, Metrics, Shaping};
use glam::{dvec2, vec2};
use swash::{CacheKey, FontRef};

use super::hyphens::{self, SOFT_HYPHEN};
use super::pairs::{PROBE_SIZE, PairCache};
use crate::report::{catch_panic_silently, say};
use crate::world::kinds::text::{Cell, Row, with_slack};
use crate::world::{Align, Content, Font, Glyph, GlyphMode, TextLayout, TextStyle};

const LINE_HEIGHT: f32 = 1.25;
/// Faces are registered under their index as the family name, so that their real names and weights cannot affect the
/// order of fallback.
static FACE_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| (0..MAX_FACES).map(|index| &*index.to_string().leak()).collect());
/// Enough for a font with its fallbacks, followed by the default font with its own.
const MAX_FACES: usize = 64;

static NEXT_FAMILY_ID: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
pub struct Face {
    data: Arc<dyn AsRef<[u8]> + Send + Sync>,
    offset: u32,
    key: CacheKey,
}

impl Face {
    pub fn built_in(font: Font) -> Self {
        let data = [dejavu::sans::regular, dejavu::sans::bold, dejavu::sans_mono::regular][font as usize]();
        Self { data: Arc::new(data), offset: 0, key: CacheKey::new() }
    }

    /// Validates and loads a font file. A collection gives its first face.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let font = FontRef::from_index(bytes, 0).ok_or(match bytes {
            [] => "the file is empty",
            [b'w', b'O', b'F', ..] => "WOFF is not supported; convert it to TTF or OTF",
            _ => "it is not a TTF, OTF or BMFont file",
        })?;
        // Each record of the table directory ends with the table's offset and length.
        let number =
            |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_be_bytes(*word) as usize);
        let (start, mut probe) = (font.offset as usize, Database::new());
        let ends_within = |table: usize| {
            Some(number(start + 20 + table * 16)? + number(start + 24 + table * 16)? <= bytes.len())
        };
        probe.load_font_data(bytes.to_vec());
        let is_whole =
            (0..number(start + 4).unwrap_or(0) >> 16).all(|table| ends_within(table) == Some(true));
        if !is_whole || probe.is_empty() || font.metrics(&[]).units_per_em == 0 {
            return Err("the font is damaged or cut short".to_owned());
        }
        if let Some([0, 1, 0, 0, ..]) = font.table(swash::tag_from_bytes(b"COLR")) {
            return Err(
                "COLRv1 colours are not supported; use the font's CBDT, sbix or COLRv0 build".to_owned()
            );
        }
        Ok(Self { data: Arc::new(bytes.to_vec()), offset: font.offset, key: font.key })
    }

    pub fn font(&self) -> FontRef<'_> {
        FontRef { data: (*self.data).as_ref(), offset: self.offset, key: self.key }
    }
}

/// A face and its fallback chain, which ends with the built-in sans-serif face.
pub struct Family {
    /// Unique in the process.
    pub id: u64,
    name: String,
    damage_warning: Once,
    pub faces: Vec<Face>,
    ids: Vec<ID>,
    is_pixelated: bool,
    shaper: Mutex<((FontSystem, Buffer), Option<PairCache>)>,
    /// The last result of `followed_by`, and the id of its argument.
    extended: Mutex<Option<(u64, Content)>>,
}

/// Makes cosmic-text try a family's faces strictly in order.
struct InOrder;

impl Fallback for InOrder {
    fn common_fallback(&self) -> &[&'static str] {
        &FACE_NAMES[1..]
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        &FACE_NAMES
    }

    fn script_fallback(&self, _: unicode_script::Script, _: &str) -> &[&'static str] {
        &[]
    }
}

impl Family {
    pub fn new(name: &str, mut faces: Vec<Face>, is_pixelated: bool) -> Self {
        faces.push(Face::built_in(Font::Sans));
        let mut database = Database::new();
        let describe = |(face, place): (&Face, &str)| FaceInfo {
            id: ID::dummy(),
            source: Source::Binary(Arc::clone(&face.data)),
            index: 0,
            families: vec![(place.to_owned(), Language::English_UnitedStates)],
            post_script_name: place.to_owned(),
            style: fontdb::Style::Normal,
            weight: fontdb::Weight::NORMAL,
            stretch: fontdb::Stretch::Normal,
            monospaced: false,
        };
        let ids = faces
            .iter()
            .zip(FACE_NAMES.iter().copied())
            .map(|face| database.push_face_info(describe(face)))
            .collect();
        let system = FontSystem::new_with_locale_and_db_and_fallback("en-US".to_owned(), database, InOrder);
        let shaper =
            Mutex::new(((system, Buffer::new_empty(Metrics::new(1.0, 1.0))), PairCache::of(faces[0].font())));
        Self {
            id: NEXT_FAMILY_ID.fetch_add(1, Ordering::Relaxed),
            name: name.to_owned(),
            damage_warning: Once::new(),
            faces,
            ids,
            is_pixelated,
            shaper,
            extended: Mutex::default(),
        }
    }

    /// This family, with the faces of another as further fallbacks.
    pub fn followed_by(&self, other: &Self) -> Content {
        let mut extended = self.extended.lock().unwrap_or_else(PoisonError::into_inner);
        extended.take_if(|(id, _)| *id != other.id);
        let (_, family) = extended.get_or_insert_with(|| {
            let own_faces = [self, other].map(|family| &family.faces[..family.faces.len() - 1]);
            (other.id, Arc::new(Self::new(&self.name, own_faces.concat(), self.is_pixelated)))
        });
        Arc::clone(family)
    }

    /// Warns once. Some damage is found only when the affected glyph is shaped or rasterised.
    pub fn report_damage(&self) {
        self.damage_warning.call_once(|| {
            say(format!("note: the font {} or a fallback is damaged, so some text is missing", self.name))
        });
    }

    pub fn typeset(&self, text: &str, style: TextStyle, width: Option<f32>, layout: &mut TextLayout) {
        let line_height = style.size * style.line_height.unwrap_or(LINE_HEIGHT);
        layout.glyph_mode = if self.is_pixelated { GlyphMode::Pixelated } else { GlyphMode::Smooth };
        layout.size = dvec2(0.0, line_height.into());
        if text.is_empty() || line_height <= 0.0 {
            return;
        }
        let (shaper, pairs) = &mut *self.shaper.lock().unwrap_or_else(PoisonError::into_inner);
        let shaped = catch_panic_silently(|| {
            let probe = |pair: &str| {
                let mut layout = TextLayout::default();
                let style = TextStyle { line_height: Some(1.0), ..TextStyle::plain(style.font, PROBE_SIZE) };
                self.shape(shaper, (pair, style, None), &mut layout);
                layout
            };
            let pairs = pairs.as_mut().filter(|_| layout.geometry.is_none());
            if !pairs.is_some_and(|pairs| pairs.lay_out_line((text, style, width), layout, probe)) {
                self.shape(shaper, (text, style, width), layout);
            }
        });
        if shaped.is_none() {
            self.report_damage();
        }
        if self.is_pixelated {
            layout.glyphs.iter_mut().for_each(|glyph| glyph.position = glyph.position.round());
        }
    }

    fn shape(
        &self,
        (system, buffer): &mut (FontSystem, Buffer),
        (text, style, width): (&str, TextStyle, Option<f32>),
        layout: &mut TextLayout,
    ) {
        let line_height = style.size * style.line_height.unwrap_or(LINE_HEIGHT);
        let attributes = Attrs::new()
            .family(cosmic_text::Family::Name(FACE_NAMES[0]))
            .letter_spacing(style.letter_spacing / style.size);
        let mut wrap = |buffer: &mut Buffer, text: &str, width: Option<f32>, align| {
            buffer.set_metrics_and_size(Metrics::new(style.size, line_height), width.map(with_slack), None);
            buffer.set_text(text, &attributes, Shaping::Advanced, Some(align));
            buffer.shape_until_scroll(system, false);
        };
        let (mut text, mut hyphen, left) = (Cow::from(text), None, cosmic_text::Align::Left);
        if let Some(room) = width.filter(|_| text.contains(SOFT_HYPHEN)) {
            wrap(buffer, "-", None, left);
            hyphen = buffer.layout_runs().next().and_then(|line| line.glyphs.first().cloned());
            let room = with_slack(room) - hyphen.as_ref().map_or(0.0, |hyphen| hyphen.w);
            text = hyphens::disable_overflowing(&text, room, buffer, |buffer, text| {
                wrap(buffer, text, width, left)
            })
            .into();
        }
        wrap(
            buffer,
            &text,
            width,
            if style.align == Align::Justify { cosmic_text::Align::Justified } else { left },
        );

        let hyphen_at = |place: Option<usize>| hyphen.as_ref().zip(place);
        let extent = |line: &LayoutRun, place| {
            let whole = line.line_w + hyphen_at(place).map_or(0.0, |(hyphen, _)| hyphen.w);
            // A justified line already fills the width, so its spaces shrink to make room for the hyphen.
            width
                .filter(|_| style.align == Align::Justify && line.text.contains(' '))
                .map_or(whole, |width| whole.min(width))
        };
        let widest = hyphens::lines(buffer).map(|(line, _, place)| extent(&line, place)).fold(0.0, f32::max);
        for (line, paragraph_start, place) in hyphens::lines(buffer) {
            let (extent, hyphen) = (extent(&line, place), hyphen_at(place));
            let hyphen_width = hyphen.map_or(0.0, |(hyphen, _)| hyphen.w);
            let indent = (width.unwrap_or(widest) - extent) * style.align.fraction(line.rtl);
            let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let spaces = line
                .glyphs
                .iter()
                .filter(|glyph| hyphen.is_some() && line.text[glyph.start..].starts_with(' '));
            let spaces: Vec<f32> = spaces.map(|space| space.x).collect();
            let squeeze = (line.line_w + hyphen_width - extent) / spaces.len().max(1) as f32;
            let set = |glyph: &LayoutGlyph, x: f32, start: usize| Glyph {
                face: self.ids.iter().position(|id| *id == glyph.font_id).unwrap_or(0) as u8,
                id: glyph.glyph_id,
                start: start as u32,
                position: vec2(indent + x, line.line_y + glyph.y)
                    + vec2(glyph.x_offset, -glyph.y_offset) * glyph.font_size,
            };
            let x_of = |glyph: &LayoutGlyph| {
                let given_back = squeeze * spaces.iter().filter(|space| **space < glyph.x).count() as f32;
                glyph.x - left - given_back + if line.rtl { hyphen_width } else { 0.0 }
            };
            layout.glyphs.extend(
                line.glyphs.iter().map(|glyph| set(glyph, x_of(glyph), paragraph_start + glyph.start)),
            );
            if let Some(geometry) = &mut layout.geometry {
                let row = geometry.rows.len();
                geometry.clusters.extend(line.glyphs.iter().map(|glyph| Cell {
                    bytes: paragraph_start + glyph.start..paragraph_start + glyph.end,
                    across: indent + x_of(glyph)..indent + x_of(glyph) + glyph.w,
                    row,
                    is_rtl: glyph.level.is_rtl(),
                }));
                geometry.rows.push(Row {
                    start: paragraph_start + line.glyphs.iter().map(|glyph| glyph.start).min().unwrap_or(0),
                    across: indent..indent + extent,
                    baseline: line.line_y,
                    is_rtl: line.rtl,
                });
            }
            layout.glyphs.extend(
                hyphen.map(|(hyphen, start)| {
                    set(hyphen, if line.rtl { 0.0 } else { extent - hyphen.w }, start)
                }),
            );
            layout.size = dvec2(widest.into(), (line.line_top + line.line_height).into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_set_from_pairs_are_as_the_shaper_sets_them() {
        let (mut random, letters) = (fastrand::Rng::with_seed(6), b"AVTWYLPafilorty 0117 .,:;+-%!?$#()/");
        for (_, font) in Font::NAMED {
            let family = Family::new("", vec![Face::built_in(font)], false);
            assert!(family.shaper.lock().unwrap().1.is_some(), "{font:?} does without the short cut");
            for _ in 0..500 {
                let text = String::from_iter(
                    (0..random.usize(1..14)).map(|_| *random.choice(letters).unwrap() as char),
                );
                let style = TextStyle {
                    align: random.choice(Align::NAMED).unwrap().1,
                    letter_spacing: random.choice([0.0, 0.0, 1.5, -1.0]).unwrap(),
                    line_height: random.choice([None, Some(2.0)]).unwrap(),
                    ..TextStyle::plain(font, 8.0 + random.f32() * 30.0)
                };
                let (width, [mut quick, mut full]) =
                    (random.bool().then(|| random.f32() * 300.0), <[TextLayout; 2]>::default());
                family.typeset(&text, style, width, &mut quick);
                family.shape(&mut family.shaper.lock().unwrap().0, (&text, style, width), &mut full);
                assert!(
                    quick.size.abs_diff_eq(full.size, 1e-3),
                    "{text:?}: {} for {}",
                    quick.size,
                    full.size
                );
                assert_eq!(quick.glyphs.len(), full.glyphs.len(), "{text:?}");
                for (quick, full) in quick.glyphs.iter().zip(&full.glyphs) {
                    assert_eq!((quick.id, quick.start), (full.id, full.start), "{text:?}");
                    assert!(quick.position.abs_diff_eq(full.position, 1e-3), "{text:?}");
                }
            }
        }
    }
}
