CREATE TABLE subscriber (
  username VARCHAR(64) NOT NULL,
  domain VARCHAR(64) NOT NULL,
  ha1 CHAR(32) NOT NULL,
  ha1b CHAR(32) NOT NULL,
  PRIMARY KEY (username, domain)
);
