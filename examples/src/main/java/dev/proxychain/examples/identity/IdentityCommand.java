package dev.proxychain.examples.identity;

import picocli.CommandLine.Command;

/** {@code identity}: caller identity apart from the proxy. */
@Command(
    name = "identity",
    description = "Sign or verify a SIP request in a file, do so as a service, or make a test CA.",
    subcommands = {SignCommand.class, VerifyCommand.class, ServeCommand.class, TestCaCommand.class})
public final class IdentityCommand {}
