use crate::{Error, Problem, Result, in_file, refuse};
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempPath;

const BUFFER: usize = 64 << 10;

/// The drafts of unfinished outputs, each deleted when dropped. `None` after an interrupt.
static DRAFTS: Mutex<Option<Vec<TempPath>>> = Mutex::new(Some(Vec::new()));

fn drafts() -> MutexGuard<'static, Option<Vec<TempPath>>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_draft(drafts: &mut Option<Vec<TempPath>>, path: &Path) -> Option<TempPath> {
    let drafts = drafts.as_mut()?;
    Some(drafts.swap_remove(drafts.iter().position(|draft| **draft == *path)?))
}

/// Deletes the draft of every unfinished [`Output`], and lets no new one start.
///
/// Call it from a Ctrl-C handler that runs on an ordinary thread, just before exiting.
pub fn discard_unfinished() {
    *drafts() = None;
}

/// Standard output, or a file that appears whole or not at all.
///
/// A file is written as a hidden draft beside its place. [`finish`](Self::finish) renames the
/// draft; dropping the output deletes it, and leaves any earlier file as it was.
pub struct Output {
    path: PathBuf,
    sink: Sink,
    draft: Option<Draft>,
}

enum Sink {
    Stdout(BufWriter<io::Stdout>),
    File(BufWriter<File>),
}

struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl Drop for Draft {
    fn drop(&mut self) {
        take_draft(&mut drafts(), &self.path);
    }
}

impl Output {
    /// Standard output.
    pub fn stdout() -> Self {
        let sink = Sink::Stdout(BufWriter::with_capacity(BUFFER, io::stdout()));
        Self { path: "standard output".into(), sink, draft: None }
    }

    /// A file at `path`, unless that is one of the `inputs` under any name.
    pub fn create(
        path: impl AsRef<Path>,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self> {
        let path = path.as_ref();
        in_file(path, || {
            let is_this = |input: &Path| {
                input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
            };
            if path.is_dir() {
                refuse!("is a folder; give the name of a file to write");
            }
            if path.is_file() && inputs.into_iter().any(|input| is_this(input.as_ref())) {
                refuse!("is also an input, and would be replaced; write to another name");
            }
            let (file, draft) = open(path).map_err(Problem::Write)?;
            let sink = Sink::File(BufWriter::with_capacity(BUFFER, file));
            Ok(Self { path: path.to_owned(), sink, draft })
        })
    }

    /// Appends `bytes`.
    pub fn append(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_all(bytes.as_ref()).map_err(|cause| self.failure(cause))
    }

    /// Appends the last `bytes`, and [finishes](Self::finish).
    pub fn finish_with(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.append(bytes)?;
        self.finish()
    }

    /// Writes what is buffered, and puts a file in its place.
    pub fn finish(mut self) -> Result<()> {
        let flushed = self.flush().and_then(|()| match &self.sink {
            // Some file systems report a full disk only when they are made to store the data.
            Sink::File(writer) if self.draft.is_some() => {
                or_unsupported(writer.get_ref().sync_data())
            }
            _ => Ok(()),
        });
        let Self { path, sink, draft } = self;
        drop(sink);
        let placed = flushed.and_then(|()| draft.as_ref().map_or(Ok(()), Draft::put_in_place));
        placed.map_err(|cause| Problem::Write(cause).at(&path))
    }

    /// Where it goes.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the two would be the same file, under any names.
    pub fn collides_with(&self, other: &Self) -> bool {
        let Some((a, b)) = self.draft.as_ref().zip(other.draft.as_ref()) else { return false };
        a.target == b.target || same_file::is_same_file(&a.target, &b.target).unwrap_or(false)
    }

    /// The error for a write to it that failed.
    pub fn failure(&self, cause: impl Into<io::Error>) -> Error {
        Problem::Write(cause.into()).at(&self.path)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(writer) => writer,
            Sink::File(writer) => writer,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match &mut self.sink {
            Sink::Stdout(_) => Err(io::ErrorKind::NotSeekable.into()),
            Sink::File(writer) => writer.seek(to),
        }
    }
}

impl Draft {
    fn put_in_place(&self) -> io::Result<()> {
        // The lock is held throughout, so that an interrupt finds either a draft or a whole file.
        let mut drafts = drafts();
        let draft = take_draft(&mut drafts, &self.path).ok_or(io::ErrorKind::Interrupted)?;
        draft.persist(&self.target).map_err(|failure| failure.error)
    }
}

/// Network and FUSE file systems may lack a call that the file can do without.
fn or_unsupported(outcome: io::Result<()>) -> io::Result<()> {
    // macOS has an ENOTSUP of its own, which has no kind.
    let is_lacking = |cause: &io::Error| {
        matches!(cause.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || cfg!(target_os = "macos") && cause.raw_os_error() == Some(45)
    };
    outcome.or_else(|cause| if is_lacking(&cause) { Ok(()) } else { Err(cause) })
}

/// The file that a path leads to, which need not exist. A link to it stays a link.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (folder, name) =
            path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    Err(io::Error::other("links form a loop"))
}

fn open(path: &Path) -> io::Result<(File, Option<Draft>)> {
    let existing = fs::metadata(path).ok();
    if existing.is_some() {
        // A rename would replace even a file that we may not write, or a device or pipe.
        let file = File::options().write(true).open(path)?;
        if !path.is_file() {
            return Ok((file, None));
        }
    }
    let target = resolved(path)?;
    let folder = target.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    let mut drafts = drafts();
    let drafts = drafts.as_mut().ok_or(io::ErrorKind::Interrupted)?;
    let (file, draft) = (tempfile::Builder::new().prefix(".chromarank-").suffix(".part"))
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    if let Some(existing) = existing {
        or_unsupported(file.set_permissions(existing.permissions()))?;
    }
    let path = draft.to_path_buf();
    drafts.push(draft);
    Ok((file, Some(Draft { path, target })))
}

#[test]
fn only_a_missing_call_is_forgiven() {
    let outcome = |kind: io::ErrorKind| or_unsupported(Err(kind.into())).is_ok();
    assert!(outcome(io::ErrorKind::Unsupported) && outcome(io::ErrorKind::InvalidInput));
    assert!(!outcome(io::ErrorKind::StorageFull) && !outcome(io::ErrorKind::Other));
    #[cfg(target_os = "linux")]
    assert!([22, 95].iter().all(|&code| outcome(io::Error::from_raw_os_error(code).kind())));
}
