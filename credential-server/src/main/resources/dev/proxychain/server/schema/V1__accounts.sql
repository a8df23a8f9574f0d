-- The placeholders are filled in by Dialect. Names compare byte for byte on every database.
-- Times are Unix seconds.

-- One row, written by init.
CREATE TABLE pc_deployment (
  id INTEGER PRIMARY KEY,
  schema_version INTEGER NOT NULL,
  realm ${name} NOT NULL,
  key_check ${bytes} NOT NULL
) ${options};

-- Scans go by id, which is the order on disk; names may be in any order.
CREATE TABLE pc_accounts (
  id BIGINT ${identity} PRIMARY KEY,
  username ${name} NOT NULL,
  revision BIGINT NOT NULL,
  enabled BOOLEAN NOT NULL,
  home_proxy ${name},
  aliases ${text} NOT NULL,
  secrets ${bytes} NOT NULL,
  CONSTRAINT pc_accounts_by_name UNIQUE (username)
) ${options};
CREATE INDEX pc_accounts_by_home ON pc_accounts (home_proxy, id, enabled);

CREATE TABLE pc_observed_use (
  account_id BIGINT NOT NULL,
  proxy ${name} NOT NULL,
  requests_per_day INTEGER NOT NULL,
  PRIMARY KEY (account_id, proxy)
) ${options};

CREATE TABLE pc_proxies (
  name ${name} PRIMARY KEY,
  generation BIGINT NOT NULL,
  home_only BOOLEAN NOT NULL,
  revoked BOOLEAN NOT NULL,
  last_lease INTEGER NOT NULL
) ${options};

-- A certificate counts only while its generation is that of its proxy, and that is not revoked.
CREATE TABLE pc_proxy_certificates (
  serial_number ${name} PRIMARY KEY,
  proxy ${name} NOT NULL,
  generation BIGINT NOT NULL,
  expiry BIGINT NOT NULL
) ${options};

CREATE TABLE pc_leases (
  proxy ${name} NOT NULL,
  id INTEGER NOT NULL,
  prefix ${name} NOT NULL,
  expiry BIGINT NOT NULL,
  PRIMARY KEY (proxy, id)
) ${options};

-- One row. Every change locks it last, so positions become visible in their order.
CREATE TABLE pc_change_head (
  id INTEGER PRIMARY KEY,
  log_position BIGINT NOT NULL
) ${options};
INSERT INTO pc_change_head VALUES (1, 0);

CREATE TABLE pc_changes (
  log_position BIGINT PRIMARY KEY,
  kind ${name} NOT NULL,
  name ${name} NOT NULL
) ${options};

CREATE TABLE pc_audit (
  id BIGINT ${identity} PRIMARY KEY,
  made_at BIGINT NOT NULL,
  actor ${text} NOT NULL,
  action ${name} NOT NULL,
  subject ${text} NOT NULL
) ${options};
