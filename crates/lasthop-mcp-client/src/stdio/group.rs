//! Ends a command with all that it has started. Killing only a launcher such as `npx` would leave the
//! real server behind.

use tokio::process::Child;

/// Dropping it kills the process group. So does the end of this process, however that comes.
pub struct Group {
    #[cfg(unix)]
    id: Option<rustix::process::Pid>,
    _sentinel: Option<Child>,
}

#[cfg(unix)]
impl Group {
    pub fn led_by(leader: &Child) -> Self {
        let id = leader.id().and_then(|id| i32::try_from(id).ok());
        Self {
            id: id.and_then(rustix::process::Pid::from_raw),
            _sentinel: id.and_then(|id| sentinel(id).ok()),
        }
    }
}

#[cfg(not(unix))]
impl Group {
    pub fn led_by(_: &Child) -> Self {
        Self { _sentinel: None }
    }
}

/// A member of the group, which waits for its stdin to close. The system closes that when we are
/// killed, and no code of ours can run.
#[cfg(unix)]
fn sentinel(group: i32) -> std::io::Result<Child> {
    use std::process::Stdio;

    tokio::process::Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"])
        .process_group(group)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            let _ = rustix::process::kill_process_group(id, rustix::process::Signal::KILL);
        }
    }
}
