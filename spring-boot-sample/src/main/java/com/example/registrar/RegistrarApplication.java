package com.example.registrar;

import dev.proxychain.AccountStore;
import dev.proxychain.Authenticator;
import dev.proxychain.InProcessCredentials;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** A SIP registrar that authenticates the users in its own database. */
@SpringBootApplication
@EnableConfigurationProperties(SipSettings.class)
public class RegistrarApplication {
  public static void main(String[] args) {
    try {
      SpringApplication.run(RegistrarApplication.class, args);
    } catch (RuntimeException logged) {
      // JAIN-SIP starts a thread that would keep the JVM alive.
      System.exit(1);
    }
  }

  /** Call {@code invalidate} on this when you change a user, or the change takes up to a minute. */
  @Bean
  InProcessCredentials credentials(
      SipSettings sip,
      Subscribers subscribers,
      @Qualifier("applicationTaskExecutor") Executor executor) {
    return InProcessCredentials.builder(
            sip.realm(), AccountStore.blocking(subscribers::find, executor))
        .timeout(Duration.ofSeconds(2))
        .cache(Duration.ofMinutes(1), Duration.ofHours(24))
        .build();
  }

  @Bean
  Authenticator authenticator(SipSettings sip, InProcessCredentials credentials) {
    return Authenticator.builder().credentials(credentials).domains(List.of(sip.host())).build();
  }
}
