//! The kinds of entity. Each is one row of the table below, which is all that the rest of `world` knows of it.
//!
//! A kind that needs more than columns keeps that in a component (`entity/components.rs`), and has a file here for it.
//! `draw/kinds` says how each is drawn, and the prelude defines its class under the same name.

pub mod canvas;
pub mod light;
pub mod mesh;
pub mod particles;
pub mod shape;
pub mod sprite;
pub mod text;
pub mod tilemap;

use bytemuck::NoUninit;

/// Declares `Kind`, the list of all kinds and their specs from one table, so that none can be left out of another.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident { $name:literal, $geometry:expr, $sizing:expr, $container:expr },)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit)]
        #[repr(u8)]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            /// In the order of the variants.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            #[inline]
            pub const fn spec(self) -> KindSpec {
                match self {
                    $(Self::$kind => KindSpec { name: $name, geometry: $geometry, sizing: $sizing, container: $container },)*
                }
            }
        }
    };
}

kinds! {
    Group { "entity", Geometry::Box, Sizing::Intrinsic, Container::WithoutSize },
    Sprite { "sprite", Geometry::Box, Sizing::IntrinsicUntilSet, Container::Never },
    Rect { "rect", Geometry::Box, Sizing::Intrinsic, Container::Never },
    Circle { "circle", Geometry::Ellipse, Sizing::Intrinsic, Container::Never },
    Line { "line", Geometry::Polyline, Sizing::Intrinsic, Container::Never },
    Polygon { "polygon", Geometry::Polygon, Sizing::Intrinsic, Container::Never },
    Text { "text", Geometry::Box, Sizing::Text, Container::Never },
    /// Also the scene's first layer, so that what `scene:add` takes has the scene as its parent.
    Scene { "scene", Geometry::Box, Sizing::View, Container::Always },
    Layer { "layer", Geometry::Box, Sizing::View, Container::Always },
    Camera { "camera", Geometry::Box, Sizing::Intrinsic, Container::Never },
    Tilemap { "tilemap", Geometry::Box, Sizing::Intrinsic, Container::Always },
    Particles { "particles", Geometry::Box, Sizing::Intrinsic, Container::Never },
    Mesh { "mesh", Geometry::Mesh, Sizing::Intrinsic, Container::Never },
    Canvas { "canvas", Geometry::Box, Sizing::Intrinsic, Container::Never },
    Joint { "joint", Geometry::Box, Sizing::Intrinsic, Container::Never },
    Light { "light", Geometry::Box, Sizing::Intrinsic, Container::Always },
}

#[derive(Clone, Copy)]
pub struct KindSpec {
    /// As in `ms.NAME`. Checksums use it too.
    pub name: &'static str,
    pub geometry: Geometry,
    pub sizing: Sizing,
    pub container: Container,
}

/// The area that an entity covers. It decides the hit shape, the bounds and a body's default shape.
#[derive(Clone, Copy, PartialEq)]
pub enum Geometry {
    /// `width` by `height`, around the anchor.
    Box,
    /// The ellipse inside that box.
    Ellipse,
    /// The points of its `Shape` component, joined by a line.
    Polyline,
    /// The area inside those points.
    Polygon,
    /// The triangles of its mesh component.
    Mesh,
}

/// Where `width` and `height` come from, unless a script sets them.
#[derive(Clone, Copy, PartialEq)]
pub enum Sizing {
    /// The size of its asset, or 0 if it has none. A side that differs from that counts as set.
    Intrinsic,
    /// Like `Intrinsic`, but a side also counts as set when a script assigns it its current value.
    IntrinsicUntilSet,
    /// The size of its laid-out text.
    Text,
    /// The size of the view that it shows. A script cannot fix another size.
    View,
}

/// When overlap queries look at an entity's children in place of the entity.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Never,
    WithoutSize,
    Always,
}

impl Kind {
    pub fn is_layer(self) -> bool {
        matches!(self, Self::Scene | Self::Layer)
    }
}
