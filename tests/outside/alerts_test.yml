# For `promtool test rules`.
rule_files: [../../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - series: lasthop_delivery_attempts_total{channel="email",outcome="misconfigured"}
        values: 0x20 1+1x10
      - series: lasthop_subscriptions{source="office",health="healthy"}
        values: 100x10 0x30
      - series: lasthop_subscriptions{source="office",health="failing"}
        values: 1x10 101x30
    alert_rule_test:
      - { eval_time: 20m, alertname: LasthopMisconfigured, exp_alerts: [] }
      - { eval_time: 20m, alertname: LasthopSourceFailing, exp_alerts: [] }
      - eval_time: 30m
        alertname: LasthopMisconfigured
        exp_alerts:
          - exp_labels: { severity: critical, channel: email }
            exp_annotations:
              summary: Our own email set-up is refused, and deliveries wait. Run lasthop check.
      - eval_time: 30m
        alertname: LasthopSourceFailing
        exp_alerts:
          - exp_labels: { severity: critical, source: office }
            exp_annotations:
              summary: News from office is not getting through. Run lasthop check.
  # One mail is held while others go, and then nothing goes but pushes.
  - interval: 1m
    input_series:
      - series: lasthop_deliveries_misconfigured{channel="email"}
        values: 1x100
      - series: lasthop_delivery_attempts_total{channel="email",outcome="sent"}
        values: 0+1x60 60x40
      - series: lasthop_delivery_attempts_total{channel="push",outcome="sent"}
        values: 0+1x100
    alert_rule_test:
      - { eval_time: 60m, alertname: LasthopMisconfigured, exp_alerts: [] }
      - eval_time: 60m
        alertname: LasthopDeliveriesHeld
        exp_alerts:
          - exp_labels: { severity: warning, channel: email }
            exp_annotations:
              summary: Some deliveries by email are held, while others get through. Run lasthop check.
      - { eval_time: 95m, alertname: LasthopDeliveriesHeld, exp_alerts: [] }
      - eval_time: 95m
        alertname: LasthopMisconfigured
        exp_alerts:
          - exp_labels: { severity: critical, channel: email }
            exp_annotations:
              summary: Our own email set-up is refused, and deliveries wait. Run lasthop check.
  # A mail that came back is held for hours without an attempt.
  - interval: 1m
    input_series:
      - series: lasthop_deliveries_misconfigured{channel="email"}
        values: 1x60 0x10
    alert_rule_test:
      - eval_time: 60m
        alertname: LasthopMisconfigured
        exp_alerts:
          - exp_labels: { severity: critical, channel: email }
            exp_annotations:
              summary: Our own email set-up is refused, and deliveries wait. Run lasthop check.
      - { eval_time: 62m, alertname: LasthopMisconfigured, exp_alerts: [] }
