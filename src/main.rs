#[global_allocator]
static ALLOCATOR: scenc::Allocator = scenc::Allocator;

fn main() -> std::process::ExitCode {
    scenc::command_line()
}
