//! A server on loopback that does what a test scripts, and remembers what it was sent.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Only a broken test waits this long.
const GIVE_UP: Duration = Duration::from_secs(120);

pub trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

#[derive(Clone)]
pub struct Call {
    pub target: String,
    pub headers: BTreeMap<String, String>,
    pub body: Value,
    /// The row that it is for, and that row's place in the release.
    pub row: Value,
    pub place: usize,
    /// How many calls for that row came before.
    pub earlier: usize,
    pub at: Instant,
}

pub enum Answer {
    /// These bytes, and then the connection closes.
    Bytes(Vec<u8>),
    /// These bytes, and then nothing until the client hangs up.
    Stall(Vec<u8>),
}

#[derive(Default)]
pub struct Log {
    calls: Mutex<Vec<Call>>,
    grew: Condvar,
}

pub struct Mock {
    pub url: String,
    log: Arc<Log>,
}

pub fn http(status: u16, headers: &[&str], body: impl AsRef<[u8]>) -> Vec<u8> {
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let length = body.as_ref().len();
    let head =
        format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

pub fn completion(content: Value, finish_reason: &str) -> String {
    json!({
        "model": "m-1",
        "choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 7, "completion_tokens": 3},
    })
    .to_string()
}

pub fn ok(body: impl AsRef<[u8]>) -> Answer {
    Answer::Bytes(http(200, &[], body))
}

pub fn says(text: &str) -> Answer {
    ok(completion(text.into(), "stop"))
}

/// A completion with this message, whatever it holds.
pub fn sends(message: Value) -> Answer {
    let mut body: Value = serde_json::from_str(&completion(Value::Null, "stop")).unwrap();
    body["choices"][0]["message"] = message;
    ok(body.to_string())
}

pub fn right(call: &Call) -> Answer {
    says(&call.row["expected_state"].to_string())
}

pub fn fails(status: u16, headers: &[&str], message: &str) -> Answer {
    Answer::Bytes(http(status, headers, json!({"error": {"message": message}}).to_string()))
}

pub fn stalls() -> Answer {
    Answer::Stall(Vec::new())
}

impl Log {
    pub fn wait_for(&self, calls: usize) {
        let waited =
            self.grew.wait_timeout_while(self.calls.lock().unwrap(), GIVE_UP, |made| made.len() < calls);
        assert!(!waited.unwrap().1.timed_out(), "call {calls} never came");
    }
}

impl Mock {
    pub fn start(rows: Vec<Value>, script: impl Fn(&Call, &Log) -> Answer + Send + Sync + 'static) -> Mock {
        Mock::for_connections(usize::MAX, rows, script)
    }

    /// It stops listening before it answers the last of these.
    pub fn for_connections(
        connections: usize,
        rows: Vec<Value>,
        script: impl Fn(&Call, &Log) -> Answer + Send + Sync + 'static,
    ) -> Mock {
        Mock::listen(connections, Ok, rows, script)
    }

    /// Each connection first goes through `greet`, which plays a proxy or adds TLS.
    pub fn behind(
        greet: impl Fn(Box<dyn Stream>) -> io::Result<Box<dyn Stream>> + Send + Sync + 'static,
        rows: Vec<Value>,
        script: impl Fn(&Call, &Log) -> Answer + Send + Sync + 'static,
    ) -> Mock {
        Mock::listen(usize::MAX, greet, rows, script)
    }

    fn listen(
        connections: usize,
        greet: impl Fn(Box<dyn Stream>) -> io::Result<Box<dyn Stream>> + Send + Sync + 'static,
        rows: Vec<Value>,
        script: impl Fn(&Call, &Log) -> Answer + Send + Sync + 'static,
    ) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Mock { url: format!("http://{}/v1", listener.local_addr().unwrap()), log: Arc::default() };
        let shared = Arc::new((greet, rows, script, mock.log.clone()));
        let answer = move |stream: TcpStream| {
            let shared = shared.clone();
            std::thread::spawn(move || {
                let (greet, rows, script, log) = &*shared;
                serve(greet(Box::new(stream))?, rows, script, log)
            });
        };
        std::thread::spawn(move || {
            listener.incoming().flatten().take(connections - 1).for_each(&answer);
            let last = listener.accept().unwrap().0;
            drop(listener);
            answer(last);
        });
        mock
    }

    pub fn calls(&self) -> Vec<Call> {
        self.log.calls.lock().unwrap().clone()
    }

    /// The place of each call's row, in order of place.
    pub fn places(&self) -> Vec<usize> {
        let mut places: Vec<usize> = self.calls().iter().map(|call| call.place).collect();
        places.sort();
        places
    }

    pub fn wait_for(&self, calls: usize) {
        self.log.wait_for(calls);
    }
}

/// An episode is known by its first turn.
fn is_for(row: &Value, messages: &Value) -> bool {
    match row.get("turns") {
        Some(turns) => turns[0] == messages[1]["content"],
        None => row["messages"] == *messages || row["prompt"] == messages[0]["content"],
    }
}

fn serve(
    stream: Box<dyn Stream>,
    rows: &[Value],
    script: &dyn Fn(&Call, &Log) -> Answer,
    log: &Log,
) -> io::Result<()> {
    let mut input = BufReader::new(stream);
    let head: Vec<String> =
        input.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    if head.is_empty() {
        return Ok(());
    }
    let headers = head.iter().skip(1).filter_map(|line| line.split_once(": "));
    let headers: BTreeMap<String, String> =
        headers.map(|(name, value)| (name.to_lowercase(), value.into())).collect();
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    input.read_exact(&mut body)?;
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let place = rows.iter().position(|row| is_for(row, &body["messages"])).unwrap_or(usize::MAX);
    let call = {
        let mut calls = log.calls.lock().unwrap();
        let earlier = calls.iter().filter(|call| call.place == place).count();
        let (target, row) =
            (head.first().cloned().unwrap_or_default(), rows.get(place).cloned().unwrap_or_default());
        calls.push(Call { target, headers, body, row, place, earlier, at: Instant::now() });
        calls[calls.len() - 1].clone()
    };
    log.grew.notify_all();
    match script(&call, log) {
        Answer::Bytes(bytes) => input.get_mut().write_all(&bytes),
        Answer::Stall(bytes) => {
            input.get_mut().write_all(&bytes).and_then(|()| input.read_to_end(&mut Vec::new())).map(drop)
        }
    }
}
