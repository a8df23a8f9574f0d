<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.proxychain</groupId>
    <artifactId>proxychain-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>identity-4474</artifactId>
  <name>Proxychain caller identity</name>
  <description>Signs and verifies SIP requests by RFC 4474 and STIR/SHAKEN, with no SIP stack</description>

  <properties>
    <module.name>dev.proxychain.identity</module.name>
    <mutated>*.IdentityVerifier,*.IdentityPolicy,*.AssertionReader,*.ReplayTable,*.Verification,*.Destination,*.Caller,*.Claims*,*.ChainValidator,*.trust.Credential,*.DomainConstraint,*.Revocations,*.RevocationCheck,*.ListSigners,*.Subscription,*.TnAuthList*,*.Validity</mutated>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>proxychain-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
    </dependency>
    <!-- Not httpclient5, whose presence makes Spring Boot switch an application's HTTP clients. -->
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
      <version>5.4.4</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>proxychain-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The adapters' tests share the fixtures in dev.proxychain.identity.testing. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>fixtures</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>dev/proxychain/identity/testing/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
