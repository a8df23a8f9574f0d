-- Like the one before, it only adds, and each statement can run again after an interruption.

-- A row for each process of 'serve', which it renews while it runs. H2 has one server and no rows.
CREATE TABLE IF NOT EXISTS pc_servers (
  id BIGINT PRIMARY KEY,
  name ${text} NOT NULL,
  started_at BIGINT NOT NULL,
  seen_at BIGINT NOT NULL,
  stopped BOOLEAN NOT NULL,
  problem ${text} NOT NULL,
  proxies INTEGER NOT NULL,
  expiry BIGINT NOT NULL,
  admin_expiry BIGINT NOT NULL
) ${options};

-- Questions for another server's proxies, and their answers, until that server has read them.
CREATE TABLE IF NOT EXISTS pc_messages (
  recipient BIGINT NOT NULL,
  id BIGINT NOT NULL,
  sent_at BIGINT NOT NULL,
  sealed ${blob} NOT NULL,
  PRIMARY KEY (recipient, id)
) ${options};

-- A limit is -1 if it is not set, and 2147483647 for unlimited.
ALTER TABLE pc_realms ${addColumns} max_calls INTEGER DEFAULT -1 NOT NULL
  ${nextColumn} calls_per_minute INTEGER DEFAULT -1 NOT NULL
  ${endColumns};

-- For a search in one realm.
CREATE INDEX IF NOT EXISTS pc_accounts_by_realm_and_name ON pc_accounts (realm, username);

-- The last, since PostgreSQL locks out readers from here on.
ALTER TABLE pc_accounts ${addColumns} max_calls INTEGER DEFAULT -1 NOT NULL
  ${nextColumn} calls_per_minute INTEGER DEFAULT -1 NOT NULL
  ${endColumns};

UPDATE pc_deployment SET schema_version = 3;
