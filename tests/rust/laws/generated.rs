//! Games made of random statements, and random edits of them. `LAW_SEEDS=1000` tries more.

use fastrand::Rng;

use super::{Files, assert_first_law, assert_second_law};
use crate::support::png;

/// `#` is a small number, and `@` one of the entities made so far.
const IN_SCENE: &[&str] = &[
    "add(scene, ms.rect { x = #, y = #0, width = #, height = 5, velocity_x = # })",
    "add(@, ms.circle { name = 'c#', radius = #, rotation = rules.speed, z = # - 3 })",
    "add(@, ms.text { text = 'score #', font_size = 1# })",
    "add(scene.hud, ms.text { text = 'a b c d e f', width = #0 })",
    "add(@, ms.line { points = { { 0, 0 }, { #, # } }, thickness = # })",
    "add(@, ms.polygon { points = { { 0, 0 }, { #, 0 }, { 0, 9 } }, width = 20 })",
    "add(@, ms.sprite { image = res.sheet }):animate { fps = # }",
    "add(@, ms.sprite { image = # > 3 and res.sheet or res.plain, height = # })",
    "add(@, rules.Walker { hp = #, data = { path = { #, # } } })",
    "add(@, rules.Walker {})",
    "for i = 1, # do add(scene, ms.rect { x = i * #, y = math.random(100) }) end",
    "ms.entity { name = 'loose', x = # }",
    "ms.rect { data = { n = # } }:destroy()",
    "scene:add(ms.layer { view_width = #00, parallax = 0.# }):add(ms.rect { x = # })",
    "scene.camera:follow(@, { smoothing = 0.# })",
    "scene.camera.x, scene.background = #00, '#' .. '00#'",
    "pick(#).visible, pick(#).paused = false, # == 1",
    "pick(#).data.friend = @",
    "set[@] = #",
    "pick(#):run(ms.loop { ms.by { x = #, duration = 0.# }, ms.to { y = #, duration = 0.3, ease = 'quad_out' } })",
    "pick(#):run(ms.sequence { ms.delay(0.#), ms.call(function(e) e.x = e.x * # + count end) })",
    "pick(#):run(rules.BOB)",
    "pick(#):run(ms.to { x = #, duration = 9 }):pause()",
    "pick(#):every(0.#, function(e) count = (count * 3 + #) % 1000 e.data.count = count end)",
    "pick(#):after(#, function(e) if e ~= scene then e:destroy() end end)",
    "pick(#):on('update', function(e, dt) count = (count * 2 + #) % 1000 e.y = count + rules.next() end)",
    "pick(#):on('late_update', function(e) e.alpha = SIZE / # end):cancel()",
    "pick(#):task(function(e) while true do ms.wait(0.#) e.rotation = e.rotation + SIZE + # end end)",
    "scene:every(0.#, function() local n = # scene:add(rules.Walker {}):on('update', function(e) n = n + SIZE e.y = n end) end)",
    "scene:on('update', function() for e, n in pairs(set) do count = (count * 5 + n) % 1000 end scene.data.n = count end)",
    "ms.on('key_down', function() ms.time.scale = # / 4 end)",
    "do local gen = coroutine.wrap(function() for i = #, 1e9 do coroutine.yield(i) end end) scene:every(0.2, function() scene.data.g = gen() end) end",
    "do local o = rules.Plain.new(#) scene:every(0.1, function() scene.data.o = o:grow() end) end",
    "count = count + math.random(#)",
    "ms.input.bind('go', # > 3 and 'space' or 'left') scene:on('action_down', function() scene.data.go = ms.time.tick end)",
];

const IN_RULES: &[&str] = &[
    "rules.speed = #",
    "rules.BOB = ms.by { y = #, duration = # }",
    "function rules.next() counter = counter + # return counter % 7 end",
    "counter = #",
    "Walker = Walker:extend { hp = #, scale = #, items = { # } }",
    "Walker = Walker:extend { armour = # }",
    "function Walker:update(dt) self.x = self.x + self.hp * # self.hp = self.hp + 0.5 end",
    "function Walker:init() self:add(ms.rect { width = self.hp + # }) end",
    "function rules.Plain:grow() self.n = self.n + # return self.n end",
    "GLOBAL = (GLOBAL or 0) + #",
];

#[derive(Clone)]
struct Design {
    /// For the main scene, the one that it pushes, and the rules.
    statements: [Vec<String>; 3],
    numbers: [u8; 3],
}

