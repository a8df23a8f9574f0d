/** Connections, transactions and the schema, on H2, PostgreSQL and MariaDB. */
@NullMarked
package dev.proxychain.server.internal.database;

import org.jspecify.annotations.NullMarked;
