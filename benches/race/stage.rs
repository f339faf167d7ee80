//! What every trial needs: the binaries, room on a disk, and the sinks' certificate.

use std::{
    env, fmt, fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::Value;
use tempfile::TempDir;
use tokio_rustls::{
    TlsAcceptor,
    rustls::{ServerConfig, crypto::aws_lc_rs::default_provider, pki_types::PrivateKeyDer},
};

use crate::{
    options::{Options, Sizes},
    process::output_of,
};

pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SYSTEM_BUNDLES: [&str; 2] =
    ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];
const TMPFS_MAGIC: rustix::fs::FsWord = 0x0102_1994;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    Current,
    Released,
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Current { "this build" } else { "the release" })
    }
}

pub struct Stage {
    pub options: Options,
    pub sizes: Sizes,
    binaries: PathBuf,
    released: Option<PathBuf>,
    pub peers: PathBuf,
    pub tls: TlsAcceptor,
    scratch: TempDir,
}

impl Stage {
    pub fn set(options: Options) -> Result<Self> {
        // Some peers open a connection for each mail, all at once.
        let files = getrlimit(Resource::Nofile);
        setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files })?;

        let parent = env::var_os("TMPDIR").unwrap_or("/var/tmp".into());
        let scratch = TempDir::with_prefix_in("race-", parent)?;
        ensure!(
            options.smoke || rustix::fs::statfs(scratch.path())?.f_type != TMPFS_MAGIC,
            "commits to a tmpfs cost nothing: set TMPDIR to a folder on a disk"
        );
        // PostgreSQL may run as another user.
        fs::set_permissions(&scratch, fs::Permissions::from_mode(0o711))?;

        let binaries = match env::var_os("LASTHOP_BINARIES") {
            Some(folder) => in_repository(folder)?,
            None => build(if options.smoke { "dev" } else { "release" })?,
        };
        let peers = in_repository(env::var_os("LASTHOP_PEERS").unwrap_or("target/peers".into()))?;
        let released = env::var_os("LASTHOP_RELEASED").map(in_repository).transpose()?;
        let tls = certify(scratch.path())?;
        Ok(Self { sizes: options.sizes(), options, binaries, released, peers, tls, scratch })
    }

    /// The current one comes first. Without a release, it says that `what` is left out.
    pub fn builds(&self, what: &str) -> Vec<Build> {
        if self.released.is_some() {
            return vec![Build::Current, Build::Released];
        }
        println!(
            "\nThe comparison of {what} with a release is left out. To have it, set \
             LASTHOP_RELEASED to a folder with that release's `lasthop` and `permit-office`."
        );
        vec![Build::Current]
    }

    pub fn binary(&self, build: Build, name: &str) -> PathBuf {
        match build {
            Build::Current => self.binaries.join(name),
            Build::Released => self.released.as_ref().expect("`builds` has given it").join(name),
        }
    }

    pub fn folder(&self) -> Result<TempDir> {
        Ok(TempDir::new_in(&self.scratch)?)
    }

    /// It runs in `folder`, with its default logs, and trusts the sinks.
    pub fn command(&self, program: impl AsRef<Path>, folder: &Path) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(folder).env_remove("RUST_LOG").env_remove("SSL_CERT_DIR");
        command.env("SSL_CERT_FILE", self.scratch.path().join("bundle.pem"));
        command.env("NODE_EXTRA_CA_CERTS", self.scratch.path().join("sink.pem"));
        command
    }
}

/// Cargo runs a benchmark in its package's folder, which is not where the user stands.
fn in_repository(path: impl AsRef<Path>) -> Result<PathBuf> {
    if path.as_ref().is_absolute() {
        return Ok(path.as_ref().to_owned());
    }
    Ok(fs::canonicalize(REPOSITORY)?.join(path))
}

/// Gives the folder that the binaries are in.
fn build(profile: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(REPOSITORY).stderr(Stdio::inherit());
    cargo.args(["build", "--profile", profile, "--bin=lasthop", "--bin=permit-office"]);
    let messages = output_of(cargo.arg("--message-format=json-render-diagnostics"))?;
    let folder = messages.lines().find_map(|line| {
        let message: Value = serde_json::from_str(line).ok()?;
        Some(Path::new(message["executable"].as_str()?).parent()?.to_owned())
    });
    folder.context("cargo has built no executable")
}

/// The bundle has the system's certificates too, since holding them is part of a program's memory.
fn certify(folder: &Path) -> Result<TlsAcceptor> {
    let sample = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
    let system = SYSTEM_BUNDLES.iter().find_map(|path| fs::read_to_string(path).ok());
    let system = system.context("the system has no certificates: install ca-certificates")?;
    fs::write(folder.join("sink.pem"), sample.cert.pem())?;
    fs::write(folder.join("bundle.pem"), system + &sample.cert.pem())?;

    let key = PrivateKeyDer::Pkcs8(sample.signing_key.serialize_der().into());
    let config = ServerConfig::builder_with_provider(default_provider().into());
    let config = config.with_safe_default_protocol_versions()?.with_no_client_auth();
    Ok(Arc::new(config.with_single_cert(vec![sample.cert.der().clone()], key)?).into())
}