fn statement(file: usize, random: &mut Rng) -> String {
    let template = random.choice(if file == 2 { IN_RULES } else { IN_SCENE }).unwrap().replace("'#'", "'$'");
    let fill = |character| if character == '#' { char::from(random.u8(b'1'..=b'6')) } else { character };
    template.replace('@', "pick(#)").chars().map(fill).collect::<String>().replace('$', "#")
}

impl Design {
    fn new(random: &mut Rng) -> Self {
        let statements =
            [0, 1, 2].map(|file| (0..random.usize(3..14)).map(|_| statement(file, random)).collect());
        Self { statements, numbers: [(); 3].map(|()| random.u8(1..5)) }
    }

    fn edited(mut self, random: &mut Rng) -> Self {
        for _ in 0..random.usize(1..5) {
            let file = random.choice([0, 0, 0, 1, 2]).unwrap();
            let lines = &mut self.statements[file];
            let [at, other] = [(); 2].map(|()| random.usize(..lines.len()));
            match random.u8(..6) {
                0 if lines.len() > 1 => _ = lines.remove(at),
                1 => lines.insert(at, statement(file, random)),
                2 => lines.swap(at, other),
                3 => self.numbers[at % 3] = random.u8(1..5),
                _ => lines[at] = lines[at].replace(char::from(random.u8(b'1'..=b'6')), "4").replace('5', "2"),
            }
        }
        self
    }

    fn files(&self) -> Files {
        let [size, width, rate] = self.numbers;
        let scene = |lines: &[String], on_key: &str| {
            format!(
                "local ms = require 'moonstage'\nlocal rules = require 'rules'\nlocal SIZE, count, game = {size}, 0, {{}}
                function game.engine_options() return {{ width = {width}00 }} end
                function game.resources(load)
                  return {{ sheet = load.sheet('a.png', {{ columns = 4 }}), plain = load.image 'a.png' }}
                end
                function game.scene(res)
                  local scene, set = ms.scene {{}}, {{}}
                  local made = {{ scene:add(ms.entity {{}}) }}
                  local function add(parent, child) table.insert(made, parent:add(child)) return child end
                  local function pick(n) return made[n % #made + 1] end
                  scene:on('key_down', function(_, e) {on_key} end)
                  ;{}
                  return scene
                end
                return game\n",
                lines.join(";\n")
            )
            .replace("  ;", "  ")
        };
        let rules = format!(
            "local ms = require 'moonstage'\nlocal rules, counter = {{ speed = 1, BOB = ms.delay(1), Plain = {{}} }}, 0
            local Walker = ms.rect:extend {{ hp = 1 }}
            rules.Plain.__index = rules.Plain
            function rules.Plain.new(n) return setmetatable({{ n = n }}, rules.Plain) end
            function rules.Plain:grow() return self.n end
            function rules.next() return GLOBAL or 0 end
            {}
            rules.Walker = Walker
            return rules\n",
            self.statements[2].join(";\n")
        );
        let push = "if e.key == 'right' then ms.director.push('level', {}, { update_below = true }) end";
        Files::from([
            ("main.lua".to_owned(), scene(&self.statements[0], push).into_bytes()),
            (
                "level.lua".to_owned(),
                scene(&self.statements[1], "if e.key == 'left' then ms.director.pop() end").into_bytes(),
            ),
            ("rules.lua".to_owned(), rules.into_bytes()),
            ("a.png".to_owned(), png(u32::from(size) * 4, 2, [size; 3])),
            ("runtime.toml".to_owned(), format!("[engine]\ntick_rate = {rate}0").into_bytes()),
        ])
    }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("LAW_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn first_law_holds_for_generated_games() {
    for seed in seeds(20) {
        let mut random = Rng::with_seed(seed);
        let files = Design::new(&mut random).files();
        assert_first_law(
            &format!("seed {seed}"),
            &files,
            &[random.u32(..40), random.u32(41..130), random.u32(130..200)],
        );
    }
}

#[test]
fn second_law_holds_for_generated_edits() {
    let changes = seeds(60).filter(|&seed| {
        let mut random = Rng::with_seed(seed);
        let design = Design::new(&mut random);
        let once = design.clone().edited(&mut random);
        let twice = once.clone().edited(&mut random);
        assert_second_law(&format!("seed {seed}"), &design.files(), &[&once.files(), &twice.files()])
    });
    assert!(changes.count() * 10 > seeds(60).count() * 8, "too few edits made another game that runs");
}
