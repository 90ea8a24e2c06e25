//! Other people's libraries must work unchanged. These are Debian's lua-penlight, lua-dkjson and lua-inspect.

use std::path::Path;

use crate::support::{Game, files_in};

const INSTALLED: &str = "/usr/share/lua/5.1";

fn with_libraries(body: &str) -> Game {
    let (game, installed) = (Game::with_scene(body), Path::new(INSTALLED));
    let singles = ["dkjson.lua", "inspect.lua"].map(|name| installed.join(name));
    for file in files_in(&installed.join("pl"), "lua").into_iter().chain(singles) {
        let source = std::fs::read(&file).expect("`.ci/install test` installs the libraries");
        game.write(&format!("scripts/{}", file.strip_prefix(installed).unwrap().display()), source);
    }
    game
}

#[test]
fn every_module_of_penlight_loads_unless_it_needs_a_c_module() {
    let names = files_in(&Path::new(INSTALLED).join("pl"), "lua");
    let names = Vec::from_iter(names.iter().map(|file| format!("'{}'", file.file_stem().unwrap().display())));
    let game = with_libraries(&format!(
        "for _, name in ipairs {{ {} }} do
           local loads, problem = pcall(require, 'pl.' .. name)
           if not loads then print(name, problem:find('LuaFileSystem') and 'lfs' or problem) end
         end",
        names.join(", ")
    ));
    let printed = game.run_headless().succeeds();
    let mut failed = Vec::from_iter(printed.lines());
    failed.sort_unstable();
    assert_eq!(failed, ["app\tlfs", "dir\tlfs", "file\tlfs", "path\tlfs", "test\tlfs"]);
}

#[test]
fn penlight_dkjson_and_inspect_do_their_work() {
    let game = with_libraries(
        r##"local utils, pretty, List = require "pl.utils", require "pl.pretty", require "pl.List"
        local Cat = require "pl.class" ()
        function Cat:_init(name) self.name = name end
        print(Cat("Mo").name, List { 3, 1, 2 }:sort():map("_ * 2"), require("pl.Set") { "a" } + require("pl.Set") { "b" })
        print(pretty.write(pretty.read "{ a = { 1 } }", ""), #utils.readlines "assets/game.ini")
        print(require("pl.config").read("assets/game.ini").hero.speed)
        print((require("pl.template").substitute("# for i = 1, 2 do\n$(i)\n# end", {}):gsub("\n", " ")))
        utils.printf("%d%%\n", 5)
        local dkjson = require "dkjson"
        print(dkjson.encode((dkjson.decode '{"b":[1,2.5],"a":"é"}')))
        local cycle = { print }
        cycle[cycle] = true
        print(require("inspect")(cycle, { newline = "", indent = "" }))"##,
    );
    game.write("assets/game.ini", "[hero]\r\nspeed = 12\r\n");
    let wanted = [
        "Mo\t{2,4,6}\t[a,b]",
        "{a={1}}\t2",
        "12",
        "1 2 ",
        "5%",
        r#"{"a":"é","b":[1,2.5]}"#,
        "<1>{ <function 1>,[<table 1>] = true}",
    ];
    assert_eq!(Vec::from_iter(game.run_headless().succeeds().lines()), wanted);
}
