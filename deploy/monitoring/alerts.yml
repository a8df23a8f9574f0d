# Prometheus alert rules; docs/deploy.md says how to load them. alerts_test.yml tests each one.
groups:
  - name: proxychain-processes
    rules:
      - alert: ProxychainDown
        expr: up{job=~"proxychain.*"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. See whether it runs."
      - alert: ProxychainRestarting
        expr: changes(process_start_time_seconds{job=~"proxychain.*"}[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting. Its log says why it ends."
      - alert: ProxychainRunningOutOfFiles
        expr: process_files_open_files{job=~"proxychain.*"} / process_files_max_files > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has nearly all the open files that it may. Raise the limit."

  - name: proxychain-proxy
    rules:
      - alert: ProxyWithoutCredentialServer
        expr: proxychain_credentials_server_connected == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} reaches no credential server, and hears of no disabled account."
      - alert: ProxyRefusingForItsOwnReasons
        expr: >-
          sum by (job, instance, reason) (rate(proxychain_proxy_refusals_total{reason=~"overloaded|credentials_unavailable|internal_error"}[5m])) > 0.1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} refuses requests: {{ $labels.reason }}."
      - alert: ProxyNextHopDown
        expr: proxychain_proxy_upstream_up == 0 or proxychain_proxy_route_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gets no answer from {{ $labels.upstream }}{{ $labels.route }}."
      - alert: ProxyLostRegistrations
        expr: >-
          proxychain_proxy_bindings < 0.5 * (proxychain_proxy_bindings offset 30m > 50)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has lost half of its phones in 30 minutes."
      - alert: ProxyManyFailedLogins
        expr: rate(proxychain_proxy_failed_logins_total[5m]) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Somebody may be guessing passwords at {{ $labels.instance }}. Its log has the addresses."
      - alert: ProxyCallLimitsHit
        expr: >-
          sum by (job, instance) (increase(proxychain_proxy_refusals_total{reason=~"max_calls|calls_per_minute"}[10m])) > 20
        labels: {severity: warning}
        annotations:
          summary: "An account keeps hitting its call limits at {{ $labels.instance }}. Its password may be stolen."
      - alert: ProxyDroppingEvents
        expr: increase(proxychain_proxy_events_dropped_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot write all of its events. See whether the disk is full."
      - alert: ProxyCallTableFull
        expr: increase(proxychain_proxy_calls_untracked_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has calls that it cannot list or end. Give it more heap."
      - alert: ProxyReloadFailed
        expr: proxychain_proxy_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has refused its new settings, and would not start with them."

  - name: proxychain-cluster
    rules:
      - alert: LocationStoreDown
        expr: proxychain_proxy_location_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use Redis, so new registrations are not shared."
      - alert: LocationStoreBehind
        expr: proxychain_proxy_location_unwritten > 1000 and proxychain_proxy_location_up == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes registrations faster than Redis does."
      - alert: LocationRecordsDropped
        expr: increase(proxychain_proxy_location_dropped_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} ignores some of what is in Redis: {{ $labels.cause }}."
      - alert: ClusterProxyUnreachable
        expr: proxychain_proxy_location_proxies{state="down"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} gets no answer from another proxy of its cluster."

  - name: proxychain-server
    rules:
      - alert: CredentialServerNotReady
        expr: proxychain_server_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} serves no credentials. Its /ready says why."
      - alert: CredentialServerFailingQueries
        expr: >-
          sum by (job, instance) (rate(proxychain_server_queries_total{outcome=~"shed|failed"}[5m]))
          / sum by (job, instance) (rate(proxychain_server_queries_total[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} fails over 5% of its queries. Look at its database."

  - name: proxychain-certificates
    rules:
      - alert: CredentialCertificateExpiring
        expr: proxychain_server_certificate_remaining_seconds < 21 * 86400
        labels: {severity: warning}
        annotations:
          summary: "A certificate at {{ $labels.instance }} ends within 21 days: {{ $labels.holder }}."
      - alert: ProxyBundleExpiring
        expr: proxychain_credentials_certificate_expiry_seconds - time() < 21 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The bundle of {{ $labels.instance }} ends within 21 days. Run proxy renew."
      - alert: ProxyTlsCertificateExpiring
        expr: proxychain_proxy_tls_certificate_expiry_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The TLS certificate of {{ $labels.instance }} ends within 14 days."
      - alert: SigningCertificateExpiring
        expr: proxychain_identity_certificate_remaining_seconds < 7 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The certificate with which {{ $labels.instance }} signs calls ends within 7 days."
      - alert: TrustListNotRenewed
        expr: proxychain_identity_list_failing == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot renew the STI-PA's {{ $labels.list }}."
      - alert: TrustListStale
        expr: proxychain_identity_list_remaining_seconds <= 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The STI-PA's {{ $labels.list }} at {{ $labels.instance }} is stale or missing."
