//! What the office and the watcher have in common: a folder, a port, and a way to start and stop.

use std::{
    cell::Cell,
    fs::{self, File},
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    process::Stdio,
    sync::{
        Arc, LazyLock, OnceLock,
        atomic::{AtomicU16, Ordering},
    },
};

use lasthop_db::Clock;
use reqwest::Method;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::{
    io::AsyncWriteExt,
    net::TcpListener,
    process::{Child, Command},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;

use super::{eventually, request};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// On the test's clock.
    InProcess,
    /// The real binary. Stopping it is `kill -9`.
    Process,
}

#[derive(Clone, Copy)]
pub enum Program {
    Office,
    Watcher,
}

/// Set it to have services run on this server. `LASTHOP_TEST_POSTGRES` does the same.
pub static POSTGRES: OnceLock<String> = OnceLock::new();

thread_local! {
    /// Set it to have one test's services run on SQLite, whatever the others run on.
    pub static ON_SQLITE: Cell<bool> = const { Cell::new(false) };
}

static OTHER_BINARIES: OnceLock<String> = OnceLock::new();

/// For a trial or a benchmark: it runs those in the folder `LASTHOP_BINARIES`, if that is set.
#[allow(dead_code, reason = "the end-to-end tests run the binaries that were built with them")]
pub fn use_other_binaries() {
    if let Ok(folder) = std::env::var("LASTHOP_BINARIES") {
        OTHER_BINARIES.set(folder).unwrap();
    }
}

pub struct Service {
    pub folder: Arc<TempDir>,
    pub clock: Clock,
    pub address: SocketAddr,
    pub database: String,
    mode: Mode,
    program: Program,
    config_name: String,
    running: Option<Running>,
}

enum Running {
    Task(CancellationToken, JoinHandle<anyhow::Result<()>>),
    Process(Child),
}

#[derive(Debug)]
pub struct Output {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

pub async fn run(program: &str, folder: &Path, arguments: &[&str]) -> Output {
    let output = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .kill_on_drop(true)
        .output()
        .await
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { succeeded: output.status.success(), stdout, stderr }
}

/// Below the ports that the system hands out, so that it stays free while its service is down.
pub fn spare_address() -> SocketAddr {
    static NEXT: LazyLock<AtomicU16> =
        LazyLock::new(|| (10_000 + (std::process::id() % 400) as u16 * 50).into());
    let next = || SocketAddr::from((Ipv4Addr::LOCALHOST, NEXT.fetch_add(1, Ordering::Relaxed)));
    std::iter::repeat_with(next)
        .find(|address| std::net::TcpListener::bind(address).is_ok())
        .unwrap()
}

/// A child that another test has just forked holds an old socket until it starts its program.
pub async fn listen_on(address: SocketAddr) -> TcpListener {
    eventually("the port", async || TcpListener::bind(address).await.ok()).await
}

/// A field of /proc/PID/status, so only on Linux. A process that has ended has none.
pub fn memory_mib(process_id: u32, field: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process_id}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

async fn new_database() -> String {
    let server = POSTGRES.get().cloned().or(std::env::var("LASTHOP_TEST_POSTGRES").ok());
    let Some(url) = server.filter(|_| !ON_SQLITE.get()) else {
        return "sqlite://data.db".into();
    };
    let schema = lasthop_serve::tokens::random_id("test");
    let mut connection = PgConnection::connect(&url).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(format!("CREATE SCHEMA {schema}")))
        .execute(&mut connection)
        .await
        .unwrap();
    format!("{url}?options[search_path]={schema}")
}

impl Service {
    pub async fn new(program: Program, mode: Mode, clock: Clock) -> Self {
        let (folder, database) = (Arc::new(tempfile::tempdir().unwrap()), new_database().await);
        let (address, config_name) = (spare_address(), "config.toml".into());
        Self { folder, clock, address, database, mode, program, config_name, running: None }
    }

    /// Starts one more node, on the same database and with the same `public_url`.
    pub async fn another_node(&self) -> Self {
        let address = spare_address();
        let mut node = Self {
            folder: self.folder.clone(),
            clock: self.clock.clone(),
            database: self.database.clone(),
            config_name: format!("config-{}.toml", address.port()),
            running: None,
            address,
            ..*self
        };
        fs::copy(self.config(), node.config()).unwrap();
        node.edit_config(&format!("listen = '{}'", self.address), &format!("listen = '{address}'"));
        node.resume().await;
        node
    }

    fn binary(&self) -> String {
        let (name, built) = match self.program {
            Program::Office => ("permit-office", env!("CARGO_BIN_EXE_permit-office")),
            Program::Watcher => ("lasthop", env!("CARGO_BIN_EXE_lasthop")),
        };
        OTHER_BINARIES.get().map_or(built.into(), |folder| format!("{folder}/{name}"))
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn config(&self) -> PathBuf {
        self.folder.path().join(&self.config_name)
    }

    /// Puts the three keys that both services have before `rest`.
    pub fn configure(&self, rest: &str) {
        let Self { address, database, .. } = self;
        let start = format!(
            "listen = '{address}'\npublic_url = 'http://{address}'\ndatabase = '{database}'"
        );
        fs::write(self.config(), format!("{start}\n{rest}")).unwrap();
    }

    pub fn edit_config(&self, from: &str, to: &str) {
        let config = fs::read_to_string(self.config()).unwrap();
        assert!(config.contains(from), "{from} is not in {config}");
        fs::write(self.config(), config.replace(from, to)).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.binary());
        command.arg("--config").arg(self.config()).args(arguments).kill_on_drop(true);
        command
    }

