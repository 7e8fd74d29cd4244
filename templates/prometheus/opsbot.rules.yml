# Alert rules for the metrics of `opsbot-core status --prometheus`. Name this file under `rule_files`.
# They assume that the metrics are written at least every five minutes.
groups:
  - name: opsbot
    rules:
      - alert: OpsbotUnhealthy
        expr: opsbot_healthy == 0
        # Longer than a nudge or a restart takes, so that what heals by itself wakes nobody.
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.bot }} on {{ $labels.instance }} is not healthy"
          description: "Run opsbot-core status --all there. opsbot_concern names the causes."

      - alert: OpsbotMessagesStuck
        expr: opsbot_stuck_messages > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.bot }} on {{ $labels.instance }} cannot reach its operator"
          description: "Its messages have reached nobody. Run opsbot-core drill in its checkout."

      # node_exporter goes on serving the last file after its writer has died, and that file says healthy.
      - alert: OpsbotMetricsStale
        expr: time() - opsbot_status_timestamp_seconds > 15 * 60
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.bot }} on {{ $labels.instance }} has stopped writing its metrics"
          description: "Its probe or its systemd user manager is not running. Run opsbot-core doctor in its checkout."

      - alert: OpsbotHostSilent
        expr: last_over_time(opsbot_status_timestamp_seconds[7d]) unless opsbot_status_timestamp_seconds
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.bot }} on {{ $labels.instance }} has gone silent"
          description: "The host, its node_exporter or the metrics file is gone. Silence this for 7 days if the bot was retired."

      - alert: OpsbotNoMetrics
        expr: absent(opsbot_status_timestamp_seconds)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "No bot reports to this Prometheus"
          description: "No other opsbot rule can fire. Check the metrics probe and node_exporter's textfile folder."

      - alert: OpsbotNoChannel
        expr: opsbot_channels == 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.bot }} on {{ $labels.instance }} can tell nobody"
          description: "Run opsbot-core channel add in its checkout."

      - alert: OpsbotLeftPaused
        expr: opsbot_paused == 1
        for: 1d
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.bot }} on {{ $labels.instance }} has been paused for a day"
          description: "Nothing nudges it or reports its silence. Run opsbot-core resume in its checkout."
