//! Files as real tools save them, from the folder that `MOONSTAGE_SAMPLES` names. They are other people's work,
//! so the repository has none of them.

use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::support::{Game, files_in};

const BACKDROP: [u8; 3] = [0x20, 0x40, 0x60];

/// A game whose assets are the samples, and their folder.
fn sample_game() -> (Game, PathBuf) {
    let samples =
        PathBuf::from(std::env::var_os("MOONSTAGE_SAMPLES").expect("MOONSTAGE_SAMPLES names a folder"));
    let game =
        Game::with_scene("scene.background = '#204060'").with("runtime.toml", "[window]\nscaling = 'none'");
    std::os::unix::fs::symlink(samples.canonicalize().unwrap(), game.path("assets")).unwrap();
    (game, samples)
}

fn names(samples: &Path, extensions: &[&str]) -> Vec<String> {
    let files = extensions.iter().flat_map(|extension| files_in(samples, extension));
    files.map(|path| path.strip_prefix(samples).unwrap().display().to_string()).collect()
}

fn run_each(game: &Game, bodies: &[(String, String)], backend: &str) {
    let cases = bodies
        .iter()
        .map(|(name, body)| format!("it('{name}', function(t) local name = '{name}' {body} end)\n"));
    game.write("tests/a_test.lua", format!("local ms = require 'moonstage'\n{}", cases.collect::<String>()));
    game.run(&format!("test --backend {backend}")).succeeds();
}

/// The share of the reference's pixels that the picture does not have, from `corner` on.
fn difference(picture: &Path, corner: [u32; 2], reference: &RgbaImage) -> f64 {
    let picture = image::open(picture).unwrap().into_rgb8();
    let differs = |&(x, y, wanted): &(u32, u32, &image::Rgba<u8>)| {
        let alpha = f64::from(wanted[3]) / 255.0;
        let blended = |channel: usize| {
            f64::from(wanted[channel]) * alpha + f64::from(BACKDROP[channel]) * (1.0 - alpha)
        };
        (0..3).any(|channel| {
            (f64::from(picture[(x + corner[0], y + corner[1])][channel]) - blended(channel)).abs() > 3.0
        })
    };
    reference.enumerate_pixels().filter(differs).count() as f64 / reference.pixels().len() as f64
}

#[test]
#[ignore = "needs MOONSTAGE_SAMPLES"]
fn every_picture_sheet_font_map_and_sound_loads() {
    let (game, samples) = sample_game();
    let kinds = [
        (
            &["png", "jpg", "gif", "json", "atlas", "ase", "aseprite"][..],
            "assert(ms.load.image(name).width > 0)",
        ),
        (&["fnt", "ttf"], "assert(ms.measure_text('ABCD', { font = ms.load.font(name) }) > 20)"),
        (&["tmx", "tmj"], "assert(ms.load.tilemap(name).columns > 0)"),
        (
            &["ldtk"],
            "for _, level in ipairs(ms.load.tilemap(name):levels()) do
              local map = ms.load.tilemap(name, { level = level.name })
              assert(t.scene:add(ms.tilemap { map = map }).width == level.width and #map:layers() > 0)
            end
            t:pixel(0, 0)",
        ),
        (
            &["wav", "ogg", "mp3", "flac"],
            "expect(ms.load.sound(name).duration).to_be_near(ms.load.music(name).duration, 0.1)",
        ),
    ];
    let mut bodies = Vec::new();
    for (extensions, body) in kinds {
        bodies.extend(names(&samples, extensions).into_iter().map(|name| (name, body.to_owned())));
    }
    assert!(bodies.len() > 300);
    run_each(&game, &bodies, "gl");
}

#[test]
#[ignore = "needs MOONSTAGE_SAMPLES"]
fn maps_look_as_they_do_in_tiled() {
    let (game, samples) = sample_game();
    let (mut bodies, mut checks) = (Vec::new(), Vec::new());
    // These two have only a shape and a text, which Tiled draws and a game does not.
    for name in names(&samples, &["tmx", "tmj"])
        .into_iter()
        .filter(|name| !name.contains("class-") && !name.contains("/text/"))
    {
        let open = |kind: &str| image::open(samples.join(&name).with_extension(format!("{kind}.png"))).ok();
        let tiles_only = open("tiles-only");
        let layers = if tiles_only.is_some() {
            "layer.kind == 'tiles'"
        } else {
            "layer.kind ~= 'group' and layer.visible"
        };
        let Some(reference) = tiles_only.or_else(|| open("expected")).map(image::DynamicImage::into_rgba8)
        else {
            continue;
        };
        let (width, height) = reference.dimensions();
        // Tiled's picture begins at the first chunk, and is as seen from the origin of parallax.
        // That is 120, -40.5 in this map, and must be in the middle of the window.
        let (corner, window) = match name.contains("parallax") {
            true => ([width, height + 81], [2 * width + 240, 2 * height + 81]),
            false => ([0, 0], [width, height]),
        };
        let (x, y) = (corner[0] + if name.contains("/infinite/") { 512 } else { 0 }, corner[1]);
        let body = format!(
            "t:resize({}, {}) local map = ms.load.tilemap(name)
            for _, layer in ipairs(map:layers()) do
              if {layers} then t.scene:add(ms.tilemap {{ map = map, layer = layer.name, x = {x}, y = {y}, anchor_x = 0, anchor_y = 0 }}) end
            end
            t:screenshot('out/' .. name .. '.png')",
window[0], window[1]
        );
        bodies.push((name.clone(), body));
        checks.push((name, corner, reference));
    }
    assert!(checks.len() > 20);
    for backend in ["gl", "vulkan"] {
        run_each(&game, &bodies, backend);
        for (name, corner, reference) in &checks {
            // Its objects lie between pixels, which are filtered here and not there.
            let allowed = if name.contains("sticker") { 0.01 } else { 0.0 };
            let found = difference(&game.path(&format!("out/{name}.png")), *corner, reference);
            assert!(found <= allowed, "{name} on {backend}: {found} of the pixels differ");
        }
    }
}

#[test]
#[ignore = "needs MOONSTAGE_SAMPLES"]
fn aseprite_files_look_as_they_do_in_aseprite() {
    let (game, samples) = sample_game();
    let references = names(&samples, &["png"]).into_iter().filter(|name| name.contains("/native/"));
    let body = |name: &String| {
        let stem = name.trim_end_matches(".png");
        let (file, frame) = stem.rsplit_once("_0").unwrap_or((stem, "1"));
        let sprite = format!(
            "ms.sprite {{ image = ms.load.sheet('{file}.aseprite'), frame = {frame}, anchor_x = 0, anchor_y = 0 }}"
        );
        (name.clone(), format!("t.scene:add({sprite}) t:screenshot('out/' .. name)"))
    };
    let bodies: Vec<_> = references.map(|name| body(&name)).collect();
    assert!(bodies.len() > 5);
    run_each(&game, &bodies, "gl");
    for (name, _) in bodies {
        let reference = image::open(samples.join(&name)).unwrap().into_rgba8();
        assert_eq!(difference(&game.path(&format!("out/{name}")), [0, 0], &reference), 0.0, "{name}");
    }
}
