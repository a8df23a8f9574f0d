package com.example.registrar;

import org.springframework.boot.context.properties.ConfigurationProperties;

/** The realm, and the UDP address to listen on. */
@ConfigurationProperties("sip")
record SipSettings(String realm, String host, int port) {}