    pub async fn cli(&self, arguments: &[&str]) -> Output {
        run(&self.binary(), self.folder.path(), &[arguments, &["--config", "config.toml"]].concat())
            .await
    }

    /// Runs the office's `parcels import` on a file with this content.
    pub async fn import(&self, file: impl AsRef<[u8]>, flags: &[&str]) -> Output {
        fs::write(self.folder.path().join("register"), file).unwrap();
        self.cli(&[&["parcels", "import", "register"], flags].concat()).await
    }

    /// Runs a command with `input` on stdin, and gives its exit code and stdout.
    pub async fn pipe(&self, arguments: &[&str], input: &str) -> (i32, String) {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }

    pub async fn resume(&mut self) {
        self.running = Some(match self.mode {
            Mode::InProcess => {
                let listener = listen_on(self.address).await;
                let (path, clock, stop) =
                    (self.config(), self.clock.clone(), CancellationToken::new());
                let task = match self.program {
                    Program::Office => {
                        let config = permit_office::Config::load(&path).unwrap();
                        tokio::spawn(permit_office::serve(config, listener, clock, stop.clone()))
                    }
                    Program::Watcher => {
                        let config = lasthop_watcher::Config::load(&path).unwrap();
                        tokio::spawn(lasthop_watcher::serve(config, listener, clock, stop.clone()))
                    }
                };
                Running::Task(stop, task)
            }
            Mode::Process => {
                let log = File::options()
                    .create(true)
                    .append(true)
                    .open(self.folder.path().join("log"))
                    .unwrap();
                let mut serve = self.command(&["serve"]);
                Running::Process(
                    serve
                        .env("RUST_LOG", crate::PROCESS_LOGS)
                        .stdin(Stdio::null())
                        .stderr(log)
                        .spawn()
                        .unwrap(),
                )
            }
        });
        let is_up = async || request(Method::GET, self.url("/healthz")).send().await.ok();
        assert_eq!(eventually("the service to start", is_up).await.status(), 200);
    }

    pub async fn stop(&mut self) {
        match self.running.take().expect("it is running") {
            Running::Task(shutdown, task) => {
                shutdown.cancel();
                task.await.unwrap().unwrap();
            }
            Running::Process(mut child) => child.kill().await.unwrap(),
        }
    }

    pub async fn restart(&mut self) {
        self.stop().await;
        self.resume().await;
    }

    pub async fn reconfigure(&mut self, from: &str, to: &str) {
        self.edit_config(from, to);
        self.restart().await;
    }

    pub async fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process_id());
        assert!(run("sh", self.folder.path(), &["-c", &kill]).await.succeeded);
    }

    #[allow(dead_code, reason = "for the benchmarks")]
    pub fn memory_mib(&self, field: &str) -> f64 {
        memory_mib(self.process_id(), field).unwrap()
    }

    /// In user and system mode, which Linux counts in hundredths of a second.
    #[allow(dead_code, reason = "for the benchmarks")]
    pub fn processor_time(&self) -> std::time::Duration {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process_id())).unwrap();
        let ticks = stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap());
        std::time::Duration::from_millis(ticks.sum::<u64>() * 10)
    }

    pub fn process_id(&self) -> u32 {
        let Some(Running::Process(child)) = &self.running else { panic!("it is not a process") };
        child.id().unwrap()
    }

    /// Stops it as systemd does, and says whether it ended well.
    pub async fn terminate(&mut self) -> bool {
        self.signal("TERM").await;
        let Some(Running::Process(mut child)) = self.running.take() else { unreachable!() };
        child.wait().await.unwrap().success()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap()).into_owned()
    }

    pub async fn open_database(&self) -> lasthop_db::Database {
        let url: lasthop_db::DatabaseUrl = self.database.clone().try_into().unwrap();
        lasthop_db::Database::attach(&url.relative_to(self.folder.path())).await.unwrap()
    }

    pub fn sqlite(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.folder.path().join("data.db")).unwrap()
    }

    /// Whether `text` is in its database, in any letter case.
    pub async fn stores(&self, text: &str) -> bool {
        let contents = if self.database.starts_with("sqlite") {
            let files = ["data.db", "data.db-wal"].map(|name| self.folder.path().join(name));
            let bytes = files.map(|file| fs::read(file).unwrap_or_default()).concat();
            String::from_utf8_lossy(&bytes).into_owned()
        } else {
            let mut connection = PgConnection::connect(&self.database).await.unwrap();
            let dump = "SELECT schema_to_xml(current_schema(), false, false, '')::text";
            sqlx::query_scalar(dump).fetch_one(&mut connection).await.unwrap()
        };
        contents.to_lowercase().contains(&text.to_lowercase())
    }
}
