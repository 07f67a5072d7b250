//! An HTTP server that misbehaves to a script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

#[derive(Clone, Copy)]
pub(super) enum Reply {
    /// All that is asked for.
    Whole,
    /// The whole file, whatever range is asked for.
    FromTheStart,
    /// Hangs up at this offset.
    CutAt(usize),
    /// Falls silent at this offset.
    StallAt(usize),
    /// A web page with this status.
    Page(u16),
}

/// Returns the file's address, and the offset of each request. The last reply repeats.
pub(super) fn serve(file: Vec<u8>, script: &[Reply]) -> (String, Receiver<usize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/set", listener.local_addr().unwrap());
    let (log, offsets) = channel();
    let script = script.to_vec();
    std::thread::spawn(move || {
        let mut script = script.iter().chain(script.last().into_iter().cycle()).copied();
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> =
                lines.take_while(|line| !line.is_empty()).map(|line| line.to_lowercase()).collect();
            if request[0].starts_with("head") {
                continue;
            }
            let range = request
                .iter()
                .find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-'));
            let asked = range.map_or(0, |offset| offset.parse().unwrap());
            let _ = log.send(asked);
            let (reply, length) = (script.next().unwrap(), file.len());
            let (from, to) = match reply {
                Reply::Whole => (asked, length),
                Reply::FromTheStart => (0, length),
                Reply::CutAt(end) | Reply::StallAt(end) => (asked, end),
                Reply::Page(status) => {
                    let _ = write!(
                        stream,
                        "HTTP/1.1 {status} X\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n<html>"
                    );
                    continue;
                }
            };
            let status = match from {
                0 => "200 OK".into(),
                _ => format!("206 Part\r\nContent-Range: bytes {from}-{}/{length}", length - 1),
            };
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                length - from
            );
            let _ = stream.write_all(&file[from..to]);
            if let Reply::StallAt(_) = reply {
                let _ = stream.read(&mut [0]);
            }
        }
    });
    (url, offsets)
}
