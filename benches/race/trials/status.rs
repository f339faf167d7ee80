//! The office's `check_status`, beside a Python server that returns a constant.

use std::{fs, process::Command, time::Instant};

use anyhow::{Result, ensure};
use memchr::memmem;
use serde_json::json;

use crate::{
    http::Message,
    load::{CONNECTIONS, Event, Load},
    process::{Process, output_of, spare_address},
    programs::office::{OWN_EVERY, Office, tool_call},
    report::{Bound, Report, count, median, milliseconds, percentile, spread, table},
    sample,
    stage::Stage,
};

const BARE_SERVER: &str = include_str!("../programs/bare_mcp.py");
const REQUIREMENTS: &str = include_str!("../../../tests/outside/requirements.txt");
/// So that both are measured for about as long.
const FEWER_FOR_PYTHON: usize = 10;

struct Run {
    rate: f64,
    p99_ms: f64,
    cpu_ms: f64,
}

pub async fn run(
    stage: &Stage,
    office: &Office,
    applications: usize,
    report: &Report,
) -> Result<()> {
    let (bare, calls) = (start_bare(stage).await?, stage.sizes.status_calls);
    let measure = async |server: &Process, calls: usize| {
        let call = |_| {
            let number = OWN_EVERY * fastrand::usize(1..applications / OWN_EVERY);
            let arguments = json!({"application_id": sample::id("app", number)});
            let params = json!({"name": "check_status", "arguments": arguments});
            Event { number, request: tool_call(server.address, &office.citizen_token, params) }
        };
        measure(server, &Vec::from_iter((0..calls).map(call))).await
    };
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..stage.sizes.runs {
        ours.push(measure(&office.process, calls).await?);
        if let Some((_, server)) = &bare {
            theirs.push(measure(server, calls / FEWER_FOR_PYTHON).await?);
        }
    }

    let row = |name: &str, runs: &[Run]| {
        let figures: [fn(&Run) -> f64; 3] = [|it| it.rate, |it| it.p99_ms, |it| it.cpu_ms];
        [name.to_owned()].into_iter().chain(figures.map(|of| spread(runs, of))).collect()
    };
    let mut rows = vec![row("permit-office", &ours)];
    if let Some((name, _)) = &bare {
        rows.push(row(name, &theirs));
        let ratio = median(&ours, |it| it.rate) / median(&theirs, |it| it.rate);
        report.goal("check_status calls a second ÷ bare Python's", ratio, Bound::AtLeast(5.0));
    }
    let method = format!(
        "{} applications. A citizen who owns {} of them asks for one at random, with a bearer token, \
         over {CONNECTIONS} connections. The office's limit for one caller is lifted.",
        count(applications),
        count(applications / OWN_EVERY)
    );
    table("check_status", &method, &["server", "calls/s", "p99 ms", "CPU ms each"], rows);
    Ok(())
}

async fn measure(server: &Process, calls: &[Event]) -> Result<Run> {
    let usage = server.usage();
    usage.settle().await?;
    let load = Load::connect(&[server.address]).await?;
    eprintln!("calls of check_status start: pid {}", usage.pid);
    // A refusal is a 200 too.
    let has_status = |answer: &Message| memmem::find(&answer.body, b"\"UnderReview\"").is_some();
    let (cpu_before, began) = (usage.cpu()?, Instant::now());
    let answered = load.burst_judged_by(calls, has_status).await;
    let (took, cpu) = (began.elapsed(), usage.cpu()? - cpu_before);
    ensure!(answered.len() == calls.len(), "{} of {} gave a status", answered.len(), calls.len());
    let times = Vec::from_iter(answered.iter().map(|it| milliseconds(it.answered_at - it.sent_at)));
    Ok(Run {
        rate: calls.len() as f64 / took.as_secs_f64(),
        p99_ms: percentile(&times, 99),
        cpu_ms: milliseconds(cpu) / calls.len() as f64,
    })
}

/// With its name and version, if it is installed.
async fn start_bare(stage: &Stage) -> Result<Option<(String, Process)>> {
    let venv = stage.peers.join("venv");
    let python = Some(venv.join("bin/python")).filter(|it| it.exists()).unwrap_or("python3".into());
    let probe =
        "from mcp.server import MCPServer; import importlib.metadata as m; print(m.version('mcp'))";
    let Ok(version) = output_of(Command::new(&python).args(["-c", probe])) else {
        let package = REQUIREMENTS.lines().find(|it| it.starts_with("mcp==")).unwrap_or("mcp");
        let venv = venv.display();
        println!(
            "\nPython's mcp is left out. To install it: \
             `python3 -m venv {venv} && {venv}/bin/pip install {package}`"
        );
        return Ok(None);
    };
    let (folder, address) = (stage.folder()?, spare_address()?);
    fs::write(folder.path().join("bare_mcp.py"), BARE_SERVER)?;
    let mut command = stage.command(python, folder.path());
    command.args(["bare_mcp.py", &address.port().to_string()]);
    let process = Process::start(command, folder, address, "/readyz").await?;
    Ok(Some((format!("Python mcp {version}, a constant"), process)))
}
