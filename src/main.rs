#[global_allocator]
static ALLOCATOR: oddsmith::CountingAllocator = oddsmith::CountingAllocator;

fn main() -> std::process::ExitCode {
    oddsmith::command_line().into()
}
