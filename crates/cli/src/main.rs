//! The `chromarank` command.

fn main() -> std::process::ExitCode {
    chromarank_cli::run(std::env::args_os()).into()
}
