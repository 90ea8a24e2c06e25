//! `pack --web`, `check --web` and `serve`, with a stand-in for the browser's runtime. web/test has the real one.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::net::TcpStream;

use crate::support::{Game, Process, files_in, main_with, png, repository};

const PACK: &str = "pack g --web --runtime web.zip --output";

fn runtime(version: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let real = ["index.html", "offline.js", "icon.png"]
        .map(|name| (name, fs::read(repository().join("web").join(name)).unwrap()));
    let made_up = [("version", version), ("NOTICES.txt", "notices"), ("engine/runtime.bin", "engine")];
    for (name, bytes) in real.into_iter().chain(made_up.map(|(name, text)| (name, text.into()))) {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn game_with(settings: &str) -> Game {
    Game::empty()
        .with("web.zip", runtime(env!("CARGO_PKG_VERSION")))
        .with("g/main.lua", main_with(""))
        .with("g/runtime.toml", format!("[engine]\nid = 'g'\n{settings}"))
}

fn packs_in(game: &Game, folder: &str) -> Vec<std::path::PathBuf> {
    let files = files_in(&game.path(folder), "bin").into_iter();
    files.filter(|path| !path.ends_with("runtime.bin")).collect()
}

#[test]
fn a_runtime_that_is_missing_or_wrong_says_how_to_get_one() {
    let game = game_with("").with("old.zip", runtime("0.0.1")).with("other.zip", "text");
    // A link has no moonstage-web.zip beside it, whatever has been built.
    let alone = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_moonstage"), alone.path().join("moonstage")).unwrap();
    for arguments in ["pack g --web --output site", "serve g"] {
        let mut command = std::process::Command::new(alone.path().join("moonstage"));
        Process::start(command.current_dir(game.path("")).args(arguments.split(' ')))
            .finish()
            .fails(1, &["runtime is missing", "moonstage-web.zip", "make web", "--runtime"]);
    }
    game.run("pack g --web --runtime old.zip --output site").fails(1, &["of Moonstage 0.0.1", "make web"]);
    game.run("pack g --web --runtime other.zip --output site").fails(1, &["not the browser's runtime"]);
    assert!(!game.path("site").exists());
}

#[test]
fn a_site_replaces_only_an_earlier_site() {
    let game =
        game_with("").with("mine/index.html", "mine").with("mine.zip", "mine").with("site/.git/HEAD", "");
    for output in ["mine", "mine.zip", "g"] {
        game.run(&format!("{PACK} {output}")).fails(1, &["left alone"]);
    }
    game.run(&format!("{PACK} index.html")).fails(1, &["a folder, or a .zip"]);
    for output in ["mine", "new/"] {
        game.run(&format!("pack g --output {output}")).fails(1, &["is a folder", "--web"]);
    }
    assert_eq!(fs::read(game.path("mine/index.html")).unwrap(), b"mine");

    game.run(&format!("{PACK} site")).succeeds();
    let first = packs_in(&game, "site");
    game.write("site/CNAME", "mine");
    game.write("g/main.lua", main_with("print('edited')"));
    game.run(&format!("{PACK} site")).succeeds();
    let second = packs_in(&game, "site");
    assert!(second.len() == 1 && first != second, "{first:?} became {second:?}");
    assert!(game.path("site/CNAME").exists() && game.path("site/.git/HEAD").exists());
}

#[test]
fn a_site_inside_its_game_is_not_packed_again_and_a_zip_has_the_same_files() {
    let game = game_with("");
    let zips = [0, 1].map(|_| {
        for output in ["g/dist/site", "g/dist/site.zip"] {
            game.run(&format!("{PACK} {output}")).succeeds();
        }
        fs::read(game.path("g/dist/site.zip")).unwrap()
    });
    assert!(zips[0] == zips[1]);
    let mut zip = zip::ZipArchive::new(Cursor::new(&zips[0])).unwrap();
    assert!(zip.index_for_name("index.html").is_some());
    for index in 0..zip.len() {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let name = entry.name().unwrap();
        assert!(bytes == fs::read(game.path(&format!("g/dist/site/{name}"))).unwrap(), "{name}");
    }
}

#[test]
fn a_site_has_the_title_icon_and_orientation_of_its_game() {
    let window = "[window]\ntitle = '<b>\"A\" & {{site}}'\nicon = 'icon.png'\norientation = 'portrait'";
    let game = game_with(window).with("g/icon.png", png(16, 16, [255, 0, 0]));
    game.run(&format!("{PACK} site")).succeeds();
    let page = fs::read_to_string(game.path("site/index.html")).unwrap();
    assert!(page.contains("<title>&lt;b&gt;&quot;A&quot; &amp; {{site}}</title>"), "{page}");
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(game.path("site/manifest.json")).unwrap()).unwrap();
    assert_eq!([&manifest["name"], &manifest["orientation"]], ["<b>\"A\" & {{site}}", "portrait"]);
    let icon = image::open(game.path("site/icon-512.png")).unwrap().into_rgba8();
    assert_eq!((icon.dimensions(), icon[(511, 511)].0), ((512, 512), [255, 0, 0, 255]));
}

#[test]
fn a_check_for_the_web_names_hosts_that_a_page_cannot_reach() {
    let game = game_with("[network]\nhosts = [\n'example.com', 'localhost:80',\n'http://example.org']");
    game.run("check g").succeeds();
    for command in ["check g --web".to_owned(), format!("{PACK} site")] {
        let outcome = game.run(&command);
        let output = outcome.stdout + &outcome.stderr;
        assert!(output.contains("runtime.toml:6: the host \"http://example.org\""), "{output}");
        assert!(outcome.code == Some(1) && !output.contains("example.com"), "{output}");
    }
}

/// Returns the status and the body.
fn ask(address: &str, request: &str, headers: &str, body: &str) -> (u16, String) {
    let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), Vec::new());
    let length = body.len();
    write!(stream, "{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
    stream.read_to_end(&mut reply).unwrap();
    let reply = String::from_utf8_lossy(&reply);
    (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
}

#[test]
fn the_server_gives_only_the_site_and_only_to_its_own_page() {
    let game = game_with("").with("g/.env", "secret");
    let mut server = Process::start(&mut game.command("serve g --runtime web.zip --port 0"));
    let line = server.expect("at http://127.0.0.1:");
    let address = line.split('/').nth(2).unwrap();
    let own = format!("Host: {address}");
    let get = |path: &str| ask(address, &format!("GET {path}"), &own, "");
    assert!(get("/?level=2").1.contains("<canvas"));
    for path in ["/.env", "/main.lua", "/../web.zip"] {
        assert_eq!(get(path).0, 404, "{path}");
    }
    assert_eq!(ask(address, "GET /", "Host: example.com", "").0, 403);

    let post =
        |origin: &str, text| ask(address, "POST /log", &format!("{own}\r\nOrigin: http://{origin}"), text).0;
    assert_eq!([post("example.com", "stranger"), post(address, "own \x1b[2J")], [403, 200]);
    assert_eq!(server.expect("own "), "own \u{fffd}[2J");
    assert!(!server.so_far.stderr.contains("stranger"));

    let before = get("/stamp");
    assert_eq!(get("/stamp"), before);
    game.write("g/added.lua", "");
    assert_ne!(get("/stamp"), before);

    let port = address.split(':').nth(1).unwrap();
    game.run(&format!("serve g --runtime web.zip --port {port}")).fails(1, &["cannot listen", "--port"]);
}
