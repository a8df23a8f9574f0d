package dev.proxychain.server.internal.migration;

import dev.proxychain.server.internal.database.DatabaseAddress;

class H2ImportTest extends TableImportCases {
  @Override
  DatabaseAddress newDatabase() {
    return new DatabaseAddress("jdbc:h2:" + folder.resolve("source"), "sip", "database-secret");
  }
}
