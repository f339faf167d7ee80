//! Jobs that err or panic. A subject's name says how.

use super::*;

struct Faulty(Arc<Mutex<Vec<String>>>);

impl Work for Faulty {
    const QUEUE: Queue = QUEUE;
    type Loaded = ();
    type Report = ();

    fn concurrency(&self, _: &str) -> u32 {
        1
    }

    async fn attempt(&self, job: &Job, (): (), _: Timestamp) -> Result<()> {
        self.0.lock().unwrap().push(job.subject.clone());
        assert_ne!(job.subject, "attempt panics");
        if job.subject == "attempt errs" { Err(Error::NoRow) } else { Ok(()) }
    }

    async fn lock(&self, _: &Transaction, _: &[(&Job, &())]) -> Result<()> {
        Ok(())
    }

    async fn record(&self, _: &Transaction, job: &Job, (): &(), _: Timestamp) -> Result<Next> {
        assert_ne!(job.subject, "record panics");
        if job.subject == "record errs" { Err(Error::NoRow) } else { Ok(Next::Done) }
    }
}

/// How often `subject` is attempted in `minutes`, in a lane that it shares with a sound job.
async fn attempts_of(subject: &str, minutes: i64) -> usize {
    let ((database, _place), clock) = (fresh().await, Clock::stopped_at(START));
    let attempts = Arc::new(Mutex::default());
    let mut worker = Worker::new(Faulty(attempts.clone()), database.clone(), clock.clone());
    add(&database, "lane", subject).await;
    add(&database, "lane", "sound").await;

    while clock.now() < START + SignedDuration::from_mins(minutes) {
        worker.step(clock.now()).await.unwrap();
        worker.settle().await;
        clock.advance(LEASE);
    }

    let kept = claim(&database, START + SignedDuration::from_hours(2)).await.unwrap();
    assert_eq!((&*kept.subject, kept.failures), (subject, 0), "its own retries are untouched");
    let attempts = attempts.lock().unwrap();
    assert_eq!(attempts.iter().filter(|it| *it == "sound").count(), 1);
    attempts.len() - 1
}

#[tokio::test]
async fn a_job_that_errs_or_panics_each_time_backs_off_and_stops_no_other() {
    for subject in ["attempt errs", "attempt panics"] {
        let attempts = attempts_of(subject, 60).await;
        assert!((8..=11).contains(&attempts), "{subject}: {attempts}");
    }
}

#[tokio::test]
async fn an_attempt_whose_record_errs_or_panics_each_time_is_not_repeated() {
    for subject in ["record panics", "record errs"] {
        assert_eq!(attempts_of(subject, 10).await, 1, "{subject}");
    }
}
