use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    give_back_large_buffers();
    lasthop_watcher::Cli::parse().run()
}

/// Left to itself, glibc keeps freed buffers of up to 32 MiB for each thread that has held one. A
/// tool's large result then takes four times the memory, and goes on taking it.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn give_back_large_buffers() {
    const LARGE_BUFFER: libc::c_int = 1 << 20;
    // SAFETY: it takes no pointer, and no other thread has been started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BUFFER);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * LARGE_BUFFER);
    }
}
