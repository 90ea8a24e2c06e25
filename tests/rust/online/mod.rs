//! Requests and WebSockets over real connections. tests/online has what needs none.

mod server;

use std::net::TcpListener;

use server::Server;

use crate::support::{Game, Process, main_with};

/// A game that may reach these ports, and runs `body` as a task. `PORT` in it stands for the first.
fn game_with(ports: &[u16], body: &str) -> Game {
    let hosts = Vec::from_iter(ports.iter().map(|port| format!("127.0.0.1:{port}")));
    let task = format!(
        "local function show(request)
           local reply = ms.wait(request)
           print(reply.error or 'ok', reply.status or '-', #reply.body > 30 and #reply.body or reply.body)
           return reply
         end
         local function get(path, options) return show(ms.http.get('http://127.0.0.1:PORT' .. path, options)) end
         scene:task(function() {body} ms.quit() end)"
    );
    Game::with_scene(&task.replace("PORT", &ports[0].to_string()))
        .with("runtime.toml", format!("[network]\nhosts = {hosts:?}"))
}

fn lines(output: &str) -> Vec<String> {
    output.lines().map(|line| line.replace('\t', " ").trim_end().to_owned()).collect()
}

fn printed(ports: &[u16], body: &str) -> Vec<String> {
    lines(&game_with(ports, body).run("--headless").succeeds())
}

#[test]
fn a_request_carries_its_method_headers_and_body() {
    let server = Server::plain();
    let body = r"
        show(ms.http.post('http://127.0.0.1:PORT/echo', { json = { n = 1 }, headers = { ['X-Token'] = 't' } }))
        show(ms.http.request('http://127.0.0.1:PORT/echo', { method = 'PUT', form = { a = 'b c&' } }))
        print(get('/json', { query = { q = 'é' } }).json.rank)
        get '/missing'
        print(ms.wait(ms.http.get 'http://127.0.0.1:PORT/bytes?2').body == '\255\255')";
    assert_eq!(
        printed(&[server.port], body),
        [
            r#"ok 200 POST t {"n":1}"#,
            "ok 200 PUT - a=b%20c%26",
            r#"ok 200 {"rank":3}"#,
            "3",
            "status 404 none",
            "true"
        ]
    );
    assert_eq!(server.heard()[2], "GET /json?q=%C3%A9");
}

#[test]
fn each_way_of_failing_has_its_word() {
    let (server, closed) = (Server::plain(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let body = format!(
        "get('/silent', {{ timeout = 0.2 }}) get('/stalled', {{ timeout = 0.2 }})
         get '/cut' get '/cut-chunks' get '/not-http' get '/loop'
         show(ms.http.get 'http://{closed}/')"
    );
    assert_eq!(
        printed(&[server.port, closed.port()], &body),
        ["timeout -", "timeout -", "cut_short -", "cut_short -", "protocol -", "protocol -", "unreachable -"]
    );
}

#[test]
fn a_get_is_sent_again_if_a_kept_connection_closes() {
    assert_eq!(printed(&[Server::plain().port], "get '/keep' get '/keep'"), ["ok 200 kept"; 2]);
}

#[test]
fn a_test_sees_what_the_first_scene_has_sent() {
    let game = game_with(&[1], "")
        .with("tests/a_test.lua", "it('sees', function(t) expect(#t:sockets()).to_be(1) end)");
    game.write("scripts/main.lua", main_with("ms.websocket 'ws://127.0.0.1:1'"));
    game.run("test").succeeds();
}

#[test]
fn the_cap_is_on_the_decompressed_size() {
    let body = "for _, path in ipairs { '/bytes?5000', '/bytes?5001', '/gzip?5000', '/gzip?5001', '/gzip?1000000' } do
                  get(path, { max_size = 5000 })
                end";
    assert_eq!(
        printed(&[Server::plain().port], body),
        ["ok 200 5000", "too_large -", "ok 200 5000", "too_large -", "too_large -"]
    );
}

#[test]
fn ticks_and_other_requests_go_on_while_one_waits() {
    let body = "local slow = ms.http.get('http://127.0.0.1:PORT/silent', { timeout = 600 })
                get '/json' ms.wait(0.1) print(slow.done)";
    assert_eq!(printed(&[Server::plain().port], body), [r#"ok 200 {"rank":3}"#, "false"]);
}

#[test]
fn a_redirect_stays_among_the_hosts_and_keeps_secrets_from_the_next() {
    let [first, listed, unlisted] = [(); 3].map(|()| Server::plain());
    let body = format!(
        "for _, path in ipairs {{ '/302?/echo', '/307?/echo', '/307?http://127.0.0.1:{}/echo',
           '/302?http://127.0.0.1:{}/echo', '/302?file:///echo' }} do
           show(ms.http.post('http://127.0.0.1:PORT' .. path, {{ body = 'b', headers = {{ ['x-token'] = 't' }} }}))
         end",
        listed.port, unlisted.port
    );
    assert_eq!(
        printed(&[first.port, listed.port], &body),
        ["ok 200 GET t", "ok 200 POST t b", "ok 200 POST - b", "forbidden -", "protocol -"]
    );
    assert_eq!(unlisted.heard(), [""; 0]);
}

#[test]
fn a_host_that_is_not_listed_hears_nothing_and_the_author_is_told_what_to_add() {
    let (listed, unlisted) = (Server::plain(), Server::plain());
    let body = format!("show(ms.http.get 'http://127.0.0.1:{}/echo')", unlisted.port);
    let outcome = game_with(&[listed.port], &body).run("--headless");
    outcome.fails(0, &["scripts/main.lua:11", &format!("\"127.0.0.1:{}\"", unlisted.port), "runtime.toml"]);
    assert_eq!((lines(&outcome.stdout), unlisted.heard()), (vec!["forbidden -".to_owned()], vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_certificate_must_be_trusted_and_for_the_host() {
    let body = "show(ms.http.get 'https://127.0.0.1:PORT/json')
                local socket = ms.websocket 'wss://127.0.0.1:PORT/socket'
                socket:send 'hi'
                print(socket:receive() or socket.ending.error)";
    let printed_trusting = |server: &Server, trusted: &Server| {
        let game = game_with(&[server.port], body).with("trusted.pem", &trusted.certificate);
        let mut command = game.command("--headless");
        command.env("SSL_CERT_FILE", game.path("trusted.pem")).env_remove("SSL_CERT_DIR");
        lines(&Process::start(&mut command).finish().succeeds())
    };
    let (right, misnamed) = (Server::secure("127.0.0.1"), Server::secure("other.invalid"));
    assert_eq!(printed_trusting(&right, &misnamed), ["certificate -", "certificate"]);
    assert_eq!(printed_trusting(&misnamed, &misnamed), ["certificate -", "certificate"]);
    assert_eq!([right.heard(), misnamed.heard()].concat(), [""; 0]);
    assert_eq!(printed_trusting(&right, &right), [r#"ok 200 {"rank":3}"#, "hi"]);
}

#[test]
fn a_socket_keeps_its_messages_in_order_and_says_how_it_ended() {
    let body = r"
        local function open(options) return ms.websocket('ws://127.0.0.1:PORT/socket', options) end
        local socket, is_in_order = open(), true
        for number = 1, 500 do socket:send(tostring(number)) end
        for number = 1, 500 do is_in_order = is_in_order and socket:receive() == tostring(number) end
        socket:send_bytes '\255\0'
        print(is_in_order, socket:receive() == '\255\0')
        for _, case in ipairs { { 'leave' }, { 'cut' }, { 'freeze', { timeout = 0.5 } }, { 'too long', { max_size = 4 } } } do
          socket = open(case[2])
          socket:send(case[1])
          print(socket:receive(), socket.ending.error or socket.ending.code .. socket.ending.reason)
        end
        socket = ms.websocket 'ws://127.0.0.1:PORT/json'
        print(socket:receive(), socket.ending.error)";
    assert_eq!(
        printed(&[Server::plain().port], body),
        ["true true", "nil 4000bye", "nil cut_short", "nil timeout", "nil too_large", "nil protocol"]
    );
}

#[test]
fn what_is_sent_just_before_quitting_arrives() {
    let server = Server::plain();
    let body = "local socket = ms.websocket 'ws://127.0.0.1:PORT/socket'
                socket:send 'first' socket:receive() socket:send 'last'
                ms.http.post 'http://127.0.0.1:PORT/echo'";
    printed(&[server.port], body);
    let mut heard = server.heard();
    heard.sort();
    assert_eq!(heard, ["GET /socket", "POST /echo", "first", "last"]);
}

#[test]
fn a_replay_has_the_replies_and_sends_nothing() {
    let server = Server::plain();
    let body =
        "get '/json' get '/bytes?40' get '/cut' get('/echo?key=hush', { headers = { other = 'secret' } })
                local socket = ms.websocket 'ws://127.0.0.1:PORT/socket'
                socket:send 'hi' print(socket:receive())";
    let game = game_with(&[server.port], body);
    let played = game.run("--headless --record run.replay").succeeds();
    assert_eq!((lines(&played).len(), server.heard().len()), (5, 6));
    assert!(game.run("--headless --replay run.replay").succeeds().starts_with(&played));
    assert_eq!(server.heard(), [""; 0]);
    assert!(!std::fs::read_to_string(game.path("run.replay")).unwrap().contains("secret"));
}

#[test]
fn only_a_test_that_asks_uses_the_network() {
    let server = Server::plain();
    let url = format!("http://127.0.0.1:{}", server.port);
    let test = format!(
        "local function outcome(t, path)
           local request = require('moonstage').http.get('{url}' .. path, {{ timeout = 30 }})
           while not request.done do t:step() end
           return request.reply.error or request.reply.body
         end
         it('offline', function(t) expect(outcome(t, '/offline')).to_be 'timeout' end)
         it('online', {{ online = true }}, function(t) expect(outcome(t, '/echo')).to_be 'GET - ' end)"
    );
    let game = game_with(&[server.port], "").with("tests/a_test.lua", test);
    game.write("scripts/main.lua", main_with(""));
    game.run("test").succeeds();
    assert_eq!(server.heard(), ["GET /echo"]);
    game.write("scripts/main.lua", main_with(&format!("ms.http.post '{url}/tool'")));
    game.run("check").succeeds();
    game.run("explore --seconds 1").succeeds();
    assert_eq!(server.heard(), [""; 0]);
}

#[test]
fn a_mistake_in_the_hosts_is_reported_at_its_line() {
    for entry in ["'example.com/scores'", "'*'", "'ftp://example.com'"] {
        let game = Game::with_scene("").with("runtime.toml", format!("[network]\nhosts = [{entry}]"));
        game.run_headless().fails(1, &["runtime.toml:2", "example.com"]);
    }
}
