fn main() -> std::process::ExitCode {
    hireling::run()
}
