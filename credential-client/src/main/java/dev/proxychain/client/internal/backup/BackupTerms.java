package dev.proxychain.client.internal.backup;

import dev.proxychain.internal.digest.Lease;
import java.time.Instant;

/**
 * The values that all accounts in a backup file share.
 *
 * @param cursor a position in the revocation log, taken before the first account was read
 * @param lease the file's own, for all its Digest states; its expiry counts as the file's
 */
public record BackupTerms(Instant created, long cursor, Lease lease) {}
