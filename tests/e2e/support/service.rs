//! What the office and the watcher have in common: a folder, a port, and a way to start and stop.

use std::{
    fs::{self, File},
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    process::Stdio,
    sync::{
        LazyLock,
        atomic::{AtomicU16, Ordering},
    },
};

use reqwest::Method;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::{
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
    /// The real binary on SQLite. Stopping it is `kill -9`.
    Process,
}

pub struct Service {
    pub folder: TempDir,
    pub address: SocketAddr,
    pub database: String,
    mode: Mode,
    program: &'static str,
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

async fn new_database(mode: Mode) -> String {
    let (Ok(url), Mode::InProcess) = (std::env::var("LASTHOP_TEST_POSTGRES"), mode) else {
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
    pub async fn new(program: &'static str, mode: Mode) -> Self {
        let (folder, database) = (tempfile::tempdir().unwrap(), new_database(mode).await);
        Self { folder, address: spare_address(), database, mode, program, running: None }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn config(&self) -> PathBuf {
        self.folder.path().join("config.toml")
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
        let mut command = Command::new(self.program);
        command.arg("--config").arg(self.config()).args(arguments).kill_on_drop(true);
        command
    }

    pub async fn cli(&self, arguments: &[&str]) -> Output {
        run(self.program, self.folder.path(), &[arguments, &["--config", "config.toml"]].concat())
            .await
    }

    pub async fn start<F>(&mut self, serve: impl FnOnce(TcpListener, CancellationToken) -> F)
    where
        F: Future<Output = anyhow::Result<()>> + Send + 'static,
    {
        self.running = Some(match self.mode {
            Mode::InProcess => {
                let (listener, shutdown) =
                    (TcpListener::bind(self.address).await.unwrap(), CancellationToken::new());
                Running::Task(shutdown.clone(), tokio::spawn(serve(listener, shutdown)))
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

    pub fn process_id(&self) -> u32 {
        let Some(Running::Process(child)) = &self.running else { panic!("it is not a process") };
        child.id().unwrap()
    }

    /// Stops it as systemd does, and says whether it ended well.
    pub async fn terminate(&mut self) -> bool {
        let kill = format!("kill -TERM {}", self.process_id());
        assert!(run("sh", self.folder.path(), &["-c", &kill]).await.succeeded);
        let Some(Running::Process(mut child)) = self.running.take() else { unreachable!() };
        child.wait().await.unwrap().success()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap()).into_owned()
    }

    /// The names of the files in its folder that hold `text`, in any letter case.
    pub fn files_with(&self, text: &str) -> Vec<String> {
        let holds_it = |path: &PathBuf| {
            String::from_utf8_lossy(&fs::read(path).unwrap())
                .to_lowercase()
                .contains(&text.to_lowercase())
        };
        let paths = fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(holds_it).map(|path| path.file_name().unwrap().display().to_string()).collect()
    }
}
