package dev.proxychain.examples.identity;

import picocli.CommandLine.Command;

/** {@code identity}: caller identity on files. */
@Command(
    name = "identity",
    description = "Sign or verify a SIP request in a file, or make a test CA.",
    subcommands = {SignCommand.class, VerifyCommand.class, TestCaCommand.class})
public final class IdentityCommand {}
