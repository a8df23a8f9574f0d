# promtool test rules alerts_test.yml
# In each test the instance "bad" must fire, and "good" must not. Samples are a minute apart.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="proxychain",instance="bad"}', values: 1x30 0x10}
      - {series: 'up{job="proxychain",instance="good"}', values: 1x38 0 1}
    alert_rule_test:
      - alertname: ProxychainDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: critical}
            exp_annotations: {summary: "bad does not answer. See whether it runs."}
  - interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="proxychain",instance="bad"}', values: 0x30 1 2 3x7}
      - {series: 'process_start_time_seconds{job="proxychain",instance="good"}', values: 0x30 1x9}
    alert_rule_test:
      - alertname: ProxychainRestarting
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "bad keeps restarting. Its log says why it ends."}
  - interval: 1m
    input_series:
      - {series: 'process_files_open_files{job="proxychain",instance="bad"}', values: 950x40}
      - {series: 'process_files_open_files{job="proxychain",instance="good"}', values: 500x40}
      - {series: 'process_files_max_files{job="proxychain",instance="bad"}', values: 1000x40}
      - {series: 'process_files_max_files{job="proxychain",instance="good"}', values: 1000x40}
    alert_rule_test:
      - alertname: ProxychainRunningOutOfFiles
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "bad has nearly all the open files that it may. Raise the limit."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_credentials_server_connected{job="proxychain",instance="bad"}', values: 0x40}
      - {series: 'proxychain_credentials_server_connected{job="proxychain",instance="good"}', values: 1x39 0}
    alert_rule_test:
      - alertname: ProxyWithoutCredentialServer
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: critical}
            exp_annotations: {summary: "bad reaches no credential server, and hears of no disabled account."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_refusals_total{job="proxychain",instance="bad",reason="overloaded"}', values: 0+60x40}
      - {series: 'proxychain_proxy_refusals_total{job="proxychain",instance="good",reason="overloaded"}', values: 0+1x40}
      - {series: 'proxychain_proxy_refusals_total{job="proxychain",instance="bad",reason="wrong_password"}', values: 0+60x40}
      - {series: 'proxychain_proxy_refusals_total{job="proxychain",instance="good",reason="wrong_password"}', values: 0+60x40}
    alert_rule_test:
      - alertname: ProxyRefusingForItsOwnReasons
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, reason: overloaded, severity: critical}
            exp_annotations: {summary: "bad refuses requests: overloaded."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_route_up{job="proxychain",instance="bad",route="udp://carrier"}', values: 0x40}
      - {series: 'proxychain_proxy_route_up{job="proxychain",instance="good",route="udp://carrier"}', values: 1x40}
    alert_rule_test:
      - alertname: ProxyNextHopDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, route: "udp://carrier", severity: critical}
            exp_annotations: {summary: "bad gets no answer from udp://carrier."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_bindings{job="proxychain",instance="bad"}', values: 1000x20 400x20}
      - {series: 'proxychain_proxy_bindings{job="proxychain",instance="good"}', values: 10x20 2x20}
    alert_rule_test:
      - alertname: ProxyLostRegistrations
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "bad has lost half of its phones in 30 minutes."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_failed_logins_total{job="proxychain",instance="bad"}', values: 0+120x40}
      - {series: 'proxychain_proxy_failed_logins_total{job="proxychain",instance="good"}', values: 0+10x40}
    alert_rule_test:
      - alertname: ProxyManyFailedLogins
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "Somebody may be guessing passwords at bad. Its log has the addresses."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_refusals_total{job="proxychain",instance="bad",reason="max_calls"}', values: 0+5x40}
      - {series: 'proxychain_proxy_refusals_total{job="proxychain",instance="good",reason="max_calls"}', values: 0+1x40}
    alert_rule_test:
      - alertname: ProxyCallLimitsHit
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "An account keeps hitting its call limits at bad. Its password may be stolen."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_events_dropped_total{job="proxychain",instance="bad"}', values: 0x35 7x5}
      - {series: 'proxychain_proxy_events_dropped_total{job="proxychain",instance="good"}', values: 7x40}
    alert_rule_test:
      - alertname: ProxyDroppingEvents
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "bad cannot write all of its events. See whether the disk is full."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_calls_untracked_total{job="proxychain",instance="bad"}', values: 0x35 7x5}
      - {series: 'proxychain_proxy_calls_untracked_total{job="proxychain",instance="good"}', values: 7x40}
    alert_rule_test:
      - alertname: ProxyCallTableFull
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "bad has calls that it cannot list or end. Give it more heap."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_reload_failed{job="proxychain",instance="bad"}', values: 1x40}
      - {series: 'proxychain_proxy_reload_failed{job="proxychain",instance="good"}', values: 1x30 0x10}
    alert_rule_test:
      - alertname: ProxyReloadFailed
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "bad has refused its new settings, and would not start with them."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_location_up{job="proxychain",instance="bad"}', values: 0x40}
      - {series: 'proxychain_proxy_location_up{job="proxychain",instance="good"}', values: 1x39 0}
    alert_rule_test:
      - alertname: LocationStoreDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: critical}
            exp_annotations: {summary: "bad cannot use Redis, so new registrations are not shared."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_location_unwritten{job="proxychain",instance="bad"}', values: 5000x40}
      - {series: 'proxychain_proxy_location_unwritten{job="proxychain",instance="good"}', values: 5000x40}
      - {series: 'proxychain_proxy_location_up{job="proxychain",instance="bad"}', values: 1x40}
      - {series: 'proxychain_proxy_location_up{job="proxychain",instance="good"}', values: 0x40}
    alert_rule_test:
      - alertname: LocationStoreBehind
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "bad takes registrations faster than Redis does."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_location_dropped_total{job="proxychain",instance="bad",cause="invalid"}', values: 0+1x40}
      - {series: 'proxychain_proxy_location_dropped_total{job="proxychain",instance="good",cause="invalid"}', values: 3x40}
    alert_rule_test:
      - alertname: LocationRecordsDropped
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, cause: invalid, severity: warning}
            exp_annotations: {summary: "bad ignores some of what is in Redis: invalid."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_location_proxies{job="proxychain",instance="bad",state="down"}', values: 1x40}
      - {series: 'proxychain_proxy_location_proxies{job="proxychain",instance="good",state="down"}', values: 0x38 1 1}
    alert_rule_test:
      - alertname: ClusterProxyUnreachable
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, state: down, severity: warning}
            exp_annotations: {summary: "bad gets no answer from another proxy of its cluster."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_server_ready{job="proxychain",instance="bad"}', values: 0x40}
      - {series: 'proxychain_server_ready{job="proxychain",instance="good"}', values: 1x40}
    alert_rule_test:
      - alertname: CredentialServerNotReady
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: critical}
            exp_annotations: {summary: "bad serves no credentials. Its /ready says why."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_server_queries_total{job="proxychain",instance="bad",outcome="failed"}', values: 0+10x40}
      - {series: 'proxychain_server_queries_total{job="proxychain",instance="good",outcome="failed"}', values: 0+1x40}
      - {series: 'proxychain_server_queries_total{job="proxychain",instance="bad",outcome="granted"}', values: 0+100x40}
      - {series: 'proxychain_server_queries_total{job="proxychain",instance="good",outcome="granted"}', values: 0+100x40}
    alert_rule_test:
      - alertname: CredentialServerFailingQueries
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "bad fails over 5% of its queries. Look at its database."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_server_certificate_remaining_seconds{job="proxychain",instance="bad",holder="server"}', values: 1728000x40}
      - {series: 'proxychain_server_certificate_remaining_seconds{job="proxychain",instance="good",holder="server"}', values: 1900800x40}
    alert_rule_test:
      - alertname: CredentialCertificateExpiring
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, holder: server, severity: warning}
            exp_annotations: {summary: "A certificate at bad ends within 21 days: server."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_credentials_certificate_expiry_seconds{job="proxychain",instance="bad"}', values: 1728000x40}
      - {series: 'proxychain_credentials_certificate_expiry_seconds{job="proxychain",instance="good"}', values: 1900800x40}
    alert_rule_test:
      - alertname: ProxyBundleExpiring
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "The bundle of bad ends within 21 days. Run proxy renew."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_proxy_tls_certificate_expiry_seconds{job="proxychain",instance="bad"}', values: 1123200x40}
      - {series: 'proxychain_proxy_tls_certificate_expiry_seconds{job="proxychain",instance="good"}', values: 1296000x40}
    alert_rule_test:
      - alertname: ProxyTlsCertificateExpiring
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "The TLS certificate of bad ends within 14 days."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_identity_certificate_remaining_seconds{job="proxychain",instance="bad"}', values: 518400x40}
      - {series: 'proxychain_identity_certificate_remaining_seconds{job="proxychain",instance="good"}', values: 691200x40}
    alert_rule_test:
      - alertname: SigningCertificateExpiring
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, severity: warning}
            exp_annotations: {summary: "The certificate with which bad signs calls ends within 7 days."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_identity_list_failing{job="proxychain",instance="bad",list="crl"}', values: 1x70}
      - {series: 'proxychain_identity_list_failing{job="proxychain",instance="good",list="crl"}', values: 0x30 1x40}
    alert_rule_test:
      - alertname: TrustListNotRenewed
        eval_time: 70m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, list: crl, severity: warning}
            exp_annotations: {summary: "bad cannot renew the STI-PA's crl."}
  - interval: 1m
    input_series:
      - {series: 'proxychain_identity_list_remaining_seconds{job="proxychain",instance="bad",list="crl"}', values: 0x40}
      - {series: 'proxychain_identity_list_remaining_seconds{job="proxychain",instance="good",list="crl"}', values: 3600x40}
    alert_rule_test:
      - alertname: TrustListStale
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: proxychain, instance: bad, list: crl, severity: critical}
            exp_annotations: {summary: "The STI-PA's crl at bad is stale or missing."}
