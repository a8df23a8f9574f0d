package dev.proxychain.server.internal.database;

/** Why a process opens the database. */
public enum Role {
  /** For one admin command, whose statements may take minutes. */
  COMMAND,
  /** To serve proxies: statements time out, and admin commands reach H2 through this process. */
  SERVER
}
