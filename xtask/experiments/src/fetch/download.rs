//! HTTP with timeouts, retries and resumption.

use anyhow::{Context, Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fs::{self, File};
use std::io::{ErrorKind, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;
use ureq::{Agent, Error, Proxy, Timeout};

/// Attempts in a row that may end without getting further.
const ATTEMPTS: u32 = 4;

pub(super) struct Client {
    agent: Agent,
    /// The first wait before a retry. Later ones are longer.
    pause: Duration,
}

/// A failure that trying again would not cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refusal(String);

impl Client {
    pub(super) fn patient() -> Self {
        Self::new(Duration::from_secs(30), Duration::from_secs(1), Proxy::try_from_env())
    }

    /// A client that gives up on a server after that much `silence`.
    pub(super) fn new(silence: Duration, pause: Duration, proxy: Option<Proxy>) -> Self {
        // This fails only if it has been done before.
        #[expect(
            deprecated,
            reason = "public data needs no post-quantum keys, and aws-lc is a large C build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let to_connect = Some(Duration::from_secs(5));
        let config = Agent::config_builder()
            .proxy(proxy)
            .http_status_as_error(false)
            .timeout_resolve(to_connect)
            .timeout_connect(to_connect)
            .timeout_recv_response(Some(silence))
            .timeout_per_read(Some(silence));
        Self { agent: config.build().into(), pause }
    }

    /// Fails if no connection can be made. Whatever the server then does is left to the download.
    pub(super) fn reach(&self, url: &str) -> Result<()> {
        let Err(error) = self.agent.head(url).call() else { return Ok(()) };
        let connected = match &error {
            Error::Io(cause) => {
                matches!(cause.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset)
            }
            Error::Timeout(stage) => !matches!(stage, Timeout::Resolve | Timeout::Connect),
            Error::HostNotFound | Error::ConnectionFailed | Error::ConnectProxyFailed(_) => false,
            _ => true,
        };
        if connected { Ok(()) } else { Err(anyhow!("cannot reach {url}: {error}")) }
    }

    /// Makes the file `to`, by way of a partial one that outlives a failure.
    pub(super) fn download(&self, url: &str, to: &Path) -> Result<()> {
        let partial = to.with_added_extension("part");
        let mut file = File::options().create(true).write(true).truncate(false).open(&partial)?;
        let (mut furthest, mut failures) = (file.metadata()?.len(), 0);
        while let Err(error) = self.resume(url, &mut file) {
            let length = file.metadata()?.len();
            failures = if length > furthest { 1 } else { failures + 1 };
            furthest = furthest.max(length);
            if error.is::<Refusal>() {
                return Err(error.context(format!("cannot download {url}")));
            }
            if failures == ATTEMPTS {
                return Err(error.context(format!(
                    "the download of {url} stopped after {length} bytes; run again to resume it"
                )));
            }
            eprintln!("{error:#}; trying again");
            std::thread::sleep(self.pause * failures);
        }
        file.sync_data()?;
        drop(file);
        Ok(fs::rename(partial, to)?)
    }

    fn resume(&self, url: &str, file: &mut File) -> Result<()> {
        let have = file.metadata()?.len();
        let request = self.agent.get(url);
        let request =
            if have > 0 { request.header("Range", format!("bytes={have}-")) } else { request };
        let response = request.call()?;
        let header =
            |name| response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or("");
        let status = response.status();
        match status.as_u16() {
            200 if header("Content-Type").starts_with("text/html") => {
                bail!(Refusal("the server sent a web page, not an archive".into()))
            }
            200 => file.set_len(0)?,
            206 if header("Content-Range").starts_with(&format!("bytes {have}-")) => {}
            206 | 416 => {
                file.set_len(0)?;
                bail!("the server cannot resume the download")
            }
            408 | 429 | 500.. => bail!("the server answered {status}"),
            _ => bail!(Refusal(format!("the server answered {status}"))),
        }
        let start = file.seek(SeekFrom::End(0))?;
        let total = response.body().content_length().map(|rest| start + rest);
        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}")?;
        let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar.with_style(style).with_position(start).with_finish(ProgressFinish::AndClear);
        std::io::copy(&mut bar.wrap_read(response.into_body().into_reader()), file)
            .context("the transfer broke off")?;
        Ok(())
    }
}
