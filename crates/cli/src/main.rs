//! The `chromarank` command.

/// It keeps large blocks for reuse, where the system's allocator faults each one in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    chromarank_cli::run(std::env::args_os()).into()
}
