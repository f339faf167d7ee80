# Prometheus alert rules. They expect the scrape jobs to be named lasthop and permit-office.
groups:
  - name: lasthop
    rules:
      - alert: LasthopJobsFailing
        expr: >
          sum by (job, queue) (increase(lasthop_job_faults_total[30m]) or increase(permit_office_job_faults_total[30m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "A job of {{ $labels.job }} keeps failing in {{ $labels.queue }}. See its journal."

      - alert: LasthopServiceDown
        expr: up{job=~"lasthop|permit-office"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job }} does not answer, or cannot read its database. See its journal."

      - alert: LasthopMisconfigured
        expr: >
          (max by (channel) (lasthop_deliveries_misconfigured) > 0
          or sum by (channel) (increase(lasthop_delivery_attempts_total{outcome="misconfigured"}[15m])) > 0)
          unless sum by (channel) (increase(lasthop_delivery_attempts_total{outcome="sent"}[30m])) > 0
        labels: { severity: critical }
        annotations:
          summary: "Our own {{ $labels.channel }} set-up is refused, and deliveries wait. Run lasthop check."

      - alert: LasthopDeliveriesHeld
        expr: >
          (max by (channel) (lasthop_deliveries_misconfigured) > 0
          or sum by (channel) (increase(lasthop_delivery_attempts_total{outcome="misconfigured"}[15m])) > 0)
          and sum by (channel) (increase(lasthop_delivery_attempts_total{outcome="sent"}[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Some deliveries by {{ $labels.channel }} are held, while others get through. Run lasthop check."

      - alert: LasthopDeliveriesWait
        expr: max by (channel) (lasthop_oldest_waiting_delivery_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A delivery by {{ $labels.channel }} has waited for {{ $value | humanizeDuration }}. Run lasthop deliveries list --state queued."

      - alert: LasthopDeliveriesRefused
        expr: >
          sum by (channel) (increase(lasthop_delivery_attempts_total{outcome="refused"}[1h]))
          > 0.1 * sum by (channel) (increase(lasthop_delivery_attempts_total{outcome="sent"}[1h]))
        labels: { severity: warning }
        annotations:
          summary: "Many deliveries by {{ $labels.channel }} are refused for good. Run lasthop deliveries list --state failed."

      - alert: LasthopSourceFailing
        expr: >
          max by (source) (lasthop_subscriptions{health="failing"})
          > 0.1 * max by (source) (lasthop_subscriptions{health="healthy"})
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: "News from {{ $labels.source }} is not getting through. Run lasthop check."

      - alert: LasthopJobsLate
        expr: max by (job, queue) (lasthop_oldest_due_job_seconds or permit_office_oldest_due_job_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} is behind with its {{ $labels.queue }}. See its journal."

  - name: permit-office
    rules:
      - alert: PermitOfficeWebhooksGivenUp
        expr: sum(increase(permit_office_webhook_attempts_total{outcome="given_up"}[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: "A subscriber cannot be reached, and learns of decisions only by polling. Run lasthop check."

      - alert: PermitOfficePaymentUnresolved
        expr: max(permit_office_oldest_unresolved_payment_seconds) > 3600
        labels: { severity: warning }
        annotations:
          summary: "The provider has not said for an hour whether a charge went through. Run permit-office check."

      - alert: PermitOfficeRefundsOwed
        expr: max(permit_office_refunds_owed) > 0
        for: 3d
        labels: { severity: warning }
        annotations:
          summary: "Refunds wait for a clerk to send them. The desk lists them."

      - alert: PermitOfficeDiscrepancies
        expr: max(permit_office_discrepancies) > 0
        for: 1d
        labels: { severity: warning }
        annotations:
          summary: "Money does not add up. Run permit-office discrepancies."

      - alert: PermitOfficeDecisionsOverdue
        expr: max(permit_office_applications_overdue) > 0
        for: 1d
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} applications are past their deadline. The desk lists them."

      - alert: PermitOfficeRestoreUnsettled
        expr: max(permit_office_restore_unsettled) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "The restored office takes no payments until it has heard from the provider. Run permit-office check."
