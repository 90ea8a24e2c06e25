fn main() -> std::process::ExitCode {
    moonstage::main()
}
