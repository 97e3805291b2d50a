fn main() -> std::process::ExitCode {
    scenc::command_line()
}
