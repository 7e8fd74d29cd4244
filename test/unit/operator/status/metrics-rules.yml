rule_files: [../../../../templates/prometheus/opsbot.rules.yml]
evaluation_interval: 1m
tests:
  - name: a healthy bot raises nothing
    interval: 1m
    input_series:
      - series: 'opsbot_status_timestamp_seconds{bot="ops", instance="a"}'
        values: 0+60x120
      - series: 'opsbot_healthy{bot="ops", instance="a"}'
        values: 1+0x120
      - series: 'opsbot_paused{bot="ops", instance="a"}'
        values: 0+0x120
      - series: 'opsbot_channels{bot="ops", instance="a"}'
        values: 1+0x120
      - series: 'opsbot_stuck_messages{bot="ops", instance="a"}'
        values: 0+0x120
    promql_expr_test:
      - expr: &firing count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples: []

  - name: ten bad minutes pass, and twenty do not
    interval: 1m
    input_series:
      - series: 'opsbot_status_timestamp_seconds{bot="ops", instance="a"}'
        values: 0+60x120
      - series: 'opsbot_healthy{bot="ops", instance="a"}'
        values: 0+0x10 1+0x18 0+0x30 1+0x30
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: []
      - expr: *firing
        eval_time: 40m
        exp_samples: []
      - expr: *firing
        eval_time: 50m
        exp_samples: [{ labels: '{alertname="OpsbotUnhealthy", instance="a"}', value: 1 }]
      - expr: *firing
        eval_time: 70m
        exp_samples: []

  - name: stuck messages, and no channel
    interval: 1m
    input_series:
      - series: 'opsbot_status_timestamp_seconds{bot="ops", instance="a"}'
        values: 0+60x120
      - series: 'opsbot_stuck_messages{bot="ops", instance="a"}'
        values: 2+0x30 0+0x90
      - series: 'opsbot_channels{bot="ops", instance="a"}'
        values: 0+0x120
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="OpsbotMessagesStuck", instance="a"}', value: 1 }]
      - expr: *firing
        eval_time: 70m
        exp_samples: [{ labels: '{alertname="OpsbotNoChannel", instance="a"}', value: 1 }]

  - name: a file that is no longer written still says healthy
    interval: 1m
    input_series:
      - series: 'opsbot_status_timestamp_seconds{bot="ops", instance="a"}'
        values: 0+0x60
      - series: 'opsbot_healthy{bot="ops", instance="a"}'
        values: 1+0x60
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples: []
      - expr: *firing
        eval_time: 25m
        exp_samples: [{ labels: '{alertname="OpsbotMetricsStale", instance="a"}', value: 1 }]

  - name: one host goes silent while another reports
    interval: 1m
    input_series:
      - series: 'opsbot_status_timestamp_seconds{bot="ops", instance="a"}'
        values: 0+60x10 stale
      - series: 'opsbot_status_timestamp_seconds{bot="ops", instance="b"}'
        values: 0+60x1500
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples: []
      - expr: *firing
        eval_time: 25m
        exp_samples: [{ labels: '{alertname="OpsbotHostSilent", instance="a"}', value: 1 }]
      - expr: *firing
        eval_time: 24h
        exp_samples: [{ labels: '{alertname="OpsbotHostSilent", instance="a"}', value: 1 }]

  - name: nothing has ever reported
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 35m
        exp_samples: [{ labels: '{alertname="OpsbotNoMetrics"}', value: 1 }]

  - name: a pause is forgotten
    interval: 1m
    input_series:
      - series: 'opsbot_status_timestamp_seconds{bot="ops", instance="a"}'
        values: 0+60x1500
      - series: 'opsbot_paused{bot="ops", instance="a"}'
        values: 1+0x1500
    promql_expr_test:
      - expr: *firing
        eval_time: 23h
        exp_samples: []
      - expr: *firing
        eval_time: 25h
        exp_samples: [{ labels: '{alertname="OpsbotLeftPaused", instance="a"}', value: 1 }]
