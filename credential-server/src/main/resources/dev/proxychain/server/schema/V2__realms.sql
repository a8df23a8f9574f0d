-- It only adds, so a server with schema 1 that is running on the database goes on working.
-- MariaDB cannot undo a part of it, so each statement can run again after an interruption.
-- Lists of realms have one name a line, and other lists are separated by spaces.

-- The default realm too. audit_from is the last audit entry from before the realm was added.
CREATE TABLE IF NOT EXISTS pc_realms (
  name ${name} PRIMARY KEY,
  domains ${text} NOT NULL,
  country ${name} NOT NULL,
  callers ${text} NOT NULL,
  version BIGINT NOT NULL,
  audit_from BIGINT NOT NULL
) ${options};

INSERT INTO pc_realms SELECT realm, '', '', '', 1, 0 FROM pc_deployment
  WHERE NOT EXISTS (SELECT 1 FROM pc_realms);

-- Every domain, and every realm's name but that of the default one, in lower case.
CREATE TABLE IF NOT EXISTS pc_realm_hosts (
  host ${name} PRIMARY KEY,
  realm ${name} NOT NULL
) ${options};

-- Ranges never overlap. The account is pc_accounts.username.
CREATE TABLE IF NOT EXISTS pc_numbers (
  first_number BIGINT PRIMARY KEY,
  last_number BIGINT NOT NULL,
  account ${name} NOT NULL
) ${options};

CREATE INDEX IF NOT EXISTS pc_numbers_by_last ON pc_numbers (last_number);
CREATE INDEX IF NOT EXISTS pc_numbers_by_account ON pc_numbers (account, first_number);

-- Indexes pc_accounts.other_homes.
CREATE TABLE IF NOT EXISTS pc_other_homes (
  proxy ${name} NOT NULL,
  account_id BIGINT NOT NULL,
  enabled BOOLEAN NOT NULL,
  PRIMARY KEY (proxy, account_id)
) ${options};

-- Indexes the sources of the accounts that have no secret. Networks never overlap. Their ends are
-- hexadecimal and of one length, and each account's are numbered from 0.
CREATE TABLE IF NOT EXISTS pc_trunk_networks (
  account_id BIGINT NOT NULL,
  place INTEGER NOT NULL,
  first_address ${name} NOT NULL,
  last_address ${name} NOT NULL,
  PRIMARY KEY (account_id, place)
) ${options};

CREATE INDEX IF NOT EXISTS pc_trunk_networks_by_last ON pc_trunk_networks (last_address);

-- A row for each Edit.Lock.
CREATE TABLE IF NOT EXISTS pc_locks (
  name ${name} PRIMARY KEY
) ${options};

DELETE FROM pc_locks;
INSERT INTO pc_locks VALUES ('REALMS'), ('OWNERS');

-- A token with no realm is for all of them.
CREATE TABLE IF NOT EXISTS pc_tokens (
  name ${name} PRIMARY KEY,
  token_hash ${name} NOT NULL UNIQUE,
  realm ${name},
  read_only BOOLEAN NOT NULL,
  made_at BIGINT NOT NULL
) ${options};

-- Empty for a proxy that serves every realm.
ALTER TABLE pc_proxies ${addColumns} realms ${text} DEFAULT '' NOT NULL ${endColumns};

-- Empty for an entry that is of no single realm.
ALTER TABLE pc_audit ${addColumns} realm ${name} DEFAULT '' NOT NULL ${endColumns};

UPDATE pc_audit SET realm = (SELECT realm FROM pc_deployment) WHERE action LIKE 'user %' AND realm = '';

CREATE INDEX IF NOT EXISTS pc_audit_by_realm ON pc_audit (realm, id);

-- From here on username is an account's id (see AccountIds). The default realm is empty.
-- One statement, since H2 copies the table for each; the last, since PostgreSQL locks out readers.
ALTER TABLE pc_accounts ${addColumns} realm ${name} DEFAULT '' NOT NULL
  ${nextColumn} other_homes ${text} DEFAULT '' NOT NULL
  ${nextColumn} sources ${text} DEFAULT '' NOT NULL
  ${nextColumn} caller_id BIGINT DEFAULT 0 NOT NULL
  ${nextColumn} contact ${name} DEFAULT '' NOT NULL
  ${endColumns};

-- H2 writes every changed page whenever it has used up its cached ids, by default 32.
${onlyH2} ALTER TABLE pc_accounts ALTER COLUMN id SET CACHE 10000;

CREATE INDEX IF NOT EXISTS pc_accounts_by_realm ON pc_accounts (realm, id);

UPDATE pc_deployment SET schema_version = 2;
