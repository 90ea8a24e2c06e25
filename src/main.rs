// Lua allocates through this too. It keeps objects of one size together, which halves the time that
// collections and walks over many entities spend waiting for memory.
#[cfg(not(browser))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    moonstage::main()
}
