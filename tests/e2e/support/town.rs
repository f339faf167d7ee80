use reqwest::Method;

use super::*;

/// An office that hands citizens to its watcher, and one application under review.
pub struct Town {
    pub office: Office,
    pub watcher: Watcher,
    pub application: Application,
}

impl Town {
    pub async fn start() -> Self {
        let mut office = Office::start().await;
        let watcher = Watcher::beside(&office, Mode::InProcess).await;
        let handoff =
            format!("handoff = {{ watcher_url = '{}', source = 'source' }}", watcher.url(""));
        office.reconfigure("payments.provider", &format!("{handoff}\npayments.provider")).await;
        Self { application: office.application_under_review().await, office, watcher }
    }

    /// The same citizen makes a further application, which takes this one's place. Gives the earlier.
    pub async fn apply_again(&mut self) -> Application {
        std::mem::replace(&mut self.application, self.office.application_under_review().await)
    }

    /// The office's page with the ticket.
    pub async fn notify_page(&self, token: &str) -> Page {
        let url = self.office.url(&format!("/applications/{}/notify", self.application.id));
        Page::load(request(Method::GET, url).bearer_auth(token)).await
    }

    pub async fn signup_page(&self) -> Page {
        self.notify_page(&self.office.citizen).await.submit("/signup", &[]).await
    }

    /// Signs up and confirms. Gives the manage page.
    pub async fn sign_up(&self, address: &str) -> Page {
        let before = self.watcher.relay.count();
        self.signup_page()
            .await
            .submit("/email", &[("email", address)])
            .await
            .says(200, "Check your email");
        let confirming = Page::open(&self.watcher.relay.nth(before).await.link("/confirm/")).await;
        confirming.submit("", &[]).await.follow("/manage/").await
    }

    pub async fn until_the_office_knows(&self, state: &str) -> Value {
        eventually(state, async || {
            Some(self.office.show(&self.application).await).filter(|shown| shown["notice"] == state)
        })
        .await
    }
}
